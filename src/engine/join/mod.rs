//! Runs a plan as nested loops, with no intermediate relation. It recurses once per
//! atom of a rule, which the checker bounds.
//!
//! `scan` loops over an atom's rows, `step` does what cannot multiply matches, and `probe` finds
//! the rows. This file holds what they share.

mod probe;
mod scan;
mod step;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use self::probe::Probe;
use super::builtin::Builtins;
use super::host::{Host, Lease, Stop};
use super::plan::{Lookup, RegisterList};
use super::rows::{Pending, Store};
use crate::facts::Cell;

/// The rows that one rule may visit in one round, for each row that a relation may hold.
pub const VISITS_PER_ROW: usize = 100;
const VISITS_PER_CHECK: usize = 1024;

const USUAL_VALUES: usize = 6;
type Values = SmallVec<[Cell; USUAL_VALUES]>;

/// Work that is worth doing once. Each key starts with the address of a part of a plan.
#[derive(Default)]
struct Memos {
    /// Aggregates that took a while, by their group.
    folded: FxHashMap<(usize, Values), Option<Cell>>,
    /// The plans among those, which are few. The others are spared the search.
    folding_plans: FxHashSet<usize>,
    /// Rows sorted by the value after their key, by the address of the unsorted ones.
    by_value: FxHashMap<(usize, usize), Arc<[Cell]>>,
}

/// What an evaluation keeps from rule to rule.
pub struct Machine {
    registers: Vec<Cell>,
    builtins: Builtins,
    pub max_rows: usize,
    cancelled: Arc<AtomicBool>,
    memos: Memos,
}

impl Machine {
    pub fn new(registers: Vec<Cell>, max_rows: usize, cancelled: Arc<AtomicBool>) -> Self {
        Self {
            registers,
            builtins: Builtins::new(max_rows),
            max_rows,
            cancelled,
            memos: Memos::default(),
        }
    }

    /// One with the same constants, for another thread.
    pub fn another(&self) -> Self {
        Self::new(self.registers.clone(), self.max_rows, self.cancelled.clone())
    }
}

/// Where matches go.
pub enum Sink<'a> {
    Rows {
        pending: &'a mut Pending,
        derived: &'a mut u64,
    },
    Sum(i64),
    /// The best value so far, which a better one compares to in this way.
    Extreme(std::cmp::Ordering, Option<Cell>),
    /// Copies of the registers. The search is cut short once there are `limit`.
    Registers {
        found: &'a mut Vec<Vec<Cell>>,
        limit: usize,
    },
}

/// One run of one plan. Its methods say whether anything matched.
pub struct Join<'a, H> {
    stores: &'a [Arc<Store>],
    registers: &'a mut [Cell],
    builtins: &'a mut Builtins,
    memos: &'a mut Memos,
    host: Lease<'a, H>,
    max_rows: usize,
    cancelled: &'a AtomicBool,
    /// The rows that scans have read so far. Those of tests do not count.
    pub visits: usize,
}

impl<'a, H: Host> Join<'a, H> {
    pub fn new(stores: &'a [Arc<Store>], machine: &'a mut Machine, host: Lease<'a, H>) -> Self {
        let Machine { registers, builtins, max_rows, cancelled, memos } = machine;
        let (max_rows, visits) = (*max_rows, 0);
        Self { stores, registers, builtins, memos, host, max_rows, cancelled, visits }
    }

    #[inline(always)]
    fn visit(&mut self, rows: usize) -> Result<(), Stop> {
        self.visits += rows;
        if self.visits % VISITS_PER_CHECK < rows { self.check_budget() } else { Ok(()) }
    }

    #[cold]
    fn check_budget(&self) -> Result<(), Stop> {
        if self.visits > self.max_rows.saturating_mul(VISITS_PER_ROW) {
            return Err(Stop::TooManyVisits);
        }
        if self.cancelled.load(Ordering::Relaxed) { Err(Stop::Cancelled) } else { Ok(()) }
    }

    #[inline(always)]
    fn probe(&self) -> Probe<'a, '_> {
        Probe { stores: self.stores, registers: self.registers }
    }

    fn computed_pattern(&self, lookup: &Lookup) -> [Option<Cell>; 2] {
        let mut pattern = [None; 2];
        for slot in lookup.checks() {
            pattern[slot.position()] = Some(self.registers[slot.register()]);
        }
        pattern
    }

    fn computed_pairs(&self, lookup: &Lookup) -> Result<Vec<[Cell; 2]>, Stop> {
        let pattern = self.computed_pattern(lookup);
        self.host
            .read(|host| host.pairs(lookup.relation(), pattern, self.max_rows))
            .ok_or(Stop::TooManyRows)
    }

    #[inline(always)]
    fn emit(&mut self, yields: &RegisterList, sink: &mut Sink<'_>) -> Result<(), Stop> {
        let registers = &self.registers;
        match sink {
            Sink::Rows { pending, derived } => {
                **derived += pending.push(yields.iter().map(|register| registers[register]))?;
            }
            Sink::Sum(total) => {
                let numbers = yields.iter().filter_map(|it| number(registers[it], &self.host));
                *total = numbers.fold(*total, i64::wrapping_add);
            }
            Sink::Extreme(better, best) => {
                for value in yields.iter().map(|register| registers[register]) {
                    if best
                        .is_none_or(|best| order(value, best, self.builtins, &self.host) == *better)
                    {
                        *best = Some(value);
                    }
                }
            }
            Sink::Registers { found, limit } if found.len() >= *limit => {
                return Err(Stop::TooManyRows);
            }
            Sink::Registers { found, .. } => found.push(registers.to_vec()),
        }
        Ok(())
    }
}

// Most cells that are added up or compared are small numbers, for which the host need not be asked.

#[inline(always)]
fn number(cell: Cell, host: &Lease<'_, impl Host>) -> Option<i64> {
    cell.as_small_number().or_else(|| host.read(|host| host.symbols().as_number(cell)))
}

#[inline(always)]
fn order(
    left: Cell,
    right: Cell,
    builtins: &mut Builtins,
    host: &Lease<'_, impl Host>,
) -> std::cmp::Ordering {
    match left.as_small_number().zip(right.as_small_number()) {
        Some((left, right)) => left.cmp(&right),
        None => host.read(|host| builtins.order(left, right, host)),
    }
}
