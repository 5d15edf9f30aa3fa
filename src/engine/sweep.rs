//! Runs a plan on a batch of partial matches at once: each step is a tight loop over the batch.
//!
//! It follows the likeliest lookups. A lane for which that is too wide, and whatever else is
//! irregular, goes back to `join`, which works on one match at a time and can choose its way.

use std::slice;

use smallvec::SmallVec;

use super::directory::with_runs;
use super::join::{Join, Sink};
use super::lanes::{ALL_LANES, Batch, Columns, LANES, Lane, retain};
use super::op::{Access, Lookup, Op, RegisterList, Scan, Step, Target};
use super::probe::WIDE;
use super::query::{Register, Registers};
use super::search::{Search, Sought, Source};
use super::store::Rows;
use super::{Exhausted, Host};
use crate::facts::Cell;
use crate::lang::{Comparison, Functor};

/// Room for sweeps, which is kept from module to module.
#[derive(Default)]
pub struct Workspace {
    // Boxed, because taking one must not copy it.
    #[allow(clippy::vec_box)]
    searches: Vec<Box<Search>>,
    columns: Vec<Box<Columns>>,
}

impl Workspace {
    fn search(&mut self) -> Box<Search> {
        self.searches.pop().unwrap_or_else(new_search)
    }

    fn columns(&mut self) -> Box<Columns> {
        self.columns.pop().unwrap_or_else(new_columns)
    }
}

// These are large, and must stay out of their callers' stack frames.
#[cold]
#[inline(never)]
fn new_search() -> Box<Search> {
    Box::default()
}

#[cold]
#[inline(never)]
fn new_columns() -> Box<Columns> {
    Box::new(std::array::from_fn(|_| std::array::from_fn(|_| Default::default())))
}

/// Rows of one lookup, each paired with a lane.
struct Found<'a> {
    lookup: &'a Lookup,
    cells: &'a [Cell],
    lanes: &'a mut [Lane],
    rows: &'a [u32],
}

