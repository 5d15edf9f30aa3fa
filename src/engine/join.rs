//! Runs a plan as nested loops, with no intermediate relation. It recurses once per
//! atom of a rule, which the checker bounds.

use std::ptr;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::builtin::Builtins;
use super::probe::{Candidates, Probe, WIDE};
use super::query::Register;
use super::rows::{Pending, partition_point, split_at_cell};
use super::schedule::Task;
use super::stage::{Extremum, Lookup, Slot, Stage, Step, Target};
use super::store::Store;
use super::{Exhausted, Host};
use crate::facts::{Cell, Content};
use crate::lang::{Fold, Functor};

/// The rows that one rule may visit in one round, for each row that a relation may hold.
pub const VISITS_PER_ROW: usize = 100;
const VISITS_PER_CHECK: usize = 1024;

type Key = SmallVec<[Cell; 6]>;

/// Work that is worth doing once. Each key starts with the address of a part of a plan.
#[derive(Default)]
struct Memos {
    /// Aggregates that took a while, by their group.
    folded: FxHashMap<(usize, Key), Option<i64>>,
    /// Rows sorted by the number after their key, by the address of the unsorted ones.
    by_value: FxHashMap<(usize, usize), Rc<[Cell]>>,
}

/// What an evaluation keeps from rule to rule.
pub struct Machine {
    registers: Vec<Cell>,
    /// A buffer for a functor's.
    arguments: Vec<Cell>,
    builtins: Builtins,
    max_rows: usize,
    cancelled: Arc<AtomicBool>,
    memos: Memos,
}

impl Machine {
    pub fn new(registers: Vec<Cell>, max_rows: usize, cancelled: Arc<AtomicBool>) -> Self {
        Self {
            registers,
            arguments: Vec::new(),
            builtins: Builtins::new(max_rows),
            max_rows,
            cancelled,
            memos: Memos::default(),
        }
    }
}

/// Where matches go.
pub enum Sink<'a> {
    Rows {
        pending: &'a mut Pending,
        derived: &'a mut u64,
    },
    Fold(Fold, Option<i64>),
    /// Copies of the registers. The search is cut short once there are `limit`.
    Registers {
        found: &'a mut Vec<Vec<Cell>>,
        limit: usize,
    },
}

/// One run of one plan. Its methods say whether anything matched.
pub struct Join<'a, H> {
    stores: &'a [Store],
    registers: &'a mut [Cell],
    arguments: &'a mut Vec<Cell>,
    builtins: &'a mut Builtins,
    memos: &'a mut Memos,
    host: &'a mut H,
    max_rows: usize,
    cancelled: &'a AtomicBool,
    /// The rows read so far.
    pub visits: usize,
}

impl<'a, H: Host> Join<'a, H> {
    pub fn new(stores: &'a [Store], machine: &'a mut Machine, host: &'a mut H) -> Self {
        let Machine { registers, arguments, builtins, max_rows, cancelled, memos } = machine;
        let (max_rows, visits) = (*max_rows, 0);
        Self { stores, registers, arguments, builtins, memos, host, max_rows, cancelled, visits }
    }

    #[cold]
    fn check_budget(&self) -> Result<(), Exhausted> {
        if self.visits > self.max_rows.saturating_mul(VISITS_PER_ROW) {
            return Err(Exhausted::Visits);
        }
        if self.cancelled.load(Ordering::Relaxed) { Err(Exhausted::Patience) } else { Ok(()) }
    }

    /// Runs a plan from its start.
    #[inline(never)]
    pub fn run(&mut self, stage: &Stage, sink: &mut Sink<'_>) -> Result<bool, Exhausted> {
        self.stage(stage, sink)
    }

    /// Runs a recursive rule on the rows that its driver gained in the last round.
    pub fn scan_recent(
        &mut self,
        task: &Task,
        mut recent: &[Cell],
        sink: &mut Sink<'_>,
    ) -> Result<bool, Exhausted> {
        let (stage, lookup) = (&task.stage, &task.stage.lookups[0]);
        let sieves = task.sieves.iter().map(|&(relation, order)| (&self.stores[relation], order));
        let is_small = |(store, _): &(&Store, _)| 2 * store.len() * lookup.stride < recent.len();
        let Some((store, order)) = sieves.filter(is_small).min_by_key(|(store, _)| store.len())
        else {
            return self.scan(stage, lookup, recent, sink);
        };
        let mut matched = false;
        for key in store.leading_cells(order) {
            let (rows, later) = split_at_cell(recent, lookup.stride, key);
            recent = later;
            matched |= !rows.is_empty() && self.scan(stage, lookup, rows, sink)?;
        }
        Ok(matched)
    }

