//! Rows of cells, as a flat vector.

use serde::{Deserialize, Serialize};

use super::Cell;

/// Rows of one arity, in any order and possibly repeated.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Table {
    arity: usize,
    /// Counted apart, because a row of no columns takes no cell.
    len: usize,
    cells: Vec<Cell>,
    is_sorted: bool,
}

impl Table {
    pub fn new(arity: usize) -> Self {
        Self { arity, ..Self::default() }
    }

    pub fn from_rows<const N: usize>(rows: Vec<[Cell; N]>) -> Self {
        Self { arity: N, len: rows.len(), cells: rows.into_flattened(), is_sorted: false }
    }

    /// `cells` holds whole rows of at least one column.
    pub fn from_cells(arity: usize, cells: Vec<Cell>, is_sorted: bool) -> Self {
        debug_assert!(!is_sorted || cells.chunks(arity).is_sorted_by(|one, next| one < next));
        Self { arity, len: cells.len() / arity, cells, is_sorted }
    }

    #[inline]
    pub fn push(&mut self, row: &[Cell]) {
        debug_assert_eq!(row.len(), self.arity);
        self.cells.extend_from_slice(row);
        self.len += 1;
        self.is_sorted = false;
    }

    pub fn arity(&self) -> usize {
        self.arity
    }

    /// Whether the rows are known to be distinct and in order.
    pub fn is_sorted(&self) -> bool {
        self.is_sorted
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Cell]> + Clone {
        (0..self.len).map(|row| &self.cells[row * self.arity..][..self.arity])
    }

    pub fn into_cells(self) -> Vec<Cell> {
        self.cells
    }
}
