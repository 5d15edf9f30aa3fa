//! The crate's one error type.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A failure, with a message that names its file and cause.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// The `--max-rows` that was exceeded, if that is the cause.
    row_limit: Option<usize>,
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
    fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), row_limit: None }
    }

    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub(crate) fn rules(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Rules, message)
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn output(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Output, message)
    }

    pub(crate) fn past_row_limit(limit: usize, message: impl Into<String>) -> Self {
        Self { row_limit: Some(limit), ..Self::input(message) }
    }

    pub(crate) fn row_limit(&self) -> Option<usize> {
        self.row_limit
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
