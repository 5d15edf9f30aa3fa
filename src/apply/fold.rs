//! `fold-phi`: carries out the folds that `rules/rewrites/fold.dl` plans.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Rewrite, Round};
use crate::error::{Error, Result};
use crate::facts::Cell;
use crate::llvm::{Block, Change, Inst, Opcode, Place, Value};

pub const REWRITE: Rewrite = Rewrite {
    name: "fold-phi",
    about: "Fold casts, arithmetic, comparisons and selects into phis of constants",
    reads: &[
        "fold_into",
        "fold_next",
        "fold_descent",
        "fold_dead_edge",
        "folds_to_operand",
        "residual_block",
        "fold_blocked",
    ],
    drive,
    repeats: true,
    restores_lcssa: false,
};

const FOLDED: &str = "fold {} into {}";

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

    let mut descents: FxHashMap<_, _> =
        round.rows("fold_descent")?.into_iter().map(|[outer, phi]| (outer, phi)).collect();

    let mut done = FxHashSet::default();
    for rows in round.rows::<2>("fold_into")?.chunk_by(|one, other| one[0] == other[0]) {
        // An operation on two phis of one block may be listed under both.
        let root = rows[0][0];
        let ops: Vec<Cell> = rows.iter().map(|row| row[1]).filter(|&op| done.insert(op)).collect();
        let Some((&first, twins)) = ops.split_first() else { continue };
        for &twin in twins {
            round.note_edit(FOLDED, &[twin, root]);
            let (twin, kept) = (round.inst(twin)?, round.inst(first)?);
            round.editor.keep_shared_metadata(kept, twin)?;
            round.editor.replace(twin, kept.value())?;
        }

        round.note_edit(FOLDED, &[first, root]);
        let mut residual = fold(round, round.inst(first)?, root, root, &edges)?;
        let mut outer = root;
        while let Some((copy, phi)) = residual.zip(descents.remove(&outer)) {
            round.note_edit(FOLDED, &[first, phi]);
            residual = fold(round, copy, phi, phi, &edges)?;
            outer = phi;
        }
        let mut source = first;
        while let Some(op) = next.remove(&source).filter(|&op| done.insert(op)) {
            round.note_edit(FOLDED, &[op, source]);
            fold(round, round.inst(op)?, source, root, &edges)?;
            source = op;
        }
    }
    Ok(())
}

/// Replaces an operation on `source`, which is or has become a phi, with a new phi. Its edges are
/// those that the rules describe for `planned`. Gives the copy that is left in a predecessor.
fn fold<'m>(
    round: &mut Round<'m, '_>,
    op: Inst<'m>,
    source: Cell,
    planned: Cell,
    edges: &Edges<'m>,
) -> Result<Option<Inst<'m>>> {
    let phi = round.inst(source)?;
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
    round.editor.replace(op, folded.value())?;
    round.editor.rename(folded.value(), &name);
    for sibling in siblings {
        if sibling.block().is_some() && !sibling.value().is_used() {
            round.editor.erase(sibling)?;
        }
    }
    let is_residual = |from: &Block<'m>| edges.residual.contains(&(planned, *from));
    Ok(results.iter().find(|(from, _)| is_residual(from)).and_then(|(_, copy)| copy.as_inst()))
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
    let copy = round.editor.clone_to(op, place, &name_of_copy(op))?;
    for (slot, &operand) in operands.iter().enumerate() {
        round.editor.set_operand(copy, slot, operand)?;
    }
    Ok(round.editor.drop_promises(copy, Change::Speculated)?.value())
}

/// `%sum.fold`, however often `%sum` has been folded. LLVM adds a number where that is taken.
fn name_of_copy(op: Inst<'_>) -> Vec<u8> {
    const SUFFIX: &str = ".fold";
    let name = op.value().name();
    let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let stem = &name[..name.len() - digits];
    if stem.ends_with(SUFFIX.as_bytes()) { stem.into() } else { op.value().name_with(SUFFIX) }
}