    /// Runs the rest of the plan for each of `cells` that matches one of the stage's lookups.
    #[inline(never)]
    fn scan(
        &mut self,
        stage: &Stage,
        lookup: &Lookup,
        mut cells: &[Cell],
        sink: &mut Sink<'_>,
    ) -> Result<bool, Exhausted> {
        let next = stage.after(lookup);
        let mut matched = false;
        while let Some((row, rest)) = cells.split_at_checked(lookup.stride) {
            cells = rest;
            self.visits += 1;
            if self.visits.is_multiple_of(VISITS_PER_CHECK) {
                self.check_budget()?;
            }
            if self.accept(lookup, row) && self.stage(next, sink)? {
                matched = true;
                if stage.settled {
                    break;
                }
            }
        }
        Ok(matched)
    }

    #[inline(always)]
    fn stage(&mut self, stage: &Stage, sink: &mut Sink<'_>) -> Result<bool, Exhausted> {
        for step in &stage.steps {
            if !self.step(step)? {
                return Ok(false);
            }
        }
        if stage.lookups.is_empty() {
            self.emit(&stage.yields, sink)?;
            return Ok(true);
        }
        match if stage.unconnected { None } else { self.probe().plain(&stage.lookups) } {
            Some([]) => Ok(false),
            Some(cells) => self.scan(stage, &stage.lookups[0], cells, sink),
            None => self.choose_and_scan(stage, sink),
        }
    }

    #[inline(never)]
    fn choose_and_scan(&mut self, stage: &Stage, sink: &mut Sink<'_>) -> Result<bool, Exhausted> {
        let (lookup, candidates) = if stage.unconnected {
            self.probe().cheapest_start(stage)
        } else {
            self.probe().narrowest(&stage.lookups)
        };
        match (&candidates, &lookup.extremum) {
            // Only a wide range is sure to hold just the key's rows.
            (Candidates::Complete(cells), Some(extremum)) if cells.len() > WIDE * lookup.stride => {
                self.scan_to_extremum(stage, lookup, extremum, cells, sink)
            }
            (Candidates::Complete(cells), _) => self.scan(stage, lookup, cells, sink),
            (Candidates::Growing(slices), _) => {
                let mut matched = false;
                for cells in slices {
                    matched |= self.scan(stage, lookup, cells, sink)?;
                    if matched && stage.settled {
                        break;
                    }
                }
                Ok(matched)
            }
            (Candidates::Computed, _) => {
                let pairs = self.computed_pairs(lookup)?;
                self.scan(stage, lookup, pairs.as_flattened(), sink)
            }
        }
    }

