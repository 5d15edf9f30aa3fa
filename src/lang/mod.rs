//! Parses, checks and stratifies rule files. It depends on nothing else in the
//! crate, because the build script compiles it too.

mod alternatives;
mod compile;
mod declarations;
mod diagnostic;
mod lexer;
mod lints;
mod lower;
mod parser;
mod program;
mod projections;
mod spelling;
mod strata;
mod syntax;
mod types;

pub use compile::{Compiled, compile};
pub use diagnostic::{Diagnostic, closest, counted, tidy};
pub use parser::includes;
pub use program::*;
pub use spelling::name_length;
