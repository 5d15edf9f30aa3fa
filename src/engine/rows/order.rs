//! The order of columns by which an index sorts its rows.

use smallvec::SmallVec;

/// An order of columns: the keys, then one that comes next, then the rest. The low half has a bit
/// for each key and the high half numbers the next, so that orders compare in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order(u64);

impl Order {
    pub const DECLARED: Self = Self(0);

    pub fn new(keys: u32, next: Option<usize>) -> Self {
        let first_free = keys.trailing_ones() as usize;
        let next = next.unwrap_or(first_free);
        let keys_lead = keys.count_ones() as usize == first_free;
        let order = Self((next as u64) << u32::BITS | u64::from(keys));
        if keys_lead && next == first_free { Self::DECLARED } else { order }
    }

    /// The declared column at each position.
    pub fn columns(self, arity: usize) -> SmallVec<[usize; 8]> {
        let mut columns = SmallVec::new();
        let (keys, next) = (self.0 as u32, (self.0 >> u32::BITS) as usize);
        let is_key = |column: usize| keys >> column & 1 == 1;
        columns.extend((0..arity).filter(|&column| is_key(column)));
        columns.extend((next < arity && !is_key(next)).then_some(next));
        columns.extend((0..arity).filter(|&column| !is_key(column) && column != next));
        columns
    }
}
