//! Times a folder of IR against the floor, and against `opt-22` and Soufflé where they are
//! installed: `cargo bench --bench corpus -- FOLDER [--quick]`. `--quick` leaves those two out.

#[path = "support/process.rs"]
mod process;
#[path = "support/souffle.rs"]
mod souffle;

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use loopdl::{Analyzer, Module, Rules};
use process::{Cost, Result, analyze, floor, measure, modules};

const RUNS: usize = 5;

fn main() -> Result {
    process::run(compare)
}

fn compare(arguments: &[OsString]) -> Result {
    let (folder, quick) = match arguments {
        [folder] => (Path::new(folder), false),
        [folder, quick] if quick == "--quick" => (Path::new(folder), true),
        _ => {
            println!("usage: cargo bench --bench corpus -- FOLDER [--quick]");
            return Ok(());
        }
    };
    compare_commands(folder, quick)?;
    time_stages(folder)?;
    if !quick && is_installed("souffle") {
        souffle::compare(folder)?;
    }
    Ok(())
}

fn is_installed(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok()
}

fn compare_commands(folder: &Path, quick: bool) -> Result {
    let out = tempfile::tempdir()?;
    let loopdl = |options: &[&str]| analyze(folder, out.path(), options);
    let mut commands = vec![
        ("the floor: load and verify", floor(folder)?),
        ("analyze --jobs 1", loopdl(&["--jobs", "1"])),
        ("analyze --jobs 2", loopdl(&["--jobs", "2"])),
    ];
    if cfg!(feature = "crepe") {
        commands.push((
            "analyze --jobs 1 --engine crepe",
            loopdl(&["--jobs", "1", "--engine", "crepe"]),
        ));
    }
    // Taking turns spreads a busy spell of the machine over all of them.
    let mut costs: Vec<_> = commands.iter().map(|&(name, _)| (name, Cost::UNMEASURED)).collect();
    for _ in 0..RUNS {
        for ((_, cost), (_, command)) in costs.iter_mut().zip(&commands) {
            *cost = cost.least(measure(command)?);
        }
    }
    if !quick && is_installed("opt-22") {
        costs.push(("opt-22 print<scalar-evolution>, file by file", scalar_evolution(folder)?));
    }
    println!(
        "| command | CPU s | × floor | wall s | × floor | peak MB | × floor |\n|---|---|---|---|---|---|---|"
    );
    let floor = costs[0].1;
    for (name, Cost { cpu, wall, megabytes }) in costs {
        let [a, b, c] = [cpu / floor.cpu, wall / floor.wall, megabytes / floor.megabytes];
        println!("| {name} | {cpu:.2} | {a:.2} | {wall:.2} | {b:.2} | {megabytes:.0} | {c:.2} |");
    }
    Ok(())
}

fn scalar_evolution(folder: &Path) -> Result<Cost> {
    // The printer can write gigabytes, and crash: neither should end the comparison.
    const SCRIPT: &str = r#"for module; do
        timeout 60 opt-22 -disable-output '-passes=print<scalar-evolution>' "$module" 2>/dev/null
    done; true"#;
    measure(Command::new("sh").args(["-c", SCRIPT, "sh"]).args(modules(folder)?))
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
