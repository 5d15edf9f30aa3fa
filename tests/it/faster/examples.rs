//! What is done to each function of `examples.c`, and what is refused.

use std::fs;

use regex_lite::Regex;

use super::{EARLY, apply, module_of};
use crate::support::{Run, Scratch, loopdl, project};

const CHAIN: &str = "version,distribute,interchange,vectorize-compress";

#[test]
fn each_example_gets_its_edits_and_refusals() {
    let (scratch, source) = (Scratch::new(), project("tests/it/faster/examples.c"));
    let input = module_of(&scratch, &source, &[], EARLY);
    let listing = loopdl().args(["apply", CHAIN, "--dry-run"]).arg(&input).succeed();
    let example = Regex::new(r"(?s)\n(?:FILTER\(|[^\n]*void )(\w+)[^\n]*\{\n.*?// edits:([^\n]*)(?:\n// refused: ([^\n]*))?").unwrap();
    let (text, module) = (fs::read_to_string(source).unwrap(), fs::read_to_string(&input).unwrap());
    let examples =
        example.captures_iter(&text).filter(|it| module.contains(&format!("@{}(", &it[1])));
    let mut checked = 0;
    for example in examples {
        let said = |verdict: &str| {
            let start = format!(" {verdict} @{}: ", &example[1]);
            Vec::from_iter(listing.lines().filter_map(|line| Some(line.split_once(&start)?.1)))
        };
        let verbs: Vec<_> = said("edit").iter().map(|it| it.split(' ').next().unwrap()).collect();
        assert_eq!(verbs.join(" "), example[2].trim(), "{}: {:?}", &example[1], said("refused"));
        if let Some(reason) = example.get(3) {
            assert!(
                said("refused").iter().any(|it| it.contains(reason.as_str())),
                "{}: {:?}",
                &example[1],
                said("refused")
            );
        }
        checked += 1;
    }
    assert_eq!(checked, module.matches("\ndefine ").count());
}

#[test]
fn a_second_run_changes_nothing() {
    let scratch = Scratch::new();
    let input = module_of(&scratch, &project("tests/it/faster/examples.c"), &[], EARLY);
    for rewrite in CHAIN.split(',') {
        assert_eq!(apply(&format!("{rewrite},{rewrite}"), &input, None).1[1], 0, "{rewrite}");
    }
    assert_eq!(apply(&format!("{CHAIN},{CHAIN}"), &input, None).1[4..], [0; 4]);
}

#[test]
fn the_copy_is_known_to_be_parallel_and_the_original_is_not() {
    let scratch = Scratch::new();
    let input = module_of(&scratch, &project("tests/it/faster/examples.c"), &[], EARLY);
    let (output, _) = apply("version", &input, None);
    let parallel = crate::support::rows(output, "parallel");
    let of = |function: &str| {
        Vec::from_iter(parallel.iter().filter(|row| row[0] == function).map(|row| &*row[1]))
    };
    assert_eq!(of("product"), ["%for.cond1.fast"]);
    assert!(of("rows_of_unknown_length").contains(&"%for.cond.fast"));
    assert!(!of("rows_of_unknown_length").contains(&"%for.cond"));
}
