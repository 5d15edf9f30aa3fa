//! Edits control flow, and keeps phis and `!llvm.loop` in step with it.

use std::iter::successors;

use rustc_hash::{FxHashMap, FxHashSet};

use super::place::Spot;
use super::round::{ByRow, Round};
use crate::error::{Error, Result};
use crate::facts::Cell;
use crate::llvm::{Block, Dominance, Inst, Value, require};

/// The rows of `edit_set_input`, by phi and predecessor.
type Inputs<'m> = FxHashMap<Inst<'m>, FxHashMap<Block<'m>, (Value<'m>, usize)>>;

#[derive(Default)]
pub struct Flow<'m> {
    /// The block of each terminator that was replaced or took another's place, and the row.
    pub ended: FxHashMap<Inst<'m>, (Block<'m>, usize)>,
    /// For the new part of a split block or edge, the block whose inputs to phis it takes over.
    origins: FxHashMap<Block<'m>, Block<'m>>,
    tails: FxHashMap<Block<'m>, Block<'m>>,
    /// The new blocks on edges, by source and target.
    detours: FxHashMap<Block<'m>, FxHashMap<Block<'m>, Block<'m>>>,
    rerouted: FxHashSet<Block<'m>>,
    /// The row that made each edge, by source and target.
    pub edges: FxHashMap<[Block<'m>; 2], usize>,
}

