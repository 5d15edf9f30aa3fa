//! What a command does with each module.

use std::cell::Cell;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::analysis::{Analyzer, Database, Settings};
use crate::error::Result;
use crate::facts::Facts;
use crate::input::{Input, LoadOptions};
use crate::lang::{Program, RelationId};
use crate::llvm::Module;

/// A command's work on one module. It is sent to each worker, where `cli::worker` finds its
/// type by [`Task::NAME`]. Keep paths in it as `OsString`s, which need not be UTF-8.
pub trait Task: Serialize + DeserializeOwned {
    const NAME: &str;
    type Output: Serialize + DeserializeOwned;

    /// Prepares a worker, and gives the function that it calls for each module.
    /// The batch adds the module's name to that function's errors.
    fn start(self) -> Result<impl FnMut(&Job<'_>) -> Result<Self::Output>>;
}

/// The part of a task that makes an [`Analyzer`].
#[derive(Clone, Serialize, Deserialize)]
pub struct Analysis {
    pub program: Arc<Program>,
    pub wanted: Vec<RelationId>,
    pub settings: Settings,
}

impl Analysis {
    pub fn new(program: Program, wanted: Vec<RelationId>, settings: Settings) -> Self {
        Self { program: Arc::new(program), wanted, settings }
    }

    pub fn start(&self) -> Result<Analyzer> {
        Analyzer::new(self.program.clone(), &self.wanted, self.settings)
    }
}

/// One module, as a worker sees it.
pub struct Job<'a> {
    /// Its place among [`super::Batch::inputs`].
    pub index: usize,
    pub input: &'a Input,
    pub options: &'a LoadOptions,
    /// Whether the module is known not to define the function that `--function` names.
    pub(super) function_is_missing: Cell<bool>,
}

impl Job<'_> {
    pub fn module(&self) -> Result<Module> {
        self.input.module(self.options)
    }

    pub fn facts(&self, program: &Program, relations: &[String]) -> Result<Facts> {
        const FUNCTION: &str = "function";
        if self.options.function.is_none() || !self.input.offers(FUNCTION) {
            return self.input.facts(self.options, program, relations);
        }
        let mut relations = relations.to_vec();
        if !relations.iter().any(|relation| relation == FUNCTION) {
            relations.push(FUNCTION.into());
        }
        let facts = self.input.facts(self.options, program, &relations)?;
        self.function_is_missing
            .set(facts.tables.get(FUNCTION).is_none_or(|table| table.is_empty()));
        Ok(facts)
    }

    /// Loads the facts that `analyzer` needs, and evaluates it on them.
    pub fn evaluate(&self, analyzer: &mut Analyzer) -> Result<Database> {
        let facts = self.facts(analyzer.program(), analyzer.needed_facts())?;
        analyzer.evaluate(facts)
    }
}
