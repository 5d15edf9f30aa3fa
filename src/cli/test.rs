//! `loopdl test`.

use std::collections::HashMap;
use std::fmt::Write as _;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::options::{EngineOptions, ProgramOptions};
use crate::batch::{Batch, BatchOptions, OwnFacts, Profile};
use crate::error::{Error, Result};
use crate::facts::Detail;
use crate::input::Output;
use crate::lang::Program;
use crate::output::cleanup;
use crate::output::files::write_whole;
use crate::output::terminal::{
    self, BAD, DOUBTFUL, GOOD, counted, paint, printable, printable_bytes,
};
use crate::text;
use crate::workbench::bless::bless;
use crate::workbench::comments::Syntax;
use crate::workbench::coverage::Coverage;
use crate::workbench::expectations::{self, Claim, Expectation, Scope};
use crate::workbench::rows::inside;
use crate::workbench::testing::{Failure, TestTask};

/// How many rows a failure shows.
const ROWS_SHOWN: usize = 8;

/// Check the `expect:` and `expect-not:` comments of IR, C and C++ files, and the invariants
#[derive(clap::Args)]
#[command(after_help = "An expectation is about the function in or below which it stands:
  ; expect: addrec(%i, %loop, 0, 1, _)
  // expect-not: addrec_nowrap(%i.0, nsw)

Examples:
  loopdl test tests/rules --rules rules --coverage
  loopdl test kernel.ll --program mine.dl --bless")]
pub struct Args {
    /// .ll files, C and C++ sources, and folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Rewrite each unmet expectation to say what is derived now
    #[arg(long)]
    bless: bool,
    /// Also count and list the rules that derived no row: those of --program, or else the library's
    #[arg(long)]
    coverage: bool,
    #[command(flatten)]
    rules: ProgramOptions,
    #[command(flatten)]
    engine: EngineOptions,
    #[command(flatten)]
    batch: BatchOptions,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let program = args.rules.load(None)?;
    let (mut paths, mut files, mut expected) = (Vec::new(), HashMap::new(), HashMap::new());
    for (path, is_named) in find_files(&args.paths)? {
        let (bytes, syntax) = (fs::read(&path).ok(), Syntax::of(&path));
        let text = bytes.as_deref().and_then(|bytes| text::normalize(bytes).ok());
        // It may hide expectations, so it goes to the batch, which says what is wrong with it.
        let is_unreadable = text.as_ref().is_none_or(|text| text.contains(&0));
        let text = text.unwrap_or_default();
        let (expectations, faults) =
            expectations::read(&String::from_utf8_lossy(&text), syntax, &program);
        // A source in a folder of tests may be there for another purpose.
        let may_expect = is_unreadable || !expectations.is_empty() || !faults.is_empty();
        if is_named || syntax == Syntax::Ir || may_expect {
            let name = printable_bytes(path.as_os_str().as_encoded_bytes());
            files.insert(name.clone(), (path.clone(), faults));
            expected.insert(name, expectations);
            paths.push(path);
        }
    }

    let (mut checked, mut failed, mut blessed, mut modules) = (0, 0, 0, 0);
    let has_sources = paths.iter().any(|path| Syntax::of(path) == Syntax::C);
    let settings = args.engine.settings(if has_sources { Detail::Places } else { Detail::Rows });
    let (task, mut profile) =
        (TestTask::new(program.clone(), expected, settings, args.coverage), Profile::default());
    let batch = Batch::discover(&paths, &args.batch, Output::None);
    OwnFacts::FromInput.check(&program, batch.inputs())?;
    let summary = batch.run(&task, |input, (count, mut failures, costs)| {
        profile.add(costs);
        let Some((path, faults)) = files.get(&input.name) else {
            return Err(
                Error::usage("`test` takes only .ll files, sources and folders").about(&input.name)
            );
        };
        if args.bless {
            blessed += bless_file(path, &mut failures, &program)?;
        }
        (modules, checked) = (modules + 1, checked + count + faults.len());
        failed += faults.len() + failures.len();
        if failed > 0 {
            cleanup::note_failure();
        }
        let faults = faults.iter().map(|(line, fault)| format!(":{line}: {}\n", printable(fault)));
        let reports = faults.chain(failures.iter().map(|failure| describe(failure, &program)));
        let reports =
            reports.map(|report| format!("{} {}{report}", paint(BAD, "FAIL"), input.name));
        terminal::print(&reports.collect::<String>())
    })?;

