//! The rows of a relation whose stratum is still running. They arrive a few at a time, so they are
//! grouped by hash, and sorted only once, at the end.

use std::iter::once;
use std::sync::OnceLock;

use super::flat::with_stride;
use super::groups::Groups;
use crate::facts::Cell;

/// Up to this many rows with one first cell, checking each is cheaper than grouping them by more.
const MOST_TO_CHECK: usize = 8;

/// The same, for telling whether a row is new, which takes only a comparison for each.
const MOST_TO_COMPARE: usize = 48;

pub struct Growing {
    by_first: Groups,
    /// Whether more than [`MOST_TO_COMPARE`] rows share a first cell.
    is_crowded: bool,
    /// The same rows by a key of each length, if one has been needed.
    by_length: OnceLock<Box<[OnceLock<Groups>]>>,
}

impl Growing {
    pub fn new(stride: usize) -> Self {
        Self { by_first: Groups::new(stride, 1), is_crowded: false, by_length: OnceLock::new() }
    }

    /// The rows that start with `key`, and perhaps a few others with its first cell.
    #[inline(always)]
    pub fn candidates(&self, key: impl ExactSizeIterator<Item = Cell> + Clone) -> &[Cell] {
        if let Some(first) = key.clone().next() {
            let rows = self.by_first.find(once(first));
            if rows.len() <= MOST_TO_CHECK * self.by_first.stride() || key.len() == 1 {
                return rows;
            }
        }
        self.by_whole_key(key)
    }

    #[inline(never)]
    fn by_whole_key(&self, key: impl ExactSizeIterator<Item = Cell> + Clone) -> &[Cell] {
        let stride = self.by_first.stride();
        let all = self.by_length.get_or_init(|| (0..=stride).map(|_| OnceLock::new()).collect());
        let groups = all[key.len()].get_or_init(|| {
            let mut groups = Groups::new(stride, key.len());
            groups.add(&self.cells());
            groups
        });
        groups.find(key)
    }

    /// Adds those of some sorted and distinct rows that are new, and drops the others.
    pub fn add_new(&mut self, cells: &mut Vec<Cell>) {
        if self.is_crowded {
            self.keep_new(cells);
            self.add(cells);
        } else {
            self.is_crowded = self.by_first.add_new(cells) > MOST_TO_COMPARE;
            self.add_by_length(cells);
        }
    }

    fn keep_new(&self, cells: &mut Vec<Cell>) {
        with_stride!(self.by_first.stride(), N => {
            let (rows, mut kept) = (cells.as_chunks_mut::<N>().0, 0);
            for next in 0..rows.len() {
                let row = rows[next];
                rows[kept] = row;
                let known = self.candidates(row.iter().copied());
                kept += usize::from(!known.as_chunks().0.contains(&row));
            }
            cells.truncate(kept * N);
        });
    }

    /// Adds distinct rows that are all new.
    pub fn add(&mut self, cells: &[Cell]) {
        self.by_first.add(cells);
        self.add_by_length(cells);
    }

    fn add_by_length(&mut self, cells: &[Cell]) {
        let all = self.by_length.get_mut().into_iter().flatten();
        all.filter_map(OnceLock::get_mut).for_each(|groups| groups.add(cells));
    }

    /// Gives up what only speeds lookups.
    pub fn drop_indexes(&mut self) {
        self.by_length.take();
    }

    /// All the rows, in no order.
    pub fn cells(&self) -> Vec<Cell> {
        self.by_first.cells()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn it_agrees_with_a_set_however_crowded_its_groups_are() {
        let mut random = fastrand::Rng::with_seed(0);
        for first_cells in [1, 4, 40, 4000] {
            let (mut growing, mut all) = (Growing::new(3), BTreeSet::new());
            for _ in 0..60 {
                let size = random.usize(..40);
                let mut row = || [first_cells, 12, 12].map(|end| Cell::entity(random.usize(..end)));
                let batch = BTreeSet::from_iter((0..size).map(|_| row()));
                let mut cells = batch.iter().flatten().copied().collect();
                growing.add_new(&mut cells);
                assert_eq!(cells.as_chunks().0, Vec::from_iter(batch.difference(&all).copied()));
                all.extend(batch);

                let key = &row()[..size % 4];
                let found = growing.candidates(key.iter().copied()).as_chunks::<3>().0;
                let mut matches = Vec::from_iter(found.iter().filter(|it| it.starts_with(key)));
                matches.sort();
                assert_eq!(matches, Vec::from_iter(all.iter().filter(|it| it.starts_with(key))));
                assert!(found.len() <= matches.len().max(MOST_TO_CHECK));
                assert!(found.iter().all(|it| key.first().is_none_or(|&first| it[0] == first)));
            }
            let mut rows = growing.cells().as_chunks::<3>().0.to_vec();
            rows.sort();
            assert_eq!(rows, Vec::from_iter(all));
        }
    }
}
