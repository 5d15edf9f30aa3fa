//! Runs a plan as nested loops, with no intermediate relation. It recurses once per
//! atom of a rule, which the checker bounds.

use std::ptr;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::builtin::Builtins;
use super::op::{Access, Extremum, Lookup, Op, RegisterList, Scan, Step, Target};
use super::probe::{Candidates, Probe, WIDE};
use super::rows::{Pending, partition_point, split_at_cell};
use super::store::{Order, Store};
use super::sweep::Workspace;
use super::{Exhausted, Host};
use crate::facts::{Cell, Content};
use crate::lang::{Fold, Functor, RelationId};

/// The rows that one rule may visit in one round, for each row that a relation may hold.
pub const VISITS_PER_ROW: usize = 100;
const VISITS_PER_CHECK: usize = 1024;
/// Fewer rows than this are not worth a batch.
const FEWEST_TO_SWEEP: usize = 4;

/// With no more rows than this to start from, it is not worth looking for a better start.
const SMALL_START: usize = 16;

/// An aggregate that visits more rows than this is not worked out twice.
const WORTH_REMEMBERING: usize = 32;

type Values = SmallVec<[Cell; 6]>;

/// Work that is worth doing once. Each key starts with the address of a part of a plan.
#[derive(Default)]
struct Memos {
    /// Aggregates that took a while, by their group.
    folded: FxHashMap<(usize, Values), Option<Cell>>,
    /// Rows sorted by the number after their key, by the address of the unsorted ones.
    by_value: FxHashMap<(usize, usize), Rc<[Cell]>>,
}

/// What an evaluation keeps from rule to rule.
pub struct Machine<'w> {
    workspace: &'w mut Workspace,
    registers: Vec<Cell>,
    builtins: Builtins,
    max_rows: usize,
    cancelled: Arc<AtomicBool>,
    memos: Memos,
}

