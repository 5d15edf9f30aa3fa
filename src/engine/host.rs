//! What the engine needs from its caller, and why it may give up.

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

/// Why a rule did not run to its end. The first three limits scale with the row limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    TooManyRows,
    TooManyVisits,
    TooMuchText,
    /// Its caller no longer wants the answer.
    Cancelled,
}
