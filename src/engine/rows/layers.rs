//! The rows of a relation whose stratum is still running, in sorted layers that datafrog merges.
//!
//! Each layer is over twice the size of the next, so there are few, and a row is merged rarely.

use datafrog::Relation;
use smallvec::SmallVec;

use super::flat::{FEW_ROWS, equal_range, with_stride};
use super::sort::compare;
use crate::facts::Cell;

/// Merging a layer this small in every round costs less than searching one more.
const ALWAYS_MERGED: usize = 24;

/// Searching a layer for a row costs as much as stepping over this many.
const STEPS_PER_SEARCH: usize = 4;

/// Several sorted layers, or parts of them.
pub type Slices<'a> = SmallVec<[&'a [Cell]; 4]>;

/// Hides the width of the rows.
pub trait Layered: Send + Sync {
    /// Of some sorted and distinct rows, drops those that it has.
    fn keep_new(&self, cells: &mut Vec<Cell>);
    /// Adds sorted rows that are all new.
    fn add(&mut self, cells: &[Cell]);
    /// The rows that start with `key`, and perhaps a few others with its first cell.
    fn candidates(&self, key: &[Cell]) -> Slices<'_>;
    /// Takes all the rows, sorted.
    fn finish(&mut self) -> Vec<Cell>;
}

pub fn new(stride: usize) -> Box<dyn Layered> {
    with_stride!(stride, N => Box::new(Layers::<N>(SmallVec::new())))
}

struct Layers<const N: usize>(SmallVec<[Relation<[Cell; N]>; 4]>);

impl<const N: usize> Layered for Layers<N> {
    fn keep_new(&self, cells: &mut Vec<Cell>) {
        for layer in &self.0 {
            let (rows, mut kept) = (cells.as_chunks_mut::<N>().0, 0);
            let (mut next, mut known) = (0, &layer[..]);
            if known.len() <= rows.len() * STEPS_PER_SEARCH {
                while let (Some(&row), Some(other)) = (rows.get(next), known.first()) {
                    let order = compare(&row, other);
                    rows[kept] = row;
                    kept += usize::from(order.is_lt());
                    next += usize::from(order.is_le());
                    known = &known[usize::from(order.is_ge())..];
                }
            }
            for next in next..rows.len() {
                let row = rows[next];
                rows[kept] = row;
                known = gallop(known, &row);
                kept += usize::from(known.first() != Some(&row));
            }
            cells.truncate(kept * N);
        }
    }

    fn add(&mut self, cells: &[Cell]) {
        let mut layer = Relation { elements: cells.as_chunks().0.to_vec() };
        while self.0.last().is_some_and(|last| last.len() <= ALWAYS_MERGED.max(2 * layer.len())) {
            layer = self.0.remove(self.0.len() - 1).merge(layer);
        }
        self.0.push(layer);
    }

    fn candidates(&self, key: &[Cell]) -> Slices<'_> {
        let mut found = Slices::new();
        for layer in &self.0 {
            let mut rows = layer.as_flattened();
            for (column, &cell) in key.iter().enumerate() {
                rows = equal_range(rows, N, column, cell);
                if rows.len() <= FEW_ROWS / 2 * N {
                    break;
                }
            }
            if !rows.is_empty() {
                found.push(rows);
            }
        }
        found
    }

    fn finish(&mut self) -> Vec<Cell> {
        let all = self.0.drain(..).rev().reduce(Relation::merge);
        all.map_or_else(Vec::new, |all| all.elements.into_flattened())
    }
}

/// The rows from `row` on, in time that follows how many are skipped.
fn gallop<'a, const N: usize>(rows: &'a [[Cell; N]], row: &[Cell; N]) -> &'a [[Cell; N]] {
    let is_before = |other: &[Cell; N]| compare(other, row).is_lt();
    let (mut start, mut step) = (0, 1);
    while rows.get(start + step - 1).is_some_and(is_before) {
        start += step;
        step *= 2;
    }
    while step > 1 {
        step /= 2;
        if rows.get(start + step - 1).is_some_and(is_before) {
            start += step;
        }
    }
    &rows[start..]
}
