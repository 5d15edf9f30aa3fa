//! Plans and evaluates rules. It knows nothing of LLVM or loops.
//!
//! A [`Schedule`] lists the strata that the wanted relations need. Each rule becomes a
//! `Query`, whose plan grows as evaluation explores it: where a lookup finds many rows, the
//! executor takes the alternative with the fewest, so one plan suits every module. Rows stay sorted
//! throughout; a recursive relation keeps them in a few layers.

mod builtin;
mod directory;
mod evaluation;
mod fixpoint;
mod growing;
mod join;
mod op;
mod pattern;
mod pending;
mod plan;
mod probe;
mod query;
mod rows;
mod schedule;
mod sort;
mod sorted;
mod store;

#[cfg(feature = "crepe")]
pub use builtin::Builtins;
pub use builtin::constant;
pub use evaluation::{Evaluation, Options, RuleCost};
pub use join::Workspace;
pub use pattern::Pattern;
pub use schedule::Schedule;

use crate::facts::{Cell, Symbols};
use crate::lang::RelationId;

/// What rules can ask of the world outside the engine.
pub trait Host {
    fn symbols(&self) -> &Symbols;
    fn symbols_mut(&mut self) -> &mut Symbols;
    /// Calls a declared functor. `None` drops the row.
    fn call(&mut self, functor: usize, arguments: &[Cell]) -> Option<Cell>;
    /// Writes a cell as reports spell it.
    fn write_spelling(&self, cell: Cell, out: &mut String);
    /// Writes a cell as dumps spell it, which is the text that string functors see.
    fn write_qualified(&self, cell: Cell, out: &mut String);
    /// Whether a pair is in a binary relation that is computed rather than stored.
    fn holds(&self, relation: RelationId, pair: [Cell; 2]) -> bool;
    /// That relation's pairs that match a pattern, or `None` if they are more than `limit`.
    fn pairs(
        &self,
        relation: RelationId,
        pattern: [Option<Cell>; 2],
        limit: usize,
    ) -> Option<Vec<[Cell; 2]>>;
}

/// What a rule ran out of. The first three scale with the row limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    Rows,
    Visits,
    Text,
    /// Its caller no longer wants the answer.
    Patience,
}
