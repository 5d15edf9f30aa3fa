//! A batch's facts, kept in memory so that edited rules need not wait for LLVM again.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::analysis::Analyzer;
use crate::batch::{Analysis, Batch, Job, LeftOut, OwnFacts, Task, salvage};
use crate::error::Result;
use crate::facts::Facts;
use crate::input::Input;
use crate::lang::{Column, Kind, Program, RelationId};

/// Facts that are large or computed, and so are loaded only once a rule needs them.
const ON_DEMAND: [&str; 4] = ["instruction_text", "variable_name", "reaches", "dominates"];
const CHECK_EVERY: Duration = Duration::from_millis(200);

#[derive(Serialize, Deserialize)]
pub struct FactsTask {
    /// It wants the facts to load.
    analysis: Analysis,
    own_facts: OwnFacts,
}

impl Task for FactsTask {
    const NAME: &str = "resident";
    type Output = Facts;

    fn start(self) -> Result<impl FnMut(&Job<'_>) -> Result<Facts>> {
        let analyzer = self.analysis.start()?;
        Ok(move |job: &Job<'_>| self.own_facts.load(job, &analyzer))
    }
}

#[derive(Default)]
pub struct Resident {
    /// Facts cannot be shared between threads, but each module is only ever one thread's.
    modules: Vec<(Input, Mutex<Facts>)>,
    /// The declarations by which they were read.
    signatures: Vec<String>,
}

fn signatures(analyzer: &Analyzer) -> Vec<String> {
    let relations = &analyzer.program().relations;
    let stored = analyzer.inputs().iter().map(|&id| &relations[id]).filter(|it| !it.in_library);
    let signatures = stored.map(|it| {
        let has_records = it.columns.iter().any(|column| matches!(column.kind, Kind::Record(_)));
        let fields = analyzer.program().records.iter().flatten().filter(|_| has_records);
        let branches: Vec<_> = fields.map(|it| (&it.tag, Column::list(&it.fields))).collect();
        format!("{} {:?} {branches:?}", it.signature(), it.input_file)
    });
    signatures.chain(analyzer.needed_facts().iter().cloned()).collect()
}

fn usual_facts(program: &Program) -> impl Iterator<Item = RelationId> {
    let relations = program.relations.iter().enumerate();
    relations
        .filter(|(_, it)| it.in_library && it.is_input && !ON_DEMAND.contains(&&*it.name))
        .map(|(id, _)| id)
}

impl Resident {
    /// Loads the batch, unless all that `analysis` needs is here already.
    pub fn provide(
        &mut self,
        batch: &Batch<'_>,
        analysis: &Analysis,
        own_facts: &OwnFacts,
    ) -> Result<()> {
        let needed = signatures(&analysis.start()?);
        if !self.modules.is_empty() && needed.iter().all(|it| self.signatures.contains(it)) {
            return Ok(());
        }
        let mut analysis = analysis.clone();
        // The next edit may need any fact. A dump, though, may hold only some.
        if batch.inputs().iter().all(|input| input.dump_folder().is_none()) {
            analysis.wanted.extend(usual_facts(&analysis.program));
        }
        *self = Self { modules: Vec::new(), signatures: signatures(&analysis.start()?) };
        let task = FactsTask { analysis, own_facts: own_facts.clone() };
        let summary = batch.run(&task, |input, facts| {
            self.modules.push((input.clone(), facts.into()));
            Ok(())
        })?;
        summary.finish();
        Ok(())
    }

    pub fn module_count(&self) -> usize {
        self.modules.len()
    }

    /// Runs `evaluate` on a copy of each module's facts, on `jobs` threads, and gives `accept`
    /// the outcomes in the modules' order. An error from `accept` ends the run, and so does one
    /// from `check`, which is called a few times a second.
    pub fn evaluate<T: Send>(
        &self,
        analysis: &Analysis,
        jobs: NonZeroUsize,
        evaluate: impl Fn(&mut Analyzer, usize, &Input, Facts) -> Result<T> + Sync,
        mut accept: impl FnMut(&Input, Result<(T, Vec<LeftOut>)>) -> Result<()>,
        check: impl Fn() -> Result<()>,
    ) -> Result<()> {
        let (next, cancelled) = (AtomicUsize::new(0), Arc::new(AtomicBool::new(false)));
        let work = |outcomes: mpsc::Sender<_>| -> Result<()> {
            let mut analyzer = analysis.start()?;
            analyzer.cancelled = cancelled.clone();
            loop {
                let turn = next.fetch_add(1, Ordering::Relaxed);
                let Some((input, facts)) = self.modules.get(turn) else { return Ok(()) };
                let facts = facts.lock().unwrap_or_else(PoisonError::into_inner);
                let whole = copy(&facts, &analyzer);
                let mut attempt = |facts| evaluate(&mut analyzer, turn, input, facts);
                let outcome =
                    attempt(whole).map(|output| (output, Vec::new())).or_else(|failure| {
                        salvage(failure, &facts.function_names(), |places| {
                            attempt(facts.about_places(places))
                        })
                    });
                if outcomes.send((turn, outcome)).is_err() {
                    return Ok(());
                }
            }
        };
        let mut gather = |outcomes: mpsc::Receiver<_>| {
            let (mut early, mut turn, mut checked) = (BTreeMap::new(), 0, Instant::now());
            loop {
                match outcomes.recv_timeout(CHECK_EVERY) {
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                    received => early.extend(received.ok()),
                }
                while let Some(outcome) = early.remove(&turn) {
                    accept(&self.modules[turn].0, outcome)?;
                    turn += 1;
                }
                if checked.elapsed() >= CHECK_EVERY {
                    check()?;
                    checked = Instant::now();
                }
            }
        };
        thread::scope(|scope| {
            let (sender, outcomes) = mpsc::channel();
            for sender in std::iter::repeat_n(sender, jobs.get().min(self.modules.len())) {
                // `provide` has shown that the analysis starts.
                scope.spawn(|| work(sender));
            }
            gather(outcomes).inspect_err(|_| cancelled.store(true, Ordering::Relaxed))
        })
    }
}

/// Only the tables that the analyzer reads.
fn copy(facts: &Facts, analyzer: &Analyzer) -> Facts {
    let relations = &analyzer.program().relations;
    let wanted = analyzer.wanted_facts(|_| true);
    let is_read = |name: &String| {
        wanted.contains(name) || analyzer.inputs().iter().any(|&id| relations[id].name == *name)
    };
    let tables = facts.tables.iter().filter(|(name, _)| is_read(name));
    Facts {
        graph: None,
        symbols: facts.symbols.clone(),
        tables: tables.map(|(name, table)| (name.clone(), table.clone())).collect(),
    }
}
