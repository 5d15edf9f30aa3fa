//! Programs print the same before and after each rewrite, and the rewrites do fire on them.

use std::path::Path;

use super::{listed, phis_that_llvm_adds, rewritten};
use crate::extract::tangle;
use crate::generate::{Program, lli, optimised};
use crate::support::{Run, Scratch, llvm_tool, project};

fn output_of(module: &str) -> String {
    lli(&Scratch::new().write("module.ll", module)).succeed()
}

/// Gives the rewritten text.
#[track_caller]
fn assert_preserves(rewrite: &str, input: &Path, expected: &str, least_edits: usize) -> String {
    let edits = listed(rewrite, input, "edit").len();
    assert!(edits >= least_edits, "{rewrite} made only {edits} edits");
    let text = rewritten(rewrite, input);
    assert_eq!(output_of(&text), expected, "{rewrite}");
    let scratch = Scratch::new();
    let output = optimised(&scratch.write("output.ll", &text));
    assert_eq!(lli(&output).succeed(), expected, "{rewrite}, optimised");
    text
}

#[test]
fn generated_loop_nests_compute_the_same() {
    let (scratch, program) = (Scratch::new(), Program::generate(4, 300));
    let (input, expected) =
        (scratch.write("nests.ll", program.shuffled_text(4)), program.expected_output());
    assert_eq!(phis_that_llvm_adds(&assert_preserves("lcssa", &input, &expected, 100)), 0);
    assert_preserves("fold-phi", &input, &expected, 5);
    assert_preserves("exit-values", &input, &expected, 20);
    assert_preserves("hoist", &input, &expected, 20);
    assert_preserves("drop-checks", &input, &expected, 20);
    let closed = scratch.write("closed.ll", rewritten("lcssa", &input));
    assert_eq!(phis_that_llvm_adds(&assert_preserves("exit-values", &closed, &expected, 20)), 0);
}

#[test]
fn tangled_functions_compute_the_same() {
    let (scratch, text) = (Scratch::new(), tangle::module(2, 250));
    let (input, expected) = (scratch.write("tangle.ll", &text), output_of(&text));
    assert_preserves("fold-phi", &input, &expected, 100);
    assert_preserves("sink-extracts", &input, &expected, 50);
    let closed = assert_preserves("lcssa", &input, &expected, 100);
    assert_eq!(phis_that_llvm_adds(&closed), 0);
    let sunk =
        assert_preserves("sink-extracts", &scratch.write("closed.ll", closed), &expected, 50);
    assert_eq!(phis_that_llvm_adds(&sunk), 0);
}

#[test]
fn no_call_runs_more_extracts_after_sinking() {
    // Each extract counts itself, and `@run` prints the count in place of the hash.
    let counts = |module: &str| -> Vec<u32> {
        let mut text = String::from("@count = global i32 0\n");
        for line in module.lines().filter(|line| !line.starts_with("source_filename")) {
            text += &line.replace(
                "%hash = load i32, ptr @hash",
                "%hash = atomicrmw xchg ptr @count, i32 0 monotonic",
            );
            text += "\n";
            if line.contains(" = extractelement ") {
                text += &format!(
                    "  %count{} = atomicrmw add ptr @count, i32 1 monotonic\n",
                    text.len()
                );
            }
        }
        output_of(&text).lines().map(|count| count.parse().unwrap()).collect()
    };
    let (scratch, text) = (Scratch::new(), tangle::module(3, 150));
    let before = counts(&text);
    let after = counts(&rewritten("sink-extracts", &scratch.write("tangle.ll", text)));
    assert!(before.iter().zip(&after).all(|(before, after)| after <= before));
    assert!(after.iter().sum::<u32>() < before.iter().sum());
}

/// Compiles a program with debug information, and runs `passes` on it.
fn assert_c_program_is_preserved(name: &str, passes: &str, must_fire: &[&str]) {
    let scratch = Scratch::new();
    let (raw, input) = (scratch.path("raw.bc"), scratch.path("input.ll"));
    let source = project("tests/it/rewrites/programs").join(name);
    let flags = ["-O2", "-g", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", "-o"];
    llvm_tool("clang").args(flags).arg(&raw).arg(source).succeed();
    llvm_tool("opt")
        .args([passes, "-slp-threshold=-20", "-S", "-o"])
        .arg(&input)
        .arg(raw)
        .succeed();
    let expected = lli(&input).succeed();
    assert!(expected.lines().count() > 3);
    for rewrite in ["lcssa", "fold-phi", "sink-extracts", "exit-values", "hoist", "drop-checks"] {
        assert_preserves(rewrite, &input, &expected, must_fire.contains(&rewrite).into());
    }
}

#[test]
fn c_programs_print_the_same_before_instcombine() {
    assert_c_program_is_preserved("scanner.c", "-passes=sroa", &["lcssa", "fold-phi"]);
    assert_c_program_is_preserved("lanes.c", "-passes=sroa", &["lcssa", "fold-phi"]);
}

#[test]
fn c_programs_print_the_same_after_slp_vectorization() {
    let passes = "-passes=sroa,simplifycfg,loop(loop-rotate),early-cse,simplifycfg,slp-vectorizer";
    assert_c_program_is_preserved("lanes.c", passes, &["lcssa", "sink-extracts"]);
    assert_c_program_is_preserved("scanner.c", passes, &["lcssa"]);
}

#[test]
fn pointers_end_where_they_did() {
    for passes in ["-passes=sroa", "-passes=sroa,simplifycfg,loop(loop-rotate)"] {
        assert_c_program_is_preserved("walks.c", passes, &["exit-values"]);
    }
}
