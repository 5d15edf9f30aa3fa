//! Draws loops: counted ones, those that shift a value to zero, and those that move pointers.

use super::builder::{Builder, Counter};
use crate::generate::memory::ir::{Operand, Type, constant};

/// Where a counted loop gets its limit on each trip.
#[derive(Clone, Copy)]
pub enum Limit {
    Fixed(Operand),
    Cell(Operand),
    Call { helper: usize, on: Operand },
}

impl Builder<'_> {
    /// Draws a loop over one variable, which is tested first, or last with or without a guard.
    /// `test` gives the condition for going on, and `body` the next value.
    fn iterate(
        &mut self,
        start: Operand,
        test: impl Fn(&mut Self, Operand) -> Operand,
        body: impl Fn(&mut Self, Operand) -> Operand,
    ) {
        let variable = self.scope.variables.len();
        self.scope.variables.push(start);
        let (tests_first, guarded) = (self.chance(45), self.chance(75));
        let cycle = |this: &mut Self| {
            this.cycle(|this| {
                let present = this.scope.variables[variable];
                if tests_first {
                    let goes_on = test(this, present);
                    this.leave_loop_unless(goes_on);
                }
                let next = body(this, present);
                this.scope.variables[variable] = next;
                (!tests_first).then(|| test(this, next))
            });
        };
        if guarded && !tests_first {
            let enters = test(self, start);
            self.when(enters, cycle);
        } else {
            cycle(self);
        }
        let last = self.scope.variables.pop().unwrap();
        if self.function.type_of(last) != Type::Pointer {
            self.scope.integers.push(last);
        }
    }

    fn fetch(&mut self, limit: Limit) -> Operand {
        let value = match limit {
            Limit::Fixed(value) => value,
            Limit::Cell(cell) => self.load(Type::Integer(32), cell),
            Limit::Call { helper, on } => self.call(Operand::Function(helper), on, constant(32, 2)),
        };
        self.resize(value, self.index_width)
    }

    pub fn counted_loop(&mut self, limit: Limit, stride: Operand, body: impl Fn(&mut Self)) {
        let width = self.index_width;
        let steps: &[i64] = if self.irregular(35) { &[2, 3, -1, -2] } else { &[1, 1, 1, 1, -1] };
        let step = self.one_of(steps);
        let mut start = match self.rng.u8(..if self.regular { 30 } else { 10 }) {
            0 => constant(width, self.one_of(&[1, 2, -2])),
            1 => self.pick(|scope| &scope.sizes),
            _ => constant(width, 0),
        };
        let mut end = limit;
        let predicate = match step {
            1 => self.one_of(&["slt", "slt", "slt", "ult", "ult", "ne", "sle"]),
            2.. => self.one_of(&["slt", "ult", "sle"]),
            -1 => self.one_of(&["sgt", "sge", "sge", "ugt", "ne"]),
            _ => self.one_of(&["sgt", "sge"]),
        };
        if step < 0 {
            let top = self.fetch(limit);
            end = Limit::Fixed(start);
            start = self.with_one_of("add", top, &[-1, -1, 0]);
        }
        let test = |this: &mut Self, value| {
            let end = this.fetch(end);
            this.compare(predicate, value, end)
        };
        self.iterate(start, test, |this, value| {
            let limit = if this.chance(40) || matches!(limit, Limit::Fixed(_)) {
                this.fetch(limit)
            } else {
                this.pick(|scope| &scope.sizes)
            };
            this.scope.counters.push(Counter { value, limit, stride });
            this.scope.integers.push(value);
            this.scope.sizes.push(value);
            body(this);
            this.with_number("add", value, step)
        });
    }

    pub fn fixed_limit(&mut self) -> Operand {
        match self.rng.u8(..10) {
            0..4 => constant(self.index_width, self.rng.i64(1..=8)),
            4 => self.small_integer(self.index_width),
            _ => self.pick(|scope| &scope.sizes),
        }
    }

    pub fn any_loop(&mut self) {
        match self.rng.u8(..26) {
            0..2 => self.shifting_loop(),
            2..4 => self.pointer_loop(),
            4..7 => self.lagging_loop(),
            7..9 => self.swapping_loop(),
            9..15 => self.rival_loop(),
            _ => self.limited_loop(Self::statements),
        }
    }

    fn limited_loop(&mut self, body: impl Fn(&mut Self)) {
        let (cell, stride) = (self.pick(|scope| &scope.cells), self.stride());
        let limit = match (self.rng.u8(..10), self.helper(Type::Integer(32))) {
            (0..5, _) => Limit::Cell(cell),
            (5, Some(helper)) => Limit::Call { helper, on: cell },
            _ => Limit::Fixed(self.fixed_limit()),
        };
        self.counted_loop(limit, stride, |this| {
            body(this);
            if this.chance(10) {
                let condition = this.condition();
                this.when(condition, |this| this.write_cell(cell));
            }
        });
    }

    fn shifting_loop(&mut self) {
        let width = self.one_of(&[8, 8, 16, 32]);
        let start = self.integer(width);
        let (name, amounts, predicates): (_, &[i64], &[&str]) = self.one_of(&[
            ("lshr", &[1, 1, 2, 7][..], &["ne", "ugt", "sgt"][..]),
            ("ashr", &[1, 3], &["sgt", "ne"]),
            ("shl", &[1, 2, 5], &["ne", "sgt", "ult"]),
            ("mul", &[2, 3, 6], &["ne", "ult", "slt"]),
            ("udiv", &[2, 3, 10], &["ne", "ugt"]),
            ("sdiv", &[2, 10, -3], &["ne", "sgt"]),
            ("and", &[-1], &["ne"]),
        ]);
        let predicate = self.one_of(predicates);
        let end = match predicate {
            "ne" => 0,
            "ult" | "slt" => self.one_of(&[16, 100]),
            _ => self.one_of(&[0, 0, 1, 9]),
        };
        let test = |this: &mut Self, value| this.compare(predicate, value, constant(width, end));
        self.iterate(start, test, |this, value| {
            this.scope.integers.push(value);
            this.statement();
            if name != "and" {
                return this.with_one_of(name, value, amounts);
            }
            let less = this.with_one_of("add", value, amounts);
            this.binary("and", value, less)
        });
    }

    fn pointer_loop(&mut self) {
        let (start, count) = (self.pick(|scope| &scope.arrays), self.fixed_limit());
        let (step, order) = self.one_of(&[(1, "ult"), (1, "ult"), (2, "ult"), (-1, "ugt")]);
        let length = self.with_number("mul", count, step);
        let (end, predicate) = (self.gep(start, length, self.element), self.one_of(&["ne", order]));
        let test = |this: &mut Self, cursor| this.compare(predicate, cursor, end);
        self.iterate(start, test, |this, cursor| {
            this.affine_accesses(&[cursor]);
            this.scope.arrays.push(cursor);
            if this.chance(50) {
                this.statement();
            }
            this.gep(cursor, constant(64, step), this.element)
        });
    }

    /// A loop with a second counter that advances only sometimes, as in a filter.
    fn lagging_loop(&mut self) {
        let (kept, array) = (self.scope.variables.len(), self.pick(|scope| &scope.arrays));
        let start = constant(self.index_width, self.one_of(&[0, 0, 0, 1]));
        self.scope.variables.push(start);
        self.limited_loop(|this| {
            let (present, lead) =
                (this.scope.variables[kept], *this.scope.counters.last().unwrap());
            let (from, width) = (this.gep(array, lead.value, this.element), this.access_width());
            this.read(width, from);
            let keeps = this.condition();
            this.when(keeps, |this| {
                let predicate = this.one_of(&["ult", "ule", "slt", "sle"]);
                let bound = this.one_of(&[lead.value, lead.limit]);
                let in_bounds = this.compare(predicate, present, bound);
                this.check(in_bounds);
                let (to, value) = (this.gep(array, present, this.element), this.integer(width));
                this.store(to, value);
                this.scope.variables[kept] = this.with_one_of("add", present, &[1, 1, 1, 2]);
            });
        });
        let total = self.scope.variables.pop().unwrap();
        self.observe(total);
        self.scope.sizes.push(total);
    }

    /// A loop whose two buffers change places on each trip.
    fn swapping_loop(&mut self) {
        let first = self.scope.variables.len();
        let buffers = [self.pick(|scope| &scope.arrays), self.pick(|scope| &scope.arrays)];
        self.scope.variables.extend(buffers);
        self.limited_loop(|this| {
            let buffers = [this.scope.variables[first], this.scope.variables[first + 1]];
            this.affine_accesses(&buffers);
            this.scope.arrays.extend(buffers);
            if this.chance(50) {
                this.statement();
            }
            this.scope.variables.swap(first, first + 1);
        });
        self.scope.variables.truncate(first);
    }
}
