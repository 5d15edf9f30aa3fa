//! Names and numbers the globals, and each function's arguments, blocks and instructions.

use rustc_hash::FxHashMap;

use super::{Defined, Extractor, Fact};
use crate::facts::{Cell, Name};
use crate::llvm::{Function, Inst, TypeKind, Value, ValueKind};

/// An instruction with its entity and its block's.
#[derive(Clone, Copy)]
pub struct Placed<'m> {
    pub inst: Inst<'m>,
    pub cell: Cell,
    pub block: Cell,
}

impl<'m> Extractor<'m> {
    /// Returns the functions that the module defines.
    pub(super) fn add_globals(&mut self) -> Vec<Defined<'m>> {
        let mut defined = Vec::new();
        let mut unnamed = 0..;
        for global in self.module.globals() {
            let cell = Cell::entity(self.values.len());
            let function = global.as_function();
            let definition = function.filter(|function| function.is_defined());
            self.spelling.clear();
            if !global.write_name('@', &mut self.spelling) {
                self.spelling = format!("@{}", unnamed.next().unwrap_or(u32::MAX));
            }
            self.values.push(global);
            self.symbols.add_entity(definition.map(|_| cell), Name::Printed(&self.spelling));
            self.constants.insert(global, cell);
            defined.extend(definition.map(|function| (function, cell)));

            let kind = match global.kind() {
                ValueKind::Function => "function",
                ValueKind::Alias => "alias",
                ValueKind::IFunc => "ifunc",
                _ if global.is_constant_variable() => "constant",
                _ => "variable",
            };
            self.add_word(Fact::Global, cell, kind);
            self.add_word(Fact::Constant, cell, "global");
            self.add_value_type(cell, global.ty());
            if let Some(function) = function {
                self.add_attributes(Fact::FunctionAttribute, cell, function, None);
            }
        }
        defined
    }

    pub(super) fn add_function(&mut self, function: Function<'m>, cell: Cell) {
        self.tables.add(Fact::Function, [cell]);
        if function.may_flush_denormals() {
            self.add_word(Fact::FunctionAttribute, cell, "denormal-fp-math");
        }
        let first_block = self.control.block_count();
        // An operand may be defined further down, so everything is numbered first.
        let body = self.number_locals(function, cell);
        self.add_edges(first_block, &body);
        let mut operands = Vec::new();
        for &placed in &body {
            self.add_instruction(placed, &mut operands);
        }
    }

    fn number_locals(&mut self, function: Function<'m>, owner: Cell) -> Vec<Placed<'m>> {
        // Clearing takes time in the capacity, which one huge function must not leave to the rest.
        if self.locals.capacity() > 4096 {
            self.locals = FxHashMap::default();
        }
        self.locals.clear();
        let mut next_number = 0;
        for (position, argument) in (0u32..).zip(function.arguments()) {
            let cell = self.add_local(argument, owner, &mut next_number);
            let number = self.number(position);
            self.tables.add(Fact::Argument, [cell, owner, number]);
            self.add_value_type(cell, argument.ty());
            self.add_attributes(Fact::ArgumentAttribute, cell, function, Some(position));
        }
        let mut body = Vec::new();
        for basic_block in function.blocks() {
            let block = self.add_local(basic_block.value(), owner, &mut next_number);
            self.tables.add(Fact::Block, [block, owner]);
            if body.is_empty() {
                self.tables.add(Fact::Entry, [block, owner]);
            }
            self.control.add_block(block, body.is_empty());
            for (position, inst) in (0u32..).zip(basic_block.instructions()) {
                let (value, ty) = (inst.value(), inst.value().ty());
                let cell = if ty.kind() == TypeKind::Void {
                    self.add_entity(value, Some(owner), Name::Position { block, position })
                } else {
                    let cell = self.add_local(value, owner, &mut next_number);
                    self.add_value_type(cell, ty);
                    cell
                };
                let number = self.number(position);
                self.tables.add(Fact::Instruction, [cell, block, number]);
                body.push(Placed { inst, cell, block });
            }
        }
        body
    }

    /// Numbers unnamed values as LLVM's printer does, which would take quadratic time to ask.
    #[inline]
    fn add_local(&mut self, value: Value<'m>, function: Cell, next_number: &mut u32) -> Cell {
        self.spelling.clear();
        let name = if value.write_name('%', &mut self.spelling) {
            Name::Printed(&self.spelling)
        } else {
            *next_number += 1;
            Name::Numbered(*next_number - 1)
        };
        let cell = self.symbols.add_entity(Some(function), name);
        self.values.push(value);
        self.locals.insert(value, cell);
        cell
    }

    fn add_attributes(
        &mut self,
        fact: Fact,
        subject: Cell,
        function: Function<'m>,
        argument: Option<u32>,
    ) {
        if self.tables.wants(fact) {
            for word in self.words.attributes(function, argument) {
                self.tables.add(fact, [subject, word]);
            }
        }
    }
}
