//! One JSON document for a batch, written a module at a time:
//! `{"modules": [{"module": path, "relations": {name: [row, ...]}}]}`.

use std::fmt::Write as _;

use serde_json::Value;

use super::{Results, ordered_rows};
use crate::facts::Cell;
use crate::lang::{Relation, RelationId};

pub const OPENING: &str = "{\"modules\": [";
pub const CLOSING: &str = "\n]}\n";

/// One element of `modules`, with a row to a line.
pub fn module(name: &str, results: Results<'_>, relations: &[RelationId]) -> String {
    let mut json = format!("\n  {{\"module\": {}, \"relations\": {{", Value::from(name));
    for (place, &id) in relations.iter().enumerate() {
        let relation = &results.program.relations[id];
        let _ = write!(json, "{}\n    \"{}\": [", separator(place), relation.name);
        for (place, cells) in ordered_rows(results.database, id).enumerate() {
            let _ = write!(json, "{}\n      {}", separator(place), row(results, relation, cells));
        }
        json += if json.ends_with('[') { "]" } else { "\n    ]" };
    }
    json + "\n  }}"
}

/// A row as an object, with its function and its own columns.
pub fn row(results: Results<'_>, relation: &Relation, cells: &[Cell]) -> String {
    let has_own_function = relation.columns.iter().any(|column| column.name == "function");
    let function = results.function_of(cells).map(|cell| results.function_name(Some(cell)));
    let function = (!has_own_function).then(|| format!("\"function\": {}", Value::from(function)));
    let own = relation.columns.iter().zip(cells).map(|(column, &cell)| {
        let number = results.database.symbols().as_number(cell);
        let value = number.map_or_else(|| results.spell(cell).into(), Value::from);
        format!("\"{}\": {value}", column.name)
    });
    format!("{{{}}}", function.into_iter().chain(own).collect::<Vec<_>>().join(", "))
}

/// What stands before an element of a list.
pub fn separator(place: usize) -> &'static str {
    if place == 0 { "" } else { "," }
}
