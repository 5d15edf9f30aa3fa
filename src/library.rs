//! Finds rule files, built in or on disk, and compiles them.

use std::path::Path;

use crate::error::Result;
use crate::lang::Program;

/// The files of `rules/` as they were at build time: relative path, text.
pub const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/built_in_rules.rs"));

/// Compiles the library (every `.dl` file under `rules`, or else the built-in ones)
/// together with a user's program, if there is one.
pub fn load(_rules: Option<&Path>, _program: Option<&Path>) -> Result<Program> {
    todo!()
}
