//! `apply`, and the rewrites `lcssa`, `fold-phi`, `sink-extracts`, `hoist` and `drop-checks`.

mod behaviour;
mod checks;
mod command;
mod fold;
mod hoist;
mod lcssa;
mod sink;

use std::path::{Path, PathBuf};

use crate::support::{Run, Scratch, llvm_tool, loopdl, project};

fn input(name: &str) -> PathBuf {
    project("tests/it/rewrites/inputs").join(name)
}

/// The rewritten text, which LLVM accepts and which a second run leaves as it is.
#[track_caller]
pub fn rewritten(rewrite: &str, input: &Path) -> String {
    let scratch = Scratch::new();
    let text = loopdl().args(["apply", rewrite]).arg(input).succeed();
    let output = scratch.write("output.ll", &text);
    llvm_tool("opt").args(["-passes=verify", "-disable-output"]).arg(&output).succeed();
    assert_eq!(listed(rewrite, &output, "edit"), [""; 0]);
    text
}

/// What a dry run says after `edit` or `refused`.
#[track_caller]
pub fn listed(rewrite: &str, input: &Path, verdict: &str) -> Vec<String> {
    let listing = loopdl().args(["apply", rewrite, "--dry-run"]).arg(input).succeed();
    let prefix = format!("{rewrite} {verdict} ");
    listing.lines().filter_map(|line| line.strip_prefix(&prefix)).map(String::from).collect()
}

/// The lines of one block, without their indentation.
#[track_caller]
pub fn block<'a>(module: &'a str, function: &str, label: &str) -> Vec<&'a str> {
    let lines = module.lines().skip_while(|line| {
        !(line.starts_with("define") && line.contains(&format!("@{function}(")))
    });
    let mut lines = lines
        .take_while(|&line| line != "}")
        .skip_while(|line| !line.starts_with(&format!("{label}:")));
    assert!(lines.next().is_some(), "no block {label} in @{function}:\n{module}");
    lines.take_while(|line| !line.is_empty()).map(str::trim).collect()
}

/// How many phis LLVM's own pass finds missing.
pub fn phis_that_llvm_adds(module: &str) -> usize {
    let scratch = Scratch::new();
    let closed = llvm_tool("opt")
        .args(["-passes=lcssa", "-S"])
        .arg(scratch.write("input.ll", module))
        .succeed();
    closed.matches(" = phi ").count() - module.matches(" = phi ").count()
}
