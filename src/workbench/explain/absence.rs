//! Says why no row matches a goal.
//!
//! Each rule for the goal is tried premise by premise until no match is left. The rule that
//! gets furthest gives the next goal, and so on down to a fact, a test or a negation.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::wording::is_written;
use super::{Bindings, Explainer, Row};
use crate::facts::Cell;
use crate::lang::{
    Aggregate, Atom, Builtin, Condition, Functor, Literal, RelationId, Rule, Term, counted,
};
use crate::output::terminal::{BAD, FAINT, NAME, paint};

/// How many of the matches that reach a failing premise are looked at.
const MATCHES_KEPT: usize = 256;
/// How many goals are followed.
const LONGEST_TRAIL: usize = 10_000;
/// How many rules, and how many rows that come close, are shown for a goal.
const MOST_SHOWN: usize = 12;
const NEAR_ROWS: usize = 3;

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
    fn cell(&self) -> Option<Cell> {
        if let Self::Cell(cell) = *self { Some(cell) } else { None }
    }
}

/// How far one rule got.
struct Attempt<'a> {
    rule: &'a Rule,
    /// How many written premises held.
    met: usize,
    /// When the last row that they use was derived: the later, the more it took to get there.
    round: u32,
    failed: Literal,
    /// The match of those premises that was derived last.
    bindings: Bindings,
}

impl<'a> Explainer<'a> {
    pub(super) fn why_not(&mut self, goal: &Goal) -> String {
        let mut function = None;
        let mut followed = FxHashSet::from_iter([goal.clone()]);
        let mut trail = Vec::new();
        let mut next = Some(goal.clone());
        while let Some(goal) = next.take().filter(|_| trail.len() < LONGEST_TRAIL) {
            function = function.or(self.results().function_of(&goal.cells()));
            let mut attempts = self.attempts(&goal);
            // A failure that only leads back to a goal on the trail explains nothing.
            let subgoals: Vec<_> = attempts.iter().map(|attempt| self.subgoal(attempt)).collect();
            let best =
                subgoals.iter().position(|it| it.as_ref().is_none_or(|it| !followed.contains(it)));
            if let Some(best) = best {
                attempts[..=best].rotate_right(1);
                next = subgoals[best].clone();
                followed.extend(next.clone());
            }
            trail.push((goal, attempts));
        }

        let folded = self.depth.min(trail.len())..trail.len().saturating_sub(self.depth.max(1));
        let mut parts = Vec::new();
        for (step, (goal, attempts)) in trail.iter().enumerate() {
            if !folded.contains(&step) {
                parts.push(self.describe(goal, attempts, step == 0));
            } else if step == folded.start {
                let note = format!(
                    "({} folded; raise --depth {})",
                    counted(folded.len(), "step"),
                    self.depth
                );
                parts.push(format!("{}\n", paint(FAINT, &note)));
            }
        }
        if let Some((goal, attempts)) = trail.last() {
            let mut subjects = goal.cells();
            let earlier = trail
                .iter()
                .rev()
                .map(|(goal, _)| goal.cells())
                .find(|cells| cells.iter().any(|it| self.instructions.contains_key(it)));
            subjects.extend(earlier.unwrap_or_default());
            parts.extend(self.conclusion(subjects, attempts.first(), function));
        }
        parts.join("\n")
    }

    /// One attempt for each clause whose head fits, the most promising first.
    fn attempts(&mut self, goal: &Goal) -> Vec<Attempt<'a>> {
        let mut attempts: Vec<_> =
            self.rules[goal.relation].iter().filter_map(|it| self.attempt(it, goal)).collect();
        attempts.sort_by_key(|attempt| Reverse((attempt.round, attempt.met)));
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

    fn goal_of(&mut self, atom: &Atom, bindings: &Bindings) -> Goal {
        let wanted = |term| self.value(term, bindings).map_or(Wanted::Any, Wanted::Cell);
        Goal { relation: atom.relation, columns: atom.terms.iter().map(wanted).collect() }
    }

    /// Some of the rows that have a goal's cells.
    fn rows_matching(&mut self, goal: &Goal, limit: usize) -> Vec<Row> {
        let terms = (0..goal.columns.len()).map(Term::Variable).collect();
        let condition = Condition::Holds(Atom { relation: goal.relation, terms });
        let literal = [Literal { condition, span: Default::default() }];
        let given: Bindings = goal.columns.iter().map(Wanted::cell).collect();
        let matches = self.database.solve(&literal, &given, limit);
        matches.iter().filter_map(|bindings| self.matched(&literal[0], bindings)).collect()
    }

