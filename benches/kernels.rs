//! The run time of C kernels with and without a rewrite: `cargo bench --bench kernels`.
//!
//! Both versions go from the same IR straight to the code generator, so that no later pass
//! makes, or undoes, the rewrite.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

struct Kernel {
    /// A file in `benches/kernels` whose `main` prints a checksum.
    source: &'static str,
    /// What `opt` runs to make the IR.
    passes: &'static str,
    rewrite: &'static str,
}

const KERNELS: &[Kernel] = &[
    Kernel {
        source: "last_lanes.c",
        passes: "sroa,simplifycfg,early-cse,instcombine<no-verify-fixpoint>,lcssa,slp-vectorizer",
        rewrite: "sink-extracts",
    },
    Kernel { source: "columns.c", passes: "default<O1>", rewrite: "interchange" },
];

const RUNS: usize = 7;

fn main() -> Result {
    println!("| kernel | rewrite | code generator | seconds without | seconds with | speed-up |");
    println!("|---|---|---|---|---|---|");
    for kernel in KERNELS {
        let folder = tempfile::tempdir()?;
        let modules = make_modules(kernel, folder.path())?;
        for level in ["-O0", "-O2"] {
            let [without, with] = time(&[link(&modules[0], level)?, link(&modules[1], level)?])?;
            let Kernel { source, rewrite, .. } = kernel;
            println!(
                "| {source} | {rewrite} | {level} | {without:.3} | {with:.3} | {:.2} |",
                without / with
            );
        }
    }
    Ok(())
}

/// The kernel's IR before and after the rewrite.
fn make_modules(kernel: &Kernel, folder: &Path) -> Result<[PathBuf; 2]> {
    let [raw, before, after] = ["raw.bc", "before.ll", "after.ll"].map(|name| folder.join(name));
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/kernels").join(kernel.source);
    run(clang("-O2").args(["-emit-llvm", "-c"]).arg(source).arg("-o").arg(&raw))?;
    run(Command::new("opt-22")
        .args(["-S", "-passes", kernel.passes])
        .arg(raw)
        .arg("-o")
        .arg(&before))?;
    let apply = || {
        let mut loopdl = Command::new(env!("CARGO_BIN_EXE_loopdl"));
        loopdl.args(["apply", kernel.rewrite]).arg(&before);
        loopdl
    };
    if !run(apply().arg("--dry-run"))?.contains(" edit @") {
        return Err(format!("{} does not change {}", kernel.rewrite, kernel.source).into());
    }
    run(apply().arg("-o").arg(&after))?;
    Ok([before, after])
}

/// clang, without its passes on IR.
fn clang(level: &str) -> Command {
    let mut command = Command::new("clang-22");
    command.args([level, "-Xclang", "-disable-llvm-passes"]);
    command
}

fn link(module: &Path, level: &str) -> Result<PathBuf> {
    let program = module.with_extension("exe");
    run(clang(level).arg(module).arg("-o").arg(&program))?;
    Ok(program)
}

/// The least wall time of each program, taking turns. They must print the same.
fn time(programs: &[PathBuf; 2]) -> Result<[f64; 2]> {
    let mut least = [f64::INFINITY; 2];
    let mut checksum = None;
    for _ in 0..RUNS {
        for (program, least) in programs.iter().zip(&mut least) {
            let started = Instant::now();
            let printed = run(&mut Command::new(program))?;
            *least = least.min(started.elapsed().as_secs_f64());
            if *checksum.get_or_insert_with(|| printed.clone()) != printed {
                return Err("the rewrite changed what the kernel prints".into());
            }
        }
    }
    Ok(least)
}

fn run(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
