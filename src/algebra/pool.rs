//! Gives equal things one small id.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Enough for most modules, which then never wait for a table to grow.
const FIRST_ROOM: usize = 224;

/// Ids follow the order of arrival, so they may order storage but never decide a result.
pub struct Pool<Id, Item> {
    items: Vec<Item>,
    ids: HashTable<u32>,
    id: PhantomData<Id>,
}

impl<Id, Item> Default for Pool<Id, Item> {
    fn default() -> Self {
        let (items, ids) = (Vec::with_capacity(FIRST_ROOM), HashTable::with_capacity(FIRST_ROOM));
        Self { items, ids, id: PhantomData }
    }
}

impl<Id: From<u32>, Item: Eq + Hash> Pool<Id, Item> {
    #[inline]
    pub fn find(&self, item: &Item) -> Option<Id> {
        let is_item = |&id: &u32| self.items[id as usize] == *item;
        self.ids.find(FxBuildHasher.hash_one(item), is_item).map(|&id| id.into())
    }

    /// Adds an item that it lacks.
    pub fn add(&mut self, item: Item) -> Id {
        let (id, items) = (self.items.len() as u32, &mut self.items);
        items.push(item);
        let hash = |&id: &u32| FxBuildHasher.hash_one(&items[id as usize]);
        self.ids.insert_unique(hash(&id), id, hash);
        id.into()
    }

    /// Adds an item that it lacks, and that the caller will find by other means.
    pub fn add_unlisted(&mut self, item: Item) -> Id {
        self.items.push(item);
        (self.items.len() as u32 - 1).into()
    }

    #[inline]
    pub fn intern(&mut self, item: Item) -> Id {
        self.find(&item).unwrap_or_else(|| self.add(item))
    }
}

impl<Id: Into<u32>, Item> Index<Id> for Pool<Id, Item> {
    type Output = Item;
    fn index(&self, id: Id) -> &Item {
        &self.items[id.into() as usize]
    }
}

/// Declares the ids of pools.
macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        struct $name(u32);

        impl From<u32> for $name {
            fn from(index: u32) -> Self {
                Self(index)
            }
        }

        impl From<$name> for u32 {
            fn from(id: $name) -> Self {
                id.0
            }
        }
    )*};
}
pub(super) use ids;
