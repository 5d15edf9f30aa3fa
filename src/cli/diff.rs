//! `loopdl diff`.

use std::fmt::Write as _;
use std::path::PathBuf;
use std::process::ExitCode;

use super::options::{EngineOptions, INPUTS, relations_named};
use crate::batch::{Analysis, Batch, BatchOptions, Profile};
use crate::error::Result;
use crate::facts::Detail;
use crate::input::Output;
use crate::library;
use crate::output::cleanup;
use crate::output::terminal::{self, BAD, FAINT, GOOD, NAME, paint};
use crate::workbench::diff::DiffTask;
use crate::workbench::rows::inside;

/// Show what an edit of the rules changes, or what the loops of two builds differ in
#[derive(clap::Args)]
#[command(after_help = "The exit status is 1 if anything differs.

Examples:
  loopdl diff --rules my-rules build/
  loopdl diff --rules new --against old --relations foldable,fold_blocked build/
  loopdl diff --before old-build/ --after new-build/")]
pub struct Args {
    #[arg(required_unless_present_any = ["before", "after"], value_name = "INPUT", help = INPUTS)]
    inputs: Vec<PathBuf>,
    /// One build of a program, to compare with another loop by loop
    #[arg(long, value_name = "INPUT", num_args = 1.., requires = "after")]
    #[arg(conflicts_with_all = ["inputs", "against", "relations", "shard", "profile"])]
    before: Vec<PathBuf>,
    /// The other build
    #[arg(long, value_name = "INPUT", num_args = 1.., requires = "before")]
    after: Vec<PathBuf>,
    /// The edited rules. With --before, those for both builds
    #[arg(long, value_name = "DIR", required_unless_present_any = ["before", "after"])]
    rules: Option<PathBuf>,
    /// The rules before the edit [default: the built-in ones]
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    /// The relations to compare [default: every result]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    relations: Vec<String>,
    #[command(flatten)]
    engine: EngineOptions,
    #[command(flatten)]
    batch: BatchOptions,
}

/// One relation's changes over the batch.
#[derive(Clone, Default)]
struct Total {
    lines: String,
    added: usize,
    removed: usize,
    kept: usize,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if !args.before.is_empty() {
        let sides = [&args.before[..], &args.after];
        return super::diff_builds::run(sides, args.rules.as_deref(), &args.engine, &args.batch);
    }
    let before = library::load(args.against.as_deref(), None)?;
    let after = library::RuleFiles::read(args.rules.as_deref(), None)?.load_and_warn(None)?;
    let mut relations: Vec<String> = args.relations.iter().map(|name| name.trim().into()).collect();
    let new_names: Vec<_> =
        relations.iter().filter(|it| before.relation(it).is_none()).cloned().collect();
    relations_named(&after, &new_names)?;
    if relations.is_empty() {
        let results = before.relations.iter().chain(&after.relations).filter(|it| it.is_output);
        relations.extend(results.map(|relation| relation.name.clone()));
    }
    relations.sort();
    relations.dedup();
    let sides = [before, after].map(|program| {
        let wanted = relations.iter().filter_map(|name| program.relation(name)).collect();
        Analysis::new(program, wanted, args.engine.settings(Detail::Rows))
    });
    let task = DiffTask { sides, relations };

    let mut totals = vec![Total::default(); task.relations.len()];
    let mut profile = Profile::default();
    let batch = Batch::discover(&args.inputs, &args.batch, Output::None);
    let summary = batch.run(&task, |input, (changes, cost)| {
        profile.add(cost);
        for ((name, total), change) in task.relations.iter().zip(&mut totals).zip(changes) {
            total.added += change.added.len();
            total.removed += change.removed.len();
            total.kept += change.kept;
            for (sign, style, rows) in [("-", BAD, change.removed), ("+", GOOD, change.added)] {
                for row in rows {
                    let (atom, place) =
                        (format!("{sign} {}", row.atom(name)), inside(&row.function));
                    let _ = writeln!(
                        total.lines,
                        "{}{place}  {}",
                        paint(style, &atom),
                        paint(FAINT, &input.name)
                    );
                }
            }
        }
        Ok(())
    })?;

    let mut sums = String::new();
    let changed = || task.relations.iter().zip(&totals).filter(|(_, it)| !it.lines.is_empty());
    let width = changed().map(|(name, _)| name.len()).max().unwrap_or(0);
    for (name, total) in changed() {
        let Total { lines, added, removed, kept } = total;
        cleanup::note_failure();
        terminal::print(&format!("{lines}\n"))?;
        let _ =
            writeln!(sums, "{:width$}  +{added} -{removed}, {kept} unchanged", paint(NAME, name));
    }
    terminal::print(&sums)?;
    if sums.is_empty() && !batch.is_void() {
        let rows = totals.iter().map(|total| total.kept).sum();
        terminal::eprint(&format!("no difference in {}\n", terminal::counted(rows, "row")));
    }
    profile.print(&task.sides[1].program);
    let status = summary.finish();
    Ok(if sums.is_empty() { status } else { ExitCode::FAILURE })
}
