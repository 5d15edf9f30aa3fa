//! Turns IR into the facts of `rules/schema.dl`.

use crate::error::Result;
use crate::facts::Facts;
use crate::llvm::Module;

/// What to extract.
pub struct Request<'a> {
    /// The relations wanted. `reaches` and `dominates` are never stored: the engine computes them.
    pub relations: &'a [String],
    /// The one function to look into, spelled without its `@`.
    pub function: Option<&'a str>,
    /// The deepest nest to accept, because `in_loop` grows with its square.
    pub max_loop_depth: usize,
}

pub fn extract(_module: &Module, _request: &Request<'_>) -> Result<Facts> {
    todo!()
}
