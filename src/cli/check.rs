//! `loopdl check`.

use std::path::PathBuf;
use std::process::ExitCode;

use codespan_reporting::diagnostic::Severity;

use crate::error::{Error, Result};
use crate::lang::{Compiled, counted};
use crate::library::{RuleFiles, render};

/// Report every error and warning in a program, or in the library
#[derive(clap::Args)]
pub struct Args {
    /// A program to check against the library
    #[arg(value_name = "PROGRAM.dl")]
    program: Option<PathBuf>,
    /// An edited copy of the rules, in place of the built-in ones
    #[arg(long, value_name = "DIR")]
    rules: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let files = RuleFiles::read(args.rules.as_deref(), args.program.as_deref())?;
    let Compiled { program, errors, warnings } = files.compile(None);
    eprint!("{}", render(&program.sources, Severity::Warning, &warnings));
    eprint!("{}", render(&program.sources, Severity::Error, &errors));
    let found =
        format!("{}, {}", counted(errors.len(), "error"), counted(warnings.len(), "warning"));
    if !errors.is_empty() {
        return Err(Error::rules(format!("the rules are faulty: {found}")));
    }
    eprintln!("{found}");
    Ok(ExitCode::SUCCESS)
}
