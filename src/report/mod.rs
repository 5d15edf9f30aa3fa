//! Presents results: as CSV tables, JSON, SARIF, aligned rows, or a report on each loop.

mod culprits;
mod gather;
pub mod json;
pub mod listing;
pub mod meanings;
pub mod model;
mod rows;
pub mod sarif;
pub mod souffle;
pub mod source;
pub mod tables;
pub mod text;
mod variables;

pub use rows::{Results, ordered_rows};
