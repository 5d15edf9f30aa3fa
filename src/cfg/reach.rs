//! Reachability without storing it.
//!
//! Blocks of one strongly connected component reach each other. The components form an
//! acyclic graph, which is searched twice, taking successors in opposite orders. Each
//! search numbers the components as it leaves them, and so gives each one a range that it
//! surely reaches and a range beyond which it surely does not. Structured code is almost
//! always settled by those; any other question takes a search that the ranges prune.

use rustc_hash::FxHashSet;

use super::graph::{Adjacency, Visit};
use super::{Graph, NONE};

#[derive(Clone)]
pub(super) struct Reachability {
    /// Numbered so that every edge between components goes up.
    component_of: Vec<u32>,
    successors: Adjacency,
    labels: [Vec<Label>; 2],
}

/// A component's post-order number, and two ranges of numbers that end with it.
#[derive(Clone, Copy, Default)]
struct Label {
    number: u32,
    /// The first among its descendants in the search tree.
    first_descendant: u32,
    /// The first among all that it reaches.
    first_reached: u32,
}

impl Reachability {
    pub(super) fn new(graph: &Graph) -> Self {
        let (component_of, count) = components(graph);
        let edges = (graph.successors.edges())
            .map(|(from, to)| (component_of[from as usize], component_of[to as usize]))
            .filter(|(from, to)| from != to);
        let successors = Adjacency::new(count, edges.clone());
        let labels = [label(&successors), label(&Adjacency::new(count, edges.rev()))];
        Self { component_of, successors, labels }
    }

    pub(super) fn reaches(&self, from: u32, to: u32) -> bool {
        let (from, to) = (self.component_of[from as usize], self.component_of[to as usize]);
        self.by_labels(from, to).unwrap_or_else(|| self.by_search(from, to))
    }

    fn by_labels(&self, from: u32, to: u32) -> Option<bool> {
        self.labels.iter().find_map(|labels| {
            let (from, to) = (labels[from as usize], labels[to as usize]);
            if to.number > from.number || to.first_reached < from.first_reached {
                Some(false)
            } else {
                (to.number >= from.first_descendant).then_some(true)
            }
        })
    }

    fn by_search(&self, from: u32, to: u32) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![from];
        while let Some(component) = pending.pop() {
            for &next in self.successors.of(component) {
                match self.by_labels(next, to) {
                    Some(true) => return true,
                    None if seen.insert(next) => pending.push(next),
                    _ => {}
                }
            }
        }
        false
    }
}

/// Kosaraju's algorithm: each block's component, in topological order, and their count.
fn components(graph: &Graph) -> (Vec<u32>, usize) {
    let mut postorder = Vec::with_capacity(graph.len());
    let roots = graph.entries.iter().copied().chain(0..graph.len() as u32);
    graph.successors.search(roots, |visit| {
        if let Visit::Leave(block) = visit {
            postorder.push(block);
        }
    });
    let mut component_of = vec![NONE; graph.len()];
    let mut count = 0;
    graph.predecessors.search(postorder.into_iter().rev(), |visit| {
        if let Visit::Enter { node, parent } = visit {
            count += u32::from(parent.is_none());
            component_of[node as usize] = count - 1;
        }
    });
    (component_of, count as usize)
}

fn label(successors: &Adjacency) -> Vec<Label> {
    let mut labels = vec![Label::default(); successors.len()];
    let mut number = 0;
    successors.search(0..successors.len() as u32, |visit| match visit {
        Visit::Enter { node, .. } => labels[node as usize].first_descendant = number,
        Visit::Leave(node) => {
            let reached =
                successors.of(node).iter().map(|&next| labels[next as usize].first_reached);
            let first_reached = reached.fold(number, u32::min);
            labels[node as usize] = Label { number, first_reached, ..labels[node as usize] };
            number += 1;
        }
    });
    labels
}
