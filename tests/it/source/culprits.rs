//! Each refusal and each unknown names its culprit, at its place in the source.

use std::collections::BTreeSet;

use crate::support::{Run, Scratch, loopdl, results};

const LIST: &str = "struct list { int length; int *items; };
void clear(struct list *list) {
  for (int i = 0; i < list->length; i++)
    list->items[i] = 0;
}
";

#[test]
fn the_report_names_the_load_and_the_store_with_their_lines() {
    let scratch = Scratch::new();
    scratch.write("list.c", LIST);
    let report = loopdl().current_dir(scratch.path("")).args(["analyze", "list.c"]).succeed();
    let blame = "bound_in_memory: the load %0 at list.c:3:29 may be changed by the store %for.body#4 at list.c:4:20";
    for line in
        [blame, "4 | list->items[i] = 0;", "hint: copy the limit", "hint: declare the parameter"]
    {
        assert!(report.contains(line), "{line}: {report}");
    }
    let mut dry_run = loopdl();
    let refusals = dry_run
        .current_dir(scratch.path(""))
        .args(["apply", "version", "list.c", "--dry-run"])
        .succeed();
    assert!(refusals.lines().all(|line| line.contains("(list.c:")), "{refusals}");
}

#[test]
fn every_reason_has_just_one_culprit() {
    let relations = "culprit,no_count_reason,not_parallel,interchange_blocked,phi_kind";
    let mut questions = BTreeSet::new();
    for file in [
        "kinds/no_count",
        "kinds/updated",
        "memory/invariants",
        "dependence/distances",
        "interchange/obstacles",
    ] {
        let tables = results(loopdl().args([
            "analyze",
            &format!("tests/rules/{file}.ll"),
            "--relations",
            relations,
        ]));
        let rows = |relation: &str, question: &str, reason: fn(&[String]) -> Option<[&str; 2]>| {
            let row = |row: &Vec<String>| {
                Some([&row[0], reason(row)?[0], question, reason(row)?[1]].map(String::from))
            };
            tables[relation].iter().filter_map(row).collect::<Vec<_>>()
        };
        let mut expected = [
            rows("no_count_reason", "count", |row| Some([&row[1], &row[2]])),
            rows("not_parallel", "parallel", |row| Some([&row[1], &row[2]])),
            rows("interchange_blocked", "interchange", |row| {
                Some([&row[1], row[3].split_once(':')?.0])
            }),
            rows("phi_kind", "kind", |row| (row[3] == "unknown").then_some([&row[2], &row[3]])),
        ]
        .concat();
        expected.sort();
        let found: Vec<_> = tables["culprit"].iter().map(|row| row[..4].to_vec()).collect();
        assert_eq!(found, expected, "{file}");
        questions.extend(expected.into_iter().map(|[_, _, question, _]| question));
    }
    assert_eq!(questions.len(), 4);
}
