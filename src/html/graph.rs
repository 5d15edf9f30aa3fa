//! Chooses what one loop's picture shows, so that it stays small whatever the loop's size.
//!
//! Inner loops are opened, the shallowest first, while there is room. Each of the others is
//! one node. If the loop's own blocks overflow, one node stands for those left over.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::code::Code;
use super::forest::{Forest, LoopId};
use crate::facts::Cell;
use crate::output::terminal::counted;
use crate::text::clip;

const MOST_NODES: usize = 120;
/// How many entering blocks are drawn, and how many exit blocks.
const MOST_NEIGHBOURS: usize = 16;
const MOST_EDGES: usize = 500;
const MOST_LEVELS: usize = 6;
/// How many outcomes or counters an edge names.
const MOST_LABELS: usize = 3;
const LONGEST_LABEL: usize = 32;
const LONGEST_TITLE: usize = 1000;

#[derive(Default, Serialize)]
pub struct Graph {
    /// The loop, and then the inner loops that are opened, each after its parent.
    pub regions: Vec<Region>,
    /// Entering blocks, then the loop in reverse post-order, then exit blocks.
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// What is not drawn, in sentences.
    pub omissions: Vec<String>,
    /// The node of each block that holds a culprit.
    #[serde(skip)]
    pub culprit_nodes: FxHashMap<Cell, usize>,
}

#[derive(Serialize)]
pub struct Region {
    #[serde(rename = "loop")]
    pub id: LoopId,
    pub parent: Option<usize>,
}

#[derive(Serialize)]
pub struct Node {
    pub role: Role,
    pub name: String,
    /// The whole name, if that is too long to draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub caption: String,
    /// None outside the loop.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<usize>,
    /// The loop that a folded node stands for.
    #[serde(rename = "loop", skip_serializing_if = "Option::is_none")]
    pub folded: Option<LoopId>,
    /// The block of the loop that it is.
    #[serde(skip)]
    pub block: Option<Cell>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Entering,
    Header,
    Block,
    Folded,
    /// Stands for all that there is no room for.
    Rest,
    Exit,
}

#[derive(Default, Serialize)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// `T`, `F` or a switch's cases.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<String>,
    #[serde(rename = "back", skip_serializing_if = "std::ops::Not::not")]
    pub is_backedge: bool,
    /// The counters for which this is a predicate edge.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub counters: Vec<String>,
}

/// A block, or the header of a folded loop, with the region that holds it.
#[derive(Clone, Copy)]
struct Part {
    block: Cell,
    region: usize,
    folded: Option<LoopId>,
}

struct Builder<'a> {
    forest: &'a Forest<'a>,
    code: &'a Code<'a>,
    id: LoopId,
    graph: Graph,
    block_nodes: FxHashMap<Cell, usize>,
    /// For each loop of the nest, the node that stands for its blocks, if one does.
    loop_nodes: Vec<Option<usize>>,
    edge_places: FxHashMap<(usize, usize), usize>,
}

impl Graph {
    /// `blamed` are the blocks that hold the loop's culprits.
    pub fn of(forest: &Forest<'_>, code: &Code<'_>, id: LoopId, blamed: &[Cell]) -> Self {
        let mut builder = Builder {
            forest,
            code,
            id,
            graph: Self::default(),
            block_nodes: FxHashMap::default(),
            loop_nodes: vec![None; forest.loops[id].nest.len()],
            edge_places: FxHashMap::default(),
        };
        let entering = builder.add_neighbours(Role::Entering, &forest.loops[id].entering);
        let parts = builder.open_loops();
        builder.add_parts(parts, blamed);
        builder.add_edges(&entering);
        builder.limit_edges();
        let culprit_nodes =
            blamed.iter().filter_map(|&it| Some((it, builder.node_of(it)?))).collect();
        Self { culprit_nodes, ..builder.graph }
    }
}

