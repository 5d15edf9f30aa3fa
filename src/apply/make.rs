//! Finds the value that a cell names, and makes it if it is new. Rules can put anything in a row,
//! so every way from a cell to the IR is checked.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::round::{ByRow, Heirs, Round};
use crate::error::{Error, Result};
use crate::facts::{Cell, Content};
use crate::llvm::{Block, Inst, Value, require};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Name<'m> {
    Old(Value<'m>),
    /// What stands for an old value in a scope: the value itself, unless a row defines it.
    Copy(Value<'m>, Cell),
    /// What a row defines, or a term that needs no place, such as `$Constant`.
    Shared(Cell),
    /// A term such as `$Code`, which is made anew for each row that holds it.
    Own(Cell, usize),
}

#[derive(Default)]
pub struct Names<'m> {
    definitions: FxHashMap<Name<'m>, usize>,
    folds: FxHashSet<Name<'m>>,
    gathered: FxHashMap<Cell, Vec<usize>>,
    pub values: FxHashMap<Name<'m>, Value<'m>>,
    pub replacements: FxHashMap<Value<'m>, Value<'m>>,
    /// The new blocks and instructions. An instruction is in no block until it is placed.
    pub new: ByRow<Value<'m>>,
}

impl<'m> Names<'m> {
    /// What a value's uses go to in the end.
    pub fn replacement(&self, value: Value<'m>) -> Value<'m> {
        let chain = std::iter::successors(Some(value), |it| self.replacements.get(it).copied());
        chain.last().unwrap_or(value)
    }
}

impl<'m, 'a> Round<'m, 'a> {
    /// Makes all that rows define, while the old instructions still have their operands.
    pub fn make_all(&mut self) -> Result<()> {
        self.each("gather", |this, [name, opcode, _]| {
            let rows = this.names.gathered.entry(name).or_default();
            rows.push(this.at);
            let first = Some(rows[0]).filter(|&first| this.plan.rows[first].cells[1] != opcode);
            this.no_conflict(first)
        })?;
        let copy = |this: &Self, inst, scope| this.entity(inst).map(|it| Name::Copy(it, scope));
        let mut defined =
            self.each("copy", |this, [inst, scope, _]| this.define(copy(this, inst, scope)?))?;
        let copies: FxHashSet<_> = defined.iter().map(|it| it.0).collect();
        defined.extend(self.each("fold", |this, [inst, scope]| {
            let name = copy(this, inst, scope)?;
            this.names.folds.insert(name);
            if copies.contains(&name) { Ok(name) } else { this.define(name) }
        })?);
        defined.extend(self.each("insert", |this, [name, _, _]| this.define(this.name(name)?))?);
        defined.extend(self.each("alias", |this, [name, _]| this.define(this.name(name)?))?);
        self.add_blocks()?;
        defined.into_iter().try_for_each(|(name, row)| self.make(name, row).map(drop))
    }

    pub fn define(&mut self, name: Name<'m>) -> Result<Name<'m>> {
        require(matches!(name, Name::Copy(..) | Name::Shared(_)), "it defines no new name")?;
        let rival = self.names.definitions.insert(name, self.at);
        self.no_conflict(rival).map(|()| name)
    }

    /// Something that was there before the round.
    pub fn entity(&self, cell: Cell) -> Result<Value<'m>> {
        let Content::Entity(index) = cell.content() else {
            return Err(self.plan.is_no("part of the module", cell));
        };
        let home = self.plan.database.symbols().function_of(cell).filter(|&home| home != cell);
        self.require_home(home).map(|()| self.entities[index])
    }

    fn require_home(&self, home: Option<Cell>) -> Result<()> {
        let is_near = home.is_none() || home == self.plan.rows[self.at].function();
        require(is_near, "it names parts of two functions")
    }

