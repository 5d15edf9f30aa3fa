//! `loopdl test`: runs that check nothing, expectations in C, and `--coverage`.

use std::fs;

use super::{loopdl_in, workshop};
use crate::support::{Run, Scratch, loopdl};

const TWO: &str = "// expect: parallel(%for.cond)
void zero(int *a) {
  char quote = '\"', *text = \"// expect: loop(%none)\";
  for (int i = 0; i < 1'0; i++) a[i] = 0; // expect: backedge_count(%for.cond, 10)
}
/* expect-not: backedge_count(%for.cond, 20) */
template <int N> void fill(int *a) {
  auto one = [] { return 1; };
  for (int i = 0; i < N; i++) a[i] = one();
}
/*
 * expect: backedge_count(%for.cond, 20)
 */
template void fill<20>(int *);
";

#[test]
fn a_run_that_checks_nothing_fails() {
    let scratch = workshop();
    scratch.write("k.c", "void f(void) {}");
    for input in ["k.c", "k.ll", "."] {
        let ran = loopdl_in(&scratch, &["test", input]).run();
        assert!(ran.status == Some(1) && ran.stderr.contains("nothing was checked"), "{ran:?}");
    }
}

#[test]
fn a_source_whose_expectations_cannot_be_read_is_not_passed_over() {
    let unmarked: Vec<u8> = TWO.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [unmarked, b"\xFF\xFEodd".to_vec()] {
        let scratch = Scratch::new();
        scratch.write("good.cpp", TWO);
        scratch.write("bad.cpp", bytes);
        let ran = loopdl_in(&scratch, &["test", "."]).run();
        assert!(ran.status == Some(1) && ran.stderr.contains("bad.cpp"), "{ran:?}");
    }
}

#[test]
fn a_misspelt_keyword_fails_and_prose_does_not() {
    let scratch = Scratch::new();
    let status = |comment: &str| {
        scratch.write("k.c", format!("void f(void) {{}}\n// expect: function(_)\n// {comment}\n"));
        loopdl_in(&scratch, &["test", "k.c"]).run().status.unwrap()
    };
    let slips = [
        "exepct: loop(_)",
        "expct: lop(_).",
        "Expect: addrec",
        "expects: loop(_)",
        "expect loop(_)",
        "expect_not: loop(_)",
        "expect not: loop(_)",
    ];
    assert_eq!(slips.map(status), [1; 7]);
    assert_eq!(
        ["expected: 3 trips", "we expect a loop (here)", "except loop", "expect no loop"]
            .map(status),
        [0; 4]
    );
}

#[test]
fn an_expectation_in_a_source_is_about_the_function_around_or_above_it() {
    let scratch = Scratch::new();
    scratch.write("two.cpp", TWO);
    scratch.write("helper.c", "this is not compiled, since it expects nothing");
    assert_eq!(loopdl_in(&scratch, &["test", "."]).succeed(), "ok: 4 expectations in 1 file\n");
    let wrong = TWO
        .replace("cond, 10)", "cond, 20)")
        .replace("* expect: backedge_count(%for.cond, 20)", "* expect: backedge_count");
    let file = scratch.write("two.cpp", wrong.replace('\n', "\r\n"));
    let report = loopdl_in(&scratch, &["test", "two.cpp"]).run().stdout;
    assert!(
        report.starts_with("FAIL two.cpp:4: expect: backedge_count(%for.cond, 20) in _Z4zeroPi\n"),
        "{report}"
    );
    loopdl_in(&scratch, &["test", "two.cpp", "--bless"]).succeed();
    assert_eq!(fs::read_to_string(file).unwrap(), TWO.replace('\n', "\r\n"));
}

#[test]
fn coverage_lists_the_clauses_of_a_program_that_derived_nothing() {
    let scratch = workshop();
    let program = ".decl seen, unasked(inst: Value)
        seen(Inst) :- opcode(Inst, \"phi\") ; opcode(Inst, \"fence\").
        seen(Inst) :- opcode(Inst, \"add\"), form(Inst, Expr), @is(Expr, 12345).
        unasked(Inst) :- load(Inst, _).";
    scratch.write("mine.dl", program);
    scratch
        .write("k.ll", fs::read_to_string(scratch.path("k.ll")).unwrap() + "; expect: seen(_)\n");
    let report =
        loopdl_in(&scratch, &["test", "k.ll", "--program", "mine.dl", "--coverage"]).succeed();
    assert_eq!(
        report,
        "no row mine.dl:3: seen\ncoverage: 1 of 3 rules derived no row\nok: 1 expectation in 1 file\n"
    );
}

#[test]
fn every_rule_of_the_library_derives_a_row_in_the_tests() {
    let report = loopdl()
        .args(["test", "tests/cases", "tests/rules", "tests/runnable", "facts", "--coverage"])
        .succeed();
    assert!(report.starts_with("coverage: 0 of "), "{report}");
}
