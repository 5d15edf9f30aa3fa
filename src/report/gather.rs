//! Sorts the rows of the library's relations into a [`ModuleReport`]. It judges nothing.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::model::*;
use super::source::SourceFiles;
use super::{Results, culprits};
use crate::demangle::demangle;
use crate::facts::Cell;
use crate::lang::{Program, RelationId};

/// Every relation that is read here.
const RELATIONS: &str = "function loop parent_loop innermost_loop header_phi block argument \
    opcode call culprit hint addrec addrec_nowrap evolution backedge_count backedge_bound no_count_reason \
    exit_value phi_kind memory_counter monotonic monotonic_step monotonic_chain monotonic_edge \
    monotonic_value monotonic_direction compress_store expand_load needs_lcssa foldable \
    fold_blocked extract_block extract_scale interchangeable interchange_blocked \
    interchange_profitable backedge_max impossible_edge parallel not_parallel";

impl ModuleReport {
    /// The relations that [`Self::gather`] needs evaluated.
    pub fn relations(program: &Program) -> Vec<RelationId> {
        RELATIONS.split_whitespace().filter_map(|name| program.library_relation(name)).collect()
    }

    pub fn gather(results: Results<'_>) -> Self {
        let (mut files, mut variables) = (SourceFiles::default(), Variables::of_module(results));
        let function = |[cell]: [Cell; 1]| {
            let name = results.function_name(Some(cell));
            let (demangled, variables) =
                (demangle(&name), variables.remove(&cell).unwrap_or_default());
            (cell, FunctionReport { demangled, name, variables, ..Default::default() })
        };
        let mut functions: BTreeMap<Cell, _> = results.named("function").map(function).collect();
        let mut add = |entity: Cell, change: &mut dyn FnMut(&mut FunctionReport)| {
            let function = results.function_of(&[entity]);
            function.and_then(|function| functions.get_mut(&function)).map(change)
        };
        for (header, mut report) in nest(results, loops(results, &mut files)) {
            add(header, &mut |function| function.loops.push(std::mem::take(&mut report)));
        }
        for fold in folds(results, &mut files) {
            add(fold.entity, &mut |function| function.folds.push(fold.clone()));
        }
        for (scalar, extract) in extracts(results) {
            add(scalar, &mut |function| function.extracts.push(extract.clone()));
        }
        Self { functions: functions.into_values().collect() }
    }
}

/// Reports, by the entity that each is about.
struct Reports<'a, T> {
    results: Results<'a>,
    by_subject: BTreeMap<Cell, T>,
}

impl<'a, T> Reports<'a, T> {
    fn new(results: Results<'a>, reports: impl Iterator<Item = (Cell, T)>) -> Self {
        Self { results, by_subject: reports.collect() }
    }

    /// Adds each row of a relation, spelled, to the report on its column `subject`.
    fn add<const ARITY: usize>(
        &mut self,
        relation: &str,
        subject: usize,
        add: impl Fn(&mut T, [String; ARITY]),
    ) {
        for row in self.results.named::<ARITY>(relation) {
            if let Some(report) = self.by_subject.get_mut(&row[subject]) {
                add(report, row.map(|cell| self.results.spell(cell)));
            }
        }
    }
}

fn loops(results: Results<'_>, files: &mut SourceFiles) -> BTreeMap<Cell, LoopReport> {
    let mut blamed = culprits::gather(results, files);
    let start = |[entity]: [Cell; 1]| {
        let location = results.database.places().of(entity).map(|it| files.locate(results, it));
        let (header, (culprits, hints)) =
            (results.spell(entity), blamed.remove(&entity).unwrap_or_default());
        (entity, LoopReport { entity, header, location, culprits, hints, ..Default::default() })
    };
    let mut loops = Reports::new(results, results.named("loop").map(start));
    loops.add("innermost_loop", 1, |it, [_, _]| it.blocks += 1);
    loops.add("backedge_count", 0, |it, [_, count]| it.backedge_count = Some(count));
    loops.add("backedge_bound", 0, |it, [_, bound]| it.backedge_bounds.push(bound));
    loops.add("backedge_max", 0, |it, [_, max]| it.backedge_max = Some(max));
    loops.add("parallel", 0, |it, [_]| it.parallelism = Some(Parallelism::default()));
    loops.add("not_parallel", 0, |it, [_, reason, culprit]| {
        it.parallelism.get_or_insert_default().obstacles.push((reason, culprit));
    });
    let homes: FxHashMap<Cell, Cell> =
        results.named("innermost_loop").map(<(_, _)>::from).collect();
    for [from, to] in results.named("impossible_edge") {
        if let Some(report) = homes.get(&from).and_then(|home| loops.by_subject.get_mut(home)) {
            report.impossible_edges.push((results.spell(from), results.spell(to)));
        }
    }
    loops.add("no_count_reason", 0, |it, [_, reason]| it.no_count_reasons.push(reason));
    loops.add("memory_counter", 1, |it, [address, _]| it.memory_counters.push(address));
    loops.add("evolution", 1, |it, [value, _, expr]| it.evolutions.push(Formula { value, expr }));
    loops.add("exit_value", 1, |it, [value, _, expr]| it.exit_values.push(Formula { value, expr }));
    loops.add("needs_lcssa", 1, |it, [value, _, user]| match it.lcssa_needs.last_mut() {
        Some(need) if need.value == value => need.users.push(user),
        _ => it.lcssa_needs.push(LcssaNeed { value, users: vec![user] }),
    });
    loops.add("interchangeable", 0, |it, [_, inner]| {
        it.interchange = Some(Interchange { inner, ..Default::default() });
    });
    loops.add("interchange_blocked", 0, |it, [_, inner, reason]| {
        let verdict = it.interchange.get_or_insert(Interchange { inner, ..Default::default() });
        verdict.obstacles.push(reason);
    });
    loops.add("interchange_profitable", 0, |it, [_, _]| {
        it.interchange.iter_mut().for_each(|verdict| verdict.is_profitable = true);
    });
    let mut phis = phis(results);
    for [phi, header] in results.named("header_phi") {
        if let Some(report) = loops.by_subject.get_mut(&header) {
            report.phis.extend(phis.remove(&phi));
        }
    }
    loops.by_subject
}