impl<'m> Round<'m, '_> {
    pub fn add_blocks(&mut self) -> Result<()> {
        self.each("split_edge", |this, [from, to, between]| {
            let (from, to) = (this.block(from)?, this.block(to)?);
            let between = this.add_block(between, from)?;
            this.editor.branch(between, to)?;
            let id = from.terminator().loop_id();
            this.editor.set_metadata(between.terminator(), "llvm.loop", id);
            this.flow.detours.entry(from).or_default().insert(to, between);
            this.split_off(between, from);
            Ok(())
        })?;
        self.each("split_block", |this, [block, tail]| {
            let block = this.block(block)?;
            let tail = this.add_block(tail, block)?;
            this.editor.branch(block, tail).and_then(|old| this.editor.end_with(tail, old))?;
            this.flow.tails.insert(block, tail);
            this.split_off(tail, block);
            Ok(())
        })?;
        let mut latest = FxHashMap::default();
        let added = self.each("add_block", |this, [name, after]| {
            let after = this.block(after)?;
            Ok(latest.insert(after, this.add_block(name, *latest.get(&after).unwrap_or(&after))?))
        });
        added.map(drop)
    }

    fn add_block(&mut self, name: Cell, after: Block<'m>) -> Result<Block<'m>> {
        let (name, block) = (self.define(self.name(name)?)?, self.editor.add_block(after)?);
        self.names.values.insert(name, block.value());
        self.add(block.value());
        Ok(block)
    }

    fn split_off(&mut self, new: Block<'m>, old: Block<'m>) {
        self.flow.origins.insert(new, old);
        self.flow.rerouted.extend([new, old]);
        self.flow.edges.insert([old, new], self.at);
    }

    pub fn list_inputs(&mut self) -> Result<Inputs<'m>> {
        let mut inputs = Inputs::default();
        self.each("set_input", |this, [phi, from, value]| {
            let (from, value) = (this.block(from)?, this.value(value)?);
            let phi = this.suspect(phi, Some(value))?;
            require(phi.is_phi(), "only a phi has inputs")?;
            phi.value().require_type_of(value)?;
            let rival = inputs.entry(phi).or_default().insert(from, (value, this.at));
            this.no_conflict(rival.map(|it| it.1))
        })?;
        Ok(inputs)
    }

    /// Gives the terminators that new ones have replaced.
    pub fn set_edges(&mut self) -> Result<ByRow<Inst<'m>>> {
        let mut replaced = Vec::new();
        for (new, row) in self.new_insts(|inst| inst.is_terminator()) {
            let Spot::End(block) = self.spot(row)? else {
                return Err(Error::rules("a terminator must end a block"));
            };
            let old = self.reroute(block)?;
            self.editor.end_with(block, new)?;
            self.flow.edges.extend(new.successors().map(|to| ([block, to], row)));
            self.flow.ended.extend([old, new].map(|inst| (inst, (block, row))));
            replaced.push((old, row));
        }
        self.each("set_successor", |this, [block, slot, to]| {
            let (block, slot, to) = (this.block(block)?, this.plan.number(slot)?, this.block(to)?);
            let end = this.reroute(*this.flow.tails.get(&block).unwrap_or(&block))?;
            this.flow.edges.insert([block, to], this.at);
            this.did(end.successor(slot) != Some(to));
            this.editor.set_successor(end, slot, to)
        })?;
        let split = self.each("split_edge", |this, [from, _, _]| {
            let from = this.block(from)?;
            let end = this.flow.tails.get(&from).unwrap_or(&from).terminator();
            let Some(detours) = this.flow.detours.remove(&from) else { return Ok(()) };
            let targets: FxHashSet<_> = end.successors().collect();
            require(detours.keys().all(|to| targets.contains(to)), "there is no such edge")?;
            let mut split = end.successors().enumerate().filter(|it| detours.contains_key(&it.1));
            split.try_for_each(|(slot, to)| this.editor.set_successor(end, slot, detours[&to]))
        });
        split.map(|_| replaced)
    }

    /// The terminator of a block whose edges the row in hand changes.
    fn reroute(&mut self, block: Block<'m>) -> Result<Inst<'m>> {
        let end = block.terminator();
        self.flow.rerouted.insert(block);
        self.no_conflict(self.flow.ended.get(&end).map(|it| it.1)).map(|()| end)
    }

    /// Gives each phi one input for each edge that now leads to it.
    pub fn complete_phis(&mut self, given: &Inputs<'m>) -> Result<()> {
        let mut functions = self.editor.changed().clone();
        functions.extend(given.keys().filter_map(|it| it.value().home()));
        for function in self.module.functions().filter(|it| functions.contains(it)) {
            let mut sources: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for from in function.blocks() {
                let targets = from.terminator().successors();
                targets.for_each(|to| sources.entry(to).or_default().push(from));
            }
            for block in function.blocks() {
                let (phis, sources) =
                    (Vec::from_iter(block.phis()), sources.entry(block).or_default());
                for &phi in &phis {
                    // The inputs keep their order, and a new phi follows the last one.
                    let (count, last) = (phi.operands().len(), phis[phis.len() - 1]);
                    let is_stale = phi.incoming_blocks().any(|it| self.flow.rerouted.contains(&it));
                    if is_stale || count != sources.len() || given.contains_key(&phi) {
                        self.fill([phi, if count == 0 { last } else { phi }], sources, given)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn fill(&mut self, phis: [Inst<'m>; 2], from: &[Block<'m>], given: &Inputs<'m>) -> Result<()> {
        let ([phi, model], mut inputs) = (phis, Vec::new());
        let slots = FxHashMap::from_iter(model.incoming_blocks().zip(0..));
        for &from in from {
            let origins = || successors(Some(from), |it| self.flow.origins.get(it).copied());
            let slot = origins().find_map(|origin| slots.get(&origin).copied());
            let value = origins().find_map(|origin| given.get(&phi)?.get(&origin));
            let value = value.map(|it| self.editor.current(self.names.replacement(it.0)));
            let Some(value) = value.or_else(|| phi.operand(slot?)) else {
                let maker = self.names.new.iter().find(|it| it.0 == phi.value()).map(|it| &it.1);
                let router = origins().find_map(|from| self.flow.edges.get(&[from, phi.block()?]));
                self.at = *maker.or(router).unwrap_or(&self.at);
                let [phi, from] = [phi.value(), from.value()].map(|it| self.spell(it));
                return Err(Error::rules(format!("{phi} has no input from {from}")));
            };
            inputs.push((value, from, slot.unwrap_or(usize::MAX)));
        }
        inputs.sort_by_key(|input| input.2);
        self.editor.set_inputs(phi, &inputs.iter().map(|it| (it.0, it.1)).collect::<Vec<_>>())
    }

    /// Takes `!llvm.loop` from what is no latch any more, and then adds the properties.
    pub fn settle_loop_ids(&mut self) -> Result<()> {
        let (mut dominance, mut asked) = (Dominance::default(), FxHashMap::default());
        for (&block, end) in self.flow.rerouted.iter().map(|block| (block, block.terminator())) {
            if end.loop_id().is_some() && !end.successors().any(|to| dominance.holds(to, block)) {
                self.editor.set_metadata(end, "llvm.loop", None);
            }
        }
        let added = self.each("set_property", |this, [header, property]| {
            let (header, property) = (this.block(header)?, this.plan.text(property)?);
            this.no_conflict(asked.insert((header, property.split(' ').next()), this.at))?;
            let latches = header.predecessors().filter(|&from| dominance.holds(header, from));
            let ends: Vec<_> = latches.map(Block::terminator).collect();
            require(!ends.is_empty(), "the block heads no loop")?;
            // LLVM ignores the nodes of latches that disagree.
            let old =
                ends[0].loop_id().filter(|&id| ends.iter().all(|it| it.loop_id() == Some(id)));
            let new = Some(this.editor.loop_id_with(old, property)?);
            ends.into_iter().for_each(|end| this.editor.set_metadata(end, "llvm.loop", new));
            this.did(new != old);
            Ok(())
        });
        added.map(drop)
    }
}
