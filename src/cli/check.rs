//! `loopdl check`.

use std::path::PathBuf;
use std::process::ExitCode;

use codespan_reporting::diagnostic::Severity;

use super::options::RuleOptions;
use crate::error::{Error, Result};
use crate::lang::counted;
use crate::library::{RuleFiles, render};
use crate::output::terminal;

/// Report every error and warning in a program, or in the library and its rewrites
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
    let mut checked = vec![files.clone().compile(None)];
    // A fault in the library would show once more for each of its rewrites.
    if args.program.is_none() && files.has_rewrites() && checked[0].errors.is_empty() {
        let rewrites =
            files.rewrite_names().into_iter().filter_map(|name| files.with_rewrite(&name));
        checked.extend(rewrites.map(|rewrite| rewrite.compile(None)));
    }
    let (mut errors, mut warnings) = (0, 0);
    for compiled in checked {
        let sources = &compiled.program.sources;
        terminal::eprint(&render(sources, Severity::Warning, &compiled.warnings));
        terminal::eprint(&render(sources, Severity::Error, &compiled.errors));
        (errors, warnings) = (errors + compiled.errors.len(), warnings + compiled.warnings.len());
    }
    let found = format!("{}, {}", counted(errors, "error"), counted(warnings, "warning"));
    if errors > 0 {
        return Err(Error::rules(format!("the rules are faulty: {found}")));
    }
    terminal::eprint(&format!("{found}\n"));
    Ok(ExitCode::SUCCESS)
}
