//! Relations that are computed on demand.

use super::rows_of;
use crate::support::{Run, Scratch, loopdl};
use crate::workbench::answers;

/// Arithmetic outside any loop, and a nest with a call, which no swap would ask about.
const MODULE: &str = "declare void @tick()
define i32 @plain(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %twice = mul i32 %sum, 2
  ret i32 %twice
}
define void @nest(ptr %p) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  store i64 %j, ptr %p
  call void @tick()
  %j.next = add i64 %j, 1
  %more = icmp ult i64 %j.next, 8
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add i64 %i, 1
  %again = icmp ult i64 %i.next, 8
  br i1 %again, label %outer, label %done
done:
  ret void
}";

fn tool(program: &str, arguments: &[&str], scratch: &Scratch) -> std::process::Command {
    let mut command = loopdl();
    command.args(arguments).arg(scratch.write("m.ll", MODULE));
    command.arg("--program").arg(scratch.write("mine.dl", program));
    command
}

#[track_caller]
fn ask(program: &str, function: &str, query: &str) -> Vec<String> {
    answers(&mut tool(program, &["query", query, "--function", function], &Scratch::new()))
}

#[test]
fn the_library_answers_for_whatever_is_bound() {
    let sum = ["plain %sum (%a + %b)"];
    assert_eq!(ask("", "plain", "opcode(Inst, \"add\"), form(Inst, Expr)"), sum);
    assert_eq!(ask("", "plain", "form(Inst, Expr), opcode(Inst, \"add\")"), sum);
    assert_eq!(ask("", "plain", "form(%sum, Expr)"), ["(%a + %b)"]);
    assert_eq!(ask("", "plain", "instruction(Inst, ..), !form(Inst, _)").len(), 1);
    assert_eq!(
        ask(
            "",
            "plain",
            "binary(Inst, ..), forall { operand(Inst, _, V) } => { form(V, E), !@is_constant(E) }"
        ),
        ["plain %sum"]
    );
    assert_eq!(
        ask("", "nest", "nest(Outer, _), dependence(Outer, _, _, A, B)"),
        ["nest %outer * *"]
    );
    let query =
        "phi(%j, Loop), form(%j, _J), solved(Loop, _J * 3, Solved), closed(Loop, _J * 5, Closed)";
    assert_eq!(ask("", "nest", query), ["nest %inner {0,+,3}<%inner> {0,+,5}<%inner>"]);
}

#[test]
fn a_use_may_depend_on_the_answer_to_another() {
    let program = ".decl latest(value: Value) latest(V) :- opcode(I, \"mul\"), form(I, E), V = @latest(E) ; opcode(I, \"mul\"), operand(I, 0, V), form(I, _).
        .decl missing(value: Value) missing(V) :- latest(V), !form(V, 0).";
    assert_eq!(ask(program, "plain", "missing(V), form(V, E)"), ["plain %sum (%a + %b)"]);
}

#[test]
fn asking_leaves_the_librarys_own_demand_as_it_is() {
    assert!(ask("", "plain", "opcode(Inst, \"add\"), form(Inst, _), wanted_form(Any)").is_empty());
    assert!(ask("", "plain", "form(Value, Expr)").is_empty());
}

#[test]
fn a_program_that_feeds_the_demand_by_hand_keeps_its_answers() {
    let program = "wanted_form(Inst) :- opcode(Inst, \"add\").";
    assert_eq!(ask(program, "plain", "instruction(Inst, ..), form(Inst, _)"), ["plain %sum"]);
}

#[test]
fn explain_asks_for_the_value_that_it_names() {
    let proof = tool("", &["explain", "form(%sum, ..)"], &Scratch::new()).succeed();
    assert!(proof.starts_with("form(%sum, (%a + %b)) holds"), "{proof}");
}

#[test]
fn a_relation_of_ones_own_is_a_function_of_its_key() {
    let program = ".decl fib(n: number, value: number) on demand(n)
        fib(N, N) :- N < 2.
        fib(N, A + B) :- N >= 2, fib(N - 1, A), fib(N - 2, B).
        .type List = [head: number, tail: List]
        .decl length(list: List, n: number) on demand(list)
        length(nil, 0). length([_Head, Tail], N + 1) :- length(Tail, N).
        .decl r(n: number) output r(F) :- fib(80, F) ; fib(5, N), fib(N + 1, F) ; length([7, [7, nil]], F).
        // This one cannot share the demand, which it would feed through a negation.
        .decl odd(n: number) odd(N) :- N = range(0, 5), !fib(N, N).
        r(-F) :- odd(N), fib(N, F).";
    assert_eq!(rows_of(program), ["r -1", "r -2", "r -3", "r 2", "r 23416728348467685", "r 8"]);
}

#[test]
fn nothing_is_asked_for_the_sake_of_a_relation_that_is_not_wanted() {
    let scratch = Scratch::new();
    let module = scratch.write("m.ll", MODULE);
    let asks_for_values = |relations: &str| {
        let mut analyze = loopdl();
        analyze.arg("analyze").arg(&module).args(["--profile", "--relations", relations]);
        let ran = analyze.arg("--out").arg(scratch.path(relations)).run();
        assert_eq!(ran.status, Some(0), "{}", ran.stderr);
        (ran.stdout + &ran.stderr).contains("ranges/values.dl")
    };
    assert!(asks_for_values("value_range") && !asks_for_values("backedge_max"));
}

/// A result must not depend on which others are asked for with it.
#[test]
fn a_result_asked_for_alone_has_the_rows_that_it_has_among_all() {
    let scratch = Scratch::new();
    let generated =
        scratch.write("generated.ll", crate::generate::Program::generate(5, 200).text());
    let analyze = |out: &str, options: &[&str]| {
        let mut analyze = loopdl();
        analyze.args(["analyze", "tests/rules", "tests/cases"]).arg(&generated).args(options);
        analyze.arg("--out").arg(scratch.path(out)).succeed();
    };
    analyze("all", &[]);
    for relation in [
        "addrec",
        "addrec_nowrap",
        "backedge_count",
        "backedge_max",
        "monotonic",
        "parallel",
        "impossible_edge",
    ] {
        analyze("alone", &["--relations", relation]);
        let table = |out: &str| scratch.text_of(&format!("{out}/{relation}.csv"));
        assert!(table("alone") == table("all"), "{relation}");
    }
}
