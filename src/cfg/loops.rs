//! Natural loops, as LLVM's `LoopInfo` finds them. A loop is known by its header.

use super::{Dominators, Graph, NONE, some};

pub struct LoopForest {
    innermost: Vec<u32>,
    /// These two are indexed by header.
    parents: Vec<u32>,
    depths: Vec<u32>,
}

impl LoopForest {
    /// Walks back from each header's latches, inner loops first, stepping over those found.
    pub fn new(graph: &Graph, dominators: &Dominators) -> Self {
        let mut innermost = vec![NONE; graph.len()];
        let mut parents = vec![NONE; graph.len()];
        // A union-find that leads from a block to the outermost header found around it.
        let mut outermost: Vec<u32> = (0..graph.len() as u32).collect();
        let mut pending: Vec<u32> = Vec::new();
        for &header in dominators.preorder().iter().rev() {
            let inside = |block: u32| {
                let predecessors = graph.predecessors.of(block).iter();
                predecessors.filter(move |&&block| dominators.dominates(header, block))
            };
            pending.extend(inside(header));
            if !pending.is_empty() {
                innermost[header as usize] = header;
            }
            while let Some(block) = pending.pop() {
                let block = find(&mut outermost, block);
                if block == header {
                    continue;
                }
                outermost[block as usize] = header;
                let is_header = innermost[block as usize] == block;
                (if is_header { &mut parents } else { &mut innermost })[block as usize] = header;
                pending.extend(inside(block));
            }
        }
        let mut depths = vec![0; graph.len()];
        for &block in dominators.preorder() {
            if innermost[block as usize] == block {
                let above =
                    some(parents[block as usize]).map_or(0, |parent| depths[parent as usize]);
                depths[block as usize] = above + 1;
            }
        }
        Self { innermost, parents, depths }
    }

    pub fn innermost(&self, block: u32) -> Option<u32> {
        some(self.innermost[block as usize])
    }

    pub fn parent(&self, header: u32) -> Option<u32> {
        some(self.parents[header as usize])
    }

    /// The loops that hold a block, from the inside out.
    pub fn enclosing(&self, block: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(self.innermost(block), |&header| self.parent(header))
    }

    pub fn depth(&self, block: u32) -> u32 {
        self.innermost(block).map_or(0, |header| self.depths[header as usize])
    }
}

fn find(links: &mut [u32], mut node: u32) -> u32 {
    while links[node as usize] != node {
        links[node as usize] = links[links[node as usize] as usize];
        node = links[node as usize];
    }
    node
}
