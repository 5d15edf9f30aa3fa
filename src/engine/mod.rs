//! Plans and evaluates rules. It knows nothing of LLVM or loops.
//!
//! `plan` turns a program into plans, `join` runs one plan on the relations of `rows`, and
//! `fixpoint` repeats that until nothing is new. Each uses only those named before it, and `rows`
//! uses none. For a large module, `threads` and `crew` share that work out.

mod builtin;
mod crew;
mod evaluation;
mod fixpoint;
mod host;
mod join;
mod pattern;
mod plan;
mod results;
mod rows;
mod threads;

#[cfg(feature = "crepe")]
pub use builtin::Builtins;
pub use builtin::constant;
pub use evaluation::Evaluation;
pub use fixpoint::{Options, RuleCost};
pub use host::Host;
#[cfg(feature = "crepe")]
pub use host::Lease;
pub use pattern::Pattern;
pub use plan::Schedule;
#[cfg(feature = "crepe")]
pub use results::Results;
pub use threads::{allow_threads, pool};
