//! `apply split-latch`.

use crate::generate::{Program, lli, optimised};
use crate::rewrites::{block, listed, phis_that_llvm_adds, rewritten};
use crate::support::{Run, Scratch, project};

#[test]
fn generated_programs_compute_the_same() {
    let (scratch, program) = (Scratch::new(), Program::generate(11, 300));
    let input = scratch.write("input.ll", program.shuffled_text(11));
    assert!(listed("split-latch", &input, "edit").len() >= 100);
    assert!(listed("split-latch", &input, "refused").len() >= 10);
    let output = scratch.write("output.ll", rewritten("split-latch", &input));
    assert_eq!(lli(&output).succeed(), program.expected_output());
    assert_eq!(lli(&optimised(&output)).succeed(), program.expected_output());
}

#[test]
fn the_new_latch_holds_the_updates_and_the_test_alone() {
    let text = rewritten("split-latch", &project("tests/rules/latch/split.ll"));
    assert_eq!(
        block(&text, "test_used_in_the_body", "loop.latch"),
        [
            "%i.up = add nuw i32 %i, 1",
            "%more.clone = icmp ult i32 %i, %n",
            "br i1 %more.clone, label %loop, label %done, !llvm.loop !0",
        ]
    );
    assert_eq!(
        block(&text, "test_used_in_the_body", "done"),
        ["%x.lcssa = phi i32 [ %x, %loop.latch ]", "ret i32 %x.lcssa"]
    );
    assert_eq!(phis_that_llvm_adds(&text), 0);
}

#[test]
fn a_refusal_says_what_cannot_be_cloned() {
    let refusals = listed("split-latch", &project("tests/rules/latch/refusals.ll"), "refused");
    for reason in ["%frozen, a freeze", "%limit, a load", "%go, which may have a side effect"] {
        assert!(refusals.iter().any(|line| line.contains(reason)), "{reason}: {refusals:#?}");
    }
}

#[test]
fn no_float_is_folded_where_denormals_may_be_flushed() {
    let scratch = Scratch::new();
    let function = |mode: &str, test: &str| {
        let text = format!(
            r#"define void @f(ptr %p) "denormal-fp-math"="{mode}" {{
            entry:
              br label %loop
            loop:
              %i = phi i32 [ 0, %entry ], [ %i.up, %loop ]
              %flushed = {test}
              %n = select i1 %flushed, i32 3, i32 9
              %i.up = add i32 %i, 1
              %more = icmp ult i32 %i.up, %n
              store i32 %i, ptr %p
              br i1 %more, label %loop, label %done
            done:
              ret void
            }}"#
        );
        rewritten("split-latch", &scratch.write("input.ll", text))
    };
    let (float, integer) = ("fcmp oeq double 0x0000000000000001, 0.0", "icmp eq i64 1, 0");
    assert!(function("ieee", float).contains("icmp ult i32 %i.up, 9"));
    assert!(function("preserve-sign", float).contains("icmp ult i32 %i.up, %n"));
    assert!(function("preserve-sign", integer).contains("icmp ult i32 %i.up, 9"));
}
