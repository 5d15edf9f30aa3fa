//! Reads a `compile_commands.json`, and takes from each command what clang's driver cannot:
//! what runs the compiler, and what the compiler's name implies.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Compilation;
use crate::error::{Error, Result};
use crate::input::LoadOptions;
use crate::input::format::is_source;
use crate::text;

const LAUNCHERS: [&str; 4] = ["ccache", "sccache", "distcc", "icecc"];
const COMPILERS: [&str; 7] = ["cc", "c++", "gcc", "g++", "clang", "clang++", "cl"];
/// The variables that bear on what is compiled. Others could make clang write files.
const VARIABLES: [&str; 5] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "SDKROOT", "SOURCE_DATE_EPOCH"];
/// Response files may name each other. Past this many, the driver is left to object.
const MOST_RESPONSE_FILES: usize = 100;

type Words = VecDeque<String>;

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// Each file of a compilation database, with its compilation if it is C or C++.
pub fn compilations(
    json: &[u8],
    path: &Path,
    options: &LoadOptions,
) -> Result<Vec<(PathBuf, Option<Compilation>)>> {
    let invalid = |cause: String| Error::input(format!("not a compilation database: {cause}"));
    let entries: Vec<Entry> = serde_json::from_str(&text::decode(json).map_err(invalid)?)
        .map_err(|error| invalid(error.to_string()))?;
    let compilation = |entry: Entry| {
        let words = entry.arguments.or_else(|| shlex::split(&entry.command?));
        let words = words
            .ok_or_else(|| invalid(format!("{} has no readable command", entry.file.display())))?;
        let directory = path.parent().unwrap_or(path).join(entry.directory);
        let file: PathBuf = directory.join(entry.file).components().collect();
        let compilation = Compilation::of_command(words.into(), directory, &file);
        let is_wanted =
            is_source(&file) || compilation.may_set_language() && compilation.is_c_or_cxx(options);
        Ok((file, is_wanted.then_some(compilation)))
    };
    entries.into_iter().map(compilation).collect()
}

impl Compilation {
    fn of_command(mut words: Words, directory: PathBuf, file: &Path) -> Self {
        let mut this = Self { directory: directory.into(), file: file.into(), ..Self::default() };
        let compiler = this.take_compiler(&mut words).unwrap_or_default();
        let name = program_name(&compiler);
        this.prefix = prefix_of(name).filter(|prefix| !prefix.is_empty());
        if name.split('-').any(|part| part == "cl") {
            this.arguments.push("--driver-mode=cl".into());
        } else if name.contains("++") {
            this.arguments.push("--driver-mode=g++".into());
        }
        let mut files_left = MOST_RESPONSE_FILES;
        while let Some(word) = words.pop_front() {
            if let Some(inner) = this.response_file(&word).filter(|_| files_left > 0) {
                files_left -= 1;
                inner.into_iter().rev().for_each(|word| words.push_front(word));
            } else if let Some(list) = word.strip_prefix("-Wp,") {
                this.arguments.extend(without_dependency_options(list).map(Into::into));
            } else if word == "--serialize-diagnostics" || word == "-serialize-diagnostics" {
                // The driver writes this file itself, even when it runs nothing.
                words.pop_front();
            } else {
                this.arguments.push(word.into());
            }
        }
        this
    }

    /// Takes the words up to the compiler, and gives that one. A launcher may imply it.
    fn take_compiler(&mut self, words: &mut Words) -> Option<String> {
        let is_compiler =
            |word: &str| prefix_of(program_name(word)).is_some() && !is_source(word.as_ref());
        loop {
            if words.front()?.starts_with('-') {
                return None;
            }
            let word = words.pop_front()?;
            let launches =
                !is_compiler(&word) && words.front().is_some_and(|next| is_compiler(next));
            match word.split_once('=') {
                Some((name, value)) if !name.contains('/') => self.set(name, Some(value)),
                _ if program_name(&word) == "env" => self.take_options_of_env(words)?,
                _ if launches || LAUNCHERS.contains(&program_name(&word)) => {}
                _ => return Some(word),
            }
        }
    }

    fn take_options_of_env(&mut self, words: &mut Words) -> Option<()> {
        while words.front()?.starts_with('-') {
            let word = words.pop_front()?;
            let (option, joined) = match word.strip_prefix("--") {
                Some(_) => word.split_once('=').unwrap_or((&word, "")),
                None => word.split_at_checked(2).unwrap_or((&word, "")),
            };
            let mut value =
                || if joined.is_empty() { words.pop_front() } else { Some(joined.into()) };
            match option {
                "-" | "-i" | "--ignore-environment" => {
                    VARIABLES.iter().for_each(|it| self.set(it, None))
                }
                "-u" | "--unset" => self.set(&value()?, None),
                "-C" | "--chdir" => {
                    self.directory = Path::new(&self.directory).join(value()?).into()
                }
                "-S" | "--split-string" => {
                    shlex::split(&value()?)?
                        .into_iter()
                        .rev()
                        .for_each(|word| words.push_front(word));
                }
                _ => {}
            }
        }
        Some(())
    }

    fn set(&mut self, variable: &str, value: Option<&str>) {
        if VARIABLES.contains(&variable) {
            self.environment.push((variable.into(), value.map(String::from)));
        }
    }

    /// The words in the file that `@file` names.
    fn response_file(&self, word: &str) -> Option<Vec<String>> {
        let path = Path::new(&self.directory).join(word.strip_prefix('@')?);
        let bytes = fs::read(Some(path).filter(|path| path.is_file())?).ok()?;
        shlex::split(&text::decode(&bytes).ok()?)
    }

    /// Asking the driver takes a process, which most assembly files are spared.
    fn may_set_language(&self) -> bool {
        let starts = ["-x", "--language", "/T", "-T"];
        self.arguments
            .iter()
            .any(|word| starts.iter().any(|it| word.to_string_lossy().starts_with(it)))
    }
}

fn program_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path).trim_end_matches(".exe")
}

/// What precedes the kind of compiler in a name such as `arm-linux-gnueabihf-gcc-12`.
fn prefix_of(name: &str) -> Option<String> {
    let is_version = |it: char| it.is_ascii_digit() || it == '.';
    let parts: Vec<&str> = name.split('-').collect();
    let kind =
        parts.iter().position(|part| COMPILERS.contains(&part.trim_end_matches(is_version)))?;
    Some(parts[..kind].join("-"))
}

/// A `-Wp,` option without those that write dependencies, after which clang drops the rest.
fn without_dependency_options(list: &str) -> Option<String> {
    let (mut kept, mut words) = (String::new(), list.split(','));
    while let Some(word) = words.next() {
        if ["-MD", "-MMD", "-MF", "-MT", "-MQ"].contains(&word) {
            words.next();
        } else if !word.starts_with("-M") {
            kept.extend([",", word]);
        }
    }
    (!kept.is_empty()).then(|| format!("-Wp{kept}"))
}
