//! Interned records. Each is a tag, which is a text, and then its fields.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::cell::{Cell, Content};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Records {
    all: Vec<Record>,
    /// It catches up with `all` when a record is next looked for.
    #[serde(skip)]
    indices: HashTable<u32>,
    /// The parts of all records, end to end.
    cells: Vec<Cell>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Record {
    parts: Range<usize>,
    /// Its cells when it is written out. Shared fields can make them exponentially many.
    size: usize,
}

impl Records {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn intern(&mut self, parts: &[Cell]) -> Cell {
        (self.indices.len()..self.all.len()).for_each(|index| self.enter(index));
        let is_same = |&it: &u32| self.cells[self.all[it as usize].parts.clone()] == *parts;
        if let Some(&known) = self.indices.find(FxBuildHasher.hash_one(parts), is_same) {
            return Cell::record(known as usize);
        }
        let size = parts.iter().map(|&part| self.size(part)).fold(0, usize::saturating_add);
        let start = self.cells.len();
        self.cells.extend_from_slice(parts);
        self.all.push(Record { parts: start..self.cells.len(), size });
        Cell::record(self.all.len() - 1)
    }

    fn enter(&mut self, index: usize) {
        let Self { all, indices, cells } = self;
        let hash = |&it: &u32| FxBuildHasher.hash_one(&cells[all[it as usize].parts.clone()]);
        indices.insert_unique(hash(&(index as u32)), index as u32, hash);
    }

    fn get(&self, cell: Cell) -> Option<&Record> {
        if let Content::Record(index) = cell.content() { Some(&self.all[index]) } else { None }
    }

    /// The tag and the fields of a cell that is a record.
    pub fn parts(&self, cell: Cell) -> Option<&[Cell]> {
        self.get(cell).map(|record| &self.cells[record.parts.clone()])
    }

    pub fn size(&self, cell: Cell) -> usize {
        self.get(cell).map_or(1, |record| record.size)
    }

    /// What a cell holds that is no record, in written order.
    pub fn leaves(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let mut pending = SmallVec::<[Cell; 8]>::from_elem(cell, 1);
        std::iter::from_fn(move || {
            loop {
                let cell = pending.pop()?;
                let Some(parts) = self.parts(cell) else { return Some(cell) };
                pending.extend(parts.iter().rev().copied());
            }
        })
    }

    /// The parts in which two cells first differ: themselves, unless both are records.
    pub fn first_difference(&self, mut pair: [Cell; 2]) -> [Cell; 2] {
        while let [Some(left), Some(right)] = pair.map(|cell| self.parts(cell))
            && let Some((&left, &right)) =
                left.iter().zip(right).find(|(left, right)| left != right)
        {
            pair = [left, right];
        }
        pair
    }

    /// Writes a cell as Soufflé does: `nil`, `[1, a]`, `$Leaf` or `$Node(1, $Leaf)`. `leaf` writes
    /// what is no record.
    pub fn write<'t>(
        &self,
        mut cell: Cell,
        out: &mut String,
        tag_text: impl Fn(Cell) -> &'t str,
        mut leaf: impl FnMut(Cell, &mut String),
    ) {
        // For each record that is open, its fields that are left and what closes it.
        let mut open = SmallVec::<[(&[Cell], &str, &str); 4]>::new();
        loop {
            match self
                .parts(cell)
                .and_then(<[_]>::split_first)
                .map(|(&tag, rest)| (tag_text(tag), rest))
            {
                None => leaf(cell, out),
                Some((crate::lang::NIL, _)) => out.push_str("nil"),
                Some((crate::lang::BRACKETS, fields)) => {
                    out.push('[');
                    open.push((fields, "", "]"));
                }
                Some((branch, [])) => out.extend(["$", branch]),
                Some((branch, fields)) => {
                    out.extend(["$", branch, "("]);
                    open.push((fields, "", ")"));
                }
            }
            cell = loop {
                let Some((fields, separator, close)) = open.last_mut() else { return };
                if let Some(&field) = fields.split_off_first() {
                    out.push_str(std::mem::replace(separator, ", "));
                    break field;
                }
                out.push_str(close);
                open.pop();
            };
        }
    }
}
