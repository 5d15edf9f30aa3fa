//! Reads a folder of facts.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::entities::Entities;
use super::packed::{self, Packed};
use super::table::TableText;
use super::{DEFINED, ENTITIES, FORMAT, Label, file_of, is_optional};
use crate::error::{Error, Result};
use crate::facts::{Facts, Symbols, Table};
use crate::lang::{Kind, Program, Relation};
use crate::text;

/// Reads `relations`, keeping only what concerns `function` if one is named.
pub fn read(
    folder: &Path,
    program: &Program,
    relations: &[&Relation],
    function: Option<&str>,
) -> Result<Facts> {
    let facts = match packed::file_of(folder) {
        Some(file) => Packed::open(&file)?.facts(program, relations)?,
        None => read_texts(folder, program, relations)?,
    };
    Ok(match function {
        Some(name) => facts.about(&facts.symbols.functions_named(name)),
        None => facts,
    })
}

fn read_texts(folder: &Path, program: &Program, relations: &[&Relation]) -> Result<Facts> {
    if let Some(Label { format, .. }) = Label::read(folder)?.filter(|label| label.format != FORMAT)
    {
        return Err(Error::input(format!(
            "the dump has format {format}, and this loopdl reads format {FORMAT}; dump the IR again"
        )));
    }
    let texts = relations.iter().map(|relation| read_file(folder, relation));
    let texts: Vec<TableText> = texts.collect::<Result<_>>()?;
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
                text.parse(program, &mut facts.symbols, |field, kind, symbols| match kind {
                    Kind::Entity => entities.add(field.trim(), symbols),
                    _ if relation.in_library => symbols.text(field),
                    _ => entities.get(field).unwrap_or_else(|| symbols.text(field)),
                })?;
            facts.tables.insert(relation.name.clone(), table);
        }
    }
    Ok(facts)
}

/// Reads one more relation, about the entities of a module that is already loaded.
pub fn read_table(
    folder: &Path,
    program: &Program,
    relation: &Relation,
    symbols: &mut Symbols,
) -> Result<Table> {
    if let Some(file) =
        packed::file_of(folder).filter(|_| !file_of(folder, &relation.name).exists())
    {
        return Packed::open(&file)?.table_about(program, relation, symbols);
    }
    read_file(folder, relation)?.parse(program, symbols, |field, _, symbols| symbols.resolve(field))
}

fn read_file<'r>(folder: &Path, relation: &'r Relation) -> Result<TableText<'r>> {
    let name = &relation.name;
    let file = relation.input_file.filename.clone().unwrap_or_else(|| format!("{name}.facts"));
    let path = folder.join(&file);
    let text = match fs::read(&path) {
        Ok(bytes) => decode(&bytes, &path)?,
        Err(error) if error.kind() != ErrorKind::NotFound => {
            return Err(Error::input(format!("cannot read {file}: {error}")));
        }
        Err(_) if relation.in_library && is_optional(name) => String::new(),
        Err(_) => return Err(Error::input(format!("`{name}` is needed, and there is no {file}"))),
    };
    TableText::new(relation, file, text)
}

fn decode(bytes: &[u8], path: &Path) -> Result<String> {
    let name = path.file_name().unwrap_or_default();
    text::decode(bytes).map_err(|cause| Error::input(cause).about(name.display()))
}
