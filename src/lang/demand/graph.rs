//! Which relations depend on which, kept current while rules are added.

use super::super::program::{Program, RelationId, Rule};
use super::super::strata::uses_of;

/// How a relation depends on another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dependence {
    None,
    Positive,
    /// On some path, through a negation or an aggregate.
    OnWhole,
}

type Edges = Vec<Vec<(RelationId, Dependence)>>;

#[derive(Default)]
pub struct Graph {
    uses: Edges,
    users: Edges,
}

impl Graph {
    pub fn of(program: &Program) -> Self {
        let mut graph = Self::default();
        graph.fit(program);
        program.rules.iter().for_each(|rule| graph.add_rule(program, rule));
        graph
    }

    /// Makes room for relations that are new.
    pub fn fit(&mut self, program: &Program) {
        self.uses.resize(program.relations.len(), Vec::new());
        self.users.resize(program.relations.len(), Vec::new());
    }

    pub fn add_rule(&mut self, program: &Program, rule: &Rule) {
        for used in uses_of(program, rule) {
            self.add(rule.head.relation, used.relation, used.through.is_some());
        }
    }

    pub fn add(&mut self, user: RelationId, used: RelationId, needs_whole: bool) {
        let how = if needs_whole { Dependence::OnWhole } else { Dependence::Positive };
        self.uses[user].push((used, how));
        self.users[used].push((user, how));
    }

    /// How each relation depends on this one, which depends on itself.
    pub fn dependents(&self, relation: RelationId) -> Vec<Dependence> {
        spread(&self.users, &[relation])
    }

    /// Whether each relation depends on `demand`, and one of `answers` on it.
    pub fn between(&self, demand: RelationId, answers: &[RelationId]) -> Vec<bool> {
        let both = self.dependents(demand).into_iter().zip(spread(&self.uses, answers));
        both.map(|(up, down)| up.min(down) != Dependence::None).collect()
    }
}

fn spread(edges: &Edges, starts: &[RelationId]) -> Vec<Dependence> {
    let mut found = vec![Dependence::None; edges.len()];
    let mut pending: Vec<_> = starts.iter().map(|&start| (start, Dependence::Positive)).collect();
    while let Some((relation, how)) = pending.pop() {
        if found[relation] < how {
            found[relation] = how;
            pending.extend(edges[relation].iter().map(|&(next, step)| (next, how.max(step))));
        }
    }
    found
}
