//! The branches that skip a whole nest when its body would never run.

use rustc_hash::FxHashSet;

use super::Plan;
use super::control::{Control, condition_of};
use crate::apply::Round;
use crate::apply::round::rows_about;
use crate::apply::trees::{Code, Copies};
use crate::error::Result;
use crate::facts::Cell;
use crate::llvm::{Block, Place};

/// Puts the planned gates in a row after `preheader`.
pub fn add<'m>(
    round: &mut Round<'m, '_>,
    plan: &Plan,
    nest: Cell,
    outer: &Control<'m>,
    mut preheader: Block<'m>,
    code: &Code<'m>,
    at_start: &mut Copies<'m>,
) -> Result<()> {
    let mut gates = Vec::new();
    for &[_, _, block, slot] in rows_about(&plan.gates, nest) {
        let slot = round.index(slot)?;
        let condition = condition_of(round.block(block)?, slot)?;
        let editor = &mut round.editor;
        let place = Place::Before(preheader.terminator());
        let condition = at_start.clone_tree(editor, code, condition, place)?;
        if condition != editor.boolean(slot == 0) {
            let open = editor.split_block(preheader, &outer.header.value().name_with(".enter"))?;
            gates.push((preheader, condition, slot, open));
            preheader = open;
        }
    }
    if gates.is_empty() {
        return Ok(());
    }

    let after = round.editor.split_edges(&[(outer.test, outer.exit())])?[0].0;
    for &(gate, condition, slot, open) in &gates {
        let targets = if slot == 0 { [open, after] } else { [after, open] };
        round.editor.make_conditional(gate.terminator(), condition, targets)?;
    }
    let inside = rows_about(&plan.blocks, nest).iter().map(|row| round.block(row[1]));
    let inside: FxHashSet<_> = inside.collect::<Result<_>>()?;
    for &[_, value, accumulator] in rows_about(&plan.results, nest) {
        let (value, start) = (round.value(value)?, outer.start(round.inst(accumulator)?)?);
        let editor = &mut round.editor;
        let result = editor.add_phi(after.top(), value.ty(), &value.name_with(".result"))?;
        let is_outside = |block| !inside.contains(&block);
        let users = value.users().filter(|user| user.block().is_some_and(is_outside));
        for user in users.collect::<Vec<_>>() {
            for (slot, _) in user.operands().enumerate().filter(|&(_, used)| used == value) {
                editor.set_operand(user, slot, result.value())?;
            }
        }
        editor.add_incoming(result, value, outer.test)?;
        for &(gate, ..) in &gates {
            editor.add_incoming(result, start, gate)?;
        }
    }
    Ok(())
}
