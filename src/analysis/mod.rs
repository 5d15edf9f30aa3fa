//! Evaluates a program on one module's facts, with the algebra and the path relations at hand.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::facts::{Cell, Facts, Symbols};
use crate::lang::{Literal, Program, RelationId};

/// Which evaluator runs the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Engine {
    /// Plans and runs any rules at run time
    #[default]
    Datafrog,
    /// The built-in rules, compiled to Rust
    Crepe,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub engine: Engine,
    /// The most rows that one relation may hold in one module: `--max-rows`.
    pub max_rows: usize,
    /// Whether to time each rule.
    pub profile: bool,
    /// Whether to note the round in which each row is first derived, for proofs.
    pub trace: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { engine: Engine::default(), max_rows: 20_000_000, profile: false, trace: false }
    }
}

/// What one of [`Program::rules`] has cost so far.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RuleCost {
    pub time: Duration,
    pub rows: u64,
}

/// A program pruned to the relations wanted. It keeps its join plans from module to module.
pub struct Analyzer {}

impl Analyzer {
    pub fn new(
        _program: Arc<Program>,
        _wanted: &[RelationId],
        _settings: Settings,
    ) -> Result<Self> {
        todo!()
    }
    pub fn program(&self) -> &Arc<Program> {
        todo!()
    }
    /// The names of the stored input relations that the wanted ones depend on.
    pub fn needed_facts(&self) -> &[String] {
        todo!()
    }
    pub fn evaluate(&mut self, _facts: Facts) -> Result<Database> {
        todo!()
    }
    /// The cost of each rule since the last call, indexed as the program's rules.
    pub fn take_costs(&mut self) -> Vec<RuleCost> {
        todo!()
    }
}

/// The wanted relations of one module. With [`Settings::trace`], all that they depend on too.
pub struct Database {}

impl Database {
    /// A relation's distinct rows, sorted by cell, which puts entities in layout order.
    pub fn rows(&self, _relation: RelationId) -> impl ExactSizeIterator<Item = &[Cell]> {
        std::iter::empty()
    }
    pub fn symbols(&self) -> &Symbols {
        todo!()
    }
    /// Writes any cell as reports spell it.
    pub fn write_spelling(&self, _cell: Cell, _out: &mut String) {
        todo!()
    }
    /// Writes any cell as dumps spell it.
    pub fn write_qualified(&self, _cell: Cell, _out: &mut String) {
        todo!()
    }
    /// When a row was first derived: 0 for a fact, and always later than the rows of some
    /// derivation of it. `None` if it does not hold. Needs [`Settings::trace`].
    pub fn round_of(&self, _relation: RelationId, _row: &[Cell]) -> Option<u32> {
        todo!()
    }
    /// Up to `limit` ways to extend `bindings` (one slot per variable of the rule) so that
    /// `body` holds. Literals whose inputs nothing binds are left out. Needs [`Settings::trace`].
    pub fn solve(
        &mut self,
        _body: &[Literal],
        _bindings: &[Option<Cell>],
        _limit: usize,
    ) -> Vec<Vec<Option<Cell>>> {
        todo!()
    }
    /// The cell of a rule's constant term.
    pub fn constant(&mut self, _term: &crate::lang::Term) -> Option<Cell> {
        todo!()
    }
}
