//! Draws the statements of a body, among them calls and checks.

use super::builder::{Builder, HASH};
use super::globals::HOOK;
use crate::generate::memory::ir::{Operand, Operation, Promise, Type, constant};

/// No more loops or branches are begun in a function with this many blocks.
const MOST_BLOCKS: usize = 36;

impl Builder<'_> {
    pub fn statements(&mut self) {
        (0..self.rng.u8(1..=4)).for_each(|_| self.statement());
    }

    pub fn statement(&mut self) {
        let has_room = self.function.blocks.len() < MOST_BLOCKS;
        match self.rng.u8(..if has_room { 42 } else { 26 }) {
            0..7 => {
                let (address, width) = (self.address(), self.access_width());
                self.read_or_write(width, address);
            }
            7..10 => {
                let cell = self.pick(|scope| &scope.cells);
                self.read(32, cell);
            }
            10..12 => {
                let cell = self.pick(|scope| &scope.cells);
                self.write_cell(cell);
            }
            12..16 => {
                let value = self.computation();
                self.scope.integers.push(value);
                self.observe(value);
            }
            16..20 => self.call_helper(),
            20..22 => {
                let (pointer, width) = (self.obscure_pointer(), self.access_width());
                self.scope.arrays.push(pointer);
                let address = self.affine_address(pointer);
                self.read_or_write(width, address);
            }
            22 => self.store_pointer(),
            23 => self.block_write(),
            24..26 => {
                let condition = if self.chance(50) { self.in_bounds() } else { self.condition() };
                self.assume(condition);
            }
            26..31 => {
                let in_bounds = self.in_bounds();
                self.check(in_bounds);
            }
            31..35 => {
                let condition = self.condition();
                self.fork(condition, 2, |this, _| this.statement());
            }
            35 => {
                let (selector, arms) = (self.small_integer(32), self.rng.usize(2..=5));
                self.fork(selector, arms, |this, arm| this.observe(constant(64, arm as i64)));
            }
            36 => self.guarded_division(),
            37..39 => self.guarded_load(),
            _ if self.scope.loops.len() < 2 => self.any_loop(),
            _ => {}
        }
    }

    pub fn assume(&mut self, condition: Operand) {
        self.emit(Type::Void, Operation::Assume, &[condition], &[Promise::Holds]);
    }

    pub fn store_pointer(&mut self) {
        let (slot, array) = (self.pick(|scope| &scope.slots), self.pick(|scope| &scope.arrays));
        self.store(slot, array);
    }

    /// Goes on only if the condition holds, and otherwise leaves the loop or the function.
    pub fn check(&mut self, condition: Operand) {
        if !self.exits.is_empty() && self.chance(40) {
            return self.leave_loop_unless(condition);
        }
        let failure = self.new_block();
        self.function.blocks[failure].loops.clear();
        self.go_on_if(condition, failure);
        let (next, scope) = (std::mem::replace(&mut self.block, failure), self.scope.clone());
        if self.chance(10) {
            self.effect(Operation::Unreachable, &[]);
        } else {
            self.observe(constant(64, failure as i64));
            self.leave_function();
        }
        (self.block, self.scope) = (next, scope);
    }

    /// Runs code only if the condition holds, under a branch or after a check.
    pub fn guarded(&mut self, condition: Operand, code: impl Fn(&mut Self)) {
        if self.chance(60) {
            return self.when(condition, code);
        }
        self.check(condition);
        code(self);
    }

    pub fn leave_function(&mut self) {
        let hash = self.scope.variables[HASH];
        let result = match self.function.returns {
            Type::Pointer => self.pick(|scope| &scope.arrays),
            Type::Integer(32) => match self.rng.u8(..4) {
                0 => self.resize(hash, 32),
                1 => self.integer(32),
                _ => self.small_integer(32),
            },
            _ => hash,
        };
        self.effect(Operation::Return, &[result]);
    }

    /// An earlier function that returns this type.
    pub fn helper(&mut self, returns: Type) -> Option<usize> {
        let functions = &self.unit.functions;
        let fitting = (0..functions.len()).filter(|&it| functions[it].returns == returns);
        self.rng.choice(fitting.collect::<Vec<_>>())
    }

    /// Calls a helper that returns an `i32`.
    pub fn call(&mut self, callee: Operand, pointer: Operand, number: Operand) -> Operand {
        let range = self.range();
        let promises = Vec::from_iter(self.chance(20).then_some(range));
        self.emit(Type::Integer(32), Operation::Call, &[callee, pointer, number], &promises)
    }

    fn call_helper(&mut self) {
        let Some(helper) = self.helper(Type::Integer(32)) else { return };
        let pointer =
            if self.chance(20) { self.pick(|scope| &scope.cells) } else { self.address() };
        let number = if self.chance(65) {
            constant(32, self.rng.i64(0..6))
        } else {
            let size = self.pick(|scope| &scope.sizes);
            self.resize(size, 32)
        };
        let callee = match (self.rng.u8(..12), self.helper(Type::Pointer)) {
            (0, _) => self.load(Type::Pointer, Operand::Global { index: HOOK, offset: 0 }),
            (1, _) => {
                let (condition, other) =
                    (self.condition(), self.helper(Type::Integer(32)).unwrap());
                self.select(condition, Operand::Function(helper), Operand::Function(other))
            }
            (2..6, Some(finder)) => {
                let operands = [Operand::Function(finder), pointer, number];
                let found = self.emit(Type::Pointer, Operation::Call, &operands, &[]);
                self.scope.arrays.push(found);
                return self.read_or_write(32, found);
            }
            _ => Operand::Function(helper),
        };
        let result = self.call(callee, pointer, number);
        self.scope.integers.push(result);
        self.observe(result);
    }
}
