//! What a command does with each module.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::salvage::{LeftOut, salvage};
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
    /// Whether its output is of use without the functions that exceed `--max-rows`.
    const CAN_OMIT_FUNCTIONS: bool = true;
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
    /// The places of the defined functions to work on, once the whole has exceeded `--max-rows`.
    only: Option<Vec<usize>>,
    /// What has been loaded since then.
    loaded: RefCell<Loaded>,
}

#[derive(Default)]
struct Loaded {
    functions: Vec<String>,
    /// By the relations that were asked for.
    facts: FxHashMap<Vec<String>, Facts>,
}

impl<'a> Job<'a> {
    pub(super) fn new(index: usize, input: &'a Input, options: &'a LoadOptions) -> Self {
        let (function_is_missing, loaded) = Default::default();
        Self { index, input, options, function_is_missing, only: None, loaded }
    }

    /// Does a task's work, if need be without some functions.
    pub(super) fn run<T: Task>(
        &mut self,
        mut work: impl FnMut(&Job<'_>) -> Result<T::Output>,
    ) -> Result<(T::Output, Vec<LeftOut>)> {
        let can_omit = T::CAN_OMIT_FUNCTIONS && self.options.function.is_none();
        let failure = match work(self) {
            Err(error) if can_omit && error.row_limit().is_some() => error,
            outcome => return Ok((outcome?, Vec::new())),
        };
        // If the limit is passed with no function at all, none is to blame.
        self.only = Some(Vec::new());
        if work(self).is_err() {
            return Err(failure);
        }
        let functions = std::mem::take(&mut self.loaded.get_mut().functions);
        salvage(failure, &functions, |places| {
            self.only = Some(places.into());
            work(self)
        })
    }

    /// The places among the module's defined functions of those to work on, unless it is all.
    pub fn only(&self) -> Option<&[usize]> {
        self.only.as_deref()
    }

    pub fn module(&self) -> Result<Module> {
        let module = self.input.module(self.options)?;
        if self.only.is_some() {
            let defined = module.functions().filter(|function| function.is_defined());
            self.loaded.borrow_mut().functions = defined.map(|it| it.spelling()).collect();
        }
        Ok(module)
    }

    pub fn facts(&self, program: &Program, relations: &[String]) -> Result<Facts> {
        let Some(places) = &self.only else { return self.all_facts(program, relations) };
        let loaded = &mut *self.loaded.borrow_mut();
        if !loaded.facts.contains_key(relations) {
            let facts = self.all_facts(program, relations)?;
            loaded.functions = facts.function_names();
            loaded.facts.insert(relations.into(), facts);
        }
        Ok(loaded.facts[relations].about_places(places))
    }

    fn all_facts(&self, program: &Program, relations: &[String]) -> Result<Facts> {
        const FUNCTION: &str = "function";
        if self.options.function.is_none() || !self.input.offers()(FUNCTION) {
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

    /// The facts that `analyzer` needs, and those that it can use and the input has.
    pub fn wanted_facts(&self, analyzer: &Analyzer) -> Vec<String> {
        analyzer.wanted_facts(self.input.offers())
    }

    /// Loads those, and evaluates it on them.
    pub fn evaluate(&self, analyzer: &mut Analyzer) -> Result<Database> {
        let facts = self.facts(analyzer.program(), &self.wanted_facts(analyzer))?;
        analyzer.evaluate(facts)
    }
}
