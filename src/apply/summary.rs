//! What the rewrites did, and what they refused to do.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::output::terminal::counted;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    /// One for each rewrite, in order.
    pub outcomes: Vec<Outcome>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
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
    pub function: String,
    pub text: String,
}

impl Outcome {
    pub(super) fn new(rewrite: &str) -> Self {
        Self { rewrite: rewrite.into(), edits: 0, refusals: 0, functions: 0, notes: Vec::new() }
    }
}

impl Summary {
    /// Adds the counts of the same rewrites on another module.
    pub fn add_counts(&mut self, other: &Self) {
        if self.outcomes.is_empty() {
            self.outcomes
                .extend(other.outcomes.iter().map(|outcome| Outcome::new(&outcome.rewrite)));
        }
        for (total, outcome) in self.outcomes.iter_mut().zip(&other.outcomes) {
            total.edits += outcome.edits;
            total.refusals += outcome.refusals;
            total.functions += outcome.functions;
        }
    }
}

/// The counts, on one line.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, Outcome { rewrite, edits, refusals, functions, .. }) in
            self.outcomes.iter().enumerate()
        {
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
