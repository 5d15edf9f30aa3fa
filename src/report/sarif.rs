//! A SARIF 2.1.0 log for a batch, written a module at a time. Each row is a result.

use serde_json::{Value, json};

use super::source::SourceFiles;
use super::{Results, meanings, ordered_rows};
use crate::demangle::demangle;
use crate::facts::{Cell, Place};
use crate::lang::{Program, Relation, RelationId};
use crate::output::files::uri_of;

/// All that precedes the results.
pub fn opening(program: &Program, relations: &[RelationId]) -> String {
    let rules = relations.iter().map(|&id| &program.relations[id]);
    let rules = rules.map(|it| json!({"id": it.name, "shortDescription": {"text": message(it)}}));
    let driver = json!({"name": "loopdl", "version": env!("CARGO_PKG_VERSION"), "rules": Value::from_iter(rules)});
    format!(
        "{{\"version\": \"2.1.0\", \"runs\": [{{\n\"tool\": {{\"driver\": {driver}}},\n\
         \"columnKind\": \"unicodeCodePoints\",\n\"results\": ["
    )
}

/// All that follows them. A run is complete if no input failed.
pub fn closing(is_complete: bool) -> String {
    format!("\n],\n\"invocations\": [{{\"executionSuccessful\": {is_complete}}}]\n}}]}}\n")
}

/// A module's results, a line each and with commas between them.
pub fn module(name: &str, results: Results<'_>, relations: &[RelationId]) -> String {
    let (mut files, mut lines) = (SourceFiles::default(), Vec::new());
    for (index, &id) in relations.iter().enumerate() {
        let relation = &results.program.relations[id];
        for row in ordered_rows(results.database, id) {
            let result = json!({
                "ruleId": relation.name,
                "ruleIndex": index,
                "level": "warning",
                "message": {"text": message(relation)},
                "locations": [location(name, results, row, &mut files)],
            });
            let (result, row) = (result.to_string(), super::json::row(results, relation, row));
            let (members, module) = (&result[..result.len() - 1], Value::from(name));
            lines.push(format!(
                "\n{members},\"properties\":{{\"module\":{module},\"row\":{row}}}}}"
            ));
        }
    }
    lines.join(",")
}

/// A relation's comment, or else its name. SARIF reads a single brace as a placeholder.
fn message(relation: &Relation) -> String {
    let comment = Some(meanings::prose(&relation.doc)).filter(|it| !it.is_empty());
    comment.unwrap_or_else(|| relation.name.clone()).replace('{', "{{").replace('}', "}}")
}

/// Without debug information, a row has only its module and its function.
fn location(module: &str, results: Results<'_>, row: &[Cell], files: &mut SourceFiles) -> Value {
    let (places, function) = (results.database.places(), results.function_of(row));
    let physical = match places.of_row(row).or_else(|| places.of(function?)) {
        None => json!({"artifactLocation": {"uri": uri_of(module)}}),
        Some(Place { file, line, column }) => {
            let (file, mut region) = (results.file_name(file), json!({"startLine": line}));
            if let Some(bytes) = column.checked_sub(1) {
                let before = files.raw_line(&file, line).and_then(|text| text.get(..bytes));
                region["startColumn"] = (1 + before.map_or(bytes, |it| it.chars().count())).into();
            }
            json!({"artifactLocation": {"uri": uri_of(&file)}, "region": region})
        }
    };
    let mut location = json!({"physicalLocation": physical});
    if function.is_some() {
        let name = results.function_name(function);
        let readable = demangle(&name).unwrap_or_else(|| name.clone());
        location["logicalLocations"] =
            json!([{"kind": "function", "fullyQualifiedName": readable, "decoratedName": name}]);
    }
    location
}
