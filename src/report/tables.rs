//! CSV tables for a whole batch. Workers write the rows, and the main process gathers them.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::{Results, ordered_rows};
use crate::error::Result;
use crate::lang::{Relation, RelationId};
use crate::output::files::{Staging, cannot_write};
use crate::output::folder::{OutputFolder, Turn};
use crate::text::printable;

const MANIFEST: &str = ".loopdl-tables";
/// The extension of a table that is still growing.
const UNFINISHED: &str = "unfinished";

/// One module's part of a table, one row to a line, without the `module` column.
pub fn module_rows(results: Results<'_>, relation: RelationId) -> String {
    let mut lines = String::with_capacity(48 * results.database.rows(relation).len());
    let (mut function, mut function_field) = (None, String::new());
    for row in ordered_rows(results.database, relation) {
        if results.function_of(row) != function {
            function = results.function_of(row);
            function_field = results.function_name(function);
            make_field(&mut function_field, 0);
        }
        lines.push_str(&function_field);
        for &cell in row {
            lines.push(',');
            let start = lines.len();
            results.database.write_spelling(cell, &mut lines);
            make_field(&mut lines, start);
        }
        lines.push('\n');
    }
    lines
}

/// Makes the text from `start` on a field that is safe to show, in RFC 4180's form.
#[inline]
fn make_field(text: &mut String, start: usize) {
    let is_plain = |byte: &u8| matches!(byte, b'#'..=b'+' | b'-'..=b'~');
    let field = &text.as_bytes()[start..];
    if !(matches!(field.first(), Some(b'%' | b'0'..=b'9')) && field.iter().all(is_plain)) {
        escape(text, start);
    }
}

fn escape(text: &mut String, start: usize) {
    if let Cow::Owned(escaped) = printable(&text[start..]) {
        text.replace_range(start.., &escaped);
    }
    if is_formula(&text[start..]) {
        text.insert(start, '\'');
    }
    let holds = |wanted: u8| text[start..].bytes().fold(false, |any, byte| any | (byte == wanted));
    let (has_quote, has_comma) = (holds(b'"'), holds(b','));
    if has_quote {
        text.replace_range(start.., &text[start..].replace('"', "\"\""));
    }
    if has_quote || has_comma {
        text.insert(start, '"');
        text.push('"');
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
    /// The shard that this run is, as `I/N`.
    shard: Option<String>,
    staging: Staging,
    files: Vec<(String, BufWriter<File>)>,
}

impl Tables {
    pub fn create<'a>(
        folder: &Path,
        shard: Option<String>,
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
        let tables = Self { folder: folder.to_owned(), shard, staging, files };
        // Before the work, as well as after it.
        let turn = Turn::wait_for(folder);
        turn.and_then(|_turn| tables.replaceable()).map_err(cannot_write(folder))?;
        Ok(tables)
    }

    /// The folder, if these tables may take the place of what it holds.
    fn replaceable(&self) -> io::Result<OutputFolder> {
        let folder = OutputFolder::read(&self.folder, MANIFEST);
        if let (Some(theirs), Some(ours)) = (&folder.shard, &self.shard)
            && theirs != ours
        {
            return Err(io::Error::other(format!(
                "it holds the tables of shard {theirs}; give shard {ours} a folder of its own"
            )));
        }
        folder.check_free(&self.files.iter().map(|(name, _)| name.clone()).collect())?;
        Ok(folder)
    }

    /// Adds the [`module_rows`] of each relation.
    pub fn append(&mut self, module: &str, parts: &[String]) -> Result<()> {
        let mut prefix = module.to_owned();
        make_field(&mut prefix, 0);
        prefix.push(',');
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
        for (name, file) in &mut self.files {
            let whole = self.staging.path().join(&name);
            let finished =
                file.flush().and_then(|()| fs::rename(whole.with_extension(UNFINISHED), &whole));
            finished.map_err(cannot_write(&self.folder.join(name)))?;
        }
        let replace = |turn: Turn| {
            self.replaceable()?.replace(self.staging.path(), self.shard.as_deref(), &turn)
        };
        Turn::wait_for(&self.folder).and_then(replace).map_err(cannot_write(&self.folder))
    }
}

#[cfg(test)]
mod tests {
    use super::{is_formula, make_field};

    #[test]
    fn a_field_reads_back_as_it_is_shown() {
        let cases = [
            ("%a", "%a"),
            ("{0,+,1}", "{0,+,1}"),
            ("%\"a,b\"", "%\"a,b\""),
            ("1\n2", "1\\0A2"),
            ("=1,2", "'=1,2"),
            ("", ""),
        ];
        for (text, shown) in cases {
            let mut line = format!("x,{text}");
            make_field(&mut line, 2);
            let mut reader = csv::Reader::from_reader(line.as_bytes());
            assert_eq!(reader.headers().unwrap(), vec!["x", shown]);
        }
    }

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
