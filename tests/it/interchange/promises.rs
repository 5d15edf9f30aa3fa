//! A swap keeps no promise that held only in the old order.

use std::fs;

use crate::generate::{lli, optimised};
use crate::rewrites::{listed, rewritten};
use crate::support::{Run, Scratch, loopdl, project};

fn case(name: &str) -> String {
    fs::read_to_string(project(&format!("tests/cases/{name}.ll"))).unwrap()
}

#[track_caller]
fn swapped(module: &str) -> String {
    let scratch = Scratch::new();
    let input = scratch.write("input.ll", module);
    assert_eq!(listed("interchange", &input, "edit").len(), 1);
    let text = rewritten("interchange", &input);
    text.lines().filter(|line| !line.starts_with(';')).collect::<Vec<_>>().join("\n")
}

fn status_after_optimising(module: &str) -> Option<i32> {
    let scratch = Scratch::new();
    lli(&optimised(&scratch.write("output.ll", module))).run().status
}

#[test]
fn a_sum_may_overflow_in_the_new_order() {
    let sum = case("swap_sum_without_infinities");
    let update = "fadd reassoc ninf float %sum, %term";
    let call = "call reassoc nofpclass(inf) float \
                @llvm.fmuladd.f32(float %term, float 1.0, float noundef nofpclass(inf) %sum)";
    let variants = [
        sum.clone(),
        sum.replace("reassoc ninf", "fast"),
        sum.replace(update, call),
        sum.replace("reassoc ninf", "reassoc").replace("phi float", "phi nnan ninf float"),
    ];
    for module in variants {
        let text = swapped(&module);
        assert!(text.contains("reassoc"), "{text}");
        for promise in ["ninf", "nnan", "fast", "nofpclass", "noundef"] {
            assert!(!text.contains(&format!(" {promise}")), "{promise}: {text}");
        }
        assert_eq!(status_after_optimising(&text), Some(1), "{text}");
    }
}

#[test]
fn a_partial_maximum_has_no_range() {
    let annotated = fs::read_to_string(project("tests/it/interchange/annotated.ll")).unwrap();
    let maximum =
        "call range(i32 5, 9) i32 @llvm.umax.i32(i32 %sum, i32 %x), !range !{i32 5, i32 9}";
    let scratch = Scratch::new();
    let input = scratch.write("input.ll", annotated.replace("add nsw i32 %sum, %x", maximum));
    let text = rewritten("interchange", &input);
    assert!(text.contains("%sum.up = call i32 @llvm.umax.i32(i32 %sum, i32 %x)\n"), "{text}");
}

#[test]
fn no_form_of_parallel_accesses_is_left() {
    let plain = case("swap_empty_loop_property");
    let followup = r#"!0 = distinct !{!0, !{!"llvm.loop.unroll.followup_all", !1, !{!"llvm.loop.unroll.disable"}}}"#;
    let variants = [
        plain.clone(),
        plain.replace("!0 = distinct !{!0, !1}", followup),
        plain.replace("!llvm.access.group !2", "!llvm.mem.parallel_loop_access !0"),
    ];
    for module in variants {
        let text = swapped(&module);
        assert!(!text.contains("parallel"), "{text}");
        assert_eq!(text.contains("unroll.disable"), module.contains("unroll.disable"));
        assert_eq!(status_after_optimising(&text), Some(7), "{text}");
    }
}

#[test]
fn another_loop_with_the_same_node_keeps_it() {
    let other = "define void @other() {\nentry:\n br label %loop\nloop:\n br label %loop, !llvm.loop !0\n}\n";
    let text = swapped(&(case("swap_empty_loop_property") + other));
    assert!(text.contains("llvm.loop.parallel_accesses"), "{text}");
}

#[test]
fn no_profit_makes_an_illegal_swap() {
    let scratch = Scratch::new();
    let greedy = "After < Before ; parent_loop(Inner, Outer)";
    let rules = scratch.edited_rules("interchange/profit.dl", "After < Before", greedy);
    let mut apply = loopdl();
    apply.args([
        "apply",
        "interchange",
        "--dry-run",
        "tests/rules/interchange/dependences.ll",
        "--rules",
    ]);
    let listing = apply.arg(rules).succeed();
    assert!(listing.contains("refused @anti_diagonal") && !listing.contains("edit @anti_diagonal"));
}
