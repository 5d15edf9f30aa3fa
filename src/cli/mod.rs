//! The command line: one file per command.

mod analyze;
mod apply;
mod check;
mod diff;
mod explain;
mod facts;
mod query;
mod rules;
mod run;
mod test;

use std::process::ExitCode;

use clap::Parser;

use crate::error::ErrorKind;

/// A declarative loop analyzer for LLVM IR
#[derive(Parser)]
#[command(name = "loopdl")]
enum Command {
    Analyze(analyze::Args),
    Facts(facts::Args),
    Run(run::Args),
    Query(query::Args),
    Explain(explain::Args),
    Diff(diff::Args),
    Check(check::Args),
    Test(test::Args),
    Apply(apply::Args),
    Rules(rules::Args),
}

/// Runs the command line. Not part of the library's interface.
pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Analyze(args) => analyze::run(args),
        Command::Facts(args) => facts::run(args),
        Command::Run(args) => run::run(args),
        Command::Query(args) => query::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Check(args) => check::run(args),
        Command::Test(args) => test::run(args),
        Command::Apply(args) => apply::run(args),
        Command::Rules(args) => rules::run(args),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(if matches!(error.kind(), ErrorKind::Usage | ErrorKind::Rules) {
            2
        } else {
            1
        })
    })
}
