//! Tells the user how a batch is going, and how it went.

use std::fmt::Write as _;
use std::process::ExitCode;
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};

use super::salvage::LeftOut;
use crate::error::Error;
use crate::input::Input;
use crate::output::terminal::{self, BAD, FAINT, counted, paint, printable_lines};

/// A progress bar, shown only on a terminal and for more than one module.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(modules: usize) -> Self {
        let bar =
            if modules > 1 { ProgressBar::new(modules as u64) } else { ProgressBar::hidden() };
        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} modules, {eta} left");
        Self(bar.with_style(style.expect("the template is valid")))
    }

    /// Counts a module, keeping the bar out of the way of what `report` prints.
    pub fn advance<T>(&self, report: impl FnOnce() -> T) -> T {
        self.0.inc(1);
        self.0.suspend(report)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

pub fn print_llvm_output(text: &str) {
    if !text.is_empty() {
        terminal::eprint(&printable_lines(text));
    }
}

/// How a batch went.
#[must_use]
pub struct Summary {
    started: Instant,
    succeeded: usize,
    failed: Vec<String>,
    /// Functions of modules that are otherwise done.
    left_out: Vec<String>,
    passed_over: usize,
}

impl Summary {
    pub(super) fn new(passed_over: usize) -> Self {
        Self {
            started: Instant::now(),
            succeeded: 0,
            failed: Vec::new(),
            left_out: Vec::new(),
            passed_over,
        }
    }

    pub(super) fn succeed(&mut self, input: &Input, left_out: Vec<LeftOut>) {
        self.succeeded += 1;
        for function in left_out {
            terminal::print_error(&function.error_in(input));
            self.left_out.push(function.name_in(input));
        }
    }

    pub(super) fn fail(&mut self, input: &Input, error: Error) {
        terminal::print_error(&error.about(&input.name));
        self.failed.push(input.name.clone());
    }

    /// Prints the closing summary of a batch of several files, and gives the exit status.
    pub fn finish(self) -> ExitCode {
        if self.succeeded + self.failed.len() + self.left_out.len() + self.passed_over > 1 {
            terminal::eprint(&self.text());
        }
        if self.failed.is_empty() && self.left_out.is_empty() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        }
    }

    fn text(&self) -> String {
        let seconds = self.started.elapsed().as_secs_f64();
        let mut done = format!("{} done in {seconds:.1} s", counted(self.succeeded, "module"));
        if self.passed_over > 0 {
            let _ = write!(done, "; {} with no IR passed over", counted(self.passed_over, "file"));
        }
        let mut text = paint(FAINT, &done).to_string();
        let mut separator = "; ";
        for (names, heading) in [
            (&self.failed, format!("{} failed:", self.failed.len())),
            (&self.left_out, format!("{} left out:", counted(self.left_out.len(), "function"))),
        ] {
            if !names.is_empty() {
                let _ = write!(text, "{separator}{}", paint(BAD, &heading));
                text.extend(names.iter().flat_map(|name| ["\n  ", name]));
                separator = "\n";
            }
        }
        text + "\n"
    }
}
