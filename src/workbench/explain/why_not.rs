//! Says why no row matches a goal.

use super::absence::{Attempt, Goal, Trail, Wanted};
use super::{Explainer, MOST_LINES};
use crate::facts::Cell;
use crate::lang::{Aggregate, Builtin, Condition, Functor, Literal, Term, counted};
use crate::output::terminal::{BAD, FAINT, NAME, paint};

/// How many rules are shown for a goal, with `--full` and without.
const MOST_RULES: [usize; 2] = [12, 4];
/// How many goals are shown at each end of the trail, without `--full` or `--depth`.
const GOALS_AT_EACH_END: usize = 1;
const NEAR_ROWS: usize = 3;

impl Explainer<'_> {
    pub(super) fn why_not(&mut self, goal: &Goal) -> String {
        let is_full = self.style.is_full;
        let trail = self.trail(goal, |explainer, goal| !is_full && explainer.has_cause(goal));
        let is_told = |&step: &usize| {
            is_full
                || step == 0
                || self.is_shown(trail[step].0.relation) && !self.is_demand(trail[step].0.relation)
        };
        let told: Vec<usize> = (0..trail.len()).filter(is_told).collect();
        let ends =
            if is_full { self.depth() } else { self.style.depth.unwrap_or(GOALS_AT_EACH_END) };
        let folded = ends.min(told.len())..told.len().saturating_sub(ends.max(1));
        let mut parts = Vec::new();
        for (rank, &step) in told.iter().enumerate() {
            if !folded.contains(&rank) || folded.len() == 1 && !is_full {
                parts.push(self.describe(&trail[step].0, &trail[step].1, step == 0));
            } else if rank == folded.start {
                let note =
                    format!("({} folded; raise --depth {ends})", counted(folded.len(), "step"));
                parts.push(format!("{}\n", paint(FAINT, &note)));
            }
        }
        // The verdict takes two lines, and a blank one follows each part.
        let room = MOST_LINES
            .saturating_sub(2 + parts.iter().map(|it| it.lines().count() + 1).sum::<usize>());
        let cause = trail.last().filter(|_| !is_full).and_then(|(goal, _)| self.cause(goal, room));
        parts
            .extend(cause.or_else(|| {
                self.conclusion(&trail, told.last() == Some(&(trail.len() - 1)), room)
            }));
        parts.join("\n")
    }

    fn describe(&mut self, goal: &Goal, attempts: &[Attempt], is_asked: bool) -> String {
        let (relation, is_full) = (&self.program.relations[goal.relation], self.style.is_full);
        let column = |wanted: &Wanted| match wanted {
            Wanted::Any => None,
            Wanted::Cell(cell) => Some(self.results().spell(*cell)),
            Wanted::Spelled(text) => Some(text.clone()),
        };
        let columns: Vec<_> = goal.columns.iter().map(column).collect();
        let verdict = match attempts {
            [] if relation.is_input => "is not a fact",
            [] => "fits the head of no rule",
            _ => "is not derived:",
        };
        let written: Vec<_> = columns.iter().map(|it| it.as_deref().unwrap_or("_")).collect();
        let mut text = format!(
            "{} {verdict}\n",
            paint(NAME, &format!("{}({})", relation.name, written.join(", ")))
        );
        let wording = self.wording_with(goal.relation, &columns).filter(|_| !is_full);
        text.extend(wording.map(|wording| format!("  it would say: {wording}\n")));
        let is_brief = !is_full && attempts.iter().all(|it| self.is_library_rule(it.rule));
        let most = if is_brief { 1 } else { MOST_RULES[usize::from(!is_full)] };
        for attempt in attempts.iter().take(most) {
            let place = paint(FAINT, &self.program.place(attempt.rule.span)).to_string();
            let (met, total) = (attempt.met, attempt.premises());
            text += &match self.told_failure(attempt) {
                Some(failure) => format!("  {place}  {met} of {total} premises hold; {failure}\n"),
                None => format!("  {place}  comes closest\n"),
            };
        }
        if attempts.len() > most && !is_brief {
            text += &format!("  and {}\n", counted(attempts.len() - most, "more rule"));
        }
        // Rows about the same subject show what holds instead.
        let is_local =
            |it: &Wanted| it.cell().is_some_and(|it| self.results().function_of(&[it]).is_some());
        if let Some(subject) =
            goal.columns.iter().position(is_local).filter(|_| is_asked || relation.is_input)
        {
            let mut columns = vec![Wanted::Any; goal.columns.len()];
            columns[subject] = goal.columns[subject].clone();
            for row in self.rows_matching(&Goal { columns, ..*goal }, NEAR_ROWS) {
                text += &format!("  there is {}\n", self.atom(&row));
            }
        }
        text
    }

    /// The failing premise, unless it would name a helper.
    fn told_failure(&mut self, attempt: &Attempt) -> Option<String> {
        let Attempt { rule, failed, .. } = attempt;
        let is_told =
            self.style.is_full || failed.span == rule.span || self.names_no_helper(rule, failed);
        is_told.then(|| self.failure(attempt))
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
    fn conclusion(&mut self, trail: &Trail<'_>, is_last_told: bool, room: usize) -> Option<String> {
        let ((goal, attempts), mut cells, mut text) =
            (trail.last()?, Vec::new(), String::from("It ends at:\n"));
        if let Some(attempt @ Attempt { rule, failed, bindings, .. }) = attempts.first() {
            if let Condition::Absent(atom) = &failed.condition {
                let forbidden = self.goal_of(atom, bindings);
                let row = self.rows_matching(&forbidden, 1).pop()?;
                if self.style.is_full || self.is_shown(row.0) {
                    let heading = format!("{} stands in the way:\n", paint(NAME, &self.atom(&row)));
                    return Some(heading + &self.why(row, room.saturating_sub(1)));
                }
                cells.extend(row.1);
            }
            if !is_last_told {
                let place = paint(FAINT, &self.program.place(rule.span)).to_string();
                let failure = self.told_failure(attempt).unwrap_or("does not apply".into());
                text = format!("The last rule to be tried, at {place}, {failure}\n{text}");
            }
            // A premise that calls functors is several literals, all within its span.
            let is_part =
                |it: &&Literal| (failed.span.start..failed.span.end).contains(&it.span.start);
            let parts = [failed].into_iter().chain(rule.body.iter().filter(is_part));
            cells.extend(
                parts.flat_map(|it| it.condition.variables()).filter_map(|it| bindings[it]),
            );
        }
        let goals = || trail.iter().map(|(goal, _)| goal.cells());
        let with_instruction =
            goals().rfind(|cells| cells.iter().any(|&it| self.is_instruction(it)));
        cells.extend(goal.cells().into_iter().chain(with_instruction.unwrap_or_default()));
        cells.extend(attempts.iter().take(1).flat_map(|attempt| attempt.bindings.iter().flatten()));
        let function: Option<Cell> = goals().find_map(|cells| self.results().function_of(&cells));
        let (instructions, mut quoter) = (self.instructions_in(&cells, function), self.quoter());
        let lines: String =
            instructions.iter().map(|&inst| format!("  {}\n", quoter.line(inst))).collect();
        (!lines.is_empty()).then(|| text + &lines)
    }
}
