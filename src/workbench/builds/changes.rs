//! What a loop has lost and gained from one build to the other.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::report::model::LoopReport;

#[derive(Serialize, Deserialize)]
pub struct Answers {
    count: Answer,
    bound: Answer,
    parallel: Answer,
    /// A bound that says more than the counter's type.
    small_bound: Option<String>,
    /// Whether a latch tests. Rotating a loop so takes one backedge off its count.
    is_rotated: bool,
    rewrites: BTreeSet<String>,
}

/// What is known, or else why not.
type Answer = Result<String, Vec<String>>;

pub struct Change {
    /// `lost`, `gained` or `changed`.
    pub verb: &'static str,
    pub subject: String,
    pub details: Vec<String>,
}

impl Answers {
    pub(super) fn new(
        report: &LoopReport,
        is_rotated: bool,
        mut rewrites: BTreeSet<String>,
    ) -> Self {
        let why_not = |question| {
            report.culprits_of(question).map(|it| format!("{}: {it}", it.reason)).collect()
        };
        let is_parallel = report.parallelism.as_ref().is_some_and(|it| it.obstacles.is_empty());
        if report.interchange.as_ref().is_some_and(|it| it.obstacles.is_empty()) {
            rewrites.insert("interchange".into());
        }
        Self {
            count: report.backedge_count.clone().ok_or_else(|| why_not("count")),
            bound: report.backedge_bounds.first().cloned().ok_or_else(Vec::new),
            parallel: is_parallel.then(String::new).ok_or_else(|| why_not("parallel")),
            small_bound: report.small_bound().cloned(),
            is_rotated,
            rewrites,
        }
    }

    /// Formulas are not compared, since they name values that each build calls as it likes.
    pub fn changes_to(&self, after: &Self) -> Vec<Change> {
        let mut changes = Vec::new();
        let mut add = |verb, subject: String, details: &[String]| {
            changes.push(Change {
                verb,
                subject: subject.trim_end().into(),
                details: details.into(),
            });
        };
        let slack = u128::from(self.is_rotated != after.is_rotated);
        let differ = |old: &str, new: &str| {
            let numbers = old.parse::<u128>().ok().zip(new.parse().ok());
            numbers.is_some_and(|(old, new)| old.abs_diff(new) > slack)
        };
        for (noun, old, new) in [
            ("count", &self.count, &after.count),
            ("bound", &self.bound, &after.bound),
            ("parallelism", &self.parallel, &after.parallel),
        ] {
            match (old, new) {
                (Ok(old), Err(reasons)) => add("lost", format!("{noun} {old}"), reasons),
                (Err(_), Ok(new)) => add("gained", format!("{noun} {new}"), &[]),
                (Ok(old), Ok(new)) if noun == "count" && differ(old, new) => {
                    add("changed", format!("count from {old} to {new}"), &[]);
                }
                _ => {}
            }
        }
        let is_constant =
            |it: &Self| it.count.is_ok() && it.count.as_ref().ok() == it.small_bound.as_ref();
        match (&self.small_bound, &after.small_bound) {
            // The lines above have said it.
            _ if self.bound.is_err()
                || after.bound.is_err()
                || is_constant(self) && is_constant(after) => {}
            (Some(old), None) => add("lost", format!("constant bound {old}"), &[]),
            (None, Some(new)) => add("gained", format!("constant bound {new}"), &[]),
            (Some(old), Some(new)) if differ(old, new) => {
                add("changed", format!("constant bound from {old} to {new}"), &[]);
            }
            _ => {}
        }
        for (verb, one, other) in [("lost", self, after), ("gained", after, self)] {
            one.rewrites
                .difference(&other.rewrites)
                .for_each(|it| add(verb, format!("rewrite {it}"), &[]));
        }
        changes
    }
}
