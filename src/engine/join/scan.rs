//! Loops over the rows of an atom, choosing another way wherever a lookup finds many rows.

use std::ptr;
use std::sync::Arc;

use super::probe::{Candidates, HANDICAP, WIDE};
use super::{Join, Sink, order};
use crate::engine::host::{Host, Stop};
use crate::engine::plan::{Extremum, Lookup, Op, RegisterList, Scan, Slot, Target, Task};
use crate::engine::results::Results;
use crate::engine::rows::{Order, Store, partition_point, split_at_cell};
use crate::facts::{Cell, Content};
use crate::lang::{Builtin, RelationId};

const FEWEST_TO_SCREEN: usize = 8;
const SCREENED_AT_ONCE: usize = 128;

/// A sieve pays only for more recent rows than this, and only if it is many times smaller.
const FEWEST_TO_SIEVE: usize = 16;
const ROWS_PER_SIEVE_ROW: usize = 8;

/// Sorting no more rows than this is cheaper than looking for a start that needs no index.
const SMALL_SORT: usize = 64;

impl<'a, H: Host> Join<'a, H> {
    #[inline(never)]
    pub fn run(&mut self, plan: &[Op], sink: &mut Sink<'_>) -> Result<bool, Stop> {
        self.go_on(plan, sink)
    }

    /// Runs a rule, on the `recent` rows of its driver if it has one.
    #[inline]
    pub fn task(
        &mut self,
        task: &Task,
        recent: Option<&[Cell]>,
        sink: &mut Sink<'_>,
    ) -> Result<bool, Stop> {
        match recent {
            Some(recent) => self.scan_recent(task.plan(), &task.sieves, recent, sink),
            None => self.run(task.plan(), sink),
        }
    }

    /// Runs a recursive rule on the rows that its driver gained in the last round. Each of
    /// `sieves` must hold the first cell of such a row, so a small one says which are worth reading.
    fn scan_recent(
        &mut self,
        plan: &[Op],
        sieves: &[(RelationId, Order)],
        mut recent: &[Cell],
        sink: &mut Sink<'_>,
    ) -> Result<bool, Stop> {
        let [Op::Scan(scan), rest @ ..] = plan else { unreachable!("it starts at its driver") };
        let (lookup, stride) = (&scan.access.lookup, scan.access.lookup.stride());
        if let Some(lead) = lookup.lead() {
            recent = split_at_cell(recent, stride, self.registers[lead]).0;
        }
        let sieves = if recent.len() > FEWEST_TO_SIEVE * stride { sieves } else { &[] };
        let sieves = sieves.iter().map(|&(relation, order)| (&*self.stores[relation], order));
        let is_small =
            |(store, _): &(&Store, _)| ROWS_PER_SIEVE_ROW * store.len() * stride < recent.len();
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
    ) -> Result<bool, Stop> {
        let stride = lookup.stride();
        let is_long = cells.len() >= FEWEST_TO_SCREEN * stride && !scan.settled;
        let screen = is_long.then(|| self.probe().screen(lookup, rest, cells.len() / stride));
        let Some((position, offsets)) = screen.flatten() else {
            let rows = std::iter::from_fn(|| cells.split_off(..stride));
            return self.each_row(scan, lookup, rows, rest, sink);
        };
        // Most rows fail at the next atom, and no processor can guess which. Dropping those first,
        // without a branch, is several times faster than finding out one by one.
        let (mut matched, mut kept) = (false, [0; SCREENED_AT_ONCE]);
        for chunk in cells.chunks(SCREENED_AT_ONCE * stride) {
            let mut count = 0;
            for start in (0..chunk.len()).step_by(stride) {
                kept[count % SCREENED_AT_ONCE] = start as u16;
                count += usize::from(offsets.has(chunk[start + position]));
            }
            self.visit(chunk.len() / stride - count)?;
            let rows = kept[..count].iter().map(|&start| &chunk[start.into()..][..stride]);
            matched |= self.each_row(scan, lookup, rows, rest, sink)?;
        }
        Ok(matched)
    }

