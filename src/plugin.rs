//! What the pass plugin does each time that a compiler calls it. It is no part of the library's API.

use std::env;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use crate::analysis::Settings;
use crate::apply::{self, Applier, Options, Outcome};
use crate::error::{Error, Result};
use crate::input::LoadOptions;
use crate::lang::rewrites;
use crate::library::{Rewrite, RuleFiles};
pub use crate::llvm::Compiler;
use crate::llvm::{Dominance, Function, Module, Source, Stage, Verdict};

/// The rewrites that pay, before inlining and after. A swap may leave an imperfect nest inside.
const USUAL: [&[&str]; 2] = [
    &["version", "distribute", "interchange", "distribute", "interchange"],
    &["vectorize-compress"],
];

/// Budgets count rows and rounds, never time, so that a build can be repeated.
const MAX_ROWS: usize = 1_000_000;
const MAX_ROUNDS: usize = 100;

/// Runs the rewrites that are due. Only faulty rules or settings end the compile.
pub fn run(compiler: &Compiler) {
    // The remark carries a panic's message.
    panic::set_hook(Box::new(|_| {}));
    if let Err(error) = caught(|| rewrite_module(compiler)) {
        compiler.tell(Verdict::Fault, None, &error.to_string());
    }
}

fn rewrite_module(compiler: &Compiler) -> Result<()> {
    let listed = [compiler.parameter(), env::var("LOOPDL_REWRITES").unwrap_or_default()];
    let listed = listed.into_iter().find(|list| !list.trim().is_empty());
    let chosen = compiler.transact(|module| Ok(choose(module, listed.is_some())))?;
    if chosen.is_empty() && listed.is_none() {
        return Ok(());
    }
    let options = options(compiler)?;
    let rewrites = due(compiler.stage(), listed.as_deref())?.into_iter();
    let mut appliers: Vec<_> =
        rewrites.map(|it| Applier::new(it, &options)).collect::<Result<_>>()?;

    // Halving finds the functions at fault, and lets the others be rewritten.
    let mut groups = vec![&chosen[..]];
    while let Some(group) = groups.pop() {
        let only: Vec<usize> = group.iter().map(|it| it.0).collect();
        let attempt = |module: &mut _| caught(|| apply::apply(module, &mut appliers, Some(&only)));
        match (compiler.transact(attempt), group) {
            (Ok(summary), _) => report(compiler, &summary),
            (Err(error), &[(_, source)]) => {
                let text = format!("the function is left as it was: {error}");
                compiler.tell(Verdict::Refused, source, &text);
            }
            (Err(_), []) => {}
            (Err(_), _) => groups.extend([&group[group.len() / 2..], &group[..group.len() / 2]]),
        }
    }
    Ok(())
}

/// The functions to rewrite, by their place among those defined. The usual rewrites need a cycle.
fn choose(module: &Module, is_listed: bool) -> Vec<(usize, Option<Source>)> {
    let may_cycle = |function: Function<'_>| {
        let mut seen = FxHashSet::default();
        function.blocks().any(|block| {
            seen.insert(block);
            block.terminator().successors().any(|to| seen.contains(&to))
        })
    };
    let defined = module.functions().filter(|it| it.is_defined()).enumerate();
    let chosen = defined.filter(|&(_, it)| !it.is_optnone() && (is_listed || may_cycle(it)));
    chosen.map(|(at, it)| (at, Source::of(it.value(), &mut Dominance::default()))).collect()
}

fn options(compiler: &Compiler) -> Result<Options> {
    let no_number = |text| Error::usage(format!("LOOPDL_MAX_ROWS={text} is not a number of rows"));
    let max_rows = match env::var("LOOPDL_MAX_ROWS").ok().filter(|it| !it.is_empty()) {
        Some(text) => text.parse().map_err(|_| no_number(text))?,
        None => MAX_ROWS,
    };
    Ok(Options {
        settings: Settings { max_rows, ..Settings::default() },
        function: None,
        max_loop_depth: LoadOptions::default().max_loop_depth,
        max_rounds: MAX_ROUNDS,
        describe: compiler.wants_remarks(),
    })
}

/// The rewrites for one stage. In a pipeline, a comma would end the pass's name, so `;` parts them too.
fn due(stage: Stage, listed: Option<&str>) -> Result<Vec<Rewrite>> {
    let folder = env::var_os("LOOPDL_RULES").filter(|it| !it.is_empty()).map(PathBuf::from);
    let files = RuleFiles::read(folder.as_deref(), None)?;
    let Some(listed) = listed else {
        return match stage {
            Stage::BeforeInlining => files.rewrites(USUAL[0].iter().copied()),
            Stage::AfterInlining => files.rewrites(USUAL[1].iter().copied()),
            Stage::Named => files.rewrites(USUAL.concat()),
        };
    };
    let mut all = files.rewrites(listed.split([',', ';']).map(str::trim))?;
    let waits =
        |it: &Rewrite| !it.is_follower && rewrites::derives(&it.program, "rewrite_after_inlining");
    let early = all.iter().position(waits).unwrap_or(all.len());
    Ok(match stage {
        Stage::BeforeInlining => all.drain(..early).collect(),
        Stage::AfterInlining => all.split_off(early),
        Stage::Named => all,
    })
}

/// A rewrite's second run would repeat its refusals, and add some of what the first has done.
fn report(compiler: &Compiler, summary: &apply::Summary) {
    let mut seen = FxHashSet::default();
    for Outcome { rewrite, notes, .. } in &summary.outcomes {
        let is_first = seen.insert(rewrite);
        for note in notes.iter().filter(|note| is_first || !note.is_refusal) {
            let verdict = if note.is_refusal { Verdict::Refused } else { Verdict::Done };
            compiler.tell(verdict, note.source, &format!("{rewrite}: {}", note.text));
        }
    }
}

/// A panic must not unwind into the compiler.
fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        let message = message.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default();
        Err(Error::input(format!("a fault in loopdl: {message}")))
    })
}
