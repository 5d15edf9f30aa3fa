//! Rewrites that are a user's rule files.

mod blocks;
mod compute;
mod faults;
mod records;
mod tools;
mod values;

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Run, Scratch, llvm_tool, loopdl, project};

fn input(name: &str) -> PathBuf {
    project("tests/it/edits").join(name)
}

/// `apply` with these rules as `mine.dl`, started in their folder.
fn apply(scratch: &Scratch, rules: &str, input: &Path) -> Command {
    scratch.write("mine.dl", rules);
    let mut command = loopdl();
    command.current_dir(scratch.path("")).args(["apply", "mine.dl"]).arg(input);
    command
}

/// The rewritten text, which LLVM accepts.
#[track_caller]
fn edited(rules: &str, input: &Path) -> String {
    let scratch = Scratch::new();
    let text = apply(&scratch, rules, input).succeed();
    let output = scratch.write("output.ll", &text);
    llvm_tool("opt").args(["-passes=verify", "-disable-output"]).arg(output).succeed();
    text
}

/// The same for `sample.ll`, where `%x` stands for `"@f:%x"`.
#[track_caller]
fn edited_sample(rules: &str) -> String {
    edited(&qualified(rules), &input("sample.ll"))
}

fn qualified(rules: &str) -> String {
    qualified_in("f", rules)
}

fn qualified_in(function: &str, rules: &str) -> String {
    let name = regex_lite::Regex::new(r"([( ])(%[a-z][\w.#]*)").unwrap();
    name.replace_all(rules, format!("$1\"@{function}:$2\"")).into_owned()
}
