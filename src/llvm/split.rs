//! Splits blocks and edges.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::require;
use super::sys::core::LLVMReplaceAllUsesWith;
use super::{Block, Editor, Opcode, Place};
use crate::error::Result;

impl<'m> Editor<'m> {
    /// Moves a block's terminator, with its metadata, to a new block that the old one then
    /// branches to. The successors' phis follow. All else stays, debug records included.
    pub fn split_block(&mut self, block: Block<'m>, name: &[u8]) -> Result<Block<'m>> {
        let terminator = block.terminator();
        require(
            terminator.opcode() != Opcode::CatchSwitch,
            "a catchswitch cannot leave its block",
        )?;
        let tail = self.add_block(block, name);
        // Replacing a block also renames it in its successors' phis. The way back leaves
        // those alone, because the tail has no successors yet.
        // SAFETY: both are live blocks of one function.
        unsafe {
            LLVMReplaceAllUsesWith(block.value().raw(), tail.value().raw());
            LLVMReplaceAllUsesWith(tail.value().raw(), block.value().raw());
        }
        // A block that follows itself was not its own successor just then.
        if terminator.successors().any(|successor| successor == block) {
            for phi in block.phis().collect::<Vec<_>>() {
                let renamed = |(value, from)| (value, if from == block { tail } else { from });
                self.rebuild_phi(phi, &phi.inputs().map(renamed).collect::<Vec<_>>())?;
            }
        }
        let branch = self.add_branch(Place::Before(terminator), tail)?;
        self.copy_location(terminator, branch);
        self.move_to(terminator, Place::End(tail))?;
        Ok(tail)
    }

    /// Puts a new block on each of these distinct edges, and returns the blocks in order, each
    /// with how many parallel edges share it. Splitting all at once rebuilds each phi only once.
    pub fn split_edges(
        &mut self,
        edges: &[(Block<'m>, Block<'m>)],
    ) -> Result<Vec<(Block<'m>, usize)>> {
        let mut between = FxHashMap::default();
        for &(from, to) in edges {
            let name = [&from.value().name()[..], b".to.", &to.value().name()].concat();
            let block = self.add_block(from, &name);
            let branch = self.add_branch(Place::End(block), to)?;
            self.copy_location(from.terminator(), branch);
            between.insert((from, to), (block, 0));
        }
        let (mut sources, mut targets) = (FxHashSet::default(), FxHashSet::default());
        for &(from, to) in edges {
            if sources.insert(from) {
                let terminator = from.terminator();
                for (slot, successor) in terminator.successors().enumerate() {
                    if let Some((block, parallel)) = between.get_mut(&(from, successor)) {
                        self.set_successor(terminator, slot, *block)?;
                        *parallel += 1;
                    }
                }
            }
            if targets.insert(to) {
                self.reroute_phis(to, |from| between.get(&(from, to)).map(|&(block, _)| block))?;
            }
        }
        require(between.values().all(|&(_, parallel)| parallel > 0), "there is no such edge")?;
        Ok(edges.iter().map(|edge| between[edge]).collect())
    }

    /// Makes a block's phis name `detour(from)` in place of a predecessor, once for each.
    pub fn reroute_phis(
        &mut self,
        block: Block<'m>,
        detour: impl Fn(Block<'m>) -> Option<Block<'m>>,
    ) -> Result<()> {
        for phi in block.phis().collect::<Vec<_>>() {
            let mut seen = FxHashSet::default();
            let inputs = phi.inputs().filter_map(|(value, from)| match detour(from) {
                Some(detour) => seen.insert(detour).then_some((value, detour)),
                None => Some((value, from)),
            });
            self.rebuild_phi(phi, &inputs.collect::<Vec<_>>())?;
        }
        Ok(())
    }
}
