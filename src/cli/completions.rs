//! `loopdl completions`.

use std::process::ExitCode;

use clap::CommandFactory;

use crate::error::Result;
use crate::output::terminal;

/// Print a script that completes loopdl's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(loopdl completions bash)
  loopdl completions fish > ~/.config/fish/completions/loopdl.fish")]
pub struct Args {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<ExitCode> {
    // The generators offer hidden commands too, so they are given none.
    let all = super::Command::command();
    let shown = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut command =
        clap::Command::new("loopdl").version(super::VERSION.as_str()).subcommands(shown);
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "loopdl", &mut script);
    terminal::print_bytes(&script)?;
    Ok(ExitCode::SUCCESS)
}
