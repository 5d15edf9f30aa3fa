//! Pairs each lane of a batch with the rows that a lookup finds for it.
//!
//! No count here exceeds `LANES`: `% LANES` and `.min(LANES)` only spare the bounds checks.

use std::array;
use std::ops::Range;

use super::lanes::{ALL_LANES, Batch, LANES, Lane, Operand};
use crate::engine::directory::{Directory, Layout, with_runs};
use crate::engine::op::{Lookup, Slot};
use crate::engine::rows::{FEW_ROWS, partition_point};
use crate::facts::Cell;

/// Sorted rows to search.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub cells: &'a [Cell],
    pub directory: Option<&'a Directory>,
}

/// What each lane looks for.
#[derive(Clone, Copy)]
pub struct Sought<'a> {
    pub lookup: &'a Lookup,
    pub batch: Batch<'a>,
    pub registers: &'a [Cell],
}

impl<'a> Sought<'a> {
    fn operand(self, slot: &Slot) -> Operand<'a> {
        self.batch.operand(slot.register(), self.registers)
    }
}

/// Room for a search, which gives its pairs a batch at a time.
pub struct Search {
    runs: Runs,
    pub pairs: Pairs,
    /// The lanes that have too many rows, and are left to the caller.
    pub wide: Vec<Lane>,
}

/// A run of rows for each of some lanes.
struct Runs {
    len: usize,
    /// How many have been paired off.
    done: usize,
    lanes: [Lane; LANES],
    starts: [u32; LANES],
    ends: [u32; LANES],
}

/// Lanes in rising order, each with the number of a row. The places past a batch take overruns.
pub struct Pairs {
    len: usize,
    lanes: [Lane; LANES + FEW_ROWS],
    rows: [u32; LANES + FEW_ROWS],
}

impl Default for Search {
    fn default() -> Self {
        let (starts, ends) = ([0; LANES], [0; LANES]);
        let runs = Runs { len: 0, done: 0, lanes: [0; LANES], starts, ends };
        let pairs = Pairs { len: 0, lanes: [0; LANES + FEW_ROWS], rows: [0; LANES + FEW_ROWS] };
        Self { runs, pairs, wide: Vec::new() }
    }
}

impl Search {
    /// Starts on the rows that have each lane's key. A lane with more than `limit` is wide.
    #[inline(never)]
    pub fn start(&mut self, source: Source<'_>, sought: Sought<'_>, lanes: &[Lane], limit: u32) {
        let Self { runs, pairs, wide } = self;
        let keys = sought.operand(&sought.lookup.checks()[0]);
        (runs.len, runs.done, pairs.len) = (0, 0, 0);
        let longest = match source.directory {
            Some(directory) if directory.has_one_row_each => {
                let Pairs { lanes: found, rows, len } = pairs;
                *len = look_up(directory, keys, lanes, found, |at, run| rows[at] = run.start);
                return;
            }
            Some(directory) => {
                let mut longest = 0;
                runs.len = look_up(directory, keys, lanes, &mut runs.lanes, |at, run| {
                    (runs.starts[at], runs.ends[at]) = (run.start, run.end);
                    longest = longest.max(run.end - run.start);
                });
                longest
            }
            None => runs.bisect(source.cells, sought.lookup.stride(), keys, lanes),
        };
        if longest > limit.min(FEW_ROWS as u32) {
            runs.narrow(source.cells, sought, limit, wide);
        }
    }

    /// Moves on to the next pairs, and says how many there are.
    #[inline(always)]
    pub fn next_pairs(&mut self) -> usize {
        if self.runs.done < self.runs.len {
            self.runs.pair_off(&mut self.pairs);
        }
        self.pairs.len
    }
}

impl Runs {
    /// Finds the runs without a directory, and gives the length of the longest.
    fn bisect(&mut self, cells: &[Cell], stride: usize, keys: Operand<'_>, lanes: &[Lane]) -> u32 {
        let (rows, first) = (cells.len() / stride, |row: usize| cells[row * stride]);
        let Some(last) = rows.checked_sub(1) else { return 0 };
        let mut len = 0;
        for &lane in lanes {
            let key = keys.at(lane);
            let start = partition_point(last, |row| first(row) < key);
            (self.lanes[len % LANES], self.starts[len % LANES]) = (lane, start as u32);
            len += usize::from(first(start) == key);
        }
        self.len = len;
        let mut longest = 0;
        for index in 0..len.min(LANES) {
            let start = self.starts[index] as usize;
            let is_in_run = |offset: usize| first(start + offset) == first(start);
            let length = match start < last && is_in_run(1) {
                true => partition_point(rows - start, is_in_run),
                false => 1,
            };
            self.ends[index] = (start + length) as u32;
            longest = longest.max(length as u32);
        }
        longest
    }

