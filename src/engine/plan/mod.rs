//! From a program to plans, which serve every module.
//!
//! A [`Schedule`] lists the strata that the wanted relations need. Each rule becomes a `Query`,
//! and that a plan of `op`s. Where a lookup may find many rows, a plan offers alternatives.

mod op;
mod planner;
mod query;
mod schedule;

pub use op::{Access, Choice, Extremum, Lookup, Op, RegisterList, Scan, Slot, Step, Target, Way};
pub use query::{Lowering, Progress};
pub use schedule::{Member, Schedule, Stratum, Task, Touched};
