//! Carries out the edits that rules derive. It knows the vocabulary of `rules/edits/`, and no
//! rewrite. Each round extracts fresh facts, derives the edits, makes them, and verifies them.

mod flow;
mod make;
mod place;
mod plan;
mod records;
mod round;
mod sources;
mod summary;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

pub use summary::{Outcome, Summary};

use crate::analysis::{Analyzer, Settings};
use crate::error::{Error, Result};
use crate::extract::{Request, extract_with_values};
use crate::facts::{Cell, Table};
use crate::lang::rewrites;
use crate::library::Rewrite;
use crate::llvm::{Editor, Function, Module, Value};
use plan::Plan;
use round::Round;
use sources::Sources;

pub const DEFAULT_MAX_ROUNDS: usize = 1000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Options {
    pub settings: Settings,
    /// The name of the functions to rewrite, as `--function` takes it.
    pub function: Option<String>,
    pub max_loop_depth: usize,
    /// The most rounds in which one rewrite may still find edits.
    pub max_rounds: usize,
    /// Whether to describe each edit and refusal, beside counting them.
    pub describe: bool,
}

/// One rewrite, ready for any number of modules. It keeps its join plans from one to the next.
pub struct Applier {
    rewrite: Rewrite,
    options: Options,
    pub analyzer: Analyzer,
}

type Functions<'m> = FxHashSet<Function<'m>>;

/// One rewrite's way through one module.
#[derive(Default)]
struct Progress<'m> {
    /// The functions that get the next round.
    pending: Functions<'m>,
    changed: Functions<'m>,
    remembered: FxHashMap<Value<'m>, i64>,
    outcome: Outcome,
}

/// Runs rewrites in order, on some of the defined functions or on all, and verifies the module.
/// After an error, the module is fit only to be dropped.
pub fn apply(module: &mut Module, all: &mut [Applier], only: Option<&[usize]>) -> Result<Summary> {
    let only = only.map(FxHashSet::from_iter);
    let defined = module.functions().filter(|it| it.is_defined()).zip(0..);
    let chosen = defined.filter(|(_, at)| only.as_ref().is_none_or(|only| only.contains(at)));
    let chosen: Functions<'_> = chosen.map(|(function, _)| function).collect();
    let (mut summary, mut changed) = (Summary::default(), Functions::default());
    for applier in all {
        if !applier.rewrite.is_follower {
            let progress = applier.settle(module, chosen.clone())?;
            let (rewrite, functions) = (applier.rewrite.name.clone(), progress.changed.len());
            summary.outcomes.push(Outcome { rewrite, functions, ..progress.outcome });
            changed = progress.changed;
        } else if !changed.is_empty() {
            applier.settle(module, changed.clone())?;
        }
    }
    let invalid = |cause| Error::input(format!("the edits leave invalid IR: {cause}"));
    module.verify().map(|()| summary).map_err(invalid)
}

impl Applier {
    pub fn new(rewrite: Rewrite, options: &Options) -> Result<Self> {
        let parts = rewrites::parts(&rewrite.program);
        let analyzer = Analyzer::new(rewrite.program.clone(), &parts, options.settings)?;
        Ok(Self { rewrite, options: options.clone(), analyzer })
    }

    fn settle<'m>(&mut self, module: &'m Module, pending: Functions<'m>) -> Result<Progress<'m>> {
        let mut progress = Progress { pending, ..Progress::default() };
        for round in 0.. {
            let repeats = self.round(module, &mut progress)?;
            let Some(first) = module.functions().find(|it| progress.pending.contains(it)) else {
                break;
            };
            if round == self.options.max_rounds {
                let (name, first) = (&self.rewrite.name, first.spelling());
                return Err(Error::input(format!(
                    "{name} does not settle: {first} still changes after the limit of {round} \
                     rounds; if no rule undoes another's edits, raise --max-rounds"
                )));
            }
            progress.changed.extend(&progress.pending);
            if !repeats {
                break;
            }
        }
        Ok(progress)
    }

    /// Leaves the functions that changed pending, and tells whether the rewrite repeats.
    fn round<'m>(&mut self, module: &'m Module, progress: &mut Progress<'m>) -> Result<bool> {
        let Progress { pending, remembered, outcome, .. } = progress;
        let Self { rewrite: Rewrite { program, .. }, options, analyzer } = self;
        let (function, max_loop_depth) = (options.function.as_deref(), options.max_loop_depth);
        let relations = &analyzer.wanted_facts(|_| true);
        let request = Request { relations, function, max_loop_depth };
        let (mut facts, entities) =
            extract_with_values(module, &request, |it| pending.contains(&it))?;
        if let Some(name) = function.filter(|_| entities.iter().all(|it| it.as_block().is_none())) {
            return Err(Error::usage(format!("the module defines no function named `{name}`")));
        }
        let known = (0..).zip(&entities).filter_map(|(at, it)| Some((at, *remembered.get(it)?)));
        let rows = known.map(|(at, number)| [Cell::entity(at), facts.symbols.number(number)]);
        let given = rewrites::remembered(program).zip(Some(Table::from_rows(rows.collect())));
        let database = analyzer.evaluate_given(facts, given)?;

        let (plan, entities) = (&Plan::read(program, &database), &entities);
        let (editor, (at, idle, names, flow, suspects)) = (Editor::new(module), Default::default());
        let mut round = Round { module, editor, plan, entities, at, idle, names, flow, suspects };
        let mut sources = Sources::default();
        if module.is_lent() {
            for home in plan.functions(|row| row.verb != "refusal") {
                round
                    .entity(home)?
                    .as_function()
                    .into_iter()
                    .for_each(|it| module.announce_change(it));
            }
            if options.describe {
                sources = Sources::new(plan, entities);
            }
        } else if options.describe {
            sources = Sources::beside_names(plan);
        }
        if let Err(cause) = round.run(remembered) {
            return Err(Error::input(format!("impossible edit {}: {cause}", plan.cite(round.at))));
        }
        outcome.add(&round, options.describe.then_some(&sources));
        pending.clone_from(round.editor.changed());
        Ok(plan.repeats())
    }
}
