//! `version`, `distribute`, the swaps that follow them, and `vectorize-compress`.

mod examples;
#[cfg(target_arch = "x86_64")]
mod filters;
mod nests;

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Run, Scratch, llvm_tool, loopdl};

/// What clang has run when it first calls the plugin.
const EARLY: &str = "inferattrs,function(lower-expect,simplifycfg,sroa,early-cse)";

/// One seed, or as many as `LOOPDL_SEEDS` says.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("LOOPDL_SEEDS").map_or(1, |seeds| seeds.parse().unwrap())
}

fn module_of(scratch: &Scratch, source: &Path, flags: &[&str], passes: &str) -> PathBuf {
    let (raw, module) = (scratch.path("raw.bc"), scratch.path("input.ll"));
    let mut clang = llvm_tool("clang");
    clang.args(["-O2", "-w", "-fno-discard-value-names", "-Xclang", "-disable-llvm-passes"]);
    clang.args(flags).args(["-emit-llvm", "-c", "-o"]).arg(&raw).arg(source).succeed();
    llvm_tool("opt").args(["-S", "-passes", passes, "-o"]).arg(&module).arg(raw).succeed();
    module
}

/// The rewritten module, and the edits of each rewrite.
fn apply(rewrites: &str, input: &Path, rules: Option<&Path>) -> (PathBuf, Vec<usize>) {
    let (output, mut command) = (input.with_file_name("output.ll"), loopdl());
    command.args(["apply", rewrites]).arg(input).arg("-o").arg(&output);
    command.args(rules.into_iter().flat_map(|rules| [Path::new("--rules"), rules]));
    let ran = command.run();
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    let edits = ran.stderr.split("; ").map(|it| it.split(' ').nth(1).unwrap().parse().unwrap());
    (output, edits.collect())
}

/// What a module prints once it is linked with its `main`, or how it fails.
fn behaviour(module: &Path, main: &Path, level: &str) -> Vec<String> {
    let (object, program) = (module.with_extension("o"), module.with_extension("exe"));
    llvm_tool("clang").args([level, "-c", "-o"]).arg(&object).arg(module).succeed();
    llvm_tool("clang").args(["-O2", "-w", "-o"]).arg(&program).arg(object).arg(main).succeed();
    let ran = Command::new(program).run();
    ran.stdout.lines().map(String::from).chain([format!("{:?}", ran.status)]).collect()
}

/// Names the first kernel that differs, and shows its source.
#[track_caller]
fn assert_same(found: &[String], expected: &[String], kernels: &[String], context: &str) {
    assert_eq!(expected.len(), kernels.len() + 1, "{context}: {expected:?}");
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert_eq!(found, expected, "{context}:\n{}", kernels.get(at).map_or("", |it| it));
    }
}

fn pick<'a>(rng: &mut fastrand::Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}
