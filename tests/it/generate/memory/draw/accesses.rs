//! Draws addresses, and the loads and stores at them.

use super::builder::Builder;
use super::globals::{ARRAY_BYTES, RECORD};
use crate::generate::memory::ir::{FIELDS, Operand, Operation, Promise, Type, constant};

impl Builder<'_> {
    pub fn gep(&mut self, base: Operand, index: Operand, scale: i64) -> Operand {
        let index = if self.chance(70) && self.width_of(index) < 64 {
            self.emit(Type::Integer(64), Operation::Cast("sext"), &[index], &[])
        } else {
            index
        };
        let flags = &[Promise::Flag("inbounds"), Promise::Flag("nuw")][..self.rng.usize(1..=2)];
        self.emit(Type::Pointer, Operation::Gep(scale), &[base, index], flags)
    }

    fn access_promises(&mut self, ty: Type, address: Operand) -> Vec<Promise> {
        let field = match address {
            Operand::Global { index: RECORD, offset } if ty == Type::Integer(32) => {
                (0..FIELDS).find(|&field| offset == 4 * field as i64)
            }
            _ => None,
        };
        let scalar = match ty {
            Type::Pointer => 4,
            Type::Integer(32) if field.is_none() && self.chance(20) => 5,
            _ => ty.bytes().ilog2() as usize,
        };
        vec![Promise::Aligned, Promise::Typed { scalar, field }]
    }

    /// The range that some load, call or argument may promise.
    pub fn range(&mut self) -> Promise {
        Promise::Range(self.one_of(&[0, 0, 1, -4]), self.one_of(&[4, 8, 9, 16, 100]))
    }

    pub fn load(&mut self, ty: Type, address: Operand) -> Operand {
        let mut promises = self.access_promises(ty, address);
        if ty != Type::Pointer && self.chance(30) {
            promises.push(self.range());
        }
        self.emit(ty, Operation::Load, &[address], &promises)
    }

    pub fn store(&mut self, address: Operand, value: Operand) {
        let promises = self.access_promises(self.function.type_of(value), address);
        self.emit(Type::Void, Operation::Store, &[address, value], &promises);
    }

    pub fn read(&mut self, width: u32, address: Operand) {
        let value = self.load(Type::Integer(width), address);
        self.scope.integers.push(value);
        self.observe(value);
    }

    pub fn read_or_write(&mut self, width: u32, address: Operand) {
        let (reads, writes) = self.one_of(&[
            (true, false),
            (false, true),
            (true, false),
            (false, true),
            (true, true),
        ]);
        if reads {
            self.read(width, address);
        }
        if writes {
            let value = self.integer(width);
            self.store(address, value);
        }
    }

    pub fn stride(&mut self) -> Operand {
        if self.chance(10) {
            return self.pick(|scope| &scope.sizes);
        }
        constant(self.index_width, self.one_of(&[0, 1, 1, 1, -1, -1, 2, -2, 3, 4, -4, 8]))
    }

    /// An address that is affine in the counters. Most in one nest move in step.
    pub fn affine_address(&mut self, mut base: Operand) -> Operand {
        let mut terms = Vec::new();
        let in_step = !self.irregular(30);
        for counter in self.scope.counters.clone() {
            let stride = if in_step || self.chance(40) { counter.stride } else { self.stride() };
            let shifted = self.chance(25);
            let index = if shifted {
                self.with_one_of("add", counter.value, &[-2, -1, 1, 2])
            } else {
                counter.value
            };
            terms.push(self.binary("mul", index, stride));
        }
        match self.rng.u8(..12) {
            _ if self.regular && self.chance(70) => {}
            0 => terms.push(self.pick(|scope| &scope.sizes)),
            1 if !self.scope.counters.is_empty() => {
                terms.push(self.pick(|scope| &scope.counters).limit)
            }
            2..6 => terms.push(constant(self.index_width, self.rng.i64(-8..=8))),
            _ => {}
        }
        if self.chance(60) {
            terms = terms
                .into_iter()
                .reduce(|sum, term| self.binary("add", sum, term))
                .into_iter()
                .collect();
        }
        for term in terms {
            base = self.gep(base, term, self.element);
        }
        if self.irregular(15) {
            let skew = constant(64, self.rng.i64(-3..=3));
            base = self.gep(base, skew, 1);
        }
        base
    }

    /// Mostly that of an element.
    pub fn access_width(&mut self) -> u32 {
        if self.irregular(30) { self.one_of(&[8, 16, 32, 64]) } else { 8 * self.element as u32 }
    }

    pub fn address(&mut self) -> Operand {
        let base = self.pick(|scope| &scope.arrays);
        match self.rng.u8(..10) {
            0..5 => self.affine_address(base),
            5 => base,
            6 => {
                let index = self.pick(|scope| &scope.sizes);
                self.gep(base, index, self.element)
            }
            _ => {
                let (index, offset) = (self.small_integer(64), self.one_of(&[0, 1, 4, 7, 8, -8]));
                let start = self.gep(base, constant(64, offset), self.element);
                self.gep(start, index, self.element)
            }
        }
    }

    /// A store to a cell, which may keep its value, nudge it, or replace it.
    pub fn write_cell(&mut self, cell: Operand) {
        let value = match self.rng.u8(..6) {
            0 => self.load(Type::Integer(32), cell),
            1 => {
                let old = self.load(Type::Integer(32), cell);
                self.with_one_of("add", old, &[-1, -1, 1])
            }
            2 => self.small_integer(32),
            3 if self.chance(40) => self.small_integer(8),
            _ => constant(32, self.rng.i64(0..12)),
        };
        self.store(cell, value);
    }

    /// A pointer whose object is in doubt.
    pub fn obscure_pointer(&mut self) -> Operand {
        let (one, other) = (self.pick(|scope| &scope.arrays), self.pick(|scope| &scope.arrays));
        match self.rng.u8(..4) {
            0 => {
                let condition = self.condition();
                self.select(condition, one, other)
            }
            1 => {
                let (condition, variable) = (self.condition(), self.scope.variables.len());
                self.scope.variables.push(one);
                self.when(condition, |this| this.scope.variables[variable] = other);
                self.scope.variables.pop().unwrap()
            }
            _ => {
                let slot = self.pick(|scope| &scope.slots);
                self.load(Type::Pointer, slot)
            }
        }
    }

    pub fn block_write(&mut self) {
        let (to, size) = (self.address(), constant(64, self.one_of(&[1, 4, 8, 12])));
        let (operation, from) = if self.chance(50) {
            (Operation::Memset, self.small_integer(8))
        } else {
            (Operation::Memmove, self.address())
        };
        self.effect(operation, &[to, from, size]);
    }

    /// A load that only its guard keeps from trapping.
    pub fn guarded_load(&mut self) {
        let (base, index) = (self.pick(|scope| &scope.arrays), self.pick(|scope| &scope.integers));
        if self.chance(50) {
            let safe = self.compare("ne", base, Operand::Null);
            return self.guarded(safe, |this| this.read(32, base));
        }
        let safe = self.compare("ult", index, constant(self.width_of(index), 8));
        self.guarded(safe, |this| {
            let address = this.gep(base, index, 8);
            this.read(32, address);
        });
    }

    /// Gives the function an array, a cell and a slot of its own, or some of them.
    pub fn allocate_locals(&mut self, percent: u8) {
        let alloca =
            |this: &mut Self, size| this.emit(Type::Pointer, Operation::Alloca(size), &[], &[]);
        if self.chance(percent) {
            let (array, size) = (alloca(self, ARRAY_BYTES), ARRAY_BYTES as i64);
            let fill = constant(8, self.rng.i64(0..3));
            self.effect(Operation::Memset, &[array, fill, constant(64, size)]);
            let middle = self.gep(array, constant(64, size / 2), 1);
            self.scope.arrays.extend([middle; 2]);
        }
        if self.chance(percent) {
            let (cell, size) = (alloca(self, 4), self.pick(|scope| &scope.sizes));
            let size = self.resize(size, 32);
            self.store(cell, size);
            self.scope.cells.extend([cell; 2]);
        }
        if self.chance(percent / 2) {
            let (slot, array) = (alloca(self, 8), self.pick(|scope| &scope.arrays));
            self.store(slot, array);
            self.scope.slots.push(slot);
        }
    }
}
