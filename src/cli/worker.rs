//! `loopdl worker`: the hidden command with which a batch starts its workers.

use std::process::ExitCode;

use crate::batch::{Service, serve};
use crate::error::Result;
use crate::workbench;

/// Every kind of [`crate::batch::Task`].
const TASKS: &[Service] = &[
    Service::of::<super::apply::ApplyTask>(),
    Service::of::<super::results::ResultsTask>(),
    Service::of::<super::facts::DumpTask>(),
    Service::of::<workbench::builds::DigestTask>(),
    Service::of::<workbench::diff::DiffTask>(),
    Service::of::<workbench::explain::ExplainTask>(),
    Service::of::<workbench::query::QueryTask>(),
    Service::of::<workbench::resident::FactsTask>(),
    Service::of::<workbench::testing::TestTask>(),
];

pub fn run() -> Result<ExitCode> {
    serve(TASKS).map(|()| ExitCode::SUCCESS)
}
