//! `reaches` and `dominates`, answered from the edges because they are quadratic when stored.

use std::cell::OnceCell;

use crate::cfg::Paths;
use crate::facts::{BlockGraph, Cell, Facts, Table};
use crate::lang::Relation;

/// The facts that both relations are computed from.
pub const SOURCES: [&str; 3] = ["block", "entry", "edge"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathRelation {
    Reaches,
    Dominates,
}

impl PathRelation {
    pub fn of(relation: &Relation) -> Option<Self> {
        match relation.name.as_str() {
            _ if !relation.is_input || relation.columns.len() != 2 => None,
            "reaches" => Some(Self::Reaches),
            "dominates" => Some(Self::Dominates),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct PathRelations {
    /// The tables of [`SOURCES`], unless the graph came with the facts.
    sources: [Table; 3],
    graph: OnceCell<BlockGraph>,
}

impl PathRelations {
    pub fn new(facts: &mut Facts) -> Self {
        if let Some(graph) = facts.graph.take() {
            return Self { graph: graph.into(), ..Self::default() };
        }
        let table = |name: &str| facts.tables.get(name).cloned().unwrap_or_default();
        Self { sources: SOURCES.map(table), graph: OnceCell::new() }
    }

    fn graph(&self) -> &BlockGraph {
        self.graph.get_or_init(|| {
            let [blocks, entries, edges] = &self.sources;
            let mut blocks: Vec<Cell> =
                blocks.rows().filter_map(|it| it.first().copied()).collect();
            blocks.sort_unstable();
            blocks.dedup();
            let number = |cell: Option<&Cell>| number_of(&blocks, *cell?);
            let entries: Vec<u32> = entries.rows().filter_map(|row| number(row.first())).collect();
            let edge = |row: &[Cell]| number(row.first()).zip(number(row.last()));
            let edges: Vec<(u32, u32)> = edges.rows().filter_map(edge).collect();
            BlockGraph { paths: Paths::new(blocks.len(), &entries, &edges), blocks }
        })
    }

    pub fn holds(&self, relation: PathRelation, pair: [Cell; 2]) -> bool {
        let BlockGraph { blocks, paths } = self.graph();
        let [Some(first), Some(second)] = pair.map(|cell| number_of(blocks, cell)) else {
            return false;
        };
        match relation {
            PathRelation::Reaches => paths.reaches(first, second),
            PathRelation::Dominates => paths.dominates(first, second),
        }
    }

    /// The pairs that match a pattern, or `None` if they are more than `limit`.
    pub fn pairs(
        &self,
        relation: PathRelation,
        pattern: [Option<Cell>; 2],
        limit: usize,
    ) -> Option<Vec<[Cell; 2]>> {
        let mut pairs = Vec::new();
        match pattern {
            [Some(first), Some(second)] => {
                pairs.extend(self.holds(relation, [first, second]).then_some([first, second]));
            }
            [None, Some(second)] => {
                pairs.extend(self.partners(relation, second, false).map(|first| [first, second]));
            }
            [first, None] => {
                for &first in if first.is_some() { first.as_slice() } else { &self.graph().blocks }
                {
                    pairs
                        .extend(self.partners(relation, first, true).map(|second| [first, second]));
                    if pairs.len() > limit {
                        return None;
                    }
                }
            }
        }
        Some(pairs)
    }

    /// The blocks that pair with one, which is the first of each pair or else the second.
    fn partners(
        &self,
        relation: PathRelation,
        block: Cell,
        is_first: bool,
    ) -> impl Iterator<Item = Cell> {
        let BlockGraph { blocks, paths } = self.graph();
        let partners = match (number_of(blocks, block), relation, is_first) {
            (None, ..) => Vec::new(),
            (Some(block), PathRelation::Reaches, true) => paths.reached_from(block),
            (Some(block), PathRelation::Reaches, false) => paths.reaching(block),
            (Some(block), PathRelation::Dominates, true) => paths.dominated_by(block),
            (Some(block), PathRelation::Dominates, false) => paths.dominators_of(block),
        };
        partners.into_iter().map(|partner| blocks[partner as usize])
    }
}

fn number_of(blocks: &[Cell], block: Cell) -> Option<u32> {
    blocks.binary_search(&block).ok().map(|place| place as u32)
}
