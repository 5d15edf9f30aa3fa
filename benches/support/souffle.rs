//! Evaluation alone, beside Soufflé's, on the same facts and the rules that use no functor.
//!
//! Soufflé gets the whole corpus as one set of facts, so that it starts up once, and is
//! charged only for the time beyond that of loading them, as its own profile gives both.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use loopdl::{Analyzer, Module, Rules};
use serde_json::Value;

use crate::process::{Result, loopdl, measure, modules};

/// Today's rules use forms that Soufflé lacks.
const RULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/4810d7d/rules");
const FILES: [&str; 4] = ["schema.dl", "base.dl", "lcssa.dl", "fold.dl"];
const ENGINES: [(&str, bool); 2] = [("interpreted", false), ("compiled", true)];
const RUNS: usize = 7;

pub fn compare(folder: &Path) -> Result {
    let scratch = tempfile::tempdir()?;
    let path = |name: &str| scratch.path().join(name);
    let read = |file| fs::read_to_string(Path::new(RULES).join(file));
    let texts: Vec<String> = FILES.into_iter().map(read).collect::<std::io::Result<_>>()?;
    fs::create_dir(path("rules"))?;
    fs::write(path("rules/all.dl"), texts.concat())?;
    let our_rules = Rules::load(Some(&path("rules")), None)?;

    let declared =
        texts[0].lines().filter_map(|line| line.strip_prefix(".decl ")?.split('(').next());
    let rules = texts[1..].concat();
    let is_read = |name: &&str| {
        [" ", "!", "("].iter().any(|before| rules.contains(&format!("{before}{name}(")))
    };
    let inputs = declared.filter(is_read).collect::<Vec<_>>().join(",");
    let mut dump = loopdl();
    measure(
        dump.arg("facts").arg(folder).args(["--relations", &inputs, "--out"]).arg(path("dumps")),
    )?;
    merge(&path("dumps"), &path("facts"))?;

    let schema: String =
        texts[0].split_inclusive('\n').filter(|line| !line.starts_with(".input")).collect();
    let rules = rules.replace("\n.output ", "\n.printsize ");
    fs::write(path("all.dl"), format!("{schema}.input {inputs}\n{rules}"))?;

    let mut rivals = Vec::new();
    for (name, compiled) in ENGINES {
        rivals.push((name, souffle(&path("all"), compiled, &path("facts"))?, f64::MAX));
    }
    let mut ours = f64::MAX;
    for _ in 0..RUNS {
        let (seconds, counts) = evaluate(&our_rules, folder)?;
        ours = ours.min(seconds);
        for (name, command, theirs) in &mut rivals {
            let sizes = String::from_utf8(command.output()?.stdout)?;
            if let Some(count) = counts.iter().find(|&it| !sizes.lines().any(|line| line == it)) {
                return Err(format!("loopdl derives {count}, but Soufflé, {name}:\n{sizes}").into());
            }
            *theirs = theirs.min(seconds_beyond_loading(&path("all.json"))?);
        }
    }

    let files = FILES[1..].join(", ");
    println!("\n| evaluation of {files} | seconds | loopdl over it |\n|---|---|---|");
    println!("| loopdl | {ours:.3} | 1 |");
    for (name, _, theirs) in rivals {
        println!("| Soufflé, {name} | {theirs:.3} | {:.2} |", ours / theirs);
    }
    Ok(())
}

/// The seconds that evaluation takes, and each result's size as Soufflé would print it.
fn evaluate(rules: &Rules, folder: &Path) -> Result<(f64, Vec<String>)> {
    let mut analyzer = Analyzer::new(rules, rules.results())?;
    let (mut seconds, mut counts) = (0.0, BTreeMap::new());
    for path in modules(folder)? {
        let facts = analyzer.extract(&Module::parse(fs::read(path)?)?)?;
        let started = Instant::now();
        let results = analyzer.evaluate(facts)?;
        seconds += started.elapsed().as_secs_f64();
        for result in rules.results() {
            *counts.entry(result).or_insert(0) += results.count(result)?;
        }
    }
    Ok((seconds, counts.iter().map(|(result, count)| format!("{result}\t{count}")).collect()))
}

fn seconds_beyond_loading(profile: &Path) -> Result<f64> {
    let profile: Value = serde_json::from_slice(&fs::read(profile)?)?;
    let program = &profile["root"]["program"];
    let seconds = |span: &Value| Some((span["end"].as_f64()? - span["start"].as_f64()?) / 1e6);
    let relations = program["relation"].as_object().ok_or("the profile has no relations")?;
    let loading: f64 = relations.values().filter_map(|it| seconds(&it["loadtime"])).sum();
    Ok(seconds(&program["runtime"]).ok_or("the profile has no run time")? - loading)
}

/// The command that runs `program.dl`, and writes its profile to `program.json`.
fn souffle(program: &Path, compiled: bool, facts: &Path) -> Result<Command> {
    let mut command = Command::new("souffle");
    command.args(["--no-preprocessor", "--no-warn"]).arg(program.with_extension("dl"));
    command.arg("--profile").arg(program.with_extension("json"));
    if compiled {
        measure(command.arg("-o").arg(program))?;
        command = Command::new(program);
    }
    command.arg("-F").arg(facts);
    Ok(command)
}

/// Joins the dumps into one, with each module's names told apart by a prefix.
fn merge(dumps: &Path, merged: &Path) -> Result {
    fs::create_dir(merged)?;
    let mut modules = BTreeMap::new();
    for entry in walkdir::WalkDir::new(dumps) {
        let path = entry?.into_path();
        let Some(name) =
            path.file_name().filter(|_| path.extension().is_some_and(|it| it == "facts"))
        else {
            continue;
        };
        let next = modules.len();
        let prefix = format!("{}@", modules.entry(path.with_file_name("")).or_insert(next));
        let mut table =
            BufWriter::new(File::options().create(true).append(true).open(merged.join(name))?);
        table.write_all(fs::read_to_string(&path)?.replace('@', &prefix).as_bytes())?;
        table.flush()?;
    }
    Ok(())
}
