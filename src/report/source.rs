//! The lines of the source files that debug locations name.

use std::fs;
use std::path::Path;

use rustc_hash::FxHashMap;

use crate::text;
use crate::text::printable;

const LARGEST_FILE: u64 = 64 << 20;
const LONGEST_LINE: usize = 160;

/// Reads each file once.
#[derive(Default)]
pub struct SourceFiles(FxHashMap<String, Vec<String>>);

/// A path from the current folder, if it lies below it.
pub fn short_path(file: &str) -> &str {
    let here = std::env::current_dir().ok();
    here.and_then(|here| Path::new(file).strip_prefix(here).ok()?.to_str()).unwrap_or(file)
}

impl SourceFiles {
    /// A line, counted from 1, trimmed and printable. `None` if the file is not at hand.
    pub fn line(&mut self, file: &str, line: usize) -> Option<String> {
        Some(shown(&self.raw_line(file, line)?.trim().replace('\t', " ")))
    }

    /// [`Self::line`], with its indentation.
    pub fn indented_line(&mut self, file: &str, line: usize) -> Option<String> {
        Some(shown(&self.raw_line(file, line)?.trim_end().replace('\t', "    ")))
    }

    fn raw_line(&mut self, file: &str, line: usize) -> Option<&String> {
        if !self.0.contains_key(file) {
            self.0.insert(file.to_owned(), lines_of(file).unwrap_or_default());
        }
        self.0[file].get(line.checked_sub(1)?)
    }
}

fn shown(line: &str) -> String {
    printable(&line.chars().take(LONGEST_LINE).collect::<String>()).into_owned()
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
