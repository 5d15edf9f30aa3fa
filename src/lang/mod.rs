//! Parses, checks and stratifies rule files. It depends on nothing else in the
//! crate, because the build script compiles it too.

mod program;

pub use program::*;
