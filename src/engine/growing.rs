//! The rows of a relation whose stratum is still running: a datafrog variable of any width.

use std::cell::Ref;

use datafrog::{Iteration, Relation, Variable};
use smallvec::SmallVec;

use super::op::Slot;
use super::rows::{FEW_ROWS, equal_range, with_stride};
use crate::facts::Cell;

/// Parts of several sorted batches.
pub type Slices<'a> = SmallVec<[Ref<'a, [Cell]>; 2]>;

pub trait Growing {
    /// Ends a round: of `cells`, which are sorted and distinct, the new rows become recent.
    fn advance(&mut self, cells: &[Cell]);
    /// The rows that the last round added.
    fn recent(&self) -> Ref<'_, [Cell]>;
    /// The rows, old and recent, that start with the key's registers, and perhaps a few others.
    fn candidates(&self, key: &[Slot], registers: &[Cell]) -> Slices<'_>;
    /// Takes all the rows, sorted. The last round must have added none.
    fn finish(&mut self) -> Vec<Cell>;
}

/// An empty relation. An index is told only of new rows, so it need not look for repeats.
pub fn new(stride: usize, may_repeat: bool) -> Box<dyn Growing> {
    with_stride!(stride, N => {
        // An iteration each, so that a round costs nothing for the relations that it leaves alone.
        let mut iteration = Iteration::new();
        let variable =
            if may_repeat { iteration.variable("") } else { iteration.variable_indistinct("") };
        Box::new(Batches::<N> { iteration, variable })
    })
}

struct Batches<const N: usize> {
    iteration: Iteration,
    variable: Variable<[Cell; N]>,
}

impl<const N: usize> Growing for Batches<N> {
    fn advance(&mut self, cells: &[Cell]) {
        self.variable.insert(Relation { elements: cells.as_chunks().0.to_vec() });
        self.iteration.changed();
    }

    fn recent(&self) -> Ref<'_, [Cell]> {
        Ref::map(self.variable.recent.borrow(), |batch| batch.as_flattened())
    }

    fn candidates(&self, key: &[Slot], registers: &[Cell]) -> Slices<'_> {
        let mut found = Slices::new();
        let stable = self.variable.stable.borrow();
        for index in 0..=stable.len() {
            let batch = match index < stable.len() {
                true => Ref::map(Ref::clone(&stable), |all| all[index].as_flattened()),
                false => self.recent(),
            };
            let rows = Ref::map(batch, |mut rows| {
                for slot in key {
                    rows = equal_range(rows, N, slot.position(), registers[slot.register()]);
                    if rows.len() <= FEW_ROWS / 2 * N {
                        break;
                    }
                }
                rows
            });
            if !rows.is_empty() {
                found.push(rows);
            }
        }
        found
    }

    fn finish(&mut self) -> Vec<Cell> {
        self.variable.clone().complete().elements.into_flattened()
    }
}
