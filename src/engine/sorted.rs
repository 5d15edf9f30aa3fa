//! The rows of a finished relation, with a directory for lookups in constant time.

use std::cell::OnceCell;

use super::rows::{FEW_ROWS, equal_range};
use super::sort::Buckets;
use crate::facts::Cell;

pub struct Sorted {
    cells: Vec<Cell>,
    stride: usize,
    directory: OnceCell<Directory>,
}

/// Where rows start, by the bucket of their first cell.
struct Directory {
    buckets: Buckets,
    /// Offsets into the cells.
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
    #[inline(always)]
    pub fn candidates(&self, mut key: impl Iterator<Item = Cell>) -> &[Cell] {
        let Some(first) = key.next().filter(|_| self.cells.len() > FEW_ROWS * self.stride) else {
            return &self.cells;
        };
        let Directory { buckets, starts } = self.directory.get_or_init(|| self.directory());
        let bucket = buckets.of(first);
        let Some(&[start, end]) = starts.get(bucket..bucket + 2) else { return &[] };
        let rows = &self.cells[start as usize..end as usize];
        if rows.len() <= FEW_ROWS * self.stride {
            return rows;
        }
        self.narrow(rows, (!buckets.hold_one_cell_each()).then_some(first), key)
    }

    #[inline(never)]
    fn narrow<'a>(
        &self,
        rows: &'a [Cell],
        first: Option<Cell>,
        rest: impl Iterator<Item = Cell>,
    ) -> &'a [Cell] {
        let mut rows = first.map_or(rows, |first| equal_range(rows, self.stride, 0, first));
        for (column, cell) in (1..).zip(rest) {
            if rows.len() <= FEW_ROWS * self.stride {
                break;
            }
            rows = equal_range(rows, self.stride, column, cell);
        }
        rows
    }

    #[cold]
    fn directory(&self) -> Directory {
        let firsts = self.cells.chunks_exact(self.stride).map(|row| row[0]);
        let ends = [self.cells[0], self.cells[self.cells.len() - self.stride]];
        let buckets = Buckets::spanning(ends.into_iter(), firsts.len());
        Directory { starts: buckets.starts(firsts, self.stride), buckets }
    }
}