impl<H: Host> Join<'_, H> {
    /// Does what [`Self::scan`] does, but does not stop at a match.
    #[inline(never)]
    pub(super) fn sweep(
        &mut self,
        lookup: &Lookup,
        cells: &[Cell],
        rest: &[Op],
        sink: &mut Sink<'_>,
    ) -> Result<bool, Exhausted> {
        let (mut search, columns) = (self.workspace.search(), self.workspace.columns());
        let batch = Batch { columns: &columns, varying: Registers::NONE };
        let mut matched = false;
        for cells in cells.chunks(LANES * lookup.stride()) {
            let visits = search.pairs.start_with_all(cells.len() / lookup.stride());
            self.visit(visits)?;
            let sought = Sought { lookup, batch, registers: self.registers };
            let (lanes, rows) = search.pairs.take_checked(cells, sought, 0);
            matched |= self.bind(batch, Found { lookup, cells, lanes, rows }, rest, sink)?;
        }
        self.workspace.searches.push(search);
        self.workspace.columns.push(columns);
        Ok(matched)
    }

    /// Binds the lookup's variables in lanes that have one row each, and runs the rest of the plan.
    #[inline(never)]
    fn bind(
        &mut self,
        mut batch: Batch<'_>,
        Found { lookup, cells, mut lanes, rows }: Found<'_>,
        mut plan: &[Op],
        sink: &mut Sink<'_>,
    ) -> Result<bool, Exhausted> {
        let stride = lookup.stride();
        for slot in lookup.binds() {
            let (column, cells) = (&batch.columns[slot.register()], &cells[slot.position()..]);
            for (&lane, &row) in lanes.iter().zip(rows) {
                column[usize::from(lane)].set(cells[row as usize * stride]);
            }
            batch.varying.add(slot.register());
        }
        while let ([op, rest @ ..], false) = (plan, lanes.is_empty()) {
            match op {
                Op::Step(step) => lanes = self.sweep_step(step, &mut batch, lanes)?,
                Op::Scan(scan) => return self.sweep_scan(scan, batch, lanes, rest, sink),
                Op::Yield(yields) => {
                    return self.emit_all(yields, batch, lanes, sink).map(|()| true);
                }
            }
            plan = rest;
        }
        Ok(false)
    }

    #[inline(always)]
    fn sweep_scan(
        &mut self,
        scan: &Scan,
        mut batch: Batch<'_>,
        lanes: &mut [Lane],
        rest: &[Op],
        sink: &mut Sink<'_>,
    ) -> Result<bool, Exhausted> {
        let lookup = &scan.access.lookup;
        // A settled scan wants one match, so rows past the first may be wasted on it.
        let limit = match (scan.settled, lookup.is_sole) {
            (true, _) => 1,
            (false, true) => u32::MAX,
            (false, false) => WIDE as u32,
        };
        batch.varying = batch.varying & scan.needs;
        let mut search = self.workspace.search();
        let mut matched = false;
        if scan.unconnected {
            search.wide.extend_from_slice(lanes);
        } else {
            self.search(&mut search, lookup, batch, lanes, limit, |join, found| {
                matched |= join.spread(batch, found, rest, sink)?;
                Ok(())
            })?;
        }
        for lane in search.wide.drain(..) {
            batch.load(lane, Registers::ALL, self.registers);
            matched |= self.choose_and_scan(scan, rest, sink)?;
        }
        self.workspace.searches.push(search);
        Ok(matched)
    }

    /// Gives each pair a lane of its own, in a new batch if some share one.
    #[inline(always)]
    fn spread(
        &mut self,
        batch: Batch<'_>,
        found: Found<'_>,
        rest: &[Op],
        sink: &mut Sink<'_>,
    ) -> Result<bool, Exhausted> {
        let lanes = &*found.lanes;
        if lanes.iter().zip(&lanes[1..]).fold(true, |all, (one, next)| all & (one != next)) {
            return self.bind(batch, found, rest, sink);
        }
        let columns = self.workspace.columns();
        for register in batch.varying {
            for (copy, &lane) in columns[register].iter().zip(lanes) {
                copy.set(batch.columns[register][usize::from(lane)].get());
            }
        }
        found.lanes.copy_from_slice(&ALL_LANES[..found.lanes.len()]);
        let matched = self.bind(Batch { columns: &columns, ..batch }, found, rest, sink)?;
        self.workspace.columns.push(columns);
        Ok(matched)
    }

    /// Hands `accept` the rows that match, but leaves in `search.wide` the lanes that it gives up on.
    #[inline(always)]
    fn search(
        &mut self,
        search: &mut Search,
        lookup: &Lookup,
        batch: Batch<'_>,
        mut lanes: &mut [Lane],
        limit: u32,
        mut accept: impl FnMut(&mut Self, Found<'_>) -> Result<(), Exhausted>,
    ) -> Result<(), Exhausted> {
        let is_plain = !lookup.key().is_empty() && lookup.repeats().is_empty();
        let (batches, one, several);
        let sources = match self.stores[lookup.relation()].ordered(lookup.order) {
            Rows::Complete(sorted) if is_plain => {
                one = Source { cells: sorted.cells(), directory: sorted.directory(lanes.len()) };
                slice::from_ref(&one)
            }
            Rows::Growing(rows) if is_plain => {
                batches = rows.candidates(&[], &[]);
                let sources = batches.iter().map(|&cells| Source { cells, directory: None });
                several = sources.collect::<SmallVec<[_; 4]>>();
                &several
            }
            _ => {
                search.wide.extend_from_slice(lanes);
                &[]
            }
        };
        for &source in sources {
            if !search.wide.is_empty() {
                lanes = retain(lanes, |lane| !search.wide.contains(&lane));
            }
            search.start(source, Sought { lookup, batch, registers: self.registers }, lanes, limit);
            while let visits @ 1.. = search.next_pairs() {
                self.visit(visits)?;
                let sought = Sought { lookup, batch, registers: self.registers };
                let (lanes, rows) = search.pairs.take_checked(source.cells, sought, 1);
                if !lanes.is_empty() {
                    accept(self, Found { lookup, cells: source.cells, lanes, rows })?;
                }
            }
        }
        Ok(())
    }

    /// The lanes that pass a step.
    #[inline(always)]
    fn sweep_step<'l>(
        &mut self,
        step: &Step,
        batch: &mut Batch<'_>,
        lanes: &'l mut [Lane],
    ) -> Result<&'l mut [Lane], Exhausted> {
        match *step {
            Step::Test { ref access, expected } => self.test_all(access, expected, *batch, lanes),
            Step::Compare(left, comparison @ (Comparison::Equal | Comparison::NotEqual), right) => {
                let [left, right] = [left, right].map(|it| batch.operand(it, self.registers));
                let expected = comparison == Comparison::Equal;
                Ok(retain(lanes, |lane| (left.at(lane) == right.at(lane)) == expected))
            }
            Step::Compare(left, comparison, right) => {
                let [left, right] = [left, right].map(|it| batch.operand(it, self.registers));
                let Self { builtins, host, .. } = self;
                Ok(retain(lanes, |it| {
                    builtins.compare(left.at(it), comparison, right.at(it), *host)
                }))
            }
            Step::Copy { from, to } => {
                let (values, column) = (batch.operand(from, self.registers), &batch.columns[to]);
                lanes.iter().for_each(|&lane| column[usize::from(lane)].set(values.at(lane)));
                batch.varying.add(to);
                Ok(lanes)
            }
            Step::Call { functor, ref arguments, result } => {
                self.call_for_each(functor, arguments, result, batch, lanes)
            }
            Step::Aggregate { fold, ref plan, ref group, result } => {
                let inputs = *batch;
                self.compute(result, batch, lanes, |join, lane| {
                    inputs.load(lane, Registers::of(group.iter()), join.registers);
                    join.aggregate(fold, plan, group)
                })
            }
        }
    }

    #[inline(never)]
    fn call_for_each<'l>(
        &mut self,
        functor: Functor,
        arguments: &RegisterList,
        result: Target,
        batch: &mut Batch<'_>,
        lanes: &'l mut [Lane],
    ) -> Result<&'l mut [Lane], Exhausted> {
        let (mut operands, mut cells) = (SmallVec::<[_; 6]>::new(), SmallVec::<[_; 6]>::new());
        for register in arguments.iter() {
            operands.push(batch.operand(register, self.registers));
            cells.push(Cell::default());
        }
        let (operands, cells) = (&operands[..], &mut cells[..]);
        self.compute(result, batch, lanes, |join, lane| {
            cells.iter_mut().zip(operands).for_each(|(cell, operand)| *cell = operand.at(lane));
            join.call(functor, cells)
        })
    }

    /// The lanes that have a value, and one that the target accepts.
    #[inline(always)]
    fn compute<'l>(
        &mut self,
        target: Target,
        batch: &mut Batch<'_>,
        lanes: &'l mut [Lane],
        mut value_in: impl FnMut(&mut Self, Lane) -> Result<Option<Cell>, Exhausted>,
    ) -> Result<&'l mut [Lane], Exhausted> {
        let mut kept = 0;
        for next in 0..lanes.len() {
            let lane = lanes[next];
            let Some(value) = value_in(self, lane)? else { continue };
            lanes[kept] = lane;
            kept += usize::from(match target {
                Target::Bind(register) => {
                    batch.columns[register as usize][usize::from(lane)].set(value);
                    true
                }
                Target::Check(register) => {
                    batch.operand(register as Register, self.registers).at(lane) == value
                }
                Target::Discard => true,
            });
        }
        if let Target::Bind(register) = target {
            batch.varying.add(register as Register);
        }
        Ok(&mut lanes[..kept])
    }

    #[inline(never)]
    fn test_all<'l>(
        &mut self,
        access: &Access,
        expected: bool,
        batch: Batch<'_>,
        lanes: &'l mut [Lane],
    ) -> Result<&'l mut [Lane], Exhausted> {
        let lookup = &access.lookup;
        let store = &self.stores[lookup.relation()];
        if store.len() == 0 {
            return Ok(if expected { &mut [] } else { lanes });
        }
        if let ([key], [_]) = (lookup.checks(), lookup.key())
            && let Rows::Complete(sorted) = store.ordered(lookup.order)
            && let Some(directory) = sorted.directory(lanes.len())
        {
            let keys = batch.operand(key.register(), self.registers);
            return Ok(
                with_runs!(directory, runs => retain(lanes, |it| runs.has(keys.at(it)) == expected)),
            );
        }
        let mut holds = [false; LANES];
        let mut search = self.workspace.search();
        // The search drops lanes from what it is given.
        let mut copy = [0; LANES];
        let copy = &mut copy[..lanes.len()];
        copy.copy_from_slice(lanes);
        self.search(&mut search, lookup, batch, copy, WIDE as u32, |_, found| {
            found.lanes.iter().for_each(|&lane| holds[usize::from(lane)] = true);
            Ok(())
        })?;
        for lane in search.wide.drain(..) {
            batch.load(lane, Registers::ALL, self.registers);
            holds[usize::from(lane)] = self.exists(access)?;
        }
        self.workspace.searches.push(search);
        Ok(retain(lanes, |lane| holds[usize::from(lane)] == expected))
    }

    #[inline(always)]
    fn emit_all(
        &mut self,
        yields: &RegisterList,
        batch: Batch<'_>,
        lanes: &[Lane],
        sink: &mut Sink<'_>,
    ) -> Result<(), Exhausted> {
        let Sink::Rows { pending, derived } = sink else {
            return lanes.iter().try_for_each(|&lane| {
                batch.load(lane, Registers::ALL, self.registers);
                self.emit(yields, sink)
            });
        };
        **derived += lanes.len() as u64;
        pending.push_rows(lanes.len(), |cells, stride| {
            for (position, register) in yields.iter().enumerate() {
                let values = batch.operand(register, self.registers);
                for (row, &lane) in lanes.iter().enumerate() {
                    cells[row * stride + position] = values.at(lane);
                }
            }
        })
    }
}
