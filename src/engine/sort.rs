//! Sorts rows. Entities are numbered densely, so one pass into buckets does most of the work.

use super::rows::with_stride;
use crate::facts::Cell;

/// With fewer rows than this, comparing them beats setting up buckets.
const FEW_ROWS: usize = 24;

/// Sorts rows and drops the repeated ones.
pub fn sort_distinct(cells: &mut Vec<Cell>, stride: usize) {
    if cells.len() > stride {
        with_stride!(stride, N => sort_rows::<N>(cells));
    }
}

/// A sorted copy of distinct rows, in which position `n` holds what was in `columns[n]`.
pub fn permuted(cells: &[Cell], stride: usize, columns: &[usize]) -> Vec<Cell> {
    let mut copy = with_stride!(stride, N => {
        let from: [usize; N] = std::array::from_fn(|at| columns.get(at).copied().unwrap_or(at));
        let rows = cells.as_chunks::<N>().0.iter();
        rows.map(|row| from.map(|column| row[column])).collect::<Vec<_>>().into_flattened()
    });
    sort_distinct(&mut copy, stride);
    copy
}

fn sort_rows<const N: usize>(cells: &mut Vec<Cell>) {
    // Comparing one integer is several times faster than comparing cell by cell.
    let pack =
        |cells: &[Cell]| cells.iter().fold(0, |key, cell| key << 32 | u128::from(cell.bits()));
    match N {
        ..=2 => sort_by_key::<N, _>(cells, |row| pack(row) as u64),
        3..=4 => sort_by_key::<N, _>(cells, |row| pack(row)),
        5..=8 => sort_by_key::<N, _>(cells, |row| (pack(&row[..4]), pack(&row[4..]))),
        _ => sort_by_key::<N, _>(cells, |row| *row),
    }
}

fn sort_by_key<const N: usize, Key: Ord>(
    cells: &mut Vec<Cell>,
    key: impl Fn(&[Cell; N]) -> Key + Copy,
) {
    let is_set = |rows: &[[Cell; N]]| rows.is_sorted_by(|left, right| key(left) < key(right));
    let rows = cells.as_chunks_mut::<N>().0;
    if is_set(rows) {
        return;
    }
    if rows.len() < FEW_ROWS {
        rows.sort_unstable_by_key(key);
    } else {
        let buckets = Buckets::spanning(rows.iter().map(|row| row[0]), rows.len());
        let mut ends = buckets.starts(rows.iter().map(|row| row[0]), 1);
        let mut sorted = vec![[Cell::default(); N]; rows.len()];
        for row in &*rows {
            let end = &mut ends[buckets.of(row[0])];
            sorted[*end as usize] = *row;
            *end += 1;
        }
        // Rows keep their order within a bucket, so most buckets are sorted already.
        let (mut next, mut may_repeat) = (1, false);
        while let Some(row) = sorted.get(next) {
            if key(&sorted[next - 1]) >= key(row) {
                let bucket = buckets.of(row[0]);
                let start = bucket.checked_sub(1).map_or(0, |before| ends[before] as usize);
                next = ends[bucket] as usize;
                sorted[start..next].sort_unstable_by_key(key);
                may_repeat = true;
            }
            next += 1;
        }
        *cells = sorted.into_flattened();
        if !may_repeat {
            return;
        }
    }
    let rows = cells.as_chunks_mut::<N>().0;
    let mut kept = 1;
    for next in 1..rows.len() {
        rows[kept] = rows[next];
        kept += usize::from(key(&rows[kept]) != key(&rows[kept - 1]));
    }
    cells.truncate(kept * N);
}

/// Groups cells by their leading bits, into at most two buckets for each row.
pub struct Buckets {
    lowest: u32,
    shift: u32,
    count: usize,
}

impl Buckets {
    pub fn spanning(cells: impl Iterator<Item = Cell>, rows: usize) -> Self {
        let bits = cells.map(Cell::bits);
        let (lowest, highest) =
            bits.fold((u32::MAX, 0), |(low, high), it| (low.min(it), high.max(it)));
        let spread = highest.saturating_sub(lowest) as usize;
        let shift = (spread / (2 * rows).max(1)).checked_ilog2().map_or(0, |log| log + 1);
        Self { lowest, shift, count: (spread >> shift) + 1 }
    }

    /// A cell from outside the span gets a bucket past the last.
    #[inline]
    pub fn of(&self, cell: Cell) -> usize {
        cell.bits().wrapping_sub(self.lowest) as usize >> self.shift
    }

    /// Where each bucket starts if each of `cells` takes `size` places, and where the last ends.
    pub fn starts(&self, cells: impl Iterator<Item = Cell>, size: usize) -> Vec<u32> {
        let mut starts = vec![0; self.count + 1];
        cells.for_each(|cell| starts[self.of(cell) + 1] += size as u32);
        let mut offset = 0;
        for start in &mut starts {
            offset += *start;
            *start = offset;
        }
        starts
    }
}
