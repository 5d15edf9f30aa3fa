//! One module's relations: how to derive them, what that cost, and questions about them.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Host;
use super::builtin::constant;
use super::fixpoint::Run;
use super::join::{Join, Machine, Sink, Workspace};
use super::plan::Progress;
use super::query::Lowering;
use super::schedule::Schedule;
use super::store::Store;
use crate::error::Result;
use crate::facts::{Cell, Table};
use crate::lang::{Literal, RelationId, Term};

/// What one of the program's rules has cost so far.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RuleCost {
    pub time: Duration,
    /// The rows that it derived, repeats included.
    pub rows: u64,
    /// The rows that its scans read, which unlike time is the same in every run.
    pub visits: u64,
}

impl std::ops::AddAssign for RuleCost {
    fn add_assign(&mut self, other: Self) {
        self.time += other.time;
        self.rows += other.rows;
        self.visits += other.visits;
    }
}

pub struct Options<'a> {
    /// The most rows that one relation may hold.
    pub max_rows: usize,
    /// Where to add each rule's cost.
    pub costs: Option<&'a mut [RuleCost]>,
    /// Whether to keep every relation, and the round in which each row appeared.
    pub trace: bool,
    /// Set from another thread, it ends the evaluation with an error.
    pub cancelled: &'a Arc<AtomicBool>,
}

/// The relations of one module.
pub struct Evaluation {
    pub(super) stores: Vec<Store>,
    computed: Vec<RelationId>,
    max_rows: usize,
    pub(super) rounds: FxHashMap<(RelationId, Vec<Cell>), u32>,
}

impl Evaluation {
    /// `facts` has an entry for each relation: the rows it starts with, if any.
    pub fn run(
        schedule: &Schedule,
        facts: Vec<Option<Table>>,
        host: &mut impl Host,
        workspace: &mut Workspace,
        options: Options<'_>,
    ) -> Result<Self> {
        let mut evaluation = Self {
            stores: schedule.arities.iter().map(|&arity| Store::empty(arity)).collect(),
            computed: schedule.computed.clone(),
            max_rows: options.max_rows,
            rounds: FxHashMap::default(),
        };
        let registers = registers(schedule.variables, &schedule.constants, host);
        let machine =
            Machine::new(workspace, registers, options.max_rows, options.cancelled.clone());
        Run::new(schedule, &mut evaluation, machine, host, options).strata(facts)?;
        Ok(evaluation)
    }

    /// Holds what another engine derived: a table for each relation.
    #[cfg(feature = "crepe")]
    pub fn of_tables(tables: Vec<Table>) -> Self {
        let store = |table: Table| {
            Store::complete(
                table.arity(),
                super::pending::Pending::of_table(table, usize::MAX).take(),
            )
        };
        let stores = tables.into_iter().map(store).collect();
        Self { stores, computed: Vec::new(), max_rows: usize::MAX, rounds: FxHashMap::default() }
    }

    /// A relation's distinct rows, sorted.
    pub fn rows(&self, relation: RelationId) -> impl ExactSizeIterator<Item = &[Cell]> {
        self.stores[relation].rows()
    }

    /// The round in which a traced run first had a row: 0 for a fact.
    pub fn round_of(&self, relation: RelationId, row: &[Cell], host: &impl Host) -> Option<u32> {
        if let Some(&round) = self.rounds.get(&(relation, row.to_vec())) {
            return Some(round);
        }
        self.stores[relation].holds(row, |pair| host.holds(relation, pair)).then_some(0)
    }

    /// Up to `limit` ways to extend `bindings` so that `body` holds.
    pub fn solve(
        &self,
        body: &[Literal],
        bindings: &[Option<Cell>],
        limit: usize,
        host: &mut impl Host,
    ) -> Vec<Vec<Option<Cell>>> {
        let variables: Vec<Term> = (0..bindings.len()).map(Term::Variable).collect();
        let mut lowering = Lowering::new(variables.len(), &self.computed);
        let query = Arc::new(lowering.query(body, &variables));
        let mut registers = registers(variables.len(), &lowering.into_constants(), host);
        for (register, binding) in registers.iter_mut().zip(bindings) {
            *register = binding.unwrap_or_default();
        }
        let mut progress =
            Progress::new(&query, (0..bindings.len()).filter(|&at| bindings[at].is_some()));
        let plan = progress.plan();
        let mut found = Vec::new();
        let mut workspace = Workspace::default();
        let mut machine = Machine::new(&mut workspace, registers, self.max_rows, Arc::default());
        let mut sink = Sink::Registers { found: &mut found, limit };
        // Reaching the limit or the budget just ends the search.
        _ = Join::new(&self.stores, &mut machine, host).run(&plan, &mut sink);
        let bound = progress.bound();
        let solution = |registers: Vec<Cell>| {
            registers.into_iter().zip(bound).map(|(cell, bound)| bound.then_some(cell)).collect()
        };
        found.into_iter().map(solution).collect()
    }
}

fn registers(variables: usize, constants: &[Term], host: &mut impl Host) -> Vec<Cell> {
    let constants = constants.iter().filter_map(|term| constant(term, host.symbols_mut()));
    std::iter::repeat_n(Cell::default(), variables).chain(constants).collect()
}
