//! Directed graphs in flat arrays, and depth-first search on them.

use rustc_hash::FxHashSet;

/// Each node's neighbours, in the order in which their edges were given.
#[derive(Clone)]
pub struct Adjacency {
    starts: Vec<u32>,
    targets: Vec<u32>,
}

/// A step of a depth-first search.
#[derive(Clone, Copy)]
pub(super) enum Visit {
    Enter { node: u32, parent: Option<u32> },
    Leave(u32),
}

impl Adjacency {
    pub(super) fn new(
        nodes: usize,
        edges: impl DoubleEndedIterator<Item = (u32, u32)> + Clone,
    ) -> Self {
        let mut starts = vec![0; nodes + 1];
        edges.clone().for_each(|(from, _)| starts[from as usize] += 1);
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        let mut targets = vec![0; starts[nodes] as usize];
        for (from, to) in edges.rev() {
            starts[from as usize] -= 1;
            targets[starts[from as usize] as usize] = to;
        }
        Self { starts, targets }
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn of(&self, node: u32) -> &[u32] {
        &self.targets[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    pub(super) fn edges(&self) -> impl DoubleEndedIterator<Item = (u32, u32)> + Clone {
        (0..self.len() as u32).flat_map(|from| self.of(from).iter().map(move |&to| (from, to)))
    }

    /// Searches from each root in turn, taking neighbours in order.
    pub(super) fn search(&self, roots: impl Iterator<Item = u32>, mut visit: impl FnMut(Visit)) {
        let mut seen = vec![false; self.len()];
        let mut is_new = |node: u32| !std::mem::replace(&mut seen[node as usize], true);
        let mut path = Vec::with_capacity(self.len().min(256));
        for root in roots {
            if is_new(root) {
                visit(Visit::Enter { node: root, parent: None });
                path.push((root, self.of(root).iter()));
            }
            while let Some((node, neighbours)) = path.last_mut() {
                if let Some(&next) = neighbours.find(|&&next| is_new(next)) {
                    visit(Visit::Enter { node: next, parent: Some(*node) });
                    path.push((next, self.of(next).iter()));
                } else {
                    visit(Visit::Leave(*node));
                    path.pop();
                }
            }
        }
    }

    /// The nodes that `start` reaches, in time that follows their number and not the graph's.
    /// Once it comes to `goal`, it leaves out the rest.
    pub(super) fn closure(&self, start: u32, goal: Option<u32>) -> Vec<u32> {
        let mut seen = FxHashSet::from_iter([start]);
        let mut found = vec![start];
        let mut done = 0;
        while let Some(&node) = found.get(done).filter(|&&node| Some(node) != goal) {
            found.extend(self.of(node).iter().filter(|&&next| seen.insert(next)));
            done += 1;
        }
        found
    }
}

/// The control flow of any number of functions.
#[derive(Clone)]
pub struct Graph {
    pub entries: Vec<u32>,
    pub successors: Adjacency,
    pub predecessors: Adjacency,
}

impl Graph {
    /// `edges` holds each block's in successor order.
    pub fn new(blocks: usize, entries: &[u32], edges: &[(u32, u32)]) -> Self {
        Self {
            entries: entries.to_vec(),
            successors: Adjacency::new(blocks, edges.iter().copied()),
            predecessors: Adjacency::new(blocks, edges.iter().map(|&(from, to)| (to, from))),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.successors.len()
    }

    /// Each reachable block's place in its function's reverse post-order, which is LLVM's.
    pub fn reverse_postorder(&self) -> Vec<Option<u32>> {
        let mut places = vec![None; self.len()];
        let mut postorder = Vec::new();
        let mut entry = 0;
        self.successors.search(self.entries.iter().copied(), |visit| match visit {
            Visit::Enter { node, parent: None } => entry = node,
            Visit::Enter { .. } => {}
            Visit::Leave(block) => {
                postorder.push(block);
                if block == entry {
                    for (place, block) in (0..).zip(postorder.drain(..).rev()) {
                        places[block as usize] = Some(place);
                    }
                }
            }
        });
        places
    }
}
