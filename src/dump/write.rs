//! Writes one module's relations.

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use super::{DEFINED, EMPTY_ROW, ENTITIES, file_of};
use crate::analysis::Database;
use crate::facts::{Cell, Content};
use crate::lang::{Kind, Program, RelationId, TableFile};
use crate::report::ordered_rows;
use crate::text::printable;

/// How much text gathers before it is written, which keeps it in the processor's cache.
const CHUNK: usize = 128 << 10;

/// Makes `folder` and writes the relations in it.
pub fn write(
    folder: &Path,
    database: &Database,
    program: &Program,
    relations: &[RelationId],
) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut writer = RowWriter::new(database);
    let mut text = String::with_capacity(2 * CHUNK);
    for &relation in relations {
        let mut file = File::create(file_of(folder, &program.relations[relation].name))?;
        for row in ordered_rows(database, relation) {
            writer.write_row(row, &mut text);
            if text.len() >= CHUNK {
                file.write_all(text.as_bytes())?;
                text.clear();
            }
        }
        file.write_all(text.as_bytes())?;
        text.clear();
    }
    fs::write(folder.join(ENTITIES), writer.entity_list())
}

/// Writes rows as Soufflé does, spelling each entity only once.
pub struct RowWriter<'a> {
    database: &'a Database,
    names: String,
    /// Where each entity's name lies in `names`. Empty until it is first written.
    spans: Vec<Range<usize>>,
    scratch: String,
}

impl<'a> RowWriter<'a> {
    pub fn new(database: &'a Database) -> Self {
        let spans = vec![0..0; database.symbols().entity_count()];
        Self { database, names: String::new(), spans, scratch: String::new() }
    }

    fn write_row(&mut self, row: &[Cell], out: &mut String) {
        for &cell in row {
            match cell.content() {
                Content::Entity(index) => out.push_str(self.name(index)),
                Content::SmallNumber(number) => out.push_str(itoa::Buffer::new().format(number)),
                _ => {
                    self.spell(cell);
                    out.push_str(&printable(&self.scratch));
                }
            }
            out.push('\t');
        }
        if row.is_empty() {
            out.push_str(EMPTY_ROW);
        } else {
            out.pop();
        }
        out.push('\n');
    }

    /// A relation's rows, laid out as an `.output` says.
    pub fn table(&mut self, program: &Program, relation: RelationId, file: &TableFile) -> String {
        let columns = &program.relations[relation].columns;
        let (mut table, mut row_text) = (String::new(), String::new());
        if file.has_header {
            let names: Vec<&str> = columns.iter().map(|column| column.name.as_str()).collect();
            table = names.join(file.delimiter()) + "\n";
        }
        for row in ordered_rows(self.database, relation) {
            row_text.clear();
            self.write_row(row, &mut row_text);
            // No field holds a tab, since those are escaped.
            for (place, field) in row_text.trim_end_matches('\n').split('\t').enumerate() {
                table += if place == 0 { "" } else { file.delimiter() };
                match columns.get(place) {
                    Some(column) if file.is_quoted && column.kind != Kind::Number => {
                        table.extend(["\"", &field.replace('"', "\"\""), "\""]);
                    }
                    _ => table += field,
                }
            }
            table.push('\n');
        }
        table
    }

    fn spell(&mut self, cell: Cell) {
        self.scratch.clear();
        self.database.write_qualified(cell, &mut self.scratch);
    }

    fn name(&mut self, entity: usize) -> &str {
        if self.spans[entity].is_empty() {
            let start = self.names.len();
            self.spell(Cell::entity(entity));
            self.names.push_str(&printable(&self.scratch));
            self.spans[entity] = start..self.names.len();
        }
        &self.names[self.spans[entity].clone()]
    }

    /// The entities written so far, and the defined functions, in layout order.
    fn entity_list(&mut self) -> String {
        let mut list = String::with_capacity(self.names.len() + self.spans.len());
        for index in 0..self.spans.len() {
            let cell = Cell::entity(index);
            if self.database.symbols().is_function(cell) {
                list.extend([self.name(index), DEFINED, "\n"]);
            } else if !self.spans[index].is_empty() {
                list.extend([self.name(index), "\n"]);
            }
        }
        list
    }
}
