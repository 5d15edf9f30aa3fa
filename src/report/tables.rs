//! CSV tables for a whole batch. Workers write the rows, and the main process gathers them.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::{Results, ordered_rows};
use crate::error::Result;
use crate::lang::{Relation, RelationId};
use crate::output::cleanup::leftovers;
use crate::output::files::{Staging, cannot_write, publish};

const MANIFEST: &str = ".loopdl-tables";
/// The extension of a table that is still growing.
const UNFINISHED: &str = "unfinished";

/// One module's part of a table, one row to a line, without the `module` column.
pub fn module_rows(results: Results<'_>, relation: RelationId) -> String {
    if results.database.rows(relation).len() == 0 {
        return String::new();
    }
    let mut lines = Lines::new();
    let (mut function, mut function_name) = (None, String::new());
    let mut spelling = String::new();
    for row in ordered_rows(results.database, relation) {
        if results.function_of(row) != function {
            function = results.function_of(row);
            function_name = results.function_name(function);
        }
        lines.push_field(&function_name);
        for &cell in row {
            results.spell_into(cell, &mut spelling);
            lines.push_field(&spelling);
        }
        lines.end_row();
    }
    lines.into_text()
}

/// Rows of printable fields, each on a line of its own.
struct Lines {
    writer: csv::Writer<Vec<u8>>,
    row: csv::ByteRecord,
}

impl Lines {
    fn new() -> Self {
        Self { writer: csv::Writer::from_writer(Vec::new()), row: csv::ByteRecord::new() }
    }

    fn push_field(&mut self, text: &str) {
        if is_formula(text) {
            self.row.push_field(format!("'{text}").as_bytes());
        } else {
            self.row.push_field(text.as_bytes());
        }
    }

    fn end_row(&mut self) {
        self.writer.write_byte_record(&self.row).expect("a relation's rows are of one length");
        self.row.clear();
    }

    fn into_text(self) -> String {
        let bytes = self.writer.into_inner().expect("a vector takes any bytes");
        String::from_utf8(bytes).expect("the fields were text")
    }
}

/// Whether a spreadsheet might run a cell. A number or a lone global calls nothing.
fn is_formula(text: &str) -> bool {
    match text.as_bytes().trim_ascii_start() {
        [b'=' | b'+', ..] => true,
        [b'-', _, ..] => text.parse::<f64>().is_err(),
        [b'@', b'"', name @ .., b'"'] => name.contains(&b'"'),
        [b'@', name @ ..] => !name.iter().all(|c| c.is_ascii_alphanumeric() || b"-$._".contains(c)),
        _ => false,
    }
}

/// The tables of one run, out of sight until they are whole.
pub struct Tables {
    folder: PathBuf,
    staging: Staging,
    files: Vec<(String, BufWriter<File>)>,
}

impl Tables {
    pub fn create<'a>(
        folder: &Path,
        relations: impl Iterator<Item = &'a Relation>,
    ) -> Result<Self> {
        let staging = Staging::for_folder(folder)?;
        let start = |relation: &Relation| {
            let name = format!("{}.csv", relation.name);
            let file = File::create(staging.path().join(&name).with_extension(UNFINISHED))?;
            let mut file = BufWriter::with_capacity(64 << 10, file);
            let columns = relation.columns.iter().flat_map(|column| [",", &column.name]);
            writeln!(file, "module,function{}", columns.collect::<String>())?;
            Ok((name, file))
        };
        let files =
            relations.map(start).collect::<io::Result<_>>().map_err(cannot_write(folder))?;
        Ok(Self { folder: folder.to_owned(), staging, files })
    }

    /// Adds the [`module_rows`] of each relation.
    pub fn append(&mut self, module: &str, parts: &[String]) -> Result<()> {
        let mut prefix = Lines::new();
        prefix.push_field(module);
        prefix.end_row();
        let prefix = prefix.into_text().replace('\n', ",");
        for ((name, file), part) in self.files.iter_mut().zip(parts) {
            let write = |line: &str| {
                file.write_all(prefix.as_bytes())?;
                file.write_all(line.as_bytes())
            };
            let written = part.split_inclusive('\n').try_for_each(write);
            written.map_err(|error| cannot_write(&self.folder.join(name))(error))?;
        }
        Ok(())
    }

    /// Replaces an earlier run's tables with these.
    pub fn publish(mut self) -> Result<()> {
        let _uninterrupted = leftovers();
        for (name, file) in &mut self.files {
            let whole = self.staging.path().join(&name);
            let finished =
                file.flush().and_then(|()| fs::rename(whole.with_extension(UNFINISHED), &whole));
            finished.map_err(cannot_write(&self.folder.join(name)))?;
        }
        publish(self.staging.path(), &self.folder, MANIFEST).map_err(cannot_write(&self.folder))
    }
}

#[cfg(test)]
mod tests {
    use super::is_formula;

    #[test]
    fn only_what_could_run_counts_as_a_formula() {
        for text in ["=1+1", " =A1", "+cmd|x", "-2+3", "-A1", "@SUM(A1)", "@\"a\"&\"b\""] {
            assert!(is_formula(text), "{text}");
        }
        for text in ["-1", "-2.5e+00", "-", "(-1 + %n)", "@table", "@.str.1", "@\"a b\"", "%iv"] {
            assert!(!is_formula(text), "{text}");
        }
    }
}
