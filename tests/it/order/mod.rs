//! The first promise: no answer depends on the order of blocks, phi inputs, use lists or rules.

use std::path::Path;

use fastrand::Rng;
use regex_lite::Regex;

use crate::generate::Program;
use crate::support::{Run, Scratch, Tables, assert_same_tables, loopdl, project, results};

/// The test proves nothing unless these have rows.
const CORE_RESULTS: [&str; 10] = [
    "addrec",
    "backedge_count",
    "exit_value",
    "phi_kind",
    "monotonic",
    "monotonic_edge",
    "needs_lcssa",
    "fold_blocked",
    "extract_block",
    "extract_scale",
];

fn assert_core_results_have_rows(tables: &Tables) {
    for relation in CORE_RESULTS {
        assert!(!tables[relation].is_empty(), "the inputs give no `{relation}`");
    }
}

/// Use lists follow the order of the text, so shuffling it shuffles them too.
#[test]
fn shuffling_blocks_phi_inputs_and_use_lists_changes_no_answer() {
    let scratch = Scratch::new();
    let program = Program::generate(1, 400);
    let expected = results(loopdl().arg("analyze").arg(scratch.write("in.ll", program.text())));
    assert_core_results_have_rows(&expected);
    for seed in 0..4 {
        let shuffled = program.shuffled_text(seed);
        assert_ne!(shuffled, program.text());
        let found = results(loopdl().arg("analyze").arg(scratch.write("in.ll", shuffled)));
        assert_same_tables(&found, &expected);
    }
}

#[test]
fn shuffling_rules_and_their_bodies_changes_no_answer() {
    let scratch = Scratch::new();
    let inputs = [scratch.write("in.ll", Program::generate(2, 150).text()), project("tests/rules")];
    let expected = results(loopdl().arg("analyze").args(&inputs));
    assert_core_results_have_rows(&expected);
    loopdl().args(["rules", "export"]).arg(scratch.path("exported")).succeed();
    std::fs::remove_dir_all(scratch.path("exported/apply")).unwrap();
    let mut statements = statements(&scratch.path("exported"));
    for seed in 0..3 {
        let mut rng = Rng::with_seed(seed);
        rng.shuffle(&mut statements);
        let text: String = statements.iter().map(|it| shuffle_body(it, &mut rng) + "\n").collect();
        scratch.write("shuffled/all.dl", text);
        let mut analyze = loopdl();
        analyze.arg("analyze").args(&inputs).arg("--rules").arg(scratch.path("shuffled"));
        assert_same_tables(&results(&mut analyze), &expected);
    }
}

#[test]
fn shuffling_rules_and_their_bodies_changes_no_rewritten_byte() {
    let (scratch, mut rng) = (Scratch::new(), Rng::with_seed(0));
    let rules = scratch.path("rules");
    loopdl().args(["rules", "export"]).arg(&rules).succeed();
    let files = walkdir::WalkDir::new(&rules).sort_by_file_name().into_iter().flatten();
    for file in files.filter(|file| file.file_type().is_file()) {
        let mut statements = statements(file.path());
        rng.shuffle(&mut statements);
        let text: String = statements.iter().map(|it| shuffle_body(it, &mut rng) + "\n").collect();
        std::fs::write(file.path(), text).unwrap();
    }
    let generated = scratch.write("in.ll", Program::generate(2, 60).text());
    for (rewrites, input) in [
        ("fold-phi,exit-values,lcssa,split-latch,assert-claims", generated),
        ("sink-extracts", project("tests/it/rewrites/inputs/sink.ll")),
        ("interchange", project("tests/it/interchange/kernels.c")),
        (
            "version,distribute,interchange,vectorize-compress",
            project("tests/it/faster/examples.c"),
        ),
    ] {
        let apply =
            |options: &[&Path]| loopdl().args(["apply", rewrites]).arg(&input).args(options).run();
        let (expected, found) = (apply(&[]), apply(&["--rules".as_ref(), &rules]));
        assert!(
            expected.status == Some(0) && !expected.stderr.contains(" 0 edits"),
            "{}",
            expected.stderr
        );
        assert!(found.stdout == expected.stdout, "{rewrites}: {}", found.stderr);
    }
}

/// Every directive and clause under a folder. Each starts a line, and goes on over indented ones.
fn statements(folder: &Path) -> Vec<String> {
    let mut statements: Vec<String> = Vec::new();
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    for file in files.filter(|file| file.path().extension().is_some_and(|it| it == "dl")) {
        for line in std::fs::read_to_string(file.path()).unwrap().lines() {
            let code = line.split("//").next().unwrap().trim_end();
            match statements.last_mut() {
                _ if code.is_empty() => {}
                Some(open) if code.starts_with([' ', ')', '}', ';']) || open.ends_with(',') => {
                    *open += code
                }
                _ => statements.push(code.to_string()),
            }
        }
    }
    statements
}

/// Permutes the literals of a lone clause whose body is a conjunction.
fn shuffle_body(statement: &str, rng: &mut Rng) -> String {
    let Some((head, body)) = statement.split_once(":-") else { return statement.into() };
    let (mut depth, mut quoted, mut is_conjunction) = (0, false, true);
    // The commas of an `if`'s condition and of `only`'s variables part no literals.
    let operand_block = Regex::new(r"(:|in|none|some|forall|=>) \}").unwrap();
    let unfinished = Regex::new(r"\bif [^}]*$|\bonly [^:]*$").unwrap();
    let mut outline = String::new();
    let separates = |c: char| {
        quoted ^= c == '"';
        depth +=
            if quoted { 0 } else { i32::from("({[".contains(c)) - i32::from(")}]".contains(c)) };
        is_conjunction &= quoted || depth > 0 || !";.".contains(c);
        outline.extend(Some(c).filter(|_| depth == 0 && !quoted));
        c == ','
            && depth == 0
            && !quoted
            && !unfinished.is_match(&operand_block.replace_all(&outline, "$1"))
    };
    let mut literals: Vec<&str> = body.strip_suffix('.').unwrap().split(separates).collect();
    if is_conjunction {
        rng.shuffle(&mut literals);
    }
    format!("{head}:- {}.", literals.join(","))
}
