//! Sets and clears an instruction's flags, by the words of the `flag` fact.

use std::ptr::null_mut;

use super::promises::{attribute_indices, call_attributes};
use super::sys::core::*;
use super::sys::prelude::LLVMValueRef;
use super::sys::{self, LLVMAtomicOrdering, LLVMAttributeReturnIndex};
use super::{Attribute, Editor, FLAGS, Inst, Opcode, Value};
use crate::error::{Error, Result};

impl Inst<'_> {
    pub fn has_flag(self, flag: &str) -> Result<bool> {
        if flag == "noalias" {
            let (result, kind) = (LLVMAttributeReturnIndex, Attribute::named(flag).0);
            // SAFETY: the instruction is a live call.
            let find = || unsafe { LLVMGetCallSiteEnumAttribute(self.raw(), result, kind) };
            return Ok(self.opcode().is_call() && !find().is_null());
        }
        Ok(self.flags() & bit_of(flag)? != 0)
    }
}

impl<'m> Editor<'m> {
    /// Whether that changed anything. The C API cannot clear a fast-math flag, so the instruction
    /// may be built anew: see [`Self::current`].
    pub fn set_flag(&mut self, inst: Inst<'m>, flag: &str, is_set: bool) -> Result<bool> {
        use Opcode::*;
        let inst = self.current(inst.value()).as_inst().unwrap_or(inst);
        if inst.has_flag(flag)? == is_set {
            return Ok(false);
        }
        self.touch(inst);
        let (raw, truth) = (inst.raw(), is_set.into());
        let is_fast_math = bit_of(flag).is_ok_and(|bit| bit & sys::LLVMFastMathAll != 0);
        // SAFETY: the instruction is live, and gets only the flags of its opcode.
        unsafe {
            match (flag, inst.opcode()) {
                ("nsw", Add | Sub | Mul | Shl | Trunc) => LLVMSetNSW(raw, truth),
                ("nuw", Add | Sub | Mul | Shl | Trunc) => LLVMSetNUW(raw, truth),
                ("exact", UDiv | SDiv | LShr | AShr) => LLVMSetExact(raw, truth),
                ("disjoint", Or) => LLVMSetIsDisjoint(raw, truth),
                ("nneg", ZExt | UIToFP) => LLVMSetNNeg(raw, truth),
                ("samesign", ICmp) => LLVMSetICmpSameSign(raw, truth),
                ("volatile", Load | Store | CmpXchg | AtomicRmw) => LLVMSetVolatile(raw, truth),
                ("atomic", Load | Store) if is_set => {
                    LLVMSetOrdering(
                        raw,
                        LLVMAtomicOrdering::LLVMAtomicOrderingSequentiallyConsistent,
                    );
                }
                ("atomic", Load | Store) => {
                    LLVMSetOrdering(raw, LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic);
                    LLVMSetAtomicSingleThread(raw, 0);
                }
                ("inbounds" | "nusw" | "nuw", GetElementPtr) => {
                    // `inbounds` implies `nusw`.
                    let bits = match (flag, is_set) {
                        ("nuw", _) => sys::LLVMGEPFlagNUW,
                        ("inbounds", false) => sys::LLVMGEPFlagInBounds,
                        ("nusw", true) => sys::LLVMGEPFlagNUSW,
                        _ => sys::LLVMGEPFlagInBounds | sys::LLVMGEPFlagNUSW,
                    };
                    let others = LLVMGEPGetNoWrapFlags(raw) & !bits;
                    LLVMGEPSetNoWrapFlags(raw, if is_set { others | bits } else { others });
                }
                ("noalias", Call | Invoke | CallBr) => {
                    let (result, kind) = (LLVMAttributeReturnIndex, Attribute::named(flag).0);
                    if is_set {
                        let attribute = LLVMCreateEnumAttribute(self.module.context, kind, 0);
                        LLVMAddCallSiteAttribute(raw, result, attribute);
                    } else {
                        LLVMRemoveCallSiteEnumAttribute(raw, result, kind);
                    }
                }
                _ if is_fast_math && !is_set => {
                    let copy = self.repeat_without_flags(inst)?;
                    self.succeed(inst, copy, inst.flags() & !bit_of(flag)?)?;
                }
                _ if is_fast_math && LLVMCanValueUseFastMathFlags(raw) != 0 => {
                    LLVMSetFastMathFlags(raw, inst.flags() | bit_of(flag)?);
                }
                (_, opcode) => {
                    let (opcode, verb) = (opcode.name(), if is_set { "get" } else { "lose" });
                    return Err(Error::rules(format!("this {opcode} cannot {verb} `{flag}`")));
                }
            }
        }
        Ok(true)
    }

    /// A floating-point operation, phi, select or call that does the same as `inst`.
    fn repeat_without_flags(&mut self, inst: Inst<'m>) -> Result<Inst<'m>> {
        if inst.opcode() == Opcode::Phi {
            let copy = self.new_phi(inst.value())?;
            return self.set_inputs(copy, &inst.inputs().collect::<Vec<_>>()).map(|()| copy);
        }
        let mut operands: Vec<LLVMValueRef> = inst.operands().map(Value::raw).collect();
        let (builder, raw, name) = (self.builder, inst.raw(), c"".as_ptr());
        // SAFETY: each opcode gets operands of the types that it had. The first is no constant
        // until the instruction exists, which keeps the builder from folding.
        unsafe {
            LLVMClearInsertionPosition(builder);
            let first = operands[0];
            operands[0] =
                self.adopt(LLVMBuildFreeze(builder, LLVMGetPoison(LLVMTypeOf(first)), name)).raw();
            let opcode = LLVMGetInstructionOpcode(raw);
            let copy = match (inst.opcode(), &operands[..]) {
                (Opcode::Select, &[test, yes, no]) => LLVMBuildSelect(builder, test, yes, no, name),
                (Opcode::FNeg, &[only]) => LLVMBuildFNeg(builder, only, name),
                (Opcode::FCmp, &[left, right]) => {
                    LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(raw), left, right, name)
                }
                (Opcode::Call, &[.., callee]) if LLVMGetNumOperandBundles(raw) == 0 => {
                    let (ty, count) = (LLVMGetCalledFunctionType(raw), LLVMGetNumArgOperands(raw));
                    let call =
                        LLVMBuildCall2(builder, ty, callee, operands.as_mut_ptr(), count, name);
                    LLVMSetInstructionCallConv(call, LLVMGetInstructionCallConv(raw));
                    LLVMSetTailCallKind(call, LLVMGetTailCallKind(raw));
                    for index in attribute_indices(count) {
                        for attribute in call_attributes(inst, index) {
                            LLVMAddCallSiteAttribute(call, index, attribute);
                        }
                    }
                    call
                }
                (it, &[left, right]) if it.is_binary() => {
                    LLVMBuildBinOp(builder, opcode, left, right, name)
                }
                (it, &[only]) if it.is_cast() => {
                    LLVMBuildCast(builder, opcode, only, LLVMTypeOf(raw), name)
                }
                _ => null_mut(),
            };
            if copy.is_null() {
                return Err(Error::rules(
                    "a call with operand bundles cannot lose a fast-math flag",
                ));
            }
            LLVMSetOperand(copy, 0, first);
            Ok(self.adopt(copy))
        }
    }
}

fn bit_of(flag: &str) -> Result<u32> {
    let place = FLAGS.iter().position(|&it| it == flag);
    place.map(|place| 1 << place).ok_or_else(|| Error::rules(format!("`{flag}` is no flag")))
}
