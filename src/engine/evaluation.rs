//! One module's relations: how to derive them, and questions about them.

use std::sync::{Arc, Mutex, PoisonError};

use super::builtin::constant;
use super::fixpoint::{Derived, Options, Run};
use super::host::{Host, Lease};
use super::join::{Join, Machine, Sink};
use super::plan::{Lowering, Progress, Schedule};
use super::threads;
use crate::error::Result;
use crate::facts::{Cell, Table};
use crate::lang::{Literal, RelationId, Term};

/// The relations of one module.
pub struct Evaluation {
    derived: Derived,
    computed: Vec<RelationId>,
    max_rows: usize,
}

impl Evaluation {
    /// `facts` has an entry for each relation: the rows it starts with, if any. The host is given back.
    pub fn run<H: Host>(
        schedule: &Schedule,
        facts: Vec<Option<Table>>,
        mut host: H,
        options: Options<'_>,
    ) -> Result<(Self, H)> {
        let Options { max_rows, cancelled, .. } = options;
        let registers = registers(schedule.variables, &schedule.constants, &mut host);
        let machine = Machine::new(registers, max_rows, cancelled.clone());
        let is_plain = !options.trace && options.costs.is_none();
        let derived = match (is_plain && host.symbols().is_large()).then(threads::pool).flatten() {
            Some(pool) => {
                let shared = Mutex::new(host);
                let derived = threads::strata(pool, schedule, facts, &machine, &shared, cancelled)?;
                host = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
                derived
            }
            None => {
                let (empty, host) = (Derived::empty(schedule), Lease::Sole(&mut host));
                Run::new(schedule, empty, machine, host, options).strata(facts)?
            }
        };
        Ok((Self { derived, computed: schedule.computed.clone(), max_rows }, host))
    }

    /// Holds what another engine derived: a table for each relation.
    #[cfg(feature = "crepe")]
    pub fn of_tables(tables: Vec<Table>) -> Self {
        use super::rows::{Pending, Store};
        let store = |table: Table| {
            Store::complete(table.arity(), Pending::of_table(table, usize::MAX).take())
        };
        let derived = Derived::new(tables.into_iter().map(store).map(Arc::new).collect());
        Self { derived, computed: Vec::new(), max_rows: usize::MAX }
    }

    /// A relation's distinct rows, sorted.
    pub fn rows(&self, relation: RelationId) -> impl ExactSizeIterator<Item = &[Cell]> {
        self.derived.stores[relation].rows()
    }

    /// The round in which a traced run first had a row: 0 for a fact.
    pub fn round_of(&self, relation: RelationId, row: &[Cell], host: &impl Host) -> Option<u32> {
        if let Some(&round) = self.derived.rounds.get(&(relation, row.to_vec())) {
            return Some(round);
        }
        self.derived.stores[relation].holds(row, |pair| host.holds(relation, pair)).then_some(0)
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
        let mut machine = Machine::new(registers, self.max_rows, Arc::default());
        let mut sink = Sink::Registers { found: &mut found, limit };
        // Reaching the limit or the budget just ends the search.
        _ = Join::new(&self.derived.stores, &mut machine, Lease::Sole(host)).run(&plan, &mut sink);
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
