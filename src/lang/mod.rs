//! Parses, checks and stratifies rule files. It depends on nothing else in the
//! crate, because the build script compiles it too.

mod alternatives;
mod compile;
mod components;
mod declarations;
mod demand;
mod diagnostic;
mod equivalence;
mod inline;
mod lexer;
mod lints;
mod lower;
mod names;
mod needs;
mod parser;
mod private;
mod program;
mod projections;
pub mod rewrites;
mod spelling;
mod strata;
mod subsumption;
mod syntax;
mod table_file;
mod types;
mod words;

pub use compile::{Compiled, Layers, compile};
pub use demand::ask_by_name;
pub use diagnostic::{Diagnostic, closest, counted, tidy};
pub use inline::inlined_rules;
pub use lexer::{Dialect, Token, TokenKind, tokenize};
pub use needs::needed_rules;
pub use parser::includes;
pub use program::*;
pub use spelling::{name_length, names_in};
pub use table_file::TableFile;
pub use words::words_of;
