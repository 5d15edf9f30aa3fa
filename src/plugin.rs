//! What the pass plugin does each time that a compiler calls it. It is no part of the library's API.

use std::env;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::analysis::{Analyzer, Settings};
use crate::apply::{self, Applier, Options, Outcome};
use crate::error::{Error, Result};
use crate::extract::{Request, extract_with_values};
use crate::facts::Cell;
use crate::input::LoadOptions;
use crate::lang::rewrites::{self, SCREENS};
use crate::library::{self, Rewrite, RuleFiles};
pub use crate::llvm::Compiler;
use crate::llvm::{Dominance, Function, Module, Source, Stage, Verdict};

/// The rewrites that pay, before inlining and after.
const USUAL: [&[&str]; 2] = [&["version", "distribute", "interchange"], &["vectorize-compress"]];
/// They run again while they find work, since a swap may leave an imperfect nest inside.
const USUAL_RUNS: usize = 4;

/// Budgets count rows and rounds, never time, so that a build can be repeated.
const MAX_ROWS: usize = 1_000_000;
const MAX_ROUNDS: usize = 100;

/// A function's place among those that are defined, and in the source.
type Chosen = (usize, Option<Source>);

/// Runs the rewrites that are due. Only faulty rules or settings end the compile.
pub fn run(compiler: &Compiler) {
    // The remark carries a panic's message.
    panic::set_hook(Box::new(|_| {}));
    let listed = [compiler.parameter(), env::var("LOOPDL_REWRITES").unwrap_or_default()];
    let outcome = caught(|| match listed.iter().find(|list| !list.trim().is_empty()) {
        Some(list) => run_listed(compiler, list),
        None => stages(compiler).try_for_each(|stage| run_usual(compiler, stage)),
    });
    if let Err(error) = outcome {
        compiler.tell(Verdict::Fault, None, &error.to_string());
    }
}

/// 0 for before inlining, and 1 for after.
fn stages(compiler: &Compiler) -> std::ops::Range<usize> {
    match compiler.stage() {
        Stage::BeforeInlining => 0..1,
        Stage::AfterInlining => 1..2,
        Stage::Named => 0..2,
    }
}

/// In a pipeline, a comma would end the pass's name, so a semicolon parts the list too.
fn run_listed(compiler: &Compiler, list: &str) -> Result<()> {
    let all = rule_files()?.rewrites(list.split([',', ';']).map(str::trim))?;
    let waits =
        |it: &Rewrite| !it.is_follower && rewrites::derives(&it.program, "rewrite_after_inlining");
    let ends = [0, all.iter().position(waits).unwrap_or(all.len()), all.len()];
    let due = all[ends[stages(compiler).start]..ends[stages(compiler).end]].to_vec();
    let chosen = compiler.transact(|module| Ok(choose(module, |_| true)))?;
    rewrite(compiler, due, vec![&chosen], 1)
}

fn run_usual(compiler: &Compiler, stage: usize) -> Result<()> {
    let options = options(compiler)?;
    let groups = compiler.transact(|module| {
        let cyclic = FxHashSet::from_iter(module.functions().filter(|&it| may_cycle(it)));
        // An edited library may want other functions, and a screen that fails rules none out.
        let is_screened = !cyclic.is_empty() && rules_folder().is_none();
        let passed = is_screened.then(|| caught(|| screen(module, stage, &cyclic, &options)).ok());
        let passed = passed.flatten().unwrap_or_else(|| cyclic.clone());
        // The others can only be refused. They are kept apart, so that remarks change no code.
        let is_refused = |it| options.describe && cyclic.contains(&it) && !passed.contains(&it);
        Ok([choose(module, is_refused), choose(module, |it| passed.contains(&it))])
    })?;
    let groups: Vec<_> = groups.iter().map(Vec::as_slice).filter(|it| !it.is_empty()).collect();
    if groups.is_empty() {
        return Ok(());
    }
    rewrite(compiler, rule_files()?.rewrites(USUAL[stage].iter().copied())?, groups, USUAL_RUNS)
}

