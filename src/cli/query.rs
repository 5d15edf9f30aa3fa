//! `loopdl query`.

use std::fmt::Write as _;
use std::path::PathBuf;
use std::process::ExitCode;

use super::options::{EngineOptions, INPUTS, ProgramOptions, relations_where};
use super::results::{ResultsTask, View};
use crate::batch::{Analysis, Batch, BatchOptions, OwnFacts, Profile};
use crate::error::Result;
use crate::facts::Detail;
use crate::input::Output;
use crate::lang::Column;
use crate::output::terminal::{self, STRONG, counted, paint, printable};
use crate::workbench::query::QueryTask;

/// Print the values for which a rule's body holds
#[derive(clap::Args)]
#[command(after_help = "Examples:
  loopdl query 'addrec(Phi, Loop, _, Step, _), Step != 1' kernel.c
  loopdl query 'incoming(%iv, _, Value, Block)' kernel.ll --function saxpy
  loopdl query 'loop(Loop), !backedge_count(Loop, _)' build/ --count")]
pub struct Args {
    /// Premises as in a rule; values and expressions may be spelled as in reports
    body: String,
    #[arg(required = true, value_name = "INPUT", help = INPUTS)]
    inputs: Vec<PathBuf>,
    /// Print only the number of answers
    #[arg(long)]
    count: bool,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    rules: ProgramOptions,
    #[command(flatten)]
    engine: EngineOptions,
    #[command(flatten)]
    batch: BatchOptions,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// The answers in columns, each with its source line
    #[default]
    Text,
    /// The answers by module, as rows of a relation named `query`
    Json,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let program = args.rules.load(Some(&args.body))?;
    let answer = relations_where(&program, |relation| relation.is_output)[0];
    let batch = Batch::discover(&args.inputs, &args.batch, Output::None);
    OwnFacts::FromInput.check(&program, batch.inputs())?;
    warn_of_bare_words(&program.relations[answer].columns);
    if args.count && program.relations[answer].columns.is_empty() {
        terminal::warn(
            "with no variable, a module has at most one answer; name what is to be counted",
        );
    }
    let shows_module = batch.inputs().len() > 1;
    // A count is JSON as it is.
    if args.format == Format::Json && !args.count {
        let analysis = Analysis::new(program, vec![answer], args.engine.settings(Detail::Rows));
        return ResultsTask::showing(analysis, View::Json).run(&batch);
    }
    let variables = program.relations[answer].columns.iter().map(|column| column.name.as_str());
    let header = shows_module.then_some("module").into_iter().chain(["function"]).chain(variables);
    let mut table = Table { header: header.map(String::from).collect(), ..Table::default() };

    let detail = if args.count { Detail::Rows } else { Detail::Places };
    let analysis = Analysis::new(program, vec![answer], args.engine.settings(detail));
    let task = QueryTask { analysis, only_count: args.count };
    let (mut count, mut profile) = (0, Profile::default());
    let summary = batch.run(&task, |input, answers| {
        count += answers.count;
        profile.add(answers.profile);
        for (row, source) in answers.rows {
            let module = shows_module.then(|| input.name.clone());
            table.rows.push(
                module
                    .into_iter()
                    .chain([row.function])
                    .chain(row.columns)
                    .chain([source])
                    .collect(),
            );
        }
        if table.rows.len() < Table::ROWS_HELD { Ok(()) } else { table.flush() }
    })?;
    if args.count && !batch.is_void() {
        terminal::print(&format!("{count}\n"))?;
    } else if !batch.is_void() {
        table.flush()?;
        terminal::eprint(&format!("{}\n", counted(count, "answer")));
    }
    profile.print(&task.analysis.program);
    Ok(summary.finish())
}

/// In `flag(Inst, nsw)`, `nsw` is a variable, which its author is unlikely to mean.
fn warn_of_bare_words(variables: &[Column]) {
    let has_capital = |column: &Column| column.name.starts_with(char::is_uppercase);
    if variables.iter().any(has_capital) {
        for Column { name, .. } in
            variables.iter().filter(|it| !has_capital(it) && it.type_name == "Word")
        {
            terminal::warn(&format!("`{name}` is a variable here; the word is \"{name}\""));
        }
    }
}

/// Aligned columns, printed in pieces so that a large answer needs little memory.
#[derive(Default)]
struct Table {
    /// Empty once it is printed.
    header: Vec<String>,
    /// Each ends with its source line, which the header does not name yet.
    rows: Vec<Vec<String>>,
    widths: Vec<usize>,
}

impl Table {
    const ROWS_HELD: usize = 20_000;
    /// A longer cell pushes its own row's rest aside, and not the whole column.
    const WIDEST: usize = 60;

    fn flush(&mut self) -> Result<()> {
        let (mut header, rows) = (std::mem::take(&mut self.header), std::mem::take(&mut self.rows));
        if !header.is_empty() && rows.iter().any(|row| row.last().is_some_and(|it| !it.is_empty()))
        {
            header.push("source".into());
        }
        for row in rows.iter().chain([&header]) {
            self.widths.resize(self.widths.len().max(row.len()), 0);
            for (width, cell) in
                self.widths.iter_mut().zip(row).filter(|it| it.1.len() <= Self::WIDEST)
            {
                *width = cell.chars().count().max(*width);
            }
        }
        let line = |row: &[String]| {
            let mut line = String::new();
            for (cell, width) in row.iter().zip(&self.widths) {
                let _ = write!(line, "{:width$}  ", printable(cell));
            }
            line.trim_end().to_owned()
        };
        let header = (!header.is_empty()).then(|| paint(STRONG, &line(&header)).to_string());
        let lines = header.into_iter().chain(rows.iter().map(|row| line(row)));
        terminal::print(&lines.map(|line| line + "\n").collect::<String>())
    }
}
