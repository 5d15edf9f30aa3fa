//! How alike two loops are, by what an edit elsewhere or another compiler leaves as it is.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::Digest;
use crate::facts::Cell;
use crate::report::Results;
use crate::report::model::ModuleReport;
use crate::report::source::SourceFiles;

/// A set keeps its least hashes, which are a fair sample. That bounds the work in a deep nest.
const MOST_HASHES: usize = 256;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Sample(BTreeSet<u64>);

/// The samples cover inner loops too.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Traits {
    depth: usize,
    /// How far below its function's first line it starts.
    line_in_function: Option<usize>,
    /// Those of its body. Many loops share their first line, and an edit often changes just that.
    source_lines: Sample,
    /// Each of the body's instructions: its column, and its line counted from its loop's.
    layout: Sample,
    /// Variables, globals and constants.
    names: Sample,
    opcodes: Sample,
}

impl Sample {
    fn add(&mut self, item: impl Hash) {
        self.keep(FxBuildHasher.hash_one(item));
    }

    fn keep(&mut self, hash: u64) {
        self.0.insert(hash);
        if self.0.len() > MOST_HASHES {
            self.0.pop_last();
        }
    }

    /// The share of all their items that both have.
    fn overlap(&self, other: &Self) -> f64 {
        let shared = self.0.intersection(&other.0).count();
        shared as f64 / (self.0.len() + other.0.len() - shared).max(1) as f64
    }
}

impl Traits {
    /// By header. `homes` gives each block's innermost loop.
    pub fn of_loops(
        results: Results<'_>,
        report: &ModuleReport,
        homes: &FxHashMap<Cell, Cell>,
    ) -> FxHashMap<Cell, Self> {
        let (places, mut files) = (results.database.places(), SourceFiles::default());
        let (mut all, mut loop_of) = (FxHashMap::<Cell, Self>::default(), FxHashMap::default());
        for [inst, block, _] in results.named("instruction") {
            let Some(&header) = homes.get(&block) else { continue };
            loop_of.insert(inst, header);
            let both = places.own(inst).zip(places.of(header));
            if let Some((place, start)) = both.filter(|(place, start)| place.line != start.line) {
                let traits = all.entry(header).or_default();
                traits.layout.add((place.line.wrapping_sub(start.line), place.column));
                let text = files.raw_line(&results.file_name(place.file), place.line);
                text.into_iter().for_each(|text| traits.source_lines.add(text.trim()));
            }
        }
        let mut seen = FxHashMap::<_, usize>::default();
        for [inst, opcode] in results.named("opcode") {
            if let Some(&header) = loop_of.get(&inst) {
                let count = seen.entry((header, opcode)).and_modify(|it| *it += 1).or_default();
                all.entry(header).or_default().opcodes.add((results.spell(opcode), *count));
            }
        }
        for [inst, _, operand] in results.named("operand") {
            let is_local = results.function_of(&[operand]).is_some_and(|it| it != operand);
            let name =
                if is_local { places.variables().get(&operand).copied() } else { Some(operand) };
            if let Some((&header, name)) = loop_of.get(&inst).zip(name) {
                all.entry(header).or_default().names.add(results.spell(name));
            }
        }
        let parents: FxHashMap<Cell, Cell> =
            results.named("parent_loop").map(<(_, _)>::from).collect();
        for it in report.loops().collect::<Vec<_>>().into_iter().rev() {
            let traits = all.entry(it.entity).or_default();
            let function =
                results.function_of(&[it.entity]).and_then(|function| places.of(function));
            let lines =
                it.location.as_ref().zip(function).map(|(own, function)| (own.line, function.line));
            (traits.depth, traits.line_in_function) =
                (it.depth, lines.map(|it| it.0.wrapping_sub(it.1)));
            if let Some(&parent) = parents.get(&it.entity) {
                let mut inner = traits.clone();
                for (outer, inner) in
                    all.entry(parent).or_default().samples().into_iter().zip(inner.samples())
                {
                    inner.0.iter().for_each(|&hash| outer.keep(hash));
                }
            }
        }
        all
    }

    fn samples(&mut self) -> [&mut Sample; 4] {
        [&mut self.source_lines, &mut self.layout, &mut self.names, &mut self.opcodes]
    }
}

/// What two loops of one function score if they have little but their depth in common.
pub const UNLIKE: f64 = 1.0;

pub fn likeness(old: &Digest, new: &Digest) -> f64 {
    let (one, other) = (&old.traits, &new.traits);
    let places = old.place.as_ref().zip(new.place.as_ref());
    // If both builds name one file, at most one was made from the text that it has now.
    let has_two_texts = places.is_some_and(|(old, new)| old.0 != new.0);
    let point = |is_same: bool| f64::from(u8::from(is_same));
    let clues = [
        (4.0, point(has_two_texts) * one.source_lines.overlap(&other.source_lines)),
        (1.5, point(has_two_texts && old.text.is_some() && old.text == new.text)),
        (3.0, one.layout.overlap(&other.layout)),
        (2.0, one.names.overlap(&other.names)),
        (3.0, one.opcodes.overlap(&other.opcodes)),
        (0.5, point(one.depth == other.depth)),
        (
            0.5,
            point(one.line_in_function.is_some() && one.line_in_function == other.line_in_function),
        ),
        (0.1, point(old.header == new.header)),
    ];
    clues.iter().map(|(weight, clue)| weight * clue).sum()
}