impl Builder<'_> {
    /// Adds the regions, and gives what they hold in reverse post-order.
    fn open_loops(&mut self) -> Vec<Part> {
        let loops = &self.forest.loops;
        let size = |id: LoopId| loops[id].own_blocks.len() + loops[id].children.len();
        let mut total = size(self.id);
        let mut parts = Vec::new();
        let mut pending = VecDeque::from([(self.id, None)]);
        while let Some((id, parent)) = pending.pop_front() {
            if let Some(region) = parent {
                let level = loops[id].report.depth - loops[self.id].report.depth;
                if total + size(id) > MOST_NODES + 1 || level >= MOST_LEVELS {
                    parts.push(Part { block: loops[id].header, region, folded: Some(id) });
                    continue;
                }
                total += size(id).saturating_sub(1);
            }
            let region = self.graph.regions.len();
            self.graph.regions.push(Region { id, parent });
            let own = loops[id].own_blocks.iter();
            parts.extend(own.map(|&block| Part { block, region, folded: None }));
            pending.extend(loops[id].children.iter().map(|&child| (child, Some(region))));
        }
        parts.sort_by_key(|part| self.forest.place(part.block));
        parts
    }

    fn add_parts(&mut self, parts: Vec<Part>, blamed: &[Cell]) {
        let kept = self.most_telling(&parts, blamed);
        let loops = &self.forest.loops;
        let blocks = |part: &Part| part.folded.map_or(1, |id| loops[id].report.blocks);
        let left_out = parts.iter().filter(|part| !kept.contains(&part.block)).map(blocks).sum();
        let (mut rest, mut folded) = (None, 0);
        for part in parts {
            let node = if kept.contains(&part.block) {
                folded += usize::from(part.folded.is_some());
                self.add_part(part)
            } else {
                *rest.get_or_insert_with(|| self.add_rest(Role::Rest, left_out, Some(part.region)))
            };
            match part.folded {
                Some(id) => {
                    self.loop_nodes[id - self.id..][..loops[id].nest.len()].fill(Some(node))
                }
                None => _ = self.block_nodes.insert(part.block, node),
            }
        }
        if folded > 0 {
            let sentence = format!("One node each stands for {}.", counted(folded, "inner loop"));
            self.graph.omissions.push(sentence);
        }
    }

    /// The parts that there is room for: the header, culprits, latches and the ends of predicate
    /// edges before the others.
    fn most_telling(&self, parts: &[Part], blamed: &[Cell]) -> FxHashSet<Cell> {
        let header = self.forest.loops[self.id].header;
        let mut telling = FxHashSet::from_iter([header]);
        telling.extend(blamed.iter().take(MOST_NODES / 4));
        for &Part { block, .. } in parts {
            for (to, _) in self.forest.successors(block) {
                let is_telling = to == header || !self.forest.counters_on(block, to).is_empty();
                if is_telling && telling.len() < MOST_NODES / 2 {
                    telling.extend([block, to]);
                }
            }
        }
        let mut blocks: Vec<Cell> = parts.iter().map(|part| part.block).collect();
        blocks.sort_by_key(|block| !telling.contains(block));
        blocks.into_iter().take(MOST_NODES).collect()
    }

    fn add_part(&mut self, Part { block, region, folded }: Part) -> usize {
        let loops = &self.forest.loops;
        let is_header = loops[self.graph.regions[region].id].header == block;
        let home =
            self.forest.results.database.places().of(loops[self.id].header).map(|it| it.file);
        let caption =
            || self.code.caption(block, home, self.forest.successors(block).nth(1).is_some());
        let (role, caption) = match folded {
            Some(id) => {
                (Role::Folded, format!("loop of {}", counted(loops[id].report.blocks, "block")))
            }
            None if is_header => (Role::Header, caption()),
            None => (Role::Block, caption()),
        };
        let node = self.node(role, block);
        let block = folded.is_none().then_some(block);
        self.add(Node { caption, region: Some(region), folded, block, ..node })
    }

    /// Adds blocks outside the loop, and gives the node of each.
    fn add_neighbours(&mut self, role: Role, blocks: &[Cell]) -> Vec<(Cell, usize)> {
        let (drawn, others) = blocks.split_at(blocks.len().min(MOST_NEIGHBOURS));
        let mut nodes = Vec::new();
        for &block in drawn {
            nodes.push((block, self.add(self.node(role, block))));
        }
        if !others.is_empty() {
            let rest = self.add_rest(role, others.len(), None);
            nodes.extend(others.iter().map(|&block| (block, rest)));
        }
        nodes
    }

    fn add_rest(&mut self, role: Role, count: usize, region: Option<usize>) -> usize {
        let noun = match role {
            Role::Entering => "more entering block",
            Role::Exit => "more exit block",
            _ => "more block",
        };
        let (name, caption) = (counted(count, noun), String::new());
        self.graph.omissions.push(format!("One node stands for {name}."));
        self.add(Node {
            role: Role::Rest,
            name,
            title: None,
            caption,
            region,
            folded: None,
            block: None,
        })
    }

    fn node(&self, role: Role, block: Cell) -> Node {
        let (name, whole) = (self.label(block), self.forest.results.spell(block));
        let title = (whole != name).then(|| clip(&whole, LONGEST_TITLE).into());
        Node { role, name, title, caption: String::new(), region: None, folded: None, block: None }
    }

    fn add(&mut self, node: Node) -> usize {
        self.graph.nodes.push(node);
        self.graph.nodes.len() - 1
    }

    fn label(&self, cell: Cell) -> String {
        clip(&self.forest.results.spell(cell), LONGEST_LABEL).into()
    }

    /// The node of a block of the loop.
    fn node_of(&self, block: Cell) -> Option<usize> {
        let folded = self.loop_nodes.get(self.forest.innermost(block)?.checked_sub(self.id)?)?;
        folded.or_else(|| self.block_nodes.get(&block).copied())
    }

    fn add_edges(&mut self, entering: &[(Cell, usize)]) {
        let forest = self.forest;
        let it = &forest.loops[self.id];
        for &(from, node) in entering {
            for (to, outcome) in forest.successors(from).filter(|&(to, _)| to == it.header) {
                if let Some(header) = self.node_of(to) {
                    self.add_edge([from, to], [node, header], outcome);
                }
            }
        }
        let mut leaving = Vec::new();
        for &from in forest.loops[it.nest.clone()].iter().flat_map(|it| &it.own_blocks) {
            let Some(source) = self.node_of(from) else { continue };
            for (to, outcome) in forest.successors(from) {
                match self.node_of(to) {
                    None => leaving.push((from, source, to, outcome)),
                    Some(target) if target == source && self.is_summary(source) => {}
                    Some(target) => self.add_edge([from, to], [source, target], outcome),
                }
            }
        }
        leaving.sort_by_key(|&(_, source, ..)| source);
        let mut seen = FxHashSet::default();
        let exits: Vec<Cell> =
            leaving.iter().map(|it| it.2).filter(|&to| seen.insert(to)).collect();
        let exits = FxHashMap::from_iter(self.add_neighbours(Role::Exit, &exits));
        for (from, source, to, outcome) in leaving {
            self.add_edge([from, to], [source, exits[&to]], outcome);
        }
    }

    fn is_summary(&self, node: usize) -> bool {
        matches!(self.graph.nodes[node].role, Role::Folded | Role::Rest)
    }

    /// All edges between two nodes are drawn as one.
    fn add_edge(&mut self, blocks: [Cell; 2], [from, to]: [usize; 2], outcome: Option<&str>) {
        let counters = self.forest.counters_on(blocks[0], blocks[1]);
        let counters: Vec<String> = counters.iter().map(|&phi| self.label(phi)).collect();
        let outcome = outcome.filter(|_| !self.is_summary(from));
        let edges = &mut self.graph.edges;
        let place = *self.edge_places.entry((from, to)).or_insert_with(|| {
            edges.push(Edge { from, to, ..Edge::default() });
            edges.len() - 1
        });
        let edge = &mut edges[place];
        edge.is_backedge |= self.forest.is_backedge(blocks[0], blocks[1]);
        outcome.into_iter().for_each(|outcome| add_label(&mut edge.outcomes, outcome));
        counters.iter().for_each(|counter| add_label(&mut edge.counters, counter));
    }

    fn limit_edges(&mut self) {
        let edges = &mut self.graph.edges;
        if edges.len() > MOST_EDGES {
            let left_out = counted(edges.len() - MOST_EDGES, "edge");
            self.graph.omissions.push(format!("The graph leaves out {left_out}."));
            edges.sort_by_key(|edge| !edge.is_backedge && edge.counters.is_empty());
            edges.truncate(MOST_EDGES);
        }
    }
}

fn add_label(labels: &mut Vec<String>, label: &str) {
    if labels.len() <= MOST_LABELS && !labels.iter().any(|known| known == label) {
        let label = if labels.len() < MOST_LABELS { label } else { "…" };
        labels.push(clip(label, LONGEST_LABEL).into());
    }
}
