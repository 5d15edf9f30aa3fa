//! The crate's one error type.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A failure, with a message that names its file and cause.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What is at fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The request: an unknown relation, rewrite or option.
    Usage,
    /// A rule file.
    Rules,
    /// An input, which is unreadable, invalid or past a limit.
    Input,
    /// An output, which could not be written.
    Output,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Usage, message: message.into() }
    }

    pub(crate) fn rules(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Rules, message: message.into() }
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Input, message: message.into() }
    }

    pub(crate) fn output(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Output, message: message.into() }
    }

    /// Names the file that the error is about.
    pub(crate) fn about(self, file: impl fmt::Display) -> Self {
        Self { message: format!("{file}: {}", self.message), ..self }
    }

    /// What is at fault.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
