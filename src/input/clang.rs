//! Compiles C and C++ to bitcode with the user's clang. No shell is involved.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde::{Deserialize, Serialize};

use super::LoadOptions;
use super::format::is_source;
use crate::error::{Error, Result};
use crate::text;

/// Bitcode on standard output, with the source's names and lines.
const EMIT: [&str; 8] = [
    "-c",
    "-emit-llvm",
    "-gline-tables-only",
    "-fno-discard-value-names",
    "-fno-lto",
    "-w",
    "-o",
    "-",
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Compilation {
    directory: OsString,
    arguments: Vec<OsString>,
}

/// One command of a `compile_commands.json`.
#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

impl Compilation {
    pub fn of_file(path: &Path) -> Self {
        // Clang would take `-x.c` for an option, and `@x.c` for a file of them.
        let is_ambiguous = matches!(path.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
        let path = if is_ambiguous { Path::new(".").join(path) } else { path.to_owned() };
        Self { directory: ".".into(), arguments: vec![path.into()] }
    }

    /// Each file of a compilation database, with its compilation if it is C or C++.
    pub fn of_database(json: &[u8], path: &Path) -> Result<Vec<(PathBuf, Option<Self>)>> {
        let invalid = |cause: String| Error::input(format!("not a compilation database: {cause}"));
        let entries: Vec<Entry> = serde_json::from_str(&text::decode(json).map_err(invalid)?)
            .map_err(|error| invalid(error.to_string()))?;
        let compilation = |entry: Entry| {
            let words = entry.arguments.or_else(|| shlex::split(&entry.command?));
            let words = words.ok_or_else(|| {
                invalid(format!("{} has no readable command", entry.file.display()))
            })?;
            let directory = path.parent().unwrap_or(path).join(entry.directory);
            let file: PathBuf = directory.join(entry.file).components().collect();
            let compilation = Self { directory: directory.into(), arguments: for_clang(words) };
            let compilation = is_source(&file).then_some(compilation);
            Ok((file, compilation))
        };
        entries.into_iter().map(compilation).collect()
    }

    pub fn run(&self, options: &LoadOptions) -> Result<Vec<u8>> {
        let mut output = self.run_without(options, &[])?;
        let complaints = String::from_utf8_lossy(&output.stderr).into_owned();
        // A build for GCC may use options that clang lacks.
        let unknown: Vec<&str> = (complaints.lines())
            .filter_map(|line| line.split_once("error: unknown argument")?.1.split('\'').nth(1))
            .collect();
        if !unknown.is_empty() {
            output = self.run_without(options, &unknown)?;
        }
        if output.status.success() {
            return Ok(output.stdout);
        }
        let complaints = String::from_utf8_lossy(&output.stderr);
        let first: Vec<&str> = complaints.lines().take(12).collect();
        Err(Error::input(format!("clang failed ({})\n{}", output.status, first.join("\n"))))
    }

    fn run_without(&self, options: &LoadOptions, omitted: &[&str]) -> Result<Output> {
        if !Path::new(&self.directory).is_dir() {
            let directory = self.directory.display();
            return Err(Error::input(format!("its build folder {directory} does not exist")));
        }
        let run = |clang: &Path| {
            // A relative path to the compiler starts from here, not from the build folder.
            let is_path = clang.components().count() > 1;
            Command::new(if is_path { std::path::absolute(clang)? } else { clang.to_owned() })
                .current_dir(&self.directory)
                .args(self.arguments.iter().filter(|word| !omitted.iter().any(|o| word == o)))
                .args(&options.clang_arg)
                .args(EMIT)
                .stdin(Stdio::null())
                .output()
        };
        let output: io::Result<Output> = match &options.clang {
            Some(clang) => run(Path::new(clang)),
            None => run(Path::new("clang-22")).or_else(|_| run(Path::new("clang"))),
        };
        output.map_err(|error| {
            Error::input(format!("cannot run clang: {error}; install it, or name it with --clang"))
        })
    }
}

/// A build's arguments, without its compiler and without the options that write files.
fn for_clang(words: Vec<String>) -> Vec<OsString> {
    const LAUNCHERS: [&str; 4] = ["ccache", "sccache", "distcc", "icecc"];
    const WITH_VALUE: [&str; 6] = ["-o", "-MF", "-MT", "-MQ", "-MJ", "--serialize-diagnostics"];
    const PREFIXES: [&str; 11] = [
        "-o",
        "-M",
        "-Wp,-M",
        "-save-temps",
        "--save-temps",
        "-ftime-trace",
        "-gsplit-dwarf",
        "-fsave-optimization-record",
        "-fstack-usage",
        "-ftest-coverage",
        "--coverage",
    ];
    let mut words =
        words.into_iter().skip_while(|word| LAUNCHERS.iter().any(|name| word.ends_with(name)));
    let mut arguments = Vec::new();
    if words.next().is_some_and(|compiler| compiler.contains("++")) {
        arguments.push("--driver-mode=g++".into());
    }
    while let Some(word) = words.next() {
        if WITH_VALUE.contains(&word.as_str()) {
            words.next();
        } else if !matches!(word.as_str(), "-S" | "-E" | "--")
            && !PREFIXES.iter().any(|prefix| word.starts_with(prefix))
        {
            arguments.push(word.into());
        }
    }
    arguments
}
