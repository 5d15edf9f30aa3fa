//! Finds each loop of one build in the other.
//!
//! Loops are grouped by ever looser keys. In each group the likest two pair up, and then the next.

use std::collections::BTreeMap;
use std::path::Path;

use super::Digest;
use super::likeness::{UNLIKE, likeness};

/// In a huge group, a loop is compared only with this many on each side of where it should be.
const REACH: usize = 128;

type Key = fn(&Digest) -> Option<String>;

const KEYS: [Key; 4] = [
    |it| Some(format!("{} {}", stem(&it.module), it.function)),
    |it| Some(it.function.clone()),
    // Its parameters have changed.
    |it| Some(it.path.clone()),
    // One of the builds has inlined its function, or the function has a new name.
    |it| it.place.as_ref().map(|(file, line, column)| format!("{} {line} {column}", stem(file))),
];

fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or(path)
}

/// For each loop of `after`, its place in `before`, if it has one.
pub fn pair_up(before: &[Digest], after: &[Digest]) -> Vec<Option<usize>> {
    let (mut partners, mut is_taken) = (vec![None; after.len()], vec![false; before.len()]);
    for key in KEYS {
        let mut groups = BTreeMap::<String, [Vec<usize>; 2]>::new();
        let old = (0..before.len()).filter(|&it| !is_taken[it]).map(|it| (0, it, &before[it]));
        let new =
            (0..after.len()).filter(|&it| partners[it].is_none()).map(|it| (1, it, &after[it]));
        for (side, place, digest) in old.chain(new) {
            key(digest)
                .into_iter()
                .for_each(|key| groups.entry(key).or_default()[side].push(place));
        }
        for [old, new] in groups.values() {
            for (_, _, old, new) in
                candidates([old, new], |old, new| likeness(&before[old], &after[new]))
            {
                if !is_taken[old] && partners[new].is_none() {
                    (is_taken[old], partners[new]) = (true, Some(old));
                }
            }
        }
    }
    partners
}

/// Pairs with their scores, the best first. Of equals, those that keep their order come first.
fn candidates(
    [old, new]: [&[usize]; 2],
    score: impl Fn(usize, usize) -> f64,
) -> Vec<(f64, usize, usize, usize)> {
    let mut pairs = Vec::new();
    for (rank, &one) in old.iter().enumerate() {
        let expected = rank * new.len() / old.len();
        for (its, &other) in
            new.iter().enumerate().skip(expected.saturating_sub(REACH)).take(2 * REACH)
        {
            pairs.push((score(one, other), rank.abs_diff(its), one, other));
        }
    }
    pairs.retain(|pair| pair.0 > UNLIKE);
    pairs.sort_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));
    pairs
}
