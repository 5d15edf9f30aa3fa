//! A loop's own blocks as annotated IR, and the source lines that they come from.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::clip;
use super::code::Code;
use super::findings::{self, Finding};
use super::graph::Graph;
use crate::facts::Cell;
use crate::report::Results;
use crate::report::model::{FunctionReport, Location};
use crate::report::source::{SourceFiles, short_path};

/// How many instructions of a block are listed.
const MOST_INSTRUCTIONS: usize = 100;
const MOST_NOTES: usize = 5;
const LONGEST_INSTRUCTION: usize = 300;
/// A gap of this many lines is filled in, since it is mostly braces and comments.
const WIDEST_GAP: usize = 3;

/// Inner loops have listings of their own, which the page merges.
#[derive(Serialize)]
pub struct Listing<'a> {
    /// In the order of the graph's nodes.
    blocks: Vec<Block<'a>>,
    /// The text of lines, by file and number.
    source: BTreeMap<String, BTreeMap<usize, String>>,
}

#[derive(Serialize)]
struct Block<'a> {
    name: String,
    lines: Vec<Line<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Line<'a> {
    Instruction {
        text: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<(String, usize)>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        notes: Vec<Finding<'a>>,
    },
    Omitted {
        omitted: usize,
    },
}

pub struct Lister<'a> {
    results: Results<'a>,
    code: &'a Code<'a>,
    files: SourceFiles,
    /// The findings of the function at hand, by subject.
    notes: FxHashMap<&'a str, Vec<Finding<'a>>>,
}

impl<'a> Lister<'a> {
    pub fn new(results: Results<'a>, code: &'a Code<'a>) -> Self {
        Self { results, code, files: SourceFiles::default(), notes: FxHashMap::default() }
    }

    /// Prepares to list the loops of a function.
    pub fn enter(&mut self, function: &'a FunctionReport) {
        self.notes = FxHashMap::default();
        // What an inner loop says of a value comes first.
        let in_loops = function.loops.iter().rev().flat_map(findings::of_loop);
        for finding in in_loops.chain(findings::of_function(function)) {
            self.notes.entry(finding.subject).or_default().push(finding);
        }
    }

    /// Lists the blocks that `graph` draws outside its inner loops.
    pub fn list(&mut self, graph: &Graph, location: Option<&Location>) -> Listing<'a> {
        let own = graph.nodes.iter().filter(|node| node.region == Some(0));
        let blocks: Vec<_> = own.filter_map(|node| node.block).map(|it| self.block(it)).collect();
        let mut wanted: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
        if let Some(Location { file, line, .. }) = location {
            wanted.entry(file).or_default().insert(*line);
        }
        for line in blocks.iter().flat_map(|block| &block.lines) {
            if let Line::Instruction { at: Some((file, line)), .. } = line {
                wanted.entry(file).or_default().insert(*line);
            }
        }
        let excerpt = |(file, lines): (&str, _)| (file.to_owned(), self.excerpt(file, &lines));
        let source = wanted.into_iter().map(excerpt).collect();
        Listing { blocks, source }
    }

    /// A long block keeps its start and its end.
    fn block(&self, block: Cell) -> Block<'a> {
        let instructions = self.code.instructions(block);
        let omitted = instructions.len().saturating_sub(MOST_INSTRUCTIONS);
        let (start, rest) = instructions.split_at(instructions.len().min(MOST_INSTRUCTIONS / 2));
        let mut lines: Vec<_> = start.iter().map(|&inst| self.line(inst)).collect();
        lines.extend((omitted > 0).then_some(Line::Omitted { omitted }));
        lines.extend(rest[omitted..].iter().map(|&inst| self.line(inst)));
        Block { name: clip(&self.results.spell(block), LONGEST_INSTRUCTION).into(), lines }
    }

    fn line(&self, inst: Cell) -> Line<'a> {
        let named = |(file, line)| (short_path(&self.results.spell(file)).to_owned(), line);
        let notes = self.notes.get(&*self.results.spell(inst));
        Line::Instruction {
            text: clip(&self.code.text(inst), LONGEST_INSTRUCTION).into(),
            at: self.code.place(inst).map(named),
            notes: notes.map(|notes| findings::first(notes, MOST_NOTES)).unwrap_or_default(),
        }
    }

    fn excerpt(&mut self, file: &str, lines: &BTreeSet<usize>) -> BTreeMap<usize, String> {
        let with_gap = |&line: &usize| {
            let next = lines.range(line + 1..=line + 1 + WIDEST_GAP).next();
            line..next.copied().unwrap_or(line + 1)
        };
        let numbers = lines.iter().flat_map(with_gap);
        numbers.filter_map(|line| Some((line, self.files.indented_line(file, line)?))).collect()
    }
}
