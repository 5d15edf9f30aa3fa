//! A declarative loop analyzer for LLVM IR.

mod algebra;
mod analysis;
mod apply;
mod batch;
mod cfg;
#[doc(hidden)]
pub mod cli;
mod dump;
mod engine;
mod error;
mod extract;
mod facts;
mod html;
mod input;
mod lang;
mod library;
mod llvm;
mod output;
mod report;
mod text;
mod workbench;

pub use error::{Error, ErrorKind};
