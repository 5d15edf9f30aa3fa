//! Draws operands, conditions and straight-line code.

use super::builder::{Builder, HASH};
use super::function::{BUFFER, Operation, Type, Value};

pub const PREDICATES: [&str; 10] =
    ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];

impl Builder {
    /// The function's favourite integer type, mostly.
    pub fn integer_type(&mut self) -> Type {
        match self.chance(85) {
            true => Type::Integer(self.function.numbers.width),
            false => Type::Integer(self.one_of(&[1, 4, 8, 16, 32, 64])),
        }
    }

    pub fn number(&mut self, ty: Type) -> Value {
        let Type::Integer(width) = ty else { return BUFFER };
        let bits = self.function.numbers.draw(&mut self.rng, width);
        self.constant(ty, bits as i128)
    }

    /// One of the first `limit` available values, more likely a recent one.
    fn earlier(&mut self, limit: usize, fits: impl Fn(Type) -> bool) -> Option<Value> {
        let mut values = self.scope.available[..limit].to_vec();
        values.retain(|&value| fits(self.type_of(value)));
        let window = self.one_of(&[3, 8, usize::MAX]).min(values.len());
        self.rng.choice(&values[values.len() - window..]).copied()
    }

    /// A constant, or one of the first `limit` available values.
    pub fn operand_before(&mut self, limit: usize, ty: Type) -> Value {
        match self.earlier(limit, |other| other == ty) {
            Some(value) if self.chance(65) => value,
            _ => self.number(ty),
        }
    }

    pub fn operand(&mut self, ty: Type) -> Value {
        self.operand_before(self.scope.available.len(), ty)
    }

    /// An integer that is not a constant.
    pub fn integer(&mut self) -> Value {
        let is_integer = |ty| matches!(ty, Type::Integer(2..));
        self.earlier(self.scope.available.len(), is_integer).expect("the arguments are integers")
    }

    pub fn condition(&mut self) -> Value {
        let left = if self.chance(25) { self.load_near_middle() } else { self.integer() };
        if self.chance(35) {
            return self.resize(left, 1);
        }
        let (predicate, right) = (self.one_of(&PREDICATES), self.operand(self.type_of(left)));
        self.compare(predicate, left, right)
    }

    /// `and` or `or` of two conditions, bitwise or as a select that stops poison.
    pub fn combine(&mut self, opcode: &'static str, first: Value, second: Value) -> Value {
        let decided = self.constant(Type::Integer(1), (opcode == "or").into());
        match (self.rng.bool(), opcode) {
            (true, _) => self.binary(opcode, first, second),
            (false, "and") => self.select(first, second, decided),
            (false, _) => self.select(first, decided, second),
        }
    }

    /// Makes the function's result depend on an integer.
    pub fn observe(&mut self, value: Value) {
        if !matches!(self.type_of(value), Type::Integer(_)) {
            return;
        }
        let available = self.scope.available.len();
        let (wide, factor) = (self.resize(value, 64), self.constant(Type::Integer(64), 31));
        let scaled = self.binary("mul", self.scope.variables[HASH], factor);
        self.scope.variables[HASH] = self.binary("add", scaled, wide);
        self.scope.available.truncate(available);
    }

    /// Loads or stores an element, at a pointer or at an index into the buffer.
    pub fn access(&mut self, place: Value, bytes: u32) {
        let address = match self.type_of(place) {
            Type::Pointer => place,
            _ => {
                let index = self.resize(place, 64);
                self.emit(Type::Pointer, Operation::Gep(BUFFER, index, bytes))
            }
        };
        if self.rng.bool() {
            let loaded = self.emit(Type::Integer(8 * bytes), Operation::Load(address));
            self.observe(loaded);
        } else {
            let value = self.integer();
            let stored = self.resize(value, 8 * bytes);
            self.emit(Type::Void, Operation::Store(address, stored));
        }
    }

    fn load_near_middle(&mut self) -> Value {
        let value = self.integer();
        let index = self.resize(value, 8);
        let address = self.emit(Type::Pointer, Operation::Gep(BUFFER, index, 1));
        self.emit(Type::Integer(8), Operation::Load(address))
    }

    /// Some operation on an integer, of the same type.
    pub fn derive(&mut self, value: Value) -> Value {
        let (ty, width) = (self.type_of(value), self.function.width(value));
        match self.rng.u8(..12) {
            0 if width > 2 => {
                let opcode = self.one_of(&["shl", "shl", "lshr", "ashr", "udiv", "sdiv", "urem"]);
                let amount = self.rng.i128(1..4.min(width.into()));
                let amount = self.constant(ty, amount);
                self.binary(opcode, value, amount)
            }
            1 => {
                let (which, other) =
                    (self.one_of(&["smin", "smax", "umin", "umax"]), self.operand(ty));
                self.emit(ty, Operation::Extreme(which, value, other))
            }
            2 => {
                let (predicate, other) = (self.one_of(&PREDICATES), self.operand(ty));
                let condition = self.compare(predicate, value, other);
                self.select(condition, value, other)
            }
            3 | 4 => {
                let other_width = self.one_of(&[4, 8, 16, 32, 64]);
                let resized = self.resize(value, other_width);
                let amount = self.number(Type::Integer(other_width));
                let moved =
                    if self.rng.bool() { self.binary("add", resized, amount) } else { resized };
                self.resize(moved, width)
            }
            _ => {
                let opcode = self.one_of(&["add", "add", "add", "sub", "mul", "and", "or", "xor"]);
                let other = self.operand(ty);
                self.binary(opcode, value, other)
            }
        }
    }

    /// A statement with no branch that assigns to no variable but the hash.
    pub fn simple_statement(&mut self) {
        let value = self.integer();
        match self.rng.u8(..10) {
            0..2 => self.observe(value),
            2 => {
                let (index, bytes) = (self.resize(value, 8), self.one_of(&[1, 2, 4]));
                self.access(index, bytes);
            }
            3 | 4 => {
                let width = self.one_of(&[8, 16, 32, 64]);
                self.resize(value, width);
            }
            5 => {
                let (low, high) = (self.resize(value, 32), self.operand(Type::Integer(32)));
                let (pair, lane) =
                    (self.emit(Type::Pair, Operation::Pack(low, high)), self.rng.u32(..2));
                self.emit(Type::Integer(32), Operation::Extract(pair, lane));
            }
            _ => {
                self.derive(value);
            }
        }
    }
}
