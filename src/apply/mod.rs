//! Carries out the edits that rules choose.
//!
//! A rewrite runs in rounds. Each round extracts fresh facts, evaluates the relations that the
//! rewrite reads, lets its driver make the edits they list, and verifies what changed.
//!
//! To add a rewrite, write its plan as rules and its driver as a [`Rewrite`], and list that in
//! [`REWRITES`]. A driver judges nothing: it reads rows from the [`Round`] and calls the
//! primitives of [`crate::llvm::Editor`].

mod claims;
mod fold;
mod interchange;
mod latch;
mod lcssa;
mod round;
mod sink;
mod summary;
mod trees;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

pub use round::Round;
pub use summary::{Note, Outcome, Summary};

use crate::analysis::{Analyzer, Settings};
use crate::error::{Error, ErrorKind, Result};
use crate::extract::{self, Request};
use crate::lang::Program;
use crate::llvm::{Function, Module};

/// Every rewrite, in the order in which the help lists them.
pub const REWRITES: &[&Rewrite] = &[
    &lcssa::REWRITE,
    &fold::REWRITE,
    &sink::REWRITE,
    &latch::REWRITE,
    &interchange::REWRITE,
    &claims::REWRITE,
];

pub const DEFAULT_MAX_ROUNDS: usize = 1000;

pub struct Rewrite {
    pub name: &'static str,
    /// One line for the help.
    pub about: &'static str,
    /// The library's relations that the driver reads.
    pub reads: &'static [&'static str],
    /// Makes one round's edits, and notes each edit and refusal.
    pub drive: for<'m> fn(&mut Round<'m, '_>) -> Result<()>,
    /// Whether to go on, in the functions that changed, until a round changes nothing.
    pub repeats: bool,
    /// Whether to repair SSA afterwards: the functions that changed are put in LCSSA form.
    pub restores_lcssa: bool,
}

