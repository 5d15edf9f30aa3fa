//! What a release wrote still works. Each folder of `tests/released` holds a module, and what
//! that release made of it: a dump, tables, edits, and its exported rules. Never regenerate them.

use std::fs;
use std::path::PathBuf;

use crate::support::{
    Run, Scratch, Tables, assert_same_tables, loopdl, project, read_table, results,
};

const REWRITES: [&str; 6] =
    ["lcssa", "fold-phi", "sink-extracts", "split-latch", "interchange", "assert-claims"];

fn releases() -> impl Iterator<Item = PathBuf> {
    fs::read_dir(project("tests/released")).unwrap().map(|entry| entry.unwrap().path())
}

#[test]
fn old_dumps_and_old_rules_give_the_old_tables() {
    for release in releases() {
        let tables = fs::read_dir(release.join("tables")).unwrap().map(|it| it.unwrap().path());
        let expected: Tables = tables
            .filter(|path| path.extension().is_some_and(|it| it == "csv"))
            .map(|path| (path.file_stem().unwrap().display().to_string(), read_table(&path)))
            .collect();
        let relations = expected.keys().cloned().collect::<Vec<_>>().join(",");
        for input in ["module.ll", "dumps"] {
            for rules in [&[][..], &["--rules", "rules"]] {
                let mut analyze = loopdl();
                analyze.current_dir(&release).args(["analyze", input, "--relations", &relations]);
                assert_same_tables(&results(analyze.args(rules)), &expected);
            }
        }
    }
}

#[test]
fn old_rules_make_the_old_edits() {
    for release in releases() {
        let edits = REWRITES.map(|rewrite| {
            let arguments = ["apply", rewrite, "module.ll", "--dry-run", "--rules", "rules"];
            loopdl().current_dir(&release).args(arguments).succeed()
        });
        // The order of one block's claims followed that of the rules.
        let [mut found, mut expected] =
            [edits.concat(), fs::read_to_string(release.join("edits.txt")).unwrap()]
                .map(|text| text.lines().map(String::from).collect::<Vec<_>>());
        found.sort();
        expected.sort();
        assert_eq!(found, expected);
    }
}

#[test]
fn old_output_is_known_for_loopdls_own() {
    for release in releases() {
        let scratch = Scratch::new();
        for (command, folder) in [("analyze", "tables"), ("facts", "dumps")] {
            let copy = scratch.path(folder);
            std::process::Command::new("cp")
                .arg("-r")
                .args([&release.join(folder), &copy])
                .succeed();
            loopdl()
                .current_dir(&release)
                .args([command, "module.ll", "--out"])
                .arg(copy)
                .succeed();
        }
    }
}

/// It lacks the facts of later releases, such as those that say whose callers are all known.
#[test]
fn an_old_dump_gives_only_claims_that_its_module_gives() {
    for release in releases() {
        let [whole, dumped] = ["module.ll", "dumps"].map(|input| {
            let claims = "backedge_count,backedge_max,impossible_edge,invariant,parallel";
            results(loopdl().current_dir(&release).args(["analyze", input, "--relations", claims]))
        });
        for (relation, rows) in &dumped {
            assert!(rows.is_subset(&whole[relation]), "{relation}: {rows:?}");
        }
        assert!(!dumped["backedge_max"].is_empty() && !dumped["parallel"].is_empty());
    }
}
