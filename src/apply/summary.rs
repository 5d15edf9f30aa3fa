//! What the rewrites did, and what they refused to do.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::round::Round;
use super::sources::Sources;
use crate::lang::rewrites;
use crate::llvm::Source;
use crate::output::terminal::counted;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    /// One for each rewrite, in order.
    pub outcomes: Vec<Outcome>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub rewrite: String,
    pub edits: usize,
    pub refusals: usize,
    /// How many functions changed.
    pub functions: usize,
    /// The edits and refusals, round by round, if descriptions were asked for.
    pub notes: Vec<Note>,
}

/// One edit or refusal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Note {
    pub is_refusal: bool,
    /// With its `@`.
    pub function: Option<String>,
    pub text: String,
    /// Only for a module that a compiler has lent.
    #[serde(skip)]
    pub source: Option<Source>,
}

impl Outcome {
    /// Counts a round's refusals and edits. A rewrite that has notes is counted by those.
    pub(super) fn add(&mut self, round: &Round<'_, '_>, described: Option<&Sources>) {
        let (plan, mut edits) = (round.plan, BTreeSet::from_iter(round.plan.range("note")));
        if !rewrites::derives(plan.program, "rewrite_note") {
            let busy = (0..).zip(plan.origins()).filter(|(at, _)| !round.idle.contains(at));
            edits.extend(busy.filter_map(|(_, origin)| origin));
            edits.retain(|&at| plan.rows[at].relation.name.starts_with("edit_"));
        }
        // A function that comes again is refused then, so that each refusal counts once.
        let refusals = plan.range("refusal").filter(|&at| {
            let home = plan.rows[at].function().and_then(|it| round.entity(it).ok()?.as_function());
            !(plan.repeats() && home.is_some_and(|it| round.editor.changed().contains(&it)))
        });
        for (is_refusal, mut rows) in [(true, refusals.collect()), (false, Vec::from_iter(edits))] {
            *(if is_refusal { &mut self.refusals } else { &mut self.edits }) += rows.len();
            let Some(sources) = described else { continue };
            rows.sort_by_key(|&at| plan.rows[at].subject);
            self.notes.extend(rows.into_iter().map(|at| plan.rows[at]).map(|row| {
                let function = row.function().map(|it| plan.database.spelling(it));
                let text = sources.reword(row, &plan.describe(row));
                Note { is_refusal, function, text, source: sources.of(row) }
            }));
        }
    }
}

impl Summary {
    /// Adds the counts of the same rewrites on another module.
    pub fn add_counts(&mut self, other: &Self) {
        self.outcomes.resize(other.outcomes.len(), Outcome::default());
        for (total, outcome) in self.outcomes.iter_mut().zip(&other.outcomes) {
            total.rewrite.clone_from(&outcome.rewrite);
            total.edits += outcome.edits;
            total.refusals += outcome.refusals;
            total.functions += outcome.functions;
        }
    }
}

/// The counts, on one line.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, outcome) in self.outcomes.iter().enumerate() {
            let Outcome { rewrite, edits, refusals, functions, .. } = outcome;
            let separator = if index == 0 { "" } else { "; " };
            write!(f, "{separator}{rewrite}: {}", counted(*edits, "edit"))?;
            if *functions > 0 {
                write!(f, " in {}", counted(*functions, "function"))?;
            }
            if *refusals > 0 {
                write!(f, ", {refusals} refused")?;
            }
        }
        Ok(())
    }
}
