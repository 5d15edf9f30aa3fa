//! The lines of the source files that debug locations name.

use std::fmt;
use std::fs;

use rustc_hash::FxHashMap;

use super::Results;
use crate::facts::Place;
use crate::text::{self, clip, printable};

const LARGEST_FILE: u64 = 64 << 20;
const LONGEST_LINE: usize = 160;

#[derive(Clone, Debug)]
pub struct Location {
    pub file: String,
    pub line: usize,
    /// 0 if it is not known.
    pub column: usize,
    /// The start of the line's text, trimmed, where the file is at hand.
    pub text: Option<String>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        if self.column > 0 { write!(f, ":{}", self.column) } else { Ok(()) }
    }
}

/// Reads each file once.
#[derive(Default)]
pub struct SourceFiles(FxHashMap<String, Vec<String>>);

impl SourceFiles {
    pub fn locate(
        &mut self,
        results: Results<'_>,
        Place { file, line, column }: Place,
    ) -> Location {
        let file = results.file_name(file);
        let text = self.line(&file, line).map(|text| clip(text.trim_start(), LONGEST_LINE).into());
        Location { file, line, column, text }
    }

    /// A line, counted from 1 and printable. `None` if the file is not at hand.
    pub fn line(&mut self, file: &str, line: usize) -> Option<String> {
        Some(printable(&self.raw_line(file, line)?.trim_end().replace('\t', "    ")).into_owned())
    }

    pub fn raw_line(&mut self, file: &str, line: usize) -> Option<&String> {
        if !self.0.contains_key(file) {
            self.0.insert(file.to_owned(), lines_of(file).unwrap_or_default());
        }
        self.0[file].get(line.checked_sub(1)?)
    }
}

fn lines_of(file: &str) -> Option<Vec<String>> {
    // A device or a pipe might never end.
    fs::metadata(file)
        .ok()
        .filter(|file| file.is_file() && (1..=LARGEST_FILE).contains(&file.len()))?;
    let bytes = fs::read(file).ok()?;
    Some(
        String::from_utf8_lossy(&text::normalize(&bytes).ok()?).lines().map(String::from).collect(),
    )
}

pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
