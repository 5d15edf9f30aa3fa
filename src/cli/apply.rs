//! `loopdl apply`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::options::{EngineOptions, RuleOptions};
use crate::apply::{self, Applier, REWRITES, Rewrite, Summary};
use crate::batch::{Batch, BatchOptions, Job, Limits, Profile, Task};
use crate::error::Result;
use crate::input::{self, LoadOptions};
use crate::lang::Program;
use crate::output::files;
use crate::output::terminal::{self, DOUBTFUL, GOOD, NAME, paint};

/// Rewrite a module as the rules direct
#[derive(clap::Args)]
#[command(after_help = help())]
pub struct Args {
    /// The rewrites to run, in order
    #[arg(value_name = "REWRITE[,REWRITE...]")]
    rewrites: String,
    /// IR text or bitcode, a C or C++ source, or - for standard input
    input: PathBuf,
    /// The file to write: bitcode if it ends in .bc, and else text [default: standard output]
    #[arg(long, short, value_name = "OUTPUT")]
    output: Option<PathBuf>,
    /// List the edits and the refusals, and write no module
    #[arg(long)]
    dry_run: bool,
    /// Accepted as for a batch; one module is one job
    #[arg(long, short, value_name = "N", hide = true)]
    jobs: Option<std::num::NonZeroUsize>,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    engine: EngineOptions,
    #[command(flatten)]
    load: LoadOptions,
    #[command(flatten)]
    limits: Limits,
    /// Give up on a rewrite that still finds edits after this many rounds
    #[arg(long, value_name = "N", default_value_t = apply::DEFAULT_MAX_ROUNDS, help_heading = "Limits")]
    max_rounds: usize,
}

fn help() -> String {
    let rewrites =
        REWRITES.iter().map(|rewrite| format!("  {:16}{}\n", rewrite.name, rewrite.about));
    format!(
        "Rewrites:\n{}\nExamples:\n  loopdl apply lcssa input.ll -o output.ll\n  \
         loopdl apply fold-phi,sink-extracts input.bc --dry-run",
        rewrites.collect::<String>()
    )
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Form {
    Listing,
    Text,
    Bitcode,
}

#[derive(Serialize, Deserialize)]
pub struct ApplyTask {
    program: Program,
    rewrites: Vec<String>,
    options: apply::Options,
    form: Form,
}

#[derive(Serialize, Deserialize)]
pub struct Rewritten {
    summary: Summary,
    module: Vec<u8>,
    dropped_debug_info: bool,
    profile: Profile,
}

impl Task for ApplyTask {
    const NAME: &str = "apply";
    type Output = Rewritten;

    fn start(self) -> Result<impl FnMut(&Job<'_>) -> Result<Rewritten>> {
        let rewrites: Vec<_> =
            self.rewrites.iter().map(|name| Rewrite::named(name)).collect::<Result<_>>()?;
        let is_profiled = self.options.settings.profile;
        let mut applier = Applier::new(Arc::new(self.program), self.options);
        Ok(move |job: &Job<'_>| {
            let mut module = job.module()?;
            let summary = applier.apply(&mut module, &rewrites)?;
            let mut profile = Profile::default();
            for analyzer in applier.analyzers() {
                profile.add(Profile::take(analyzer, is_profiled));
            }
            let bytes = match self.form {
                Form::Listing => Vec::new(),
                Form::Text => module.print(),
                Form::Bitcode => module.bitcode(),
            };
            let dropped_debug_info = module.dropped_debug_info();
            Ok(Rewritten { summary, module: bytes, dropped_debug_info, profile })
        })
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let rewrites =
        args.rewrites.split(',').map(|name| Ok(Rewrite::named(name.trim())?.name.into()));
    let rewrites = rewrites.collect::<Result<_>>()?;
    let output = args.output.filter(|path| path.as_os_str() != "-");
    let form = match output.as_ref().and_then(|path| path.extension()) {
        _ if args.dry_run => Form::Listing,
        Some(extension) if extension.eq_ignore_ascii_case("bc") => Form::Bitcode,
        _ => Form::Text,
    };
    let options = apply::Options {
        settings: args.engine.settings(),
        function: args
            .load
            .function
            .as_deref()
            .map(|name| name.strip_prefix('@').unwrap_or(name).into()),
        max_loop_depth: args.load.max_loop_depth,
        max_rounds: args.max_rounds,
        describe: args.dry_run,
    };
    let task = ApplyTask { program: args.rules.load(None)?, rewrites, options, form };
    let input = input::single(&args.input, &args.load)?;
    let batch = BatchOptions { load: args.load, limits: args.limits, ..BatchOptions::default() };
    let summary = Batch::of(input, &batch).run(&task, |input, rewritten| {
        if rewritten.dropped_debug_info {
            let warning = paint(DOUBTFUL.bold(), "warning:");
            terminal::eprint(&format!(
                "{warning} {}: its debug information is invalid, and is left out\n",
                input.name
            ));
        }
        match &output {
            _ if form == Form::Listing => terminal::print(&listing(&rewritten.summary))?,
            Some(path) => files::write_whole(path, &rewritten.module)?,
            None => terminal::print_bytes(&rewritten.module)?,
        }
        if task.options.settings.profile {
            rewritten.profile.print(&task.program);
        }
        let remark = if form == Form::Listing { " (dry run)" } else { "" };
        terminal::eprint(&format!("{}{remark}\n", rewritten.summary));
        Ok(())
    })?;
    Ok(summary.finish())
}

/// A line for each edit and refusal.
fn listing(summary: &Summary) -> String {
    let mut text = String::new();
    for outcome in &summary.outcomes {
        let edits = outcome.edits.iter().map(|note| (GOOD, "edit", note));
        for (style, verdict, note) in
            edits.chain(outcome.refusals.iter().map(|note| (DOUBTFUL, "refused", note)))
        {
            let (verdict, function) = (paint(style, verdict), paint(NAME, &note.function));
            text += &format!(
                "{} {verdict} {function}: {}\n",
                outcome.rewrite,
                terminal::printable(&note.text)
            );
        }
    }
    text
}
