//! What each instruction does, other than phis and terminators.

use super::objects::{Datum, NOWHERE, Object, Pointer};
use super::{Machine, arithmetic};
use crate::generate::memory::ir::{Instruction, Operation, Promise, signed, truncate};

impl Machine<'_> {
    /// The value of the current instruction, or nothing if it is undefined.
    pub(super) fn evaluate(&mut self) -> Option<Datum> {
        let Instruction { ty, operation, operands, .. } = self.instruction();
        let function = &self.unit.functions[self.frame().function];
        let inputs: Vec<Datum> = operands.iter().map(|&operand| self.datum(operand)).collect();
        let type_at = |slot: usize| function.type_of(operands[slot]);
        let bits = |slot: usize| inputs[slot].bits();
        let result = match *operation {
            Operation::Binary(name) => {
                let (result, false_flags) = arithmetic::binary(name, bits(0), bits(1), ty.width())?;
                false_flags.into_iter().for_each(|flag| self.require(false, Promise::Flag(flag)));
                result
            }
            Operation::Intrinsic(name) => {
                arithmetic::flagless(name, bits(0), bits(inputs.len() - 1), ty.width())
            }
            Operation::Compare(predicate) => match inputs[0] {
                Datum::Pointer(left) => {
                    self.compare_pointers(predicate, left, inputs[1].pointer())?
                }
                _ => arithmetic::compare(predicate, bits(0), bits(1), type_at(0).width()),
            }
            .into(),
            Operation::Cast(name) => {
                let number = signed(bits(0), type_at(0).width());
                self.require(number >= 0, Promise::Flag("nneg"));
                if name == "sext" { number as u64 } else { bits(0) }
            }
            Operation::Select => return Some(inputs[if bits(0) == 1 { 1 } else { 2 }]),
            Operation::Gep(scale) => {
                let index = signed(bits(1), type_at(1).width());
                return Some(Datum::Pointer(self.offset(inputs[0].pointer(), index, scale)));
            }
            Operation::Alloca(size) => {
                self.objects.push(Object::zeroed(size));
                let object = self.objects.len() - 1;
                return Some(Datum::Pointer(Pointer { object, offset: 0, passing: None }));
            }
            Operation::Load => {
                let from = inputs[0].pointer();
                let span = self.access(from, ty.bytes(), false)?;
                return Some(self.objects[from.object].read(span));
            }
            Operation::Call => {
                let Datum::Function(callee) = inputs[0] else { unreachable!("no function") };
                return self.call(callee, &inputs[1..]);
            }
            Operation::Assume => {
                self.require(bits(0) == 1, Promise::Holds);
                0
            }
            _ => self.write(&inputs, type_at(1).bytes()).map(|()| 0)?,
        };
        Some(Datum::Integer(truncate(result, ty.width())))
    }

    fn write(&mut self, inputs: &[Datum], stored_bytes: usize) -> Option<()> {
        let to = inputs[0].pointer();
        let size = inputs.get(2).map_or(stored_bytes, |size| size.bits() as usize);
        let span = self.access(to, size, true)?;
        match self.instruction().operation {
            Operation::Memset => self.objects[to.object].bytes[span].fill(inputs[1].bits() as u8),
            Operation::Memmove => {
                let from = inputs[1].pointer();
                let source = self.access(from, size, false)?;
                let bytes = self.objects[from.object].bytes[source].to_vec();
                self.objects[to.object].bytes[span].copy_from_slice(&bytes);
            }
            _ => self.objects[to.object].write(span, inputs[1]),
        }
        Some(())
    }

    fn offset(&mut self, base: Pointer, index: i64, scale: i64) -> Pointer {
        let offset = base.offset.wrapping_add(index.wrapping_mul(scale));
        let moved = Pointer { offset, ..base };
        let within = index.checked_mul(scale).is_some() && self.within(base) && self.within(moved);
        self.require(within, Promise::Flag("inbounds"));
        self.require(within && index >= 0, Promise::Flag("nuw"));
        moved
    }

    fn within(&self, pointer: Pointer) -> bool {
        self.objects[pointer.object].span(pointer.offset, 0).is_some()
    }

    /// Gives nothing where the answer would depend on where the objects lie.
    fn compare_pointers(&self, predicate: &str, left: Pointer, right: Pointer) -> Option<bool> {
        let related = left.object == right.object || right.object == NOWHERE;
        let address = |it: Pointer| (it.object as u64) << 32 | it.offset as u64;
        (related && self.within(left) && self.within(right))
            .then(|| arithmetic::compare(predicate, address(left), address(right), 64))
    }
}