    /// Searches long runs by the rest of the key, and sets aside those still longer than `limit`.
    #[inline(never)]
    fn narrow(&mut self, cells: &[Cell], sought: Sought<'_>, limit: u32, wide: &mut Vec<Lane>) {
        let stride = sought.lookup.stride();
        let short = limit.min(2 * FEW_ROWS as u32);
        for index in 0..self.len.min(LANES) {
            let (lane, mut start, mut end) =
                (self.lanes[index], self.starts[index], self.ends[index]);
            if end - start <= short {
                continue;
            }
            for slot in &sought.lookup.key()[1..] {
                let key = sought.operand(slot).at(lane);
                let at = |offset| cells[(start as usize + offset) * stride + slot.position()];
                let length = (end - start) as usize;
                end = start + partition_point(length, |offset| at(offset) <= key) as u32;
                start += partition_point(length, |offset| at(offset) < key) as u32;
            }
            if end - start > limit {
                wide.push(lane);
                end = start;
            }
            (self.starts[index], self.ends[index]) = (start, end);
        }
    }

    #[inline(never)]
    fn pair_off(&mut self, pairs: &mut Pairs) {
        let (mut len, mut index) = (0, self.done);
        while index < self.len.min(LANES) && len < LANES {
            let (lane, start) = (self.lanes[index], self.starts[index]);
            let length = (self.ends[index] - start) as usize;
            let taken = length.min(LANES - len);
            // Writing a few too many costs less than asking how many.
            let mut offset = 0;
            loop {
                let rows: [u32; FEW_ROWS] = array::from_fn(|more| start + (offset + more) as u32);
                pairs.lanes[len + offset..][..FEW_ROWS].fill(lane);
                pairs.rows[len + offset..][..FEW_ROWS].copy_from_slice(&rows);
                offset += FEW_ROWS;
                if offset >= taken {
                    break;
                }
            }
            len += taken;
            self.starts[index] += taken as u32;
            index += usize::from(taken == length);
        }
        (pairs.len, self.done) = (len, index);
    }
}

impl Pairs {
    /// Gives each of the first `rows` rows a lane.
    pub fn start_with_all(&mut self, rows: usize) -> usize {
        self.lanes[..LANES].copy_from_slice(&ALL_LANES);
        self.rows[..rows].iter_mut().zip(0..).for_each(|(row, number)| *row = number);
        self.len = rows;
        rows
    }

    /// Takes the pairs whose rows pass the lookup's checks, but for the first `passed`.
    #[inline(always)]
    pub fn take_checked(
        &mut self,
        cells: &[Cell],
        sought: Sought<'_>,
        passed: usize,
    ) -> (&mut [Lane], &[u32]) {
        let mut len = std::mem::take(&mut self.len).min(LANES);
        let stride = sought.lookup.stride();
        for slot in &sought.lookup.checks()[passed..] {
            let column = cells.get(slot.position()..).unwrap_or_default();
            let (wanted, mut kept) = (sought.operand(slot), 0);
            for next in 0..len {
                let (lane, row) = (self.lanes[next], self.rows[next]);
                (self.lanes[kept % LANES], self.rows[kept % LANES]) = (lane, row);
                kept += usize::from(column[row as usize * stride] == wanted.at(lane));
            }
            len = kept.min(LANES);
        }
        (&mut self.lanes[..len], &self.rows[..len])
    }
}

/// Copies to `found` the lanes whose key has rows, tells `note` the place and the rows of each,
/// and counts them. It does not branch on whether a key has any.
#[inline(always)]
fn look_up(
    directory: &Directory,
    keys: Operand<'_>,
    lanes: &[Lane],
    found: &mut [Lane],
    mut note: impl FnMut(usize, Range<u32>),
) -> usize {
    let mut len = 0;
    match (&directory.layout, keys) {
        (Layout::Dense(runs), Operand::Varying(keys)) => {
            for &lane in lanes {
                let (at, rows) = (len % LANES, runs.rows(keys[usize::from(lane)].get()));
                found[at] = lane;
                len += usize::from(!rows.is_empty());
                note(at, rows);
            }
        }
        // Here a key's rows cost more to find than whether it has any.
        _ => with_runs!(directory, runs => {
            for &lane in lanes {
                found[len % LANES] = lane;
                len += usize::from(runs.has(keys.at(lane)));
            }
            for (at, &lane) in found[..len.min(LANES)].iter().enumerate() {
                note(at, runs.rows(keys.at(lane)));
            }
        }),
    }
    len
}
