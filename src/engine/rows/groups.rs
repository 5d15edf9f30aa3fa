//! Rows by their first few cells. Those that agree in them lie together, so a join can scan them.

use std::hash::Hasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use super::flat::with_stride;
use crate::facts::Cell;

/// A table starts with room for a group for each row, within these limits. Most then never grow.
const FIRST_GROUPS: usize = 56;
const MOST_FIRST_GROUPS: usize = 1 << 12;

/// Where a group lies, in rows. It has room up to the next power of two.
#[derive(Clone, Copy, Default)]
struct Place {
    start: u32,
    len: u32,
}

impl Place {
    #[inline(always)]
    fn cells(self, stride: usize) -> Range<usize> {
        let start = self.start as usize * stride;
        start..start + self.len as usize * stride
    }

    #[inline(always)]
    fn onwards(self, cells: &[Cell], stride: usize) -> &[Cell] {
        &cells[self.start as usize * stride..]
    }
}

pub struct Groups {
    stride: usize,
    key_len: usize,
    /// A group's key is read from its first row.
    places: HashTable<Place>,
    /// A group that outgrows its room moves to the end, and leaves a gap.
    cells: Vec<Cell>,
}

impl Groups {
    pub fn new(stride: usize, key_len: usize) -> Self {
        Self { stride, key_len, places: HashTable::new(), cells: Vec::new() }
    }

    pub fn stride(&self) -> usize {
        self.stride
    }

    #[inline(always)]
    pub fn find(&self, key: impl Iterator<Item = Cell> + Clone) -> &[Cell] {
        let is_it =
            |place: &Place| starts_with(place.onwards(&self.cells, self.stride), key.clone());
        self.places
            .find(hash(key.clone()), is_it)
            .map_or(&[], |place| &self.cells[place.cells(self.stride)])
    }

    /// Adds distinct rows that are all new.
    pub fn add(&mut self, cells: &[Cell]) {
        with_stride!(self.stride, N => {
            let rows = cells.as_chunks::<N>().0;
            self.reserve(rows.len());
            for row in rows {
                let place = place_of::<N>(&row[..self.key_len], &mut self.places, &self.cells);
                append(row, place, &mut self.cells);
            }
        });
    }

    /// For a key of one cell: adds those of some sorted and distinct rows that their groups lack, and
    /// drops the others. Gives the most rows that one of those groups now has.
    pub fn add_new(&mut self, cells: &mut Vec<Cell>) -> usize {
        with_stride!(self.stride, N => {
            let rows = cells.as_chunks_mut::<N>().0;
            self.reserve(rows.len());
            let (mut next, mut kept, mut longest) = (0, 0, 0);
            while let Some(first) = rows.get(next).map(|row| row[0]) {
                let place = place_of::<N>(&[first], &mut self.places, &self.cells);
                let known = place.cells(N);
                while let Some(&row) = rows.get(next).filter(|row| row[0] == first) {
                    // If the group has moved since, its old rows still lie in the gap.
                    if !self.cells[known.clone()].as_chunks().0.contains(&row) {
                        append(&row, place, &mut self.cells);
                        rows[kept] = row;
                        kept += 1;
                    }
                    next += 1;
                }
                longest = longest.max(place.len as usize);
            }
            cells.truncate(kept * N);
            longest
        })
    }

    fn reserve(&mut self, rows: usize) {
        if self.cells.is_empty() {
            self.places = HashTable::with_capacity(rows.clamp(FIRST_GROUPS, MOST_FIRST_GROUPS));
            self.cells.reserve(self.places.capacity() * self.stride);
        }
    }

    /// All the rows, in no order.
    pub fn cells(&self) -> Vec<Cell> {
        let mut all = Vec::with_capacity(self.cells.len());
        with_stride!(self.stride, N => for place in &self.places {
            let rows = self.cells[place.cells(N)].as_chunks::<N>().0;
            rows.iter().for_each(|row| all.extend_from_slice(row));
        });
        all
    }
}

/// A new group is empty, and must get its first row before the next search.
#[inline(always)]
fn place_of<'a, const N: usize>(
    key: &[Cell],
    places: &'a mut HashTable<Place>,
    cells: &[Cell],
) -> &'a mut Place {
    let is_it = |place: &Place| starts_with(place.onwards(cells, N), key.iter().copied());
    let rehash = |place: &Place| hash(place.onwards(cells, N)[..key.len()].iter().copied());
    places.entry(hash(key.iter().copied()), is_it, rehash).or_insert(Place::default()).into_mut()
}

#[inline(always)]
fn append<const N: usize>(row: &[Cell; N], place: &mut Place, cells: &mut Vec<Cell>) {
    let end = u32::try_from(cells.len() / N).expect("more rows than an index can number");
    if place.len == 0 {
        place.start = end;
        cells.extend_from_slice(row);
    } else {
        if place.len.is_power_of_two() {
            let full = place.cells(N);
            if full.end < cells.len() {
                place.start = end;
                cells.extend_from_within(full.clone());
            }
            cells.resize(cells.len() + full.len(), Cell::default());
        }
        cells[place.cells(N).end..][..N].copy_from_slice(row);
    }
    place.len += 1;
}

#[inline(always)]
fn starts_with(cells: &[Cell], key: impl Iterator<Item = Cell>) -> bool {
    key.zip(cells).all(|(wanted, &cell)| wanted == cell)
}

#[inline(always)]
fn hash(key: impl Iterator<Item = Cell>) -> u64 {
    let mut hasher = FxHasher::default();
    key.for_each(|cell| hasher.write_u32(cell.bits()));
    hasher.finish()
}
