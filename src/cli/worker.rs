//! `loopdl worker`: the hidden command with which a batch starts its workers.

use std::process::ExitCode;

use crate::batch::{Task, serve};
use crate::error::{Error, Result};
use crate::workbench;

/// Every kind of [`Task`].
const TASKS: &[(&str, Serve)] = &[
    task::<super::apply::ApplyTask>(),
    task::<super::results::ResultsTask>(),
    task::<super::facts::DumpTask>(),
    task::<workbench::diff::DiffTask>(),
    task::<workbench::explain::ExplainTask>(),
    task::<workbench::resident::FactsTask>(),
    task::<workbench::query::QueryTask>(),
    task::<workbench::testing::TestTask>(),
];

type Serve = fn() -> Result<()>;

const fn task<T: Task>() -> (&'static str, Serve) {
    (T::NAME, serve::<T>)
}

#[derive(clap::Args)]
pub struct Args {
    task: String,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let task = TASKS.iter().find(|(name, _)| *name == args.task);
    let (_, serve) = task.ok_or_else(|| Error::usage(format!("no task `{}`", args.task)))?;
    serve().map(|()| ExitCode::SUCCESS)
}