    pub fn name(&self, cell: Cell) -> Result<Name<'m>> {
        Ok(match self.plan.term(cell) {
            None => Name::Old(self.entity(cell)?),
            Some(("Copy" | "BlockCopy", &[old, scope])) => Name::Copy(self.entity(old)?, scope),
            Some(("Code" | "Phi", _)) => Name::Own(cell, self.at),
            Some(_) if self.names.gathered.contains_key(&cell) => Name::Own(cell, self.at),
            Some(_) => Name::Shared(cell),
        })
    }

    pub fn value(&mut self, cell: Cell) -> Result<Value<'m>> {
        self.make(self.name(cell)?, self.at).map(|value| self.editor.current(value))
    }

    pub fn inst(&mut self, cell: Cell) -> Result<Inst<'m>> {
        self.value(cell)?.as_inst().ok_or_else(|| self.plan.is_no("instruction", cell))
    }

    pub fn block(&mut self, cell: Cell) -> Result<Block<'m>> {
        self.value(cell)?.as_block().ok_or_else(|| self.plan.is_no("block", cell))
    }

    /// A value's name before the round, for an error.
    pub fn spell(&self, value: Value<'m>) -> String {
        let known = self.entities.iter().position(|&it| self.editor.current(it) == value);
        let new = || format!("a new {}", value.as_inst().map_or("block", |it| it.opcode().name()));
        known.map_or_else(new, |index| self.plan.database.spelling(Cell::entity(index)))
    }

    /// Makes a name's parts and then its value, unless that exists.
    fn make(&mut self, root: Name<'m>, asker: usize) -> Result<Value<'m>> {
        let mut pending = SmallVec::<[_; 8]>::from_elem((root, asker, None), 1);
        let (mut values, mut begun) = (SmallVec::<[_; 8]>::new(), FxHashSet::default());
        while let Some((name, row, first_part)) = pending.pop() {
            self.at = row;
            let definition = self.names.definitions.get(&name).copied();
            self.require_home(definition.and_then(|it| self.plan.rows[it].function()))?;
            match (name, definition, self.names.values.get(&name), first_part) {
                (Name::Old(old) | Name::Copy(old, _), None, ..) => values.push(old),
                (_, _, Some(&made), _) => values.push(made),
                (.., Some(first)) => {
                    let value = self.build(name, &values[first..])?;
                    values.truncate(first);
                    values.push(*self.names.values.entry(name).or_insert(value));
                }
                _ => {
                    self.at = definition.unwrap_or(row);
                    require(begun.insert(name), "a new value is made from itself")?;
                    pending.push((name, self.at, Some(values.len())));
                    pending.extend(self.parts(name)?.iter().rev().map(|&it| (it, self.at, None)));
                }
            }
        }
        self.at = asker;
        Ok(values[0])
    }

    /// The verb and cells of the row that defines a name, or else its own constructor and fields.
    fn recipe(&self, name: Name<'m>) -> (&'a str, &'a [Cell]) {
        let (row, term) = match name {
            Name::Own(it, _) => (self.names.gathered.get(&it).map(|it| &it[0]), self.plan.term(it)),
            Name::Shared(it) => (self.names.definitions.get(&name), self.plan.term(it)),
            _ => (self.names.definitions.get(&name), None),
        };
        let row = row.map(|&at| self.plan.rows[at]);
        row.map_or(term.unwrap_or_default(), |row| (row.verb, row.cells))
    }

    fn parts(&self, name: Name<'m>) -> Result<Vec<Name<'m>>> {
        let gathered = |&row: &usize| self.name(self.plan.rows[row].cells[2]);
        match (self.recipe(name), name) {
            (("insert" | "alias", &[_, value, ..]), _) => Ok(vec![self.name(value)?]),
            (("Code", [_, all @ ..]) | ("Phi" | "Poison", all), _) => {
                all.iter().map(|&it| self.name(it)).collect()
            }
            (("gather", [name, ..]), _) => self.names.gathered[name].iter().map(gathered).collect(),
            (_, Name::Copy(old, scope)) if old.as_inst().is_some_and(|it| !it.is_phi()) => {
                Ok(old.operands().map(|operand| Name::Copy(operand, scope)).collect())
            }
            _ => Ok(Vec::new()),
        }
    }

    fn build(&mut self, name: Name<'m>, parts: &[Value<'m>]) -> Result<Value<'m>> {
        let plan = self.plan;
        match (self.recipe(name), parts) {
            (("insert" | "alias", _), &[value]) => Ok(value),
            (("Code", &[text, ..]), _) => self.emit(plan.text(text)?, parts),
            (("Phi", _), &[like]) => self.editor.new_phi(like).map(|phi| self.add(phi.value())),
            (("Poison", _), &[like]) => self.editor.poison(like),
            (("Constant", &[text]), _) => self.editor.constant(&plan.database.qualified(text)),
            (("Text", &[text]), _) => Ok(self.editor.add_text(&plan.database.qualified(text))),
            (("Function", &[text]), _) => self.editor.function(plan.text(text)?),
            (("gather", &[_, opcode, _]), &[first, ref rest @ ..]) => {
                let text = format!("{} $0 %0, %1", plan.text(opcode)?);
                rest.iter().try_fold(first, |all, &next| self.emit(&text, &[all, next]))
            }
            ((verb @ ("copy" | "fold"), &[old, scope, ..]), _) => {
                let old = self.inst(old)?;
                let folded = self.names.folds.contains(&name).then(|| self.editor.fold(old, parts));
                if let Some(constant) = folded.flatten() {
                    return Ok(constant);
                }
                require(verb == "copy", "it does not fold, and gets no copy")?;
                self.copy(old, scope, parts).map(|copy| self.add(copy.value()))
            }
            ((tag, _), _) => Err(Error::rules(format!("no edit makes its ${tag}"))),
        }
    }

    fn copy(&mut self, old: Inst<'m>, scope: Cell, operands: &[Value<'m>]) -> Result<Inst<'m>> {
        let copy = self.editor.duplicate(old)?;
        if let Some(id) = old.loop_id() {
            let own = self.names.values.entry(Name::Copy(id, scope));
            let own = *own.or_insert_with(|| self.editor.loop_id_like(id));
            self.editor.set_metadata(copy, "llvm.loop", Some(own));
        }
        (0..).zip(operands).try_for_each(|(slot, &it)| self.editor.set_operand(copy, slot, it))?;
        Ok(copy)
    }

    fn emit(&mut self, text: &str, operands: &[Value<'m>]) -> Result<Value<'m>> {
        self.editor.code(text, operands).map(|inst| self.add(inst.value()))
    }

    pub fn add(&mut self, value: Value<'m>) -> Value<'m> {
        self.names.new.push((value, self.at));
        self.suspects.extend(value.as_inst().map(|inst| ((inst, Some(value)), self.at)));
        value
    }

    /// Every new value gets a name, so that the unnamed ones keep their numbers.
    pub fn give_names(&mut self, heirs: &Heirs<'m>) -> Result<()> {
        let mut names =
            Vec::from_iter(heirs.iter().map(|((new, old), _)| (*new, old.value().name())));
        self.each("name", |this, [new, like, suffix]| {
            let name = this.entity(like)?.name_with(this.plan.text(suffix)?);
            this.value(new).map(|new| names.push((new, name)))
        })?;
        let mut unnamed = FxHashSet::default();
        for &(value, row) in &self.names.new {
            let (value, row) = (self.editor.current(value), self.plan.rows[row]);
            let tag = self.plan.term(row.cells[0]).map_or(row.verb, |(tag, _)| tag);
            names.push((value, tag.to_lowercase().into()));
            unnamed.insert(value);
        }
        names.retain(|(value, _)| unnamed.remove(value));
        names.into_iter().for_each(|(value, name)| self.editor.rename(value, &name));
        Ok(())
    }
}
