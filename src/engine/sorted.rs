//! The rows of a finished relation, with a directory for lookups in constant time.

use std::cell::OnceCell;

use super::rows::equal_range;
use crate::facts::Cell;

/// Below this many rows, checking each is cheaper than searching.
const FEW_ROWS: usize = 4;

pub struct Sorted {
    cells: Vec<Cell>,
    stride: usize,
    directory: OnceCell<Directory>,
}

/// Where rows start, by the leading bits of their first cell. Entities are numbered
/// densely, so a bucket usually holds the rows of one.
struct Directory {
    lowest: u32,
    shift: u32,
    /// Offsets into the cells, with one more for the end.
    starts: Vec<u32>,
}

impl Sorted {
    /// `cells` holds distinct rows in order.
    pub fn new(cells: Vec<Cell>, stride: usize) -> Self {
        Self { cells, stride, directory: OnceCell::new() }
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The rows that start with `key`, and perhaps a few others around them.
    #[inline]
    pub fn candidates(&self, mut key: impl Iterator<Item = Cell>) -> &[Cell] {
        let few = FEW_ROWS * self.stride;
        let Some(first) = key.next().filter(|_| self.cells.len() > few) else {
            return &self.cells;
        };
        let directory = self.directory.get_or_init(|| Directory::new(&self.cells, self.stride));
        let bucket = (first.bits().wrapping_sub(directory.lowest) >> directory.shift) as usize;
        let Some(&[start, end]) = directory.starts.get(bucket..bucket + 2) else { return &[] };
        let mut rows = &self.cells[start as usize..end as usize];
        if rows.len() > few && directory.shift > 0 {
            rows = equal_range(rows, self.stride, 0, first);
        }
        for (column, cell) in (1..).zip(key) {
            if rows.len() <= few {
                break;
            }
            rows = equal_range(rows, self.stride, column, cell);
        }
        rows
    }
}

impl Directory {
    fn new(cells: &[Cell], stride: usize) -> Self {
        let lowest = cells[0].bits();
        let spread = cells[cells.len() - stride].bits() - lowest;
        let most_buckets = (2 * cells.len() / stride) as u32;
        let shift = (spread / most_buckets).checked_ilog2().map_or(0, |log| log + 1);
        let mut starts = vec![0; (spread >> shift) as usize + 2];
        for first in cells.iter().step_by(stride) {
            starts[((first.bits() - lowest) >> shift) as usize + 1] += stride as u32;
        }
        let mut offset = 0;
        for start in &mut starts {
            offset += *start;
            *start = offset;
        }
        Self { lowest, shift, starts }
    }
}
