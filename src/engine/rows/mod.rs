//! How relations are stored: flat, sorted once they are complete, and with a permuted copy for each index.

mod flat;
mod groups;
mod growing;
mod offsets;
mod order;
mod pending;
mod sort;
mod sorted;
mod store;

pub use flat::{FEW_ROWS, partition_point, split_at_cell, stride};
pub use offsets::Offsets;
pub use order::Order;
pub use pending::Pending;
pub use sorted::narrow;
pub use store::{Rows, Store};