impl Rewrite {
    pub fn named(name: &str) -> Result<&'static Self> {
        REWRITES.iter().copied().find(|rewrite| rewrite.name == name).ok_or_else(|| {
            let names: Vec<&str> = REWRITES.iter().map(|rewrite| rewrite.name).collect();
            Error::usage(format!("no rewrite `{name}`; there are {}", names.join(", ")))
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Options {
    pub settings: Settings,
    /// The one function to rewrite, spelled without its `@`.
    pub function: Option<String>,
    pub max_loop_depth: usize,
    /// The most rounds in which one rewrite may still find edits.
    pub max_rounds: usize,
    /// Whether to describe each edit and refusal, beside counting them.
    pub describe: bool,
}

/// Rewrites modules. It keeps its join plans from one to the next.
pub struct Applier {
    program: Arc<Program>,
    options: Options,
    analyzers: FxHashMap<&'static str, Analyzer>,
}

type Functions<'m> = FxHashSet<Function<'m>>;

impl Applier {
    pub fn new(program: Arc<Program>, options: Options) -> Self {
        Self { program, options, analyzers: FxHashMap::default() }
    }

    /// The analyzers that have run so far.
    pub fn analyzers(&mut self) -> impl Iterator<Item = &mut Analyzer> {
        self.analyzers.values_mut()
    }

    /// Runs the rewrites in order, on some of the defined functions or on all, and verifies the
    /// module. After an error, the module is fit only to be dropped.
    pub fn apply(
        &mut self,
        module: &mut Module,
        rewrites: &[&'static Rewrite],
        only: Option<&[usize]>,
    ) -> Result<Summary> {
        let mut summary = Summary::default();
        let chosen = only.map(|places| {
            let defined: Vec<_> = module.functions().filter(|it| it.is_defined()).collect();
            places.iter().filter_map(|&place| defined.get(place).copied()).collect()
        });
        for &rewrite in rewrites {
            let mut outcome = Outcome::new(rewrite.name);
            let changed = self.settle(module, rewrite, Option::clone(&chosen), &mut outcome)?;
            outcome.functions = changed.len();
            if rewrite.restores_lcssa && !changed.is_empty() {
                self.settle(module, &lcssa::REWRITE, Some(changed), &mut Outcome::new("lcssa"))?;
            }
            summary.outcomes.push(outcome);
        }
        if summary.outcomes.iter().any(|outcome| outcome.functions > 0) {
            module
                .verify()
                .map_err(|cause| Error::rules(format!("the edits leave invalid IR: {cause}")))?;
        }
        Ok(summary)
    }

    /// Runs a rewrite's rounds on some functions, or on all, and gives those that changed.
    fn settle<'m>(
        &mut self,
        module: &'m Module,
        rewrite: &'static Rewrite,
        mut pending: Option<Functions<'m>>,
        outcome: &mut Outcome,
    ) -> Result<Functions<'m>> {
        let mut all_changed = Functions::default();
        let mut memory = round::Memory::default();
        for round in 0.. {
            let changed = self.round(module, rewrite, pending.as_ref(), &mut memory, outcome)?;
            let Some(first) = module.functions().find(|function| changed.contains(function)) else {
                break;
            };
            if round == self.options.max_rounds {
                return Err(Error::input(format!(
                    "{} does not settle: {} still changes after the limit of {round} rounds; \
                     if no rule undoes another's edits, raise --max-rounds",
                    rewrite.name,
                    first.spelling(),
                )));
            }
            all_changed.extend(&changed);
            pending = Some(changed);
            if !rewrite.repeats {
                break;
            }
        }
        Ok(all_changed)
    }

    fn round<'m>(
        &mut self,
        module: &'m Module,
        rewrite: &'static Rewrite,
        only: Option<&Functions<'m>>,
        memory: &mut round::Memory<'m>,
        outcome: &mut Outcome,
    ) -> Result<Functions<'m>> {
        let Self { program, options, analyzers } = self;
        if !analyzers.contains_key(rewrite.name) {
            let is_read = |name: &&&str| !round::is_excused(program, name);
            let wanted = rewrite.reads.iter().filter(is_read).map(|&name| {
                program.library_relation(name).ok_or_else(|| {
                    Error::rules(format!("{} needs `{name}`, which the rules lack", rewrite.name))
                })
            });
            let wanted: Vec<_> = wanted.collect::<Result<_>>()?;
            analyzers
                .insert(rewrite.name, Analyzer::new(program.clone(), &wanted, options.settings)?);
        }
        let analyzer = analyzers.get_mut(rewrite.name).expect("inserted above");
        let request = Request {
            relations: analyzer.needed_facts(),
            function: options.function.as_deref(),
            max_loop_depth: options.max_loop_depth,
        };
        let is_pending = |function| only.is_none_or(|only| only.contains(&function));
        let (facts, values) = extract::extract_with_values(module, &request, is_pending)?;
        if let Some(name) = request.function
            && !values.iter().any(|value| value.as_block().is_some())
        {
            return Err(Error::usage(format!("the module defines no function named `{name}`")));
        }
        let database = analyzer.evaluate(facts)?;

        let impossible = |cause: &dyn std::fmt::Display| {
            Error::rules(format!("{}: the rules ask for an impossible edit: {cause}", rewrite.name))
        };
        let mut round = Round::new(module, program, &database, &values, memory, options.describe);
        (rewrite.drive)(&mut round).map_err(|error| match error.kind() {
            ErrorKind::Rules => impossible(&round.locate(error)),
            _ => error,
        })?;
        let changed = round.finish(outcome, rewrite.repeats);
        if let Some(broken) = module.functions().find(|f| changed.contains(f) && !f.is_valid()) {
            let cause = module.verify().err().unwrap_or_default();
            return Err(impossible(&format_args!(
                "{} would be invalid: {cause}",
                broken.spelling()
            )));
        }
        Ok(changed)
    }
}
