//! The rule language: what it computes, what it refuses and how it says so.

mod dialect;
mod faults;
mod files;
mod library;

use crate::support::{Ran, Run, Scratch, loopdl};

/// Runs `loopdl check` on a program named `mine.dl`.
fn check(text: impl AsRef<[u8]>) -> Ran {
    let scratch = Scratch::new();
    scratch.write("mine.dl", text);
    loopdl().current_dir(scratch.path("")).args(["check", "mine.dl"]).run()
}
