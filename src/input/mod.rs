//! Finds the modules in whatever the user names, and loads them.

mod clang;
mod container;
mod discover;
mod format;
mod output;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub use discover::{Found, discover, single};
pub use format::is_source;
pub use output::{Output, would_be_lost};

use crate::error::{Error, Result};
use crate::facts::Facts;
use crate::lang::Program;
use crate::llvm::Module;
use crate::text::printable_bytes;
use crate::{dump, extract};

const DEFAULT_MAX_MODULE_SIZE: u64 = 2048;
const DEFAULT_MAX_LOOP_DEPTH: usize = 2000;

/// How inputs become modules and facts.
#[derive(Clone, Debug, Serialize, Deserialize, clap::Args)]
pub struct LoadOptions {
    /// LLVM passes to run first, as for `opt -passes`, such as `mem2reg`
    #[arg(long, value_name = "PIPELINE")]
    pub passes: Option<String>,
    /// Look only at this function, named as in the IR or as in C++ or Rust: `Bag::total`
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// The compiler for C and C++ inputs [default: clang-22, or else clang]
    #[arg(long, value_name = "PROGRAM", help_heading = "C and C++ inputs")]
    pub clang: Option<OsString>,
    /// One more argument for clang, such as `-O2` or `-Iinclude`; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, help_heading = "C and C++ inputs")]
    pub clang_arg: Vec<OsString>,
    /// Inline and clean up as -O2 does, but neither unroll nor vectorize
    #[arg(long, help_heading = "C and C++ inputs")]
    pub inlined: bool,
    /// Refuse a module of more megabytes than this
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_MAX_MODULE_SIZE, help_heading = "Limits")]
    pub max_module_size: u64,
    /// Refuse a module whose loops nest deeper than this
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_LOOP_DEPTH, help_heading = "Limits")]
    pub max_loop_depth: usize,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            passes: None,
            function: None,
            clang: None,
            clang_arg: Vec::new(),
            inlined: false,
            max_module_size: DEFAULT_MAX_MODULE_SIZE,
            max_loop_depth: DEFAULT_MAX_LOOP_DEPTH,
        }
    }
}

impl LoadOptions {
    fn check_size(&self, bytes: u64) -> Result<()> {
        if bytes <= self.max_module_size.saturating_mul(1 << 20) {
            return Ok(());
        }
        let limit = self.max_module_size;
        Err(Error::input(format!("the module is over {limit} MB; raise --max-module-size")))
    }
}

/// One module, not yet loaded. Its methods run in this process, and their errors do not name it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    /// Printable: its path, or `archive(member)`.
    pub name: String,
    origin: Origin,
}

/// Paths are `OsString`s, because serde refuses a `PathBuf` that is not UTF-8.
#[derive(Clone, Debug, Serialize, Deserialize)]
enum Origin {
    File {
        path: OsString,
        bytes: Range<u64>,
    },
    Memory(Vec<u8>),
    Dump(OsString),
    Source(clang::Compilation),
    /// Reported in its turn, like any other input that fails.
    Unusable(Error),
}

impl Input {
    /// A folder of `.facts` files, or packed facts or their folder.
    pub fn dump(folder: &Path) -> Self {
        Self { name: name_of(folder), origin: Origin::Dump(folder.into()) }
    }

    /// The folder or the packed file, if this is a dump.
    pub fn dump_folder(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Dump(folder) => Some(Path::new(folder)),
            _ => None,
        }
    }

    /// Why this is no module, where that is known without loading it.
    pub fn fault(&self) -> Option<&Error> {
        match &self.origin {
            Origin::Unusable(error) => Some(error),
            _ => None,
        }
    }

    /// Tells whether [`Self::facts`] can give a relation. Only a dump can lack one.
    pub fn offers(&self) -> impl Fn(&str) -> bool {
        let holds = self.dump_folder().map(dump::holds);
        move |relation| holds.as_ref().is_none_or(|holds| holds(relation))
    }

    /// The verified module, after `--passes`.
    pub fn module(&self, options: &LoadOptions) -> Result<Module> {
        let mut module = match &self.origin {
            Origin::File { path, bytes } => {
                options.check_size(bytes.end - bytes.start)?;
                Module::parse(&read_range(Path::new(path), bytes).map_err(unreadable)?, &self.name)?
            }
            Origin::Memory(bytes) => Module::parse(bytes, &self.name)?,
            Origin::Source(compilation) => {
                let mut module = compilation.module(options, &self.name)?;
                // Unoptimised code has no phis.
                module.run_passes("mem2reg")?;
                module
            }
            Origin::Dump(_) => return Err(Error::input("this needs IR, and a dump holds none")),
            Origin::Unusable(error) => return Err(error.clone()),
        };
        if let Some(pipeline) = &options.passes {
            module.run_passes(pipeline)?;
        }
        Ok(module)
    }

    /// The named input relations of `program`, extracted or read from a dump.
    pub fn facts(
        &self,
        options: &LoadOptions,
        program: &Program,
        relations: &[String],
    ) -> Result<Facts> {
        let function = options.function.as_deref();
        match self.dump_folder() {
            Some(folder) if options.passes.is_none() => {
                let inputs: Vec<_> = program.inputs().collect();
                // The library's come first, and a program may declare one again.
                let declared = |name: &String| inputs.iter().copied().find(|it| it.name == *name);
                dump::read(
                    folder,
                    program,
                    &relations.iter().filter_map(declared).collect::<Vec<_>>(),
                    function,
                )
            }
            Some(_) => Err(Error::input("--passes needs IR, and a dump holds none")),
            None => {
                let max_loop_depth = options.max_loop_depth;
                let request = extract::Request { relations, function, max_loop_depth };
                let module = self.module(options)?;
                let facts = extract::extract(&module, &request)?;
                if let Some(pool) = facts.symbols.is_large().then(crate::engine::pool).flatten() {
                    pool.spawn(module.into_disposal());
                }
                Ok(facts)
            }
        }
    }
}

fn name_of(path: &Path) -> String {
    printable_bytes(path.as_os_str().as_encoded_bytes())
}

fn unreadable(error: io::Error) -> Error {
    Error::input(format!("cannot read it: {error}"))
}

fn read_range(path: &Path, range: &Range<u64>) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(range.start))?;
    let mut bytes = Vec::with_capacity((range.end - range.start) as usize);
    file.take(range.end - range.start).read_to_end(&mut bytes)?;
    Ok(bytes)
}
