//! The command line: one file per command, whose `Args` also holds its help.

mod analyze;
mod apply;
mod check;
mod completions;
mod diff;
mod diff_builds;
mod explain;
mod facts;
mod lsp;
mod options;
mod query;
mod results;
mod rules;
mod run;
mod test;
mod watch;
mod worker;

use std::process::ExitCode;
use std::sync::LazyLock;

use clap::Parser;

use crate::batch::Spare;
use crate::error::ErrorKind;
use crate::llvm;
use crate::output::terminal;

static VERSION: LazyLock<String> =
    LazyLock::new(|| format!("{} (LLVM {})", env!("CARGO_PKG_VERSION"), llvm::version()));

/// A declarative loop analyzer for LLVM IR
#[derive(Parser)]
#[command(name = "loopdl", version = VERSION.as_str(), max_term_width = 100)]
#[command(after_help = "Examples:
  loopdl analyze kernel.c
  loopdl query 'phi_kind(Phi, Loop, \"unknown\")' build/
  loopdl analyze --help")]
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
    Lsp(lsp::Args),
    Completions(completions::Args),
    #[command(hide = true)]
    Worker,
}

/// Runs the command line. Not part of the library's interface.
pub fn main() -> ExitCode {
    let command = Command::parse();
    let answers_an_edit = matches!(
        command,
        Command::Analyze(_) | Command::Run(_) | Command::Query(_) | Command::Explain(_)
    );
    let _spare = answers_an_edit.then(Spare::start);
    let outcome = match command {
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
        Command::Lsp(args) => lsp::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Worker => worker::run(),
    };
    outcome.unwrap_or_else(|error| {
        terminal::print_error(&error);
        match error.kind() {
            ErrorKind::Usage | ErrorKind::Rules => ExitCode::from(2),
            ErrorKind::Input | ErrorKind::Output => ExitCode::FAILURE,
        }
    })
}
