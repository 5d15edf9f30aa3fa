//! `loopdl run`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::options::{EngineOptions, INPUTS, RuleOptions, relations_named, relations_where};
use super::results::{ResultsTask, View};
use super::watch::watch;
use crate::batch::{Analysis, Batch, BatchOptions, OwnFacts};
use crate::error::{Error, Result};
use crate::input::{Input, Output};
use crate::lang::Program;
use crate::library::RuleFiles;
use crate::output::terminal;
use crate::report::souffle;

/// Run a Datalog program of your own, which sees all the library's relations
#[derive(clap::Args)]
#[command(after_help = "Examples:
  loopdl run strides.dl kernel.c
  loopdl run strides.dl build/ --out tables
  loopdl run strides.dl build/ --watch
  loopdl run lint.dl compile_commands.json --format sarif --fail-on-rows > lint.sarif
  loopdl run paths.dl -F facts -D results")]
pub struct Args {
    /// The rules, whose `.output` relations are shown
    #[arg(value_name = "PROGRAM.dl")]
    program: PathBuf,
    #[arg(value_name = "INPUT", help = INPUTS)]
    inputs: Vec<PathBuf>,
    /// Where the program's `.input` relations are [default: with no INPUT, this folder]
    #[arg(short = 'F', long, value_name = "FACTS_DIR")]
    fact_dir: Option<PathBuf>,
    /// Write one module's tables as Soufflé does, with tabs and no header; - prints them
    #[arg(short = 'D', long, value_name = "OUT_DIR")]
    output_dir: Option<PathBuf>,
    /// Write DIR/<relation>.csv for the whole batch, in place of an earlier run's tables
    #[arg(long, value_name = "DIR", conflicts_with = "output_dir")]
    out: Option<PathBuf>,
    /// The relations to show [default: those marked `.output`]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    relations: Vec<String>,
    /// What to print [default: text, or nothing with --out or -D]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Exit with status 1 if a relation that is shown has a row
    #[arg(long, conflicts_with = "watch")]
    fail_on_rows: bool,
    /// Keep the facts in memory, and answer again whenever a rule file is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    batch: BatchOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The rows of each relation, in columns
    Text,
    /// The rows of each relation, by module
    Json,
    /// SARIF 2.1.0, with a result for each row
    Sarif,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (batch, own_facts) = match (&args.inputs[..], args.fact_dir.clone()) {
        ([], folder) => {
            let facts = Input::dump(folder.as_deref().unwrap_or(Path::new(".")));
            (Batch::of(facts, &args.batch), OwnFacts::Only)
        }
        (inputs, folder) => (
            Batch::discover(
                inputs,
                &args.batch,
                args.out.as_deref().map_or(Output::None, Output::Tables),
            ),
            folder.map_or(OwnFacts::FromInput, |folder| OwnFacts::Beside(folder.into())),
        ),
    };
    let read = || RuleFiles::read(args.rules.rules.as_deref(), Some(&args.program));
    let task_for = |program| task(&args, program, &batch, own_facts.clone());
    if args.watch {
        return watch(&batch, args.batch.cores(), read, task_for);
    }
    task_for(read()?.load_and_warn(None)?)?.run(&batch)
}

fn task(
    args: &Args,
    program: Program,
    batch: &Batch<'_>,
    own_facts: OwnFacts,
) -> Result<ResultsTask> {
    let shown = match &args.relations[..] {
        [] => relations_where(&program, |relation| relation.is_output),
        names => relations_named(&program, names)?,
    };
    let counted = relations_where(&program, |relation| relation.prints_size);
    if shown.is_empty() && counted.is_empty() {
        terminal::warn(&format!("{} marks no relation `.output`", args.program.display()));
    }
    if shown.is_empty() && args.fail_on_rows {
        return Err(Error::usage("--fail-on-rows could never fail, since no relation is shown"));
    }
    own_facts.check(&program, batch.inputs())?;
    let souffle_tables = args.output_dir.clone().filter(|folder| folder != Path::new("-"));
    let skip_empty = batch.inputs().len() > 1;
    if souffle_tables.is_some() && batch.inputs().len() > 1 {
        return Err(Error::usage("-D takes the results of one module; use --out for a batch"));
    }
    if souffle_tables.is_some() {
        souffle::check_distinct(&program, &shown)?;
    }
    let wanted = [&shown[..], &counted].concat();
    let view = match args.format {
        None if args.out.is_some() || souffle_tables.is_some() => None,
        None | Some(Format::Text) => Some(View::Listing),
        Some(Format::Json) => Some(View::Json),
        Some(Format::Sarif) => Some(View::Sarif),
    };
    Ok(ResultsTask {
        analysis: Analysis::new(program, wanted, args.engine.settings(View::detail(view))),
        shown,
        counted,
        own_facts,
        view,
        tables: args.out.clone().map(PathBuf::into_os_string),
        souffle_tables: souffle_tables.map(PathBuf::into_os_string),
        skip_empty,
        fails_on_rows: args.fail_on_rows,
    })
}
