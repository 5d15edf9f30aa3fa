//! Sorts rows. Entities are numbered densely, so one pass into buckets does most of the work.

use std::array;
use std::cmp::Ordering;

use super::flat::with_stride;
use crate::facts::Cell;

/// With fewer rows than this, comparing them beats setting up buckets.
const FEW_ROWS: usize = 24;

/// Sorts rows and drops the repeated ones.
pub fn sort_distinct(cells: &mut Vec<Cell>, stride: usize) {
    if cells.len() > stride {
        with_stride!(stride, N => sort_rows::<N>(cells));
    }
}

/// A copy of rows, in which position `n` holds what was in `columns[n]`.
pub fn permuted(cells: &[Cell], stride: usize, columns: &[usize]) -> Vec<Cell> {
    with_stride!(stride, N => {
        let (rows, from) = (cells.as_chunks::<N>().0, padded::<N>(columns));
        rows.iter().map(|row| from.map(|at| row[at])).collect::<Vec<_>>().into_flattened()
    })
}

/// The same of sorted and distinct rows, sorted again.
pub fn sorted_permuted(cells: &[Cell], stride: usize, columns: &[usize]) -> Vec<Cell> {
    with_stride!(stride, N => sorted_permuted_rows::<N>(cells.as_chunks().0, padded(columns)))
}

#[inline(always)]
fn padded<const N: usize>(columns: &[usize]) -> [usize; N] {
    array::from_fn(|at| columns.get(at).copied().unwrap_or(at) % N)
}

#[inline(always)]
fn sorted_permuted_rows<const N: usize>(rows: &[[Cell; N]], from: [usize; N]) -> Vec<Cell> {
    let permute = |row: &[Cell; N]| array::from_fn::<_, N, _>(|at| row[from[at]]);
    let keys = rows.iter().map(|row| row[from[0]]);
    // If only the first column moves, rows that agree in it are in order already.
    let keeps_order = from[1..].is_sorted();
    let (mut copy, is_sorted) = if keys.clone().is_sorted() || rows.len() < FEW_ROWS {
        let copy = rows.iter().map(permute).collect::<Vec<_>>();
        (copy.into_flattened(), keeps_order && keys.is_sorted())
    } else {
        let buckets = Buckets::spanning(keys.clone(), rows.len());
        let (copy, _) = buckets.distribute(keys, rows.iter().map(permute));
        (copy.into_flattened(), keeps_order && buckets.shift == 0)
    };
    if !is_sorted {
        sort_rows::<N>(&mut copy);
    }
    copy
}

/// Compares several cells at once, as one integer, which is several times faster than one by one.
#[inline(always)]
fn compare<const N: usize>(left: &[Cell; N], right: &[Cell; N]) -> Ordering {
    let pack =
        |cells: &[Cell]| cells.iter().fold(0, |key, cell| key << 32 | u128::from(cell.bits()));
    match N {
        ..=2 => (pack(left) as u64).cmp(&(pack(right) as u64)),
        3..=4 => pack(left).cmp(&pack(right)),
        _ => pack(&left[..4]).cmp(&pack(&right[..4])).then_with(|| left[4..].cmp(&right[4..])),
    }
}

fn sort_rows<const N: usize>(cells: &mut Vec<Cell>) {
    let precedes = |left: &_, right: &_| compare::<N>(left, right).is_lt();
    let rows = cells.as_chunks_mut::<N>().0;
    if rows.is_sorted_by(precedes) {
        return;
    }
    if rows.len() < FEW_ROWS {
        rows.sort_unstable_by(compare);
    } else {
        let keys = rows.iter().map(|row| row[0]);
        let buckets = Buckets::spanning(keys.clone(), rows.len());
        let (mut sorted, ends) = buckets.distribute(keys, rows.iter().copied());
        // Rows keep their order within a bucket, so most buckets are sorted already.
        let (mut next, mut may_repeat) = (1, false);
        while let Some(row) = sorted.get(next) {
            if !precedes(&sorted[next - 1], row) {
                let bucket = buckets.of(row[0]);
                let start = bucket.checked_sub(1).map_or(0, |before| ends[before] as usize);
                next = ends[bucket] as usize;
                let bucket = &mut sorted[start..next];
                bucket.sort_unstable_by(compare);
                may_repeat |= !bucket.is_sorted_by(|left, right| left != right);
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
        kept += usize::from(rows[kept] != rows[kept - 1]);
    }
    cells.truncate(kept * N);
}

/// Groups cells by their leading bits, into at most two buckets for each row.
struct Buckets {
    lowest: u32,
    shift: u32,
    count: usize,
}

impl Buckets {
    fn spanning(cells: impl Iterator<Item = Cell>, rows: usize) -> Self {
        let bits = cells.map(Cell::bits);
        let (lowest, highest) =
            bits.fold((u32::MAX, 0), |(low, high), it| (low.min(it), high.max(it)));
        let spread = highest.saturating_sub(lowest) as usize;
        let shift = (spread / (2 * rows).max(1)).checked_ilog2().map_or(0, |log| log + 1);
        Self { lowest, shift, count: (spread >> shift) + 1 }
    }

    #[inline(always)]
    fn of(&self, cell: Cell) -> usize {
        (cell.bits() - self.lowest) as usize >> self.shift
    }

    /// The rows by the bucket of their first cell, which `keys` gives, and where each bucket ends.
    #[inline(always)]
    fn distribute<const N: usize>(
        &self,
        keys: impl ExactSizeIterator<Item = Cell>,
        rows: impl Iterator<Item = [Cell; N]>,
    ) -> (Vec<[Cell; N]>, Vec<u32>) {
        let mut sorted = vec![[Cell::default(); N]; keys.len()];
        let mut places = vec![0; self.count];
        keys.for_each(|key| places[self.of(key)] += 1);
        places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
        for row in rows {
            let place = &mut places[self.of(row[0])];
            sorted[*place as usize] = row;
            *place += 1;
        }
        (sorted, places)
    }
}
