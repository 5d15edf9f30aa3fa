//! The parameters of `.input` and `.output`, which say how a relation lies in a file.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableFile {
    /// In place of the relation's name and `.facts` or `.csv`.
    pub filename: Option<String>,
    delimiter: Option<String>,
    pub has_header: bool,
    /// Whether fields are quoted as in RFC 4180.
    pub is_quoted: bool,
    /// For each of the relation's columns, the file's. Empty if they are the same.
    pub columns: Vec<usize>,
    pub goes_to_stdout: bool,
}

impl TableFile {
    pub fn delimiter(&self) -> &str {
        self.delimiter.as_deref().unwrap_or(if self.is_quoted { "," } else { "\t" })
    }

    /// Whether the parameter is one that loopdl supports.
    pub(super) fn set(&mut self, key: &str, value: &str, is_input: bool) -> bool {
        match (key, value) {
            ("IO", "file") => {}
            ("IO", "stdout") if !is_input => self.goes_to_stdout = true,
            ("filename" | "delimiter", "") => return false,
            ("filename", _) => self.filename = Some(value.into()),
            ("delimiter", _) => self.delimiter = Some(value.into()),
            ("headers", "true" | "false") => self.has_header = value == "true",
            ("rfc4180", "true" | "false") => self.is_quoted = value == "true",
            ("columns", _) if is_input => match value.split(':').map(str::parse).collect() {
                Ok(columns) => self.columns = columns,
                Err(_) => return false,
            },
            _ => return false,
        }
        true
    }

    /// What is wrong with it as the file of a relation with so many columns.
    pub(super) fn fault(&self, arity: usize, is_input: bool) -> Option<&'static str> {
        let leaves_folder = |name: &str| {
            use std::path::{Component, Path};
            Path::new(name)
                .components()
                .any(|it| !matches!(it, Component::Normal(_) | Component::CurDir))
        };
        if !self.columns.is_empty() && self.columns.len() != arity {
            Some("`columns` must name one column of the file for each of the relation's")
        } else if self.is_quoted && (self.delimiter().len() != 1 || self.delimiter() == "\"") {
            Some("with `rfc4180`, the delimiter must be one ASCII character, and no quote")
        } else if !is_input && self.filename.as_deref().is_some_and(leaves_folder) {
            Some("the `filename` of an output must lie inside the folder that -D names")
        } else {
            None
        }
    }
}
