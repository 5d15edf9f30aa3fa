//! Interned texts, end to end in one string.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

/// Enough for the words of the built-in rules.
const FIRST_ROOM: usize = 896;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Texts {
    all: String,
    ends: Vec<usize>,
    /// It lags behind after deserializing.
    #[serde(skip)]
    indices: HashTable<u32>,
}

impl Texts {
    #[inline]
    pub fn get(&self, index: usize) -> &str {
        text_at(&self.all, &self.ends, index)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.ends.len()).map(|index| self.get(index))
    }

    pub fn intern(&mut self, text: &str) -> usize {
        if self.indices.capacity() == 0 {
            self.indices = HashTable::with_capacity(FIRST_ROOM);
            (0..self.ends.len()).for_each(|index| self.enter(index, hash(self.get(index))));
        }
        let hash = hash(text);
        if let Some(&index) = self.indices.find(hash, |&index| self.get(index as usize) == text) {
            return index as usize;
        }
        self.all.push_str(text);
        self.ends.push(self.all.len());
        self.enter(self.ends.len() - 1, hash);
        self.ends.len() - 1
    }

    #[inline]
    fn enter(&mut self, index: usize, its_hash: u64) {
        let Self { all, ends, indices } = self;
        indices.insert_unique(its_hash, index as u32, |&it| hash(text_at(all, ends, it as usize)));
    }
}

#[inline]
fn text_at<'a>(all: &'a str, ends: &[usize], index: usize) -> &'a str {
    &all[index.checked_sub(1).map_or(0, |before| ends[before])..ends[index]]
}

#[inline]
fn hash(text: &str) -> u64 {
    FxBuildHasher.hash_one(text.as_bytes())
}
