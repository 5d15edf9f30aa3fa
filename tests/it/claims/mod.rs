//! `apply assert-claims`: true claims pass when run, and each sort of false one is caught.

mod small_loops;

use std::path::{Path, PathBuf};

use crate::generate::{Program, lli};
use crate::support::{Ran, Run, Scratch, llvm_tool, loopdl, project, rows};

const FAILURE_STATUS: i32 = 70;
const LOOPS_PER_MODULE: usize = 400;

fn instrument(scratch: &Scratch, input: &Path, rules: Option<&Path>) -> PathBuf {
    let output = scratch.path("checked.bc");
    let mut command = loopdl();
    command.args(["apply", "assert-claims"]).arg(input).arg("-o").arg(&output);
    command.args(rules.iter().flat_map(|rules| [Path::new("--rules"), rules])).succeed();
    output
}

/// Runs a program, checked against the built-in rules with one more clause.
fn run_with_clause(input: &Path, clause: &str) -> Ran {
    let scratch = Scratch::new();
    let rules = scratch.path("rules");
    loopdl().args(["rules", "export"]).arg(&rules).succeed();
    scratch.write("rules/wrong.dl", clause);
    lli(&instrument(&scratch, input, Some(&rules))).run()
}

/// `LOOPDL_LOOPS` sets how many loops are generated, and `LOOPDL_SEED` the first seed.
#[test]
fn no_claim_about_generated_loops_is_false() {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let modules = setting("LOOPDL_LOOPS", 2 * LOOPS_PER_MODULE).div_ceil(LOOPS_PER_MODULE);
    for seed in (setting("LOOPDL_SEED", 0)..).take(modules) {
        let (scratch, program) = (Scratch::new(), Program::generate(seed as u64, LOOPS_PER_MODULE));
        let input = scratch.write("nests.ll", program.text());
        let checked = instrument(&scratch, &input, None);
        let mut ran = lli(&checked).run();
        // At -O0, LLVM 22's code generator for x86 gives up on a few valid modules.
        if ran.stderr.contains("Unable to copy EFLAGS") {
            ran = llvm_tool("lli").args(["-O1", "--jit-kind=mcjit"]).arg(&checked).run();
        }
        assert_eq!(ran.status, Some(0), "seed {seed}: {}", ran.stderr);
        assert!(
            ran.stdout == program.expected_output(),
            "seed {seed}: the checks changed a result"
        );
    }
}

#[test]
fn generated_loops_draw_every_sort_of_claim() {
    let scratch = Scratch::new();
    let input = scratch.write("nests.ll", Program::generate(0, LOOPS_PER_MODULE).text());
    let plan = loopdl().args(["apply", "assert-claims", "--dry-run"]).arg(input).succeed();
    let sorts = "addrec addrec_nowrap evolution backedge_count backedge_bound exit_value monotonic \
        monotonic_step monotonic_edge monotonic_value monotonic_direction compress_store expand_load \
        backedge_max impossible_edge value_range invariant";
    for sort in sorts.split(' ') {
        assert!(plan.contains(&format!("check {sort}(")), "no {sort} is checked");
    }
}

/// A wrong rule for each sort of claim, and the start of what it claims of `subject.ll`.
const WRONG_RULES: &[(&str, &str)] = &[
    // It takes a conditional counter for a plain one.
    (
        "addrec(Phi, Loop, Start, Step, Expr) :- addrec(_, Loop, Start, Step, Expr), \
         header_phi(Phi, Loop), Phi = \"%k\", Expr = \"{0,+,1}<%loop>\", @width(Expr) = 32.",
        "addrec(%k, %loop, 0, 1, {0,+,1}<%loop>)",
    ),
    ("addrec_nowrap(Phi, \"nsw\") :- addrec(Phi, _, _, _, _).", "addrec_nowrap(%byte, nsw)"),
    ("addrec_nowrap(Phi, \"nuw\") :- addrec(Phi, _, _, _, _).", "addrec_nowrap(%byte, nuw)"),
    (
        "evolution(Next, Loop, Expr) :- addrec(Phi, Loop, _, _, Expr), next_value(Phi, Next), Phi = \"%i\".",
        "evolution(%i.next, %loop, {0,+,1}<%loop>)",
    ),
    ("backedge_count(Loop, @constant(12, 32)) :- loop(Loop).", "backedge_count(%loop, 12)"),
    ("backedge_count(Loop, @constant(10, 32)) :- loop(Loop).", "backedge_count(%loop, 10)"),
    ("backedge_bound(Loop, @constant(10, 32)) :- loop(Loop).", "backedge_bound(%loop, 10)"),
    ("backedge_max(Loop, @constant(10, 64)) :- loop(Loop).", "backedge_max(%loop, 10)"),
    (
        "impossible_edge(Loop, To) :- loop(Loop), edge(Loop, 0, To).",
        "impossible_edge(%loop, %take)",
    ),
    (
        "value_range(Phi, \"signed\", @constant(0, 32), @constant(6, 32)) :- phi(Phi, _), Phi = \"%parity\".",
        "value_range(%parity, signed, 0, 6)",
    ),
    ("invariant(Bit, Loop) :- loop(Loop), branch_condition(Loop, Bit).", "invariant(%odd, %loop)"),
    (
        "exit_value(Phi, Loop, Start) :- addrec(Phi, Loop, Start, _, _), Phi = \"%i\".",
        "exit_value(%i, %loop, 0)",
    ),
    (
        "monotonic(Phi, Loop, @constant(1, 32)) :- header_phi(Phi, Loop), Phi = \"%doubled\".",
        "monotonic(%doubled, %loop, 1)",
    ),
    (
        "monotonic(Phi, Loop, @constant(1, 32)) :- header_phi(Phi, Loop), Phi = \"%k\".",
        "monotonic(%k, %loop, 1)",
    ),
    (
        "monotonic_step(Phi, Step, @constant(1, 32)) :- counter(Phi, _), Phi = \"%k\", \
         binary(Step, \"shl\", _, _).",
        "monotonic_step(%k, %doubled.next, 1)",
    ),
    (
        "monotonic_chain(Phi, Link) :- counter(Phi, _), Phi = \"%k\", phi(Link, _), Link = \"%parity\".",
        "monotonic_chain(%k, %parity)",
    ),
    // An edge that is not needed, and one that is not enough.
    (
        "monotonic_edge(Phi, From, To) :- counter(Phi, Loop), Phi = \"%k\", \
         edge(From, 1, To), From = Loop.",
        "monotonic_edge(%k, %loop, %latch)",
    ),
    (
        "monotonic_edge(Phi, Latch, Loop) :- counter(Phi, Loop), Phi = \"%chosen\", latch(Latch, Loop).",
        "monotonic_edge(%chosen, _, _)",
    ),
    (
        "monotonic_value(Other, Phi, Expr) :- monotonic_value(Phi, Phi, Expr), Phi = \"%k\", \
         phi(Other, _), Other = \"%i\".",
        "monotonic_value(%i, %k, {0,+,1}<%loop>)",
    ),
    (
        "monotonic_direction(Phi, \"up\", \"unsigned\") :- monotonic(Phi, _, _).",
        "monotonic_direction(%chosen, up, unsigned)",
    ),
    (
        "compress_store(Store, Phi) :- store(Store, Address, _), monotonic_value(Address, Phi, _).",
        "compress_store(%latch#2, %k)",
    ),
    (
        "expand_load(Load, Phi) :- load(Load, Address), monotonic_value(Address, Phi, _).",
        "expand_load(%half, %k)",
    ),
    // It runs with each advance, but its address stays where it is.
    (
        "expand_load(Load, Phi) :- load(Load, \"@out\"), counter(Phi, _), Phi = \"%k\".",
        "expand_load(%first, %k)",
    ),
];

