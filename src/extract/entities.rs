//! Which value each entity stands for, and the way back.
//!
//! Every operand is looked up here, and a general hash map took a sixth of the extraction.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::facts::Cell;
use crate::llvm::Value;

const FIRST_SLOTS: usize = 1 << 13;
const FREE: u32 = u32::MAX;

pub struct Entities<'m> {
    values: Vec<Value<'m>>,
    /// Indices into `values`, probed linearly. A power of two, and at most half are taken.
    slots: Vec<u32>,
}

impl Default for Entities<'_> {
    fn default() -> Self {
        Self { values: Vec::with_capacity(FIRST_SLOTS / 2), slots: vec![FREE; FIRST_SLOTS] }
    }
}

impl<'m> Entities<'m> {
    /// By entity.
    pub fn values(&self) -> &[Value<'m>] {
        &self.values
    }

    pub fn into_values(self) -> Vec<Value<'m>> {
        self.values
    }

    /// Adds the next entity.
    #[inline(always)]
    pub fn add(&mut self, value: Value<'m>) {
        self.values.push(value);
        if 2 * self.values.len() > self.slots.len() {
            self.grow();
        }
        self.enter(self.values.len() - 1);
    }

    #[inline(always)]
    pub fn find(&self, value: Value<'m>) -> Option<Cell> {
        let mut slot = self.first_slot(value);
        loop {
            let index = self.slots[slot] as usize;
            if *self.values.get(index)? == value {
                return Some(Cell::entity(index));
            }
            slot = self.next_slot(slot);
        }
    }

    /// The entity of a global, or of a block of a function that has been numbered.
    #[inline(always)]
    pub fn known(&self, value: Value<'m>) -> Cell {
        self.find(value).expect("it is numbered before its uses")
    }

    #[inline(always)]
    fn enter(&mut self, index: usize) {
        let mut slot = self.first_slot(self.values[index]);
        while self.slots[slot] != FREE {
            slot = self.next_slot(slot);
        }
        self.slots[slot] = index as u32;
    }

    /// Leaves out the last value.
    #[cold]
    fn grow(&mut self) {
        self.slots = vec![FREE; 2 * self.slots.len()];
        (0..self.values.len() - 1).for_each(|index| self.enter(index));
    }

    #[inline(always)]
    fn first_slot(&self, value: Value<'m>) -> usize {
        FxBuildHasher.hash_one(value) as usize & (self.slots.len() - 1)
    }

    #[inline(always)]
    fn next_slot(&self, slot: usize) -> usize {
        (slot + 1) & (self.slots.len() - 1)
    }
}
