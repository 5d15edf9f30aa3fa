//! Times a folder of IR against the floor, and against `opt-22` and Soufflé where they are
//! installed: `cargo bench --bench corpus -- FOLDER [PART...]`. With no part named, it runs all.

#[path = "support/datafrog.rs"]
mod datafrog;
#[path = "support/process.rs"]
mod process;
#[path = "support/souffle.rs"]
mod souffle;

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use loopdl::{Analyzer, Module, Rules};
use process::{Cost, Result, analyze, floor, loopdl, measure, modules};

type Part = fn(&Path) -> Result;

/// Each with the program that it needs.
const PARTS: [(&str, Option<&str>, Part); 9] = [
    ("analyze", None, time_analysis),
    ("linked", Some("llvm-link-22"), time_linked),
    ("stages", None, time_stages),
    ("rewrites", None, time_rewrites),
    ("copies", None, time_copies),
    ("facts", None, time_dump),
    ("datafrog", None, datafrog::compare),
    ("souffle", Some("souffle"), souffle::compare),
    ("opt", Some("opt-22"), time_scalar_evolution),
];

const FLOOR: &str = "the floor: load and verify";
const ONE_JOB: [&str; 2] = ["--jobs", "1"];

fn main() -> Result {
    process::run(compare)
}

fn compare(arguments: &[OsString]) -> Result {
    let names = PARTS.map(|(name, ..)| name);
    let is_part = |word: &OsString| names.iter().any(|name| word == name);
    let Some((folder, chosen)) = arguments.split_first().filter(|it| it.1.iter().all(is_part))
    else {
        println!("usage: cargo bench --bench corpus -- FOLDER [{}]...", names.join("|"));
        return Ok(());
    };
    let is_missing = |program| Command::new(program).arg("--version").output().is_err();
    for (name, program, part) in PARTS {
        match program {
            _ if !chosen.is_empty() && !chosen.contains(&name.into()) => {}
            Some(program) if is_missing(program) => println!("\n{program} is not installed"),
            _ => part(Path::new(folder))?,
        }
    }
    Ok(())
}

/// Prints each command's median cost in some runs, and its ratio to the first one's. Taking turns
/// spreads a busy spell of the machine over all of them.
fn side_by_side(commands: &[(&str, Command)], runs: usize) -> Result<Vec<Cost>> {
    let mut samples = vec![Vec::new(); commands.len()];
    for _ in 0..runs {
        for (samples, (_, command)) in samples.iter_mut().zip(commands) {
            samples.push(measure(command)?);
        }
    }
    let costs: Vec<Cost> = samples.iter().map(|it| Cost::median(it)).collect();
    println!("\n| command | CPU s | ratio | wall s | ratio | peak MB | ratio |");
    println!("|---|---|---|---|---|---|---|");
    let first = costs[0];
    for ((name, _), Cost { cpu, wall, megabytes }) in commands.iter().zip(&costs) {
        let [a, b, c] = [cpu / first.cpu, wall / first.wall, megabytes / first.megabytes];
        println!("| {name} | {cpu:.2} | {a:.2} | {wall:.2} | {b:.2} | {megabytes:.0} | {c:.2} |");
    }
    Ok(costs)
}

fn time_analysis(folder: &Path) -> Result {
    const CHOSEN: &str = "loop,addrec,backedge_count,backedge_bound,backedge_max,monotonic,needs_lcssa,extract_block";
    let (out, packed) = (tempfile::tempdir()?, tempfile::tempdir()?);
    measure(loopdl().args(["facts", "--packed", "--out"]).arg(packed.path()).arg(folder))?;
    let with = |options: &[&str]| analyze(folder, out.path(), options);
    let query = |body: &str| {
        let mut query = loopdl();
        query.args(["query", body]).arg(packed.path()).args(ONE_JOB);
        query
    };
    let mut commands = vec![
        (FLOOR, floor(folder)?),
        ("eight results", with(&["--jobs", "1", "--relations", CHOSEN])),
        ("every result", with(&ONE_JOB)),
        ("every result, two jobs", with(&["--jobs", "2"])),
        ("backedge_count, from packed facts", query("backedge_count(Loop, Count)")),
        ("needs_lcssa, from packed facts", query("needs_lcssa(Value, Loop, User)")),
    ];
    if cfg!(feature = "crepe") {
        commands.push(("every result, by crepe", with(&["--jobs", "1", "--engine", "crepe"])));
    }
    side_by_side(&commands, 9)?;
    let sizes = modules(folder)?.into_iter().map(|module| megabytes_in(&module));
    let (ir, packed) = (sizes.sum::<Result<f64>>()?, megabytes_in(packed.path())?);
    println!("\n{packed:.0} MB of packed facts, {:.2} times the IR", packed / ir);
    Ok(())
}

