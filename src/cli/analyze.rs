//! `loopdl analyze`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::options::{EngineOptions, INPUTS, RuleOptions, relations_named, relations_where};
use super::results::{ResultsTask, View};
use crate::analysis::Settings;
use crate::batch::{Analysis, Batch, BatchOptions, OwnFacts};
use crate::error::{Error, Result};
use crate::html;
use crate::input::Output;
use crate::report::model::ModuleReport;

/// Report on every loop, or write the results as tables
#[derive(clap::Args)]
#[command(after_help = "Examples:
  loopdl analyze kernel.c
  loopdl analyze unoptimised.ll --passes mem2reg --function main
  loopdl analyze kernel.c --format html > loops.html
  loopdl analyze build/ --out tables --relations addrec,backedge_count")]
pub struct Args {
    #[arg(value_name = "INPUT", required = true, help = INPUTS)]
    inputs: Vec<PathBuf>,
    /// What to print [default: text, or nothing with --out]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Give each result on the page its proof, as `explain` prints it. It is slow on a large input
    #[arg(long)]
    proofs: bool,
    /// Write DIR/<relation>.csv for the whole batch, in place of an earlier run's tables
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The relations to show, facts included [default: every result]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    relations: Vec<String>,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    batch: BatchOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A report on each loop, or the rows of --relations
    Text,
    /// The rows of each relation, by module
    Json,
    /// The control-flow graph of each loop nest, for Graphviz
    Dot,
    /// One self-contained page that draws each loop beside its IR and source
    Html,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let program = args.rules.load(None)?;
    let shown = match &args.relations[..] {
        [] => relations_where(&program, |relation| relation.is_output),
        names => relations_named(&program, names)?,
    };
    let view = match args.format {
        None if args.out.is_some() => None,
        None | Some(Format::Text) if args.relations.is_empty() => Some(View::Report),
        None | Some(Format::Text) => Some(View::Listing),
        Some(Format::Json) => Some(View::Json),
        Some(Format::Dot | Format::Html) if !args.relations.is_empty() && args.out.is_none() => {
            return Err(Error::usage(
                "a picture cannot show --relations; add --out DIR to write them as tables",
            ));
        }
        Some(Format::Dot) => Some(View::Dot),
        Some(Format::Html) => Some(View::Html),
    };
    if args.proofs && view != Some(View::Html) {
        return Err(Error::usage(
            "--proofs needs --format html; `loopdl explain` prints one proof",
        ));
    }
    let settings = Settings { trace: args.proofs, ..args.engine.settings(View::detail(view)) };
    let mut wanted = shown.clone();
    wanted.extend(match view {
        Some(View::Report) => ModuleReport::relations(&program),
        Some(View::Dot | View::Html) => html::relations(&program),
        _ => Vec::new(),
    });
    let batch = Batch::discover(
        &args.inputs,
        &args.batch,
        args.out.as_deref().map_or(Output::None, Output::Tables),
    );
    let task = ResultsTask {
        analysis: Analysis::new(program, wanted, settings),
        shown,
        counted: Vec::new(),
        own_facts: OwnFacts::FromInput,
        view,
        tables: args.out.map(PathBuf::into_os_string),
        souffle_tables: None,
        skip_empty: batch.inputs().len() > 1,
        fails_on_rows: false,
    };
    task.run(&batch)
}
