//! Turns IR into the facts of `rules/schema.dl`.
//!
//! Entities are numbered in layout order: the globals, then for each function its arguments,
//! blocks and instructions, and the constants that it is the first to use. Rows are added in
//! the same order, so that the tables come out sorted.

mod aliasing;
mod constants;
mod control;
mod entities;
mod functions;
mod guarantees;
mod instructions;
mod source;
mod tables;
mod text;
mod types;
mod words;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::facts::{Cell, Facts, Name, Symbols};
use crate::llvm::{Function, Module, Value};
use aliasing::AliasMetadata;
use control::ControlFlow;
use entities::Entities;
use guarantees::Guarantees;
use tables::{Fact, Tables};
use types::Types;
use words::Words;

/// What to extract.
pub struct Request<'a> {
    /// The relations wanted. `reaches` and `dominates` are never stored: the engine computes them.
    pub relations: &'a [String],
    /// The name of the functions to look into, as `--function` takes it.
    pub function: Option<&'a str>,
    /// The deepest nest to accept, because `in_loop` grows with its square.
    pub max_loop_depth: usize,
}

pub fn extract(module: &Module, request: &Request<'_>) -> Result<Facts> {
    Ok(extract_with_values(module, request, |_| true)?.0)
}

/// The facts about the requested functions that `is_wanted` accepts, and the value that each entity stands for.
pub fn extract_with_values<'m>(
    module: &'m Module,
    request: &Request<'_>,
    is_wanted: impl Fn(Function<'m>) -> bool,
) -> Result<(Facts, Vec<Value<'m>>)> {
    let mut extractor = Extractor::new(module, request.relations);
    let mut functions = extractor.add_globals();
    let defined = functions.len();
    extractor.add_units();
    if let Some(name) = request.function {
        let mut named = extractor.symbols.functions_named(name);
        let unescaped = functions.iter().find(|it| it.0.value().name() == name.as_bytes());
        unescaped.inspect(|it| named = vec![it.1]);
        functions.retain(|(_, cell)| named.binary_search(cell).is_ok());
    }
    functions.retain(|&(function, _)| is_wanted(function));
    let mut body = Vec::with_capacity(256);
    for &(function, cell) in &functions {
        extractor.add_function(function, cell, &mut body);
    }
    let graph = Some(extractor.add_loops(request.max_loop_depth)?);
    extractor.add_instruction_texts(&functions, functions.len() == defined);
    let Extractor { symbols, tables, entities, .. } = extractor;
    Ok((Facts { symbols, tables: tables.into_named().collect(), graph }, entities.into_values()))
}

/// A defined function and its entity.
type Defined<'m> = (Function<'m>, Cell);

struct Extractor<'m> {
    module: &'m Module,
    symbols: Symbols,
    tables: Tables,
    entities: Entities<'m>,
    /// Constants that LLVM prints alike are one entity, since a dump could not tell them apart.
    printed_constants: FxHashMap<String, Cell>,
    /// All but the first of each such group.
    lookalikes: FxHashMap<Value<'m>, Cell>,
    types: Types<'m>,
    words: Words<'m>,
    control: ControlFlow,
    guarantees: Guarantees<'m>,
    aliasing: AliasMetadata<'m>,
    /// Where a name is spelled before it is stored.
    spelling: String,
}

impl<'m> Extractor<'m> {
    fn new(module: &'m Module, relations: &[String]) -> Self {
        let mut symbols = Symbols::default();
        Self {
            module,
            words: Words::new(&mut symbols),
            symbols,
            tables: Tables::new(relations),
            entities: Entities::default(),
            lookalikes: FxHashMap::default(),
            printed_constants: FxHashMap::default(),
            types: Types::default(),
            control: ControlFlow::default(),
            guarantees: Guarantees::new(module),
            aliasing: AliasMetadata::new(module),
            spelling: String::new(),
        }
    }

    #[inline(always)]
    fn add_entity(&mut self, value: Value<'m>, function: Option<Cell>, name: Name<'_>) -> Cell {
        self.entities.add(value);
        self.symbols.add_entity(function, name)
    }

    /// The entity of an operand. Metadata has none.
    #[inline(always)]
    fn operand(&mut self, value: Value<'m>) -> Option<Cell> {
        self.entities.find(value).or_else(|| self.add_constant(value))
    }

    #[inline(always)]
    fn number(&mut self, number: impl Into<i64>) -> Cell {
        self.symbols.number(number.into())
    }

    /// Adds a row that ends in a word. It hashes the word, so it is not for every instruction.
    fn add_word(&mut self, fact: Fact, subject: Cell, word: &str) {
        if self.tables.wants(fact) {
            let word = self.symbols.text(word);
            self.tables.add(fact, [subject, word]);
        }
    }
}
