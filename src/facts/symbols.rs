//! The texts, records, wide numbers and entity names behind one module's cells.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::records::Records;
use super::texts::Texts;
use super::{Cell, Cells, Content};
use crate::demangle;

/// How an entity is spelled, without its function.
#[derive(Clone, Copy, Debug)]
pub enum Name<'a> {
    /// A local as LLVM prints it (`%iv`, `%"odd name"`), or a global (`@table`).
    Printed(&'a str),
    /// An unnamed local: `%12`.
    Numbered(u32),
    /// An instruction with no result: `%block#3`.
    Position { block: Cell, position: u32 },
    /// A constant. Only a dump shows its type.
    Typed { ty: &'a str, value: &'a str },
}

/// A [`Name`] whose text lies in [`Symbols::names`].
#[derive(Clone, Copy, Serialize, Deserialize)]
enum StoredName {
    Printed { start: u32, end: u32 },
    Numbered(u32),
    Position { block: Cell, position: u32 },
    Typed { start: u32, value: u32, end: u32 },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Entity {
    function: Option<Cell>,
    name: StoredName,
}

/// Interns what does not fit in a [`Cell`].
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Symbols {
    entities: Vec<Entity>,
    names: String,
    /// The module's own entities, and the locals. Each is built only when a text may name one.
    #[serde(skip)]
    by_qualified_name: [OnceCell<FxHashMap<String, Cell>>; 2],
    texts: Texts,
    pub records: Records,
    wide_numbers: Vec<i64>,
    wide_cells: FxHashMap<i64, Cell>,
}

impl Symbols {
    pub fn with_room_for(entities: usize) -> Self {
        Self { entities: Vec::with_capacity(entities), ..Self::default() }
    }

    pub fn entity_count(&self) -> usize {
        self.entities.len()
    }

    /// Whether the module is worth several threads.
    pub fn is_large(&self) -> bool {
        self.entities.len() >= 50_000
    }

    /// What [`Self::add_entity`] was given, in order.
    pub fn entities(&self) -> impl Iterator<Item = (Option<Cell>, Name<'_>)> {
        let text = |start: u32, end: u32| &self.names[start as usize..end as usize];
        self.entities.iter().map(move |&Entity { function, name }| {
            let name = match name {
                StoredName::Printed { start, end } => Name::Printed(text(start, end)),
                StoredName::Numbered(number) => Name::Numbered(number),
                StoredName::Position { block, position } => Name::Position { block, position },
                StoredName::Typed { start, value, end } => {
                    Name::Typed { ty: text(start, value - 1), value: text(value, end) }
                }
            };
            (function, name)
        })
    }

    pub fn texts(&self) -> impl ExactSizeIterator<Item = &str> {
        self.texts.iter()
    }

    pub fn wide_numbers(&self) -> &[i64] {
        &self.wide_numbers
    }

    /// The entities, texts and numbers that are here.
    pub fn cells(&self) -> Cells {
        let [entities, texts, wide_numbers] =
            [self.entities.len(), self.texts().len(), self.wide_numbers.len()].map(|it| it as u32);
        Cells { entities, texts, wide_numbers, has_small_numbers: true }
    }

    /// Adds the next entity. `function` holds a local, and is a defined function itself.
    #[inline(always)]
    pub fn add_entity(&mut self, function: Option<Cell>, name: Name<'_>) -> Cell {
        let start = self.names.len() as u32;
        let name = match name {
            Name::Numbered(number) => StoredName::Numbered(number),
            Name::Position { block, position } => StoredName::Position { block, position },
            Name::Printed(text) => {
                self.names.push_str(text);
                StoredName::Printed { start, end: self.names.len() as u32 }
            }
            Name::Typed { ty, value } => {
                self.names.extend([ty, " ", value]);
                let end = self.names.len() as u32;
                StoredName::Typed { start, value: end - value.len() as u32, end }
            }
        };
        if self.by_qualified_name.iter().any(|it| it.get().is_some()) {
            self.by_qualified_name = Default::default();
        }
        self.entities.push(Entity { function, name });
        Cell::entity(self.entities.len() - 1)
    }

    /// The cell for plain text.
    pub fn text(&mut self, text: &str) -> Cell {
        Cell::text(self.texts.intern(text))
    }

    /// The cell for a rule's string: the entity that a dump writes so, or else plain text.
    pub fn resolve(&mut self, text: &str) -> Cell {
        let known = may_name_entity(text).then(|| {
            let local = || text.contains(':').then(|| self.qualified_names(true).get(text))?;
            self.qualified_names(false).get(text).or_else(local).copied()
        });
        known.flatten().unwrap_or_else(|| self.text(text))
    }

    fn qualified_names(&self, of_locals: bool) -> &FxHashMap<String, Cell> {
        self.by_qualified_name[usize::from(of_locals)].get_or_init(|| {
            let is_local = |cell| self.function_of(cell).is_some_and(|function| function != cell);
            let named = |cell: Cell| {
                let mut name = String::new();
                self.write_qualified(cell, &mut name);
                (name, cell)
            };
            let all = (0..self.entities.len()).map(Cell::entity);
            all.filter(|&cell| is_local(cell) == of_locals).map(named).collect()
        })
    }

    /// The entities that a report spells so: one for each function that has the name.
    pub fn entities_spelled(&self, name: &str) -> Vec<Cell> {
        let mut spelling = String::new();
        let is_spelled = |&entity: &Cell| {
            spelling.clear();
            self.write_spelling(entity, &mut spelling);
            spelling == name
        };
        (0..self.entities.len()).map(Cell::entity).filter(is_spelled).collect()
    }

