//! `loopdl apply`.

use std::process::ExitCode;

use crate::error::Result;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<ExitCode> {
    todo!()
}
