//! Carries out one round's rows: it makes what is new, wires it, places it, and only then erases.

use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::Flow;
use super::make::Names;
use super::plan::Plan;
use crate::error::{Error, Result};
use crate::facts::Cell;
use crate::llvm::{Block, Change, Editor, Inst, Module, Value, require};

/// Verbs of which only one row may speak of a subject, and how many columns name that.
#[rustfmt::skip]
const EXCLUSIVE: [(&str, usize); 11] = [
    ("compute", 1), ("jump", 1), ("replace", 1), ("move erase", 1), ("split_block", 1),
    ("set_flag drop_flag", 2), ("take_metadata drop_metadata", 2), ("set_operand", 2),
    ("set_successor", 2), ("split_edge", 2), ("set_attribute", 2),
];

/// Things, each with the row that it comes from.
pub type ByRow<T> = Vec<(T, usize)>;
pub type Heirs<'m> = ByRow<(Value<'m>, Inst<'m>)>;

pub struct Round<'m, 'a> {
    pub module: &'m Module,
    pub editor: Editor<'m>,
    pub plan: &'a Plan<'a>,
    /// What each entity was when the round began.
    pub entities: &'a [Value<'m>],
    /// The row in hand, which an error is blamed on.
    pub at: usize,
    /// The rows that ask for what is so already.
    pub idle: FxHashSet<usize>,
    pub names: Names<'m>,
    pub flow: Flow<'m>,
    /// What the verifier may object to: an instruction, and the value that a row gave it or placed.
    pub suspects: ByRow<(Inst<'m>, Option<Value<'m>>)>,
}