fn phis(results: Results<'_>) -> BTreeMap<Cell, PhiReport> {
    let mut counters = counters(results);
    let start = |[phi, _]: [Cell; 2]| {
        let counter = counters.remove(&phi);
        (phi, PhiReport { name: results.spell(phi), counter, ..Default::default() })
    };
    let mut phis = Reports::new(results, results.named("header_phi").map(start));
    phis.add("phi_kind", 0, |it, [_, _, kind]| it.kind = Some(kind));
    phis.add("addrec", 0, |it, [_, _, _, _, expr]| it.recurrence = Some(expr));
    phis.add("addrec_nowrap", 0, |it, [_, flag]| it.nowrap.push(flag));
    phis.by_subject
}

fn counters(results: Results<'_>) -> BTreeMap<Cell, Counter> {
    let start = |[phi, _, start]: [Cell; 3]| {
        (phi, Counter { start: results.spell(start), ..Default::default() })
    };
    let mut counters = Reports::new(results, results.named("monotonic").map(start));
    counters
        .add("monotonic_step", 0, |it, [_, value, expr]| it.steps.push(Formula { value, expr }));
    counters.add("monotonic_chain", 0, |it, [_, link]| it.chain.push(link));
    counters.add("monotonic_edge", 0, |it, [_, from, to]| it.edges.push((from, to)));
    counters.add("monotonic_direction", 0, |it, [_, way, order]| it.directions.push((way, order)));
    counters.add("monotonic_value", 1, |it, [value, _, expr]| {
        it.followers.push(Formula { value, expr });
    });
    counters.add("compress_store", 1, |it, [store, _]| it.compress_stores.push(store));
    counters.add("expand_load", 1, |it, [load, _]| it.expand_loads.push(load));
    counters.by_subject
}

/// Puts each loop before those inside it, and gives it its depth and their blocks.
fn nest(results: Results<'_>, mut loops: BTreeMap<Cell, LoopReport>) -> Vec<(Cell, LoopReport)> {
    let parents: FxHashMap<Cell, Cell> =
        results.named("parent_loop").map(|[inner, outer]| (inner, outer)).collect();
    let mut children: FxHashMap<Option<Cell>, Vec<Cell>> = FxHashMap::default();
    for &header in loops.keys() {
        children.entry(parents.get(&header).copied()).or_default().push(header);
    }
    let mut inside = |outer: Option<Cell>, place: Option<usize>| {
        children.remove(&outer).unwrap_or_default().into_iter().rev().map(move |it| (it, place))
    };
    let mut nested: Vec<(Cell, LoopReport)> = Vec::new();
    let mut outer_places = Vec::new();
    let mut pending: Vec<_> = inside(None, None).collect();
    while let Some((header, outer)) = pending.pop() {
        let mut report = loops.remove(&header).unwrap_or_default();
        report.depth = outer.map_or(1, |outer: usize| nested[outer].1.depth + 1);
        pending.extend(inside(Some(header), Some(nested.len())));
        nested.push((header, report));
        outer_places.push(outer);
    }
    for (inner, outer) in outer_places.into_iter().enumerate().rev() {
        if let Some(outer) = outer {
            nested[outer].1.blocks += nested[inner].1.blocks;
        }
    }
    nested
}

fn folds(results: Results<'_>, files: &mut SourceFiles) -> Vec<Fold> {
    let spell = |cell| results.spell(cell);
    let allowed = results.named("foldable").map(|[op, phi]| (op, phi, None));
    let blocked = (results.named("fold_blocked"))
        .map(|[op, phi, block, reason]| (op, phi, Some((spell(block), spell(reason)))));
    let fold = |(entity, phi, obstacle)| {
        let location = results.database.places().of(entity).map(|it| files.locate(results, it));
        Fold { entity, location, op: spell(entity), phi: spell(phi), obstacle }
    };
    allowed.chain(blocked).map(fold).collect()
}

fn extracts(results: Results<'_>) -> BTreeMap<Cell, Extract> {
    let start = |[scalar, _, _]: [Cell; 3]| {
        (scalar, Extract { scalar: results.spell(scalar), scale: None, sites: Vec::new() })
    };
    let mut extracts = Reports::new(results, results.named("extract_block").map(start));
    extracts.add("extract_block", 0, |it, [_, phi, block]| it.sites.push((phi, block)));
    extracts.add("extract_scale", 0, |it, [_, scale]| it.scale = Some(scale));
    extracts.by_subject
}
