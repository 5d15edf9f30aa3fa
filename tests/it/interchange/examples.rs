//! The worked examples in `facts/`.

use std::collections::BTreeMap;
use std::path::Path;

use crate::support::{Run, Scratch, loopdl, project};

/// The text of each relation in the dumps under a folder, by relative path.
fn dumps(folder: &Path) -> BTreeMap<String, String> {
    let paths = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let relations = paths.filter(|path| path.extension().is_some_and(|ending| ending == "facts"));
    let name = |path: &Path| path.strip_prefix(folder).unwrap().display().to_string();
    relations.map(|path| (name(&path), std::fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn the_dumps_are_current() {
    let scratch = Scratch::new();
    let examples = ["extract.ll", "fold.ll", "lcssa.ll", "monotonic.ll", "recurrence.ll"];
    let mut command = loopdl();
    command.current_dir(project("facts")).arg("facts").args(examples);
    command.arg("--out").arg(scratch.path("")).succeed();
    let (fresh, kept) = (dumps(&scratch.path("")), dumps(&project("facts")));
    let stale = fresh.keys().chain(kept.keys()).find(|&path| fresh.get(path) != kept.get(path));
    assert_eq!(stale, None, "to refresh: cd facts && rm -r */ && loopdl facts *.ll --out .");
}

#[test]
fn the_examples_meet_their_expectations() {
    loopdl().args(["test", "facts"]).succeed();
}
