//! Gives each checked value a twin that is never poison, and a bit that says when it would be.
//!
//! A claim says nothing of poison, and a program cannot ask whether a value is poison. So the
//! arithmetic behind a checked value is done a second time, without flags and from frozen
//! inputs, beside explicit tests of those flags. The program's own instructions stay as they are.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Result;
use crate::llvm::{
    Change, Editor, Emitter, FLAGS, Inst, Opcode, Place, TypeKind, Value, ValueKind,
};

const NAME: &[u8] = b"claim";

#[derive(Clone, Copy)]
pub struct Twin<'m> {
    /// Equal to the original unless that is poison.
    pub value: Value<'m>,
    pub is_poison: Value<'m>,
}

#[derive(Default)]
pub struct Twins<'m>(FxHashMap<Value<'m>, Twin<'m>>);

impl<'m> Twins<'m> {
    /// Makes a value's twin, and those that it needs, unless they exist.
    pub fn of(&mut self, editor: &mut Editor<'m>, root: Value<'m>) -> Result<Twin<'m>> {
        let (mut pending, mut phis) = (vec![root], Vec::new());
        let mut waiting = FxHashSet::default();
        // A phi's twin exists before its inputs' do, which wait until all else is done.
        let mut inputs = Vec::new();
        while let Some(value) = pending.pop().or_else(|| inputs.pop()) {
            if self.0.contains_key(&value) {
                continue;
            }
            let twin = match value.as_inst().filter(|&inst| is_arithmetic(inst)) {
                Some(phi) if phi.opcode() == Opcode::Phi => {
                    inputs.extend(phi.operands());
                    let (value, is_poison) = (phi.value().ty(), editor.integer_type(1)?);
                    let value = editor.add_phi(Place::Before(phi), value, NAME)?;
                    let is_poison = editor.add_phi(Place::Before(phi), is_poison, NAME)?;
                    phis.push((phi, value, is_poison));
                    Twin { value: value.value(), is_poison: is_poison.value() }
                }
                Some(inst) if waiting.insert(value) => {
                    pending.push(value);
                    pending.extend(data_operands(inst));
                    continue;
                }
                Some(inst) if data_operands(inst).all(|operand| self.0.contains_key(&operand)) => {
                    self.repeat(editor, inst)?
                }
                // Unreachable code may use an instruction in its own definition.
                _ => leaf(editor, value)?,
            };
            self.0.insert(value, twin);
        }
        for (phi, value, is_poison) in phis {
            for (input, from) in phi.inputs() {
                editor.add_incoming(value, self.0[&input].value, from)?;
                editor.add_incoming(is_poison, self.0[&input].is_poison, from)?;
            }
        }
        Ok(self.0[&root])
    }

    fn repeat(&self, editor: &mut Editor<'m>, inst: Inst<'m>) -> Result<Twin<'m>> {
        let operands: Vec<Twin<'m>> = data_operands(inst).map(|value| self.0[&value]).collect();
        let copy = editor.clone_to(inst, Place::Before(inst), NAME)?;
        let copy = editor.drop_promises(copy, Change::NewOperands)?;
        for (slot, operand) in operands.iter().enumerate() {
            editor.set_operand(copy, slot, operand.value)?;
        }
        let mut emit = editor.emit_at(Place::Before(inst))?;
        let mut value = copy.value();
        let mut causes: Vec<Value<'m>> = match operands[..] {
            [test, yes, no] if inst.opcode() == Opcode::Select => {
                vec![test.is_poison, emit.select(test.value, yes.is_poison, no.is_poison)?]
            }
            _ => operands.iter().map(|operand| operand.is_poison).collect(),
        };
        let (left, right) = (operands[0].value, operands[operands.len() - 1].value);
        if matches!(inst.opcode(), Opcode::Shl | Opcode::LShr | Opcode::AShr) {
            let width = emit.editor().width_of(value.ty())?;
            let limit = emit.editor().integer(width, &[width.into()])?;
            causes.push(emit.compare("uge", right, limit)?);
            value = emit.freeze(value)?;
        }
        for (bit, flag) in FLAGS.iter().enumerate() {
            if inst.flags() >> bit & 1 == 1 {
                causes.extend(breaks(&mut emit, inst.opcode(), flag, left, right, value)?);
            }
        }
        Ok(Twin { value, is_poison: any(&mut emit, causes)? })
    }
}

