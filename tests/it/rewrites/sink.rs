use super::{block, input, listed, rewritten};
use crate::support::{Run, Scratch, llvm_tool, project};

#[test]
fn what_slp_leaves_in_an_inner_loop_moves_to_its_exit() {
    let scratch = Scratch::new();
    let mut slp = llvm_tool("opt");
    slp.args(["-passes=slp-vectorizer", "-S"]).arg(project("tests/cases/slp_extract_sites.ll"));
    let vectorized = slp.succeed();
    let extracts = |text: &str, label| {
        block(text, "pairs", label).join("\n").matches("extractelement").count()
    };
    assert_eq!(extracts(&vectorized, "inner"), 1);
    let text = rewritten("sink-extracts", &scratch.write("vectorized.ll", vectorized));
    assert_eq!((extracts(&text, "inner"), extracts(&text, "outer.end")), (0, 1));
}

#[test]
fn an_exit_that_runs_without_the_loop_gets_its_edge_split() {
    let text = rewritten("sink-extracts", &input("sink.ll"));
    let edge = [
        "%v.lcssa = phi <2 x i32> [ %v, %loop ]",
        "%again.lcssa = phi i1 [ %again, %loop ]",
        "%x = extractelement <2 x i32> %v.lcssa, i32 1, !kept !1",
        "br label %done",
    ];
    assert_eq!(block(&text, "shared_exit", "loop.to.done"), edge);
    let branch = "br i1 %again, label %loop, label %loop.to.done, !llvm.loop !0";
    assert_eq!(block(&text, "shared_exit", "loop")[2], branch);
    assert!(
        block(&text, "shared_exit", "done")[1].contains("[ %again.lcssa, %loop.to.done ], !kept")
    );
    assert!(block(&text, "into_a_loop", "first.to.second")[1].starts_with("%x = extractelement"));
}

#[test]
fn refusals_give_their_reasons() {
    let expected = [
        "@needed_inside: %x stays in %loop: used_in_loop",
        "@shared_handler: %x stays in %loop: edge_cannot_split",
        "@one_trip: %x stays in %loop: runs_once",
    ];
    assert_eq!(listed("sink-extracts", &input("sink.ll"), "refused"), expected);
}
