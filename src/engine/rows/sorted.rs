//! The rows of a finished relation, which get a table of offsets once searching has cost as much.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::flat::{FEW_ROWS, equal_range};
use super::offsets::Offsets;
use crate::facts::Cell;

/// A search costs about as much as this many entries of the offsets.
const SEARCH_COST: usize = 150;
const NEVER: u32 = u32::MAX;

pub struct Sorted {
    cells: Box<[Cell]>,
    stride: u32,
    /// Until the offsets are built, or [`NEVER`].
    searches_left: AtomicU32,
    offsets: OnceLock<Offsets>,
    fan_out: OnceLock<u32>,
}

impl Sorted {
    #[inline]
    pub fn empty(stride: usize) -> Self {
        let (cells, offsets, fan_out) = Default::default();
        Self { cells, stride: stride as u32, searches_left: NEVER.into(), offsets, fan_out }
    }

    /// `cells` holds `rows` distinct rows in order.
    pub fn new(cells: Vec<Cell>, stride: usize, rows: usize) -> Self {
        let size = Offsets::size(&cells, stride, rows);
        let searches_left = size.map_or(NEVER, |size| (size / SEARCH_COST + FEW_ROWS) as u32);
        Self {
            cells: cells.into(),
            stride: stride as u32,
            searches_left: searches_left.into(),
            offsets: OnceLock::new(),
            fan_out: OnceLock::new(),
        }
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// How many rows share a first cell, on average.
    pub fn fan_out(&self) -> usize {
        *self.fan_out.get_or_init(|| {
            let rows = self.cells.chunks_exact(self.stride as usize);
            let (len, mut last) = (rows.len(), self.cells.first().copied().unwrap_or_default());
            let changes = rows.filter(|row| std::mem::replace(&mut last, row[0]) != row[0]).count();
            (len / (changes + 1)) as u32
        }) as usize
    }

    /// The offsets, if they are worth having for some more searches.
    pub fn offsets_for(&self, searches: usize) -> Option<&Offsets> {
        match self.searches_left.load(Relaxed) {
            NEVER => None,
            left if left as usize > searches => {
                self.searches_left.store(left - searches as u32, Relaxed);
                self.offsets.get()
            }
            _ => Some(self.offsets.get_or_init(|| Offsets::new(&self.cells, self.stride as usize))),
        }
    }

    /// The rows that start with a cell, found without the offsets.
    #[inline(never)]
    fn search(&self, first: Cell) -> &[Cell] {
        if self.cells.is_empty() {
            return &[];
        }
        self.offsets_for(1);
        equal_range(&self.cells, self.stride as usize, 0, first)
    }

    /// Whether a row starts with a cell.
    #[inline(always)]
    pub fn has(&self, first: Cell) -> bool {
        self.offsets.get().map_or_else(|| !self.search(first).is_empty(), |it| it.has(first))
    }

    /// The rows that start with a cell.
    #[inline(always)]
    pub fn starting_with(&self, first: Cell) -> &[Cell] {
        let Some(offsets) = self.offsets.get() else { return self.search(first) };
        let (rows, stride) = (offsets.rows(first), self.stride as usize);
        &self.cells[rows.start as usize * stride..rows.end as usize * stride]
    }

    /// The rows that start with `key`, and perhaps a few others with its first cell.
    #[inline(always)]
    pub fn candidates(&self, mut key: impl Iterator<Item = Cell>) -> &[Cell] {
        let Some(first) = key.next() else { return &self.cells };
        narrow(self.starting_with(first), self.stride as usize, key)
    }
}

/// Of rows that agree in their first cell, those that go on as `rest` does, and perhaps a few more.
#[inline(always)]
pub fn narrow(mut rows: &[Cell], stride: usize, rest: impl Iterator<Item = Cell>) -> &[Cell] {
    for (column, cell) in (1..).zip(rest) {
        if rows.len() <= FEW_ROWS * stride {
            break;
        }
        rows = equal_range(rows, stride, column, cell);
    }
    rows
}
