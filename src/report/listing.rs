//! Relations as aligned columns, for reading in a terminal.

use std::fmt::Write as _;

use super::{Results, ordered_rows};
use crate::lang::RelationId;
use crate::output::terminal::{FAINT, NAME, STRONG, counted, paint};

/// A longer cell sticks out, so that it does not push all the others apart.
const WIDEST_COLUMN: usize = 48;

/// A module's relations under its name. With `skip_empty`, only those that have rows.
pub fn module(
    name: &str,
    results: Results<'_>,
    relations: &[RelationId],
    skip_empty: bool,
) -> String {
    let mut text = String::new();
    for &id in relations {
        let relation = &results.program.relations[id];
        let count = results.database.rows(id).len();
        if count == 0 && skip_empty {
            continue;
        }
        let has_functions = results.database.rows(id).any(|row| results.function_of(row).is_some());
        let function = has_functions.then_some("function");
        let columns = relation.columns.iter().map(|column| column.name.as_str());
        let header: Vec<&str> = function.into_iter().chain(columns).collect();
        let spell = |row: &[_]| {
            let function = has_functions.then(|| results.function_name(results.function_of(row)));
            function.into_iter().chain(row.iter().map(|&cell| results.spell(cell))).collect()
        };
        let rows: Vec<Vec<String>> = ordered_rows(results.database, id).map(spell).collect();
        let _ = writeln!(text, "{}: {}", paint(NAME, &relation.name), counted(count, "row"));
        if count > 0 && !header.is_empty() {
            text += &aligned(&header, &rows);
        }
        text.push('\n');
    }
    if text.is_empty() { text } else { format!("{}\n{text}", paint(STRONG, name)) }
}

/// Printable cells in columns under a header.
fn aligned(header: &[&str], rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        let widths = rows.iter().map(|row| row[column].chars().count());
        widths.filter(|&width| width <= WIDEST_COLUMN).fold(header[column].len(), usize::max)
    };
    let widths: Vec<usize> = (0..header.len()).map(width).collect();
    let line = |cells: &mut dyn Iterator<Item = &str>| {
        let padded = cells.zip(&widths).map(|(cell, &width)| format!("  {cell:width$}"));
        padded.collect::<String>().trim_end().to_owned()
    };
    let mut text = format!("{}\n", paint(FAINT, &line(&mut header.iter().copied())));
    text.extend(rows.iter().map(|row| line(&mut row.iter().map(String::as_str)) + "\n"));
    text
}
