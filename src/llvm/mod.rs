//! A thin wrapper over LLVM's C API. All `unsafe` lives here.
#![allow(unsafe_code)]

use crate::error::Result;

/// A verified module, with a context of its own.
pub struct Module {}

impl Module {
    /// Reads and verifies text or bitcode, told apart by content. Errors do not name the file.
    pub fn parse(_bytes: &[u8], _name: &str) -> Result<Self> {
        todo!()
    }
    /// Runs a pipeline in `opt`'s syntax, on `optnone` functions too.
    pub fn run_passes(&mut self, _pipeline: &str) -> Result<()> {
        todo!()
    }
}

/// The version of the LLVM in use, such as `22.1.8`.
pub fn version() -> String {
    todo!()
}
