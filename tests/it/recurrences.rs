//! Recurrences and counts beside those of LLVM's ScalarEvolution.

use std::path::Path;
use std::process::Command;

use crate::generate::Program;
use crate::support::{Ran, Run, Scratch, project};

fn compare(inputs: &Path, rules: Option<&Path>) -> Ran {
    let cache = Scratch::new();
    let mut script = Command::new("python3");
    script.arg("-B").arg(project("scripts/compare_with_llvm.py")).arg(inputs);
    script.args(["--loopdl", env!("CARGO_BIN_EXE_loopdl"), "--cache"]).arg(cache.path(""));
    script.args(rules.iter().flat_map(|rules| [Path::new("--rules"), rules])).run()
}

/// How many answers of a sort LLVM has, and the percentage of those that loopdl has too.
fn found(ran: &Ran, sort: &str) -> (usize, f64) {
    let line = ran.stdout.lines().find(|line| line.starts_with(sort));
    let fields: Vec<_> = line.unwrap_or_else(|| panic!("{ran:?}")).split_whitespace().collect();
    (fields[1].parse().unwrap(), fields[2].trim_end_matches('%').parse().unwrap())
}

#[test]
fn the_rule_tests_agree_with_llvm() {
    let ran = compare(&project("tests/rules"), None);
    assert_eq!(ran.status, Some(0), "{}{}", ran.stdout, ran.stderr);
    for sort in ["recurrences", "counts"] {
        let (answers, percentage) = found(&ran, sort);
        assert!(answers >= 100 && percentage >= 99.0, "{}", ran.stdout);
    }
}

/// Values are not compared here, since LLVM is wrong on some. `claims` runs the code instead.
#[test]
fn nearly_all_that_llvm_finds_in_generated_loops_is_found() {
    let scratch = Scratch::new();
    let ran = compare(&scratch.write("nests.ll", Program::generate(3, 300).text()), None);
    let [recurrences, counts] = ["recurrences", "counts"].map(|sort| found(&ran, sort));
    assert!(recurrences.0 >= 300 && recurrences.1 >= 95.0, "{}", ran.stdout);
    assert!(counts.0 >= 50 && counts.1 >= 70.0, "{}", ran.stdout);
}

#[test]
fn the_comparison_catches_a_count_that_is_one_too_many() {
    let scratch = Scratch::new();
    let (right, wrong) = ("@as_count(Count)", "@as_count(@offset(Count, 1))");
    let rules = scratch.edited_rules("recurrence/results.dl", right, wrong);
    let ran = compare(&project("facts/recurrence.ll"), Some(&rules));
    assert_eq!(ran.status, Some(1));
    assert!(ran.stdout.starts_with("different: count of %loop in triangle"), "{}", ran.stdout);
}
