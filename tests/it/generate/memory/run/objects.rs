//! The interpreter's values and memory.

use std::ops::Range;

use crate::generate::memory::ir::{Contents, Operand};

/// An object and an offset into it.
pub type Byte = (usize, usize);

/// Null points to this object, which is empty. The globals follow it.
pub const NOWHERE: usize = 0;

#[derive(Clone, Copy)]
pub struct Pointer {
    pub object: usize,
    pub offset: i64,
    /// The last passing as an argument that the pointer is based on.
    pub passing: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Datum {
    Integer(u64),
    Pointer(Pointer),
    Function(usize),
}

/// An object holds either integers or one pointer, so no result depends on an address.
pub struct Object {
    pub bytes: Vec<u8>,
    pub pointer: Option<Datum>,
    /// For each byte, the first `!tbaa` type other than `char` that it was accessed as, or 0.
    pub types: Vec<usize>,
    pub constant: bool,
}

impl Datum {
    pub fn of_constant(operand: Operand) -> Self {
        let pointer = |object, offset| Self::Pointer(Pointer { object, offset, passing: None });
        match operand {
            Operand::Integer { bits, .. } => Self::Integer(bits),
            Operand::Null => pointer(NOWHERE, 0),
            Operand::Global { index, offset } => pointer(index + 1, offset),
            Operand::Function(index) => Self::Function(index),
            Operand::Local(_) => unreachable!("no constant"),
        }
    }

    pub fn bits(self) -> u64 {
        let Self::Integer(bits) = self else { unreachable!("no integer") };
        bits
    }

    pub fn pointer(self) -> Pointer {
        let Self::Pointer(pointer) = self else { unreachable!("no pointer") };
        pointer
    }
}

impl Object {
    pub fn zeroed(size: usize) -> Self {
        Self::of_bytes(vec![0; size])
    }

    fn of_bytes(bytes: Vec<u8>) -> Self {
        Self { types: vec![0; bytes.len()], bytes, pointer: None, constant: false }
    }

    pub fn holding(contents: &Contents) -> Self {
        match contents {
            Contents::Bytes(bytes) => Self::of_bytes(bytes.clone()),
            Contents::Scalar(number) => Self::of_bytes(number.to_le_bytes().into()),
            Contents::Record(size) => Self::zeroed(*size),
            Contents::Pointer(to) => {
                Self { pointer: Some(Datum::of_constant(*to)), ..Self::zeroed(8) }
            }
        }
    }

    /// So many bytes from an offset, if they all lie within the object.
    pub fn span(&self, offset: i64, size: usize) -> Option<Range<usize>> {
        let start = usize::try_from(offset).ok()?;
        (start + size <= self.bytes.len()).then_some(start..start + size)
    }

    pub fn read(&self, span: Range<usize>) -> Datum {
        let bits = self.bytes[span].iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        self.pointer.unwrap_or(Datum::Integer(bits))
    }

    pub fn write(&mut self, span: Range<usize>, datum: Datum) {
        match datum {
            Datum::Integer(bits) => {
                let size = span.len();
                self.bytes[span].copy_from_slice(&bits.to_le_bytes()[..size]);
            }
            pointer => self.pointer = Some(pointer),
        }
    }
}
