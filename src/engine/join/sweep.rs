//! Runs a plan on a batch of partial matches at once, in tight loops that rarely branch.
//!
//! It follows the likeliest lookups. A lane for which one finds too many rows, and whatever else
//! is irregular, goes back to `scan`, which can choose another way.

use std::slice;

use smallvec::SmallVec;

use super::lanes::{ALL_LANES, Batch, LANES, Lane, retain};
use super::search::{Search, Sought, Source};
use super::{Join, Sink};
use crate::engine::op::{Lookup, Op, RegisterList, Scan};
use crate::engine::probe::WIDE;
use crate::engine::query::Registers;
use crate::engine::store::Rows;
use crate::engine::{Exhausted, Host};
use crate::facts::Cell;

/// Rows of one lookup, each paired with a lane.
pub(super) struct Found<'a> {
    lookup: &'a Lookup,
    cells: &'a [Cell],
    pub lanes: &'a mut [Lane],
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
            self.search(&mut search, lookup, batch, lanes, limit, |join, read, found| {
                join.visit(read)?;
                matched |= !found.lanes.is_empty() && join.spread(batch, found, rest, sink)?;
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

    /// Tells `accept` how many rows it has read, and which of them match. It leaves in
    /// `search.wide` the lanes that it gives up on.
    #[inline(always)]
    pub(super) fn search(
        &mut self,
        search: &mut Search,
        lookup: &Lookup,
        batch: Batch<'_>,
        mut lanes: &mut [Lane],
        limit: u32,
        mut accept: impl FnMut(&mut Self, usize, Found<'_>) -> Result<(), Exhausted>,
    ) -> Result<(), Exhausted> {
        let is_plain = !lookup.key().is_empty() && lookup.repeats().is_empty();
        let (layers, one, several);
        let sources = match self.stores[lookup.relation()].ordered(lookup.order) {
            Rows::Complete(sorted) if is_plain => {
                one = Source { cells: sorted.cells(), directory: sorted.directory(lanes.len()) };
                slice::from_ref(&one)
            }
            // Each layer is searched alone, so a scan that wants one match might get several.
            Rows::Growing(rows) if is_plain && limit > 1 => {
                layers = rows.candidates(&[], &[]);
                let sources = layers.iter().map(|&cells| Source { cells, directory: None });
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
            while let read @ 1.. = search.next_pairs() {
                let sought = Sought { lookup, batch, registers: self.registers };
                let (lanes, rows) = search.pairs.take_checked(source.cells, sought, 1);
                accept(self, read, Found { lookup, cells: source.cells, lanes, rows })?;
            }
        }
        Ok(())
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
