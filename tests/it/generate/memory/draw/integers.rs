//! Draws arithmetic whose range can be known, and tests that a range may decide.

use super::builder::{Builder, HASH};
use crate::generate::memory::ir::{Operand, Operation, Promise, Type, constant};

const PREDICATES: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
/// Few and close together, so that a test often falls just at the end of a range.
const BOUNDS: [i64; 14] = [-1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 15, 16, 31];

impl Builder<'_> {
    pub fn binary(&mut self, name: &'static str, left: Operand, right: Operand) -> Operand {
        let flags = match name {
            "add" | "sub" | "mul" | "shl" if self.chance(50) => &["nuw", "nsw"][..],
            "add" | "sub" | "mul" | "shl" => &["nsw"],
            "or" => &["disjoint"],
            _ => &[],
        };
        let flags: Vec<_> = flags.iter().copied().map(Promise::Flag).collect();
        self.emit(self.function.type_of(left), Operation::Binary(name), &[left, right], &flags)
    }

    pub fn with_number(&mut self, name: &'static str, left: Operand, right: i64) -> Operand {
        self.binary(name, left, constant(self.width_of(left), right))
    }

    pub fn with_one_of(&mut self, name: &'static str, left: Operand, numbers: &[i64]) -> Operand {
        let right = self.one_of(numbers);
        self.with_number(name, left, right)
    }

    pub fn compare(&mut self, predicate: &'static str, left: Operand, right: Operand) -> Operand {
        self.emit(Type::Integer(1), Operation::Compare(predicate), &[left, right], &[])
    }

    pub fn select(&mut self, condition: Operand, yes: Operand, no: Operand) -> Operand {
        self.emit(self.function.type_of(yes), Operation::Select, &[condition, yes, no], &[])
    }

    pub fn resize(&mut self, value: Operand, width: u32) -> Operand {
        let (name, flags) = match self.width_of(value) {
            same if same == width => return value,
            wider if wider > width => ("trunc", &[][..]),
            _ => self.one_of(&[("sext", &[][..]), ("zext", &[Promise::Flag("nneg")])]),
        };
        self.emit(Type::Integer(width), Operation::Cast(name), &[value], flags)
    }

    /// Makes a value show in the function's result.
    pub fn observe(&mut self, value: Operand) {
        let wide = self.resize(value, 64);
        let scaled = self.with_number("mul", self.scope.variables[HASH], 31);
        self.scope.variables[HASH] = self.binary("add", scaled, wide);
    }

    /// An integer in scope, most often a recent one.
    pub fn known_integer(&mut self) -> Operand {
        let count = self.scope.integers.len();
        let first = if self.chance(60) { count.saturating_sub(3) } else { 0 };
        self.scope.integers[self.rng.usize(first..count)]
    }

    pub fn integer(&mut self, width: u32) -> Operand {
        if self.chance(20) {
            return constant(width, self.one_of(&BOUNDS));
        }
        let known = self.known_integer();
        self.resize(known, width)
    }

    /// A value brought near to zero.
    pub fn confine(&mut self, value: Operand) -> Operand {
        let width = self.width_of(value);
        match self.rng.u8(..8) {
            0..3 => self.with_one_of("and", value, &[1, 3, 6, 7, 7, 12, 15]),
            3 => self.with_one_of("urem", value, &[3, 5, 8, 9]),
            4 => self.with_one_of("srem", value, &[3, 5, 8, -4]),
            5 => self.with_number("lshr", value, i64::from(width) - 3),
            6 => self.with_number("ashr", value, i64::from(width) - 3),
            _ => self.intrinsic("umin", &[value, constant(width, 7)]),
        }
    }

    pub fn small_integer(&mut self, width: u32) -> Operand {
        let known = self.known_integer();
        let confined = self.confine(known);
        self.resize(confined, width)
    }

    fn intrinsic(&mut self, name: &'static str, operands: &[Operand]) -> Operand {
        self.emit(self.function.type_of(operands[0]), Operation::Intrinsic(name), operands, &[])
    }

    /// A new integer from those in scope.
    pub fn computation(&mut self) -> Operand {
        let value = self.known_integer();
        let width = self.width_of(value);
        match self.rng.u8(..12) {
            0..3 => self.confine(value),
            3..6 => {
                let name = self.one_of(&["add", "add", "sub", "mul", "and", "or", "xor"]);
                let other = self.integer(width);
                self.binary(name, value, other)
            }
            6 => {
                let name = self.one_of(&["shl", "lshr", "ashr", "udiv", "sdiv"]);
                self.with_one_of(name, value, &[1, 2, 3, 7])
            }
            7 => {
                let name = self.one_of(&["shl", "lshr", "ashr"]);
                let amount = self.integer(width);
                let amount = self.with_number("and", amount, 7);
                self.binary(name, value, amount)
            }
            8 => {
                let name = self.one_of(&["smin", "smax", "umin", "umax", "uadd.sat", "usub.sat"]);
                let other = self.integer(width);
                self.intrinsic(name, &[value, other])
            }
            9 => {
                let name = self.one_of(&["abs", "ctpop", "ctlz"]);
                self.intrinsic(name, &[value])
            }
            10 => {
                let (condition, other) = (self.condition(), self.integer(width));
                self.select(condition, value, other)
            }
            _ => {
                let width = self.one_of(&[8, 16, 32, 64]);
                self.resize(value, width)
            }
        }
    }

    pub fn condition(&mut self) -> Operand {
        if self.chance(12) {
            let (first, second) = (self.condition(), self.condition());
            return match self.rng.u8(..3) {
                0 => self.select(first, second, constant(1, 0)),
                1 => self.binary("and", first, second),
                _ => self.binary("or", first, second),
            };
        }
        let left = if self.chance(30) { self.computation() } else { self.known_integer() };
        let width = self.width_of(left);
        let right = if self.chance(60) {
            constant(width, self.one_of(&BOUNDS))
        } else {
            self.integer(width)
        };
        let predicate = self.one_of(&PREDICATES);
        self.compare(predicate, left, right)
    }

    /// A test that an index is in bounds. It mostly holds, and often only just.
    pub fn in_bounds(&mut self) -> Operand {
        let width = self.index_width;
        let (mut index, mut length) = if !self.scope.counters.is_empty() && self.chance(65) {
            let counter = self.pick(|scope| &scope.counters);
            let index =
                if self.chance(25) { self.pick(|scope| &scope.sizes) } else { counter.value };
            (index, self.one_of(&[counter.limit, counter.limit, constant(width, 8)]))
        } else {
            (self.small_integer(width), constant(width, self.one_of(&[4, 7, 8, 8, 15, 16])))
        };
        match self.rng.u8(..8) {
            0 => index = self.with_one_of("add", index, &[-1, 1]),
            1 => length = self.with_one_of("add", length, &[-1, 1]),
            2 => return self.compare("sge", index, constant(width, 0)),
            _ => {}
        }
        let predicate = self.one_of(&["ult", "ult", "slt", "ule", "sle", "ne"]);
        self.compare(predicate, index, length)
    }

    /// A division that only its guard keeps from trapping.
    pub fn guarded_division(&mut self) {
        let divisor = self.pick(|scope| &scope.integers);
        let width = self.width_of(divisor);
        let (name, dividend) =
            (self.one_of(&["udiv", "urem", "sdiv", "srem"]), self.integer(width));
        let predicate = self.one_of(&["ne", "sgt"]);
        let safe = self.compare(predicate, divisor, constant(width, 0));
        self.guarded(safe, |this| {
            let quotient = this.binary(name, dividend, divisor);
            this.scope.integers.push(quotient);
            this.observe(quotient);
        });
    }
}