    fn describe(&mut self, goal: &Goal, attempts: &[Attempt], is_asked: bool) -> String {
        let relation = &self.program.relations[goal.relation];
        let column = |wanted: &Wanted| match wanted {
            Wanted::Any => "_".into(),
            Wanted::Cell(cell) => self.results().spell(*cell),
            Wanted::Spelled(text) => text.clone(),
        };
        let columns: Vec<String> = goal.columns.iter().map(column).collect();
        let verdict = match attempts {
            [] if relation.is_input => "is not a fact",
            [] => "fits the head of no rule",
            _ => "is not derived:",
        };
        let mut text = format!(
            "{} {verdict}\n",
            paint(NAME, &format!("{}({})", relation.name, columns.join(", ")))
        );
        for attempt in attempts.iter().take(MOST_SHOWN) {
            let Attempt { rule, met, .. } = *attempt;
            let total = (0..rule.body.len()).filter(|&place| is_written(rule, place)).count();
            let place = self.program.place(rule.span);
            text += &format!(
                "  {}  {met} of {total} premises hold; {}\n",
                paint(FAINT, &place),
                self.failure(attempt)
            );
        }
        if attempts.len() > MOST_SHOWN {
            text += &format!("  and {}\n", counted(attempts.len() - MOST_SHOWN, "more rule"));
        }
        // Rows about the same subject show what holds instead.
        if (is_asked || relation.is_input)
            && let Some(subject) =
                goal.columns.iter().position(|it| it.cell().is_some_and(|it| self.is_local(it)))
        {
            let mut columns = vec![Wanted::Any; goal.columns.len()];
            columns[subject] = goal.columns[subject].clone();
            for row in self.rows_matching(&Goal { columns, ..*goal }, NEAR_ROWS) {
                text += &format!("  there is {}\n", self.atom(&row));
            }
        }
        text
    }

    fn is_local(&self, cell: Cell) -> bool {
        self.database.symbols().function_of(cell).is_some()
    }

    fn failure(&mut self, Attempt { rule, failed, bindings, .. }: &Attempt) -> String {
        if let Condition::Call { functor: Functor::Builtin(Builtin::SpelledAs), arguments, .. } =
            &failed.condition
            && let (true, [subject, Term::Text(wanted)]) =
                (failed.span == rule.span, &arguments[..])
            && let Some(cell) = self.value(subject, bindings)
        {
            return format!("it gives {}, not {}", self.results().spell(cell), paint(BAD, wanted));
        }
        let text = format!("fails at {}", paint(BAD, &self.premise(rule, failed, bindings)));
        if matches!(&failed.condition, Condition::Aggregate(it) if it.is_negation()) {
            let values = self.counterexample(rule, failed, bindings);
            return text + &values.map_or(String::new(), |values| format!(": for {values}"));
        }
        // With its result left open, a computation shows what it gives instead.
        let mut open = failed.clone();
        let (Condition::Call { result, .. } | Condition::Aggregate(Aggregate { result, .. })) =
            &mut open.condition
        else {
            return text;
        };
        let is_test = matches!(
            failed.condition,
            Condition::Call {
                functor: Functor::Builtin(
                    Builtin::SpelledAs
                        | Builtin::Matches
                        | Builtin::Contains
                        | Builtin::OneOf
                        | Builtin::Range
                        | Builtin::Field
                ),
                ..
            }
        );
        *result = Term::Variable(bindings.len());
        let given = self.database.solve(&[open], &[&bindings[..], &[None]].concat(), 1);
        match given.first().and_then(|bindings| *bindings.last()?) {
            Some(_) if is_test => text,
            Some(cell) => format!("{text}: it gives {}", self.results().spell(cell)),
            None => format!("{text}: it has no value"),
        }
    }

    /// Where the trail ends: the row that a negation forbids, or the instructions concerned.
    fn conclusion(
        &mut self,
        subjects: Vec<Cell>,
        best: Option<&Attempt>,
        function: Option<Cell>,
    ) -> Option<String> {
        let mut cells = Vec::new();
        if let Some(Attempt { rule, failed, bindings, .. }) = best {
            if let Condition::Absent(atom) = &failed.condition {
                let forbidden = self.goal_of(atom, bindings);
                let row = self.rows_matching(&forbidden, 1).pop()?;
                return Some(format!(
                    "{} stands in the way:\n{}",
                    paint(NAME, &self.atom(&row)),
                    self.why(row)
                ));
            }
            // A premise that calls functors is several literals, all within its span.
            let is_part =
                |it: &&Literal| (failed.span.start..failed.span.end).contains(&it.span.start);
            let parts = [failed].into_iter().chain(rule.body.iter().filter(is_part));
            cells.extend(
                parts.flat_map(|it| it.condition.variables()).filter_map(|it| bindings[it]),
            );
        }
        cells.extend(subjects);
        cells.extend(best.iter().flat_map(|attempt| attempt.bindings.iter().flatten()));
        let instructions = self.instructions_in(&cells, function);
        let lines: String = instructions.iter().map(|text| format!("  {text}\n")).collect();
        (!lines.is_empty()).then(|| format!("It ends at:\n{lines}"))
    }
}

impl Goal {
    fn cells(&self) -> Vec<Cell> {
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
