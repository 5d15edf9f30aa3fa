//! `loopdl rules`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::options::RuleOptions;
use crate::error::{Error, Result};
use crate::library;
use crate::output::files::{cannot_write, write_whole};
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
        Action::Export { folder } => export(&folder)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn export(folder: &Path) -> Result<()> {
    let files = library::BUILT_IN.iter().map(|&(name, text)| (folder.join(name), text));
    let is_edited =
        |(path, text): &(PathBuf, &str)| fs::read(path).is_ok_and(|it| it != text.as_bytes());
    if let Some((path, _)) = files.clone().find(is_edited) {
        let cause =
            "this differs from the built-in file, so nothing was written; export to a new folder";
        return Err(Error::output(cause).about(path.display()));
    }
    for (path, text) in files {
        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(cannot_write(&path))?;
        write_whole(&path, text.as_bytes())?;
    }
    terminal::eprint(&format!(
        "wrote {} rule files to {}\n",
        library::BUILT_IN.len(),
        folder.display()
    ));
    Ok(())
}
