//! `hoist` and `drop-checks` fire, and keep what the programs print.

use super::{Subject, check_modules};
use crate::generate::optimised;
use crate::support::{Run, loopdl};

/// Gives the edits that the rewrite lists.
#[track_caller]
fn assert_preserves(rewrite: &str, subject: &Subject) -> Vec<String> {
    let output = subject.apply(rewrite);
    subject.assert_same_output(&output, rewrite);
    subject.assert_same_output(&optimised(&output), &format!("{rewrite}, optimised"));
    let listing = loopdl().args(["apply", rewrite, "--dry-run"]).arg(&subject.input).succeed();
    let prefix = format!("{rewrite} edit ");
    listing.lines().filter_map(|line| line.strip_prefix(&prefix)).map(String::from).collect()
}

#[test]
fn hoist_keeps_the_output() {
    check_modules(1, &[("hoists", 200), ("hoisted loads", 15)], |subject, tally| {
        let edits = assert_preserves("hoist", subject);
        tally.add("hoists", edits.len());
        tally.add("hoisted loads", edits.iter().filter(|it| it.contains("hoist %load")).count());
    });
}

#[test]
fn drop_checks_keeps_the_output() {
    check_modules(1, &[("dropped edges", 20)], |subject, tally| {
        tally.add("dropped edges", assert_preserves("drop-checks", subject).len());
    });
}
