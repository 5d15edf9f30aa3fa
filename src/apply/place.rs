//! Puts new and moved instructions into their blocks.

use rustc_hash::FxHashMap;

use super::round::{ByRow, Round};
use crate::error::{Error, Result};
use crate::llvm::{Block, Dominance, Inst, Place, Value, require};

/// Where two spots are one place, what the later variant holds comes first there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Spot<'m> {
    End(Block<'m>),
    Before(Inst<'m>),
    After(Inst<'m>),
    Top(Block<'m>),
    Start(Block<'m>),
}

impl<'m> Round<'m, '_> {
    /// The instructions to move, in the order in which they run.
    pub fn list_moves(&mut self) -> Result<ByRow<Inst<'m>>> {
        let mut moves = self.each("move", |this, [cell, before]| {
            let inst = this.entity(cell).and_then(|it| this.suspect(cell, Some(it)))?;
            this.did(cell != before);
            require(!inst.is_terminator(), "a terminator cannot move").map(|()| inst)
        })?;
        let mut dominance = Dominance::default();
        moves.retain(|(_, row)| !self.idle.contains(row));
        moves.sort_by_cached_key(|(inst, _)| inst.block().map(|block| dominance.place(block)));
        Ok(moves)
    }

    /// Where a row's instructions go: where it says, or else just where their value is needed.
    pub fn spot(&mut self, row: usize) -> Result<Spot<'m>> {
        self.at = row;
        let spot = match (self.plan.rows[row].verb, self.plan.rows[row].cells) {
            ("insert" | "copy" | "move" | "keep_apart", &[.., place]) => {
                match self.plan.term(place) {
                    Some(("Start", &[block])) => Spot::Start(self.block(block)?),
                    Some(("Top", &[block])) => Spot::Top(self.block(block)?),
                    Some(("End", &[block])) => Spot::End(self.block(block)?),
                    Some(("After", &[inst])) => Spot::After(self.inst(inst)?),
                    _ => Spot::Before(self.inst(place)?),
                }
            }
            ("set_input", &[_, from, _]) => Spot::End(self.block(from)?),
            ("set_operand", &[user, slot, _]) => {
                let (user, slot) = (self.inst(user)?, self.plan.number(slot)?);
                user.incoming_blocks().nth(slot).map_or(Spot::Before(user), Spot::End)
            }
            ("replace", &[old, _]) => match self.value(old).map(|it| (it.as_inst(), it.home()))? {
                (Some(old), _) if old.is_terminator() => Spot::Before(old),
                (Some(old), _) => Spot::After(old),
                (_, home) => Spot::Top(home.and_then(|f| f.blocks().next()).ok_or_else(no_place)?),
            },
            _ => return Err(no_place()),
        };
        let home = |inst: Inst<'m>| inst.block().or(self.flow.ended.get(&inst).map(|it| it.0));
        Ok(match spot {
            Spot::Before(inst) if inst.is_terminator() => home(inst).map_or(spot, Spot::End),
            Spot::After(inst) if inst.is_phi() => inst.block().map_or(spot, Spot::Top),
            _ => spot,
        })
    }

    /// What goes next to an instruction that is new or moved waits for it, and so follows it.
    pub fn place(&mut self, moves: &ByRow<Inst<'m>>) -> Result<()> {
        let mut new = self.new_insts(|inst| !inst.is_terminator());
        new.sort_by_key(|&(_, row)| row);
        let (mut groups, mut spots) = (FxHashMap::<_, ByRow<_>>::default(), Vec::new());
        for same_row in [&moves[..], &new].concat().chunk_by(|one, other| one.1 == other.1) {
            spots.push(self.spot(same_row[0].1)?);
            groups.entry(spots[spots.len() - 1]).or_default().extend(same_row);
        }
        moves.iter().for_each(|&(inst, _)| self.editor.detach(inst));
        let is_late = |spot| matches!(spot, Spot::End(_) | Spot::Before(_));
        spots.sort_by_key(|&spot| [is_late(spot), !matches!(spot, Spot::Start(_))]);
        while let Some(spot) = spots.pop() {
            let (next, like) = match spot {
                Spot::Before(inst) | Spot::After(inst) if inst.block().is_none() => continue,
                Spot::End(block) => (Some(block.terminator()), None),
                Spot::Before(inst) => (Some(inst), None),
                Spot::After(inst) => (inst.after(), Some(inst)),
                Spot::Top(block) => (block.after_phis(), None),
                Spot::Start(block) => (block.instructions().next(), None),
            };
            for (inst, row) in operands_first(groups.remove(&spot).unwrap_or_default()) {
                self.at = row;
                let next = next.ok_or_else(no_place)?;
                if self.plan.rows[row].verb != "move" && !inst.is_phi() {
                    self.editor.default_location(like.unwrap_or(next), inst);
                }
                let is_early = inst.is_phi() || !is_late(spot);
                let place = if is_early { Place::BeforeRecords } else { Place::Before };
                self.editor.insert(inst, place(next))?;
                let beside = [Spot::Before(inst), Spot::After(inst)];
                spots.extend(beside.into_iter().filter(|spot| groups.contains_key(spot)));
            }
        }
        self.at = groups.values().map(|group| group[0].1).min().unwrap_or(self.at);
        require(groups.is_empty(), "its place depends on itself")
    }

    pub fn new_insts(&self, is_wanted: fn(&Inst<'m>) -> bool) -> ByRow<Inst<'m>> {
        let new = self.names.new.iter();
        new.filter_map(|&(value, row)| Some((value.as_inst().filter(is_wanted)?, row))).collect()
    }
}

fn no_place() -> Error {
    Error::rules("there is no place for an instruction")
}

/// Keeps the order, but for instructions that would come after their users.
fn operands_first(group: ByRow<Inst<'_>>) -> ByRow<Inst<'_>> {
    let (mut waiting, mut ordered) = (FxHashMap::from_iter(group.iter().copied()), Vec::new());
    let mut pending: Vec<_> = group.into_iter().rev().map(|(inst, _)| (inst, None)).collect();
    while let Some((inst, ready)) = pending.pop() {
        ordered.extend(ready.map(|row| (inst, row)));
        if let Some(row) = waiting.remove(&inst) {
            pending.push((inst, Some(row)));
            let operands = inst.operands().filter(|_| !inst.is_phi());
            pending.extend(operands.filter_map(Value::as_inst).map(|operand| (operand, None)));
        }
    }
    ordered
}
