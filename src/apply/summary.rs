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
    pub edits: Vec<Note>,
    pub refusals: Vec<Note>,
    /// How many functions changed.
    pub functions: usize,
}

/// One edit or refusal. Its texts are empty unless descriptions were asked for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Note {
    /// With its `@`.
    pub function: String,
    pub text: String,
}

impl Outcome {
    pub(super) fn new(rewrite: &str) -> Self {
        Self { rewrite: rewrite.into(), edits: Vec::new(), refusals: Vec::new(), functions: 0 }
    }
}

/// The counts, on one line.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, Outcome { rewrite, edits, refusals, functions }) in
            self.outcomes.iter().enumerate()
        {
            let separator = if index == 0 { "" } else { "; " };
            write!(f, "{separator}{rewrite}: {}", counted(edits.len(), "edit"))?;
            if *functions > 0 {
                write!(f, " in {}", counted(*functions, "function"))?;
            }
            if !refusals.is_empty() {
                write!(f, ", {} refused", refusals.len())?;
            }
        }
        Ok(())
    }
}
