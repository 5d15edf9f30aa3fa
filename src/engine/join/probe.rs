//! Finds the rows that a lookup may match, and chooses among the ways to go on by their number.

use std::sync::Arc;

use crate::engine::plan::{Choice, Lookup, Op, Scan, Slot, Way};
use crate::engine::rows::{FEW_ROWS, Offsets, Rows, Store, narrow};
use crate::facts::Cell;

/// Past this many rows, a lookup is worth comparing with the others.
pub const WIDE: usize = 8;

/// Size says nothing of fan-out, so a join starts at the atom that is written first unless
/// another is this many times smaller.
pub const HANDICAP: usize = 4;

/// Starting a join from a row costs as much as sorting this many.
const SORTED_PER_VISIT: usize = 4;

/// A start of up to this many rows is checked at once, since none may match.
const MOST_TO_CHECK: usize = 16;

/// Rows that may match a lookup.
pub enum Candidates<'a> {
    Complete(&'a [Cell]),
    /// In no order.
    Growing(&'a [Cell]),
    /// The host has them.
    Computed,
}

/// The relations, and the values known so far.
#[derive(Clone, Copy)]
pub struct Probe<'a, 'r> {
    pub stores: &'a [Arc<Store>],
    pub registers: &'r [Cell],
}

impl<'a> Probe<'a, '_> {
    /// The rows of the lookup's relation, in its order.
    #[inline(always)]
    pub fn rows(self, lookup: &Lookup) -> &'a Rows {
        self.stores[lookup.relation()].ordered(lookup.order)
    }

    /// The usual case, kept small: the lookup finds at most `few` of its rows, or has no rival.
    #[inline(always)]
    pub fn plain(self, lookup: &Lookup, rows: &'a Rows, few: usize) -> Option<&'a [Cell]> {
        let Rows::Complete(sorted) = rows else { return self.plain_growing(lookup, rows, few) };
        let mut cells = match lookup.lead() {
            Some(lead) => sorted.starting_with(self.registers[lead]),
            None => sorted.cells(),
        };
        if cells.len() <= FEW_ROWS * lookup.stride() {
            return Some(cells);
        }
        if !lookup.is_exact {
            cells = self.narrow(lookup, cells);
        }
        (cells.len() <= few * lookup.stride() || lookup.is_sole).then_some(cells)
    }

    #[inline(never)]
    fn plain_growing(self, lookup: &Lookup, rows: &'a Rows, few: usize) -> Option<&'a [Cell]> {
        let Rows::Growing(rows) = rows else { return None };
        let cells = rows.candidates(self.key(lookup));
        (cells.len() <= few * lookup.stride() || lookup.is_sole).then_some(cells)
    }

    #[inline(never)]
    fn narrow(self, lookup: &Lookup, cells: &'a [Cell]) -> &'a [Cell] {
        narrow(cells, lookup.stride(), self.key(lookup).skip(1))
    }

    /// The first way if it is narrow, and otherwise the narrowest that is at hand.
    pub fn narrowest(self, ways: &[Way]) -> (&Way, Candidates<'a>) {
        let first = &ways[0];
        let mut best = (first, self.candidates(&first.lookup, self.rows(&first.lookup)));
        if ways.len() == 1 || best.1.cells() <= WIDE * first.lookup.stride() {
            return best;
        }
        let mut fewest = visits(first, &best.1);
        for way @ Way { lookup, .. } in &ways[1..] {
            let store = &self.stores[lookup.relation()];
            let Some(rows) = store.ordered_if_worthwhile(lookup.order, fewest) else { continue };
            let candidates = self.candidates(lookup, rows);
            if visits(way, &candidates) < fewest {
                fewest = visits(way, &candidates);
                best = (way, candidates);
            }
            if fewest <= WIDE {
                break;
            }
        }
        best
    }

    /// The atom to start from: the smallest, counting what its next lookups find or have to sort.
    pub fn cheapest_start<'p>(self, choice: &'p Choice, rest: &[Op]) -> (&'p Way, Candidates<'a>) {
        let mut best = (&choice.ways[0], Candidates::Computed);
        let mut lowest = usize::MAX;
        for way @ Way { lookup, .. } in &choice.ways {
            let store = &self.stores[lookup.relation()];
            let handicap = if way.goal == choice.ways[0].goal { 1 } else { HANDICAP };
            let is_whole = lookup.key().is_empty() && way.extremum.is_none();
            if is_whole && store.len().saturating_mul(handicap) >= lowest {
                continue;
            }
            let detour = lowest.min(store.len());
            let Some(rows) = store.ordered_if_worthwhile(lookup.order, detour) else { continue };
            let candidates = self.candidates(lookup, rows);
            if let Candidates::Complete(cells) = candidates
                && cells.len() <= MOST_TO_CHECK * lookup.stride()
                && !self.any_agrees(lookup, cells)
            {
                return (way, Candidates::Complete(&[]));
            }
            let mut cost = visits(way, &candidates).saturating_mul(handicap);
            if cost < lowest {
                let next = choice.after(way, rest);
                cost = cost
                    .saturating_mul(self.fan_out(next))
                    .saturating_add(self.rows_to_sort(next) / SORTED_PER_VISIT);
            }
            if cost < lowest {
                (lowest, best) = (cost, (way, candidates));
            }
        }
        best
    }

    #[inline(always)]
    pub fn any_agrees(self, lookup: &Lookup, mut cells: &[Cell]) -> bool {
        while let Some((row, rest)) = cells.split_at_checked(lookup.stride()) {
            if self.agrees(lookup.later_checks(), row) {
                return true;
            }
            cells = rest;
        }
        false
    }

    #[inline(always)]
    pub fn agrees(self, slots: &[Slot], row: &[Cell]) -> bool {
        slots.iter().all(|slot| row[slot.position()] == self.registers[slot.register()])
    }

    /// If the plan goes on by looking up one of the cells that `lookup` binds: that cell's position,
    /// and what says whether the lookup will find anything. `rows` are about to be scanned.
    #[inline(never)]
    pub fn screen(self, lookup: &Lookup, rest: &[Op], rows: usize) -> Option<(usize, &'a Offsets)> {
        let (Op::Scan(Scan { access, .. }) | Op::Test { access, expected: true }) = rest.first()?
        else {
            return None;
        };
        let lead = access.lookup.lead()?;
        let slot = lookup.binds().iter().find(|slot| slot.register() == lead)?;
        let Rows::Complete(sorted) = self.rows(&access.lookup) else { return None };
        Some((slot.position(), sorted.offsets_for(rows)?))
    }

    /// How many rows must be sorted for the first scan of a plan.
    pub fn rows_to_sort(self, plan: &[Op]) -> usize {
        lookups(plan).next().map_or(0, |it| self.stores[it.relation()].rows_to_sort(it.order))
    }

    /// How many matches the first two scans of a plan are likely to make of each, as far as
    /// their indexes are at hand to tell.
    fn fan_out(self, plan: &[Op]) -> usize {
        let of_lookup = |lookup: &Lookup| {
            let store = &self.stores[lookup.relation()];
            let can_tell = lookup.key().len() == 1 && store.rows_to_sort(lookup.order) == 0;
            match can_tell.then(|| store.ordered(lookup.order)) {
                Some(Rows::Complete(sorted)) => sorted.fan_out().max(1),
                _ => 1,
            }
        };
        lookups(plan).take(2).map(of_lookup).fold(1, usize::saturating_mul)
    }

    #[inline(always)]
    fn key(self, lookup: &Lookup) -> impl ExactSizeIterator<Item = Cell> + Clone {
        lookup.key().iter().map(move |slot| self.registers[slot.register()])
    }

    #[inline]
    fn candidates(self, lookup: &Lookup, rows: &'a Rows) -> Candidates<'a> {
        match rows {
            Rows::Complete(sorted) => Candidates::Complete(sorted.candidates(self.key(lookup))),
            Rows::Growing(rows) => Candidates::Growing(rows.candidates(self.key(lookup))),
            Rows::Computed => Candidates::Computed,
        }
    }
}

fn lookups(plan: &[Op]) -> impl Iterator<Item = &Lookup> {
    plan.iter()
        .filter_map(|op| if let Op::Scan(scan) = op { Some(&scan.access.lookup) } else { None })
}

impl Candidates<'_> {
    fn cells(&self) -> usize {
        match self {
            Candidates::Complete(cells) | Candidates::Growing(cells) => cells.len(),
            Candidates::Computed => usize::MAX / 2,
        }
    }
}

/// The rows that a lookup is expected to visit.
fn visits(way: &Way, candidates: &Candidates<'_>) -> usize {
    let rows = candidates.cells() / way.lookup.stride();
    if way.extremum.is_some() { rows.min(WIDE + 1) } else { rows }
}
