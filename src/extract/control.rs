//! Edges, dominators and loops. The whole module is one graph, with an entry per function.

use super::functions::Placed;
use super::{Extractor, Fact};
use crate::cfg::{LoopForest, Paths};
use crate::error::{Error, Result};
use crate::facts::{BlockGraph, Cell, Content};
use crate::llvm::Inst;

/// The graph as it is gathered. A block's number is its place in `blocks`.
#[derive(Default)]
pub struct ControlFlow {
    blocks: Vec<Cell>,
    entries: Vec<u32>,
    edges: Vec<(u32, u32)>,
}

impl ControlFlow {
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub fn add_block(&mut self, block: Cell, is_entry: bool) {
        if is_entry {
            self.entries.push(self.blocks.len() as u32);
        }
        self.blocks.push(block);
    }
}

impl<'m> Extractor<'m> {
    /// Adds the edges of a function whose blocks are numbered from `first_block`.
    pub(super) fn add_edges(&mut self, first_block: usize, body: &[Placed<'m>]) {
        let terminators = body.iter().filter(|placed| placed.inst.opcode().is_terminator());
        for (from, terminator) in (first_block as u32..).zip(terminators) {
            for (slot, successor) in (0u32..).zip(terminator.inst.successors()) {
                let (slot, target) = (self.number(slot), self.entities.known(successor.value()));
                self.tables.add(Fact::Edge, [terminator.block, slot, target]);
                let to =
                    self.control.blocks[first_block..].partition_point(|&block| block < target);
                self.control.edges.push((from, (first_block + to) as u32));
            }
        }
    }

    pub(super) fn add_loops(&mut self, max_depth: usize) -> Result<BlockGraph> {
        let ControlFlow { blocks, entries, edges } = std::mem::take(&mut self.control);
        let paths = Paths::new(blocks.len(), &entries, &edges);
        let (graph, dominators) = (&paths.graph, paths.dominators());
        if self.tables.wants(Fact::ReversePostorder) {
            for (&block, place) in blocks.iter().zip(graph.reverse_postorder()) {
                if let Some(place) = place.map(|place| self.number(place)) {
                    self.tables.add(Fact::ReversePostorder, [block, place]);
                }
            }
        }
        let forest = LoopForest::new(graph, dominators);
        let cell = |block: u32| blocks[block as usize];
        let all = 0..blocks.len() as u32;
        if let Some(deepest) = all.clone().max_by_key(|&block| forest.depth(block))
            && forest.depth(deepest) as usize > max_depth
        {
            let mut place = String::new();
            self.symbols.write_qualified(cell(deepest), &mut place);
            return Err(Error::input(format!(
                "loops nest {} deep at {place}, past the limit of {max_depth}; raise --max-loop-depth",
                forest.depth(deepest)
            )));
        }
        let mut enclosing = Vec::new();
        let mut entry_place = 0;
        for block in all {
            if let Some(place) = dominators.place(block) {
                // An entry is laid out first, and is the one reachable block with no dominator.
                if dominators.immediate(block).is_none() {
                    entry_place = place;
                }
                let place = self.number(place - entry_place);
                self.tables.add(Fact::DominatorPreorder, [cell(block), place]);
            }
            if let Some(dominator) = dominators.immediate(block) {
                self.tables.add(Fact::ImmediateDominator, [cell(block), cell(dominator)]);
            }
            let depth = self.number(forest.depth(block));
            self.tables.add(Fact::Depth, [cell(block), depth]);
            let Some(header) = forest.innermost(block) else { continue };
            self.tables.add(Fact::InnermostLoop, [cell(block), cell(header)]);
            if self.tables.wants(Fact::InLoop) {
                enclosing.extend(forest.enclosing(block));
                enclosing.sort_unstable();
                for header in enclosing.drain(..) {
                    self.tables.add(Fact::InLoop, [cell(block), cell(header)]);
                }
            }
            if header == block {
                self.tables.add(Fact::Loop, [cell(header)]);
                if let Some(parent) = forest.parent(header) {
                    self.tables.add(Fact::ParentLoop, [cell(header), cell(parent)]);
                }
                let predecessors = graph.predecessors.of(header).iter().copied();
                let latches = predecessors.filter(|&from| dominators.dominates(header, from));
                self.add_loop_properties(cell(header), latches.map(cell));
            }
        }
        Ok(BlockGraph { blocks, paths })
    }

    /// As in LLVM, a loop has properties only if all its latches carry the same node.
    fn add_loop_properties(&mut self, header: Cell, latches: impl Iterator<Item = Cell>) {
        if !self.tables.wants_any(&[Fact::LoopProperty, Fact::LoopSetting]) {
            return;
        }
        let branches: Vec<Inst<'m>> = latches.filter_map(|latch| self.terminator(latch)).collect();
        if let [first, others @ ..] = &branches[..]
            && others.iter().all(|other| other.loop_id() == first.loop_id())
        {
            for (property, value) in first.loop_properties() {
                match value {
                    None => self.add_word(Fact::LoopProperty, header, &property),
                    Some(value) => {
                        let row = [header, self.symbols.text(&property), self.number(value)];
                        self.tables.add(Fact::LoopSetting, row);
                    }
                }
            }
        }
    }

    fn terminator(&self, block: Cell) -> Option<Inst<'m>> {
        let Content::Entity(index) = block.content() else { return None };
        Some(self.entities.values()[index].as_block()?.terminator())
    }
}
