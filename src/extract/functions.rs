//! Names and numbers the globals, and each function's arguments, blocks and instructions.

use super::{Defined, Extractor, Fact};
use crate::facts::{Cell, Name};
use crate::llvm::{Function, Inst, Value, ValueKind};
use crate::text::printable_bytes;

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
            let cell = Cell::entity(self.entities.values().len());
            let function = global.as_function();
            let definition = function.filter(|function| function.is_defined());
            self.spelling.clear();
            if !global.write_name('@', &mut self.spelling) {
                self.spelling = format!("@{}", unnamed.next().unwrap_or(u32::MAX));
            }
            self.entities.add(global);
            self.symbols.add_entity(definition.map(|_| cell), Name::Printed(&self.spelling));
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
            self.add_global_guarantees(global, cell);
            self.add_declaration(global, cell);
            if let Some(function) = function {
                self.add_attributes(Fact::FunctionAttribute, cell, function, None);
            }
        }
        defined
    }

    /// `body` is room to work in.
    pub(super) fn add_function(
        &mut self,
        function: Function<'m>,
        cell: Cell,
        body: &mut Vec<Placed<'m>>,
    ) {
        self.tables.add(Fact::Function, [cell]);
        if function.may_flush_denormals() {
            self.add_word(Fact::FunctionAttribute, cell, "denormal-fp-math");
        }
        if self.tables.wants(Fact::TargetFeature) {
            for feature in function.target_features() {
                self.add_word(Fact::TargetFeature, cell, &printable_bytes(feature));
            }
        }
        let first_block = self.control.block_count();
        // An operand may be defined further down, so everything is numbered first.
        body.clear();
        self.number_locals(function, cell, body);
        self.add_edges(first_block, body);
        let mut operands = Vec::with_capacity(16);
        for &placed in &*body {
            self.add_instruction(placed, &mut operands);
        }
        self.add_locations(body);
        self.add_variables(function, body);
    }

    fn number_locals(&mut self, function: Function<'m>, owner: Cell, body: &mut Vec<Placed<'m>>) {
        let mut next_number = 0;
        for (position, argument) in (0u32..).zip(function.arguments()) {
            let cell = self.add_local(argument, owner, &mut next_number);
            let number = self.number(position);
            self.tables.add(Fact::Argument, [cell, owner, number]);
            self.add_value_type(cell, argument.ty());
            self.add_attributes(Fact::ArgumentAttribute, cell, function, Some(position));
            self.add_argument_guarantees(function, position, argument, cell);
        }
        let void = self.module.void_type();
        for basic_block in function.blocks() {
            let block = self.add_local(basic_block.value(), owner, &mut next_number);
            self.tables.add(Fact::Block, [block, owner]);
            if body.is_empty() {
                self.tables.add(Fact::Entry, [block, owner]);
            }
            self.control.add_block(block, body.is_empty());
            for (position, inst) in (0u32..).zip(basic_block.instructions()) {
                let (value, ty) = (inst.value(), inst.value().ty());
                let cell = if ty == void {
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
    }

    /// Numbers unnamed values as LLVM's printer does, which would take quadratic time to ask.
    #[inline(always)]
    fn add_local(&mut self, value: Value<'m>, function: Cell, next_number: &mut u32) -> Cell {
        self.spelling.clear();
        self.entities.add(value);
        if value.write_name('%', &mut self.spelling) {
            return self.symbols.add_entity(Some(function), Name::Printed(&self.spelling));
        }
        *next_number += 1;
        self.symbols.add_entity(Some(function), Name::Numbered(*next_number - 1))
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
