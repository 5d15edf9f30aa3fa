//! Compares two builds of one program, loop by loop.

mod changes;
mod likeness;
mod matching;

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

pub use changes::{Answers, Change};
pub use matching::pair_up;

use crate::analysis::Database;
use crate::batch::{Analysis, Job, Task};
use crate::demangle::plain_paths;
use crate::error::Result;
use crate::facts::Cell;
use crate::lang::{Program, RelationId, rewrites};
use crate::report::Results;
use crate::report::model::ModuleReport;
use likeness::Traits;

/// The rewrites that are tried on each loop. `interchange` is among the library's own results.
pub const REWRITES: [&str; 6] =
    ["hoist", "drop-checks", "exit-values", "version", "distribute", "vectorize-compress"];

/// What is kept of a loop, to find it in the other build and to compare it there.
#[derive(Serialize, Deserialize)]
pub struct Digest {
    pub module: String,
    /// Demangled, and so without a hash.
    pub function: String,
    /// The same, without parameters.
    path: String,
    pub header: String,
    /// A file, a line and a column.
    pub place: Option<(String, usize, usize)>,
    pub text: Option<String>,
    pub answers: Answers,
    traits: Traits,
}

#[derive(Serialize, Deserialize)]
pub struct DigestTask {
    /// It wants [`relations`].
    pub analysis: Analysis,
    /// Each rewrite's name, and an analysis that wants its [`notes`].
    pub rewrites: Vec<(String, Analysis)>,
}

pub fn relations(program: &Program) -> Vec<RelationId> {
    let own = ["instruction", "operand", "latch", "exit_edge"];
    let own = own.into_iter().filter_map(|name| program.library_relation(name));
    ModuleReport::relations(program).into_iter().chain(own).collect()
}

/// The relations in which a rewrite says what it does.
pub fn notes(rewrite: &Program) -> Vec<RelationId> {
    let is_note = |&id: &RelationId| rewrite.relations[id].name == "rewrite_note";
    rewrites::parts(rewrite).into_iter().filter(is_note).collect()
}

impl Task for DigestTask {
    const NAME: &str = "digest";
    type Output = Vec<Digest>;

    fn start(self) -> Result<impl FnMut(&Job<'_>) -> Result<Vec<Digest>>> {
        let mut analyzer = self.analysis.start()?;
        let rewriters = self.rewrites.iter().map(|(_, analysis)| analysis.start());
        let mut rewriters: Vec<_> = rewriters.collect::<Result<_>>()?;
        Ok(move |job: &Job<'_>| {
            let all = rewriters.iter().chain([&analyzer]);
            let needed: BTreeSet<String> = all.flat_map(|it| job.wanted_facts(it)).collect();
            let facts = job.facts(analyzer.program(), &Vec::from_iter(needed))?;
            let mut rewritten = Vec::new();
            for (rewriter, (name, analysis)) in rewriters.iter_mut().zip(&self.rewrites) {
                let database = rewriter.evaluate(facts.clone())?;
                rewritten
                    .extend(noted(&database, &analysis.wanted).map(|leaves| (&**name, leaves)));
            }
            let database = analyzer.evaluate(facts)?;
            Ok(digests(
                &job.input.name,
                Results { program: analyzer.program(), database: &database },
                &rewritten,
            ))
        })
    }
}

/// The entities of each note. Those are the same cells in every evaluation of the same facts.
fn noted(database: &Database, notes: &[RelationId]) -> impl Iterator<Item = Vec<Cell>> {
    let symbols = database.symbols();
    let rows = notes.iter().flat_map(|&note| database.rows(note)).flatten();
    rows.map(|&note| {
        symbols.records.leaves(note).filter(|&it| symbols.function_of(it).is_some()).collect()
    })
}

fn digests(module: &str, results: Results<'_>, rewritten: &[(&str, Vec<Cell>)]) -> Vec<Digest> {
    let report = ModuleReport::gather(results);
    let homes: FxHashMap<Cell, Cell> =
        results.named("innermost_loop").map(<(_, _)>::from).collect();
    let mut rewrites = FxHashMap::<Cell, BTreeSet<String>>::default();
    for (name, entities) in rewritten {
        if let Some(&header) = entities.iter().find_map(|entity| homes.get(entity)) {
            rewrites.entry(header).or_default().insert((*name).into());
        }
    }
    let exits: FxHashSet<_> =
        results.named("exit_edge").map(|[from, _, header]| [from, header]).collect();
    let latches = results.named("latch").filter(|latch| exits.contains(latch));
    let rotated: FxHashSet<Cell> = latches.map(|[_, header]| header).collect();
    let mut traits = Traits::of_loops(results, &report, &homes);
    let mut digests = Vec::new();
    for function in &report.functions {
        let name = function.demangled.as_ref().unwrap_or(&function.name);
        // LLVM numbers a copy of a function, or a static one that linking has renamed.
        let path = plain_paths(&function.name).into_iter().next();
        let path = path.unwrap_or_else(|| name.split('.').next().unwrap_or(name).into());
        digests.extend(function.loops.iter().map(|it| {
            let rewrites = rewrites.remove(&it.entity).unwrap_or_default();
            Digest {
                module: module.into(),
                function: name.clone(),
                path: path.clone(),
                header: it.header.clone(),
                place: it.location.as_ref().map(|at| (at.file.clone(), at.line, at.column)),
                text: it.location.as_ref().and_then(|at| at.text.clone()),
                answers: Answers::new(it, rotated.contains(&it.entity), rewrites),
                traits: traits.remove(&it.entity).unwrap_or_default(),
            }
        }));
    }
    digests
}