impl<'m> Round<'m, '_> {
    pub fn run(&mut self, remembered: &mut FxHashMap<Value<'m>, i64>) -> Result<()> {
        self.each("fault", |this, [_, cause]| require(false, this.plan.text(cause)?))?;
        for (verbs, columns) in EXCLUSIVE {
            let mut subjects = FxHashMap::default();
            for row in verbs.split(' ').flat_map(|verb| self.plan.range(verb)) {
                self.at = row;
                self.no_conflict(subjects.insert(self.plan.rows[row].cells.get(..columns), row))?;
            }
        }
        let taken = self.each("take_metadata", |this, [inst, kind, source]| {
            let (name, source) = (this.plan.text(kind)?, this.entity(source)?.as_inst());
            Ok((inst, kind, source.and_then(|source| source.metadata_named(name))))
        })?;
        let moves = self.list_moves()?;
        self.make_all()?;
        self.each("set_operand", |this, [user, slot, value]| {
            let (slot, value) = (this.plan.number(slot)?, this.value(value)?);
            let user = this.suspect(user, Some(value))?;
            this.did(user.operand(slot) != Some(value));
            this.editor.set_operand(user, slot, value)
        })?;
        let inputs = self.list_inputs()?;
        self.replace()?;
        self.keep_apart()?;
        let old_terminators = self.set_edges()?;
        self.place(&moves)?;
        let placed = self.names.new.len();
        self.complete_phis(&inputs)?;
        let dropped = self.each("drop_metadata", |_, [inst, kind]| Ok((inst, kind, None)))?;
        for ((inst, kind, node), row) in [taken, dropped].concat() {
            self.at = row;
            let (inst, kind) = (self.suspect(inst, None)?, self.plan.text(kind)?);
            self.did(inst.metadata_named(kind) != node);
            self.editor.set_metadata(inst, kind, node);
        }
        self.each("weaken", |this, [value, change]| {
            let (value, change) = (this.value(value)?, Change::named(this.plan.text(change)?)?);
            this.editor.drop_promises(value, change)
        })?;
        for (verb, is_set) in [("drop_flag", false), ("set_flag", true)] {
            self.each(verb, |this, [inst, flag]| {
                let (inst, flag) = (this.suspect(inst, None)?, this.plan.text(flag)?);
                this.editor.set_flag(inst, flag, is_set).map(|is_change| this.did(is_change))
            })?;
        }
        self.each("set_attribute", |this, [function, key, value]| {
            let (key, value) = (this.plan.text(key)?, this.plan.text(value)?);
            let is_change = this.editor.set_attribute(this.entity(function)?, key, value)?;
            this.did(is_change);
            Ok(())
        })?;
        self.settle_loop_ids()?;
        let dead = self.find_dead(old_terminators)?;
        let mut heirs =
            self.each("inherit", |this, [heir, old]| Ok((this.value(heir)?, this.inst(old)?)))?;
        heirs.retain(|((_, old), _)| dead.contains_key(old));
        self.pass_records(&heirs, &moves)?;
        dead.into_keys().for_each(|inst| self.editor.erase(inst));
        self.give_names(&heirs)?;
        self.each("remember", |this, [entity, number]| {
            Ok(remembered.insert(this.value(entity)?, this.plan.number(number)?))
        })?;
        self.at = self.names.new.get(placed).map_or(self.at, |it| it.1);
        require(self.names.new.len() == placed, "it makes an instruction that has no place")?;
        self.verify()
    }

    /// Does something for each row of a verb.
    pub fn each<const COLUMNS: usize, T>(
        &mut self,
        verb: &str,
        mut step: impl FnMut(&mut Self, [Cell; COLUMNS]) -> Result<T>,
    ) -> Result<ByRow<T>> {
        let outcomes = self.plan.range(verb).map(|row| {
            self.at = row;
            let cells = self.plan.rows[row].cells.try_into();
            Ok((step(self, cells.map_err(|_| Error::rules("it has the wrong columns"))?)?, row))
        });
        outcomes.collect()
    }

    /// Notes whether the row in hand changes anything.
    pub fn did(&mut self, is_change: bool) {
        self.idle.extend((!is_change).then_some(self.at));
    }

    pub fn no_conflict(&self, rival: Option<usize>) -> Result<()> {
        let Some(rival) = rival else { return Ok(()) };
        Err(Error::rules(format!("it conflicts with {}", self.plan.cite(rival))))
    }

    pub fn suspect(&mut self, cell: Cell, value: Option<Value<'m>>) -> Result<Inst<'m>> {
        self.inst(cell).inspect(|&inst| self.suspects.push(((inst, value), self.at)))
    }

    fn replace(&mut self) -> Result<()> {
        let pairs = self.each("replace", |it, [old, new]| Ok([it.value(old)?, it.value(new)?]))?;
        for ([old, new], row) in pairs {
            self.at = row;
            let last = self.names.replacement(new);
            require(old == new || old != last, "the replacements go round in a circle")?;
            self.did(old != new && old.is_used());
            self.suspects.extend(old.users().into_iter().map(|user| ((user, Some(last)), row)));
            self.editor.replace_uses(old, last)?;
            self.names.replacements.extend((old != new).then_some((old, last)));
        }
        Ok(())
    }

    /// Gives an access one scope for each place, and puts the others outside it.
    fn keep_apart(&mut self) -> Result<()> {
        let mut scopes = FxHashMap::default();
        let done = self.each("keep_apart", |this, [one, other, from]| {
            let (one, other) = (this.suspect(one, None)?, this.suspect(other, None)?);
            let scope = *scopes.entry((one, from)).or_insert_with(|| {
                let (scope, declaration) = this.editor.declare_scope();
                this.add(declaration.value());
                this.editor.add_scope(one, "alias.scope", scope);
                scope
            });
            this.editor.add_scope(other, "noalias", scope);
            Ok(())
        });
        done.map(drop)
    }

    /// What must go, such as the `ended` terminators, and what may go and has no other users.
    fn find_dead(&mut self, ended: ByRow<Inst<'m>>) -> Result<FxHashMap<Inst<'m>, usize>> {
        let erasable = |this: &mut Self, [inst]: [Cell; 1]| {
            let inst = this.inst(inst)?;
            let landing = inst.block().filter(|_| inst.opcode().is_pad());
            let throwers = landing.into_iter().flat_map(Block::predecessors).map(Block::terminator);
            this.suspects.extend(throwers.map(|it| ((it, Some(it.value())), this.at)));
            require(!inst.is_terminator(), "a block needs its terminator").map(|()| inst)
        };
        let listed =
            [self.each("discard", erasable)?, self.each("erase", erasable)?, ended].concat();
        let mut dead: FxHashMap<_, _> = listed.iter().copied().collect();
        let mut pending: Vec<_> = listed.iter().rev().map(|it| it.0).collect();
        while let Some(inst) = pending.pop() {
            let Some(&row) = dead.get(&inst) else { continue };
            if let Some(user) = inst.value().users().into_iter().find(|it| !dead.contains_key(it)) {
                self.at = row;
                if self.plan.rows[row].verb != "discard" {
                    let [user, inst] = [user, inst].map(|it| self.spell(it.value()));
                    return Err(Error::rules(format!("{user} still uses {inst}")));
                }
                self.did(false);
                dead.remove(&inst);
                pending.extend(inst.operands().filter_map(Value::as_inst));
            }
        }
        Ok(dead)
    }

    /// Blames the row that has most to do with the instructions that the verifier names.
    fn verify(&mut self) -> Result<()> {
        let Err(complaint) = self.editor.verify(!self.plan.repeats()) else { return Ok(()) };
        let (home, named) = self.editor.implicated();
        let is_named = |value| named.contains(&self.editor.current(value));
        let touched = self.suspects.iter().map(|&((inst, value), row)| {
            // Other edges can part a value from its use, but a flag or a third value cannot.
            let alone = if complaint.contains("dominate") { 1 } else { 4 };
            let weight = if value.is_some_and(is_named) { 5 } else { alone };
            (if is_named(inst.value()) { weight } else { 0 }, row, inst)
        });
        let rerouted = self.flow.edges.iter().map(|([from, to], &row)| {
            let mut near = to.instructions().chain([from.terminator()]);
            (2 + u8::from(near.any(|it| is_named(it.value()))), row, from.terminator())
        });
        let is_home = |inst: Inst<'m>| self.editor.current(inst.value()).home() == home;
        let worst = touched.chain(rerouted).filter(|it| is_home(it.2)).map(|it| (it.0, it.1)).max();
        self.at = worst.map_or(self.at, |(_, row)| row);
        Err(Error::rules(format!("it leaves invalid IR: {complaint}")))
    }
}
