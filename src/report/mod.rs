//! Presents results: as CSV tables, JSON, aligned rows, or a report on each loop.

mod demangle;
mod gather;
pub mod json;
pub mod listing;
pub mod model;
mod rows;
pub mod souffle;
pub mod source;
pub mod tables;
pub mod text;

pub use rows::{Results, ordered_rows};
