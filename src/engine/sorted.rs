//! The rows of a finished relation, which get a directory once searching has cost as much.

use std::cell::OnceCell;

use super::directory::Directory;
use super::rows::{FEW_ROWS, equal_range};
use crate::facts::Cell;

/// A search costs about as much as this many rows or words of a directory.
const SEARCH_COST: usize = 12;
/// Rows that lie further apart than this get no directory.
const MAX_WORDS_PER_ROW: usize = 32;

pub struct Sorted {
    cells: Box<[Cell]>,
    stride: u32,
    searches_left: std::cell::Cell<u32>,
    directory: OnceCell<Directory>,
}

impl Sorted {
    #[inline]
    pub fn empty(stride: usize) -> Self {
        let (cells, directory) = Default::default();
        Self { cells, stride: stride as u32, searches_left: u32::MAX.into(), directory }
    }

    /// `cells` holds `rows` distinct rows in order.
    pub fn new(cells: Vec<Cell>, stride: usize, rows: usize) -> Self {
        let words = match rows {
            0 => usize::MAX,
            _ => Directory::words_between(cells[0], cells[cells.len() - stride]),
        };
        let searches_left = if words > rows * MAX_WORDS_PER_ROW {
            u32::MAX
        } else {
            ((rows + words) / SEARCH_COST + FEW_ROWS) as u32
        };
        Self {
            cells: cells.into(),
            stride: stride as u32,
            searches_left: searches_left.into(),
            directory: OnceCell::new(),
        }
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The directory, if it is worth having for some more searches.
    #[inline(always)]
    pub fn directory(&self, searches: usize) -> Option<&Directory> {
        self.directory.get().or_else(|| self.directory_if_worthwhile(searches as u32))
    }

    #[inline(never)]
    fn directory_if_worthwhile(&self, searches: u32) -> Option<&Directory> {
        match self.searches_left.get() {
            u32::MAX => None,
            left if left > searches => {
                self.searches_left.set(left - searches);
                None
            }
            _ => Some(self.directory.get_or_init(|| Directory::new(&self.cells, self.stride as _))),
        }
    }

    /// The rows that start with `key`, and perhaps a few others around them.
    #[inline(always)]
    pub fn candidates(&self, mut key: impl Iterator<Item = Cell>) -> &[Cell] {
        let stride = self.stride as usize;
        let Some(first) = key.next().filter(|_| self.cells.len() > FEW_ROWS * stride) else {
            return &self.cells;
        };
        let rows = match self.directory(1) {
            Some(directory) if !directory.has(first) => return &[],
            Some(directory) => {
                let rows = directory.rows_of(directory.run_of(first));
                &self.cells[rows.start as usize * stride..rows.end as usize * stride]
            }
            None => equal_range(&self.cells, stride, 0, first),
        };
        if rows.len() <= FEW_ROWS * stride { rows } else { narrow(rows, stride, key) }
    }
}

/// Of rows that agree in their first cell, those that go on as `rest` does, and perhaps a few more.
#[inline(never)]
fn narrow(mut rows: &[Cell], stride: usize, rest: impl Iterator<Item = Cell>) -> &[Cell] {
    for (column, cell) in (1..).zip(rest) {
        if rows.len() <= FEW_ROWS * stride {
            break;
        }
        rows = equal_range(rows, stride, column, cell);
    }
    rows
}
