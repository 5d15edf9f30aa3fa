//! One relation's rows, with a permuted copy for each index that a plan comes to need.

use std::iter::successors;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::flat::stride;
use super::growing::Growing;
use super::order::Order;
use super::sort::{permuted, sort_distinct, sorted_permuted};
use super::sorted::Sorted;
use crate::facts::Cell;

#[repr(u8)]
pub enum Rows {
    Complete(Sorted),
    Growing(Box<Growing>),
    /// None are stored: the host answers.
    Computed,
}

pub struct Store {
    arity: usize,
    len: usize,
    rows: Rows,
    /// A list, because an index is added while others are being read.
    indexes: OnceLock<Box<Index>>,
}

struct Index {
    order: Order,
    rows: OnceLock<Rows>,
    /// The rows visited so far for want of this index. Threads may lose each other's.
    missed: AtomicUsize,
    next: OnceLock<Box<Index>>,
}

impl Store {
    fn new(arity: usize, len: usize, rows: Rows) -> Self {
        Self { arity, len, rows, indexes: OnceLock::new() }
    }

    /// `cells` holds distinct rows in order.
    pub fn complete(arity: usize, cells: Vec<Cell>) -> Self {
        let stride = stride(arity);
        let len = cells.len() / stride;
        Self::new(arity, len, Rows::Complete(Sorted::new(cells, stride, len)))
    }

    #[inline]
    pub fn empty(arity: usize) -> Self {
        Self::new(arity, 0, Rows::Complete(Sorted::empty(stride(arity))))
    }

    pub fn computed() -> Self {
        Self::new(2, usize::MAX, Rows::Computed)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// A complete relation's rows.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Cell]> {
        let cells = if let Rows::Complete(sorted) = &self.rows { sorted.cells() } else { &[] };
        cells.chunks_exact(stride(self.arity)).map(|row| &row[..self.arity])
    }

    /// The first cell of each row of a complete relation, in an order.
    pub fn leading_cells(&self, order: Order) -> impl Iterator<Item = Cell> {
        let cells = if let Rows::Complete(rows) = self.ordered(order) { rows.cells() } else { &[] };
        cells.iter().copied().step_by(stride(self.arity))
    }

    /// Whether a complete relation has a row. `computed` answers for one that stores none.
    pub fn holds(&self, row: &[Cell], computed: impl FnOnce([Cell; 2]) -> bool) -> bool {
        match &self.rows {
            Rows::Complete(sorted) => {
                let candidates = sorted.candidates(row.iter().copied());
                candidates.chunks_exact(stride(self.arity)).any(|stored| stored.starts_with(row))
            }
            _ => row.try_into().is_ok_and(computed),
        }
    }

    /// The rows in an order, sorted now if need be.
    #[inline(always)]
    pub fn ordered(&self, order: Order) -> &Rows {
        if order == Order::DECLARED {
            return &self.rows;
        }
        let first = self.indexes.get().filter(|index| index.order == order);
        first.and_then(|index| index.rows.get()).unwrap_or_else(|| self.reordered(order))
    }

    #[inline(never)]
    fn reordered(&self, order: Order) -> &Rows {
        self.index(order).rows.get_or_init(|| self.build(order))
    }

    /// The rows in an order, if they are at hand or their lack has cost as much as sorting.
    /// Doing without means visiting `detour` rows.
    pub fn ordered_if_worthwhile(&self, order: Order, detour: usize) -> Option<&Rows> {
        if matches!(self.rows, Rows::Computed) {
            return None;
        }
        if order != Order::DECLARED {
            let index = self.index(order);
            if index.rows.get().is_none() {
                let missed = index.missed.load(Relaxed).saturating_add(detour);
                index.missed.store(missed, Relaxed);
                if missed <= 2 * self.len {
                    return None;
                }
            }
        }
        Some(self.ordered(order))
    }

    /// How many rows must be sorted before they can be read in an order.
    pub fn rows_to_sort(&self, order: Order) -> usize {
        let mut indexes = successors(self.indexes.get(), |index| index.next.get());
        let ready = order == Order::DECLARED
            || matches!(self.rows, Rows::Computed)
            || indexes.any(|index| index.order == order && index.rows.get().is_some());
        if ready { 0 } else { self.len }
    }

    fn index(&self, order: Order) -> &Index {
        let mut link = &self.indexes;
        loop {
            let index = link.get_or_init(|| {
                let (rows, missed, next) = Default::default();
                Box::new(Index { order, rows, missed, next })
            });
            if index.order == order {
                return index;
            }
            link = &index.next;
        }
    }

    #[cold]
    fn build(&self, order: Order) -> Rows {
        let stride = stride(self.arity);
        match &self.rows {
            Rows::Complete(sorted) => {
                let cells = sorted_permuted(sorted.cells(), stride, &order.columns(self.arity));
                Rows::Complete(Sorted::new(cells, stride, self.len))
            }
            Rows::Growing(rows) => {
                let mut index = Growing::new(stride);
                index.add(&permuted(&rows.cells(), stride, &order.columns(self.arity)));
                Rows::Growing(index.into())
            }
            Rows::Computed => Rows::Computed,
        }
    }

    /// Adds to a relation that started empty. Of some sorted rows, only the new ones are left.
    pub fn advance(&mut self, cells: &mut Vec<Cell>) {
        let stride = stride(self.arity);
        if self.len == 0 {
            *self = Self::new(self.arity, 0, Rows::Growing(Growing::new(stride).into()));
        }
        let Rows::Growing(rows) = &mut self.rows else { unreachable!("it was finished") };
        rows.add_new(cells);
        if cells.is_empty() {
            return;
        }
        self.len += cells.len() / stride;
        for_each_index(&mut self.indexes, |order, index| {
            if let Rows::Growing(index) = index {
                index.add(&permuted(cells, stride, &order.columns(self.arity)));
            }
        });
    }

    /// Makes a growing relation complete.
    pub fn finish(&mut self) {
        if let Rows::Growing(rows) = &self.rows {
            let mut cells = rows.cells();
            // Sorting takes another copy, so the groups go first.
            *self = Self::empty(self.arity);
            sort_distinct(&mut cells, stride(self.arity));
            *self = Self::complete(self.arity, cells);
        }
    }

    pub fn drop_indexes(&mut self) {
        self.indexes.take();
        if let Rows::Growing(rows) = &mut self.rows {
            rows.drop_indexes();
        }
    }
}

fn for_each_index(first: &mut OnceLock<Box<Index>>, mut visit: impl FnMut(Order, &mut Rows)) {
    let mut link = first;
    while let Some(index) = link.get_mut() {
        if let Some(rows) = index.rows.get_mut() {
            visit(index.order, rows);
        }
        link = &mut index.next;
    }
}
