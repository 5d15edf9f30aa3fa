//! `loopdl explain`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::options::{EngineOptions, ProgramOptions};
use crate::analysis::{Engine, Settings};
use crate::batch::{Analysis, Batch, BatchOptions, Limits, OwnFacts};
use crate::error::{Error, Result};
use crate::facts::Detail;
use crate::input::{self, LoadOptions};
use crate::output::terminal;
use crate::workbench::explain::{ExplainTask, Style};
use crate::workbench::pattern::Pattern;

/// Show a shortest proof of a row, or why there is none
#[derive(clap::Args)]
#[command(after_help = "Examples:
  loopdl explain 'backedge_count(%loop, _)' kernel.ll
  loopdl explain 'addrec(%k, _, _, _, _)' kernel.c --function compress --full --depth 10")]
pub struct Args {
    /// A row as reports spell it, with `_` for any value
    atom: String,
    /// One module
    input: PathBuf,
    /// Show the whole tree, with the library's helper relations and every test
    #[arg(long)]
    full: bool,
    /// How many levels to show before folding [default: what fits in 25 lines, or 6 with --full]
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    #[command(flatten)]
    rules: ProgramOptions,
    #[command(flatten)]
    load: LoadOptions,
    #[command(flatten)]
    engine: EngineOptions,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if args.engine.engine != Engine::Datafrog || args.engine.profile {
        return Err(Error::usage("`explain` takes neither `--engine crepe` nor `--profile`"));
    }
    let mut program = args.rules.load(None)?;
    let pattern = Pattern::parse(&args.atom, &program).map_err(Error::usage)?;
    crate::lang::ask_by_name(&mut program, pattern.relation, &pattern.columns);
    let settings = Settings { trace: true, ..args.engine.settings(Detail::Texts) };
    let analysis = Analysis::new(program, vec![pattern.relation], settings);
    let task =
        ExplainTask { analysis, pattern, style: Style { is_full: args.full, depth: args.depth } };
    let input = input::single(&args.input, &args.load, input::Output::None)?;
    OwnFacts::FromInput.check(&task.analysis.program, std::slice::from_ref(&input))?;
    let options = BatchOptions { load: args.load, limits: args.limits, ..BatchOptions::default() };
    Ok(Batch::of(input, &options).run(&task, |_, text| terminal::print(&text))?.finish())
}
