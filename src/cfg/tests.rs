//! Holds the algorithms to their definitions, on random graphs.

use super::{Dominators, Graph, LoopForest, Paths};

/// The blocks that `starts` reach without entering `avoided`.
fn flood(blocks: u32, edges: &[(u32, u32)], starts: &[u32], avoided: Option<u32>) -> Vec<bool> {
    let mut found = vec![false; blocks as usize];
    let mut pending = starts.to_vec();
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && !std::mem::replace(&mut found[block as usize], true) {
            pending.extend(edges.iter().filter(|edge| edge.0 == block).map(|edge| edge.1));
        }
    }
    found
}

#[test]
fn random_graphs_meet_the_definitions() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1500 {
        let blocks = random.u32(2..20);
        let backward_odds = random.u32(1..12);
        let edges: Vec<(u32, u32)> = (0..random.u32(0..blocks * 3))
            .map(|_| {
                let (from, to) = (random.u32(0..blocks), random.u32(1..blocks));
                let may_go_back = random.u32(0..backward_odds) == 0;
                if may_go_back { (from, to) } else { (from.min(to), from.max(to)) }
            })
            .collect();
        let paths = Paths::new(blocks as usize, &[0], &edges);
        let graph = Graph::new(blocks as usize, &[0], &edges);
        let forest = LoopForest::new(&graph, &Dominators::new(&graph));
        let reachable = flood(blocks, &edges, &[0], None);
        let reversed: Vec<_> = edges.iter().map(|&(from, to)| (to, from)).collect();
        for first in 0..blocks {
            let reached = flood(blocks, &edges, &[first], None);
            let bypassing = flood(blocks, &edges, &[0], Some(first));
            let dominates = |block: u32| reachable[block as usize] && !bypassing[block as usize];
            let latches: Vec<u32> = (edges.iter())
                .filter(|&&(from, to)| to == first && dominates(from))
                .map(|edge| edge.0)
                .collect();
            let body = flood(blocks, &reversed, &latches, Some(first));
            for second in 0..blocks {
                let case = || format!("{first}, {second} in {edges:?}");
                let reaches = reached[second as usize];
                assert_eq!(paths.reaches(first, second), reaches, "{}", case());
                assert_eq!(paths.reached_from(first).contains(&second), reaches, "{}", case());
                assert_eq!(paths.reaching(second).contains(&first), reaches, "{}", case());
                let expected = dominates(second);
                assert_eq!(paths.dominates(first, second), expected, "{}", case());
                assert_eq!(paths.dominated_by(first).contains(&second), expected, "{}", case());
                assert_eq!(paths.dominators_of(second).contains(&first), expected, "{}", case());
                let in_loop = !latches.is_empty()
                    && reachable[second as usize]
                    && (second == first || body[second as usize]);
                let found = forest.enclosing(second).any(|header| header == first);
                assert_eq!(found, in_loop, "{}", case());
            }
            assert_eq!(forest.depth(first) as usize, forest.enclosing(first).count());
        }
    }
}

#[test]
fn a_deep_nest_needs_no_deep_stack() {
    const DEPTH: u32 = 100_000;
    let last = 2 * DEPTH + 1;
    let forward = (0..last).map(|block| (block, block + 1));
    let edges: Vec<_> = forward.chain((1..=DEPTH).map(|header| (last - header, header))).collect();
    let graph = Graph::new(last as usize + 1, &[0], &edges);
    assert_eq!(LoopForest::new(&graph, &Dominators::new(&graph)).depth(DEPTH), DEPTH);
    let paths = Paths::new(last as usize + 1, &[0], &edges);
    assert!(paths.reaches(last - 1, 1) && !paths.reaches(last, 1));
}
