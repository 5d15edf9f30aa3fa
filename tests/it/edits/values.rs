//! The edits of values, instructions and promises.

use super::{apply, edited, edited_sample, input, qualified};
use crate::rewrites::block;
use crate::support::{Run, Scratch, rows};

#[test]
fn a_property_goes_to_its_own_loop_alone_and_only_once() {
    let rule = "edit_set_property(Loop, \"llvm.loop.unroll.full\") :- \
                backedge_count(Loop, Count), @unsigned_value(Count) < 8.";
    let text = edited(rule, &input("sample.ll"));
    assert!(block(&text, "f", "loop")[6].ends_with("!llvm.loop !0"));
    assert!(block(&text, "other", "loop")[3].ends_with("!llvm.loop !3"));
    let nodes = "!0 = distinct !{!0, !1, !2}\n!1 = !{!\"llvm.loop.mustprogress\"}\n\
                 !2 = !{!\"llvm.loop.unroll.full\"}\n!3 = distinct !{!3, !1}\n";
    assert!(text.ends_with(nodes), "{text}");
    let scratch = Scratch::new();
    let again = apply(&scratch, rule, &scratch.write("once.ll", text)).run();
    assert_eq!(again.stderr, "mine.dl: 0 edits\n");
}

#[test]
fn two_loops_that_share_a_latch_keep_their_properties_apart() {
    let nest = "define void @f(i1 %c) {\nentry:\n br label %outer\nouter:\n br label %inner\n\
                inner:\n br i1 %c, label %inner, label %outer\n}\n";
    let scratch = Scratch::new();
    let rule = "edit_set_property(Loop, \"llvm.loop.unroll.count 4\") :- parent_loop(_, Loop).";
    let text = edited(rule, &scratch.write("nest.ll", nest));
    assert_eq!(block(&text, "f", "inner"), ["br i1 %c, label %inner, label %inner.to.outer"]);
    assert_eq!(block(&text, "f", "inner.to.outer"), ["br label %outer, !llvm.loop !0"]);
    assert!(text.contains("!{!\"llvm.loop.unroll.count\", i32 4}"));
}

#[test]
fn replacements_follow_each_other_and_free_what_is_erased() {
    let text = edited_sample(
        "edit_replace(%same, %twice). edit_replace(%twice, $Code(\"add $0 %0, %0\", %n)).
         edit_erase(Old) :- edit_replace(Old, _).",
    );
    assert_eq!(block(&text, "f", "entry")[0], "%replace = add i32 %n, %n");
    assert!(block(&text, "f", "done")[0].contains("[ %replace, %entry ]"));
    assert!(!text.contains("%twice") && !text.contains("%same"));
}

#[test]
fn moved_instructions_keep_their_order_and_follow_their_place() {
    let hoisted = ["%first = add i32 %twice, 1", "%second = xor i32 %first, %n"];
    for rules in [
        "edit_move(%second, %entry#3). edit_move(%first, %entry#3).",
        "edit_move(%first, %second). edit_move(%second, $End(%entry)).",
        "edit_move(%second, $After(%first)). edit_move(%first, $After(%spare)). edit_move(%spare, %spare).",
    ] {
        assert_eq!(block(&edited_sample(rules), "f", "entry")[3..5], hoisted, "{rules}");
    }
}

#[test]
fn stores_that_move_together_run_in_their_old_order_whatever_the_layout() {
    let module = "define void @f(ptr %p) {\nentry:\n br label %first\nsecond:\n store i8 2, ptr %p\n ret void\n\
                  first:\n store i8 1, ptr %p\n br label %second\n}\n";
    let scratch = Scratch::new();
    let rule = "edit_move(Store, $End(Entry)) :- store(Store, ..), entry(Entry, _).";
    let text = edited(rule, &scratch.write("stores.ll", module));
    let entry = block(&text, "f", "entry");
    assert!(entry[0].starts_with("store i8 1") && entry[1].starts_with("store i8 2"), "{text}");
}

