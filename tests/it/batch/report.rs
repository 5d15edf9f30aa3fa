//! The report on each loop.

use super::{SUM_C, counting};
use crate::support::{Run, Scratch};

/// Asserts that a report holds these passages in this order, however they are aligned.
#[track_caller]
fn assert_reads(report: &str, passages: &[&str]) {
    let words = report.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut rest = words.as_str();
    for passage in passages {
        let Some((_, after)) = rest.split_once(passage) else {
            panic!("no `{passage}` in:\n{report}")
        };
        rest = after;
    }
}

#[test]
fn a_loop_is_shown_with_its_count_phis_and_needs() {
    let here = Scratch::new();
    here.write("a.ll", counting("f") + "define void @straight() {\n  ret void\n}");
    let passages = [
        "a.ll: 1 loop in 1 function f loop %loop depth 1, 1 block backedges (-1 + %n)",
        "phis %i",
        "{0,+,1}<%loop>",
        "%next = %n",
        "needs LCSSA %next, used by %exit#0",
        "extracts %next",
    ];
    assert_reads(&here.loopdl_here("analyze a.ll").succeed(), &passages);
}

#[test]
fn a_source_is_shown_with_its_lines_nesting_counters_and_readable_names() {
    let here = Scratch::new();
    here.write(
        "keep.cpp",
        "void keep(int *out, const int *in, long rows) {
           long k = 0;
           for (long i = 0; i < rows; i++)
             for (long j = 0; j < 8; j++)
               if (in[j] > 0) out[k++] = in[j];
         }",
    );
    let passages = [
        "keep(int*, int const*, long) _Z4keepPiPKil",
        "loop %for.cond depth 1, 9 blocks, at keep.cpp:3 source for (long i = 0; i < rows; i++)",
        "interchange with %for.cond1: blocked",
        "loop %for.cond1 depth 2, 5 blocks, at keep.cpp:4 source for (long j = 0; j < 8; j++)",
        "backedges 8",
        "from %k.0",
        "steps by 1 at %inc",
        "compress-store %if.then#",
    ];
    assert_reads(&here.loopdl_here("analyze keep.cpp").succeed(), &passages);
}

#[test]
fn unoptimised_code_gets_the_flag_that_makes_it_readable() {
    let here = Scratch::new();
    here.write("sum.c", SUM_C);
    here.tool("clang -S -emit-llvm sum.c");
    let report = here.loopdl_here("analyze sum.ll").succeed();
    assert_reads(&report, &["backedges unknown", "in memory %", "--passes mem2reg"]);
    let report = here.loopdl_here("analyze sum.ll --passes mem2reg").succeed();
    assert!(report.contains("{0,+,1}") && !report.contains("mem2reg"), "{report}");
}

#[test]
fn the_report_shows_what_an_edited_library_has() {
    let here = Scratch::new();
    here.write("a.ll", counting("f"));
    here.write("rules/schema.dl", include_str!("../../../rules/schema.dl"));
    here.write(
        "rules/mine.dl",
        ".decl backedge_count(loop: Loop, count: symbol)\nbackedge_count(Loop, \"many\") :- loop(Loop).
         .decl needs_lcssa(loop: Loop)\nneeds_lcssa(Loop) :- loop(Loop).",
    );
    let report = here.loopdl_here("analyze a.ll --rules rules").succeed();
    assert!(report.trim_end().ends_with("backedges    many"), "{report}");
}

#[test]
fn a_nest_is_shown_with_its_verdict() {
    let here = Scratch::new();
    here.write(
        "nests.c",
        "int grid[64][64];
         void by_column(void) { for (long j = 0; j < 64; j++) for (long i = 0; i < 64; i++) grid[i][j]++; }
         void by_row(void) { for (long i = 0; i < 64; i++) for (long j = 0; j < 64; j++) grid[i][j]++; }",
    );
    let report =
        here.loopdl_here("analyze nests.c --passes simplifycfg,loop-rotate,simplifycfg").succeed();
    assert_reads(&report, &["by_column", ": legal and profitable", "by_row", ": legal loop"]);
}
