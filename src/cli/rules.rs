//! `loopdl rules`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::options::RuleOptions;
use crate::error::Result;
use crate::library;
use crate::output::terminal;
use crate::workbench::reference;

/// List the library's relations, or copy its rules out to edit them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  loopdl rules list
  loopdl rules export my-rules && loopdl analyze kernel.c --rules my-rules")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the types, relations and functors that rules may use
    #[command(after_help = "Examples:\n  loopdl rules list | grep -A2 addrec")]
    List {
        #[command(flatten)]
        rules: RuleOptions,
        /// Write the list as a Markdown page
        #[arg(long)]
        markdown: bool,
    },
    /// Write the built-in rules to a folder, for use with --rules
    #[command(after_help = "Examples:\n  loopdl rules export my-rules")]
    Export {
        /// Where to write them. Files that differ are never overwritten
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

pub fn run(args: Args) -> Result<ExitCode> {
    match args.action {
        Action::List { rules, markdown } => {
            let program = rules.load(None)?;
            terminal::print(&if markdown {
                reference::markdown(&program)
            } else {
                reference::text(&program)
            })?;
        }
        Action::Export { folder } => {
            library::export(&folder)?;
            terminal::eprint(&format!(
                "wrote {} rule files to {}\n",
                library::BUILT_IN.len(),
                folder.display()
            ));
        }
    }
    Ok(ExitCode::SUCCESS)
}
