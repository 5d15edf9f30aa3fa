//! What may stand at the cursor: a relation, a column's name, one of its words, a functor or a type.

use serde_json::{Value, json};

use super::names::relation_named;
use super::positions::offset;
use super::workspace::Document;
use crate::lang::{
    Column, Dialect, Program, RelationId, Role, Token, TokenKind, tokenize, words_of,
};
use crate::report::meanings;

/// The protocol's numbers for the kinds of item.
const FUNCTION: u8 = 3;
const FIELD: u8 = 5;
const WORD: u8 = 20;
const TYPE: u8 = 22;

pub fn complete(document: &Document<'_>, params: &Value) -> Option<Value> {
    let (program, typed) =
        (document.program, &document.text[..offset(document.text, &params["position"])?]);
    let mut tokens = tokenize(typed, document.source, Dialect::File);
    let trivia = tokens.pop()?.trivia;
    if trivia.rsplit('\n').next()?.contains("//") {
        return None;
    }
    let begun = tokens.pop_if(|it| {
        trivia.is_empty() && matches!(it.kind, TokenKind::Word | TokenKind::Invalid(_))
    });
    let is_in_string = begun.is_some_and(|it| it.text.starts_with('"'));
    let item = tokens.rsplit(|it| it.text == ".").next()?;
    let item = &item[item.iter().rposition(|it| it.kind == TokenKind::Directive).unwrap_or(0)..];
    let is_declaring = item.first().is_some_and(|it| [".decl", ".type", ".new"].contains(&it.text));
    let items = match (item.last().map_or("", |it| it.text), argument(document, item)) {
        (_, Some((relation, column, _))) if is_in_string => words(program, relation, column, false),
        _ if is_in_string => Vec::new(),
        ("@", _) => functors(program),
        (":" | "<:", _) if is_declaring && !item[1..].iter().any(|it| it.text == ":-") => {
            types(program)
        }
        (":", Some((relation, column, _))) => words(program, relation, column, true),
        ("(" | ",", Some((relation, column, named))) => {
            let columns = &program.relations[relation].columns;
            let left = columns
                .iter()
                .skip(if named.is_empty() { column } else { 0 })
                .filter(|it| !named.contains(&&*it.name));
            let mut items =
                if named.is_empty() { words(program, relation, column, true) } else { Vec::new() };
            items.extend(left.map(label));
            items
        }
        _ => relations(document),
    };
    Some(items.into())
}

/// The relation in whose atom the tokens end, the column that they end in, and those that are named so far.
fn argument<'t>(
    document: &Document<'_>,
    tokens: &[Token<'t>],
) -> Option<(RelationId, usize, Vec<&'t str>)> {
    let mut open: Vec<(&str, usize, Vec<&str>)> = Vec::new();
    for pair in tokens.windows(2) {
        match (pair[1].text, open.last_mut()) {
            ("(", _) => open.push((pair[0].text, 0, Vec::new())),
            ("{" | "[", _) => open.push(("", 0, Vec::new())),
            (")" | "}" | "]", _) => _ = open.pop(),
            (",", Some((_, place, _))) => *place += 1,
            (":", Some((_, _, named))) => named.push(pair[0].text),
            _ => {}
        }
    }
    let (name, place, named) = open.pop()?;
    let relation = relation_named(document.program, name, Some(document.source))?;
    let columns = &document.program.relations[relation].columns;
    let by_name = named.last().and_then(|&name| columns.iter().position(|it| it.name == name));
    Some((relation, by_name.unwrap_or(place), named)).filter(|it| it.1 < columns.len())
}

fn entry(label: &str, kind: u8, detail: &str, comment: &str) -> Value {
    json!({"label": label, "kind": kind, "detail": detail, "documentation": {"kind": "markdown", "value": comment}})
}

fn label(column: &Column) -> Value {
    let mut entry = entry(&column.name, FIELD, &column.type_name, "");
    entry["insertText"] = format!("{}: ", column.name).into();
    entry
}

fn words(program: &Program, relation: RelationId, column: usize, needs_quotes: bool) -> Vec<Value> {
    let comment = &program.relations[relation].doc;
    let word = |word: &str| {
        let meaning = meanings::words(comment).find(|it| it.0 == word).map_or("", |it| it.1);
        let mut entry = entry(word, WORD, "", meaning);
        entry["insertText"] = if needs_quotes { format!("\"{word}\"") } else { word.into() }.into();
        entry
    };
    words_of(program, relation, column).into_iter().map(word).collect()
}

/// Those that the file may use without a warning.
fn relations(document: &Document<'_>) -> Vec<Value> {
    let (program, source) = (document.program, document.source);
    let is_user = source >= program.first_user;
    let all = program.relations.iter().filter(|it| it.role == Role::Written);
    let usable = all.filter(|it| {
        it.span.source == source
            || !it.is_private && (!is_user || !it.in_library || !it.doc.is_empty())
    });
    usable.map(|it| entry(&it.name, FUNCTION, &it.signature(), &it.doc)).collect()
}

fn functors(program: &Program) -> Vec<Value> {
    let all = program.functors.iter().zip(&program.signatures);
    all.map(|(name, it)| entry(name, FUNCTION, &Column::list(&it.parameters), &it.doc)).collect()
}

fn types(program: &Program) -> Vec<Value> {
    let declared = program.types.iter().map(|it| entry(&it.name, TYPE, "", &it.doc));
    ["number", "symbol"].map(|name| entry(name, TYPE, "", "")).into_iter().chain(declared).collect()
}
