//! Where entities stand in the user's own source, and what the source calls them.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Cell, Facts};

/// What the path of a file holds if it came with a compiler or a package.
const LIBRARY_FOLDERS: [&str; 13] = [
    "/usr/include/",
    "/usr/lib/",
    "/usr/local/include/",
    "/include/c++/",
    "/lib/clang/",
    "/lib/gcc/",
    "/rustc/",
    "/rust/deps/",
    "library/core/src/",
    "library/alloc/src/",
    "library/std/src/",
    "/registry/src/",
    "/git/checkouts/",
];

/// How much a command shows beside rows. Each includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Detail {
    #[default]
    Rows,
    Places,
    /// The names of variables. To read them safely, the module is printed.
    Names,
    /// The text of instructions.
    Texts,
}

impl Detail {
    /// The facts that it reads. A dump may lack any, at no cost but a plainer answer.
    pub fn facts(self) -> impl Iterator<Item = &'static str> {
        let places =
            "location inlined_at declared_at unit_file instruction terminator edge in_loop";
        let all = [
            (Self::Places, places),
            (Self::Names, "variable_name"),
            (Self::Texts, "instruction_text"),
        ];
        all.into_iter().filter(move |it| it.0 <= self).flat_map(|(_, names)| names.split(' '))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// A text.
    pub file: Cell,
    /// Counted from 1.
    pub line: usize,
    /// In bytes from 1, or 0 if it is not known.
    pub column: usize,
}

#[derive(Default)]
pub struct Places {
    /// Of instructions and blocks.
    locals: FxHashMap<Cell, Place>,
    /// The instructions that take their block's place, since they have none.
    borrowed: FxHashSet<Cell>,
    /// Where an instruction was written, if that is in a library.
    origins: FxHashMap<Cell, Place>,
    declarations: FxHashMap<Cell, Place>,
    /// The last line of each function.
    ends: FxHashMap<Cell, usize>,
    variables: FxHashMap<Cell, Cell>,
    texts: FxHashMap<Cell, Cell>,
}

impl Places {
    pub fn new(facts: &Facts, detail: Detail) -> Self {
        let mut places = Self::default();
        let pairs = |name| facts.rows(name).map(<(Cell, Cell)>::from).collect();
        if detail >= Detail::Places {
            places.add_instructions(facts);
            places.add_blocks(facts);
            let declared =
                |[it, file, line]: [Cell; 3]| Some((it, place(facts, file, line, None)?));
            places.declarations = facts.rows("declared_at").filter_map(declared).collect();
        }
        if detail >= Detail::Names {
            places.variables = pairs("variable_name");
        }
        if detail >= Detail::Texts {
            places.texts = pairs("instruction_text");
        }
        places
    }

    /// An inlined instruction stands at the innermost call in the user's own code, or else at the outermost.
    fn add_instructions(&mut self, facts: &Facts) {
        let own =
            facts.rows("location").map(|[inst, file, line, column]| (inst, 0, file, line, column));
        let calls = facts.rows("inlined_at").filter_map(|[inst, depth, file, line, column]| {
            Some((inst, facts.symbols.as_number(depth)?, file, line, column))
        });
        let frame = |(inst, depth, file, line, column)| {
            Some((inst, depth, place(facts, file, line, Some(column))?))
        };
        let mut frames: Vec<_> = own.chain(calls).filter_map(frame).collect();
        frames.sort_unstable_by_key(|&(inst, depth, _)| (inst, depth));
        let mut own_files = FxHashMap::default();
        for frames in frames.chunk_by(|one, other| one.0 == other.0) {
            let mut is_own = |file| *own_files.entry(file).or_insert_with(|| is_own(facts, file));
            let chosen = frames.iter().position(|it| is_own(it.2.file)).unwrap_or(frames.len() - 1);
            if let Some(function) = facts.symbols.function_of(frames[0].0) {
                let end = self.ends.entry(function).or_default();
                *end = frames[frames.len() - 1].2.line.max(*end);
            }
            self.locals.insert(frames[0].0, frames[chosen].2);
            self.origins.extend((chosen > 0).then_some((frames[0].0, frames[0].2)));
        }
    }