    #[inline(always)]
    fn each_row<'r>(
        &mut self,
        scan: &Scan,
        lookup: &Lookup,
        rows: impl Iterator<Item = &'r [Cell]>,
        rest: &[Op],
        sink: &mut Sink<'_>,
    ) -> Result<bool, Stop> {
        let binds = lookup.binds();
        let (mut matched, mut last, mut visited): (bool, &[Cell], _) = (false, &[], 0);
        for row in rows {
            visited += 1;
            // Rows are sorted, so most that would bind the same stand together.
            let binds_same = |slot: &Slot| last[slot.position()] == row[slot.position()];
            if lookup.may_repeat && !last.is_empty() && binds.iter().all(binds_same)
                || !self.accept(lookup, binds, row)
            {
                continue;
            }
            last = row;
            matched |= self.go_on(rest, sink)?;
            if matched && scan.settled {
                break;
            }
        }
        self.visit(visited).map(|()| matched)
    }

    #[inline(always)]
    fn go_on(&mut self, mut plan: &[Op], sink: &mut Sink<'_>) -> Result<bool, Stop> {
        while let [op, rest @ ..] = plan {
            match op {
                Op::Test { access, expected } if self.exists(access)? == *expected => plan = rest,
                Op::Step(step) if self.step(step)? => plan = rest,
                Op::Test { .. } | Op::Step(_) => break,
                Op::Each { functor, arguments, result } => {
                    return self.each(*functor, arguments, *result, rest, sink);
                }
                Op::Yield(yields) => return self.emit(yields, sink).map(|()| true),
                Op::Scan(scan) => {
                    let lookup = &scan.access.lookup;
                    let cells = match scan.unconnected {
                        true => self.small_start(lookup, rest),
                        false => self.plain(lookup, WIDE),
                    };
                    match cells {
                        Some([]) => break,
                        // Most lookups find one row, which needs no loop.
                        Some(row) if row.len() == lookup.stride() => {
                            self.visit(1)?;
                            if !self.accept(lookup, lookup.binds(), row) {
                                break;
                            }
                            plan = rest;
                        }
                        Some(cells) => return self.scan(scan, lookup, cells, rest, sink),
                        None => return self.choose_and_scan(scan, rest, sink),
                    }
                }
            }
        }
        Ok(false)
    }

    #[inline(never)]
    fn each(
        &mut self,
        functor: Builtin,
        arguments: &RegisterList,
        result: Target,
        rest: &[Op],
        sink: &mut Sink<'_>,
    ) -> Result<bool, Stop> {
        let arguments = self.values(arguments);
        let (mut matched, mut results) = (false, Results::of(functor, &arguments, &self.host));
        while let Some(value) = results.next(&mut self.host) {
            self.visit(1)?;
            matched |= self.deliver(value, result) && self.run(rest, sink)?;
        }
        Ok(matched)
    }

    /// The rows of the likeliest start, if they are too few for another to beat its handicap.
    #[inline(never)]
    fn small_start(&self, lookup: &Lookup, rest: &[Op]) -> Option<&'a [Cell]> {
        let is_ready = self.stores[lookup.relation()].rows_to_sort(lookup.order) == 0
            && (lookup.is_sole || self.probe().rows_to_sort(rest) <= SMALL_SORT);
        if is_ready { self.plain(lookup, HANDICAP) } else { None }
    }

    #[inline(always)]
    fn plain(&self, lookup: &Lookup, few: usize) -> Option<&'a [Cell]> {
        self.probe().plain(lookup, self.probe().rows(lookup), few)
    }

    #[inline(never)]
    fn choose_and_scan(
        &mut self,
        scan: &Scan,
        rest: &[Op],
        sink: &mut Sink<'_>,
    ) -> Result<bool, Stop> {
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
            (Candidates::Complete(cells) | Candidates::Growing(cells), _) => {
                self.scan(scan, lookup, cells, rest, sink)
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
    ) -> Result<bool, Stop> {
        let (stride, key_len) = (lookup.stride(), lookup.key().len());
        let Self { builtins, host, memos, registers, .. } = self;
        let builtins = std::cell::RefCell::new(builtins);
        let order = |left: Cell, right: Cell| order(left, right, &mut builtins.borrow_mut(), host);
        // Only small numbers sort by value. All else comes before them, in no useful order.
        let copy = (!matches!(cells[key_len].content(), Content::SmallNumber(_))).then(|| {
            let sorted =
                memos.by_value.entry((ptr::from_ref(lookup).addr(), cells.as_ptr().addr()));
            Arc::clone(sorted.or_insert_with(|| {
                let mut rows: Vec<&[Cell]> = cells.chunks_exact(stride).collect();
                rows.sort_by(|left, right| order(left[key_len], right[key_len]));
                rows.concat().into()
            }))
        });
        let mut cells = copy.as_deref().unwrap_or(cells);
        if let Some(from) = extremum.from.map(|register| registers[register]) {
            let is_below = |row: usize| {
                let order = order(cells[row * stride + key_len], from);
                order.is_lt() || order.is_eq() && !extremum.ascending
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
    fn accept(&mut self, lookup: &Lookup, binds: &[Slot], row: &[Cell]) -> bool {
        if !lookup.is_exact && !self.probe().agrees(lookup.later_checks(), row) {
            return false;
        }
        binds.iter().for_each(|slot| self.registers[slot.register()] = row[slot.position()]);
        lookup.is_exact || self.probe().agrees(lookup.repeats(), row)
    }
}