    /// Like [`Self::scan`], but stops at the best row that matches.
    fn scan_to_extremum(
        &mut self,
        stage: &Stage,
        lookup: &Lookup,
        extremum: &Extremum,
        cells: &[Cell],
        sink: &mut Sink<'_>,
    ) -> Result<bool, Exhausted> {
        let Lookup { stride, key_len, .. } = *lookup;
        let symbols = self.host.symbols();
        let value = |row: &[Cell]| symbols.as_number(row[key_len]);
        // Only small numbers sort by value. Wide ones come before them, in no useful order.
        let copy = matches!(cells[key_len].content(), Content::WideNumber(_)).then(|| {
            let sorted =
                self.memos.by_value.entry((ptr::from_ref(lookup).addr(), cells.as_ptr().addr()));
            Rc::clone(sorted.or_insert_with(|| {
                let mut rows: Vec<&[Cell]> = cells.chunks_exact(stride).collect();
                rows.sort_by_key(|row| value(row));
                rows.concat().into()
            }))
        });
        let mut cells = copy.as_deref().unwrap_or(cells);
        if let Some(from) =
            extremum.from.map(|register| symbols.as_number(self.registers[register]))
        {
            let is_below = |row: usize| {
                let value = value(&cells[row * stride..]);
                value < from || value == from && !extremum.ascending
            };
            let (below, above) =
                cells.split_at(partition_point(cells.len() / stride, is_below) * stride);
            cells = if extremum.ascending { above } else { below };
        }
        let mut rows = cells.chunks_exact(stride);
        while let Some(row) = if extremum.ascending { rows.next() } else { rows.next_back() } {
            if self.scan(stage, lookup, row, sink)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn accept(&mut self, lookup: &Lookup, row: &[Cell]) -> bool {
        if !self.agrees(&lookup.checks, row) {
            return false;
        }
        for slot in &lookup.binds {
            self.registers[slot.register()] = row[slot.position()];
        }
        self.agrees(&lookup.repeats, row)
    }

    #[inline(always)]
    fn agrees(&self, slots: &[Slot], row: &[Cell]) -> bool {
        slots.iter().all(|slot| row[slot.position()] == self.registers[slot.register()])
    }

    #[inline(always)]
    fn probe(&self) -> Probe<'a, '_> {
        Probe { stores: self.stores, registers: self.registers }
    }

    fn computed_pattern(&self, lookup: &Lookup) -> [Option<Cell>; 2] {
        let mut pattern = [None; 2];
        for slot in &lookup.checks {
            pattern[slot.position()] = Some(self.registers[slot.register()]);
        }
        pattern
    }

    fn computed_pairs(&self, lookup: &Lookup) -> Result<Vec<[Cell; 2]>, Exhausted> {
        let pattern = self.computed_pattern(lookup);
        self.host.pairs(lookup.relation, pattern, self.max_rows).ok_or(Exhausted::Rows)
    }

    #[inline(always)]
    fn step(&mut self, step: &Step) -> Result<bool, Exhausted> {
        let (value, target) = match *step {
            Step::Test { ref lookups, expected } => return Ok(self.exists(lookups)? == expected),
            Step::Compare(left, comparison, right) => {
                let Self { registers, builtins, host, .. } = self;
                return Ok(builtins.compare(registers[left], comparison, registers[right], *host));
            }
            Step::Copy { from, to } => (Some(self.registers[from]), Target::Bind(to)),
            Step::Call { functor, ref arguments, result } => {
                (self.call(functor, arguments)?, result)
            }
            Step::Aggregate { fold, ref stage, ref group, result } => {
                let number = self.fold(fold, stage, group)?;
                (number.map(|number| self.host.symbols_mut().number(number)), result)
            }
        };
        let Some(value) = value else { return Ok(false) };
        match target {
            Target::Bind(register) => self.registers[register] = value,
            Target::Check(register) => return Ok(self.registers[register] == value),
            Target::Discard => {}
        }
        Ok(true)
    }

    #[inline(always)]
    fn exists(&self, lookups: &[Lookup]) -> Result<bool, Exhausted> {
        match self.probe().plain(lookups) {
            Some(cells) => Ok(self.any_agrees(&lookups[0], cells)),
            None => self.choose_and_test(lookups),
        }
    }

    #[inline(never)]
    fn choose_and_test(&self, lookups: &[Lookup]) -> Result<bool, Exhausted> {
        let (lookup, candidates) = self.probe().narrowest(lookups);
        Ok(match &candidates {
            Candidates::Complete(cells) => self.any_agrees(lookup, cells),
            Candidates::Growing(slices) => {
                slices.iter().any(|cells| self.any_agrees(lookup, cells))
            }
            Candidates::Computed => match self.computed_pattern(lookup) {
                [Some(first), Some(second)] => self.host.holds(lookup.relation, [first, second]),
                _ => !self.computed_pairs(lookup)?.is_empty(),
            },
        })
    }

    #[inline(always)]
    fn any_agrees(&self, lookup: &Lookup, mut cells: &[Cell]) -> bool {
        while let Some((row, rest)) = cells.split_at_checked(lookup.stride) {
            if self.agrees(&lookup.checks, row) {
                return true;
            }
            cells = rest;
        }
        false
    }

    #[inline(never)]
    fn call(
        &mut self,
        functor: Functor,
        arguments: &[Register],
    ) -> Result<Option<Cell>, Exhausted> {
        self.arguments.clear();
        self.arguments.extend(arguments.iter().map(|&register| self.registers[register]));
        match functor {
            Functor::Builtin(builtin) => self.builtins.call(builtin, self.arguments, self.host),
            Functor::Declared(functor) => Ok(self.host.call(functor, self.arguments)),
        }
    }

    #[inline(never)]
    fn fold(
        &mut self,
        fold: Fold,
        stage: &Stage,
        group: &[Register],
    ) -> Result<Option<i64>, Exhausted> {
        let key = (
            ptr::from_ref(stage).addr(),
            group.iter().map(|&register| self.registers[register]).collect(),
        );
        if let Some(&known) = self.memos.folded.get(&key) {
            return Ok(known);
        }
        let before = self.visits;
        let mut sink = Sink::Fold(fold, matches!(fold, Fold::Count | Fold::Sum).then_some(0));
        self.run(stage, &mut sink)?;
        let Sink::Fold(_, total) = sink else { return Ok(None) };
        if self.visits - before > 2 * WIDE {
            self.memos.folded.insert(key, total);
        }
        Ok(total)
    }

    #[inline(always)]
    fn emit(&mut self, yields: &[Register], sink: &mut Sink<'_>) -> Result<(), Exhausted> {
        let registers = &self.registers;
        match sink {
            Sink::Rows { pending, derived } => {
                **derived += 1;
                pending.push(yields.iter().map(|&register| registers[register]))?;
            }
            Sink::Fold(fold, total) => {
                let value = self.host.symbols().as_number(registers[yields[0]]);
                *total = match (*total, value, fold) {
                    (Some(total), Some(value), Fold::Min) => Some(total.min(value)),
                    (Some(total), Some(value), Fold::Max) => Some(total.max(value)),
                    (Some(total), Some(value), _) => Some(total.wrapping_add(value)),
                    (total, value, _) => total.or(value),
                };
            }
            Sink::Registers { found, limit } if found.len() >= *limit => {
                return Err(Exhausted::Rows);
            }
            Sink::Registers { found, .. } => found.push(registers.to_vec()),
        }
        Ok(())
    }
}
