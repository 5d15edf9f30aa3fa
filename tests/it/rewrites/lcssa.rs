use super::{block, input, listed, rewritten};
use crate::support::{Scratch, project};

#[test]
fn phis_go_in_exits_and_where_those_meet() {
    let text = rewritten("lcssa", &input("lcssa.ll"));
    assert_eq!(block(&text, "two_exits", "left")[0], "%x.lcssa = phi i32 [ %x, %loop ]");
    assert_eq!(block(&text, "two_exits", "right")[0], "%x.lcssa1 = phi i32 [ %x, %latch ]");
    let merge = "%x.lcssa2 = phi i32 [ %x.lcssa, %left ], [ %x.lcssa1, %right ], [ poison, %dead ]";
    assert_eq!(block(&text, "two_exits", "join"), [merge, "ret i32 %x.lcssa2"]);
    assert_eq!(block(&text, "nest", "done")[0], "%x.lcssa1 = phi i32 [ %x.lcssa, %latch ]");
    assert_eq!(block(&text, "invoked", "done")[0], "%x.lcssa = phi i32 [ %x, %loop ]");
}

#[test]
fn what_can_have_no_phi_is_refused() {
    for (case, reason) in [("lifetime_marker", "lifetime_marker"), ("token_like_type", "token")] {
        let case = project(&format!("tests/cases/lcssa_{case}.ll"));
        assert!(!rewritten("lcssa", &case).contains(".lcssa"));
        let refusals = listed("lcssa", &case, "refused");
        assert!(refusals.len() == 1 && refusals[0].ends_with(reason), "{refusals:?}");
    }
}

#[test]
fn slots_that_must_be_named_directly_cost_no_other_phi() {
    let module = "declare void @llvm.gcroot(ptr, ptr)\n\
        define i32 @f(i1 %c, i32 %n) gc \"shadow-stack\" {\nentry:\n br label %loop\nloop:\n \
        %error = alloca swifterror ptr\n %root = alloca ptr\n %x = add i32 %n, 1\n \
        br i1 %c, label %loop, label %done\ndone:\n store ptr null, ptr %error\n \
        call void @llvm.gcroot(ptr %root, ptr null)\n ret i32 %x\n}\n";
    let scratch = Scratch::new();
    let input = scratch.write("slots.ll", module);
    assert_eq!(rewritten("lcssa", &input).matches(" = phi ").count(), 1);
    let refusals = listed("lcssa", &input, "refused");
    assert!(refusals[0].ends_with("swifterror") && refusals[1].ends_with("gcroot"), "{refusals:?}");
}