fn time_linked(folder: &Path) -> Result {
    let out = tempfile::tempdir()?;
    let (linked, tables) = (out.path().join("linked.bc"), out.path().join("tables"));
    measure(Command::new("llvm-link-22").args(modules(folder)?).arg("-o").arg(&linked))?;
    let commands = [
        ("as one module, one job", analyze(&linked, &tables, &ONE_JOB)),
        ("as one module, two jobs", analyze(&linked, &tables, &["--jobs", "2"])),
        (FLOOR, floor(&linked)?),
    ];
    side_by_side(&commands, 9).map(drop)
}

fn megabytes_in(path: &Path) -> Result<f64> {
    let mut megabytes = 0.0;
    for entry in walkdir::WalkDir::new(path) {
        let metadata = entry?.metadata()?;
        megabytes += if metadata.is_file() { metadata.len() as f64 / 1e6 } else { 0.0 };
    }
    Ok(megabytes)
}

/// A dry run makes the edits and verifies them, and leaves out only the output.
fn time_rewrites(folder: &Path) -> Result {
    let out = tempfile::tempdir()?;
    let mut commands = vec![("analyze", analyze(folder, out.path(), &ONE_JOB))];
    for rewrite in [
        "lcssa",
        "fold-phi",
        "sink-extracts",
        "split-latch",
        "interchange",
        "exit-values",
        "hoist",
        "drop-checks",
        "version",
        "distribute",
        "vectorize-compress",
        "assert-claims",
    ] {
        let mut apply = loopdl();
        apply.args(["apply", rewrite, "--dry-run"]).arg(folder).args(ONE_JOB);
        commands.push((rewrite, apply));
    }
    side_by_side(&commands, 3).map(drop)
}

fn time_copies(folder: &Path) -> Result {
    let out = tempfile::tempdir()?;
    let [once, mut ten_times] = [(); 2].map(|()| analyze(folder, out.path(), &[]));
    ten_times.args([folder; 9]);
    side_by_side(&[("analyze", once), ("analyze ten copies", ten_times)], 3).map(drop)
}

fn time_dump(folder: &Path) -> Result {
    let out = tempfile::tempdir()?;
    let mut facts = loopdl();
    facts.arg("facts").arg(folder).arg("--out").arg(out.path()).args(ONE_JOB);
    let costs = side_by_side(&[(FLOOR, floor(folder)?), ("facts", facts)], 3)?;
    let megabytes = megabytes_in(out.path())?;
    let rate = megabytes / (costs[1].cpu - costs[0].cpu);
    println!("\n{megabytes:.0} MB of facts, at {rate:.0} MB for each CPU second beyond the floor");
    Ok(())
}

fn time_scalar_evolution(folder: &Path) -> Result {
    // The printer can write gigabytes, and crash: neither should end the comparison.
    const SCRIPT: &str = r#"for module; do
        timeout 60 opt-22 -disable-output '-passes=print<scalar-evolution>' "$module" 2>/dev/null
    done; true"#;
    let mut opt = Command::new("sh");
    opt.args(["-c", SCRIPT, "sh"]).args(modules(folder)?);
    let name = "opt-22 print<scalar-evolution>, at most a minute for each file";
    side_by_side(&[(FLOOR, floor(folder)?), (name, opt)], 1).map(drop)
}

/// Where one process's time goes, output aside.
fn time_stages(folder: &Path) -> Result {
    const STAGES: [&str; 3] = ["load and verify", "extract", "evaluate"];
    let rules = Rules::built_in()?;
    let mut analyzer = Analyzer::new(&rules, rules.results())?;
    let mut seconds = [0.0; STAGES.len()];
    for path in modules(folder)? {
        let mut clock = Instant::now();
        let mut charge = |stage: usize| {
            seconds[stage] += std::mem::replace(&mut clock, Instant::now()).elapsed().as_secs_f64();
        };
        let module = Module::parse(std::fs::read(path)?)?;
        charge(0);
        let facts = analyzer.extract(&module)?;
        charge(1);
        drop(module);
        charge(0);
        analyzer.evaluate(facts)?;
        charge(2);
    }
    println!("\n| stage | seconds | × floor |\n|---|---|---|");
    for (stage, taken) in STAGES.iter().zip(seconds) {
        println!("| {stage} | {taken:.2} | {:.2} |", taken / seconds[0]);
    }
    Ok(())
}
