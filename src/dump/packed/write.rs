//! Writes a packed file.

use std::path::Path;
use std::{fs, io};

use super::names::Names;
use super::{FILE, FORMAT, Index, MAGIC, Section, Stored, columns};
use crate::analysis::Database;
use crate::facts::{Cell, Content};
use crate::lang::{Program, Relation, RelationId};
use crate::text::printable;

/// Makes `folder` and writes the relations in it.
pub fn write(
    folder: &Path,
    database: &Database,
    program: &Program,
    relations: &[RelationId],
) -> io::Result<()> {
    let bytes = encode(database, program, relations).map_err(io::Error::other)?;
    fs::create_dir_all(folder)?;
    fs::write(folder.join(FILE), bytes)
}

fn encode(
    database: &Database,
    program: &Program,
    relations: &[RelationId],
) -> postcard::Result<Vec<u8>> {
    let (mut symbols, mut sections) = (database.symbols().clone(), Vec::new());
    let mut append = |bytes: Vec<u8>| {
        let (start, length) = (sections.len() as u64, bytes.len() as u64);
        sections.extend(&bytes);
        Section { start, length, checksum: crc32fast::hash(&bytes) }
    };
    let mut stored = Vec::new();
    for &id in relations {
        // As in a text dump, only the spelling of an expression or a record is kept.
        let plain = |&cell: &Cell| match cell.content() {
            Content::Expr(_) | Content::Record(_) => {
                symbols.text(&printable(&database.qualified(cell))).bits()
            }
            _ => cell.bits(),
        };
        let words: Vec<u32> = database.rows(id).flatten().map(plain).collect();
        let section = append(columns::encode(&words, database.rows(id).len())?);
        let Relation { name, columns, .. } = &program.relations[id];
        stored.push(Stored { name: name.clone(), arity: columns.len(), section });
    }
    let names = append(postcard::to_stdvec(&Names::of(&symbols)?)?);
    let index = Index { length: sections.len() as u64, names, relations: stored };
    let index = postcard::to_stdvec(&index)?;
    let header = [FORMAT, index.len() as u32, crc32fast::hash(&index)].map(u32::to_le_bytes);
    Ok([MAGIC, header.as_flattened(), &index, &sections].concat())
}
