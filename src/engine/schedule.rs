//! The work that the wanted relations need, in order. It serves every module.

use std::sync::Arc;

use smallvec::SmallVec;

use super::query::{Goal, Lowering, Pattern, Query};
use super::stage::Stage;
use super::store::Order;
use crate::lang::{Condition, Literal, Program, RelationId, Term};

pub struct Schedule {
    pub(super) program: Arc<Program>,
    pub(super) strata: Vec<Stratum>,
    /// Of every relation, side by side for the cache's sake.
    pub(super) arities: Vec<usize>,
    pub(super) computed: Vec<RelationId>,
    /// The registers: this many variables, then the constants.
    pub(super) variables: usize,
    pub(super) constants: Vec<Term>,
}

pub(super) struct Stratum {
    pub relations: SmallVec<[RelationId; 2]>,
    /// The rules that read none of the stratum's relations, and so run once.
    pub once: Vec<Task>,
    /// For each relation, the rules to run on its recent rows. Empty without recursion.
    pub on_recent: Vec<Vec<Task>>,
    /// The relations that no later stratum reads, and whether each is wanted.
    pub last_reads: SmallVec<[(RelationId, bool); 2]>,
}

/// A rule with one plan.
pub(super) struct Task {
    pub rule: usize,
    /// An index into the stratum's relations.
    pub head: usize,
    /// The rule derives nothing while one of these is empty.
    pub premises: SmallVec<[RelationId; 4]>,
    /// Finished relations that must hold the first cell of a recent row, each in the order that
    /// leads with that column. A small one says which of many recent rows are worth reading.
    pub sieves: SmallVec<[(RelationId, Order); 1]>,
    pub stage: Stage,
}

impl Schedule {
    /// The host answers the `computed` relations, unless the facts hold a table for one.
    pub fn new(program: Arc<Program>, wanted: &[RelationId], computed: Vec<RelationId>) -> Self {
        let mut rules_of = vec![Vec::new(); program.relations.len()];
        for (index, rule) in program.rules.iter().enumerate() {
            rules_of[rule.head.relation].push(index);
        }
        let variables = program.rules.iter().map(|rule| rule.variables.len()).max().unwrap_or(0);
        let mut lowering = Lowering::new(variables, &computed);

        // Walking backwards meets each relation first where it is last read.
        let mut read_later = vec![false; program.relations.len()];
        let mut strata = Vec::new();
        for relations in program.strata.iter().rev() {
            if !relations.iter().any(|relation| read_later[*relation] || wanted.contains(relation))
            {
                continue;
            }
            let mut stratum = Stratum::new(relations);
            let mut touched = relations.clone();
            for (head, &relation) in relations.iter().enumerate() {
                for &index in &rules_of[relation] {
                    let rule = &program.rules[index];
                    collect_relations(&rule.body, &mut touched);
                    stratum.add(index, head, &lowering.query(&rule.body, &rule.head.terms).into());
                }
            }
            for relation in touched {
                if !std::mem::replace(&mut read_later[relation], true) {
                    stratum.last_reads.push((relation, wanted.contains(&relation)));
                }
            }
            strata.push(stratum);
        }
        strata.reverse();
        let constants = lowering.into_constants();
        let arities = program.relations.iter().map(|relation| relation.columns.len()).collect();
        Self { program, strata, arities, computed, variables, constants }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// The wanted relations and all that they depend on.
    pub fn relations(&self) -> impl Iterator<Item = RelationId> {
        self.strata.iter().flat_map(|stratum| stratum.relations.iter().copied())
    }
}

impl Stratum {
    fn new(relations: &[RelationId]) -> Self {
        let relations = SmallVec::from_slice(relations);
        Self { relations, once: Vec::new(), on_recent: Vec::new(), last_reads: SmallVec::new() }
    }

    fn add(&mut self, rule: usize, head: usize, query: &Arc<Query>) {
        let atoms = || {
            query.goals.iter().enumerate().filter_map(|(index, goal)| match goal {
                Goal::Holds(pattern) => Some((index, pattern)),
                _ => None,
            })
        };
        let task = |stage: Stage, sieves| {
            let premises = atoms().map(|(_, pattern)| pattern.relation).collect();
            Task { rule, head, premises, sieves, stage }
        };
        let mut recursive = false;
        for (goal, pattern) in atoms() {
            if let Some(member) = self.relations.iter().position(|&own| own == pattern.relation) {
                let sieve = |(_, other): (usize, &Pattern)| {
                    let first = (*pattern.columns.first()?)?;
                    let column = other.columns.iter().position(|&it| it == Some(first))?;
                    let is_finished = !other.computed && !self.relations.contains(&other.relation);
                    is_finished.then(|| (other.relation, Order::new(1 << column, None)))
                };
                let task = task(
                    Stage::driven_by(query, goal, pattern),
                    atoms().filter_map(sieve).collect(),
                );
                self.on_recent.resize_with(self.relations.len(), Vec::new);
                self.on_recent[member].push(task);
                recursive = true;
            }
        }
        if !recursive {
            self.once.push(task(Stage::first(query, []), SmallVec::new()));
        }
    }
}

fn collect_relations(body: &[Literal], relations: &mut Vec<RelationId>) {
    for literal in body {
        match &literal.condition {
            Condition::Holds(atom) | Condition::Absent(atom) => relations.push(atom.relation),
            Condition::Aggregate(aggregate) => collect_relations(&aggregate.body, relations),
            Condition::Compare(..) | Condition::Call { .. } => {}
        }
    }
}
