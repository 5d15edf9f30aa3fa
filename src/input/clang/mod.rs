//! Compiles C and C++ with the user's clang. No shell is involved, and no file is written.
//!
//! Clang's driver says what a command means, as a job for its frontend, and only that job runs.

mod database;
mod frontend;

use std::ffi::OsString;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde::{Deserialize, Serialize};

pub use database::compilations;
use frontend::Frontend;

use super::LoadOptions;
use crate::error::{Error, Result};
use crate::llvm::Module;

/// Has the driver print its jobs, which keep the source's lines and variables.
const ASK_DRIVER: [&str; 5] = ["-###", "-c", "-g", "-fno-lto", "-w"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Compilation {
    directory: OsString,
    file: OsString,
    /// What precedes `gcc` or the like in the compiler's name, which may be its target.
    prefix: Option<String>,
    arguments: Vec<OsString>,
    /// The variables that the command sets, or unsets.
    environment: Vec<(String, Option<String>)>,
}

impl Compilation {
    pub fn of_file(path: &Path) -> Self {
        // Clang would take `-x.c` for an option, and `@x.c` for a file of them.
        let is_ambiguous = matches!(path.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
        let file =
            OsString::from(if is_ambiguous { Path::new(".").join(path) } else { path.into() });
        Self { directory: ".".into(), arguments: vec![file.clone()], file, ..Self::default() }
    }

    /// The module, with the functions that its file defines and never uses.
    pub fn module(&self, options: &LoadOptions, name: &str) -> Result<Module> {
        let mut frontend = self.frontend(options)?;
        if options.inlined {
            frontend.optimise_keeping_loops();
        }
        let compile = |arguments: Vec<OsString>, input: &[u8]| {
            let bitcode = succeeded(self.clang(options, &arguments, input)?)?.stdout;
            options.check_size(bitcode.len() as u64)?;
            Module::parse(&bitcode, name)
        };
        // An unused function in a header may fail to compile, where the build itself would not.
        if let Ok(mut everything) = compile(frontend.emit_every_function(), &[]) {
            let unused = everything.pin_unused_functions()?;
            if !unused.is_empty() {
                let mut module = compile(frontend.optimise_input(), &everything.bitcode())?;
                module.unpin(&unused);
                return Ok(module);
            }
        }
        compile(frontend.emit_bitcode(), &[])
    }

    /// The source and all that it includes, as far as clang can tell.
    pub fn files_read(&self, options: &LoadOptions) -> Vec<PathBuf> {
        let listed =
            self.frontend(options).and_then(|it| self.clang(options, &it.list_files(), &[]));
        let files = listed.map_or(Vec::new(), |output| frontend::listed_files(&output.stdout));
        let located = files.iter().map(|file| Path::new(&self.directory).join(file));
        located.chain([self.file.clone().into()]).collect()
    }

    /// Whether the driver takes the file for C or C++. Where it fails, loading will say why.
    fn is_c_or_cxx(&self, options: &LoadOptions) -> bool {
        self.ask_driver(options).map_or(true, |job| job.is_some_and(|job| job.is_c_or_cxx()))
    }

    fn frontend(&self, options: &LoadOptions) -> Result<Frontend> {
        self.ask_driver(options)?.ok_or_else(|| Error::input("its command compiles nothing"))
    }

    fn ask_driver(&self, options: &LoadOptions) -> Result<Option<Frontend>> {
        let mut arguments: Vec<_> = self.target(options).into_iter().collect();
        arguments.extend_from_slice(&self.arguments);
        let end = arguments.iter().position(|word| word == "--").unwrap_or(arguments.len());
        let ours = options.clang_arg.iter().cloned().chain(ASK_DRIVER.map(OsString::from));
        arguments.splice(end..end, ours);
        loop {
            let output = self.clang(options, &arguments, &[])?;
            let complaints = String::from_utf8_lossy(&output.stderr);
            // A build for GCC may use options that clang lacks.
            let rejected: Vec<OsString> = (complaints.lines())
                .filter_map(|line| line.split_once("error: unknown argument")?.1.split('\'').nth(1))
                .map(OsString::from)
                .collect();
            if !arguments.iter().any(|word| rejected.contains(word)) {
                let jobs = succeeded(output)?.stderr;
                return Ok(Frontend::among(&jobs, self.directory.as_ref(), self.file.as_ref()));
            }
            arguments.retain(|word| !rejected.contains(word));
        }
    }

    /// The option for the target in the compiler's name. A prefix of several words is one even
    /// if clang lacks it, which is then an error. One word may be `avr`, or just `musl`.
    fn target(&self, options: &LoadOptions) -> Option<OsString> {
        let prefix = self.prefix.as_ref()?;
        let option = format!("--target={prefix}");
        let trial = [&option, "-E", "-xc", "-"].map(OsString::from);
        let is_known = || self.clang(options, &trial, &[]).is_ok_and(|it| it.status.success());
        (prefix.contains('-') || is_known()).then(|| option.into())
    }

    fn clang(&self, options: &LoadOptions, arguments: &[OsString], input: &[u8]) -> Result<Output> {
        if !Path::new(&self.directory).is_dir() {
            let directory = self.directory.display();
            return Err(Error::input(format!("its build folder {directory} does not exist")));
        }
        let run = |clang: &Path| {
            // A relative path to the compiler starts from here, not from the build folder.
            let is_path = clang.components().count() > 1;
            let mut command =
                Command::new(if is_path { std::path::absolute(clang)? } else { clang.to_owned() });
            for (name, value) in &self.environment {
                match value {
                    Some(value) => command.env(name, value),
                    None => command.env_remove(name),
                };
            }
            command.current_dir(&self.directory).args(arguments).stdin(as_stream(input)?).output()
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

fn as_stream(input: &[u8]) -> io::Result<Stdio> {
    if input.is_empty() {
        return Ok(Stdio::null());
    }
    let mut file = tempfile::tempfile()?;
    file.write_all(input)?;
    file.rewind()?;
    Ok(file.into())
}

fn succeeded(output: Output) -> Result<Output> {
    if output.status.success() {
        return Ok(output);
    }
    let complaints = String::from_utf8_lossy(&output.stderr);
    let first: Vec<&str> =
        complaints.lines().filter(|line| !frontend::is_listing(line)).take(12).collect();
    Err(Error::input(format!("clang failed ({})\n{}", output.status, first.join("\n"))))
}
