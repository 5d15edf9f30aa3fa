//! Gives equal things one small id.

use std::borrow::Borrow;
use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::Index;

use rustc_hash::FxHashMap;

/// Ids follow the order of arrival, so they may order storage but never decide a result.
pub struct Pool<Id, Item> {
    items: Vec<Item>,
    ids: FxHashMap<Item, u32>,
    id: PhantomData<Id>,
}

impl<Id, Item> Default for Pool<Id, Item> {
    fn default() -> Self {
        Self { items: Vec::new(), ids: FxHashMap::default(), id: PhantomData }
    }
}

impl<Id: From<u32>, Item: Clone + Eq + Hash> Pool<Id, Item> {
    pub fn find<Key: Eq + Hash + ?Sized>(&self, key: &Key) -> Option<Id>
    where
        Item: Borrow<Key>,
    {
        self.ids.get(key).map(|&id| id.into())
    }

    pub fn intern(&mut self, item: Item) -> Id {
        let id = self.ids.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as u32 - 1
        });
        (*id).into()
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
