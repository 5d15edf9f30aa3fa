//! A module's loops as a forest, with the blocks and edges that their pictures show.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::facts::Cell;
use crate::report::Results;
use crate::report::model::{FunctionReport, LoopReport, ModuleReport};

/// A loop's place in [`Forest::loops`].
pub type LoopId = usize;

pub struct Loop<'a> {
    pub function: &'a FunctionReport,
    pub report: &'a LoopReport,
    pub header: Cell,
    pub children: Vec<LoopId>,
    /// The loop itself and all those inside it.
    pub nest: Range<LoopId>,
    /// The blocks that no inner loop holds.
    pub own_blocks: Vec<Cell>,
    pub entering: Vec<Cell>,
}

pub struct Forest<'a> {
    pub results: Results<'a>,
    /// Each loop is followed by those inside it.
    pub loops: Vec<Loop<'a>>,
    innermost: FxHashMap<Cell, LoopId>,
    places: FxHashMap<Cell, i64>,
    /// Each edge's slot and target.
    successors: FxHashMap<Cell, Vec<(Cell, Cell)>>,
    /// What sends a block along an edge, by block and slot.
    conditions: FxHashMap<(Cell, i64), String>,
    /// The conditional counters that each edge decides.
    counters: FxHashMap<(Cell, Cell), Vec<Cell>>,
}

impl<'a> Forest<'a> {
    pub fn new(results: Results<'a>, report: &'a ModuleReport) -> Self {
        let mut loops = nest(report);
        let ids: FxHashMap<Cell, LoopId> = loops.iter().map(|it| it.header).zip(0..).collect();
        let mut innermost = FxHashMap::default();
        for [block, header] in results.named("innermost_loop") {
            if let Some(&id) = ids.get(&header) {
                innermost.insert(block, id);
                loops[id].own_blocks.push(block);
            }
        }
        for [block, header] in results.named("entering") {
            if let Some(&id) = ids.get(&header) {
                loops[id].entering.push(block);
            }
        }
        let places = (results.named("reverse_postorder"))
            .map(|[block, place]| (block, number(results, place)))
            .collect();
        let mut successors: FxHashMap<Cell, Vec<_>> = FxHashMap::default();
        for [from, slot, to] in results.named("edge") {
            successors.entry(from).or_default().push((slot, to));
        }
        let mut counters: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for [phi, from, to] in results.named("monotonic_edge") {
            counters.entry((from, to)).or_default().push(phi);
        }
        let conditions = conditions(results);
        Self { results, loops, innermost, places, successors, conditions, counters }
    }

    pub fn innermost(&self, block: Cell) -> Option<LoopId> {
        self.innermost.get(&block).copied()
    }

    /// A block's place in reverse post-order.
    pub fn place(&self, block: Cell) -> i64 {
        self.places.get(&block).copied().unwrap_or_default()
    }

    /// Each successor, and the outcome that leads there if the block has a choice.
    pub fn successors(&self, block: Cell) -> impl Iterator<Item = (Cell, Option<&str>)> {
        self.successors.get(&block).into_iter().flatten().map(move |&(slot, to)| {
            (to, self.conditions.get(&(block, number(self.results, slot))).map(String::as_str))
        })
    }

    pub fn is_backedge(&self, from: Cell, to: Cell) -> bool {
        let headed = self.innermost(to).map(|id| &self.loops[id]).filter(|it| it.header == to);
        headed.zip(self.innermost(from)).is_some_and(|(headed, id)| headed.nest.contains(&id))
    }

    pub fn counters_on(&self, from: Cell, to: Cell) -> &[Cell] {
        self.counters.get(&(from, to)).map_or(&[], Vec::as_slice)
    }
}

pub fn number(results: Results<'_>, cell: Cell) -> i64 {
    results.database.symbols().as_number(cell).unwrap_or_default()
}

/// The report's loops in its order, each with its header and its relatives.
fn nest(report: &ModuleReport) -> Vec<Loop<'_>> {
    let mut loops: Vec<Loop<'_>> = Vec::new();
    let mut enclosing: Vec<LoopId> = Vec::new();
    for function in &report.functions {
        for report in &function.loops {
            let id = loops.len();
            enclosing.truncate(report.depth - 1);
            if let Some(&parent) = enclosing.last() {
                loops[parent].children.push(id);
            }
            enclosing.push(id);
            loops.push(Loop {
                function,
                report,
                header: report.entity,
                children: Vec::new(),
                nest: id..id + 1,
                own_blocks: Vec::new(),
                entering: Vec::new(),
            });
        }
    }
    for id in (0..loops.len()).rev() {
        if let Some(&last) = loops[id].children.last() {
            loops[id].nest.end = loops[last].nest.end;
        }
    }
    loops
}

fn conditions(results: Results<'_>) -> FxHashMap<(Cell, i64), String> {
    let mut conditions = FxHashMap::default();
    for [block, _] in results.named("branch_condition") {
        conditions.extend([((block, 0), "T".into()), ((block, 1), "F".into())]);
    }
    for [block, _] in results.named("switch_condition") {
        conditions.insert((block, 0), "default".into());
    }
    for [block, slot, constant] in results.named("switch_case") {
        conditions.insert((block, number(results, slot)), results.spell(constant));
    }
    conditions
}
