//! Runs the crepe programs that the build generates from the built-in rules.
//!
//! crepe passes its functors no context, so the module being evaluated is thread-local.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::context::Context;
use crate::engine::{self, Builtins, Host, Results};
use crate::facts::{Cell, Table};
use crate::lang::{Builtin, Comparison, Fold, Functor, RelationId, Term};

#[allow(unused, clippy::all, reason = "generated code")]
mod generated {
    use super::*;
    include!(concat!(env!("OUT_DIR"), "/crepe_programs.rs"));
}

type Row = SmallVec<[Cell; 4]>;
/// A table's rows by some of their columns.
type Index = FxHashMap<Row, Rc<Vec<Row>>>;

/// The rows that a lookup found.
struct Matches(Option<Rc<Vec<Row>>>, usize);

impl Iterator for Matches {
    type Item = Row;

    #[inline(never)]
    fn next(&mut self) -> Option<Row> {
        self.1 += 1;
        self.0.as_ref()?.get(self.1 - 1).cloned()
    }
}

struct State {
    context: Context,
    builtins: Builtins,
    constants: Vec<Cell>,
    needed: Vec<bool>,
    tables: Vec<Table>,
    /// By relation, and by which columns are known.
    indexes: FxHashMap<(RelationId, SmallVec<[bool; 8]>), Index>,
    /// By aggregate and group.
    folded: FxHashMap<(usize, Row), Option<Cell>>,
}

thread_local! {
    static STATE: RefCell<Option<State>> = const { RefCell::new(None) };
}

fn with<T>(action: impl FnOnce(&mut State) -> T) -> T {
    STATE.with_borrow_mut(|state| action(state.as_mut().expect("only `evaluate` runs programs")))
}

/// Derives the `needed` relations from the inputs among `tables`, which has one per relation.
pub fn evaluate(
    mut context: Context,
    tables: Vec<Table>,
    needed: &[RelationId],
) -> (Context, Vec<Table>) {
    let constant = |term: &Term| engine::constant(term, &mut context.symbols);
    let mut state = State {
        constants: generated::constants().iter().filter_map(constant).collect(),
        context,
        builtins: Builtins::new(usize::MAX),
        needed: vec![false; tables.len()],
        tables,
        indexes: FxHashMap::default(),
        folded: FxHashMap::default(),
    };
    needed.iter().for_each(|&relation| state.needed[relation] = true);
    STATE.set(Some(state));
    for (outputs, run) in generated::PROGRAMS {
        if outputs.iter().any(|&output| is_needed(output)) {
            run();
        }
    }
    let State { context, tables, .. } = STATE.take().expect("it was set above");
    (context, tables)
}

// The generated code calls the rest from thousands of places, where inlining costs rustc minutes.

#[inline(never)]
fn is_needed(relation: RelationId) -> bool {
    with(|state| state.needed[relation])
}

#[inline(never)]
fn constant(index: usize) -> Cell {
    with(|state| state.constants[index])
}

#[inline(never)]
fn keep(relation: RelationId, row: &[Cell]) {
    with(|state| state.tables[relation].push(row));
}

#[inline(never)]
fn compare(left: Cell, comparison: Comparison, right: Cell) -> bool {
    with(|state| state.builtins.compare(left, comparison, right, &state.context))
}

#[inline(never)]
fn call(functor: Functor, arguments: &[Cell]) -> Option<Cell> {
    with(|State { builtins, context, .. }| match functor {
        Functor::Builtin(builtin) => builtins.call(builtin, arguments, context).ok()?,
        Functor::Declared(functor) => context.call(functor, arguments),
    })
}

/// The rows of a finished or computed relation that match a pattern.
#[inline(never)]
fn matching(relation: RelationId, pattern: &[Option<Cell>]) -> Matches {
    let rows = with(|State { context, tables, indexes, .. }| {
        let computed =
            pattern.try_into().ok().and_then(|pair| context.pairs(relation, pair, usize::MAX));
        if let Some(pairs) = computed {
            return Some(Rc::new(pairs.iter().map(|pair| Row::from_slice(pair)).collect()));
        }
        let known = pattern.iter().map(Option::is_some).collect();
        let index = indexes.entry((relation, known)).or_insert_with(|| {
            let mut rows: Vec<&[Cell]> = tables[relation].rows().collect();
            rows.sort_unstable();
            rows.dedup();
            let mut index = Index::default();
            for row in rows {
                let key = row.iter().zip(pattern).filter_map(|(&cell, known)| known.map(|_| cell));
                Rc::make_mut(index.entry(key.collect()).or_default()).push(Row::from_slice(row));
            }
            index
        });
        index.get(&pattern.iter().flatten().copied().collect::<Row>()).cloned()
    });
    Matches(rows, 0)
}

/// The aggregate at `site`, over the values that `collect` finds for a group.
#[inline(never)]
fn fold(site: usize, fold: Fold, group: &[Cell], collect: &dyn Fn(&mut Vec<Cell>)) -> Option<Cell> {
    let key = (site, Row::from_slice(group));
    if let Some(known) = with(|state| state.folded.get(&key).copied()) {
        return known;
    }
    let mut values = Vec::new();
    collect(&mut values);
    with(|State { context, builtins, folded, .. }| {
        let total = match fold {
            Fold::Count | Fold::Sum => {
                let numbers = values.iter().filter_map(|&value| context.symbols.as_number(value));
                let total = numbers.fold(0, i64::wrapping_add);
                Some(context.symbols.number(total))
            }
            Fold::Min => values.into_iter().min_by(|&a, &b| builtins.order(a, b, context)),
            Fold::Max => values.into_iter().max_by(|&a, &b| builtins.order(a, b, context)),
        };
        *folded.entry(key).or_insert(total)
    })
}

/// Each result of `range` or `in`, as a row.
#[inline(never)]
fn results(functor: Builtin, arguments: &[Cell]) -> Matches {
    let rows = with(|State { context, .. }| {
        let mut host = engine::Lease::Sole(context);
        let mut results = Results::of(functor, arguments, &host);
        std::iter::from_fn(|| results.next(&mut host)).map(|it| Row::from_slice(&[it])).collect()
    });
    Matches(Some(Rc::new(rows)), 0)
}
