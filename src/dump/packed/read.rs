//! Reads a packed file. Checksums find damage, and what passes them is still checked before it is used.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use super::names::Names;
use super::{FORMAT, HEADER_BYTES, Index, MAGIC, Section, Stored, columns};
use crate::dump::table::TableText;
use crate::dump::{EMPTY_ROW, is_optional};
use crate::error::{Error, Result};
use crate::facts::{Cell, Cells, Facts, Symbols, Table};
use crate::lang::{Column, Kind, MAX_ARITY, Program, Relation};
use crate::text::printable;

pub struct Packed {
    file: File,
    index: Index,
    /// Where the sections start.
    start: u64,
}

impl Packed {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        let header = read_at(&file, 0, HEADER_BYTES as u64)?;
        let Some((&[format, length, checksum], _)) =
            header.strip_prefix(MAGIC).map(<[u8]>::as_chunks)
        else {
            return Err(damaged("the file does not start as packed facts do"));
        };
        let [format, length, checksum] = [format, length, checksum].map(u32::from_le_bytes);
        if format != FORMAT {
            return Err(Error::input(format!(
                "the packed facts have format {format}, and this loopdl reads format {FORMAT}; dump the IR again"
            )));
        }
        let start = HEADER_BYTES as u64 + u64::from(length);
        let sections = size.checked_sub(start).ok_or_else(cut_short)?;
        let bytes = read_at(&file, HEADER_BYTES as u64, length.into())?;
        let index =
            (crc32fast::hash(&bytes) == checksum).then(|| postcard::from_bytes(&bytes).ok());
        match index.flatten() {
            Some(index @ Index { length, .. }) if length == sections => {
                Ok(Self { file, index, start })
            }
            Some(Index { length, .. }) if length > sections => Err(cut_short()),
            Some(_) => Err(damaged("other data follows them")),
            None => Err(damaged("their index is not as it was written")),
        }
    }

    pub fn holds(&self, relation: &str) -> bool {
        self.stored(relation).is_some()
    }

    pub fn facts(&self, program: &Program, relations: &[&Relation]) -> Result<Facts> {
        let mut facts = Facts { symbols: self.symbols()?, ..Facts::default() };
        let (library, own): (Vec<&Relation>, _) = relations.iter().partition(|it| it.in_library);
        for relation in library {
            facts.tables.insert(relation.name.clone(), self.fact(relation, &facts.symbols)?);
        }
        for relation in own {
            let table = self.table_about(program, relation, &mut facts.symbols)?;
            facts.tables.insert(relation.name.clone(), table);
        }
        Ok(facts)
    }

    /// A relation as a user declares it, about the entities of `symbols`. It goes by way of its text,
    /// so that any type is read as it would be from a text dump.
    pub fn table_about(
        &self,
        program: &Program,
        relation: &Relation,
        symbols: &mut Symbols,
    ) -> Result<Table> {
        let stored = self.stored(&relation.name).ok_or_else(|| missing(relation))?;
        let (own, mut text) = (self.symbols()?, String::new());
        let spell = |&cell: &Cell| {
            let mut field = String::new();
            own.write_qualified(cell, &mut field);
            printable(&field).into_owned()
        };
        for row in self.table(stored, &vec![own.cells(); stored.arity.min(MAX_ARITY)])?.rows() {
            let fields = row.iter().map(spell).collect::<Vec<_>>().join("\t");
            text.extend([if row.is_empty() { EMPTY_ROW } else { &fields }, "\n"]);
        }
        let text = TableText::new(relation, relation.name.clone(), text)?;
        text.parse(program, symbols, |field, _, symbols| symbols.resolve(field))
    }

    fn fact(&self, relation: &Relation, symbols: &Symbols) -> Result<Table> {
        let Some(stored) = self.stored(&relation.name) else {
            let empty = is_optional(&relation.name).then(|| Table::new(relation.columns.len()));
            return empty.ok_or_else(|| missing(relation));
        };
        let allowed = |column: &Column| match column.kind {
            Kind::Number => Cells { entities: 0, texts: 0, ..symbols.cells() },
            Kind::Entity => Cells { entities: symbols.cells().entities, ..Cells::default() },
            _ => Cells { wide_numbers: 0, has_small_numbers: false, ..symbols.cells() },
        };
        self.table(stored, &relation.columns.iter().map(allowed).collect::<Vec<_>>())
    }

    fn stored(&self, relation: &str) -> Option<&Stored> {
        self.index.relations.iter().find(|stored| stored.name == relation)
    }

    fn symbols(&self) -> Result<Symbols> {
        let bytes = self.section(&self.index.names)?;
        let names = bytes.as_ref().and_then(|bytes| postcard::from_bytes::<Names>(bytes).ok());
        names
            .and_then(Names::into_symbols)
            .ok_or_else(|| damaged("their names are not as they were written"))
    }

    /// `allowed` says what each column may hold.
    fn table(&self, Stored { name, arity, section }: &Stored, allowed: &[Cells]) -> Result<Table> {
        let bytes = self.section(section)?;
        let bytes = bytes.ok_or_else(|| damaged(&format!("`{name}` is not as it was written")))?;
        let tests = Vec::from_iter(allowed.iter().map(|&cells| move |cell| cells.contains(cell)));
        match columns::decode(&bytes, &tests, Cell::from_bits).filter(|_| *arity == tests.len()) {
            Some((_, rows)) if *arity == 0 => Ok(Table::from_rows(vec![[]; rows])),
            Some((cells, _)) => Ok(Table::from_cells(*arity, cells, false)),
            None => Err(Error::input(format!(
                "the packed `{name}` does not have the columns that the rules declare"
            ))),
        }
    }

    /// `None` if it is not whole.
    fn section(&self, &Section { start, length, checksum }: &Section) -> Result<Option<Vec<u8>>> {
        if start.saturating_add(length) > self.index.length {
            return Ok(None);
        }
        let bytes = read_at(&self.file, self.start + start, length)?;
        Ok(Some(bytes).filter(|bytes| crc32fast::hash(bytes) == checksum))
    }
}

fn read_at(file: &File, start: u64, length: u64) -> Result<Vec<u8>> {
    let mut bytes = vec![0; length as usize];
    file.read_exact_at(&mut bytes, start).map_err(unreadable)?;
    Ok(bytes)
}

fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => cut_short(),
        _ => Error::input(format!("cannot read the packed facts: {error}")),
    }
}

fn cut_short() -> Error {
    damaged("the file is cut short")
}

fn damaged(how: &str) -> Error {
    Error::input(format!("damaged packed facts: {how}; dump the IR again"))
}

fn missing(Relation { name, .. }: &Relation) -> Error {
    Error::input(format!("`{name}` is needed, and the packed facts do not have it"))
}
