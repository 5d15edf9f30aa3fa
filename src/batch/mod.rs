//! Runs a task on many modules, in worker processes, and hands back its outputs in order.
//!
//! Damaged bitcode can crash LLVM's reader, so no module is loaded in the main process.

mod own_facts;
mod pool;
mod process;
mod profile;
mod progress;
mod protocol;
mod salvage;
mod shard;
mod task;
mod worker;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use own_facts::OwnFacts;
pub use process::Spare;
pub use profile::Profile;
pub use progress::Summary;
pub use protocol::{Service, serve};
pub use salvage::{LeftOut, salvage};
pub use task::{Analysis, Job, Task};

use crate::error::{Error, ErrorKind, Result};
use crate::input::{self, Found, Input, LoadOptions, Output};
use progress::Progress;
use shard::Shard;

/// How a batch runs.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct BatchOptions {
    /// How many modules to work on at once, and threads for a large one [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Take every Nth module; I runs from 1 to N, or from 0 to N-1
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub load: LoadOptions,
    #[command(flatten)]
    pub limits: Limits,
}

impl BatchOptions {
    pub fn cores(&self) -> NonZeroUsize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }
}

/// What one module may cost its worker.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, clap::Args)]
pub struct Limits {
    /// Give up on a module after this many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = Self::default().timeout, help_heading = "Limits")]
    #[arg(value_parser = positive)]
    pub timeout: f64,
    /// Give up on a module that needs more megabytes of memory than this
    #[arg(long, value_name = "MB", default_value_t = Self::default().max_memory, help_heading = "Limits")]
    pub max_memory: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { timeout: 600.0, max_memory: 16 << 10 }
    }
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&number| number > 0.0).ok_or("expected a number above 0")
}

/// The modules that a command works on.
pub struct Batch<'a> {
    found: Found,
    options: &'a BatchOptions,
}

impl<'a> Batch<'a> {
    /// The modules in `paths`, leaving out what the command writes.
    pub fn discover(paths: &[PathBuf], options: &'a BatchOptions, output: Output<'_>) -> Self {
        Self { found: input::discover(paths, &options.load, output), options }
    }

    pub fn of(input: Input, options: &'a BatchOptions) -> Self {
        Self { found: Found { inputs: vec![input], passed_over: 0 }, options }
    }

    /// The modules of all shards. [`Job::index`] points into them.
    pub fn inputs(&self) -> &[Input] {
        &self.found.inputs
    }

    /// Which shard this is, as `I/N`.
    pub fn shard(&self) -> Option<String> {
        self.options.shard.map(|shard| shard.to_string())
    }

    /// The indices of this shard's modules.
    pub fn selected(&self) -> Vec<usize> {
        let is_selected =
            |&index: &usize| self.options.shard.is_none_or(|shard| shard.holds(index));
        (0..self.inputs().len()).filter(is_selected).collect()
    }

    /// Whether no path led to anything that could be loaded, as after a typing mistake.
    pub fn is_void(&self) -> bool {
        self.inputs().iter().all(|input| input.fault().is_some())
    }

    /// Whether a run that finished this many modules has something to put in place of earlier
    /// output. One in which every module failed has not, but a shard that got none has.
    pub fn has_output(&self, finished: usize) -> bool {
        finished > 0 || self.selected().is_empty() && !self.is_void()
    }

    /// Runs `task` on each module and gives `accept` the outputs, in the modules' order.
    ///
    /// An input's error is printed and costs only that module. Any other error ends the batch.
    pub fn run<T: Task>(
        &self,
        task: &T,
        mut accept: impl FnMut(&Input, T::Output) -> Result<()>,
    ) -> Result<Summary> {
        let selected = self.selected();
        let progress = Progress::new(selected.len());
        let setup = protocol::Setup::new(task, self.options)?;
        let mut summary = Summary::new(self.found.passed_over);
        let mut function_is_missing = true;
        pool::run(&setup, self.inputs(), &selected, self.options.cores(), |input, reply| {
            function_is_missing &= reply.function_is_missing;
            progress.advance(|| {
                progress::print_llvm_output(&reply.llvm_output);
                match reply.output {
                    Ok(output) => {
                        summary.succeed(input, reply.left_out);
                        accept(input, protocol::decode(&output)?)
                    }
                    Err(error) if error.kind() == ErrorKind::Input => {
                        summary.fail(input, error);
                        Ok(())
                    }
                    Err(error) => Err(error),
                }
            })
        })?;
        match &self.options.load.function {
            Some(name) if function_is_missing && self.options.shard.is_none() => {
                Err(Error::usage(format!("no input defines a function named `{name}`")))
            }
            _ => Ok(summary),
        }
    }
}
