//! What holds of every rewrite: output, chaining, debug information and faulty plans.

use std::fs;

use super::{block, input, rewritten};
use crate::support::{Run, Scratch, llvm_tool, loopdl};

#[test]
fn a_chain_ends_with_one_line_and_writes_by_extension() {
    let scratch = Scratch::new();
    let mut command = loopdl();
    command.args(["apply", "fold-phi,sink-extracts,lcssa"]).arg(input("debug.ll"));
    let ran = command.arg("-o").arg(scratch.path("out.bc")).run();
    let counts =
        "fold-phi: 1 edit in 1 function; sink-extracts: 1 edit in 1 function; lcssa: 0 edits\n";
    assert_eq!((ran.status, &*ran.stdout, &*ran.stderr), (Some(0), "", counts));
    let text = llvm_tool("llvm-dis").arg(scratch.path("out.bc")).args(["-o", "-"]).succeed();
    assert!(text.contains("%sum.fold") && text.contains("%v.lcssa"));
}

#[test]
fn only_the_named_function_changes() {
    let apply =
        |name| loopdl().args(["apply", "lcssa", "--function", name]).arg(input("lcssa.ll")).run();
    let text = apply("nest").stdout;
    assert_eq!(block(&text, "nest", "done").len(), 2);
    assert_eq!(block(&text, "two_exits", "join"), ["ret i32 %x"]);
    assert_eq!(apply("missing").status, Some(2));
}

#[test]
fn a_module_with_nothing_to_change_comes_out_as_llvm_prints_it() {
    let printed = llvm_tool("opt").arg("-S").arg(input("lcssa.ll")).succeed();
    let ran = loopdl().args(["apply", "fold-phi,sink-extracts"]).arg(input("lcssa.ll")).run();
    assert_eq!(ran.stdout, printed);
}

#[test]
fn a_dry_run_writes_nothing_and_takes_a_batch() {
    let scratch = Scratch::new();
    let mut command = loopdl();
    command
        .args(["apply", "lcssa", "--dry-run"])
        .arg(input(""))
        .arg("-o")
        .arg(scratch.path("out.ll"));
    let listing = command.succeed();
    assert!(
        listing.contains("sink.ll\n")
            && listing.contains("lcssa edit @nest: pass %x through a phi in %done\n")
    );
    assert!(!scratch.path("out.ll").exists());
    assert_eq!(loopdl().args(["apply", "lcssa"]).arg(input("")).run().status, Some(2));
}

#[test]
fn debug_records_and_locations_survive_and_name_only_values_that_exist() {
    let scratch = Scratch::new();
    let folded = scratch.write("folded.ll", rewritten("fold-phi", &input("debug.ll")));
    let text = rewritten("sink-extracts", &folded);
    let records = text.lines().filter_map(|line| line.trim().strip_prefix("#dbg_value(i32 "));
    let values: Vec<&str> = records.map(|record| record.split(',').next().unwrap()).collect();
    assert_eq!(values, ["poison", "%sum", "poison", "%x"]);
    assert!(block(&text, "traced", "done")[2].starts_with("#dbg_value(i32 %x"));
    for (moved, line) in
        [(block(&text, "traced", "other")[0], 5), (block(&text, "traced", "done")[1], 6)]
    {
        let (_, node) = moved.split_once(", !dbg ").unwrap();
        assert!(text.contains(&format!("{node} = !DILocation(line: {line},")), "{text}");
    }
}

#[test]
fn an_impossible_plan_is_an_error_that_leaves_the_file_whole() {
    let plans = [
        ("lcssa", "lcssa_phi(Inst, Block) :- terminator(Block, Inst)."),
        ("lcssa", "lcssa_phi(Value, Block) :- call(Value, _), block(Block, _)."),
        ("lcssa", "lcssa_phi(Callee, Block) :- call(_, Callee), loop(Block)."),
        (
            "lcssa",
            "lcssa_use(User, 99, Value, Gate) :- lcssa_phi(Value, Gate), needs_lcssa(Value, _, User).",
        ),
        ("lcssa", "lcssa_phi(\"nothing\", \"nowhere\")."),
        ("fold-phi", "foldable(Op, Phi) :- phi(Phi, _), operand(Op, _, Phi)."),
        ("fold-phi", "foldable(Phi, Phi) :- phi(Phi, _)."),
        ("fold-phi", "foldable(Phi, Op) :- phi(Phi, _), operand(Op, _, Phi)."),
        ("sink-extracts", "sink_from(Inst, Loop) :- loop(Loop), terminator(Loop, Inst)."),
        ("sink-extracts", "sink_from(Extract, Loop) :- extract_trapped(Extract, Loop)."),
        (
            "sink-extracts",
            "sink_from(Extract, Loop) :- looping_extract(Extract, Loop), !extract_idle_in(Extract, Loop).",
        ),
        (
            "sink-extracts",
            "sink_to_edge(Block, Block, Extract) :- sink_from(Extract, _), entry(Block, _).",
        ),
    ];
    let (scratch, original) = (Scratch::new(), fs::read(input("sink.ll")).unwrap());
    loopdl().args(["rules", "export"]).arg(scratch.path("rules")).succeed();
    let file = scratch.write("module.ll", &original);
    let sink_rules = fs::read_to_string(scratch.path("rules/rewrites/sink.dl")).unwrap();
    for (rewrite, plan) in plans {
        scratch.write("rules/rewrites/sink.dl", format!("{sink_rules}{plan}"));
        let mut command = loopdl();
        command.args(["apply", rewrite, "--rules"]).arg(scratch.path("rules"));
        let ran = command.arg(&file).arg("-o").arg(&file).run();
        assert!(ran.status == Some(1) && ran.stderr.contains("impossible edit"), "{plan}\n{ran:?}");
        assert_eq!(fs::read(&file).unwrap(), original);
    }
}
