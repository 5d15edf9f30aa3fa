//! What `analyze` and `run` share: evaluating a batch, and presenting its relations.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use serde::{Deserialize, Serialize};

use crate::analysis::Analyzer;
use crate::batch::{Analysis, Batch, Job, OwnFacts, Profile, Task};
use crate::dump::RowWriter;
use crate::error::Result;
use crate::facts::{Detail, Facts};
use crate::html::{Page, Proofs, Sheets, dot};
use crate::input::Input;
use crate::lang::RelationId;
use crate::output::{cleanup, terminal};
use crate::report::model::ModuleReport;
use crate::report::tables::{self, Tables};
use crate::report::{Results, json, listing, sarif, souffle, text};

/// What goes to standard output.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum View {
    Report,
    Listing,
    Json,
    Sarif,
    Dot,
    Html,
}

impl View {
    pub fn detail(view: Option<Self>) -> Detail {
        match view {
            None | Some(Self::Listing | Self::Json) => Detail::Rows,
            Some(Self::Sarif | Self::Dot) => Detail::Places,
            Some(Self::Report) => Detail::Names,
            Some(Self::Html) => Detail::Texts,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct ResultsTask {
    /// It wants the relations of `shown` and `counted`, and those that the view reads.
    pub analysis: Analysis,
    pub shown: Vec<RelationId>,
    /// The relations marked `.printsize`.
    pub counted: Vec<RelationId>,
    pub own_facts: OwnFacts,
    pub view: Option<View>,
    /// The folder for CSV tables.
    pub tables: Option<OsString>,
    /// The folder for tables as Soufflé writes them.
    pub souffle_tables: Option<OsString>,
    /// Whether the listing leaves out empty relations, as it does among many modules.
    pub skip_empty: bool,
    /// Whether a row of a shown relation is a failure.
    pub fails_on_rows: bool,
}

#[derive(Serialize, Deserialize)]
pub struct ModuleOutput {
    view: String,
    sheets: Option<Sheets>,
    tables: Vec<String>,
    souffle_tables: Vec<String>,
    counts: Vec<usize>,
    /// Those of the shown relations.
    rows: usize,
    profile: Profile,
}

impl Task for ResultsTask {
    const NAME: &str = "results";
    type Output = ModuleOutput;

    fn start(self) -> Result<impl FnMut(&Job<'_>) -> Result<ModuleOutput>> {
        let mut analyzer = self.analysis.start()?;
        Ok(move |job: &Job<'_>| {
            let facts = self.own_facts.load(job, &analyzer)?;
            self.evaluate(&mut analyzer, job.index, &job.input.name, facts)
        })
    }
}

impl ResultsTask {
    /// It prints the relations that `analysis` wants, and does no more.
    pub fn showing(analysis: Analysis, view: View) -> Self {
        Self {
            shown: analysis.wanted.clone(),
            analysis,
            counted: Vec::new(),
            own_facts: OwnFacts::FromInput,
            view: Some(view),
            tables: None,
            souffle_tables: None,
            skip_empty: false,
            fails_on_rows: false,
        }
    }

    pub fn evaluate(
        &self,
        analyzer: &mut Analyzer,
        index: usize,
        module: &str,
        facts: Facts,
    ) -> Result<ModuleOutput> {
        let (database, proofs) = match analyzer.evaluate(facts)? {
            database if self.analysis.settings.trace => Proofs::of(analyzer.program(), database),
            database => (database, Proofs::default()),
        };
        let profile = Profile::take(analyzer, self.analysis.settings.profile);
        let results = Results { program: analyzer.program(), database: &database };
        let program = results.program;
        let in_tables = self.shown.iter().filter(|_| self.tables.is_some());
        let in_souffle_tables =
            self.souffle_tables.iter().flat_map(|_| souffle::tables(program, &self.shown));
        Ok(ModuleOutput {
            view: self.render(index, module, results),
            sheets: (self.view == Some(View::Html)).then(|| Sheets::of(results, &proofs)),
            tables: in_tables.map(|&relation| tables::module_rows(results, relation)).collect(),
            souffle_tables: in_souffle_tables
                .map(|(id, file)| RowWriter::new(&database).table(program, id, &file))
                .collect(),
            counts: self.counted.iter().map(|&relation| database.rows(relation).len()).collect(),
            rows: self.shown.iter().map(|&relation| database.rows(relation).len()).sum(),
            profile,
        })
    }

    /// Runs the batch, and writes all that the task asks for.
    pub fn run(&self, batch: &Batch<'_>) -> Result<ExitCode> {
        let mut rows = 0;
        let summary = self.present(batch, |accept| {
            batch.run(self, |input, output| {
                if self.fails_on_rows && output.rows > 0 {
                    rows += output.rows;
                    cleanup::note_failure();
                }
                accept(input, output)
            })
        })?;
        let status = summary.finish();
        if rows == 0 {
            return Ok(status);
        }
        terminal::eprint(&format!("--fail-on-rows: found {}\n", terminal::counted(rows, "row")));
        Ok(ExitCode::FAILURE)
    }

    /// Writes the outputs that `produce` hands over.
    pub fn present<T>(
        &self,
        batch: &Batch<'_>,
        produce: impl FnOnce(&mut dyn FnMut(&Input, ModuleOutput) -> Result<()>) -> Result<T>,
    ) -> Result<T> {
        let program = &self.analysis.program;
        let shown = || self.shown.iter().map(|&id| &program.relations[id]);
        let folder = self.tables.as_ref().filter(|_| !batch.is_void());
        let tables = folder.map(|it| Tables::create(Path::new(it), batch.shard(), shown()));
        let mut tables = tables.transpose()?;
        let mut counts = vec![0; self.counted.len()];
        let mut profile = Profile::default();
        let mut modules = 0;
        let is_json = matches!(self.view, Some(View::Json | View::Sarif));
        let mut page = Page::default();
        // A run that fails before its first module prints no half of a document.
        let (mut opening, mut views) = (self.opening(), 0);
        let summary = produce(&mut |input, output| {
            if !output.view.is_empty() {
                let separator = if is_json { json::separator(views) } else { "" };
                terminal::print(
                    &[&std::mem::take(&mut opening), separator, &output.view].concat(),
                )?;
                views += 1;
            }
            if let Some(sheets) = output.sheets {
                page.add(&input.name, sheets);
            }
            if let Some(tables) = &mut tables {
                tables.append(&input.name, &output.tables)?;
            }
            if let Some(folder) = &self.souffle_tables {
                souffle::write(Path::new(folder), program, &self.shown, &output.souffle_tables)?;
            }
            counts.iter_mut().zip(output.counts).for_each(|(total, count)| *total += count);
            profile.add(output.profile);
            modules += 1;
            Ok(())
        })?;
        tables.filter(|_| batch.has_output(modules)).map(Tables::publish).transpose()?;
        let inputs = batch.selected().len();
        match self.view {
            Some(View::Json) => terminal::print(&(opening + json::CLOSING))?,
            Some(View::Sarif) => terminal::print(&(opening + &sarif::closing(modules == inputs)))?,
            Some(View::Dot) => terminal::print(&(opening + dot::CLOSING))?,
            Some(View::Html) => terminal::print_bytes(page.finish(program, inputs).as_bytes())?,
            None | Some(View::Report | View::Listing) => {}
        }
        for (&relation, count) in self.counted.iter().zip(counts).filter(|_| modules > 0) {
            let line = format!("{}\t{count}\n", program.relations[relation].name);
            if is_json { terminal::eprint(&line) } else { terminal::print(&line)? }
        }
        profile.print(program);
        Ok(summary)
    }

    fn opening(&self) -> String {
        match self.view {
            Some(View::Json) => json::OPENING.into(),
            Some(View::Sarif) => sarif::opening(&self.analysis.program, &self.shown),
            Some(View::Dot) => dot::OPENING.into(),
            None | Some(View::Report | View::Listing | View::Html) => String::new(),
        }
    }

    fn render(&self, index: usize, module: &str, results: Results<'_>) -> String {
        match self.view {
            None | Some(View::Html) => String::new(),
            Some(View::Dot) => dot::module(index, module, results),
            Some(View::Report) => text::module(module, &ModuleReport::gather(results)),
            Some(View::Listing) => listing::module(module, results, &self.shown, self.skip_empty),
            Some(View::Json) => json::module(module, results, &self.shown),
            Some(View::Sarif) => sarif::module(module, results, &self.shown),
        }
    }
}
