//! Dominators, loops and reachability, on plain graphs.
//!
//! A graph may hold many functions, each with its own entry. Nothing here recurses.

mod dominators;
mod graph;
mod loops;
mod reach;
#[cfg(test)]
mod tests;

use std::cell::{Cell, OnceCell};

use dominators::Dominators;
use graph::Graph;
pub use loops::LoopForest;
use reach::Reachability;

/// Stands for no block in a table of blocks.
const NONE: u32 = u32::MAX;

fn some(block: u32) -> Option<u32> {
    (block != NONE).then_some(block)
}

/// Answers path questions about the blocks of a whole module, numbered from 0.
/// Every list of blocks is sorted.
#[derive(Clone)]
pub struct Paths {
    pub graph: Graph,
    dominators: OnceCell<Dominators>,
    reachability: OnceCell<Reachability>,
    /// How many more blocks `reaches` may visit before it is cheaper to label them all.
    visits_left: Cell<usize>,
}

impl Paths {
    /// `edges` holds each block's in successor order. The analyses run on first use.
    pub fn new(blocks: usize, entries: &[u32], edges: &[(u32, u32)]) -> Self {
        let (graph, visits_left) = (Graph::new(blocks, entries, edges), Cell::new(blocks));
        Self { graph, dominators: OnceCell::new(), reachability: OnceCell::new(), visits_left }
    }

    pub fn dominators(&self) -> &Dominators {
        self.dominators.get_or_init(|| Dominators::new(&self.graph))
    }

    fn reachability(&self) -> &Reachability {
        self.reachability.get_or_init(|| Reachability::new(&self.graph))
    }

    /// Holds of reachable blocks only, each of which dominates itself.
    pub fn dominates(&self, above: u32, below: u32) -> bool {
        self.dominators().dominates(above, below)
    }

    pub fn dominators_of(&self, below: u32) -> Vec<u32> {
        let dominators = self.dominators();
        let first = dominators.is_reachable(below).then_some(below);
        sorted(std::iter::successors(first, |&block| dominators.immediate(block)).collect())
    }

    pub fn dominated_by(&self, above: u32) -> Vec<u32> {
        sorted(self.dominators().subtree(above).to_vec())
    }

    /// Whether there is a path of zero or more edges.
    pub fn reaches(&self, from: u32, to: u32) -> bool {
        if self.visits_left.get() == 0 {
            return self.reachability().reaches(from, to);
        }
        let reached = self.graph.successors.closure(from, Some(to));
        self.visits_left.set(self.visits_left.get().saturating_sub(reached.len()));
        reached.contains(&to)
    }

    pub fn reached_from(&self, from: u32) -> Vec<u32> {
        sorted(self.graph.successors.closure(from, None))
    }

    pub fn reaching(&self, to: u32) -> Vec<u32> {
        sorted(self.graph.predecessors.closure(to, None))
    }
}

fn sorted(mut blocks: Vec<u32>) -> Vec<u32> {
    blocks.sort_unstable();
    blocks
}
