//! Measures whole commands: their CPU, wall time and peak memory, children included.

use std::error::Error;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

pub type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub cpu: f64,
    pub wall: f64,
    /// Of the largest process.
    pub megabytes: f64,
}

impl Cost {
    pub fn median(runs: &[Self]) -> Self {
        let [cpu, wall, megabytes] =
            [|it: &Self| it.cpu, |it: &Self| it.wall, |it: &Self| it.megabytes].map(|part| {
                let mut figures: Vec<f64> = runs.iter().map(part).collect();
                figures.sort_by(f64::total_cmp);
                figures[figures.len() / 2]
            });
        Self { cpu, wall, megabytes }
    }
}

/// Runs a benchmark's `main` on its arguments, unless this process is one that it started.
pub fn run(main: fn(&[OsString]) -> Result) -> Result {
    let arguments: Vec<OsString> =
        std::env::args_os().skip(1).filter(|it| it != "--bench").collect();
    match &arguments[..] {
        [role, program, rest @ ..] if role == "--measure" => report_cost(program, rest),
        [role, input] if role == "--floor" => load_and_verify(Path::new(input)),
        _ => main(&arguments),
    }
}

/// The floor: a command that has LLVM load and verify every module, and does nothing else.
pub fn floor(input: &Path) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("--floor").arg(input);
    Ok(command)
}

pub fn loopdl() -> Command {
    Command::new(env!("CARGO_BIN_EXE_loopdl"))
}

/// `loopdl analyze`, writing every result.
pub fn analyze(input: &Path, out: &Path, options: &[&str]) -> Command {
    let mut command = loopdl();
    command.arg("analyze").arg(input).arg("--out").arg(out).args(options);
    command
}

/// The `.ll` and `.bc` files at or under a path.
pub fn modules(input: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in walkdir::WalkDir::new(input).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|it| it == "ll" || it == "bc") {
            paths.push(path);
        }
    }
    Ok(paths)
}

/// A process knows only the peak memory of all its children so far, so a fresh one runs the command.
pub fn measure(command: &Command) -> Result<Cost> {
    let mut measurer = Command::new(std::env::current_exe()?);
    let output =
        measurer.arg("--measure").arg(command.get_program()).args(command.get_args()).output()?;
    let figures: Vec<f64> =
        String::from_utf8(output.stdout)?.split_whitespace().flat_map(str::parse).collect();
    match figures[..] {
        [cpu, wall, megabytes] => Ok(Cost { cpu, wall, megabytes }),
        _ => Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into()),
    }
}

fn report_cost(program: &OsStr, arguments: &[OsString]) -> Result {
    let started = Instant::now();
    let status = Command::new(program).args(arguments).stdout(Stdio::null()).status()?;
    let wall = started.elapsed().as_secs_f64();
    if !status.success() {
        return Err(status.to_string().into());
    }
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let cpu = (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6;
    println!("{cpu} {wall} {}", usage.max_rss() as f64 / 1024.0);
    Ok(())
}

fn load_and_verify(input: &Path) -> Result {
    for path in modules(input)? {
        loopdl::Module::parse(std::fs::read(path)?)?;
    }
    Ok(())
}
