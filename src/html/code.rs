//! The instructions of the blocks in loops, and where in the source they come from.

use rustc_hash::FxHashMap;

use super::forest::{Forest, number};
use crate::facts::Cell;
use crate::output::terminal::counted;
use crate::report::Results;

/// A file, and a line counted from 1.
pub type Place = (Cell, usize);

pub struct Code<'a> {
    results: Results<'a>,
    blocks: FxHashMap<Cell, Vec<Cell>>,
    places: FxHashMap<Cell, Place>,
    texts: FxHashMap<Cell, Cell>,
    opcodes: FxHashMap<Cell, Cell>,
}

impl<'a> Code<'a> {
    /// Enough for captions.
    pub fn outline(forest: &Forest<'a>) -> Self {
        let results = forest.results;
        let mut rows: Vec<[Cell; 3]> = (results.named("instruction"))
            .filter(|&[_, block, _]| forest.innermost(block).is_some())
            .collect();
        rows.sort_by_key(|&[_, _, position]| number(results, position));
        let mut blocks: FxHashMap<Cell, Vec<Cell>> = FxHashMap::default();
        for [inst, block, _] in rows {
            blocks.entry(block).or_default().push(inst);
        }
        let place = |[inst, file, line, _]: [Cell; 4]| {
            let line = usize::try_from(number(results, line)).ok().filter(|&line| line > 0)?;
            Some((inst, (file, line)))
        };
        let places = results.named("location").filter_map(place).collect();
        Self { results, blocks, places, texts: FxHashMap::default(), opcodes: FxHashMap::default() }
    }

    /// Enough for listings too.
    pub fn with_texts(forest: &Forest<'a>) -> Self {
        let pairs = |name| forest.results.named(name).map(|[inst, text]| (inst, text)).collect();
        let mut code = Self { texts: pairs("instruction_text"), ..Self::outline(forest) };
        if !code.has_texts() {
            code.opcodes = pairs("opcode");
        }
        code
    }

    /// A dump holds the instructions' text only on request.
    pub fn has_texts(&self) -> bool {
        !self.texts.is_empty()
    }

    pub fn instructions(&self, block: Cell) -> &[Cell] {
        self.blocks.get(&block).map_or(&[], Vec::as_slice)
    }

    pub fn place(&self, inst: Cell) -> Option<Place> {
        self.places.get(&inst).copied()
    }

    /// An instruction as LLVM prints it, or failing that its name and opcode.
    pub fn text(&self, inst: Cell) -> String {
        let spell = |cell: &Cell| self.results.spell(*cell);
        self.texts.get(&inst).map(spell).unwrap_or_else(|| {
            format!("{} = {}", spell(&inst), self.opcodes.get(&inst).map(spell).unwrap_or_default())
        })
    }

    /// A block's last source line, or failing that its size.
    pub fn caption(&self, block: Cell) -> String {
        let instructions = self.instructions(block);
        match instructions.iter().rev().find_map(|&inst| self.place(inst)) {
            Some((_, line)) => format!("line {line}"),
            None => counted(instructions.len(), "inst"),
        }
    }
}
