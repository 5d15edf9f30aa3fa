//! `analyze --format html` in a real browser, and `--format dot`.

mod browser;
mod dot;
mod graphs;
mod limits;
mod marks;
mod moving;
mod names;
mod page;
mod words;

use std::ffi::OsStr;

use crate::support::{Run, loopdl};

const KERNELS: &str = "tests/it/pictures/kernels.c";

#[track_caller]
fn picture(format: &str, input: impl AsRef<OsStr>) -> String {
    loopdl().arg("analyze").arg(input).args(["--format", format]).succeed()
}
