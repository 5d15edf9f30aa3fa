//! Lets a running loop remember its past: how far it has come, and which edges it has run.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::twins::{Twins, any};
use crate::error::{Error, Result};
use crate::llvm::{Block, Editor, Inst, Opcode, Place, Value};

/// What an expression's loop counter counts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Clock<'m> {
    pub header: Block<'m>,
    /// If given, only the backedges that change this header phi. Otherwise all of them.
    pub counter: Option<Inst<'m>>,
}

/// The end of a block, or only its edge to one successor.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Passage<'m> {
    pub from: Block<'m>,
    pub to: Option<Block<'m>>,
}

#[derive(Default)]
pub struct History<'m> {
    /// The source of each edge into a header, and whether it is a backedge.
    pub header_edges: FxHashMap<Block<'m>, Vec<(Block<'m>, bool)>>,
    /// By clock and width, the binomials of order 0 and up.
    binomials: FxHashMap<(Clock<'m>, u32), Vec<Value<'m>>>,
    /// Whether a block is about to go to each successor.
    choices: FxHashMap<Block<'m>, FxHashMap<Block<'m>, Value<'m>>>,
    /// The slot that says whether a passage has run in this iteration of a header's loop.
    records: FxHashMap<(Block<'m>, Passage<'m>), Value<'m>>,
}

pub fn end_of(block: Block<'_>) -> Place<'_> {
    Place::Before(block.terminator())
}

impl<'m> History<'m> {
    /// The ways to choose `order` of a clock's ticks. Each order is a phi that sums the one below.
    pub fn binomial(
        &mut self,
        editor: &mut Editor<'m>,
        twins: &mut Twins<'m>,
        clock: Clock<'m>,
        order: usize,
        width: u32,
    ) -> Result<Value<'m>> {
        let edges = self.header_edges.get(&clock.header);
        let edges = edges.ok_or_else(|| Error::rules("only a loop counts iterations"))?;
        let (zero, one) = (editor.integer(width, &[0])?, editor.integer(width, &[1])?);
        let orders = self.binomials.entry((clock, width)).or_insert_with(|| vec![one]);
        while orders.len() <= order {
            let counter = clock.counter.map(|phi| twins.of(editor, phi.value())).transpose()?;
            let counter = counter.and_then(|twin| twin.value.as_inst());
            let inputs = counter.into_iter().flat_map(Inst::inputs);
            let next: FxHashMap<_, _> = inputs.map(|(value, from)| (from, value)).collect();

            let phi = editor.add_phi(clock.header.top(), zero.ty(), b"claim.clock")?;
            // Parallel edges must bring one value.
            let mut brought = FxHashMap::default();
            for &(from, is_backedge) in edges {
                if is_backedge && !brought.contains_key(&from) {
                    let mut emit = editor.emit_at(end_of(from))?;
                    let mut increase = orders[orders.len() - 1];
                    if let (Some(counter), Some(&next)) = (counter, next.get(&from)) {
                        let ticks = emit.compare("ne", next, counter.value())?;
                        increase = emit.select(ticks, increase, zero)?;
                    }
                    brought.insert(from, emit.binary(Opcode::Add, phi.value(), increase)?);
                }
                editor.add_incoming(phi, brought.get(&from).copied().unwrap_or(zero), from)?;
            }
            orders.push(phi.value());
        }
        Ok(orders[order])
    }

    /// Whether control, at the end of the passage's block, is about to run it.
    pub fn is_next(&mut self, editor: &mut Editor<'m>, passage: Passage<'m>) -> Result<Value<'m>> {
        let Some(to) = passage.to else { return editor.integer(1, &[1]) };
        if let Entry::Vacant(entry) = self.choices.entry(passage.from) {
            entry.insert(choices(editor, passage.from)?);
        }
        self.choices[&passage.from].get(&to).copied().map_or_else(|| editor.integer(1, &[0]), Ok)
    }

    /// A slot that says whether the passage has run since the header last did.
    pub fn record(
        &mut self,
        editor: &mut Editor<'m>,
        header: Block<'m>,
        passage: Passage<'m>,
    ) -> Result<Value<'m>> {
        if let Some(&slot) = self.records.get(&(header, passage)) {
            return Ok(slot);
        }
        let entry = header.function().blocks().next().unwrap_or(header);
        let slot = editor.emit_at(entry.top())?.flag_slot()?;
        let top = header.after_phis().ok_or_else(|| Error::rules("the header has no room"))?;
        let not_yet = editor.integer(1, &[0])?;
        editor.emit_at(top)?.store_flag(slot, not_yet)?;

        let is_next = self.is_next(editor, passage)?;
        let mut emit = editor.emit_at(end_of(passage.from))?;
        let before = emit.load_flag(slot)?;
        let has_run = any(&mut emit, vec![before, is_next])?;
        emit.store_flag(slot, has_run)?;
        self.records.insert((header, passage), slot);
        Ok(slot)
    }
}

/// For each successor of a branch or switch, whether it is the one.
fn choices<'m>(
    editor: &mut Editor<'m>,
    block: Block<'m>,
) -> Result<FxHashMap<Block<'m>, Value<'m>>> {
    let (terminator, truth) = (block.terminator(), editor.integer(1, &[1])?);
    let successors: Vec<Block<'m>> = terminator.successors().collect();
    let (default, cases): (Block<'m>, Vec<_>) = match (terminator.opcode(), &successors[..]) {
        (Opcode::Br, &[only]) => (only, Vec::new()),
        (Opcode::Br, &[yes, no]) => (no, vec![(truth, yes)]),
        (Opcode::Switch, &[default, ref targets @ ..]) => {
            (default, terminator.switch_cases().zip(targets.iter().copied()).collect())
        }
        _ => return Err(Error::rules("only a branch or a switch tells its edge beforehand")),
    };
    let mut emit = editor.emit_at(end_of(block))?;
    let mut ways = Vec::new();
    if let Some(tested) = terminator.operand(0).filter(|_| !cases.is_empty()) {
        for (case, to) in cases {
            ways.push((to, emit.compare("eq", tested, case)?));
        }
    }
    let some_case = any(&mut emit, ways.iter().map(|way| way.1).collect())?;
    ways.push((default, emit.binary(Opcode::Xor, some_case, truth)?));
    let mut choices = FxHashMap::default();
    for (to, way) in ways {
        let either = any(&mut emit, choices.get(&to).copied().into_iter().chain([way]).collect())?;
        choices.insert(to, either);
    }
    Ok(choices)
}
