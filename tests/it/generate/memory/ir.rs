//! The part of LLVM IR that units are made of.

pub type Value = usize;
pub type Block = usize;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Integer(u32),
    Pointer,
    Void,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Integer { width: u32, bits: u64 },
    Null,
    Local(Value),
    Global { index: usize, offset: i64 },
    Function(usize),
}

#[derive(Clone, PartialEq)]
pub enum Operation {
    Argument,
    Binary(&'static str),
    /// An intrinsic that computes an integer from one or two others.
    Intrinsic(&'static str),
    Compare(&'static str),
    Cast(&'static str),
    Select,
    Phi(Vec<Block>),
    /// Adds an index times this many bytes.
    Gep(i64),
    Alloca(usize),
    Load,
    Store,
    Memset,
    Memmove,
    Assume,
    /// The callee is the first operand.
    Call,
    Branch(Vec<Block>),
    /// The default, and then the targets of the cases 0, 1, ...
    Switch(Vec<Block>),
    Return,
    Unreachable,
}

/// What the IR may say of itself without changing what it computes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Promise {
    Flag(&'static str),
    /// The signed value is at least the first number and less than the second.
    Range(i64, i64),
    Aligned,
    /// `!tbaa`: one of [`SCALARS`], perhaps as a field of the record.
    Typed {
        scalar: usize,
        field: Option<usize>,
    },
    /// The condition of an assume.
    Holds,
    NoAlias,
    ReadOnly,
    Dereferenceable(i64),
    OnlyReads,
    OnlyArgumentMemory,
}

/// The types of `!tbaa`. The first may alias all the others.
pub const SCALARS: [&str; 6] = ["char", "short", "int", "long", "pointer", "enum"];
/// The record starts with this many fields of type `int`.
pub const FIELDS: usize = 4;

pub struct Instruction {
    pub ty: Type,
    pub operation: Operation,
    pub operands: Vec<Operand>,
    pub promises: Vec<Promise>,
}

pub struct Body {
    pub instructions: Vec<Value>,
    /// The headers of the loops around the block, outermost first.
    pub loops: Vec<Block>,
}

pub struct Function {
    pub name: String,
    pub linkage: &'static str,
    pub attributes: &'static str,
    pub promises: Vec<Promise>,
    pub returns: Type,
    /// The arguments come first.
    pub values: Vec<Instruction>,
    pub blocks: Vec<Body>,
}

pub enum Contents {
    Bytes(Vec<u8>),
    Scalar(u32),
    /// [`FIELDS`] integers and then an array, so many bytes in all and each of them zero.
    Record(usize),
    Pointer(Operand),
}

pub struct Global {
    pub name: String,
    pub linkage: &'static str,
    pub constant: bool,
    pub contents: Contents,
}

/// Globals and functions that refer only to each other. The last function runs the rest.
#[derive(Default)]
pub struct Unit {
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
}

pub fn truncate(bits: u64, width: u32) -> u64 {
    bits & (u64::MAX >> (64 - width))
}

pub fn signed(bits: u64, width: u32) -> i64 {
    ((bits << (64 - width)) as i64) >> (64 - width)
}

pub fn constant(width: u32, number: i64) -> Operand {
    Operand::Integer { width, bits: truncate(number as u64, width) }
}

impl Type {
    pub fn width(self) -> u32 {
        if let Self::Integer(width) = self { width } else { 64 }
    }

    pub fn bytes(self) -> usize {
        self.width() as usize / 8
    }
}

impl Function {
    pub fn type_of(&self, operand: Operand) -> Type {
        match operand {
            Operand::Integer { width, .. } => Type::Integer(width),
            Operand::Local(value) => self.values[value].ty,
            _ => Type::Pointer,
        }
    }

    pub fn arguments(&self) -> impl Iterator<Item = (Value, &Instruction)> {
        self.values.iter().enumerate().take_while(|(_, it)| it.operation == Operation::Argument)
    }

    pub fn remove(&mut self, value: Value) {
        self.blocks.iter_mut().for_each(|body| body.instructions.retain(|&it| it != value));
    }

    pub fn replace(&mut self, old: Value, new: Operand) {
        self.remove(old);
        let operands = self.values.iter_mut().flat_map(|it| &mut it.operands);
        operands.filter(|it| **it == Operand::Local(old)).for_each(|it| *it = new);
    }

    /// An instruction's name in the text and in results. One with no value goes by its place.
    pub fn name_of(&self, value: Value) -> String {
        let Instruction { ty, operation, .. } = &self.values[value];
        if *ty != Type::Void {
            return format!("%{}{value}", if *operation == Operation::Load { "load" } else { "v" });
        }
        let place = |(block, body): (Block, &Body)| {
            let position = body.instructions.iter().position(|&it| it == value)?;
            Some(format!("%b{block}#{position}"))
        };
        self.blocks.iter().enumerate().find_map(place).unwrap()
    }
}
