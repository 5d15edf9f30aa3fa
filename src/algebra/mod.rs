//! Interned symbolic expressions, offered to rules as functors.

use crate::facts::{Cell, Symbols};

/// One module's expressions.
#[derive(Default)]
pub struct Algebra {}

/// A pure function that rules call as `@name(...)`. `None` drops the row.
pub struct Functor {
    pub name: &'static str,
    pub arity: usize,
    pub call: fn(&mut Algebra, &mut Symbols, &[Cell]) -> Option<Cell>,
}

pub const FUNCTORS: &[Functor] = &[];

impl Algebra {
    /// Writes an expression in LLVM's notation.
    pub fn write(&self, _expr: Cell, _symbols: &Symbols, _out: &mut String) {
        todo!()
    }
}
