//! `loopdl apply`.

use std::path::PathBuf;
use std::process::ExitCode;

use serde::{Deserialize, Serialize};

use super::options::{EngineOptions, RuleOptions};
use crate::analysis::{Engine, Settings};
use crate::apply::{self, Applier, Summary};
use crate::batch::{Batch, BatchOptions, Job, Profile, Task};
use crate::error::Result;
use crate::facts::Detail;
use crate::input::{self, Output};
use crate::library::{self, Rewrite, RuleFiles};
use crate::output::files;
use crate::output::terminal::{self, DOUBTFUL, GOOD, NAME, STRONG, paint};
use crate::text::printable;
use crate::workbench::running::Behaviour;

/// Rewrite a module as the rules direct
#[derive(clap::Args)]
#[command(after_help = help())]
pub struct Args {
    /// The rewrites to run, in order: built-in names, or the paths of .dl files
    #[arg(value_name = "REWRITE[,REWRITE...]")]
    rewrites: String,
    /// IR text or bitcode, a C or C++ source, or - for standard input. A dry run takes a folder too
    input: PathBuf,
    /// The file to write: bitcode if it ends in .bc, and else text [default: standard output]
    #[arg(long, short, value_name = "OUTPUT")]
    output: Option<PathBuf>,
    /// List the edits and the refusals, and write no module
    #[arg(long)]
    dry_run: bool,
    /// Run the module's `main` before and after, and fail if its output or status changes
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    engine: EngineOptions,
    #[command(flatten)]
    batch: BatchOptions,
    /// Give up on a rewrite that still finds edits after this many rounds
    #[arg(long, value_name = "N", default_value_t = apply::DEFAULT_MAX_ROUNDS, help_heading = "Limits")]
    max_rounds: usize,
}

fn help() -> String {
    let rewrites =
        library::built_in_rewrites().map(|(name, about)| format!("  {name:16}{about}\n"));
    format!(
        "Rewrites:\n{}\nExamples:\n  loopdl apply lcssa input.ll -o output.ll\n  \
         loopdl apply fold-phi,sink-extracts input.bc --dry-run\n  \
         loopdl apply mine.dl program.c --check -o output.ll",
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
    rewrites: Vec<Rewrite>,
    options: apply::Options,
    form: Form,
    check: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Rewritten {
    summary: Summary,
    module: Vec<u8>,
    dropped_debug_info: bool,
    /// What `--check` found to be the same.
    checked: Option<String>,
    /// One for each rewrite.
    profiles: Vec<Profile>,
}

impl Task for ApplyTask {
    const NAME: &str = "apply";
    type Output = Rewritten;

    fn start(self) -> Result<impl FnMut(&Job<'_>) -> Result<Rewritten>> {
        let appliers =
            self.rewrites.into_iter().map(|rewrite| Applier::new(rewrite, &self.options));
        let mut appliers: Vec<_> = appliers.collect::<Result<_>>()?;
        let is_profiled = self.options.settings.profile;
        Ok(move |job: &Job<'_>| {
            let mut module = job.module()?;
            let before = self.check.then(|| Behaviour::before(&module)).transpose()?;
            let summary = apply::apply(&mut module, &mut appliers, job.only())?;
            let checked = before.map(|before| before.compare(&module)).transpose()?;
            let profiles = appliers
                .iter_mut()
                .map(|it| Profile::take(&mut it.analyzer, is_profiled))
                .collect();
            let bytes = match self.form {
                Form::Listing => Vec::new(),
                Form::Text => module.print(),
                Form::Bitcode => module.bitcode(),
            };
            let dropped_debug_info = module.dropped_debug_info();
            Ok(Rewritten { summary, module: bytes, dropped_debug_info, checked, profiles })
        })
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let files = RuleFiles::read(args.rules.rules.as_deref(), None)?;
    let rewrites = files.rewrites(args.rewrites.split(',').map(str::trim))?;
    let output = args.output.filter(|path| path.as_os_str() != "-");
    let form = match output.as_ref().and_then(|path| path.extension()) {
        _ if args.dry_run => Form::Listing,
        Some(extension) if extension.eq_ignore_ascii_case("bc") => Form::Bitcode,
        _ => Form::Text,
    };
    let load = &args.batch.load;
    let detail = if args.dry_run { Detail::Names } else { Detail::Rows };
    let options = apply::Options {
        // Only the library is compiled for the other engine, and both give the same rows.
        settings: Settings { engine: Engine::Datafrog, ..args.engine.settings(detail) },
        function: load.function.clone(),
        max_loop_depth: load.max_loop_depth,
        max_rounds: args.max_rounds,
        describe: args.dry_run,
    };
    let task = ApplyTask { rewrites, options, form, check: args.check };
    let batch = match form {
        Form::Listing => Batch::discover(&[args.input], &args.batch, Output::None),
        _ => {
            let written = output.as_deref().map_or(Output::None, Output::Module);
            let read = task.rewrites.iter().flat_map(|it| &it.program.sources);
            let mut sources = read.chain(files.rewrite_sources());
            if let Some(source) = sources.find(|it| written.is(it.path.as_ref())) {
                return Err(input::would_be_lost(source.path.as_ref()));
            }
            Batch::of(input::single(&args.input, load, written)?, &args.batch)
        }
    };
    let mut total = Summary::default();
    let mut profiles: Vec<_> = task.rewrites.iter().map(|_| Profile::default()).collect();
    let ending = batch.run(&task, |input, rewritten| {
        if rewritten.dropped_debug_info {
            let name = &input.name;
            terminal::warn(&format!("{name}: its debug information is invalid, and is left out"));
        }
        match &output {
            _ if form == Form::Listing => {
                let heading = (batch.inputs().len() > 1).then_some(&*input.name);
                terminal::print(&listing(heading, &rewritten.summary))?;
            }
            Some(path) => files::write_whole(path, &rewritten.module)?,
            None => terminal::print_bytes(&rewritten.module)?,
        }
        total.add_counts(&rewritten.summary);
        profiles.iter_mut().zip(rewritten.profiles).for_each(|(total, profile)| total.add(profile));
        if let Some(same) = rewritten.checked {
            terminal::eprint(&format!("{}: runs as before: {same}\n", input.name));
        }
        Ok(())
    })?;
    profiles
        .iter()
        .zip(&task.rewrites)
        .for_each(|(profile, rewrite)| profile.print(&rewrite.program));
    if !total.outcomes.is_empty() {
        let remark = if form == Form::Listing { " (dry run)" } else { "" };
        terminal::eprint(&format!("{total}{remark}\n"));
    }
    Ok(ending.finish())
}

/// A line for each edit and refusal, under a heading if there are any.
fn listing(heading: Option<&str>, summary: &Summary) -> String {
    let mut text = String::new();
    for outcome in &summary.outcomes {
        for note in &outcome.notes {
            let verdict =
                if note.is_refusal { paint(DOUBTFUL, "refused") } else { paint(GOOD, "edit") };
            let function = note.function.iter().map(|it| format!(" {}", paint(NAME, it)));
            let function: String = function.collect();
            text +=
                &format!("{} {verdict}{function}: {}\n", outcome.rewrite, printable(&note.text));
        }
    }
    match heading {
        Some(heading) if !text.is_empty() => format!("{}\n{text}", paint(STRONG, heading)),
        _ => text,
    }
}
