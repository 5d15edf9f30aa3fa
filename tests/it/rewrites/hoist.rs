use super::{block, input, listed, rewritten};

#[test]
fn what_is_sure_to_run_moves_whole_into_a_preheader() {
    let text = rewritten("hoist", &input("hoist.ll"));
    let moved = [
        "%read = load i32, ptr %p, align 4, !range !0",
        "%share = udiv i32 %read, %by",
        "br label %loop",
    ];
    assert_eq!(block(&text, "sure_to_run", "loop.preheader"), moved);
}

#[test]
fn what_may_not_run_moves_only_if_it_cannot_trap_and_drops_its_noundef() {
    let text = rewritten("hoist", &input("hoist.ll"));
    let moved = [
        "%safe = load i32, ptr @limit, align 4, !range !0",
        "%third = udiv i32 %safe, 3",
        "br label %loop",
    ];
    assert_eq!(block(&text, "guarded", "entry"), moved);
    assert_eq!(block(&text, "after_a_call", "entry"), ["br label %loop"]);
    let refusal = "@after_a_call: %late stays in %loop: it may trap, and need not run";
    assert!(listed("hoist", &input("hoist.ll"), "refused").contains(&refusal.into()));
}

#[test]
fn a_load_that_the_loop_may_write_stays() {
    let text = rewritten("hoist", &input("hoist.ll"));
    assert_eq!(block(&text, "written", "entry"), ["br label %loop"]);
}
