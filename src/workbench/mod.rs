//! A rule author's tools: proofs, expectations and differences.

pub mod reference;

use std::io::{ErrorKind, Write};

use crate::error::{Error, Result};

/// Writes to standard output. A reader that has seen enough is no error.
pub fn print(text: &str) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::output(error.to_string()).about("standard output"))
        }
        _ => Ok(()),
    }
}
