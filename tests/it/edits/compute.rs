//! `edit_compute`, and `exit-values` on top of it.

use super::{apply, edited, edited_sample, input, qualified_in};
use crate::generate::{Program, lli, optimised};
use crate::rewrites::{block, listed, rewritten};
use crate::support::{Run, Scratch};

#[test]
fn generated_programs_compute_the_same_from_their_recurrences() {
    // An address may have a closed form that points into another object.
    let rule = "edit_compute(Value, Expr) :- (addrec(Value, expr: Expr) ; evolution(Value, _, Expr)), \
                value_type(Value, Type), type_kind(Type, \"integer\").";
    for seed in 40..42 {
        let (scratch, program) = (Scratch::new(), Program::generate(seed, 300));
        let text = edited(rule, &scratch.write("input.ll", program.shuffled_text(seed)));
        assert!(text.matches("%clock").count() >= 300 && text.contains("%frozen"));
        let output = scratch.write("output.ll", text);
        assert_eq!(lli(&output).succeed(), program.expected_output(), "seed {seed}");
        assert_eq!(lli(&optimised(&output)).succeed(), program.expected_output(), "seed {seed}");
    }
}

/// The body of a function of `computed.ll` in which `%target` is computed from `A` and `B`.
fn computed(function: &str, expr: &str) -> Vec<String> {
    computed_beside("", function, expr)
}

/// The same, in a round that has other rows too.
fn computed_beside(others: &str, function: &str, expr: &str) -> Vec<String> {
    let others = qualified_in(function, others);
    let rule = format!(
        "edit_compute(Target, {expr}) :- opcode(Target, _), Target = \"@{function}:%target\", \
         argument(X, \"@{function}\", 0), argument(Y, \"@{function}\", 1), symbol_of(X, A), symbol_of(Y, B).\n{others}"
    );
    let text = edited(&rule, &input("computed.ll"));
    let lines = block(&text, function, "entry").into_iter();
    lines.skip_while(|line| !line.starts_with("%target")).skip(1).map(String::from).collect()
}

#[test]
fn a_division_cannot_trap_and_what_may_be_poison_is_frozen() {
    let expected = [
        "%frozen = freeze i32 %a",
        "%replace = freeze i32 %b",
        "%replace1 = call i32 @llvm.umax.i32(i32 %replace, i32 1)",
        "%replace2 = udiv i32 %frozen, %replace1",
        "ret i32 %replace2",
    ];
    assert_eq!(computed("unrelated", "A / B"), expected);
}

#[test]
fn values_at_hand_are_reused_unless_they_have_flags_or_come_later() {
    assert_eq!(computed("at_hand", "A - B")[1..], ["ret i32 %plain"]);
    assert_eq!(computed("at_hand", "A + B")[0], "%replace = add i32 %a, %b");
    assert_eq!(computed("at_hand", "A * B")[0], "%replace = mul i32 %a, %b");
}

#[test]
fn a_value_that_the_round_changes_is_not_reused() {
    for other in [
        "edit_replace(%plain, %c).",
        "edit_set_operand(%plain, 0, %c).",
        "edit_set_operand($Copy(%plain, \"a\"), 0, %c).",
        "edit_set_flag(%plain, \"nsw\").",
        "edit_compute(%plain, @constant(1, 32)).",
    ] {
        assert_eq!(
            computed_beside(other, "at_hand", "A - B")[0],
            "%replace = sub i32 %a, %b",
            "{other}"
        );
    }
}

#[test]
fn to_compute_an_unused_value_is_no_edit() {
    let rule = qualified_in("at_hand", "edit_compute(%later, @constant(7, 32)).");
    let scratch = Scratch::new();
    assert_eq!(apply(&scratch, &rule, &input("computed.ll")).arg("--dry-run").succeed(), "");
}

#[test]
fn a_value_is_no_part_of_its_own_replacement() {
    let expected = ["%replace = mul i32 %a, %b", "%replace1 = add i32 %replace, 1"];
    assert_eq!(computed("own", "A * B + 1")[..2], expected);
    assert_eq!(computed("own", "A * B"), ["ret i32 %target"]);
}

#[test]
fn a_phi_counts_iterations_only_if_the_round_leaves_it_so() {
    let has_clock = |value: &str, expr: &str, others: &str| {
        let rule = format!("edit_compute({value}, {expr}) :- addrec(%i, expr: I).\n{others}");
        edited_sample(&rule).contains("%clock = phi")
    };
    assert!(!has_clock("%second", "I * 3", "") && !has_clock("%i", "I", ""));
    assert!(!has_clock("%i.up", "I + 1", ""));
    assert!(has_clock("%i.up", "I + 2", "") && has_clock("%i", "I * 2", ""));
    for other in ["edit_set_input(%i, %entry, %n).", "edit_set_operand(%i.up, 1, %n)."] {
        assert!(has_clock("%second", "I * 3", other), "{other}");
    }
}

#[test]
fn what_may_be_undef_is_read_once() {
    assert_eq!(computed("twice", "A * 2")[0], "%replace = mul i32 %a, 2");
    assert_eq!(computed("twice", "B * 2"), ["ret i32 %b.twice"]);
    assert_eq!(computed("address", "A + B * B")[0], "%frozen = freeze i64 %b");
}

#[test]
fn uses_after_a_loop_take_the_closed_form() {
    let text = rewritten("exit-values", &input("exits.ll"));
    assert_eq!(block(&text, "closed", "done"), ["%replace = mul i32 %n, 3", "ret i32 %replace"]);
    assert_eq!(
        block(&text, "shared_exit", "done")[0],
        "%result = phi i32 [ -1, %entry ], [ %n, %loop ]"
    );
    assert_eq!(
        block(&text, "pointer", "entry")[1],
        "%at.up.exit = getelementptr i8, ptr %from, i64 %exitvalue"
    );
    assert_eq!(block(&text, "pointer", "done"), ["ret ptr %at.up.exit"]);
    assert_eq!(block(&text, "through_a_phi", "done")[0], "%both = xor i32 %n, %n");
}

#[test]
fn a_closed_form_is_refused_if_it_is_dear_names_another_object_or_has_no_place() {
    let expected = [
        "@to_the_end: %at.up keeps its uses after %loop: its closed form may point into another object",
        "@dear: %sum.up keeps its uses after %loop: its closed form is not cheap",
        "@in_a_row: %i keeps its uses after %loop: code before the loop would run in another loop",
    ];
    assert_eq!(listed("exit-values", &input("exits.ll"), "refused"), expected);
}
