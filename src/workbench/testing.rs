//! Checks one module's expectations, and the invariants.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::coverage;
use super::expectations::{Claim, Expectation, Scope};
use super::pattern::{Pattern, entities_spelled, is_spelled};
use super::rows::SpelledRow;
use crate::analysis::Settings;
use crate::batch::{Analysis, Job, Profile, Task};
use crate::error::Result;
use crate::facts::Cell;
use crate::lang::{self, Program, RelationId};
use crate::report::source::base_name;
use crate::report::{Results, ordered_rows};

#[derive(Serialize, Deserialize)]
pub struct TestTask {
    analysis: Analysis,
    /// By the input's name.
    expectations: HashMap<String, Vec<Expectation>>,
}

#[derive(Serialize, Deserialize)]
pub enum Failure {
    /// With the rows that contradict it, or that come closest to it.
    Unmet(Expectation, Vec<SpelledRow>),
    /// It names a value that its function lacks, so it says nothing.
    UnknownName(Expectation, String),
    Invariant(RelationId, SpelledRow),
}

impl TestTask {
    pub fn new(
        program: Program,
        expectations: HashMap<String, Vec<Expectation>>,
        settings: Settings,
        has_coverage: bool,
    ) -> Self {
        let mut wanted: Vec<_> =
            expectations.values().flatten().map(|it| it.pattern.relation).collect();
        wanted.extend(invariants(&program));
        wanted.extend(coverage::relations(&program).filter(|_| has_coverage));
        let settings = Settings { profile: settings.profile || has_coverage, ..settings };
        // Every value and block is then known by name, whatever the expectations are about.
        wanted.extend(
            ["function", "instruction", "argument"]
                .iter()
                .filter_map(|it| program.library_relation(it)),
        );
        wanted.sort_unstable();
        wanted.dedup();
        Self { analysis: Analysis::new(program, wanted, settings), expectations }
    }
}

fn invariants(program: &Program) -> impl Iterator<Item = RelationId> {
    (0..program.relations.len()).filter(|&relation| program.is_invariant(relation))
}

impl Task for TestTask {
    const NAME: &str = "test";
    /// How many expectations were checked, what failed, and what each rule derived.
    type Output = (usize, Vec<Failure>, Profile);

    fn start(self) -> Result<impl FnMut(&Job<'_>) -> Result<Self::Output>> {
        let mut analyzer = self.analysis.start()?;
        Ok(move |job: &Job<'_>| {
            let database = job.evaluate(&mut analyzer)?;
            let profile = Profile::take(&mut analyzer, self.analysis.settings.profile);
            let results = Results { program: analyzer.program(), database: &database };
            let loaded: HashMap<String, Cell> = results
                .named("function")
                .map(|[it]| (results.function_name(Some(it)), it))
                .collect();
            let (mut checked, mut failures) = (0, Vec::new());
            for expectation in self.expectations.get(&job.input.name).into_iter().flatten() {
                let functions = match &expectation.scope {
                    Scope::Module => None,
                    Scope::Function(name) => Some(Vec::from_iter(loaded.get(name).copied())),
                    Scope::Line => functions_at(results, &job.input.name, expectation.line),
                };
                if job.options.function.is_none()
                    || functions.as_ref().is_some_and(|it| !it.is_empty())
                {
                    checked += 1;
                    failures.extend(check(results, expectation, functions.as_deref()));
                }
            }
            for invariant in invariants(analyzer.program()) {
                let rows = spelled(results, ordered_rows(&database, invariant).collect());
                failures.extend(rows.into_iter().map(|row| Failure::Invariant(invariant, row)));
            }
            Ok((checked, failures, profile))
        })
    }
}

fn spelled(results: Results<'_>, rows: Vec<&[Cell]>) -> Vec<SpelledRow> {
    rows.into_iter().map(|row| SpelledRow::new(results, row)).collect()
}

/// The functions that hold a line of the source, or else those that end last above it. Lambdas
/// and a template's instances make them several.
fn functions_at(results: Results<'_>, source: &str, line: usize) -> Option<Vec<Cell>> {
    let is_here = |file| base_name(&results.spell(file)) == base_name(source);
    let all = results.database.places().functions();
    let above: Vec<_> =
        all.filter(|(_, start, _)| start.line <= line && is_here(start.file)).collect();
    let reach = above.iter().map(|&(.., end)| end.min(line)).max()?;
    let mut functions: Vec<_> = above.iter().filter(|it| it.2 >= reach).map(|it| it.0).collect();
    functions.sort_unstable();
    Some(functions)
}

/// `functions` are those that the expectation is about, unless it is all.
fn check(
    results: Results<'_>,
    expectation: &Expectation,
    functions: Option<&[Cell]>,
) -> Option<Failure> {
    let Expectation { pattern, claim, .. } = expectation;
    let first = functions
        .and_then(<[_]>::first)
        .map(|&it| Scope::Function(results.function_name(Some(it))));
    let expectation =
        &Expectation { scope: first.unwrap_or(expectation.scope.clone()), ..expectation.clone() };
    let is_in_scope = |row: &[Cell]| {
        functions.zip(results.function_of(row)).is_none_or(|(all, own)| all.contains(&own))
    };
    let rows = || ordered_rows(results.database, pattern.relation).filter(|row| is_in_scope(row));
    let matching: Vec<&[Cell]> = rows().filter(|row| pattern.matches(results, row)).collect();
    if !matching.is_empty() {
        let is_unmet = *claim != Claim::Holds;
        return is_unmet.then(|| Failure::Unmet(expectation.clone(), spelled(results, matching)));
    }
    let is_local =
        |text: &&String| text.starts_with('%') && lang::name_length(text) == Some(text.len());
    let mut locals = pattern.columns.iter().flatten().filter(is_local);
    if let Some(name) =
        locals.find(|it| !entities_spelled(results, it).any(|cell| is_in_scope(&[cell])))
    {
        return Some(Failure::UnknownName(expectation.clone(), name.clone()));
    }
    (*claim != Claim::Absent).then(|| {
        Failure::Unmet(expectation.clone(), spelled(results, closest(results, pattern, rows())))
    })
}

/// The rows that agree with the most leading columns of a pattern, and at least with its subject.
fn closest<'a>(
    results: Results<'_>,
    pattern: &Pattern,
    rows: impl Iterator<Item = &'a [Cell]>,
) -> Vec<&'a [Cell]> {
    let agreement = |row: &[Cell]| {
        let given =
            pattern.columns.iter().zip(row).filter_map(|(it, &cell)| Some((it.as_ref()?, cell)));
        given.take_while(|&(text, cell)| is_spelled(results, cell, text)).count()
    };
    let rows: Vec<_> = rows.map(|row| (agreement(row), row)).collect();
    let best = rows.iter().map(|&(agreement, _)| agreement).max().unwrap_or(0).max(1);
    rows.into_iter().filter(|&(agreement, _)| agreement == best).map(|(_, row)| row).collect()
}
