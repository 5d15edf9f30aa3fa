//! `interchange`: makes the swaps that `rules/interchange/plan.dl` plans.

mod control;
mod gates;

use rustc_hash::FxHashSet;

use super::round::rows_about;
use super::trees::{Code, Copies};
use super::{Rewrite, Round};
use crate::error::{Error, Result};
use crate::facts::Cell;
use crate::llvm::Change;
use control::Control;

pub const REWRITE: Rewrite = Rewrite {
    name: "interchange",
    about: "Swap a loop with its only subloop, where that is legal and shortens strides",
    reads: &[
        "interchangeable",
        "interchange_blocked",
        "swap_nest",
        "swap_encloses",
        "swap_control",
        "nest_counter",
        "control_code",
        "swap_gate",
        "swap_result",
        "swap_block",
        "swap_sinks",
        "swap_discards",
        "swap_drops_flags",
        "swap_speculates",
        "in_loop",
    ],
    drive,
    repeats: true,
    restores_lcssa: true,
};

/// The rows of the plan, each sorted by its loop.
struct Plan {
    controls: Vec<[Cell; 4]>,
    counters: Vec<[Cell; 3]>,
    code: Vec<[Cell; 2]>,
    gates: Vec<[Cell; 4]>,
    results: Vec<[Cell; 3]>,
    blocks: Vec<[Cell; 2]>,
    sinks: Vec<[Cell; 4]>,
    discards: Vec<[Cell; 2]>,
    flagged: Vec<[Cell; 2]>,
    speculated: Vec<[Cell; 2]>,
    loop_blocks: Vec<[Cell; 2]>,
}

fn drive(round: &mut Round<'_, '_>) -> Result<()> {
    // Memory holds the depth that each loop's control had at first. Two controls pass each
    // other only once, so the rounds end even if the rules find every swap profitable.
    let mut due = Vec::new();
    let nests = round.rows("swap_nest")?;
    for &[outer, inner, depth] in &nests {
        let depth = round.index(depth)?;
        let outer_depth = *round.memory.get(&round.value(outer)?).unwrap_or(&depth);
        let inner_depth = *round.memory.get(&round.value(inner)?).unwrap_or(&(depth + 1));
        if outer_depth < inner_depth {
            due.push((outer, inner, outer_depth, inner_depth));
        }
    }
    note_refusals(round, &nests)?;

    let mut loop_blocks = round.rows("in_loop")?;
    loop_blocks.iter_mut().for_each(|row| row.reverse());
    loop_blocks.sort_unstable();
    let plan = Plan {
        loop_blocks,
        controls: round.rows("swap_control")?,
        counters: round.rows("nest_counter")?,
        code: round.rows("control_code")?,
        gates: round.rows("swap_gate")?,
        results: round.rows("swap_result")?,
        blocks: round.rows("swap_block")?,
        sinks: round.rows("swap_sinks")?,
        discards: round.rows("swap_discards")?,
        flagged: round.rows("swap_drops_flags")?,
        speculated: round.rows("swap_speculates")?,
    };
    let is_due: FxHashSet<Cell> = due.iter().map(|&(outer, ..)| outer).collect();
    let encloses = round.rows::<2>("swap_encloses")?;
    for (outer, inner, outer_depth, inner_depth) in due {
        if !rows_about(&encloses, outer).iter().any(|[_, nested]| is_due.contains(nested)) {
            round.note_edit("swap {} with {}", &[outer, inner]);
            swap(round, &plan, outer, inner)?;
            round.memory.insert(round.value(outer)?, inner_depth);
            round.memory.insert(round.value(inner)?, outer_depth);
        }
    }
    Ok(())
}

/// A nest that was swapped in an earlier round is not refused for staying so.
fn note_refusals(round: &mut Round<'_, '_>, chosen: &[[Cell; 3]]) -> Result<()> {
    let is_new = |round: &Round<'_, '_>, outer, inner| -> Result<bool> {
        let was_swapped = |header| Ok::<_, Error>(round.memory.contains_key(&round.value(header)?));
        Ok(!was_swapped(outer)? || !was_swapped(inner)?)
    };
    for row @ [outer, inner, _] in round.rows("interchange_blocked")? {
        if is_new(round, outer, inner)? {
            round.note_refusal("{} stays around {}: {}", &row);
        }
    }
    for row @ [outer, inner] in round.rows("interchangeable")? {
        if rows_about(chosen, outer).is_empty() && is_new(round, outer, inner)? {
            round.note_refusal("{} stays around {}: the swap is legal, but not profitable", &row);
        }
    }
    Ok(())
}

fn swap(round: &mut Round<'_, '_>, plan: &Plan, nest: Cell, inner: Cell) -> Result<()> {
    for inst in round.insts_about(&plan.speculated, nest)? {
        round.editor.drop_promises(inst, Change::Speculated)?;
    }
    for &[_, block] in rows_about(&plan.loop_blocks, nest) {
        for inst in round.block(block)?.instructions() {
            round.editor.drop_metadata(inst, "llvm.mem.parallel_loop_access")?;
        }
    }
    let originals = round.insts_about(&plan.code, nest)?;
    let code: Code<'_> = originals.iter().copied().collect();
    // The outer phis are rebuilt when the edge is split, so that comes before reading them.
    let preheader = Control::read(round, plan, nest, nest)?.make_preheader(&mut round.editor)?;
    let outer = Control::read(round, plan, nest, nest)?;
    let inner = Control::read(round, plan, nest, inner)?;

    let mut at_start = Copies::default();
    for control in [&outer, &inner] {
        control.copy_starts(&mut round.editor, &code, &mut at_start, preheader)?;
    }
    gates::add(round, plan, nest, &outer, preheader, &code, &mut at_start)?;

    let editor = &mut round.editor;
    let (mut copies, outer_test) = inner.copy_into(&outer, editor, &code, &at_start)?;
    let (inner_copies, inner_test) = outer.copy_into(&inner, editor, &code, &at_start)?;
    copies.absorb(inner_copies);
    Control::exchange_branches([(&outer, outer_test), (&inner, inner_test)], editor)?;

    let top = inner.header.after_phis().ok_or_else(|| Error::rules("the header holds no code"))?;
    for &[.., inst] in rows_about(&plan.sinks, nest) {
        round.editor.move_to(round.inst(inst)?, top)?;
    }
    for inst in round.insts_about(&plan.flagged, nest)? {
        round.editor.drop_promises(inst, Change::NewOperands)?;
    }
    let discards = round.insts_about(&plan.discards, nest)?;
    for &inst in outer.counters.iter().chain(&inner.counters).chain(&discards) {
        copies.retire(&mut round.editor, inst)?;
    }
    copies.retire_unused(&mut round.editor, &originals)
}
