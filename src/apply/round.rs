//! What a driver works with: the rules' rows, the IR behind their cells, and an editor.

use std::cell::Cell as Slot;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Functions, Note, Outcome};
use crate::analysis::Database;
use crate::error::{Error, Result};
use crate::facts::{Cell, Content};
use crate::lang::Program;
use crate::llvm::{Block, Editor, Inst, Module, Value};

pub type Memory<'m> = FxHashMap<Value<'m>, usize>;

/// Whether the library lacks a relation that earlier releases did not export. Its rows only save rounds.
pub(super) fn is_excused(program: &Program, relation: &str) -> bool {
    relation == "fold_descent" && program.library_relation(relation).is_none()
}

/// Those of some sorted rows that start with `subject`.
pub fn rows_about<const ARITY: usize>(rows: &[[Cell; ARITY]], subject: Cell) -> &[[Cell; ARITY]] {
    let rest = &rows[rows.partition_point(|row| row[0] < subject)..];
    &rest[..rest.partition_point(|row| row[0] == subject)]
}

/// One round of one rewrite. Edited rules can put anything in a row, so every way from a
/// cell to the IR is checked.
pub struct Round<'m, 'a> {
    pub editor: Editor<'m>,
    pub database: &'a Database,
    /// What the driver keeps from one round to the next.
    pub memory: &'a mut Memory<'m>,
    program: &'a Program,
    values: &'a [Value<'m>],
    describe: bool,
    /// Each with the cell of its function. The texts are empty unless `describe` is set.
    notes: Vec<(Option<Cell>, Note)>,
    /// The local entity that was last looked up, which tells where an error arose.
    latest: Slot<Option<Cell>>,
}

impl<'m, 'a> Round<'m, 'a> {
    pub(super) fn new(
        module: &'m Module,
        program: &'a Program,
        database: &'a Database,
        values: &'a [Value<'m>],
        memory: &'a mut Memory<'m>,
        describe: bool,
    ) -> Self {
        let (editor, latest) = (Editor::new(module), Slot::new(None));
        Self { editor, database, memory, program, values, describe, notes: Vec::new(), latest }
    }

    /// The rows of a relation that the rewrite `reads`, sorted, which puts entities in layout order.
    pub fn rows<const ARITY: usize>(&self, name: &str) -> Result<Vec<[Cell; ARITY]>> {
        if is_excused(self.program, name) {
            return Ok(Vec::new());
        }
        let relation = (self.program.library_relation(name))
            .filter(|&relation| self.program.relations[relation].columns.len() == ARITY)
            .ok_or_else(|| Error::rules(format!("`{name}` must have {ARITY} columns")))?;
        Ok(self.database.rows(relation).filter_map(|row| row.try_into().ok()).collect())
    }

    /// The same rows, for looking up.
    pub fn row_set<const ARITY: usize>(&self, name: &str) -> Result<FxHashSet<[Cell; ARITY]>> {
        Ok(self.rows(name)?.into_iter().collect())
    }

    /// The value that an entity was when the round began.
    pub fn original(&self, cell: Cell) -> Result<Value<'m>> {
        let Content::Entity(index) = cell.content() else { return Err(self.not_a("value", cell)) };
        if self.database.symbols().function_of(cell).is_some() {
            self.latest.set(Some(cell));
        }
        Ok(self.values[index])
    }

    /// The value that stands for an entity after the edits so far.
    pub fn value(&self, cell: Cell) -> Result<Value<'m>> {
        Ok(self.editor.current(self.original(cell)?))
    }

    /// The same, where it must be an instruction that has not been erased.
    pub fn inst(&self, cell: Cell) -> Result<Inst<'m>> {
        let inst = self.value(cell)?.as_inst().filter(|inst| inst.block().is_some());
        inst.ok_or_else(|| self.not_a("remaining instruction", cell))
    }

    /// The instructions that some sorted rows pair with `subject`.
    pub fn insts_about(&self, rows: &[[Cell; 2]], subject: Cell) -> Result<Vec<Inst<'m>>> {
        rows_about(rows, subject).iter().map(|row| self.inst(row[1])).collect()
    }

    pub fn block(&self, cell: Cell) -> Result<Block<'m>> {
        self.value(cell)?.as_block().ok_or_else(|| self.not_a("block", cell))
    }

    /// A slot or position.
    pub fn index(&self, cell: Cell) -> Result<usize> {
        let number = self.database.symbols().as_number(cell);
        number.and_then(|number| number.try_into().ok()).ok_or_else(|| self.not_a("slot", cell))
    }

    /// Any cell as reports spell it.
    pub fn spell(&self, cell: Cell) -> String {
        let mut text = String::new();
        self.database.write_spelling(cell, &mut text);
        text
    }

    fn not_a(&self, kind: &str, cell: Cell) -> Error {
        Error::rules(format!("{} is not a {kind}", self.spell(cell)))
    }

    /// Counts an edit. Each `{}` of the text stands for a cell, and the first is a local entity.
    pub fn note_edit(&mut self, text: &str, cells: &[Cell]) {
        self.note(false, text, cells);
    }

    /// Counts a refusal, whose text ends in its reason.
    pub fn note_refusal(&mut self, text: &str, cells: &[Cell]) {
        self.note(true, text, cells);
    }

    fn note(&mut self, is_refusal: bool, template: &str, cells: &[Cell]) {
        let function = cells.first().and_then(|&cell| self.database.symbols().function_of(cell));
        let mut note = Note { is_refusal, function: String::new(), text: String::new() };
        if self.describe {
            let spellings = cells.iter().map(|&cell| self.spell(cell)).chain([String::new()]);
            note.text.extend(
                template.split("{}").zip(spellings).map(|(words, cell)| words.to_owned() + &cell),
            );
            note.function.extend(function.map(|function| self.spell(function)));
        }
        self.notes.push((function, note));
    }

    /// Adds to an error the entity that the driver was working on.
    pub(super) fn locate(&self, error: Error) -> Error {
        let Some(cell) = self.latest.get() else { return error };
        let mut place = "near ".to_owned();
        self.database.write_qualified(cell, &mut place);
        error.about(place)
    }

    /// Hands over the notes, and gives the functions that changed. If those will have another
    /// round, their refusals wait for it, so that each is counted once.
    pub(super) fn finish(mut self, outcome: &mut Outcome, repeats: bool) -> Functions<'m> {
        let notes = std::mem::take(&mut self.notes);
        let changed = self.editor.changed();
        let comes_again = |function: Option<Cell>| {
            let function = function.and_then(|cell| self.original(cell).ok()?.as_function());
            repeats && function.is_some_and(|function| changed.contains(&function))
        };
        for (function, note) in notes {
            if !(note.is_refusal && comes_again(function)) {
                *(if note.is_refusal { &mut outcome.refusals } else { &mut outcome.edits }) += 1;
                outcome.notes.extend(self.describe.then_some(note));
            }
        }
        changed.clone()
    }
}
