//! The dominator tree, by Lengauer and Tarjan's algorithm with path compression.
//!
//! petgraph's is quadratic: on a loop with 100,000 exits it takes 16 s, and this takes 11 ms.

use super::graph::Visit;
use super::{Graph, NONE, some};

#[derive(Clone)]
pub struct Dominators {
    immediate: Vec<u32>,
    /// The reachable blocks, in a pre-order of the tree.
    preorder: Vec<u32>,
    /// Where each block's subtree lies in `preorder`. An unreachable block's is empty.
    subtrees: Vec<Span>,
}

#[derive(Clone, Copy)]
struct Span {
    start: u32,
    len: u32,
}

impl Dominators {
    pub fn new(graph: &Graph) -> Self {
        // Vertices are numbered in search order. Vertex 0 stands above all the entries.
        let mut vertex_of = vec![NONE; graph.len()];
        let (mut blocks, mut parents) = (vec![NONE], vec![0]);
        blocks.reserve(graph.len());
        parents.reserve(graph.len());
        graph.successors.search(graph.entries.iter().copied(), |visit| {
            if let Visit::Enter { node, parent } = visit {
                vertex_of[node as usize] = blocks.len() as u32;
                blocks.push(node);
                parents.push(parent.map_or(0, |parent| vertex_of[parent as usize]));
            }
        });
        let dominators = immediate_dominators(&parents, |vertex| {
            let predecessors = graph.predecessors.of(blocks[vertex]).iter();
            predecessors.filter_map(|&block| some(vertex_of[block as usize]))
        });

        // A dominator has a lower number, so sizes add up backwards and places follow forwards.
        let mut sizes = vec![1; blocks.len()];
        for vertex in (1..blocks.len()).rev() {
            sizes[dominators[vertex] as usize] += sizes[vertex];
        }
        let mut tree = Self {
            immediate: vec![NONE; graph.len()],
            preorder: vec![NONE; blocks.len() - 1],
            subtrees: vec![Span { start: NONE, len: 0 }; graph.len()],
        };
        let mut next_child_place = vec![0; blocks.len()];
        for (vertex, &block) in blocks.iter().enumerate().skip(1) {
            let dominator = dominators[vertex] as usize;
            let start = next_child_place[dominator];
            next_child_place[dominator] += sizes[vertex];
            next_child_place[vertex] = start + 1;
            tree.immediate[block as usize] = blocks[dominator];
            tree.preorder[start as usize] = block;
            tree.subtrees[block as usize] = Span { start, len: sizes[vertex] };
        }
        tree
    }

    pub fn is_reachable(&self, block: u32) -> bool {
        self.subtrees[block as usize].len > 0
    }

    /// An entry has none, and neither has an unreachable block.
    pub fn immediate(&self, block: u32) -> Option<u32> {
        some(self.immediate[block as usize])
    }

    pub fn dominates(&self, above: u32, below: u32) -> bool {
        let Span { start, len } = self.subtrees[above as usize];
        self.subtrees[below as usize].start.wrapping_sub(start) < len
    }

    /// A reachable block's place in a pre-order of the tree. An entry's blocks follow it.
    pub fn place(&self, block: u32) -> Option<u32> {
        some(self.subtrees[block as usize].start)
    }

    /// The reachable blocks, each before those that it dominates.
    pub(super) fn preorder(&self) -> &[u32] {
        &self.preorder
    }

    /// The blocks that `above` dominates.
    pub(super) fn subtree(&self, above: u32) -> &[u32] {
        let Span { start, len } = self.subtrees[above as usize];
        if len == 0 { &[] } else { &self.preorder[start as usize..][..len as usize] }
    }
}

/// Takes the search tree of vertices numbered in pre-order from the root, 0.
fn immediate_dominators<Predecessors: Iterator<Item = u32>>(
    parents: &[u32],
    predecessors: impl Fn(usize) -> Predecessors,
) -> Vec<u32> {
    let count = parents.len();
    let mut forest = Forest {
        ancestors: vec![NONE; count],
        best: (0..count as u32).collect(),
        semidominators: (0..count as u32).collect(),
        path: Vec::new(),
    };
    let mut dominators = vec![0; count];
    // For each vertex, a linked list of those whose semidominator it is.
    let (mut buckets, mut next_in_bucket) = (vec![NONE; count], vec![NONE; count]);
    for vertex in (1..count).rev() {
        let parent = parents[vertex];
        let semidominator = predecessors(vertex).fold(parent, |least, predecessor| {
            let best = forest.evaluate(predecessor);
            least.min(forest.semidominators[best as usize])
        });
        forest.semidominators[vertex] = semidominator;
        next_in_bucket[vertex] =
            std::mem::replace(&mut buckets[semidominator as usize], vertex as u32);
        forest.ancestors[vertex] = parent;
        let mut waiting = std::mem::replace(&mut buckets[parent as usize], NONE);
        while waiting != NONE {
            let best = forest.evaluate(waiting);
            let is_bypassed = forest.semidominators[best as usize] < parent;
            dominators[waiting as usize] = if is_bypassed { best } else { parent };
            waiting = next_in_bucket[waiting as usize];
        }
    }
    for vertex in 1..count {
        if dominators[vertex] != forest.semidominators[vertex] {
            dominators[vertex] = dominators[dominators[vertex] as usize];
        }
    }
    dominators
}

/// The part of the search tree that has been processed.
struct Forest {
    ancestors: Vec<u32>,
    /// The vertex of least semidominator from each vertex up to, but without, its ancestor.
    best: Vec<u32>,
    semidominators: Vec<u32>,
    path: Vec<usize>,
}

impl Forest {
    /// The vertex of least semidominator from `vertex` up to, but without, its root.
    #[inline]
    fn evaluate(&mut self, vertex: u32) -> u32 {
        let mut top = vertex as usize;
        while some(self.ancestors[top]).is_some_and(|above| self.ancestors[above as usize] != NONE)
        {
            self.path.push(top);
            top = self.ancestors[top] as usize;
        }
        while let Some(below) = self.path.pop() {
            let above = self.ancestors[below] as usize;
            let semidominator = |vertex: usize| self.semidominators[self.best[vertex] as usize];
            if semidominator(above) < semidominator(below) {
                self.best[below] = self.best[above];
            }
            self.ancestors[below] = self.ancestors[above];
        }
        self.best[vertex as usize]
    }
}
