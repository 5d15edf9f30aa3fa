//! `fold-phi`: carries out the folds that `rules/rewrites/fold.dl` plans.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Rewrite, Round};
use crate::error::{Error, Result};
use crate::facts::Cell;
use crate::llvm::{Block, Inst, Opcode, Place, Value};

pub const REWRITE: Rewrite = Rewrite {
    name: "fold-phi",
    about: "Fold casts, arithmetic, comparisons and selects into phis of constants",
    reads: &[
        "fold_into",
        "fold_next",
        "fold_dead_edge",
        "folds_to_operand",
        "residual_block",
        "fold_blocked",
    ],
    drive,
    repeats: true,
    restores_lcssa: false,
};

/// What the rules say of the edges into a phi, by phi and predecessor.
struct Edges<'m> {
    dead: FxHashSet<(Cell, Block<'m>)>,
    residual: FxHashSet<(Cell, Block<'m>)>,
    /// The existing value that the operation gives there.
    known: FxHashMap<(Cell, Block<'m>), Cell>,
}

fn drive(round: &mut Round<'_, '_>) -> Result<()> {
    for row in round.rows::<4>("fold_blocked")? {
        round.note_refusal("folding {} into {} would move it to {}: {}", &row);
    }
    let by_block = |name| -> Result<FxHashSet<_>> {
        round.rows(name)?.into_iter().map(|[phi, from]| Ok((phi, round.block(from)?))).collect()
    };
    let known = round.rows("folds_to_operand")?.into_iter();
    let known = known.map(|[phi, from, value]| Ok(((phi, round.block(from)?), value)));
    let edges = Edges {
        dead: by_block("fold_dead_edge")?,
        residual: by_block("residual_block")?,
        known: known.collect::<Result<_>>()?,
    };
    let mut next: FxHashMap<_, _> =
        round.rows("fold_next")?.into_iter().map(|[op, next]| (op, next)).collect();

    let mut done = FxHashSet::default();
    for rows in round.rows::<2>("fold_into")?.chunk_by(|one, other| one[0] == other[0]) {
        // An operation on two phis of one block may be listed under both.
        let phi = rows[0][0];
        let mut ops: Vec<Cell> =
            rows.iter().map(|row| row[1]).filter(|&op| done.insert(op)).collect();
        let mut source = phi;
        while let Some(&op) = ops.first() {
            fold(round, &ops, source, phi, &edges)?;
            ops = next.remove(&op).filter(|&op| done.insert(op)).into_iter().collect();
            source = op;
        }
    }
    Ok(())
}

/// Replaces identical operations on `source`, which is or has become a phi, with one new phi.
/// Its edges are those that the rules describe for `planned`.
fn fold<'m>(
    round: &mut Round<'m, '_>,
    ops: &[Cell],
    source: Cell,
    planned: Cell,
    edges: &Edges<'m>,
) -> Result<()> {
    let (phi, op) = (round.inst(source)?, round.inst(ops[0])?);
    if phi.opcode() != Opcode::Phi || !op.operands().any(|operand| operand == phi.value()) {
        return Err(Error::rules(format!("{} is not a phi that it uses", round.spell(source))));
    }
    let siblings: Vec<Inst<'m>> = (op.operands().filter_map(Value::as_inst))
        .filter(|inst| inst.opcode() == Opcode::Phi && inst.block() == phi.block())
        .collect();
    let inputs: FxHashMap<_, _> = (siblings.iter())
        .flat_map(|phi| phi.inputs().map(|(input, from)| ((phi.value(), from), input)))
        .collect();

    let (name, ty) = (op.value().name(), op.value().ty());
    let folded = round.editor.add_phi(Place::Before(phi), ty, b"")?;
    round.editor.copy_location(op, folded);
    // Parallel edges must bring one value.
    let mut results = FxHashMap::default();
    for from in phi.incoming_blocks() {
        if let Entry::Vacant(result) = results.entry(from) {
            let on_edge = |operand| inputs.get(&(operand, from)).copied().unwrap_or(operand);
            let operands: Vec<Value<'m>> = op.operands().map(on_edge).collect();
            result.insert(result_on_edge(round, op, &operands, (planned, from), edges)?);
        }
        round.editor.add_incoming(folded, results[&from], from)?;
    }
    for &cell in ops {
        round.note_edit("fold {} into {}", &[cell, source]);
        round.editor.replace(round.inst(cell)?, folded.value())?;
    }
    round.editor.rename(folded.value(), &name);
    for sibling in siblings {
        if sibling.block().is_some() && !sibling.value().is_used() {
            round.editor.erase(sibling)?;
        }
    }
    Ok(())
}

fn result_on_edge<'m>(
    round: &mut Round<'m, '_>,
    op: Inst<'m>,
    operands: &[Value<'m>],
    edge: (Cell, Block<'m>),
    edges: &Edges<'m>,
) -> Result<Value<'m>> {
    if edges.dead.contains(&edge) {
        return Ok(round.editor.poison(op.value().ty()));
    }
    if let Some(&value) = edges.known.get(&edge) {
        return round.value(value);
    }
    if !edges.residual.contains(&edge) {
        let cause = "the operation does not fold to a constant on an edge that gets no copy of it";
        return round.editor.fold(op, operands).ok_or_else(|| Error::rules(cause));
    }
    let place = Place::Before(edge.1.terminator());
    let copy = round.editor.clone_to(op, place, &op.value().name_with(".fold"))?;
    for (slot, &operand) in operands.iter().enumerate() {
        round.editor.set_operand(copy, slot, operand)?;
    }
    Ok(copy.value())
}
