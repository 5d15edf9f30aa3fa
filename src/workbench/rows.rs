//! Rows in the words of the IR.

use serde::{Deserialize, Serialize};

use crate::facts::Cell;
use crate::report::Results;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpelledRow {
    /// Empty if the row mentions nothing inside a function.
    pub function: String,
    pub columns: Vec<String>,
}

impl SpelledRow {
    pub fn new(results: Results<'_>, row: &[Cell]) -> Self {
        Self {
            function: results.function_name(results.function_of(row)),
            columns: row.iter().map(|&cell| results.spell(cell)).collect(),
        }
    }

    /// `phi(%i, %loop)`.
    pub fn atom(&self, relation: &str) -> String {
        format!("{relation}({})", self.columns.join(", "))
    }
}

/// ` in saxpy`, or nothing for no function.
pub fn inside(function: &str) -> String {
    if function.is_empty() { String::new() } else { format!(" in {function}") }
}
