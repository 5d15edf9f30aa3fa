//! `loopdl run --watch`.

use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::results::ResultsTask;
use crate::batch::Batch;
use crate::error::{Error, Result};
use crate::lang::Program;
use crate::library::RuleFiles;
use crate::output::terminal::{self, FAINT, counted, paint};
use crate::workbench::resident::Resident;

/// Reading the files, and not waiting for events, works whichever way an editor saves them, and
/// wherever includes and links lead. It costs 3% of a core, or 13% with a copy of the library.
const POLL: Duration = Duration::from_millis(20);
/// How long files must stay as they are, so that half a save is not taken for a whole.
const SETTLE: Duration = Duration::from_millis(5);

/// Answers, and answers again whenever `read` gives other text, until it is interrupted.
pub fn watch(
    batch: &Batch<'_>,
    jobs: NonZeroUsize,
    read: impl Fn() -> Result<RuleFiles>,
    task_for: impl Fn(Program) -> Result<ResultsTask>,
) -> Result<ExitCode> {
    if let Some(input) = batch.inputs().first().filter(|_| batch.is_void())
        && let Some(fault) = input.fault()
    {
        return Err(fault.clone().about(&input.name));
    }
    let differs = |old: &Result<RuleFiles>| {
        read().as_ref().map_err(ToString::to_string) != old.as_ref().map_err(ToString::to_string)
    };
    let mut resident = Resident::default();
    let mut files = Ok(read()?);
    loop {
        let started = Instant::now();
        let task = files.clone().and_then(|files| files.load_and_warn(None)).and_then(&task_for);
        let answered = task.and_then(|task| {
            resident.provide(batch, &task.analysis, &task.own_facts)?;
            answer(batch, &resident, &task, jobs, || differs(&files))
        });
        let status = match answered {
            Ok(()) => {
                let modules = counted(resident.module_count(), "module");
                format!("answered for {modules} in {} ms", started.elapsed().as_millis())
            }
            Err(_) if differs(&files) => "the rules have changed again".into(),
            Err(error) => {
                terminal::print_error(&error);
                "no answer".into()
            }
        };
        terminal::eprint(&format!("{}\n", paint(FAINT, &format!("{status}; watching for a save"))));
        while !differs(&files) {
            sleep(POLL);
        }
        while differs(&files) {
            files = read();
            sleep(SETTLE);
        }
    }
}

/// A save ends a slow answer early, since it may be the cure.
fn answer(
    batch: &Batch<'_>,
    resident: &Resident,
    task: &ResultsTask,
    jobs: NonZeroUsize,
    is_outdated: impl Fn() -> bool,
) -> Result<()> {
    task.present(batch, |accept| {
        resident.evaluate(
            &task.analysis,
            jobs,
            |analyzer, index, input, facts| task.evaluate(analyzer, index, &input.name, facts),
            |input, output| match output {
                Ok((output, left_out)) => {
                    left_out.iter().for_each(|it| terminal::print_error(&it.error_in(input)));
                    accept(input, output)
                }
                Err(error) => {
                    terminal::print_error(&error.about(&input.name));
                    Ok(())
                }
            },
            || if is_outdated() { Err(Error::rules("the rules have changed")) } else { Ok(()) },
        )
    })
}
