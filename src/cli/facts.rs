//! `loopdl facts`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde::{Deserialize, Serialize};

use super::options::{EngineOptions, INPUTS, RuleOptions, relations_named, relations_where};
use crate::batch::{Analysis, Batch, BatchOptions, Job, Profile, Task};
use crate::dump::{self, Destination};
use crate::error::Result;
use crate::facts::Detail;
use crate::input::Output;
use crate::output::files::cannot_write;
use crate::output::terminal::{self, counted};

/// Printing the IR costs more than all other facts together, and only people read it.
const ONLY_ON_REQUEST: &str = "instruction_text";
/// loopdl computes these from the edges, and nothing else reads packed facts.
const NOT_WORTH_PACKING: [&str; 2] = ["reaches", "dominates"];

/// Dump each module's facts, as Soufflé reads them or packed
#[derive(clap::Args)]
#[command(after_help = "Examples:
  loopdl facts kernel.ll --out facts
  loopdl facts build/ --out facts --packed
  loopdl facts build/ --out facts --skip reaches,dominates
  loopdl facts kernel.ll --out facts --relations phi,incoming,in_loop")]
pub struct Args {
    #[arg(value_name = "INPUT", required = true, help = INPUTS)]
    inputs: Vec<PathBuf>,
    /// Write DIR/<module>/<relation>.facts, in place of an earlier run's dumps
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write DIR/<module>/facts.packed instead: a fraction of the size, and the fastest INPUT
    #[arg(long)]
    packed: bool,
    /// The relations to dump, results included [default: every fact but instruction_text]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    relations: Vec<String>,
    /// The relations to leave out
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    skip: Vec<String>,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    batch: BatchOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

#[derive(Serialize, Deserialize)]
pub struct DumpTask {
    analysis: Analysis,
    out: OsString,
    staging: OsString,
    is_packed: bool,
}

impl Task for DumpTask {
    const NAME: &str = "dump";
    /// The module's index.
    type Output = (usize, Profile);

    fn start(self) -> Result<impl FnMut(&Job<'_>) -> Result<Self::Output>> {
        let (relations, settings) = (self.analysis.wanted.clone(), self.analysis.settings);
        let mut analyzer = self.analysis.start()?;
        Ok(move |job: &Job<'_>| {
            let database = job.evaluate(&mut analyzer)?;
            let folder = Destination::staged(Path::new(&self.staging), job.index);
            let write = if self.is_packed { dump::packed::write } else { dump::write };
            write(&folder, &database, analyzer.program(), &relations)
                .map_err(cannot_write(Path::new(&self.out)))?;
            Ok((job.index, Profile::take(&mut analyzer, settings.profile)))
        })
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let program = args.rules.load(None)?;
    let mut wanted = match &args.relations[..] {
        [] => relations_where(&program, |it| {
            it.is_input
                && it.name != ONLY_ON_REQUEST
                && !(args.packed && NOT_WORTH_PACKING.contains(&&*it.name))
        }),
        names => relations_named(&program, names)?,
    };
    let skipped = relations_named(&program, &args.skip)?;
    wanted.retain(|relation| !skipped.contains(relation));

    let batch = Batch::discover(&args.inputs, &args.batch, Output::Dumps(&args.out));
    let mut destination = Destination::new(&args.out, batch.inputs().iter().map(|it| &*it.name))?;
    let task = DumpTask {
        analysis: Analysis::new(program, wanted, args.engine.settings(Detail::Rows)),
        out: args.out.into(),
        staging: destination.staging().into(),
        is_packed: args.packed,
    };
    let (mut profile, mut finished) = (Profile::default(), 0);
    let summary = batch.run(&task, |input, (index, costs)| {
        profile.add(costs);
        finished += 1;
        destination.finish(index, &input.name)
    })?;
    let removed =
        if batch.has_output(finished) { destination.publish(&batch.selected())? } else { 0 };
    if removed > 0 {
        terminal::eprint(&format!("removed {} of an earlier run\n", counted(removed, "dump")));
    }
    profile.print(&task.analysis.program);
    Ok(summary.finish())
}
