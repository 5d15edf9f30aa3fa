//! A rule author's tools: queries, proofs, expectations and differences.

pub mod bless;
pub mod builds;
pub mod comments;
pub mod coverage;
pub mod diff;
pub mod expectations;
pub mod explain;
pub mod pattern;
pub mod query;
pub mod reference;
pub mod resident;
pub mod rows;
pub mod running;
pub mod testing;