    /// A block stands at its first instruction that has a place. A loop's header stands at a
    /// backedge, to which front ends give the loop statement's line.
    fn add_blocks(&mut self, facts: &Facts) {
        if self.locals.is_empty() {
            return;
        }
        let terminators: FxHashMap<Cell, Cell> =
            facts.rows("terminator").map(<(_, _)>::from).collect();
        let in_loops: FxHashSet<[Cell; 2]> = facts.rows("in_loop").collect();
        let edges = facts.rows("edge").map(|[from, _, to]| [from, to]);
        let mut backedges: Vec<_> = edges.filter(|edge| in_loops.contains(edge)).collect();
        backedges.sort_unstable();
        let headers = backedges.iter().map(|&[_, header]| [header, header]);
        let branches = backedges.iter().copied().chain(headers);
        let branches =
            branches.filter_map(|[from, header]| Some((*terminators.get(&from)?, header)));
        let mut instructions: Vec<[Cell; 3]> = facts.rows("instruction").collect();
        instructions.sort_by_key(|&[_, _, position]| position);
        let instructions = instructions.iter().map(|&[inst, block, _]| (inst, block));
        for (inst, block) in branches.chain(instructions.clone()) {
            if let Some(&place) = self.locals.get(&inst) {
                self.locals.entry(block).or_insert(place);
            }
        }
        for (inst, block) in instructions {
            if let Some(&place) =
                self.locals.get(&block).filter(|_| !self.locals.contains_key(&inst))
            {
                self.locals.insert(inst, place);
                self.borrowed.insert(inst);
            }
        }
    }

    /// Where an instruction, a block, a function or a global variable stands.
    pub fn of(&self, entity: Cell) -> Option<Place> {
        self.locals.get(&entity).or_else(|| self.declarations.get(&entity)).copied()
    }

    /// The same, unless it is only that of an instruction's block.
    pub fn own(&self, entity: Cell) -> Option<Place> {
        self.of(entity).filter(|_| !self.borrowed.contains(&entity))
    }

    /// That of the first instruction or block that has one, or else of the first declaration.
    pub fn of_row(&self, row: &[Cell]) -> Option<Place> {
        let first =
            |places: &FxHashMap<Cell, Place>| row.iter().find_map(|it| places.get(it).copied());
        first(&self.locals).or_else(|| first(&self.declarations))
    }

    /// Each function, where it is declared, and its last line.
    pub fn functions(&self) -> impl Iterator<Item = (Cell, Place, usize)> {
        self.ends.iter().filter_map(|(&function, &end)| {
            Some((function, *self.declarations.get(&function)?, end))
        })
    }

    /// Where an instruction that was inlined from a library was written.
    pub fn origin(&self, inst: Cell) -> Option<Place> {
        self.origins.get(&inst).copied()
    }

    /// Each value that holds a variable, and the text of its name.
    pub fn variables(&self) -> &FxHashMap<Cell, Cell> {
        &self.variables
    }

    /// Each instruction, and its text.
    pub fn texts(&self) -> &FxHashMap<Cell, Cell> {
        &self.texts
    }
}

fn place(facts: &Facts, file: Cell, line: Cell, column: Option<Cell>) -> Option<Place> {
    let number = |cell| usize::try_from(facts.symbols.as_number(cell)?).ok();
    let line = number(line).filter(|&line| line > 0)?;
    Some(Place { file, line, column: column.and_then(number).unwrap_or(0) })
}

/// A library's files are its own when it is the library that is compiled.
fn is_own(facts: &Facts, file: Cell) -> bool {
    let text = |cell| facts.symbols.as_text(cell).unwrap_or_default();
    let is_in_library = |path: &str| LIBRARY_FOLDERS.iter().any(|folder| path.contains(folder));
    let units = facts.rows("unit_file").map(|[unit]| text(unit)).filter(|unit| is_in_library(unit));
    let mut folders = units.filter_map(|unit| Path::new(unit).parent());
    !is_in_library(text(file)) || folders.any(|folder| Path::new(text(file)).starts_with(folder))
}
