//! Reads a folder of facts.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::entities::Entities;
use super::{DEFINED, EMPTY_ROW, ENTITIES, FORMAT, LATER_FACTS, Label, file_of};
use crate::error::{Error, Result};
use crate::facts::{Cell, Facts, Symbols, Table};
use crate::lang::{Kind, Relation};
use crate::text;

/// Reads `relations`, keeping only what concerns `function` if one is named.
pub fn read(folder: &Path, relations: &[&Relation], function: Option<&str>) -> Result<Facts> {
    if let Some(Label { format, .. }) = Label::read(folder)?.filter(|label| label.format != FORMAT)
    {
        return Err(Error::input(format!(
            "the dump has format {format}, and this loopdl reads format {FORMAT}; dump the IR again"
        )));
    }
    let texts = relations.iter().map(|relation| read_file(folder, relation));
    let texts: Vec<String> = texts.collect::<Result<_>>()?;
    let mut columns = relations.iter().flat_map(|relation| &relation.columns);
    let has_entities = columns.any(|column| column.kind == Kind::Entity);
    let optional = |path: &Path| match fs::read(path) {
        Ok(bytes) if has_entities => decode(&bytes, path),
        _ => Ok(String::new()),
    };
    let (order, functions) =
        (optional(&folder.join(ENTITIES))?, optional(&file_of(folder, "function"))?);

    let mut facts = Facts::default();
    let mut entities = Entities::default();
    entities.defined.extend(functions.lines().map(str::trim));
    for line in order.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let defined = line.strip_suffix(DEFINED);
        entities.defined.extend(defined);
        entities.add(defined.unwrap_or(line), &mut facts.symbols);
    }
    // A plain symbol may name an entity of a later file, so a user's files are read twice.
    let is_ambiguous = has_entities && relations.iter().any(|relation| !relation.in_library);
    for _ in 0..=usize::from(is_ambiguous) {
        for (relation, text) in relations.iter().zip(&texts) {
            let table =
                parse(text, relation, &mut facts.symbols, |field, kind, symbols| match kind {
                    Kind::Entity => entities.add(field.trim(), symbols),
                    _ if relation.in_library => symbols.text(field),
                    _ => entities.get(field).unwrap_or_else(|| symbols.text(field)),
                })?;
            facts.tables.insert(relation.name.clone(), table);
        }
    }
    if let Some(name) = function {
        let spellings = [format!("@{name}"), format!("@\"{name}\"")];
        let wanted = spellings.iter().find_map(|name| entities.get(name));
        facts = facts.about(wanted.as_slice());
    }
    Ok(facts)
}

/// Reads one more relation, about the entities of a module that is already loaded.
pub fn read_table(folder: &Path, relation: &Relation, symbols: &mut Symbols) -> Result<Table> {
    let text = read_file(folder, relation)?;
    parse(&text, relation, symbols, |field, _, symbols| symbols.resolve(field))
}

fn read_file(folder: &Path, relation: &Relation) -> Result<String> {
    let name = &relation.name;
    let path = file_of(folder, name);
    match fs::read(&path) {
        Ok(bytes) => decode(&bytes, &path),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            if relation.in_library && LATER_FACTS.contains(&name.as_str()) {
                return Ok(String::new());
            }
            Err(Error::input(format!("`{name}` is needed, and there is no {name}.facts")))
        }
        Err(error) => Err(Error::input(format!("cannot read {name}.facts: {error}"))),
    }
}

fn decode(bytes: &[u8], path: &Path) -> Result<String> {
    let name = path.file_name().unwrap_or_default();
    text::decode(bytes).map_err(|cause| Error::input(cause).about(name.display()))
}

/// Parses a file's rows. `symbol` gives the cell for a field that is not a number.
fn parse<'a>(
    text: &'a str,
    relation: &Relation,
    symbols: &mut Symbols,
    mut symbol: impl FnMut(&'a str, Kind, &mut Symbols) -> Cell,
) -> Result<Table> {
    let columns = &relation.columns;
    // As in Soufflé, a blank line is a row where it can be one of blank symbols, even the last.
    let takes_blanks = columns.iter().all(|column| column.kind == Kind::Symbol);
    let is_row = |line: &str| {
        !line.trim().is_empty() || takes_blanks && line.split('\t').count() == columns.len()
    };
    let mut table = Table::new(columns.len());
    let mut row = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| is_row(line)) {
        let fault =
            |cause: String| Error::input(cause).about(format!("{}.facts:{number}", relation.name));
        let mut fields = line.split('\t');
        if columns.is_empty() && line.trim() == EMPTY_ROW {
            fields.next();
        }
        row.clear();
        for (column, field) in columns.iter().zip(&mut fields) {
            row.push(match column.kind {
                Kind::Number => match field.trim().parse() {
                    Ok(number) => symbols.number(number),
                    Err(_) if line.split('\t').count() < columns.len() => break,
                    Err(_) => {
                        let name = &column.name;
                        return Err(fault(format!(
                            "`{name}` must be a 64-bit number, not `{field}`"
                        )));
                    }
                },
                kind => symbol(field, kind, symbols),
            });
        }
        if row.len() < columns.len() || fields.any(|extra| !extra.trim().is_empty()) {
            let (expected, found) = (columns.len(), line.split('\t').count());
            return Err(fault(format!("expected {expected} columns between tabs, found {found}")));
        }
        table.push(&row);
    }
    Ok(table)
}
