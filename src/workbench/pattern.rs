//! An atom as a report would print it: `addrec(%i, %loop, 0, _, {0,+,1}<%loop>)`.

use serde::{Deserialize, Serialize};

use crate::facts::Cell;
use crate::lang::{self, Program, Relation, RelationId, counted};
use crate::report::Results;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pattern {
    pub relation: RelationId,
    /// `None` is `_`.
    pub columns: Vec<Option<String>>,
}

impl Pattern {
    /// A relation's name alone has `_` for every column, and so has a word with a capital,
    /// as a variable would.
    pub fn parse(text: &str, program: &Program) -> Result<Self, String> {
        let text = text.trim().trim_end_matches('.');
        let (name, arguments) = text.split_once('(').map_or((text, None), |(a, b)| (a, Some(b)));
        let relation = find_relation(program, name.trim())?;
        let declared = &program.relations[relation];
        let Some(arguments) = arguments else {
            return Ok(Self { relation, columns: vec![None; declared.columns.len()] });
        };
        let arguments = in_column_order(split_arguments(arguments)?, declared)?;
        if arguments.len() != declared.columns.len() {
            let columns = counted(declared.columns.len(), "column");
            return Err(format!("{} has {columns}, not {}", declared.signature(), arguments.len()));
        }
        let is_variable = |text: &str| {
            text.starts_with(|first: char| first.is_ascii_uppercase() || first == '_')
                && text.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
        };
        let column = |(place, &text): (usize, &&str)| match text {
            "" => Err("a column is empty; write `_` for any value".to_owned()),
            _ if text != "_" && is_variable(text) && arguments[..place].contains(&text) => {
                Err(format!("`{text}` is repeated, but only `loopdl query` can join columns"))
            }
            _ if is_variable(text) => Ok(None),
            _ => Ok(Some(unquoted(text))),
        };
        let columns = arguments.iter().enumerate().map(column).collect::<Result<_, _>>()?;
        Ok(Self { relation, columns })
    }

    pub fn matches(&self, results: Results<'_>, row: &[Cell]) -> bool {
        let mut columns = self.columns.iter().zip(row);
        columns.all(|(text, &cell)| text.as_ref().is_none_or(|it| is_spelled(results, cell, it)))
    }

    /// The text that [`Self::parse`] reads back.
    pub fn text(&self, program: &Program) -> String {
        let name = &program.relations[self.relation].name;
        let column = |column: &Option<String>| match column {
            None => "_".to_owned(),
            Some(text) if reads_back(text) => text.clone(),
            Some(text) => format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
        };
        format!("{name}({})", self.columns.iter().map(column).collect::<Vec<_>>().join(", "))
    }
}

/// Puts the columns that are given by name in their places, and `_` for those that they or a
/// final `..` leave out.
fn in_column_order<'t>(
    mut written: Vec<&'t str>,
    relation: &Relation,
) -> Result<Vec<&'t str>, String> {
    // A reason such as `kind: culprit` is no label, so an atom with all its columns has none.
    if written.len() == relation.columns.len() && written.last() != Some(&"..") {
        return Ok(written);
    }
    let label = |text: &'t str| {
        let (name, value) = text.split_once(':')?;
        Some((relation.columns.iter().position(|column| column.name == name)?, value.trim()))
    };
    let is_open = written.pop_if(|last| *last == "..").is_some();
    let named = written.split_off(written.iter().take_while(|text| label(text).is_none()).count());
    if is_open || !named.is_empty() {
        written.resize(written.len().max(relation.columns.len()), "_");
    }
    for text in named {
        let (column, value) =
            label(text).ok_or("after a column by name, the others need theirs too")?;
        written[column] = value;
    }
    Ok(written)
}

pub fn find_relation(program: &Program, name: &str) -> Result<RelationId, String> {
    program.relation(name).ok_or_else(|| {
        match lang::closest(name, program.relations.iter().map(|it| it.name.as_str())) {
            Some(meant) => format!("unknown relation `{name}`; did you mean `{meant}`?"),
            None => format!("unknown relation `{name}`; `loopdl rules list` shows them"),
        }
    })
}

/// Whether a report or a dump writes the cell so.
pub fn is_spelled(results: Results<'_>, cell: Cell, text: &str) -> bool {
    let mut written = results.spell(cell);
    if results.database.symbols().is_function(cell) && written[1..] == *text {
        return true;
    }
    if written != text && text.ends_with(&written) {
        written.clear();
        results.database.write_qualified(cell, &mut written);
    }
    written == text
}

/// The entities that a report or a dump writes so.
pub fn entities_spelled<'a>(
    results: Results<'a>,
    text: &'a str,
) -> impl Iterator<Item = Cell> + 'a {
    let entities = (0..results.database.symbols().entity_count()).map(Cell::entity);
    entities.filter(move |&cell| is_spelled(results, cell, text))
}

/// Splits the text after an atom's `(` at the commas outside brackets and quotes.
fn split_arguments(text: &str) -> Result<Vec<&str>, &'static str> {
    let (mut arguments, mut start, mut depth) = (Vec::new(), 0, 0usize);
    let (mut in_quotes, mut is_escaped) = (false, false);
    for (at, character) in text.char_indices() {
        match character {
            '"' if !is_escaped => in_quotes = !in_quotes,
            _ if in_quotes => {}
            '(' | '{' | '[' | '<' => depth += 1,
            ',' | ')' if depth == 0 => {
                arguments.push(text[start..at].trim());
                start = at + 1;
                if character == ')' && !text[start..].trim().is_empty() {
                    return Err("expected one atom, but text follows its `)`");
                } else if character == ')' {
                    return Ok(if arguments == [""] { Vec::new() } else { arguments });
                }
            }
            ')' | '}' | ']' | '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    Err("a bracket or a quote is never closed")
}

fn unquoted(text: &str) -> String {
    match text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
        Some(inner) => inner
            .split("\\\\")
            .map(|part| part.replace("\\\"", "\""))
            .collect::<Vec<_>>()
            .join("\\"),
        None => text.into(),
    }
}

/// Whether a spelling needs no quotes to be one column.
fn reads_back(text: &str) -> bool {
    !text.starts_with(|first: char| first.is_ascii_uppercase() || "_\"".contains(first))
        && split_arguments(&format!("{text})")).is_ok_and(|arguments| arguments == [text])
}
