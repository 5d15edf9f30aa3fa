//! Finds the rows that a lookup may match, and chooses among a stage's lookups by their number.

use super::growing::Slices;
use super::stage::{Lookup, Stage};
use super::store::{Rows, Store};
use crate::facts::Cell;

/// Past this many rows, a lookup is worth comparing with the others.
pub const WIDE: usize = 8;

/// Size says nothing of fan-out, so a join starts at the atom that is written first unless
/// another is this many times smaller.
const HANDICAP: usize = 4;

/// Rows that may match a lookup.
pub enum Candidates<'a> {
    Complete(&'a [Cell]),
    Growing(Slices<'a>),
    /// The host has them.
    Computed,
}

/// The relations, and the values known so far.
#[derive(Clone, Copy)]
pub struct Probe<'a, 'r> {
    pub stores: &'a [Store],
    pub registers: &'r [Cell],
}

impl<'a> Probe<'a, '_> {
    /// The usual case, kept small: the first lookup reads a complete relation, and will do.
    #[inline(always)]
    pub fn plain(self, lookups: &[Lookup]) -> Option<&'a [Cell]> {
        let first = &lookups[0];
        let Rows::Complete(sorted) = self.stores[first.relation].ordered(first.order) else {
            return None;
        };
        let cells = sorted.candidates(self.key(first));
        let is_sole = || lookups.len() == 1 && first.extremum.is_none();
        (cells.len() <= WIDE * first.stride || is_sole()).then_some(cells)
    }

    /// The first lookup if it is narrow, and otherwise the narrowest that is at hand.
    pub fn narrowest(self, lookups: &[Lookup]) -> (&Lookup, Candidates<'a>) {
        let first = &lookups[0];
        let mut best =
            (first, self.candidates(first, self.stores[first.relation].ordered(first.order)));
        if lookups.len() == 1 || best.1.cells() <= WIDE * first.stride {
            return best;
        }
        let mut fewest = visits(first, &best.1);
        for lookup in &lookups[1..] {
            let store = &self.stores[lookup.relation];
            let Some(rows) = store.ordered_if_worthwhile(lookup.order, fewest) else { continue };
            let candidates = self.candidates(lookup, rows);
            if visits(lookup, &candidates) < fewest {
                fewest = visits(lookup, &candidates);
                best = (lookup, candidates);
            }
            if fewest <= WIDE {
                break;
            }
        }
        best
    }

    /// The atom to start from: the smallest, counting an index that its next lookup lacks.
    pub fn cheapest_start(self, stage: &Stage) -> (&Lookup, Candidates<'a>) {
        let mut best = (&stage.lookups[0], Candidates::Computed);
        let mut lowest = usize::MAX;
        for lookup in &stage.lookups {
            let store = &self.stores[lookup.relation];
            let handicap = if lookup.goal == stage.lookups[0].goal { 1 } else { HANDICAP };
            let is_whole = lookup.key_len == 0 && lookup.extremum.is_none();
            if is_whole && store.len().saturating_mul(handicap) >= lowest {
                continue;
            }
            let detour = lowest.min(store.len());
            let Some(rows) = store.ordered_if_worthwhile(lookup.order, detour) else { continue };
            let candidates = self.candidates(lookup, rows);
            let mut cost = visits(lookup, &candidates).saturating_mul(handicap);
            if cost < lowest
                && let Some(next) = stage.after(lookup).lookups.first()
            {
                cost += self.stores[next.relation].rows_to_sort(next.order) / 4;
            }
            if cost < lowest {
                (lowest, best) = (cost, (lookup, candidates));
            }
        }
        best
    }

    #[inline(always)]
    fn key(self, lookup: &Lookup) -> impl Iterator<Item = Cell> {
        lookup.checks[..lookup.key_len].iter().map(|slot| self.registers[slot.register()])
    }

    #[inline]
    fn candidates(self, lookup: &Lookup, rows: &'a Rows) -> Candidates<'a> {
        match rows {
            Rows::Complete(sorted) => Candidates::Complete(sorted.candidates(self.key(lookup))),
            Rows::Growing(rows) => Candidates::Growing(
                rows.candidates(&lookup.checks[..lookup.key_len], self.registers),
            ),
            Rows::Computed => Candidates::Computed,
        }
    }
}

impl Candidates<'_> {
    fn cells(&self) -> usize {
        match self {
            Candidates::Complete(cells) => cells.len(),
            Candidates::Growing(slices) => slices.iter().map(|slice| slice.len()).sum(),
            Candidates::Computed => usize::MAX / 2,
        }
    }
}

/// The rows that a lookup is expected to visit.
fn visits(lookup: &Lookup, candidates: &Candidates<'_>) -> usize {
    let rows = candidates.cells() / lookup.stride;
    if lookup.extremum.is_some() { rows.min(WIDE + 1) } else { rows }
}
