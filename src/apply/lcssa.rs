//! `lcssa`: makes the phis that `rules/rewrites/lcssa.dl` plans.

use rustc_hash::FxHashMap;

use super::{Rewrite, Round};
use crate::error::{Error, Result};
use crate::facts::Cell;
use crate::llvm::{Inst, Place, Value};

pub const REWRITE: Rewrite = Rewrite {
    name: "lcssa",
    about: "Pass each value that is used after its loop through a phi in an exit",
    reads: &["lcssa_phi", "lcssa_input", "lcssa_dead_input", "lcssa_use", "lcssa_refused"],
    drive,
    repeats: false,
    restores_lcssa: false,
};

fn drive(round: &mut Round<'_, '_>) -> Result<()> {
    for [value, user, reason] in round.rows("lcssa_refused")? {
        round.note_refusal("no phi between {} and {}: {}", &[value, user, reason]);
    }
    let phis = round.rows("lcssa_phi")?;
    for &[value, gate] in &phis {
        round.note_edit("pass {} through a phi in {}", &[value, gate]);
    }
    add_phis(round, &phis)
}

/// Makes some of the planned phis, with their inputs and uses. Where a phi is left out,
/// its value stands in for it.
pub fn add_phis<'m>(round: &mut Round<'m, '_>, planned: &[[Cell; 2]]) -> Result<()> {
    let mut phis = FxHashMap::default();
    let mut tops = FxHashMap::default();
    for &[value, gate] in planned {
        let (block, original) = (round.block(gate)?, round.value(value)?);
        let place = *tops.entry(block).or_insert_with(|| block.top());
        phis.insert([value, gate], add_phi_for(round, original, place)?);
    }
    for [value, gate, from, _, source] in round.rows("lcssa_input")? {
        if let Some(&phi) = phis.get(&[value, gate]) {
            let input = phis.get(&[value, source]).map_or(round.value(value)?, |phi| phi.value());
            round.editor.add_incoming(phi, input, round.block(from)?)?;
        }
    }
    for [value, gate, from, _] in round.rows("lcssa_dead_input")? {
        if let Some(&phi) = phis.get(&[value, gate]) {
            let poison = round.editor.poison(phi.value().ty());
            round.editor.add_incoming(phi, poison, round.block(from)?)?;
        }
    }
    for [user, slot, value, gate] in round.rows("lcssa_use")? {
        if let Some(phi) = phis.get(&[value, gate]) {
            let (inst, slot) = (round.inst(user)?, round.index(slot)?);
            if inst.operand(slot) != Some(round.value(value)?) {
                return Err(Error::rules(format!("{} does not use it there", round.spell(user))));
            }
            round.editor.set_operand(inst, slot, phi.value())?;
        }
    }
    Ok(())
}

/// A phi that will pass `value` on, with no inputs yet.
pub fn add_phi_for<'m>(
    round: &mut Round<'m, '_>,
    value: Value<'m>,
    place: Place<'m>,
) -> Result<Inst<'m>> {
    let phi = round.editor.add_phi(place, value.ty(), &value.name_with(".lcssa"))?;
    if let Some(definition) = value.as_inst() {
        round.editor.copy_location(definition, phi);
    }
    Ok(phi)
}
