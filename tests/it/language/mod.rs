//! The rule language: what it computes, what it refuses and how it says so.

mod demand;
mod dialect;
mod faults;
mod files;
mod forms;
mod library;
mod tables;

use crate::support::{Ran, Run, Scratch, loopdl};
use crate::workbench::{KERNELS, answers};

/// The rows that a program without IR prints, each after its relation's name.
#[track_caller]
fn rows_of(program: &str) -> Vec<String> {
    let scratch = Scratch::new();
    scratch.write("mine.dl", program);
    dialect::rows_written(loopdl().current_dir(scratch.path("")).args(["run", "mine.dl"]))
        .iter()
        .map(|row| row.replace('\t', " "))
        .collect()
}

/// The answers to a query on [`KERNELS`], with a program.
#[track_caller]
fn ask(program: &str, query: &str) -> Vec<String> {
    let scratch = Scratch::new();
    let (program, module) = (scratch.write("mine.dl", program), scratch.write("k.ll", KERNELS));
    answers(loopdl().args(["query", query, "--program"]).args([program, module]))
}

/// Runs `loopdl check` on a program named `mine.dl`.
fn check(text: impl AsRef<[u8]>) -> Ran {
    let scratch = Scratch::new();
    scratch.write("mine.dl", text);
    loopdl().current_dir(scratch.path("")).args(["check", "mine.dl"]).run()
}