#[test]
fn flags_come_and_go() {
    let text = edited_sample(
        "edit_set_flag(%i.up, \"nuw\"). edit_drop_flag(%twice, \"nsw\").
         edit_drop_flag(%spare, \"nnan\"). edit_set_flag(%loop#3, \"volatile\").",
    );
    let expected = [
        "%i.up = add nuw i32",
        "%twice = mul i32",
        "%spare = fadd reassoc ninf nsz",
        "store volatile",
    ];
    assert!(expected.iter().all(|it| text.contains(it)), "{text}");
}

#[test]
fn a_jump_takes_its_inputs_from_phis_and_its_node_from_the_loop() {
    let text = edited_sample("edit_jump(%loop, %done). edit_jump(%entry, %loop).");
    let body = block(&text, "f", "loop");
    assert_eq!([body[0], body[6]], ["%i = phi i32 [ 0, %entry ]", "br label %done"]);
    assert_eq!(block(&text, "f", "done")[0], "%result = phi i32 [ %i, %loop ]");
    let text = edited_sample("edit_jump(%loop, %loop).");
    assert_eq!(block(&text, "f", "loop")[6], "br label %loop, !llvm.loop !0");
}

#[test]
fn a_file_runs_for_one_round_unless_it_asks_for_more() {
    let unused = "edit_erase(Inst) :- binary(Inst, ..), !operand(value: Inst).";
    let scratch = Scratch::new();
    let start = scratch.write("start.ll", edited_sample("edit_erase(%loop#3)."));
    let counts = |rules: &str| apply(&scratch, rules, &start).run().stderr;
    assert_eq!(counts(unused), "mine.dl: 2 edits in 1 function\n");
    assert_eq!(counts(&format!("{unused} rewrite_repeats().")), "mine.dl: 4 edits in 1 function\n");
}

#[test]
fn the_order_of_rules_changes_nothing() {
    let mut rules = [
        ".new Probe(word: symbol, at: Value): Value",
        "edit_insert($Probe(\"b\", %i), $Code(\"store i32 %0, ptr %1\", %i, \"@cell\"), %more).",
        "edit_insert($Probe(\"a\", %i), $Code(\"store i32 %0, ptr %1\", %n, \"@cell\"), %more).",
        "edit_move(%first, %entry#3).",
        "edit_move(%second, %entry#3).",
        "edit_compute(Value, Expr * 3) :- evolution(Value, _, Expr).",
        "edit_set_property(%loop, \"llvm.loop.unroll.disable\").",
        "edit_set_property(%loop, \"llvm.loop.distribute.enable true\").",
    ];
    let (first, mut rng) = (edited_sample(&rules.join("\n")), fastrand::Rng::with_seed(1));
    for _ in 0..4 {
        rng.shuffle(&mut rules);
        assert_eq!(edited(&qualified(&rules.join("\n")), &input("sample.ll")), first);
    }
}

#[test]
fn accesses_that_are_kept_apart_no_longer_depend_on_each_other() {
    let copy = "define void @f(ptr %to, ptr %from) {\nentry:\n br label %loop\nloop:\n\
                %i = phi i64 [ 0, %entry ], [ %next, %loop ]\n %p = getelementptr i8, ptr %from, i64 %i\n\
                %x = load i8, ptr %p\n %q = getelementptr i8, ptr %to, i64 %i\n store i8 %x, ptr %q\n\
                %next = add i64 %i, 1\n %more = icmp ult i64 %next, 99\n\
                br i1 %more, label %loop, label %done\ndone:\n ret void\n}\n";
    let scratch = Scratch::new();
    let input = scratch.write("copy.ll", copy);
    let parallel_loops = |place: &str| {
        let rule = format!(
            "edit_keep_apart(Store, Load, {place}) :- store(Store, ..), load(Load, _), entry(Entry, _)."
        );
        rows(scratch.write("apart.ll", edited(&rule, &input)), "parallel").len()
    };
    // Declared in each iteration, the scope says nothing of two of them.
    assert_eq!(
        [rows(&input, "parallel").len(), parallel_loops("$End(Entry)"), parallel_loops("Load")],
        [0, 1, 0]
    );
}

#[test]
fn an_attribute_is_set_once_and_only_on_a_definition() {
    let (scratch, rule) = (Scratch::new(), r#"edit_set_attribute("@f", "tune-cpu", "znver4")."#);
    let text = edited(rule, &input("sample.ll"));
    assert_eq!(text.matches(r#""tune-cpu"="znver4""#).count(), 1, "{text}");
    assert_eq!(
        apply(&scratch, rule, &scratch.write("once.ll", text)).run().stderr,
        "mine.dl: 0 edits\n"
    );
    let ran = apply(
        &scratch,
        r#"edit_set_attribute(Phi, "a", "b") :- phi(Phi, _)."#,
        &input("sample.ll"),
    )
    .run();
    assert!(ran.status == Some(1) && ran.stderr.contains("only a defined function"), "{ran:?}");
}
