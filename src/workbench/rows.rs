//! Rows in the words of the IR.

use serde::{Deserialize, Serialize};

use crate::analysis::Database;
use crate::facts::{Cell, Content};

pub fn spelling(database: &Database, cell: Cell) -> String {
    let mut text = String::new();
    database.write_spelling(cell, &mut text);
    text
}

/// The function of a row's first entity that has one.
pub fn function_of(database: &Database, row: &[Cell]) -> Option<Cell> {
    row.iter().find_map(|&cell| database.symbols().function_of(cell))
}

/// A function's name, without its `@`.
pub fn function_name(database: &Database, function: Cell) -> String {
    let name = spelling(database, function);
    name.strip_prefix('@').unwrap_or(&name).to_owned()
}

/// Orders rows by layout, value and spelling, never by the order in which cells were made.
pub fn sort_key(database: &Database, row: &[Cell]) -> impl Ord + use<> {
    let key = |&cell: &Cell| match (cell.content(), database.symbols().as_number(cell)) {
        (Content::Entity(index), _) if database.symbols().function_of(cell).is_some() => {
            (0, index as i64, String::new())
        }
        (_, Some(number)) => (1, number, String::new()),
        _ => (2, 0, spelling(database, cell)),
    };
    (function_of(database, row), row.iter().map(key).collect::<Vec<_>>())
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpelledRow {
    /// Empty if the row mentions nothing inside a function.
    pub function: String,
    pub columns: Vec<String>,
}

impl SpelledRow {
    pub fn new(database: &Database, row: &[Cell]) -> Self {
        Self {
            function: function_of(database, row)
                .map(|it| function_name(database, it))
                .unwrap_or_default(),
            columns: row.iter().map(|&cell| spelling(database, cell)).collect(),
        }
    }

    /// `phi(%i, %loop)`.
    pub fn atom(&self, relation: &str) -> String {
        format!("{relation}({})", self.columns.join(", "))
    }
}
