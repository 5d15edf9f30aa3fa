//! What the plugin gains and costs beside plain `clang-22 -O3`. docs/plugin.md has the method.
//!
//! `cargo bench -p loopdl-plugin -- filters`, `-- polybench FOLDER` or `-- compile FILE.c...`

#[path = "../tests/support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use support::{clang, own_file, succeed};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Without the plugin, and with it.
const SIDES: [bool; 2] = [false, true];

fn main() -> Result {
    let arguments: Vec<String> = env::args().skip(1).filter(|it| it != "--bench").collect();
    let scratch = tempfile::tempdir()?;
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] | ["filters"] => filters(scratch.path()),
        ["polybench", folder] => polybench(folder.as_ref(), scratch.path()),
        ["compile", sources @ ..] if !sources.is_empty() => compile(sources, scratch.path()),
        _ => Err("name a part: filters, polybench FOLDER or compile FILE.c...".into()),
    }
}

fn build(scratch: &Path, configure: impl Fn(&mut Command) -> &mut Command) -> [PathBuf; 2] {
    SIDES.map(|has_plugin| {
        let program = scratch.join(format!("{has_plugin}.exe"));
        succeed(configure(&mut clang(has_plugin)).args(["-lm", "-o"]).arg(&program));
        program
    })
}

/// The least that each side measures, taking turns.
fn least(runs: usize, mut measure: impl FnMut(usize) -> Result<f64>) -> Result<[f64; 2]> {
    let mut least = [f64::INFINITY; 2];
    for side in (0..2 * runs).map(|turn| turn % 2) {
        least[side] = least[side].min(measure(side)?);
    }
    Ok(least)
}

fn filters(scratch: &Path) -> Result {
    println!("| target | filter, and the share kept | speed-up |\n|---|---|---:|");
    for target in ["-march=native", "-march=haswell"] {
        let programs = build(scratch, |it| it.arg(target).arg(own_file("benches/filters.c")));
        let runs: Vec<String> = (0..14)
            .map(|turn| succeed(&mut Command::new(&programs[turn % 2]))[0].clone())
            .collect();
        let field = |run: &'_ String, line: usize, column: usize| -> Result<String> {
            let fields = run.lines().nth(line).and_then(|it| it.split('\t').nth(column));
            Ok(fields.ok_or("a filter printed too little")?.into())
        };
        for line in 0..runs[0].lines().count() {
            let (name, mut turns) = (field(&runs[0], line, 0)?, runs.iter());
            if field(&runs[0], line, 2)? != field(&runs[1], line, 2)? {
                return Err(format!("the plugin changed the result of {name}").into());
            }
            let seconds = |_| Ok(field(turns.next().ok_or("too few runs")?, line, 1)?.parse()?);
            let [without, with] = least(runs.len() / 2, seconds)?;
            println!("| {target} | {name} | {:.1} |", without / with);
        }
    }
    Ok(())
}

fn polybench(folder: &Path, scratch: &Path) -> Result {
    let utilities = folder.join("utilities");
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let files = files.map(|it| Ok(it?.into_path())).collect::<Result<Vec<_>>>()?;
    let is_kernel = |path: &&PathBuf| {
        let named_as_folder = path.file_stem() == path.parent().and_then(Path::file_name);
        named_as_folder && path.extension().is_some_and(|it| it == "c")
    };
    let mut gains = Vec::new();
    println!("| kernel | ms without | ms with | speed-up |\n|---|---:|---:|---:|");
    for kernel in files.iter().filter(is_kernel) {
        let name = kernel.file_stem().unwrap_or_default().display();
        // A copy of the header prints every bit.
        let (source, header) = (scratch.join("kernel.c"), kernel.with_extension("h"));
        let exact = fs::read_to_string(&header)?.replace("%0.2lf", "%a").replace("%0.2f", "%a");
        fs::write(scratch.join(format!("{name}.h")), exact)?;
        fs::copy(kernel, &source)?;
        let build = |mode: &str| {
            build(scratch, |it| {
                it.args(["-march=native", "-DMEDIUM_DATASET", mode, "-I"]).arg(&utilities);
                it.arg(&source).arg(utilities.join("polybench.c"))
            })
        };
        let [plain, rewritten] =
            build("-DPOLYBENCH_DUMP_ARRAYS").map(|program| succeed(&mut Command::new(program)));
        if plain != rewritten || plain[1].is_empty() {
            return Err(format!("{name} prints other arrays with the plugin, or none").into());
        }
        let programs = build("-DPOLYBENCH_TIME");
        let started = Instant::now();
        let seconds = |side: usize| -> Result<f64> {
            Ok(succeed(&mut Command::new(&programs[side]))[0].trim().parse()?)
        };
        seconds(0)?;
        // The shortest kernels take microseconds, and need more runs.
        let runs = (1.0 / started.elapsed().as_secs_f64()).clamp(7.0, 40.0) as usize;
        let [without, with] = least(runs, seconds)?;
        println!("| {name} | {:.3} | {:.3} | {:.2} |", 1e3 * without, 1e3 * with, without / with);
        gains.push(without / with);
    }
    if gains.is_empty() {
        return Err(format!("{} holds no kernel", folder.display()).into());
    }
    let faster = gains.iter().filter(|&&gain| gain >= 1.5).count();
    let mean = (gains.iter().map(|it| it.ln()).sum::<f64>() / gains.len() as f64).exp();
    let worst = gains.iter().copied().fold(f64::INFINITY, f64::min);
    println!(
        "\n{faster} of {} gain 1.5 or more; geometric mean {mean:.2}; worst {worst:.2}",
        gains.len()
    );
    Ok(())
}

fn compile(sources: &[&str], scratch: &Path) -> Result {
    let mut total = [0.0; 2];
    for source in sources {
        let seconds = least(3, |side| {
            let (mut clang, started) = (clang(SIDES[side]), Instant::now());
            succeed(clang.args(["-march=native", "-c", source, "-o"]).arg(scratch.join("unit.o")));
            Ok(started.elapsed().as_secs_f64())
        })?;
        total = [0, 1].map(|side| total[side] + seconds[side]);
    }
    let [without, with] = total;
    println!("{without:.2} s without the plugin, and {with:.2} s with it: {:.3}", with / without);
    Ok(())
}
