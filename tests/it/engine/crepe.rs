//! `--engine crepe`, the independent check on the planner.

use crate::support::{Run, Scratch, loopdl};

/// Every relation that the analyses derive is compared, not only the results.
#[cfg(feature = "crepe")]
#[test]
fn both_engines_give_the_same_rows_on_every_test_input() {
    use crate::support::{assert_same_tables, project, results};

    // The files in `apply/` are programs of their own, and only such a one gives `edits/` rows.
    let is_analysis = |entry: &walkdir::DirEntry| {
        !["apply", "edits"].iter().any(|folder| entry.file_name() == *folder)
    };
    let files = walkdir::WalkDir::new(project("rules")).into_iter();
    let files = files.filter_entry(is_analysis).flatten();
    let files = files.filter(|file| file.file_type().is_file() && file.file_name() != "schema.dl");
    let text: String = files.map(|file| std::fs::read_to_string(file.path()).unwrap()).collect();
    let declared = text.lines().filter_map(|line| line.strip_prefix(".decl ")?.split('(').next());
    let relations = declared.collect::<Vec<_>>().join(",");

    let scratch = Scratch::new();
    let generated =
        scratch.write("generated.ll", crate::generate::Program::generate(3, 200).text());
    let [datafrog, crepe] = ["datafrog", "crepe"].map(|engine| {
        let mut analyze = loopdl();
        analyze.args(["analyze", "tests/cases", "tests/rules", "facts"]).arg(&generated);
        results(analyze.args(["--engine", engine, "--relations", &relations]))
    });
    let with_rows = datafrog.values().filter(|rows| !rows.is_empty()).count();
    assert!(with_rows * 10 > datafrog.len() * 8, "{with_rows} of {} have rows", datafrog.len());
    assert_same_tables(&crepe, &datafrog);
}

#[test]
fn crepe_refuses_rules_that_it_was_not_compiled_from() {
    let scratch = Scratch::new();
    let rules = scratch.edited_rules("base.dl", "reachable(Block) :-", "reachable(Block)  :-");
    let ran =
        loopdl().args(["analyze", "tests/cases", "--engine", "crepe", "--rules"]).arg(rules).run();
    assert_eq!(ran.status, Some(2));
    assert!(ran.stderr.contains("built-in rules only"), "{}", ran.stderr);
}