impl<'w> Machine<'w> {
    pub fn new(
        workspace: &'w mut Workspace,
        registers: Vec<Cell>,
        max_rows: usize,
        cancelled: Arc<AtomicBool>,
    ) -> Self {
        Self {
            workspace,
            registers,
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
    pub(super) stores: &'a [Store],
    pub(super) workspace: &'a mut Workspace,
    pub(super) registers: &'a mut [Cell],
    pub(super) builtins: &'a mut Builtins,
    memos: &'a mut Memos,
    pub(super) host: &'a mut H,
    max_rows: usize,
    cancelled: &'a AtomicBool,
    /// The rows read so far.
    pub visits: usize,
}

impl<'a, H: Host> Join<'a, H> {
    pub fn new(stores: &'a [Store], machine: &'a mut Machine<'_>, host: &'a mut H) -> Self {
        let Machine { workspace, registers, builtins, max_rows, cancelled, memos } = machine;
        let (max_rows, visits) = (*max_rows, 0);
        Self { stores, workspace, registers, builtins, memos, host, max_rows, cancelled, visits }
    }

    #[inline(always)]
    pub(super) fn visit(&mut self, rows: usize) -> Result<(), Exhausted> {
        self.visits += rows;
        if self.visits % VISITS_PER_CHECK < rows { self.check_budget() } else { Ok(()) }
    }

    #[cold]
    fn check_budget(&self) -> Result<(), Exhausted> {
        if self.visits > self.max_rows.saturating_mul(VISITS_PER_ROW) {
            return Err(Exhausted::Visits);
        }
        if self.cancelled.load(Ordering::Relaxed) { Err(Exhausted::Patience) } else { Ok(()) }
    }

    #[inline(never)]
    pub fn run(&mut self, plan: &[Op], sink: &mut Sink<'_>) -> Result<bool, Exhausted> {
        self.go_on(plan, sink)
    }

    /// Runs a recursive rule on the rows that its driver gained in the last round. Each of
    /// `sieves` must hold the first cell of such a row, so a small one says which are worth reading.
    pub fn scan_recent(
        &mut self,
        plan: &[Op],
        sieves: &[(RelationId, Order)],
        mut recent: &[Cell],
        sink: &mut Sink<'_>,
    ) -> Result<bool, Exhausted> {
        let [Op::Scan(scan), rest @ ..] = plan else { unreachable!("it starts at its driver") };
        let (lookup, stride) = (&scan.access.lookup, scan.access.lookup.stride());
        let sieves = if recent.len() > SMALL_START * stride { sieves } else { &[] };
        let sieves = sieves.iter().map(|&(relation, order)| (&self.stores[relation], order));
        let is_small = |(store, _): &(&Store, _)| 8 * store.len() * stride < recent.len();
        let Some((store, order)) = sieves.filter(is_small).min_by_key(|(store, _)| store.len())
        else {
            return self.scan(scan, lookup, recent, rest, sink);
        };
        let mut matched = false;
        for key in store.leading_cells(order) {
            let (rows, later) = split_at_cell(recent, stride, key);
            recent = later;
            matched |= !rows.is_empty() && self.scan(scan, lookup, rows, rest, sink)?;
        }
        Ok(matched)
    }

    /// Runs the `rest` of a plan for each of `cells` that matches one of the scan's lookups.
    #[inline(never)]
    fn scan(
        &mut self,
        scan: &Scan,
        lookup: &Lookup,
        mut cells: &[Cell],
        rest: &[Op],
        sink: &mut Sink<'_>,
    ) -> Result<bool, Exhausted> {
        if cells.len() >= FEWEST_TO_SWEEP * lookup.stride()
            && scan.may_sweep
            && lookup.repeats().is_empty()
            && !matches!(sink, Sink::Registers { .. })
        {
            return self.sweep(lookup, cells, rest, sink);
        }
        let mut matched = false;
        while let Some((row, later)) = cells.split_at_checked(lookup.stride()) {
            cells = later;
            self.visit(1)?;
            if self.accept(lookup, row) && self.go_on(rest, sink)? {
                matched = true;
                if scan.settled {
                    break;
                }
            }
        }
        Ok(matched)
    }

    #[inline(always)]
    fn go_on(&mut self, mut plan: &[Op], sink: &mut Sink<'_>) -> Result<bool, Exhausted> {
        while let [op, rest @ ..] = plan {
            match op {
                Op::Step(step) if self.step(step)? => plan = rest,
                Op::Step(_) => break,
                Op::Yield(yields) => return self.emit(yields, sink).map(|()| true),
                Op::Scan(scan) => {
                    let lookup = &scan.access.lookup;
                    let cells = match scan.unconnected {
                        true => self.small_start(lookup, rest),
                        false => self.probe().plain(lookup, WIDE),
                    };
                    return match cells {
                        Some([]) => Ok(false),
                        Some(cells) => self.scan(scan, lookup, cells, rest, sink),
                        None => self.choose_and_scan(scan, rest, sink),
                    };
                }
            }
        }
        Ok(false)
    }

    /// The rows of the likeliest start, if no other can be much better.
    #[inline(never)]
    fn small_start(&self, lookup: &Lookup, rest: &[Op]) -> Option<&'a [Cell]> {
        let probe = self.probe();
        let is_ready = self.stores[lookup.relation()].rows_to_sort(lookup.order) == 0
            && (lookup.is_sole || probe.rows_to_sort(rest) <= 4 * SMALL_START);
        if is_ready { probe.plain(lookup, SMALL_START) } else { None }
    }

    #[inline(never)]
    pub(super) fn choose_and_scan(
        &mut self,
        scan: &Scan,
        rest: &[Op],
        sink: &mut Sink<'_>,
    ) -> Result<bool, Exhausted> {
        let choice = &*scan.access.choice;
        let (way, candidates) = if scan.unconnected {
            self.probe().cheapest_start(choice, rest)
        } else {
            self.probe().narrowest(&choice.ways)
        };
        let (lookup, rest) = (&way.lookup, choice.after(way, rest));
        match (&candidates, &way.extremum) {
            // Only a wide range is sure to hold just the key's rows.
            (Candidates::Complete(cells), Some(extremum))
                if cells.len() > WIDE * lookup.stride() =>
            {
                self.scan_to_extremum(scan, lookup, extremum, cells, rest, sink)
            }
            (Candidates::Complete(cells), _) => self.scan(scan, lookup, cells, rest, sink),
            (Candidates::Growing(slices), _) => {
                let mut matched = false;
                for cells in slices {
                    matched |= self.scan(scan, lookup, cells, rest, sink)?;
                    if matched && scan.settled {
                        break;
                    }
                }
                Ok(matched)
            }
            (Candidates::Computed, _) => {
                let pairs = self.computed_pairs(lookup)?;
                self.scan(scan, lookup, pairs.as_flattened(), rest, sink)
            }
        }
    }

    /// Like [`Self::scan`], but stops at the best row that matches.
    fn scan_to_extremum(
        &mut self,
        scan: &Scan,
        lookup: &Lookup,
        extremum: &Extremum,
        cells: &[Cell],
        rest: &[Op],
        sink: &mut Sink<'_>,
    ) -> Result<bool, Exhausted> {
        let (stride, key_len) = (lookup.stride(), lookup.key().len());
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
            if self.scan(scan, lookup, row, rest, sink)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn accept(&mut self, lookup: &Lookup, row: &[Cell]) -> bool {
        if !self.probe().agrees(lookup.checks(), row) {
            return false;
        }
        for slot in lookup.binds() {
            self.registers[slot.register()] = row[slot.position()];
        }
        self.probe().agrees(lookup.repeats(), row)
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

    fn computed_pairs(&self, lookup: &Lookup) -> Result<Vec<[Cell; 2]>, Exhausted> {
        let pattern = self.computed_pattern(lookup);
        self.host.pairs(lookup.relation(), pattern, self.max_rows).ok_or(Exhausted::Rows)
    }

    #[inline(always)]
    fn step(&mut self, step: &Step) -> Result<bool, Exhausted> {
        let (value, target) = match *step {
            Step::Test { ref access, expected } => return Ok(self.exists(access)? == expected),
            Step::Compare(left, comparison, right) => {
                let Self { registers, builtins, host, .. } = self;
                return Ok(builtins.compare(registers[left], comparison, registers[right], *host));
            }
            Step::Copy { from, to } => (Some(self.registers[from]), Target::Bind(to as u32)),
            Step::Call { functor, ref arguments, result } => {
                (self.call_on_registers(functor, arguments)?, result)
            }
            Step::Aggregate { fold, ref plan, ref group, result } => {
                (self.aggregate(fold, plan, group)?, result)
            }
        };
        let Some(value) = value else { return Ok(false) };
        match target {
            Target::Bind(register) => self.registers[register as usize] = value,
            Target::Check(register) => return Ok(self.registers[register as usize] == value),
            Target::Discard => {}
        }
        Ok(true)
    }

    #[inline(always)]
    pub(super) fn exists(&self, access: &Access) -> Result<bool, Exhausted> {
        match self.probe().plain(&access.lookup, WIDE) {
            Some(cells) => Ok(self.probe().any_agrees(&access.lookup, cells)),
            None => self.choose_and_test(access),
        }
    }

    #[inline(never)]
    fn choose_and_test(&self, access: &Access) -> Result<bool, Exhausted> {
        let (way, candidates) = self.probe().narrowest(&access.choice.ways);
        let lookup = &way.lookup;
        Ok(match &candidates {
            Candidates::Complete(cells) => self.probe().any_agrees(lookup, cells),
            Candidates::Growing(slices) => {
                slices.iter().any(|cells| self.probe().any_agrees(lookup, cells))
            }
            Candidates::Computed => match self.computed_pattern(lookup) {
                [Some(first), Some(second)] => self.host.holds(lookup.relation(), [first, second]),
                _ => !self.computed_pairs(lookup)?.is_empty(),
            },
        })
    }

    #[inline(never)]
    fn call_on_registers(
        &mut self,
        functor: Functor,
        arguments: &RegisterList,
    ) -> Result<Option<Cell>, Exhausted> {
        self.call(functor, &self.values(arguments))
    }

    #[inline(always)]
    pub(super) fn call(
        &mut self,
        functor: Functor,
        on: &[Cell],
    ) -> Result<Option<Cell>, Exhausted> {
        match functor {
            Functor::Builtin(builtin) => self.builtins.call(builtin, on, self.host),
            Functor::Declared(functor) => Ok(self.host.call(functor, on)),
        }
    }

    #[inline(always)]
    fn values(&self, registers: &RegisterList) -> Values {
        let mut values = Values::new();
        registers.iter().for_each(|register| values.push(self.registers[register]));
        values
    }

    #[inline(never)]
    pub(super) fn aggregate(
        &mut self,
        fold: Fold,
        plan: &[Op],
        group: &RegisterList,
    ) -> Result<Option<Cell>, Exhausted> {
        let key = |join: &Self| (plan.as_ptr().addr(), join.values(group));
        if !self.memos.folded.is_empty()
            && let Some(&known) = self.memos.folded.get(&key(self))
        {
            return Ok(known);
        }
        let before = self.visits;
        let mut sink = Sink::Fold(fold, matches!(fold, Fold::Count | Fold::Sum).then_some(0));
        self.run(plan, &mut sink)?;
        let Sink::Fold(_, total) = sink else { return Ok(None) };
        let total = total.map(|number| self.host.symbols_mut().number(number));
        if self.visits - before > WORTH_REMEMBERING {
            self.memos.folded.insert(key(self), total);
        }
        Ok(total)
    }

    #[inline(always)]
    pub(super) fn emit(
        &mut self,
        yields: &RegisterList,
        sink: &mut Sink<'_>,
    ) -> Result<(), Exhausted> {
        let registers = &self.registers;
        match sink {
            Sink::Rows { pending, derived } => {
                **derived += pending.push(yields.iter().map(|register| registers[register]))?;
            }
            Sink::Fold(fold, total) => {
                let value = yields
                    .iter()
                    .next()
                    .and_then(|it| self.host.symbols().as_number(registers[it]));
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
