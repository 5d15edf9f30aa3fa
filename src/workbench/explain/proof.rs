//! Finds the shortest proofs of rows.
//!
//! The search gathers the ways to derive the row and, in turn, their premises. It then settles
//! rows in order of their proofs' sizes, as Dijkstra's algorithm settles nodes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::wording::is_written;
use super::{Bindings, Explainer, Row};
use crate::lang::{Condition, Program, Role, Rule};

/// How many matches of one rule are compared.
const MATCHES_COMPARED: usize = 64;
/// Past this many rows, each keeps only a derivation from earlier rows. The proof is then
/// still sound, but may not be the shortest.
const ROWS_COMPARED: usize = 50_000;
/// How many more are compared for each row that is to be proved.
const ROWS_FOR_GOAL: usize = 100;

pub struct Derivation<'a> {
    /// An index into [`Search::rows`], as are the premises.
    conclusion: usize,
    pub rule: &'a Rule,
    pub bindings: Bindings,
    /// One for each positive atom, in written order.
    premises: Vec<usize>,
}

#[derive(Default)]
struct Search<'a> {
    rows: Vec<Row>,
    places: FxHashMap<Row, usize>,
    derivations: Vec<Derivation<'a>>,
    facts: Vec<usize>,
}

/// A row's shortest proof: its number of steps, and its last. A fact has none.
type Shortest = (u64, Option<usize>);

impl Search<'_> {
    fn place(&mut self, row: Row) -> usize {
        *self.places.entry(row).or_insert_with_key(|row| {
            self.rows.push(row.clone());
            self.rows.len() - 1
        })
    }

    fn settle(&self) -> Vec<Option<Shortest>> {
        let mut users = vec![Vec::new(); self.rows.len()];
        let mut queue: BinaryHeap<_> =
            self.facts.iter().map(|&fact| Reverse(((0, None), fact))).collect();
        // For each derivation: its unsettled premises, and the steps of the others and itself.
        let mut progress = Vec::new();
        for (index, derivation) in self.derivations.iter().enumerate() {
            derivation.premises.iter().for_each(|&premise| users[premise].push(index));
            progress.push((derivation.premises.len(), 1u64));
            if derivation.premises.is_empty() {
                queue.push(Reverse(((1, Some(index)), derivation.conclusion)));
            }
        }
        let mut settled = vec![None; self.rows.len()];
        while let Some(Reverse((shortest, row))) = queue.pop() {
            if settled[row].is_some() {
                continue;
            }
            settled[row] = Some(shortest);
            for &user in &users[row] {
                let (waiting, steps) = &mut progress[user];
                (*waiting, *steps) = (*waiting - 1, steps.saturating_add(shortest.0));
                if *waiting == 0 {
                    queue.push(Reverse(((*steps, Some(user)), self.derivations[user].conclusion)));
                }
            }
        }
        settled
    }
}

/// The shortest proofs of some rows, which have the first places among its rows.
pub struct Proofs<'a> {
    search: Search<'a>,
    settled: Vec<Option<Shortest>>,
}

/// A premise of a step.
pub enum Premise {
    /// By its place among the proofs' rows.
    Row(usize),
    /// A negation, a comparison or a computation, by its place in the rule's body.
    Test(usize),
}

impl<'a> Proofs<'a> {
    pub fn row(&self, place: usize) -> &Row {
        &self.search.rows[place]
    }

    /// The last step of a row's proof. A fact has none.
    pub fn step(&self, place: usize) -> Option<&Derivation<'a>> {
        Some(&self.search.derivations[self.settled[place]?.1?])
    }

    /// Subsumption hands a row through several relations of one name, which the author never wrote.
    fn past_relays(&self, mut place: usize, program: &Program) -> usize {
        while let Some(Derivation { rule, premises, .. }) = self.step(place)
            && let &[source] = &premises[..]
            && let [head, read] = [place, source].map(|row| self.row(row).0)
            && head != read
            && [head, read].iter().all(|&id| program.relations[id].span == rule.span)
        {
            place = source;
        }
        place
    }

    /// The place at which the proof of one of the rows that were asked for starts.
    pub fn start(&self, goal: usize, program: &Program) -> usize {
        self.past_relays(goal, program)
    }

    /// What a step's author wrote, in that order.
    pub fn premises(&self, step: &Derivation, program: &Program) -> Vec<Premise> {
        let (rule, mut rows) = (step.rule, step.premises.iter());
        let demand = program.relations[rule.head.relation].demand.as_ref().map(|it| it.relation);
        let own_demand = demand.filter(|&id| program.relations[id].role == Role::Made);
        let premise = |place: usize| match rule.body[place].condition {
            // Who asked for a row is no part of why it holds.
            Condition::Holds(ref atom) => {
                let row = rows.next().filter(|_| Some(atom.relation) != own_demand)?;
                Some(Premise::Row(self.past_relays(*row, program)))
            }
            _ => is_written(rule, place).then_some(Premise::Test(place)),
        };
        (0..rule.body.len()).filter_map(premise).collect()
    }
}

impl<'a> Explainer<'a> {
    /// The goals must differ.
    pub(super) fn prove(&mut self, goals: &[Row]) -> Proofs<'a> {
        let mut search = Search::default();
        goals.iter().for_each(|goal| _ = search.place(goal.clone()));
        let mut conclusion = 0;
        while let Some(row) = search.rows.get(conclusion).cloned() {
            if self.round(&row) == 0 {
                search.facts.push(conclusion);
            } else {
                for (rule, bindings, premises) in self.derivations(
                    &row,
                    search.rows.len() < ROWS_COMPARED + ROWS_FOR_GOAL * goals.len(),
                ) {
                    let premises =
                        premises.into_iter().map(|premise| search.place(premise)).collect();
                    search.derivations.push(Derivation { conclusion, rule, bindings, premises });
                }
            }
            conclusion += 1;
        }
        Proofs { settled: search.settle(), search }
    }

    /// Ways to derive a row. One at least has only earlier rows, so that a proof exists.
    fn derivations(
        &mut self,
        row: &Row,
        wants_several: bool,
    ) -> Vec<(&'a Rule, Bindings, Vec<Row>)> {
        let round = self.round(row);
        let mut limit = MATCHES_COMPARED;
        loop {
            let (mut found, mut is_cut_short) = (Vec::new(), false);
            for rule in &self.rules[row.0] {
                let Some(start) = self.unify(rule, row.1.iter().copied().map(Some)) else {
                    continue;
                };
                let matches = self.database.solve(&rule.body, &start, limit);
                is_cut_short |= matches.len() == limit;
                for bindings in matches {
                    let premises: Vec<Row> =
                        rule.body.iter().filter_map(|it| self.matched(it, &bindings)).collect();
                    found.push((rule, bindings, premises));
                }
            }
            let earlier = found
                .iter()
                .position(|(.., premises)| premises.iter().all(|it| self.round(it) < round));
            match earlier {
                Some(_) if wants_several && limit == MATCHES_COMPARED => return found,
                Some(earlier) => return vec![found.swap_remove(earlier)],
                None if is_cut_short => limit *= 16,
                None => return found,
            }
        }
    }
}
