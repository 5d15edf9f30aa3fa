//! New blocks, and copies of whole regions.

use super::{edited, edited_sample};
use crate::generate::{Program, lli, optimised};
use crate::rewrites::{block, rewritten};
use crate::support::{Run, Scratch};

/// Gives each outermost loop a copy, and lets the entries take the two in turn.
const VERSION: &str = r#"
.new Choice(loop: Loop): Block
.new Turn(loop: Loop): Value
private chosen(Loop, From) :- depth(Loop, 1), only From : { entering(From, Loop) }.
edit_copy_block(Block, Loop, Loop) :- chosen(Loop, _), in_loop(Block, Loop).
edit_split_edge(From, Loop, $Choice(Loop)) :- chosen(Loop, From).
edit_insert($Turn(Loop), $Code("br i1 %0, label %1, label %2", Odd, Loop, $BlockCopy(Loop, Loop)), $End($Choice(Loop))) :-
    chosen(Loop, _), Odd = $Code("trunc i8 %0 to i1", $Code("atomicrmw add ptr %0, i8 1 monotonic", "@turn")).
"#;

#[test]
fn generated_loops_compute_the_same_as_their_copies() {
    let (scratch, program) = (Scratch::new(), Program::generate(31, 200));
    let input = scratch.write("input.ll", program.shuffled_text(31) + "@turn = global i8 0\n");
    let text = edited(VERSION, &scratch.write("closed.ll", rewritten("lcssa", &input)));
    assert!(text.matches("atomicrmw add ptr @turn").count() >= 50);
    let output = scratch.write("output.ll", text);
    assert_eq!(lli(&output).succeed(), program.expected_output());
    assert_eq!(lli(&optimised(&output)).succeed(), program.expected_output());
}

#[test]
fn a_copy_of_a_loop_has_a_node_of_its_own_and_can_take_properties() {
    let text = edited_sample(
        r#"edit_copy_block(%loop, "fast", %loop). edit_set_successor(%entry, 1, $BlockCopy(%loop, "fast")).
           edit_set_property($BlockCopy(%loop, "fast"), "llvm.loop.vectorize.width 8")."#,
    );
    let copy = block(&text, "f", "loop.clone");
    assert_eq!(copy[0], "%i.clone = phi i32 [ 0, %entry ], [ %i.up.clone, %loop.clone ]");
    assert_eq!(copy[6], "br i1 %more.clone, label %loop.clone, label %done, !llvm.loop !2");
    assert_eq!(
        block(&text, "f", "done")[0],
        "%result = phi i32 [ %i, %loop ], [ %i.clone, %loop.clone ]"
    );
    assert!(
        text.contains("!0 = distinct !{!0, !1}\n") && text.contains("!2 = distinct !{!2, !1, !3}")
    );
}

#[test]
fn a_block_on_a_backedge_becomes_the_latch() {
    let text =
        edited_sample(".new Back(loop: Loop): Block edit_split_edge(%loop, %loop, $Back(%loop)).");
    assert_eq!(block(&text, "f", "loop.to.loop"), ["br label %loop, !llvm.loop !0"]);
    let body = block(&text, "f", "loop");
    assert_eq!(body[0], "%i = phi i32 [ 0, %entry ], [ %i.up, %loop.to.loop ]");
    assert_eq!(body[6], "br i1 %more, label %loop.to.loop, label %done");
}
