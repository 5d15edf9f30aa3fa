//! How long a rule's author waits between saving an edit and having its answer.
//!
//! `cargo bench --bench edit_to_answer -- CORPUS` runs a program afresh on the corpus's module
//! of median size, and under `--watch` on that module and on the whole corpus.

use std::error::Error;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const EDITS: usize = 9;

/// Each has an `EDIT` for the benchmark to change.
const PROGRAMS: [(&str, &str); 3] = [
    (
        "facts alone",
        ".decl deep_call(call: Value) .output deep_call
         deep_call(Call) :- call(Call, _), instruction(Call, Block, _), depth(Block, Depth), Depth > 2, Depth != 10 + EDIT.",
    ),
    (
        "recurrences",
        ".decl strided(phi: Value, step: Expr) .output strided
         strided(Phi, Step) :- addrec(Phi, _, _, Step, _), Step != 1, Step != 100EDIT.",
    ),
    ("every result", ".decl edit(edit: number) .output edit  edit(EDIT). RESULTS"),
];

fn main() -> Result {
    let corpus = std::env::args_os().skip(1).find(|argument| argument != "--bench");
    let corpus = corpus
        .map_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"), PathBuf::from);
    let (module, count) = median_module(&corpus)?;
    let scratch = tempfile::tempdir()?;
    let (file, out) = (scratch.path().join("edited.dl"), scratch.path().join("out"));
    let results = every_result()?;
    println!("median of {EDITS} edits, wall time; one module is {}", module.display());
    println!(
        "| program | one module, afresh | one module, `--watch` | {count} modules, `--watch` |"
    );
    println!("|---|---|---|---|");
    for (name, text) in PROGRAMS {
        let text = text.replace("RESULTS", &results);
        let save = |edit: usize| fs::write(&file, text.replace("EDIT", &edit.to_string()));
        let run = |input: &Path| {
            let mut command = loopdl();
            command.arg("run").arg(&file).arg(input).arg("--out").arg(&out);
            command
        };
        let afresh = median(|edit| {
            save(edit)?;
            if run(&module).status()?.success() { Ok(()) } else { Err("loopdl failed".into()) }
        })?;

        let watched = |input: &Path| -> Result<Duration> {
            save(0)?;
            let mut watcher = run(input).arg("--watch").stderr(Stdio::piped()).spawn()?;
            let mut lines = BufReader::new(watcher.stderr.take().ok_or("no pipe")?).lines();
            let mut answer = || -> Result {
                let mut lines = lines.by_ref().map_while(|line| line.ok());
                match lines.find(|line| line.contains("watching")) {
                    Some(status) if status.starts_with("answered") => Ok(()),
                    status => Err(format!("--watch gave no answer: {status:?}").into()),
                }
            };
            let waited = answer().and_then(|()| {
                median(|edit| save(edit).map_err(Into::into).and_then(|()| answer()))
            });
            watcher.kill()?;
            watcher.wait()?;
            waited
        };
        let [a, b, c] = [afresh, watched(&module)?, watched(&corpus)?].map(|it| it.as_millis());
        println!("| {name} | {a} ms | {b} ms | {c} ms |");
    }
    Ok(())
}

fn loopdl() -> Command {
    Command::new(env!("CARGO_BIN_EXE_loopdl"))
}

fn median(mut edit_and_wait: impl FnMut(usize) -> Result) -> Result<Duration> {
    let mut times = Vec::new();
    for edit in 1..=EDITS {
        let started = Instant::now();
        edit_and_wait(edit)?;
        times.push(started.elapsed());
    }
    times.sort();
    Ok(times[EDITS / 2])
}

/// The module of median size, and how many there are.
fn median_module(corpus: &Path) -> Result<(PathBuf, usize)> {
    let mut modules = Vec::new();
    for entry in walkdir::WalkDir::new(corpus) {
        let entry = entry?;
        if entry.path().extension().is_some_and(|it| it == "ll" || it == "bc") {
            modules.push((entry.metadata()?.len(), entry.into_path()));
        }
    }
    modules.sort();
    let (_, module) = modules.get(modules.len() / 2).ok_or("the corpus holds no module")?;
    Ok((module.clone(), modules.len()))
}

/// An `.output` for each relation in the first section of `rules list`.
fn every_result() -> Result<String> {
    let list = String::from_utf8(loopdl().args(["rules", "list"]).output()?.stdout)?;
    let section = list.lines().skip(2).take_while(|line| !line.is_empty());
    let names =
        section.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split('(').next());
    Ok(names.map(|name| format!(".output {name}\n")).collect())
}
