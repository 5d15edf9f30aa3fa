//! Draws loops that reach one cell by two routes, or two cells that the routes could confuse.
//!
//! Accesses drawn one by one seldom meet through an escaped address or a callee.

use super::builder::Builder;
use super::globals::{CELL_SLOT, start};
use super::loops::Limit;
use crate::generate::memory::ir::{Operand, Operation, Type, constant};

impl Builder<'_> {
    pub fn rival_loop(&mut self) {
        let cell = self.pick(|scope| &scope.cells);
        let rival = if self.chance(70) { cell } else { self.pick(|scope| &scope.cells) };
        let published = self.chance(50);
        if published {
            self.publish(rival);
        }
        let limit =
            if self.chance(60) { Limit::Cell(cell) } else { Limit::Fixed(self.fixed_limit()) };
        let stride = self.stride();
        self.counted_loop(limit, stride, |this| {
            this.read_or_write_cell(cell, 15);
            let other = if published { this.published_cell() } else { this.disguise(rival) };
            if this.chance(50) {
                return this.read_or_write_cell(other, 80);
            }
            // A helper that gets another cell can meet this one only through the slot.
            let argument = if published { this.pick(|scope| &scope.cells) } else { other };
            this.call_on(argument);
        });
    }

    pub fn read_or_write_cell(&mut self, cell: Operand, write_percent: u8) {
        if self.chance(write_percent) { self.write_cell(cell) } else { self.read(32, cell) }
    }

    pub fn published_cell(&mut self) -> Operand {
        self.load(Type::Pointer, start(CELL_SLOT))
    }

    /// Stores the cell's address, or hands it to a helper that may do so.
    fn publish(&mut self, cell: Operand) {
        let cell = self.disguise(cell);
        if self.chance(70) { self.store(start(CELL_SLOT), cell) } else { self.call_on(cell) }
    }

    /// A pointer that is likely to be this one.
    fn disguise(&mut self, cell: Operand) -> Operand {
        match (self.rng.u8(..4), self.helper(Type::Pointer)) {
            (0, _) => {
                let (condition, other) = (self.condition(), self.pick(|scope| &scope.cells));
                self.select(condition, cell, other)
            }
            (1, Some(finder)) => {
                let operands = [Operand::Function(finder), cell, constant(32, 1)];
                self.emit(Type::Pointer, Operation::Call, &operands, &[])
            }
            _ => cell,
        }
    }

    fn call_on(&mut self, cell: Operand) {
        if let Some(helper) = self.helper(Type::Integer(32)) {
            let number = constant(32, self.rng.i64(0..6));
            let result = self.call(Operand::Function(helper), cell, number);
            self.observe(result);
        }
    }
}
