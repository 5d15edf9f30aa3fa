//! A file's outline: what it declares, and the other files' relations that it has clauses for.

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::names::{Occurrence, Sort, occurrences, signature};
use super::positions::range;
use super::workspace::Document;

pub fn outline(document: &Document<'_>, _: &Value) -> Option<Value> {
    let all = occurrences(document.text, document.source);
    let mut listed: FxHashSet<_> =
        all.iter().filter(|it| it.is_declaration).map(|it| it.name).collect();
    let entries = all.iter().filter(|it| it.is_declaration || it.is_head && listed.insert(it.name));
    let entry = |&it: &Occurrence<'_>| {
        // The protocol's numbers for a function, a struct, an operator and a constructor.
        let kind = match it.sort {
            Sort::Relation => 12,
            Sort::Type => 23,
            Sort::Functor => 25,
            Sort::Constructor => 9,
        };
        let (range, detail) =
            (range(document.text, it.span), signature(document, it).unwrap_or_default());
        json!({"name": it.name, "detail": detail, "kind": kind, "range": range, "selectionRange": range})
    };
    Some(entries.map(entry).collect())
}
