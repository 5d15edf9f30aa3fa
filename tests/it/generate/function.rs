//! A generated function in SSA form, and its text.

use std::fmt::Write;

use fastrand::Rng;

/// An index into [`Function::values`]. The first three are the integer arguments.
pub type Value = usize;
/// An index into [`Function::blocks`]. The first is the entry.
pub type Block = usize;

/// The argument that points to the middle of the buffer.
pub const BUFFER: Value = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Integer(u32),
    Pointer,
    /// `<2 x i32>`.
    Pair,
    Void,
}

#[derive(Clone)]
pub enum Operation {
    Argument,
    Constant(u128),
    Phi(Vec<(Value, Block)>),
    Binary(&'static str, Value, Value),
    /// `smin`, `smax`, `umin` or `umax`.
    Extreme(&'static str, Value, Value),
    Cast(&'static str, Value),
    Compare(&'static str, Value, Value),
    Select(Value, Value, Value),
    /// A base, an index and the bytes of an element.
    Gep(Value, Value, u32),
    Load(Value),
    /// An address and a value.
    Store(Value, Value),
    Pack(Value, Value),
    Extract(Value, u32),
}

pub struct Definition {
    pub ty: Type,
    pub operation: Operation,
    pub flags: Vec<&'static str>,
}

pub enum Terminator {
    Jump(Block),
    Branch(Value, Block, Block),
    Switch(Value, Block, Vec<(u128, Block)>),
    Return(Value),
}

#[derive(Default)]
pub struct Body {
    /// Phis first.
    pub instructions: Vec<Value>,
    pub terminator: Option<Terminator>,
}

/// The numbers that a function favours. They cluster, so that even wide loops end soon.
#[derive(Clone, Copy)]
pub struct Numbers {
    /// The width of the arguments and of most values.
    pub width: u32,
    /// Whether they cluster where signed numbers wrap, rather than unsigned ones.
    pub near_sign_change: bool,
}

impl Numbers {
    pub fn draw(self, rng: &mut Rng, width: u32) -> u128 {
        let centre: u128 = if self.near_sign_change { 1 << (width - 1) } else { 0 };
        let bits = match rng.u8(..10) {
            0 | 1 if width <= 16 => rng.u128(..),
            2 => rng.u128(..3),
            3..6 => centre.wrapping_add_signed(rng.i128(-3..3)),
            _ => centre.wrapping_add_signed(rng.i128(-12..24)),
        };
        truncate(bits, width)
    }
}

pub struct Function {
    pub numbers: Numbers,
    pub must_progress: bool,
    pub values: Vec<Definition>,
    pub blocks: Vec<Body>,
    pub loops: usize,
}

pub fn truncate(bits: u128, width: u32) -> u128 {
    bits & (u128::MAX >> (128 - width))
}

pub fn signed(bits: u128, width: u32) -> i128 {
    (bits << (128 - width)) as i128 >> (128 - width)
}

impl Function {
    pub fn width(&self, value: Value) -> u32 {
        match self.values[value].ty {
            Type::Integer(width) => width,
            _ => 64,
        }
    }

    pub fn write(&self, name: &str, mut shuffle: Option<&mut Rng>, out: &mut String) {
        let arguments = [0, 1, 2, BUFFER].map(|argument| self.typed(argument)).join(", ");
        let attribute = if self.must_progress { " mustprogress" } else { "" };
        writeln!(out, "\ndefine i64 @{name}({arguments}){attribute} {{").unwrap();
        let mut order: Vec<Block> = (0..self.blocks.len()).collect();
        if let Some(rng) = &mut shuffle {
            rng.shuffle(&mut order[1..]);
        }
        for block in order {
            writeln!(out, "b{block}:").unwrap();
            for &value in &self.blocks[block].instructions {
                writeln!(out, "  {}", self.instruction(value, shuffle.as_deref_mut())).unwrap();
            }
            let terminator = self.blocks[block].terminator.as_ref().unwrap();
            writeln!(out, "  {}", self.terminator(terminator)).unwrap();
        }
        out.push_str("}\n");
    }

    fn instruction(&self, value: Value, shuffle: Option<&mut Rng>) -> String {
        let (name, typed) = (|value| self.name(value), |value| self.typed(value));
        let ty = self.type_name(value);
        let flags: String = self.values[value].flags.iter().flat_map(|flag| [" ", flag]).collect();
        let text = match self.values[value].operation {
            Operation::Argument | Operation::Constant(_) => unreachable!("not in a block"),
            Operation::Phi(ref inputs) => {
                let input = |&(value, block)| format!("[ {}, %b{block} ]", name(value));
                let mut inputs: Vec<String> = inputs.iter().map(input).collect();
                if let Some(rng) = shuffle {
                    rng.shuffle(&mut inputs);
                }
                format!("phi {ty} {}", inputs.join(", "))
            }
            Operation::Binary(opcode, left, right) => {
                format!("{opcode}{flags} {}, {}", typed(left), name(right))
            }
            Operation::Extreme(which, left, right) => {
                format!("call {ty} @llvm.{which}.{ty}({}, {})", typed(left), typed(right))
            }
            Operation::Cast(opcode, source) => format!("{opcode}{flags} {} to {ty}", typed(source)),
            Operation::Compare(predicate, left, right) => {
                format!("icmp{flags} {predicate} {}, {}", typed(left), name(right))
            }
            Operation::Select(condition, yes, no) => {
                format!("select {}, {}, {}", typed(condition), typed(yes), typed(no))
            }
            Operation::Gep(base, index, bytes) => {
                format!("getelementptr{flags} i{}, {}, {}", 8 * bytes, typed(base), typed(index))
            }
            Operation::Load(address) => format!("load {ty}, {}, align 1", typed(address)),
            Operation::Store(address, stored) => {
                return format!("store {}, {}, align 1", typed(stored), typed(address));
            }
            Operation::Pack(low, high) => {
                return format!(
                    "%v{value}.low = insertelement {ty} poison, {}, i32 0\n  \
                     %v{value} = insertelement {ty} %v{value}.low, {}, i32 1",
                    typed(low),
                    typed(high)
                );
            }
            Operation::Extract(pair, lane) => format!("extractelement {}, i32 {lane}", typed(pair)),
        };
        format!("%v{value} = {text}")
    }

    fn terminator(&self, terminator: &Terminator) -> String {
        match *terminator {
            Terminator::Jump(to) => format!("br label %b{to}"),
            Terminator::Branch(condition, yes, no) => {
                format!("br {}, label %b{yes}, label %b{no}", self.typed(condition))
            }
            Terminator::Switch(tested, default, ref cases) => {
                let width = self.width(tested);
                let case = |&(bits, to)| format!(" i{width} {}, label %b{to}", signed(bits, width));
                let cases: String = cases.iter().map(case).collect();
                format!("switch {}, label %b{default} [{cases} ]", self.typed(tested))
            }
            Terminator::Return(value) => format!("ret {}", self.typed(value)),
        }
    }

    fn name(&self, value: Value) -> String {
        match self.values[value].operation {
            Operation::Constant(bits) => signed(bits, self.width(value)).to_string(),
            _ => format!("%v{value}"),
        }
    }

    fn type_name(&self, value: Value) -> String {
        match self.values[value].ty {
            Type::Integer(width) => format!("i{width}"),
            Type::Pointer => "ptr".into(),
            Type::Pair => "<2 x i32>".into(),
            Type::Void => "void".into(),
        }
    }

    fn typed(&self, value: Value) -> String {
        format!("{} {}", self.type_name(value), self.name(value))
    }
}
