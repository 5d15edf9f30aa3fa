//! `split-latch`: makes the latches that `rules/latch.dl` plans.

use super::trees::{Code, Copies};
use super::{Rewrite, Round};
use crate::error::Result;
use crate::llvm::Place;

pub const REWRITE: Rewrite = Rewrite {
    name: "split-latch",
    about: "Give each loop a latch that holds only its counter updates and exit test",
    reads: &["latch_split", "latch_split_blocked", "latch_counter", "latch_clone"],
    drive,
    repeats: false,
    restores_lcssa: true,
};

fn drive(round: &mut Round<'_, '_>) -> Result<()> {
    for row in round.rows::<2>("latch_split_blocked")? {
        round.note_refusal("the latch of {} stays: {}", &row);
    }
    let (counters, clones) = (round.rows::<2>("latch_counter")?, round.rows::<2>("latch_clone")?);
    // An original may serve an enclosing loop too, so none is erased until all are cloned.
    let (mut originals, mut all_copies) = (Vec::new(), Copies::default());
    for [header, latch] in round.rows("latch_split")? {
        round.note_edit("split the latch of {} off {}", &[header, latch]);
        let tree = round.insts_about(&clones, header)?;
        let code: Code<'_> = tree.iter().copied().collect();
        let name = round.value(header)?.name_with(".latch");
        let latch = round.editor.split_block(round.block(latch)?, &name)?;
        let branch = latch.terminator();

        let mut uses = Vec::new();
        for phi in round.insts_about(&counters, header)? {
            let slots = phi.incoming_blocks().enumerate().filter(|&(_, from)| from == latch);
            uses.extend(slots.map(|(slot, _)| (phi, slot)));
        }
        uses.extend(branch.condition().map(|_| (branch, 0)));

        let mut copies = Copies::default();
        for (user, slot) in uses {
            let root = user.operand(slot).expect("the slot was found above");
            let copy = copies.clone_tree(&mut round.editor, &code, root, Place::Before(branch))?;
            round.editor.set_operand(user, slot, copy)?;
        }
        originals.extend(tree);
        all_copies.absorb(copies);
    }
    all_copies.retire_unused(&mut round.editor, &originals)
}
