//! `loopdl check`.

use std::path::PathBuf;
use std::process::ExitCode;

use codespan_reporting::diagnostic::Severity;

use super::options::RuleOptions;
use crate::error::{Error, Result};
use crate::lang::{Compiled, counted};
use crate::library::{RuleFiles, render};
use crate::output::terminal;

/// Report every error and warning in a program, or in the library
#[derive(clap::Args)]
#[command(after_help = "Examples:
  loopdl check mine.dl
  loopdl check --rules my-rules")]
pub struct Args {
    /// A program to check against the library
    #[arg(value_name = "PROGRAM.dl")]
    program: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let files = RuleFiles::read(args.rules.rules.as_deref(), args.program.as_deref())?;
    let Compiled { program, errors, warnings } = files.compile(None);
    terminal::eprint(&render(&program.sources, Severity::Warning, &warnings));
    terminal::eprint(&render(&program.sources, Severity::Error, &errors));
    let found =
        format!("{}, {}", counted(errors.len(), "error"), counted(warnings.len(), "warning"));
    if !errors.is_empty() {
        return Err(Error::rules(format!("the rules are faulty: {found}")));
    }
    terminal::eprint(&format!("{found}\n"));
    Ok(ExitCode::SUCCESS)
}
