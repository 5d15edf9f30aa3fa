//! The instructions of the blocks in loops, and where in the source they come from.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::forest::{Forest, number};
use crate::facts::{Cell, Place};
use crate::output::terminal::counted;
use crate::report::Results;
use crate::report::source::base_name;

pub struct Code<'a> {
    results: Results<'a>,
    blocks: FxHashMap<Cell, Vec<Cell>>,
    /// Each instruction's block.
    homes: FxHashMap<Cell, Cell>,
    opcodes: FxHashMap<Cell, Cell>,
}

impl<'a> Code<'a> {
    pub fn new(forest: &Forest<'a>) -> Self {
        let results = forest.results;
        let mut rows: Vec<[Cell; 3]> = (results.named("instruction"))
            .filter(|&[_, block, _]| forest.innermost(block).is_some())
            .collect();
        rows.sort_by_key(|&[_, _, position]| number(results, position));
        let mut blocks: FxHashMap<Cell, Vec<Cell>> = FxHashMap::default();
        rows.iter().for_each(|&[inst, block, _]| blocks.entry(block).or_default().push(inst));
        let homes: FxHashMap<_, _> = rows.iter().map(|&[inst, block, _]| (inst, block)).collect();
        let opcodes = results.named("opcode").filter(|[inst, _]| homes.contains_key(inst));
        Self { results, blocks, opcodes: opcodes.map(<(_, _)>::from).collect(), homes }
    }

    /// A dump holds the instructions' text only on request.
    pub fn has_texts(&self) -> bool {
        !self.results.database.places().texts().is_empty()
    }

    pub fn instructions(&self, block: Cell) -> &[Cell] {
        self.blocks.get(&block).map_or(&[], Vec::as_slice)
    }

    /// The block of an instruction in a loop. Anything else is given back.
    pub fn block_of(&self, entity: Cell) -> Cell {
        self.homes.get(&entity).copied().unwrap_or(entity)
    }

    pub fn place(&self, inst: Cell) -> Option<Place> {
        self.results.database.places().own(inst)
    }

    pub fn opcode(&self, inst: Cell) -> Option<String> {
        self.opcodes.get(&inst).map(|&opcode| self.results.spell(opcode))
    }

    /// An instruction as LLVM prints it, or failing that its name and opcode.
    pub fn text(&self, inst: Cell) -> Option<String> {
        let text =
            self.results.database.places().texts().get(&inst).map(|&it| self.results.spell(it));
        text.or_else(|| Some(format!("{} = {}", self.results.spell(inst), self.opcode(inst)?)))
    }

    /// The line that most of a block comes from, with its file unless that is `home`. Failing that, its
    /// size. A plain branch does not count, since it mostly stands at a closing brace.
    pub fn caption(&self, block: Cell, home: Option<Cell>, is_branching: bool) -> String {
        let instructions = self.instructions(block);
        let telling =
            &instructions[..instructions.len().saturating_sub(usize::from(!is_branching))];
        let mut lines = BTreeMap::new();
        for (position, place) in telling.iter().filter_map(|&inst| self.place(inst)).enumerate() {
            lines.entry((place.file, place.line)).or_insert((0, Reverse(position))).0 += 1;
        }
        match lines.into_iter().max_by_key(|&(_, weight)| weight) {
            Some(((file, line), _)) if Some(file) == home => format!("line {line}"),
            Some(((file, line), _)) => format!("{}:{line}", base_name(&self.results.spell(file))),
            None => counted(instructions.len(), "inst"),
        }
    }
}
