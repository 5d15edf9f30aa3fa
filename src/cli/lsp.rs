//! `loopdl lsp`.

use std::process::ExitCode;

use super::options::RuleOptions;
use crate::error::Result;

/// Serve an editor, as a language server for .dl files on standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "A file inside a copy of the library is checked as a part of that copy. Any other is a
program over the built-in rules, or over --rules.

Examples:
  loopdl lsp
  loopdl lsp --rules my-rules"
)]
pub struct Args {
    #[command(flatten)]
    rules: RuleOptions,
    /// Some editors pass this. There is no other way
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let was_shut_down = crate::lsp::serve(args.rules.rules)?;
    Ok(if was_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
