//! Programs that loopdl and Soufflé 2.5 must read alike.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Run, Scratch, loopdl, project};

/// Each has a `.dl` file and, from Soufflé, its `.rows` in `tests/programs`.
const PROGRAMS: [&str; 4] = ["aggregates", "arithmetic", "strings", "structure"];

/// A plain Soufflé program over a dump.
const OVER_FACTS: &str = "
    .decl phi(phi: symbol, block: symbol)  .input phi
    .decl incoming(phi: symbol, slot: number, value: symbol, block: symbol)  .input incoming
    .decl in_loop(block: symbol, loop: symbol)  .input in_loop
    .decl carried(phi: symbol, value: symbol, inputs: number)  .output carried
    carried(Phi, Value, Inputs) :- phi(Phi, Loop), incoming(Phi, _, Value, Latch), in_loop(Latch, Loop),
        Inputs = count : { incoming(Phi, _, _, _) }.";

/// Every row that a command writes with `-D`, after its relation's name, sorted.
pub fn rows_written(command: &mut Command) -> Vec<String> {
    let out = Scratch::new();
    command.arg("-D").arg(out.path("")).succeed();
    let mut rows = Vec::new();
    for table in fs::read_dir(out.path("")).unwrap().map(|entry| entry.unwrap().path()) {
        let name = table.file_stem().unwrap().display();
        rows.extend(
            fs::read_to_string(&table).unwrap().lines().map(|row| format!("{name}\t{row}")),
        );
    }
    rows.sort();
    rows
}

fn assert_recorded_rows(command: impl Fn(&Path) -> Command) {
    for name in PROGRAMS {
        let program = project(&format!("tests/programs/{name}.dl"));
        let recorded = fs::read_to_string(program.with_extension("rows")).unwrap();
        assert_eq!(
            rows_written(&mut command(&program)),
            Vec::from_iter(recorded.lines()),
            "{name}"
        );
    }
}

fn run(program: &Path) -> Command {
    let mut command = loopdl();
    command.arg("run").arg(program);
    command
}

#[test]
fn programs_give_the_rows_recorded_from_souffle() {
    assert_recorded_rows(run);
}

#[test]
fn souffle_agrees_where_it_is_installed() {
    if Command::new("souffle").arg("--version").output().is_err() {
        return eprintln!("skipped: there is no `souffle` on the PATH");
    }
    let souffle = |program: &Path| {
        let mut command = Command::new("souffle");
        command.arg("--no-warn").arg(program);
        command
    };
    assert_recorded_rows(souffle);

    let scratch = Scratch::new();
    let (program, module) =
        (scratch.write("carried.dl", OVER_FACTS), "tests/cases/swap_compound_exit.ll");
    loopdl().args(["facts", module, "--out"]).arg(scratch.path("dumps")).succeed();
    let dumps = fs::read_dir(scratch.path("dumps")).unwrap().map(|entry| entry.unwrap().path());
    let dump = dumps.into_iter().find(|path| path.is_dir()).unwrap();
    let theirs = rows_written(souffle(&program).arg("-F").arg(&dump));
    assert!(!theirs.is_empty());
    assert_eq!(rows_written(run(&program).arg("-F").arg(&dump)), theirs);
    assert_eq!(rows_written(run(&program).arg(module)), theirs);

    // The whole schema, too, is a program that Soufflé loads a dump with.
    souffle(&project("rules/schema.dl")).arg("-F").arg(&dump).succeed();
}

#[test]
fn numbers_have_64_bits_and_a_folded_term_may_use_outer_variables() {
    let scratch = Scratch::new();
    let text = ".decl base(value: number)  base(1). base(2).
        .decl wide(value: number)  .output wide
        wide(-9223372036854775808). wide(1 bshl 40).
        wide(Sum) :- base(Outer), Sum = sum Inner * Outer : { base(Inner) }.";
    let rows = rows_written(&mut run(&scratch.write("wide.dl", text)));
    assert_eq!(rows, ["wide\t-9223372036854775808", "wide\t1099511627776", "wide\t3", "wide\t6"]);
}

#[test]
fn a_blank_last_row_is_a_row_and_patterns_have_posix_classes() {
    let scratch = Scratch::new();
    scratch.write("word.facts", format!("12\n{}\n\n", "a".repeat(60)));
    let program = r#".decl word(w: symbol) .input word .decl found(w: symbol, n: number) .output found
        found(W, strlen(W)) :- word(W), (match("[[:digit:]]*", W) ; match("(a*)*b", W))."#;
    let mut run = loopdl();
    run.arg("run").arg(scratch.write("words.dl", program)).arg("-F").arg(scratch.path(""));
    assert_eq!(rows_written(&mut run), ["found\t\t0", "found\t12\t2"]);
}
