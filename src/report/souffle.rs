//! Result tables as Soufflé writes them, for `run -D`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::lang::{Program, RelationId, TableFile};
use crate::output::files::{cannot_write, write_whole};
use crate::output::terminal;

/// A table for each `.output` of the relations, and a plain one for a relation that has none.
pub fn tables(program: &Program, shown: &[RelationId]) -> Vec<(RelationId, TableFile)> {
    let of_relation = |&id: &RelationId| {
        let files = &program.relations[id].output_files;
        let plain = files.is_empty().then(TableFile::default);
        files.iter().cloned().chain(plain).map(move |file| (id, file))
    };
    shown.iter().flat_map(of_relation).collect()
}

fn path_of(program: &Program, relation: RelationId, file: &TableFile) -> PathBuf {
    let name = file
        .filename
        .clone()
        .unwrap_or_else(|| format!("{}.csv", program.relations[relation].name));
    Path::new(".").join(name)
}

/// Refuses two tables of which one would replace the other.
pub fn check_distinct(program: &Program, shown: &[RelationId]) -> Result<()> {
    let mut paths = HashSet::new();
    for (id, file) in tables(program, shown).iter().filter(|(_, file)| !file.goes_to_stdout) {
        let path = path_of(program, *id, file);
        if let Some(path) = paths.replace(path) {
            let message = format!("two outputs would be written to {}", path.display());
            return Err(Error::rules(message).about(program.place(program.relations[*id].span)));
        }
    }
    Ok(())
}

/// `texts` has an entry for each of [`tables`].
pub fn write(
    folder: &Path,
    program: &Program,
    shown: &[RelationId],
    texts: &[String],
) -> Result<()> {
    const RULE: &str = "===============\n";
    std::fs::create_dir_all(folder).map_err(cannot_write(folder))?;
    for ((id, file), text) in tables(program, shown).into_iter().zip(texts) {
        if file.goes_to_stdout {
            let header_end = text.find('\n').filter(|_| file.has_header).map_or(0, |end| end + 1);
            let (name, (header, rows)) = (&program.relations[id].name, text.split_at(header_end));
            terminal::print(&format!("---------------\n{name}\n{header}{RULE}{rows}{RULE}"))?;
        } else {
            write_whole(
                &folder.join(path_of(program, id, &file)).components().collect::<PathBuf>(),
                text.as_bytes(),
            )?;
        }
    }
    Ok(())
}
