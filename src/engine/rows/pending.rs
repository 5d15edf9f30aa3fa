//! Rows that rules have derived and that their relation has yet to take in.

use super::flat::stride;
use super::sort::sort_distinct;
use crate::engine::host::Stop;
use crate::facts::{Cell, Table};

pub struct Pending {
    cells: Vec<Cell>,
    arity: usize,
    stride: usize,
    /// How many of the first cells are known to hold distinct rows in order.
    sorted: usize,
    /// The size at which to drop repeats, so that they never fill memory.
    tidy_at: usize,
    max_rows: usize,
}

impl Pending {
    const FIRST_ROWS: usize = 16;
    const MOST_ROOM: usize = 1 << 14;
    const FIRST_TIDY: usize = 1 << 20;

    /// `room` is an empty vector to fill.
    #[inline]
    pub fn new(room: Vec<Cell>, arity: usize, max_rows: usize) -> Self {
        Self {
            cells: room,
            arity,
            stride: stride(arity),
            sorted: 0,
            tidy_at: Self::FIRST_TIDY,
            max_rows,
        }
    }

    pub fn of_table(table: Table, max_rows: usize) -> Self {
        let (arity, stride) = (table.arity(), stride(table.arity()));
        let is_sorted = table.is_sorted();
        let cells = if stride == arity {
            table.into_cells()
        } else {
            let padded = |row: &[Cell]| [row, &vec![Cell::default(); stride - row.len()]].concat();
            table.rows().flat_map(padded).collect()
        };
        Self {
            sorted: if is_sorted { cells.len() } else { 0 },
            ..Self::new(cells, arity, max_rows)
        }
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// Adds one row, or several given end to end, and counts them.
    #[inline(always)]
    pub fn push(&mut self, cells: impl ExactSizeIterator<Item = Cell>) -> Result<u64, Stop> {
        if cells.len() != self.arity || self.arity != self.stride || self.cells.capacity() == 0 {
            return self.push_any(cells);
        }
        self.cells.extend(cells);
        if self.cells.len() >= self.tidy_at { self.tidy().map(|()| 1) } else { Ok(1) }
    }

    #[inline(never)]
    fn push_any(&mut self, mut cells: impl ExactSizeIterator<Item = Cell>) -> Result<u64, Stop> {
        self.cells.reserve(Self::FIRST_ROWS * self.stride);
        let mut rows = 0;
        while rows == 0 || cells.len() > 0 {
            let end = self.cells.len() + self.stride;
            self.cells.extend(cells.by_ref().take(self.arity));
            self.cells.resize(end, Cell::default());
            rows += 1;
        }
        if self.cells.len() >= self.tidy_at { self.tidy().map(|()| rows) } else { Ok(rows) }
    }

    #[cold]
    fn tidy(&mut self) -> Result<(), Stop> {
        sort_distinct(&mut self.cells, self.stride);
        self.sorted = self.cells.len();
        self.tidy_at = self.tidy_at.max(2 * self.cells.len());
        if self.cells.len() / self.stride > self.max_rows { Err(Stop::TooManyRows) } else { Ok(()) }
    }

    /// Takes over the rows that another thread has gathered.
    pub fn append(&mut self, mut other: Self) -> Result<(), Stop> {
        self.cells.append(&mut other.cells);
        if self.cells.len() >= self.tidy_at { self.tidy() } else { Ok(()) }
    }

    /// The distinct rows so far, sorted.
    pub fn take(&mut self) -> Vec<Cell> {
        if std::mem::take(&mut self.sorted) < self.cells.len() {
            sort_distinct(&mut self.cells, self.stride);
        }
        std::mem::take(&mut self.cells)
    }

    /// The same, but leaves `room` for the next relation's, unless that means a large copy.
    pub fn take_and_leave(&mut self, room: &mut Vec<Cell>) -> Vec<Cell> {
        let cells = self.take();
        if room.capacity() > 0 || cells.capacity() > Self::MOST_ROOM {
            return cells;
        }
        *room = cells;
        let copy = room.to_vec();
        room.clear();
        copy
    }

    /// Takes back memory that [`Self::take`] gave away.
    pub fn reuse(&mut self, mut cells: Vec<Cell>) {
        if self.cells.capacity() == 0 && cells.capacity() <= Self::MOST_ROOM {
            cells.clear();
            self.cells = cells;
        }
    }
}
