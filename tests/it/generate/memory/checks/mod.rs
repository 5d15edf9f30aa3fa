//! The tests on these programs. `LOOPDL_LOOPS` sets how many loops each generates, and `LOOPDL_SEED` the first seed.

mod claims;
mod dependences;
mod inlined;
mod rewrites;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Program;
use crate::generate::{lli, optimised};
use crate::support::{Run, Scratch, llvm_tool, loopdl};

const LOOPS_PER_MODULE: usize = 150;

/// A program, and the file that holds it.
struct Subject {
    seed: usize,
    program: Program,
    scratch: Scratch,
    input: PathBuf,
}

/// How often each sort of thing was put to the test.
#[derive(Default)]
struct Tally(BTreeMap<&'static str, usize>);

/// Checks each module, and then that they held at least so many of each sort on average.
fn check_modules(
    default_modules: usize,
    least: &[(&str, usize)],
    check: impl Fn(&Subject, &mut Tally),
) {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let modules =
        setting("LOOPDL_LOOPS", default_modules * LOOPS_PER_MODULE).div_ceil(LOOPS_PER_MODULE);
    let mut tally = Tally::default();
    for seed in (setting("LOOPDL_SEED", 0)..).take(modules) {
        check(&Subject::new(seed), &mut tally);
    }
    println!("{modules} modules: {:?}", tally.0);
    // A run of fewer modules, to repeat a failure, may be short of a rare sort by chance.
    for &(sort, least) in least.iter().filter(|_| modules >= default_modules) {
        let seen = tally.0.get(sort).copied().unwrap_or(0);
        assert!(seen >= least * modules, "only {seen} {sort} in {modules} modules");
    }
}

impl Tally {
    fn add(&mut self, sort: &'static str, count: impl Into<usize>) {
        *self.0.entry(sort).or_default() += count.into();
    }
}

impl Subject {
    fn new(seed: usize) -> Self {
        let (scratch, program) = (Scratch::new(), Program::generate(seed as u64, LOOPS_PER_MODULE));
        let input = scratch.write("units.ll", program.text());
        // This adds the attributes that compiled code has, and changes no instruction.
        if seed % 2 == 1 {
            let text =
                llvm_tool("opt").args(["-passes=function-attrs", "-S"]).arg(&input).succeed();
            scratch.write("units.ll", text);
        }
        Self { seed, program, scratch, input }
    }

    #[track_caller]
    fn apply(&self, rewrite: &str) -> PathBuf {
        let output = self.scratch.path(&format!("{rewrite}.bc"));
        let ran = loopdl().args(["apply", rewrite]).arg(&self.input).arg("-o").arg(&output).run();
        assert_eq!(ran.status, Some(0), "seed {}, {rewrite}: {}", self.seed, ran.stderr);
        output
    }

    /// Runs a module made from the input.
    #[track_caller]
    fn assert_same_output(&self, module: &Path, what: &str) {
        let mut ran = lli(module).run();
        // At -O0, LLVM 22's code generator for x86 gives up on a few valid modules.
        if ran.stderr.contains("Unable to copy EFLAGS") {
            ran = llvm_tool("lli").args(["-O1", "--jit-kind=mcjit"]).arg(module).run();
        }
        let (seed, expected) = (self.seed, self.program.expected_output());
        assert_eq!(ran.status, Some(0), "seed {seed}, {what}: {}", ran.stderr);
        let wrong = expected.lines().zip(ran.stdout.lines()).position(|(one, other)| one != other);
        assert!(ran.stdout == expected, "seed {seed}, {what}: unit {wrong:?} has another result");
    }
}

/// Keeps the input of a failing test.
impl Drop for Subject {
    fn drop(&mut self) {
        let test = std::thread::current().name().unwrap_or("").replace("::", "-");
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{test}-{}.ll", self.seed));
        if std::thread::panicking() && std::fs::copy(&self.input, &kept).is_ok() {
            eprintln!("the module is in {}", kept.display());
        }
    }
}

/// An optimiser exploits whatever is undefined, so this would show a promise left in wrongly.
#[test]
fn programs_print_what_the_interpreter_expects() {
    let promises = [
        (" noalias ", 40),
        (" readonly ", 40),
        ("memory(", 10),
        ("!tbaa", 200),
        ("!range", 20),
        ("call void @llvm.assume", 10),
    ];
    check_modules(1, &promises, |subject, tally| {
        subject.assert_same_output(&subject.input, "as drawn");
        subject.assert_same_output(&optimised(&subject.input), "optimised");
        let text = subject.program.text();
        promises.iter().for_each(|(promise, _)| tally.add(promise, text.matches(promise).count()));
    });
}
