//! A loop's counters and exit test, and their move into another loop.

use super::Plan;
use crate::apply::Round;
use crate::apply::round::rows_about;
use crate::apply::trees::{Code, Copies};
use crate::error::{Error, Result};
use crate::facts::Cell;
use crate::llvm::{Block, Editor, Inst, Place, Value};

pub struct Control<'m> {
    pub header: Block<'m>,
    pub latch: Block<'m>,
    pub counters: Vec<Inst<'m>>,
    /// The block that may leave the loop, and the slot of the edge that does not.
    pub test: Block<'m>,
    pub stay: usize,
}

impl<'m> Control<'m> {
    pub fn read(round: &Round<'m, '_>, plan: &Plan, nest: Cell, header: Cell) -> Result<Self> {
        let &[[_, latch, test, stay]] = rows_about(&plan.controls, header) else {
            return Err(Error::rules(format!("{} needs one latch and test", round.spell(header))));
        };
        let counters = rows_about(&plan.counters, nest).iter().filter(|row| row[1] == header);
        let control = Self {
            header: round.block(header)?,
            latch: round.block(latch)?,
            counters: counters.map(|row| round.inst(row[2])).collect::<Result<_>>()?,
            test: round.block(test)?,
            stay: round.index(stay)?,
        };
        condition_of(control.test, control.stay).map(|_| control)
    }

    fn tests_last(&self) -> bool {
        self.test == self.latch
    }

    /// The block that enters the loop. An earlier swap may have put a new one there.
    fn entering(&self) -> Result<Block<'m>> {
        let mut predecessors = self.header.value().users().filter_map(Inst::block);
        let entering = predecessors.find(|&block| block != self.latch);
        entering.ok_or_else(|| Error::rules("nothing enters the loop"))
    }

    /// A block that leads into the loop and nowhere else.
    pub fn make_preheader(&self, editor: &mut Editor<'m>) -> Result<Block<'m>> {
        let entering = self.entering()?;
        if entering.terminator().successors().len() == 1 {
            return Ok(entering);
        }
        Ok(editor.split_edges(&[(entering, self.header)])?[0].0)
    }

    pub fn exit(&self) -> Block<'m> {
        self.test.terminator().successors().nth(1 - self.stay).expect("the branch is conditional")
    }

    /// A header phi's value on entry.
    pub fn start(&self, phi: Inst<'m>) -> Result<Value<'m>> {
        input(phi, |from| from != self.latch)
    }

    /// Computes the counters' first values before the nest, and substitutes them.
    pub fn copy_starts(
        &self,
        editor: &mut Editor<'m>,
        code: &Code<'m>,
        at_start: &mut Copies<'m>,
        preheader: Block<'m>,
    ) -> Result<()> {
        let place = Place::Before(preheader.terminator());
        for &phi in &self.counters {
            let start = at_start.clone_tree(editor, code, self.start(phi)?, place)?;
            at_start.substitute(phi.value(), start);
        }
        Ok(())
    }

    /// Clones this control into the host's loop. Gives the copies, and the condition for the
    /// host's branch. The gates have seen to it that the first iteration is due.
    pub fn copy_into(
        &self,
        host: &Self,
        editor: &mut Editor<'m>,
        code: &Code<'m>,
        at_start: &Copies<'m>,
    ) -> Result<(Copies<'m>, Value<'m>)> {
        let (entering, condition) = (host.entering()?, condition_of(self.test, self.stay)?);
        let (at_test, at_latch) =
            (Place::Before(host.test.terminator()), Place::Before(host.latch.terminator()));
        let (mut copies, mut after_update) = (Copies::default(), Copies::default());

        let mut phis = Vec::new();
        for &old in self.counters.iter().rev() {
            let phi = editor.add_phi(host.header.top(), old.value().ty(), b"")?;
            editor.copy_location(old, phi);
            editor.add_incoming(phi, at_start.get(old.value()), entering)?;
            copies.substitute(old.value(), phi.value());
            phis.push((old, phi));
        }
        // A test in the header is cloned first, since the updates may share its code.
        if !self.tests_last() && !host.tests_last() {
            copies.clone_tree(editor, code, condition, at_test)?;
        }
        for &(old, phi) in phis.iter().rev() {
            let next = input(old, |from| from == self.latch)?;
            let next = copies.clone_tree(editor, code, next, at_latch)?;
            editor.add_incoming(phi, next, host.latch)?;
            after_update.substitute(old.value(), next);
        }

        let test = match (self.tests_last(), host.tests_last()) {
            (true, true) | (false, false) => copies.clone_tree(editor, code, condition, at_test)?,
            // The latch asks what the header would ask next.
            (false, true) => after_update.clone_tree(editor, code, condition, at_latch)?,
            // The header repeats what the latch answered.
            (true, false) => {
                let answer = copies.clone_tree(editor, code, condition, at_latch)?;
                let phi = editor.add_phi(host.header.top(), answer.ty(), &condition.name())?;
                editor.add_incoming(phi, editor.boolean(self.stay == 0), entering)?;
                editor.add_incoming(phi, answer, host.latch)?;
                phi.value()
            }
        };
        Ok((copies, test))
    }

    /// Gives each loop's branch its new condition, with the other's sense, weights and hints.
    pub fn exchange_branches(
        loops: [(&Self, Value<'m>); 2],
        editor: &mut Editor<'m>,
    ) -> Result<()> {
        let [(outer, _), (inner, _)] = loops;
        for (host, condition) in loops {
            let branch = host.test.terminator();
            editor.set_operand(branch, 0, condition)?;
            if outer.stay != inner.stay {
                let successors: Vec<_> = branch.successors().collect();
                editor.set_successor(branch, 0, successors[1])?;
                editor.set_successor(branch, 1, successors[0])?;
            }
        }
        editor.exchange_metadata(outer.test.terminator(), inner.test.terminator(), "prof")?;
        // That one row's iterations are parallel says nothing of whole columns, and the outer
        // loop's followups describe loops that its old subloop would have been part of.
        editor.keep_only_loop_hints(inner.latch.terminator())?;
        editor.keep_only_loop_hints(outer.latch.terminator())?;
        editor.exchange_metadata(outer.latch.terminator(), inner.latch.terminator(), "llvm.loop")
    }
}

/// The condition of a block's branch, which must have the slot.
pub fn condition_of(block: Block<'_>, slot: usize) -> Result<Value<'_>> {
    let condition = block.terminator().condition().filter(|_| slot < 2);
    condition.ok_or_else(|| Error::rules("a test must be an edge of a conditional branch"))
}

fn input<'m>(phi: Inst<'m>, is_source: impl Fn(Block<'m>) -> bool) -> Result<Value<'m>> {
    let input = phi.inputs().find(|&(_, from)| is_source(from));
    input.map(|(value, _)| value).ok_or_else(|| Error::rules("a counter must be a header phi"))
}