    #[inline]
    pub fn number(&mut self, number: i64) -> Cell {
        Cell::small_number(number).unwrap_or_else(|| self.wide_number(number))
    }

    #[cold]
    fn wide_number(&mut self, number: i64) -> Cell {
        *self.wide_cells.entry(number).or_insert_with(|| {
            self.wide_numbers.push(number);
            Cell::wide_number(self.wide_numbers.len() - 1)
        })
    }

    #[inline]
    pub fn as_number(&self, cell: Cell) -> Option<i64> {
        match cell.content() {
            Content::SmallNumber(number) => Some(number.into()),
            Content::WideNumber(index) => Some(self.wide_numbers[index]),
            _ => None,
        }
    }

    pub fn as_text(&self, cell: Cell) -> Option<&str> {
        match cell.content() {
            Content::Text(index) => Some(self.texts.get(index)),
            _ => None,
        }
    }

    /// The function that holds an entity, or that it is. A record has that of its first entity with one.
    pub fn function_of(&self, cell: Cell) -> Option<Cell> {
        match cell.content() {
            Content::Entity(index) => self.entities[index].function,
            Content::Record(_) => self.records.leaves(cell).find_map(|leaf| self.function_of(leaf)),
            _ => None,
        }
    }

    /// Whether a cell is a function that the module defines.
    pub fn is_function(&self, cell: Cell) -> bool {
        self.function_of(cell) == Some(cell)
    }

    /// The defined functions, in layout order.
    pub fn functions(&self) -> impl Iterator<Item = Cell> {
        (0..self.entities.len()).map(Cell::entity).filter(|&entity| self.is_function(entity))
    }

    /// The defined function with this name in the IR, or else all that have it in the source.
    pub fn functions_named(&self, name: &str) -> Vec<Cell> {
        let name = name.strip_prefix('@').unwrap_or(name);
        let spelled =
            || self.functions().map(|function| (function, self.spelling(function).split_off(1)));
        match spelled().find(|(_, its)| its == name || its.trim_matches('"') == name) {
            Some((function, _)) => vec![function],
            None => {
                spelled().filter(|(_, its)| demangle::is_called(its, name)).map(|it| it.0).collect()
            }
        }
    }

    /// [`Self::write_spelling`], as a new string.
    pub fn spelling(&self, cell: Cell) -> String {
        let mut spelling = String::new();
        self.write_spelling(cell, &mut spelling);
        spelling
    }

    pub(super) fn is_constant(&self, cell: Cell) -> bool {
        let Content::Entity(index) = cell.content() else { return false };
        matches!(self.entities[index].name, StoredName::Typed { .. })
    }

    /// Writes any cell, given a way to write those that are no records.
    pub fn write_with(&self, cell: Cell, out: &mut String, leaf: impl FnMut(Cell, &mut String)) {
        self.records.write(cell, out, |tag| self.as_text(tag).unwrap_or_default(), leaf);
    }

    /// Writes a cell as reports spell it: `%iv`, `-1`. Expressions, and so the records that may
    /// hold them, are the algebra's to write.
    pub fn write_spelling(&self, cell: Cell, out: &mut String) {
        match cell.content() {
            Content::Entity(index) => match self.entities[index].name {
                StoredName::Printed { start, end }
                | StoredName::Typed { value: start, end, .. } => {
                    out.push_str(&self.names[start as usize..end as usize]);
                }
                StoredName::Numbered(number) => {
                    out.extend(["%", itoa::Buffer::new().format(number)])
                }
                StoredName::Position { block, position } => {
                    self.write_spelling(block, out);
                    out.extend(["#", itoa::Buffer::new().format(position)]);
                }
            },
            Content::Text(index) => out.push_str(self.texts.get(index)),
            Content::SmallNumber(number) => out.push_str(itoa::Buffer::new().format(number)),
            Content::WideNumber(index) => {
                out.push_str(itoa::Buffer::new().format(self.wide_numbers[index]))
            }
            Content::Expr(_) | Content::Record(_) => {
                unreachable!("only the algebra can write this")
            }
        }
    }

    /// Writes a cell as dumps spell it: `@f:%iv`, `i32 -1`.
    pub fn write_qualified(&self, cell: Cell, out: &mut String) {
        if let Content::Entity(index) = cell.content() {
            let Entity { function, name } = self.entities[index];
            if let StoredName::Typed { start, value, .. } = name {
                out.push_str(&self.names[start as usize..value as usize]);
            } else if let Some(function) = function.filter(|&function| function != cell) {
                self.write_spelling(function, out);
                out.push(':');
            }
        }
        self.write_spelling(cell, out);
    }
}

/// Whether text starts as a global or a typed constant does. Most of a program's
/// strings do not, which spares naming every entity to look them up.
fn may_name_entity(text: &str) -> bool {
    const SCALARS: [&str; 9] =
        ["ptr", "half", "bfloat", "float", "double", "fp128", "x86_fp80", "ppc_fp128", "token"];
    let is_type = |word: &str| {
        word.starts_with(['<', '[', '{', '%'])
            || word.starts_with("target(")
            || word.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok())
            || SCALARS.contains(&word)
    };
    let space = text.bytes().position(|byte| byte == b' ');
    text.starts_with('@') || space.is_some_and(|end| is_type(&text[..end]))
}
