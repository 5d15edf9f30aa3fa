//! The order of columns by which an index sorts its rows.

use smallvec::SmallVec;

/// An order of columns: the `keys` (a bit each), then column `next`, then the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(Rust, packed)]
pub struct Order {
    keys: u32,
    next: u8,
}

impl Order {
    pub const DECLARED: Self = Self { keys: 0, next: 0 };

    pub fn new(keys: u32, next: Option<usize>) -> Self {
        let first_free = keys.trailing_ones() as usize;
        let order = Self { keys, next: next.unwrap_or(first_free) as u8 };
        let keys_lead = keys.count_ones() as usize == first_free;
        if keys_lead && usize::from(order.next) == first_free { Self::DECLARED } else { order }
    }

    /// The declared column at each position.
    pub fn columns(self, arity: usize) -> SmallVec<[usize; 8]> {
        let mut columns = SmallVec::new();
        let (keys, next) = (self.keys, usize::from(self.next));
        let is_key = |column: usize| keys >> column & 1 == 1;
        columns.extend((0..arity).filter(|&column| is_key(column)));
        columns.extend((next < arity && !is_key(next)).then_some(next));
        columns.extend((0..arity).filter(|&column| !is_key(column) && column != next));
        columns
    }
}
