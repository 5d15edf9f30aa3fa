use super::{block, input, listed, rewritten};
use crate::support::{Run, Scratch, loopdl, project};

#[test]
fn folds_reach_a_fixed_point_and_keep_names_and_flags() {
    let text = rewritten("fold-phi", &input("fold.ll"));
    let moved = [
        "%sum.fold = add nsw i32 %x, 1",
        "%product.fold = mul nuw i32 %sum.fold, 5",
        "%small.fold = icmp ult i32 %product.fold, 20",
        "%result.fold = select i1 %small.fold, i32 8, i32 9",
        "br label %join",
    ];
    assert_eq!(block(&text, "run", "other"), moved);
    let phi = "%result = phi i32 [ 8, %entry ], [ %result.fold, %other ]";
    assert_eq!(block(&text, "run", "join"), [phi, "ret i32 %result"]);
    let shared = [
        "%one = phi i32 [ %x, %entry ], [ 7, %other ]",
        "call void @may_exit(i32 %one)",
        "ret i32 %one",
    ];
    assert_eq!(block(&text, "siblings", "join"), shared);
    assert_eq!(block(&text, "guarded_division", "other"), ["br label %join"]);
}

#[test]
fn an_intrinsic_and_a_comparison_that_one_operand_decides_fold() {
    let text = rewritten("fold-phi", &project("tests/cases/fold_intrinsic_and_compare.ll"));
    let phi = "%weight = phi i32 [ 8, %start ], [ %weight.fold, %fetch ]";
    assert_eq!(block(&text, "weigh", "meet"), [phi, "ret i32 %weight"]);
}

#[test]
fn a_long_run_of_arithmetic_takes_one_round() {
    let mut text =
        "define i32 @f(i1 %c) {\na:\n br i1 %c, label %b, label %join\nb:\n br label %join\n\
        join:\n %v0 = phi i32 [ 0, %a ], [ 1, %b ]\n"
            .to_owned();
    text.extend((0..2000).map(|step| {
        format!(
            " %wide{step} = sext i32 %v{step} to i64\n %sum{step} = add i64 %wide{step}, 2\n \
             %v{} = trunc i64 %sum{step} to i32\n",
            step + 1
        )
    }));
    let scratch = Scratch::new();
    let run = scratch.write("run.ll", text + " ret i32 %v2000\n}\n");
    let text = loopdl().args(["apply", "fold-phi", "--max-rounds", "1"]).arg(run).succeed();
    assert_eq!(block(&text, "f", "join")[0], "%v2000 = phi i32 [ 4000, %a ], [ 4001, %b ]");
}

#[test]
fn the_guard_keeps_an_operation_out_of_the_loop_that_the_old_guard_lets_it_into() {
    let case = project("tests/cases/fold_join_inside_loop.ll");
    assert_eq!(
        block(&rewritten("fold-phi", &case), "carried", "done")[0],
        "%mixed = xor i32 %v, 3"
    );
    let refusals = listed("fold-phi", &case, "refused");
    assert_eq!(refusals[1], "@carried: folding %mixed into %v would move it to %fetch: backedge");

    let scratch = Scratch::new();
    let old_guard = scratch.edited_rules(
        "fold.dl",
        "phi(Phi, From), reaches",
        "instruction(Op, From, _), reaches",
    );
    let text = loopdl().args(["apply", "fold-phi", "--rules"]).arg(old_guard).arg(case).succeed();
    assert_eq!(block(&text, "carried", "fetch")[1], "%mixed.fold = xor i32 %got, 3");
}

#[test]
fn without_a_guard_the_rewrite_stops_at_the_round_limit() {
    let scratch = Scratch::new();
    let unguarded = scratch.edited_rules("fold.dl", ", !moves_into_cycle(Op, Phi, Block)", "");
    let counter = "define void @spin() {\nentry:\n br label %loop\nloop:\n \
        %i = phi i32 [ 0, %entry ], [ %next, %loop ]\n %next = add i32 %i, 1\n br label %loop\n}\n";
    let mut command = loopdl();
    command.args(["apply", "fold-phi", "--max-rounds", "20", "--rules"]).arg(unguarded);
    let ran = command.arg(scratch.write("counter.ll", counter)).run();
    assert_eq!((ran.status, &*ran.stdout), (Some(1), ""));
    assert!(ran.stderr.contains("@spin still changes after the limit of 20 rounds"), "{ran:?}");
}

#[test]
fn a_long_row_of_joins_takes_one_round() {
    for (constant, amount) in [(7, "1"), (0, "%n")] {
        let mut text = "define i32 @f(i1 %c, i32 %v0, i32 %n) {\njoin0:\n".to_owned();
        text.extend((0..1500).map(|at| {
            let next = at + 1;
            format!(
                " br i1 %c, label %pass{next}, label %join{next}\npass{next}:\n br label %join{next}\n\
                 join{next}:\n %v{next} = phi i32 [ {constant}, %join{at} ], [ %v{at}, %pass{next} ]\n"
            )
        }));
        let scratch = Scratch::new();
        let row = scratch.write(
            "row.ll",
            format!("{text} %sum = add i32 %v1500, {amount}\n ret i32 %sum\n}}\n"),
        );
        let text = loopdl().args(["apply", "fold-phi", "--max-rounds", "1"]).arg(row).succeed();
        assert!(block(&text, "f", "pass1")[0].ends_with(&format!("= add i32 %v0, {amount}")));
        assert_eq!(text.matches(" = add ").count(), 1);
        assert_eq!(text.matches(if constant == 0 { "[ %n, " } else { "[ 8, " }).count(), 1500);
        assert!(!text.contains(".fold.fold"));
    }
}

#[test]
fn an_operation_that_stands_for_two_is_as_exact_as_both() {
    let module = "define float @f(i1 %c, float %x) {\na:\n br i1 %c, label %b, label %join\n\
        b:\n br label %join\njoin:\n %v = phi float [ 1.0, %a ], [ %x, %b ]\n \
        %rough = fdiv float %v, 3.0, !fpmath !{float 2.5}\n %exact = fdiv float %v, 3.0\n \
        %sum = call float @llvm.maxnum.f32(float %rough, float %exact)\n ret float %sum\n}\n";
    let scratch = Scratch::new();
    let text = rewritten("fold-phi", &scratch.write("input.ll", module));
    assert_eq!(block(&text, "f", "b")[0], "%rough.fold = fdiv float %x, 3.000000e+00");
}
