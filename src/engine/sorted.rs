//! The rows of a finished relation, which get a directory once searching has cost as much.

use std::cell::OnceCell;

use super::directory::{Directory, with_runs};
use super::rows::{FEW_ROWS, equal_range};
use crate::facts::Cell;

/// A search costs about as much as this many entries of a directory.
const SEARCH_COST: usize = 20;
const NEVER: u32 = u32::MAX;

pub struct Sorted {
    cells: Box<[Cell]>,
    stride: u32,
    /// Until the directory is built, or [`NEVER`].
    searches_left: std::cell::Cell<u32>,
    directory: OnceCell<Directory>,
}

impl Sorted {
    #[inline]
    pub fn empty(stride: usize) -> Self {
        let (cells, directory) = Default::default();
        Self { cells, stride: stride as u32, searches_left: NEVER.into(), directory }
    }

    /// `cells` holds `rows` distinct rows in order.
    pub fn new(cells: Vec<Cell>, stride: usize, rows: usize) -> Self {
        let size = Directory::size(&cells, stride, rows);
        let searches_left = size.map_or(NEVER, |size| (size / SEARCH_COST + FEW_ROWS) as u32);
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
            NEVER => None,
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
            Some(directory) => {
                let rows = with_runs!(directory, runs => runs.has(first).then(|| runs.rows(first)));
                let rows = rows.unwrap_or_default();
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
