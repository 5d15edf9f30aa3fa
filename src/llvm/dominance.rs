//! Dominance and reverse post-order on the IR as it stands, worked out a function at a time.

use rustc_hash::FxHashMap;

use super::Block;
use crate::cfg::Paths;

/// It must be made anew once edges have changed.
#[derive(Default)]
pub struct Dominance<'m> {
    graphs: Vec<Paths>,
    nodes: FxHashMap<Block<'m>, Node>,
}

#[derive(Clone, Copy)]
struct Node {
    graph: usize,
    number: u32,
    place: Option<u32>,
}

impl<'m> Dominance<'m> {
    /// A reachable block's place in its function's reverse post-order.
    pub fn place(&mut self, block: Block<'m>) -> Option<u32> {
        self.node(block).place
    }

    pub fn holds(&mut self, above: Block<'m>, below: Block<'m>) -> bool {
        let [above, below] = [above, below].map(|block| self.node(block));
        above.graph == below.graph && self.graphs[above.graph].dominates(above.number, below.number)
    }

    fn node(&mut self, block: Block<'m>) -> Node {
        if !self.nodes.contains_key(&block) {
            let blocks = || block.function().blocks().zip(0..);
            let (numbers, mut edges) = (blocks().collect::<FxHashMap<_, u32>>(), Vec::new());
            for (from, number) in blocks() {
                edges.extend(from.terminator().successors().map(|to| (number, numbers[&to])));
            }
            let (graph, paths) = (self.graphs.len(), Paths::new(numbers.len(), &[0], &edges));
            for ((block, number), place) in blocks().zip(paths.graph.reverse_postorder()) {
                self.nodes.insert(block, Node { graph, number, place });
            }
            self.graphs.push(paths);
        }
        self.nodes[&block]
    }
}