#[test]
fn each_sort_of_wrong_rule_is_caught() {
    let subject = project("tests/it/claims/subject.ll");
    assert_eq!(run_with_clause(&subject, "").status, Some(0));
    for (clause, claim) in WRONG_RULES {
        let ran = run_with_clause(&subject, clause);
        assert_eq!(ran.stderr, format!("loopdl: false claim in @main: {claim}\n"), "{clause}");
        assert_eq!(ran.status, Some(FAILURE_STATUS));
    }
}

/// A value outside the range that a call declares is excused, but none inside it is.
#[test]
fn a_wrong_claim_within_a_declared_range_is_caught() {
    let clause = "value_range(Call, \"signed\", @constant(1, 8), @constant(1, 8)) :- \
                  declared_range(Call, ..), call(Call, _).";
    let ran = run_with_clause(&project("tests/it/claims/poison.ll"), clause);
    assert_eq!(ran.stderr, "loopdl: false claim in @strays: value_range(%result, signed, 1, 1)\n");
}

/// An optimiser turns a check that depends on poison into a failure or a crash.
#[test]
fn poison_raises_no_alarm() {
    let (scratch, input) = (Scratch::new(), project("tests/it/claims/poison.ll"));
    let strict = ["overflows", "%strict", "nsw"].map(String::from).to_vec();
    assert!(rows(&input, "addrec_nowrap").contains(&strict));
    let (checked, optimised) = (instrument(&scratch, &input, None), scratch.path("O2.bc"));
    llvm_tool("opt").arg("-O2").arg(&checked).arg("-o").arg(&optimised).succeed();
    lli(&checked).succeed();
    lli(&optimised).succeed();
}

#[test]
fn the_runnable_cases_end_as_they_did() {
    let mut ran = 0;
    for entry in std::fs::read_dir(project("tests/cases")).unwrap() {
        let (scratch, case) = (Scratch::new(), entry.unwrap().path());
        let checked = instrument(&scratch, &case, None);
        if std::fs::read_to_string(&case).unwrap().contains("@main(") {
            let after = lli(&checked).run();
            assert_eq!((after.status, &*after.stderr), (lli(&case).run().status, ""), "{case:?}");
            ran += 1;
        }
    }
    assert!(ran >= 5);
}

/// Between them, these reach the rules that no other file of expectations does.
#[test]
fn the_runnable_tests_print_the_same_when_checked_and_when_rewritten() {
    for entry in std::fs::read_dir(project("tests/runnable")).unwrap() {
        let (scratch, test) = (Scratch::new(), entry.unwrap().path());
        let output = |rewrites: &str| {
            let module = scratch.path("module.bc");
            loopdl().args(["apply", rewrites]).arg(&test).arg("-o").arg(&module).succeed();
            lli(&module).succeed()
        };
        let expected = output(scratch.write("nothing.dl", "").to_str().unwrap());
        for rewrites in [
            "assert-claims",
            "distribute,interchange,assert-claims",
            "sink-extracts,fold-phi,hoist,drop-checks,exit-values,lcssa",
        ] {
            assert_eq!(output(rewrites), expected, "{test:?}: {rewrites}");
        }
    }
}

#[test]
fn a_second_run_changes_nothing() {
    let scratch = Scratch::new();
    let apply = |input: &Path| loopdl().args(["apply", "assert-claims"]).arg(input).succeed();
    let body = |text: &str| text[text.find("define").unwrap()..].to_owned();
    let once = apply(&project("tests/it/claims/subject.ll"));
    assert!(once.contains("call void @loopdl.check("));
    assert_eq!(body(&apply(&scratch.write("once.ll", &once))), body(&once));
}
