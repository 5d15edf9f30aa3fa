//! `loopdl diff --before --after`.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::options::EngineOptions;
use crate::analysis::{Engine, Settings};
use crate::batch::{Analysis, Batch, BatchOptions};
use crate::error::Result;
use crate::facts::Detail;
use crate::input::Output;
use crate::library::{self, RuleFiles};
use crate::output::cleanup;
use crate::output::terminal::{self, BAD, DOUBTFUL, FAINT, GOOD, STRONG, counted, paint};
use crate::workbench::builds::{self, Change, Digest, DigestTask, REWRITES, pair_up};

pub fn run(
    sides: [&[PathBuf]; 2],
    rules: Option<&Path>,
    engine: &EngineOptions,
    options: &BatchOptions,
) -> Result<ExitCode> {
    let task = task(rules, engine)?;
    let mut is_whole = true;
    let [before, after] = sides.map(|paths| -> Result<_> {
        let (batch, mut digests) = (Batch::discover(paths, options, Output::None), Vec::new());
        let summary = batch.run(&task, |_, more| {
            digests.extend(more);
            Ok(())
        })?;
        is_whole &= summary.finish() == ExitCode::SUCCESS;
        Ok((!batch.is_void()).then_some(digests))
    });
    let Some((before, after)) = before?.zip(after?) else { return Ok(ExitCode::FAILURE) };

    let partners = pair_up(&before, &after);
    let (mut text, mut changed, mut removed) =
        (String::new(), 0, Vec::from_iter(before.iter().map(Some)));
    for (new, partner) in after.iter().zip(&partners) {
        let Some(old) = partner.and_then(|old| removed[old].take()) else {
            text += &entry(new, None, &[lone("added")]);
            continue;
        };
        let changes = old.answers.changes_to(&new.answers);
        if !changes.is_empty() {
            text += &entry(new, Some(old), &changes);
            changed += 1;
        }
    }
    text.extend(removed.iter().flatten().map(|old| entry(old, None, &[lone("removed")])));

    if !is_whole {
        terminal::warn("the loops of what failed count as added or removed");
    }
    let paired = partners.iter().flatten().count();
    if text.is_empty() {
        terminal::eprint(&format!("no difference in {}\n", counted(paired, "loop")));
        return Ok(if is_whole { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    }
    cleanup::note_failure();
    let (added, removed, same) = (after.len() - paired, before.len() - paired, paired - changed);
    let changed = counted(changed, "loop");
    terminal::print(&format!(
        "{text}{changed} changed, {added} added, {removed} removed, {same} the same\n"
    ))?;
    Ok(ExitCode::FAILURE)
}

fn task(rules: Option<&Path>, engine: &EngineOptions) -> Result<DigestTask> {
    let (program, files) = (library::load(rules, None)?, RuleFiles::read(rules, None)?);
    let offered = if files.has_rewrites() { files.rewrite_names() } else { Vec::new() };
    let rewrites =
        files.rewrites(REWRITES.into_iter().filter(|name| offered.iter().any(|it| it == name)))?;
    // Only the library is compiled for the other engine.
    let settings = Settings { engine: Engine::Datafrog, ..engine.settings(Detail::Rows) };
    let rewrites = rewrites.into_iter().filter(|it| !it.is_follower).map(|it| {
        (it.name, Analysis { wanted: builds::notes(&it.program), program: it.program, settings })
    });
    let wanted = builds::relations(&program);
    Ok(DigestTask {
        analysis: Analysis::new(program, wanted, engine.settings(Detail::Names)),
        rewrites: rewrites.collect(),
    })
}

fn lone(verb: &'static str) -> Change {
    Change { verb, subject: String::new(), details: Vec::new() }
}

fn entry(digest: &Digest, earlier: Option<&Digest>, changes: &[Change]) -> String {
    let place = |it: &Digest| match &it.place {
        Some((file, line, _)) => format!("{file}:{line}"),
        None => format!("{} in {}", it.header, it.module),
    };
    let was =
        earlier.map(place).filter(|was| *was != place(digest)).map(|was| format!(", was {was}"));
    let heading = format!("at {}{}", place(digest), was.unwrap_or_default());
    let mut text = format!("{}  {}\n", paint(STRONG, &digest.function), paint(FAINT, &heading));
    // The file of a loop that is gone may have other lines by now.
    let source = digest.text.iter().filter(|_| changes[0].verb != "removed");
    text.extend(source.map(|line| format!("  {:9}{line}\n", paint(FAINT, "source"))));
    for Change { verb, subject, details } in changes {
        let style = match *verb {
            "lost" | "removed" => BAD,
            "gained" | "added" => GOOD,
            _ => DOUBTFUL,
        };
        let width = if subject.is_empty() { 0 } else { 9 };
        let _ = writeln!(text, "  {:width$}{subject}", paint(style, verb));
        text.extend(details.iter().map(|detail| format!("{:13}{detail}\n", "")));
    }
    text + "\n"
}