    let status = summary.finish();
    if args.coverage {
        terminal::print(&coverage(&program, &profile))?;
    }
    if args.engine.profile {
        profile.print(&program);
    }
    // A shard may get just the files that have none.
    let is_idle = checked == 0 && batch.shard().is_none();
    if is_idle && status == ExitCode::SUCCESS {
        terminal::print_error(&Error::input(
            "nothing was checked; write an expectation in a comment: `expect: parallel(%loop)`",
        ));
    }
    let is_ok = failed == 0 && !is_idle && status == ExitCode::SUCCESS;
    let verdict = if is_ok { paint(GOOD, "ok") } else { paint(BAD, "failed") };
    let mut totals = format!("{} in {}", counted(checked, "expectation"), counted(modules, "file"));
    for (count, what) in
        [(failed, "failed"), (blessed, "blessed")].into_iter().filter(|it| it.0 > 0)
    {
        let _ = write!(totals, ", {count} {what}");
    }
    terminal::print(&format!("{verdict}: {totals}\n"))?;
    Ok(if is_ok { status } else { ExitCode::FAILURE })
}

fn coverage(program: &Program, profile: &Profile) -> String {
    let Coverage { rules, barren } = Coverage::of(program, profile);
    let line = |&(span, name): &(_, &str)| {
        format!("{} {}: {name}\n", paint(DOUBTFUL, "no row"), printable(&program.place(span)))
    };
    let lines: String = barren.iter().map(line).collect();
    format!("{lines}coverage: {} of {} derived no row\n", barren.len(), counted(rules, "rule"))
}

/// Each with whether the user named it.
fn find_files(paths: &[PathBuf]) -> Result<Vec<(PathBuf, bool)>> {
    let mut files = Vec::new();
    for path in paths {
        if path == Path::new("-") || path.exists() && !path.is_dir() && !path.is_file() {
            return Err(Error::usage("`test` reads a file twice, so it takes no pipe")
                .about(path.display()));
        }
        if !path.is_dir() {
            files.push((path.clone(), true));
            continue;
        }
        let known = files.len();
        for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
            let file = entry.map_err(|error| Error::input(error.to_string()))?.into_path();
            let is_ir = file.extension().is_some_and(|extension| extension == "ll");
            if (is_ir || Syntax::of(&file) == Syntax::C) && file.is_file() {
                files.push((file, false));
            }
        }
        if files.len() == known {
            return Err(
                Error::input("this folder holds no .ll file and no source").about(path.display())
            );
        }
    }
    Ok(files)
}

/// Takes the failures that it mends out of `failures`, and counts them.
fn bless_file(path: &Path, failures: &mut Vec<Failure>, program: &Program) -> Result<usize> {
    let unmet = failures.iter().filter_map(|failure| match failure {
        Failure::Unmet(expectation, rows) => Some((expectation, rows.as_slice())),
        _ => None,
    });
    let unmet: Vec<_> = unmet.collect();
    let count = unmet.len();
    if count > 0 {
        let fault = |cause: String| Error::output(cause).about(path.display());
        let old = fs::read(path).map_err(|error| fault(error.to_string()))?;
        let new = bless(&old, Syntax::of(path), &unmet, program);
        let new =
            new.ok_or_else(|| fault("--bless needs UTF-8 with LF or CRLF line ends".into()))?;
        write_whole(path, &new)?;
        failures.retain(|failure| !matches!(failure, Failure::Unmet(..)));
    }
    Ok(count)
}

/// What follows the file's name in a failure's report.
fn describe(failure: &Failure, program: &Program) -> String {
    let name = |relation: usize| program.relations[relation].name.as_str();
    let expectation = match failure {
        Failure::Unmet(expectation, _) | Failure::UnknownName(expectation, _) => expectation,
        Failure::Invariant(relation, row) => {
            let broken = format!("{}{}", row.atom(name(*relation)), inside(&row.function));
            return format!(": an invariant is broken: {}\n", printable(&broken));
        }
    };
    let Expectation { pattern, scope, .. } = expectation;
    let function = if let Scope::Function(name) = scope { name } else { "" };
    let mut lines = vec![format!(
        ":{}: {}: {}{}",
        expectation.line,
        expectation.claim.keyword(),
        pattern.text(program),
        inside(function)
    )];
    match failure {
        Failure::UnknownName(_, value) => {
            lines.push(format!("    there is no {value}{}", inside(function)))
        }
        _ if expectation.claim == Claim::Blank => {
            lines.push("    it has no columns yet; --bless fills them in".into())
        }
        Failure::Unmet(_, rows) if !rows.is_empty() => {
            let shown = rows.iter().take(ROWS_SHOWN);
            lines.extend(
                shown.map(|row| format!("    found: {}", row.atom(name(pattern.relation)))),
            );
            lines.extend(
                (rows.len() > ROWS_SHOWN)
                    .then(|| format!("    and {} more", rows.len() - ROWS_SHOWN)),
            );
        }
        _ => lines.push("    found nothing like it; `loopdl explain` says why not".into()),
    }
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}
