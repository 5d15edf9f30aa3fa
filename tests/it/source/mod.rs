//! Answers in the terms of the user's source: places, names, culprits, hints, lints and builds.

mod builds;
mod culprits;
mod hints;
mod lints;
mod names;
