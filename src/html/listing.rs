//! A loop's own blocks as IR, its culprits, and the source lines that they come from.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use serde::Serialize;

use super::code::Code;
use super::forest::Loop;
use super::graph::Graph;
use crate::facts::{Cell, Place};
use crate::report::Results;
use crate::report::source::{SourceFiles, base_name};
use crate::text::clip;

/// How many instructions of a block are listed.
const MOST_INSTRUCTIONS: usize = 1000;
/// For an instruction, and for a line of the source.
const LONGEST_LINE: usize = 4000;
/// A gap of this many lines is filled in, since it is mostly braces and comments.
const WIDEST_GAP: usize = 3;

/// Inner loops have listings of their own, which the page merges.
#[derive(Serialize)]
pub struct Listing {
    /// In the order of the graph's nodes.
    blocks: Vec<Block>,
    /// The loop's culprits. One may lie in a block that is not listed.
    marks: Vec<Mark>,
    /// The text of lines, by file and number.
    source: BTreeMap<String, BTreeMap<usize, String>>,
}

#[derive(Serialize)]
struct Block {
    name: String,
    lines: Vec<Line>,
}

#[derive(Default, Serialize)]
struct Line {
    text: String,
    /// Unless the text starts with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<(String, usize)>,
    /// Where it was written, if it was inlined from a library.
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<String>,
    /// How many instructions it stands for, if they are left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted: Option<usize>,
}

#[derive(Serialize)]
struct Mark {
    /// The place of the finding that blames it.
    finding: usize,
    /// The graph's node that holds it.
    node: Option<usize>,
    #[serde(flatten)]
    line: Line,
}

pub struct Lister<'a> {
    results: Results<'a>,
    code: &'a Code<'a>,
    files: SourceFiles,
}

impl<'a> Lister<'a> {
    pub fn new(results: Results<'a>, code: &'a Code<'a>) -> Self {
        Self { results, code, files: SourceFiles::default() }
    }

    /// Lists the blocks that `graph` draws outside its inner loops. Each culprit comes with its finding's place.
    pub fn list(&mut self, graph: &Graph, header: Cell, culprits: &[(usize, Cell)]) -> Listing {
        let own = graph.nodes.iter().filter(|node| node.region == Some(0));
        let blocks: Vec<_> = own.filter_map(|node| node.block).map(|it| self.block(it)).collect();
        let places = self.results.database.places();
        let mark = |&(finding, culprit): &(usize, Cell)| Mark {
            finding,
            node: graph.culprit_nodes.get(&self.code.block_of(culprit)).copied(),
            line: Line { at: places.of(culprit).map(|it| self.named(it)), ..self.line(culprit) },
        };
        let marks: Vec<_> = culprits.iter().map(mark).collect();
        let lines =
            blocks.iter().flat_map(|block| &block.lines).chain(marks.iter().map(|it| &it.line));
        let start = places.of(header).map(|it| self.named(it));
        let mut wanted: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
        for (file, line) in lines.flat_map(|line| &line.at).chain(&start) {
            wanted.entry(file).or_default().insert(*line);
        }
        let excerpt = |(file, lines): (&str, _)| (file.to_owned(), self.excerpt(file, &lines));
        let source = wanted.into_iter().map(excerpt).collect();
        Listing { blocks, marks, source }
    }

    /// Tells a loop from its neighbours, whatever its place and its names: by the source lines
    /// of its own blocks, or failing those by their opcodes.
    pub fn fingerprint(&mut self, it: &Loop<'_>) -> u64 {
        let (mut lines, mut opcodes) = (BTreeSet::new(), Vec::new());
        for &inst in it.own_blocks.iter().flat_map(|&block| self.code.instructions(block)) {
            lines.extend(self.code.place(inst).map(|place| self.named(place)));
            opcodes.extend(self.code.opcode(inst));
        }
        let texts = lines.iter().filter_map(|(file, line)| self.files.line(file, *line));
        let texts: Vec<String> = texts.map(|text| text.trim().into()).collect();
        let mut hasher = FxHasher::default();
        if texts.is_empty() { opcodes } else { texts }.hash(&mut hasher);
        hasher.finish()
    }

    /// A very long block keeps its start and its end.
    fn block(&self, block: Cell) -> Block {
        let instructions = self.code.instructions(block);
        let omitted = instructions.len().saturating_sub(MOST_INSTRUCTIONS);
        let (start, rest) = instructions.split_at(instructions.len().min(MOST_INSTRUCTIONS / 2));
        let mut lines: Vec<_> = start.iter().map(|&inst| self.line(inst)).collect();
        lines.extend((omitted > 0).then(|| Line { omitted: Some(omitted), ..Line::default() }));
        lines.extend(rest[omitted..].iter().map(|&inst| self.line(inst)));
        Block { name: clip(&self.results.spell(block), LONGEST_LINE).into(), lines }
    }

    /// A block has no text.
    fn line(&self, inst: Cell) -> Line {
        let (name, text) = (self.results.spell(inst), self.code.text(inst).unwrap_or_default());
        let origin = self.results.database.places().origin(inst);
        Line {
            name: (!text.starts_with(&name)).then(|| clip(&name, LONGEST_LINE).into()),
            text: clip(&text, LONGEST_LINE).into(),
            at: self.code.place(inst).map(|it| self.named(it)),
            from: origin
                .map(|it| format!("{}:{}", base_name(&self.results.spell(it.file)), it.line)),
            omitted: None,
        }
    }

    fn named(&self, place: Place) -> (String, usize) {
        (self.results.file_name(place.file), place.line)
    }

    fn excerpt(&mut self, file: &str, lines: &BTreeSet<usize>) -> BTreeMap<usize, String> {
        let with_gap = |&line: &usize| {
            let next = lines.range(line + 1..=line + 1 + WIDEST_GAP).next();
            line..next.copied().unwrap_or(line + 1)
        };
        let text = |line| Some((line, clip(&self.files.line(file, line)?, LONGEST_LINE).into()));
        lines.iter().flat_map(with_gap).filter_map(text).collect()
    }
}

impl Listing {
    /// All the text in which values are named.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let lines = self.blocks.iter().flat_map(|block| &block.lines);
        lines.chain(self.marks.iter().map(|it| &it.line)).map(|line| line.text.as_str())
    }
}
