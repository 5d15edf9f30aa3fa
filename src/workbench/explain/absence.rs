//! Finds where the rules for a goal fail, if no row matches it.
//!
//! Each rule for the goal is tried premise by premise until no match is left. The rule that
//! gets furthest gives the next goal, and so on down to a fact, a test or a negation.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::wording::is_written;
use super::{Bindings, Explainer, Row};
use crate::facts::Cell;
use crate::lang::{Atom, Builtin, Condition, Functor, Literal, RelationId, Rule, Term};

/// How many of the matches that reach a failing premise are looked at.
const MATCHES_KEPT: usize = 256;
/// How many goals are followed.
const LONGEST_TRAIL: usize = 10_000;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Wanted {
    Any,
    Cell(Cell),
    /// An expression or a constant, of which several may be spelled alike.
    Spelled(String),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Goal {
    pub relation: RelationId,
    pub columns: Vec<Wanted>,
}

impl Wanted {
    pub fn cell(&self) -> Option<Cell> {
        if let Self::Cell(cell) = *self { Some(cell) } else { None }
    }
}

/// How far one rule got.
pub struct Attempt<'a> {
    pub rule: &'a Rule,
    /// How many written premises held.
    pub met: usize,
    /// When the last row that they use was derived: the later, the more it took to get there.
    round: u32,
    pub failed: Literal,
    /// The match of those premises that was derived last.
    pub bindings: Bindings,
}

/// Each goal, with its attempts. The first attempt leads to the next goal.
pub type Trail<'a> = Vec<(Goal, Vec<Attempt<'a>>)>;

impl<'a> Explainer<'a> {
    /// The goals from this one down, until `is_end` accepts one or nothing is left to follow.
    pub(super) fn trail(
        &mut self,
        goal: &Goal,
        is_end: impl Fn(&Self, &Goal) -> bool,
    ) -> Trail<'a> {
        let mut followed = FxHashSet::from_iter([goal.clone()]);
        let mut trail = Vec::new();
        let mut next = Some(goal.clone());
        while let Some(goal) = next.take().filter(|_| trail.len() < LONGEST_TRAIL) {
            let mut attempts = self.attempts(&goal);
            // A failure that only leads back to a goal on the trail explains nothing.
            let subgoals: Vec<_> = attempts.iter().map(|attempt| self.subgoal(attempt)).collect();
            let best =
                subgoals.iter().position(|it| it.as_ref().is_none_or(|it| !followed.contains(it)));
            if let Some(best) = best {
                attempts[..=best].rotate_right(1);
                next = subgoals[best].clone().filter(|_| !is_end(self, &goal));
                followed.extend(next.clone());
            }
            trail.push((goal, attempts));
        }
        trail
    }

    /// One attempt for each clause whose head fits, the most promising first.
    fn attempts(&mut self, goal: &Goal) -> Vec<Attempt<'a>> {
        let mut attempts: Vec<_> =
            self.rules[goal.relation].iter().filter_map(|it| self.attempt(it, goal)).collect();
        // The library's rules are short, and how deep a derivation got says more of them than their length.
        attempts.sort_by_key(|it| {
            let share = if self.is_library_rule(it.rule) {
                0
            } else {
                1000 * it.met / it.premises().max(1)
            };
            Reverse((share, it.round, it.met))
        });
        let mut clauses = FxHashSet::default();
        attempts
            .retain(|attempt| clauses.insert((attempt.rule.span.source, attempt.rule.span.start)));
        attempts
    }

    fn attempt(&mut self, rule: &'a Rule, goal: &Goal) -> Option<Attempt<'a>> {
        let start = self.unify(rule, goal.columns.iter().map(Wanted::cell))?;
        let mut waiting: Vec<_> =
            (0..rule.body.len()).map(|it| (rule.body[it].clone(), is_written(rule, it))).collect();
        for (term, wanted) in rule.head.terms.iter().zip(&goal.columns) {
            if let Wanted::Spelled(text) = wanted {
                let (functor, arguments) = (
                    Functor::Builtin(Builtin::SpelledAs),
                    vec![term.clone(), Term::Text(text.clone())],
                );
                let condition = Condition::Call { functor, arguments, result: Term::Number(1) };
                waiting.push((Literal { condition, span: rule.span }, false));
            }
        }
        let (mut held, mut met, mut matches) = (Vec::new(), 0, vec![start.clone()]);
        loop {
            let (literal, is_written) = waiting.remove(next_premise(&waiting, &matches[0])?);
            held.push(literal);
            let extended = self.database.solve(&held, &start, MATCHES_KEPT);
            if extended.is_empty() {
                let failed = held.pop()?;
                let latest = |bindings: &Bindings| {
                    let rows: Vec<Row> =
                        held.iter().filter_map(|it| self.matched(it, bindings)).collect();
                    rows.iter().map(|row| self.round(row)).max().unwrap_or(0)
                };
                let rounds: Vec<_> = matches.iter().map(latest).collect();
                let (bindings, round) =
                    matches.into_iter().zip(rounds).min_by_key(|&(_, round)| Reverse(round))?;
                return Some(Attempt { rule, met, round, failed, bindings });
            }
            (matches, met) = (extended, met + usize::from(is_written));
        }
    }

    /// The row that the attempt lacked, if that is why it failed.
    fn subgoal(&mut self, attempt: &Attempt) -> Option<Goal> {
        let Condition::Holds(atom) = &attempt.failed.condition else { return None };
        Some(self.goal_of(atom, &attempt.bindings))
    }

    pub(super) fn goal_of(&mut self, atom: &Atom, bindings: &Bindings) -> Goal {
        let wanted = |term| self.value(term, bindings).map_or(Wanted::Any, Wanted::Cell);
        Goal { relation: atom.relation, columns: atom.terms.iter().map(wanted).collect() }
    }

    /// Some of the rows that have a goal's cells.
    pub(super) fn rows_matching(&mut self, goal: &Goal, limit: usize) -> Vec<Row> {
        let terms = (0..goal.columns.len()).map(Term::Variable).collect();
        let condition = Condition::Holds(Atom { relation: goal.relation, terms });
        let literal = [Literal { condition, span: Default::default() }];
        let given: Bindings = goal.columns.iter().map(Wanted::cell).collect();
        let matches = self.database.solve(&literal, &given, limit);
        matches.iter().filter_map(|bindings| self.matched(&literal[0], bindings)).collect()
    }
}

impl Attempt<'_> {
    /// How many the rule has, as written.
    pub fn premises(&self) -> usize {
        (0..self.rule.body.len()).filter(|&place| is_written(self.rule, place)).count()
    }
}

impl Goal {
    pub fn cells(&self) -> Vec<Cell> {
        self.columns.iter().filter_map(Wanted::cell).collect()
    }
}

/// The first premise, as written, that has to do with what is bound. Failing that, the first
/// that can be tried at all.
fn next_premise(waiting: &[(Literal, bool)], bindings: &Bindings) -> Option<usize> {
    let is_bound = |variable: usize| bindings[variable].is_some();
    let is_connected = |condition: &Condition| match condition {
        Condition::Holds(_) => condition.variables().into_iter().any(is_bound),
        _ => condition.is_ready(is_bound),
    };
    let conditions = || waiting.iter().map(|(literal, _)| &literal.condition);
    conditions()
        .position(is_connected)
        .or_else(|| conditions().position(|it| it.is_ready(is_bound)))
}