/// Whether one of some `i1`s is true.
pub fn any<'m>(emit: &mut Emitter<'_, 'm>, mut bits: Vec<Value<'m>>) -> Result<Value<'m>> {
    bits.retain(|bit| bit.as_i64() != Some(0));
    let Some(last) = bits.pop() else { return emit.editor().integer(1, &[0]) };
    bits.into_iter().try_fold(last, |either, bit| emit.binary(Opcode::Or, either, bit))
}

/// Whether an instruction makes an integer or a pointer from nothing but such operands.
fn is_arithmetic(inst: Inst<'_>) -> bool {
    const INTRINSICS: [&str; 4] = ["llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax"];
    let is_scalar =
        |value: Value<'_>| matches!(value.ty().kind(), TypeKind::Integer | TypeKind::Pointer);
    let computes = match inst.opcode() {
        Opcode::Phi | Opcode::Select | Opcode::ICmp | Opcode::GetElementPtr => true,
        Opcode::Call => (inst.callee().and_then(Value::as_function))
            .and_then(|callee| callee.intrinsic_name())
            .is_some_and(|name| INTRINSICS.contains(&name.as_str())),
        other => other.is_binary() || other.is_cast(),
    };
    computes && is_scalar(inst.value()) && data_operands(inst).all(is_scalar)
}

fn data_operands(inst: Inst<'_>) -> impl Iterator<Item = Value<'_>> {
    inst.operands().take(inst.operands().len() - usize::from(inst.opcode() == Opcode::Call))
}

/// What comes from memory, a call or the caller counts as no poison, once it is frozen.
fn leaf<'m>(editor: &mut Editor<'m>, original: Value<'m>) -> Result<Twin<'m>> {
    if matches!(original.kind(), ValueKind::Undef | ValueKind::Poison) {
        return Ok(Twin {
            value: editor.zero(original.ty())?,
            is_poison: editor.integer(1, &[1])?,
        });
    }
    let place = match original.as_inst() {
        Some(inst) => inst.after(),
        None => original.argument_of().and_then(|function| function.blocks().next()?.after_phis()),
    };
    let value = match place {
        Some(place) => editor.emit_at(place)?.freeze(original)?,
        None => original,
    };
    Ok(Twin { value, is_poison: editor.integer(1, &[0])? })
}

/// Whether an operation breaks a flag. A cast's operand is both `left` and `right`, and a GEP's
/// base is `left`. Leaving the bounds of an object is not seen, and no claim rests on it.
fn breaks<'m>(
    emit: &mut Emitter<'_, 'm>,
    opcode: Opcode,
    flag: &str,
    left: Value<'m>,
    right: Value<'m>,
    result: Value<'m>,
) -> Result<Option<Value<'m>>> {
    use Opcode::*;
    let (width, is_signed) = (emit.editor().width_of(left.ty())?, flag == "nsw");
    let zero = emit.editor().integer(width, &[0])?;
    let (predicate, found, expected) = match (opcode, flag) {
        (Add | Sub | Mul, _) => {
            let wide = (2 * width).next_power_of_two().max(32);
            let left = emit.resize(left, wide, is_signed)?;
            let right = emit.resize(right, wide, is_signed)?;
            ("ne", emit.resize(result, wide, is_signed)?, emit.binary(opcode, left, right)?)
        }
        (Shl | LShr | AShr, _) => {
            let back = if opcode != Shl { Shl } else { [LShr, AShr][usize::from(is_signed)] };
            let restored = emit.binary(back, result, right)?;
            ("ne", emit.freeze(restored)?, left)
        }
        (UDiv | SDiv, _) => ("ne", emit.binary(Mul, result, right)?, left),
        (Trunc, _) => ("ne", emit.resize(result, width, is_signed)?, left),
        (Or, _) => ("ne", emit.binary(And, left, right)?, zero),
        (ZExt, _) => ("slt", left, zero),
        (ICmp, _) => {
            let (left, right) =
                (emit.resize(left, width, false)?, emit.resize(right, width, false)?);
            ("slt", emit.binary(Xor, left, right)?, zero)
        }
        (GetElementPtr, "nuw") => ("ult", result, left),
        (GetElementPtr, "nusw") => {
            let (from, to) = (emit.resize(left, width, false)?, emit.resize(result, width, false)?);
            let offset = emit.binary(Sub, to, from)?;
            ("ne", emit.compare("ult", to, from)?, emit.compare("slt", offset, zero)?)
        }
        _ => return Ok(None),
    };
    emit.compare(predicate, found, expected).map(Some)
}