/// Rewrites each group of functions together. Halving finds those at fault, and spares the rest.
fn rewrite(
    compiler: &Compiler,
    due: Vec<Rewrite>,
    mut groups: Vec<&[Chosen]>,
    runs: usize,
) -> Result<()> {
    let options = options(compiler)?;
    let mut appliers: Vec<_> =
        due.into_iter().map(|it| Applier::new(it, &options)).collect::<Result<_>>()?;
    while let Some(group) = groups.pop() {
        let only: Vec<usize> = group.iter().map(|it| it.0).collect();
        let attempt = |module: &mut Module| {
            let mut outcomes = Vec::new();
            for _ in 0..runs {
                let latest = caught(|| apply::apply(module, &mut appliers, Some(&only)))?.outcomes;
                let is_settled = latest.iter().all(|it| it.functions == 0);
                outcomes.extend(latest);
                if is_settled {
                    break;
                }
            }
            Ok::<_, Error>(outcomes)
        };
        match (compiler.transact(attempt), group) {
            (Ok(outcomes), _) => report(compiler, &outcomes),
            (Err(error), &[(_, source)]) => {
                let text = format!("the function is left as it was: {error}");
                let text = text.replace("--max-rows", "LOOPDL_MAX_ROWS");
                compiler.tell(Verdict::Refused, source, &text);
            }
            (Err(_), []) => {}
            (Err(_), _) => groups.extend([&group[group.len() / 2..], &group[..group.len() / 2]]),
        }
    }
    Ok(())
}

fn choose<'m>(module: &'m Module, is_wanted: impl Fn(Function<'m>) -> bool) -> Vec<Chosen> {
    let defined = module.functions().filter(|it| it.is_defined()).enumerate();
    let chosen = defined.filter(|&(_, it)| !it.is_optnone() && is_wanted(it));
    chosen.map(|(at, it)| (at, Source::of(it.value(), &mut Dominance::default()))).collect()
}

/// Whether an edge goes back in the layout, as one of every cycle does.
fn may_cycle(function: Function<'_>) -> bool {
    let mut seen = FxHashSet::default();
    function.blocks().any(|block| {
        seen.insert(block);
        block.terminator().successors().any(|to| seen.contains(&to))
    })
}

/// Those of some functions that `rules/screens.dl` names for a stage.
fn screen<'m>(
    module: &'m Module,
    stage: usize,
    functions: &FxHashSet<Function<'m>>,
    options: &Options,
) -> Result<FxHashSet<Function<'m>>> {
    let program = Arc::new(library::screens());
    let wanted = program.relation(SCREENS[stage]).expect("the build found it");
    let mut analyzer = Analyzer::new(program, &[wanted], options.settings)?;
    let (relations, max_loop_depth) = (analyzer.needed_facts(), options.max_loop_depth);
    let request = Request { relations, function: None, max_loop_depth };
    let (facts, entities) = extract_with_values(module, &request, |it| functions.contains(&it))?;
    let named: FxHashSet<Cell> = analyzer.evaluate(facts)?.rows(wanted).map(|row| row[0]).collect();
    let passed = (0..).map(Cell::entity).zip(entities).filter(|it| named.contains(&it.0));
    Ok(passed.filter_map(|it| it.1.as_function()).collect())
}

fn rules_folder() -> Option<PathBuf> {
    env::var_os("LOOPDL_RULES").filter(|it| !it.is_empty()).map(PathBuf::from)
}

fn rule_files() -> Result<RuleFiles> {
    RuleFiles::read(rules_folder().as_deref(), None)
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

/// A rewrite's second run would repeat its refusals, and add some of what the first has done.
fn report(compiler: &Compiler, outcomes: &[Outcome]) {
    let mut seen = FxHashSet::default();
    for Outcome { rewrite, notes, .. } in outcomes {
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
