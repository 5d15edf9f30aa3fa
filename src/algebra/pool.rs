//! Gives equal things one small id.

use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::Index;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Ids follow the order of arrival, so they may order storage but never decide a result.
pub struct Pool<Id, Item> {
    items: IndexSet<Item, FxBuildHasher>,
    id: PhantomData<Id>,
}

impl<Id, Item> Default for Pool<Id, Item> {
    fn default() -> Self {
        Self { items: IndexSet::default(), id: PhantomData }
    }
}

impl<Id: From<u32>, Item: Eq + Hash> Pool<Id, Item> {
    pub fn intern(&mut self, item: Item) -> Id {
        (self.items.insert_full(item).0 as u32).into()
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
