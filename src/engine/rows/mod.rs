//! How relations are stored: flat and sorted, with a permuted copy for each index.

mod flat;
mod layers;
mod offsets;
mod order;
mod pending;
mod sort;
mod sorted;
mod store;

pub use flat::{FEW_ROWS, partition_point, split_at_cell, stride};
pub use layers::Slices;
pub use offsets::Offsets;
pub use order::Order;
pub use pending::Pending;
pub use sorted::{Sorted, narrow};
pub use store::{Rows, Store};
