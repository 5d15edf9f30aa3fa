//! What an instruction promises beyond its operation, and which changes each promise survives.
//!
//! The tables list what is known to hold still. Whatever they do not name is dropped.

use std::ptr::null_mut;

use super::inst::{node_operands, node_text};
use super::sys::core::*;
use super::sys::debuginfo::*;
use super::sys::prelude::{LLVMAttributeRef, LLVMMetadataRef, LLVMValueRef};
use super::sys::{LLVMAttributeFunctionIndex, LLVMFastMathNoInfs, LLVMFastMathNoNaNs};
use super::{Attribute, Editor, Inst, Opcode, Place, Value};
use crate::error::{Error, Result};

/// What a rewrite does to an instruction that touches no memory. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// It runs later, on the same operands. Memory may have been freed by then.
    Delayed,
    /// It runs where it did not. It may give poison there, but must not be undefined.
    Speculated,
    /// Its result is used though its operands have other values.
    NewOperands,
}

/// Kinds of metadata, each with the greatest change that it survives.
const METADATA: [(&str, Change); 9] = [
    ("annotation", Change::NewOperands),
    ("fpmath", Change::NewOperands),
    ("llvm.access.group", Change::NewOperands),
    ("nosanitize", Change::NewOperands),
    ("pcsections", Change::NewOperands),
    ("prof", Change::NewOperands),
    ("unpredictable", Change::NewOperands),
    ("range", Change::Speculated),
    ("noundef", Change::Delayed),
];

/// The same for the attributes at a call of an intrinsic, whose declaration has all that it needs.
const ATTRIBUTES: [(&str, Change); 8] = [
    ("memory", Change::NewOperands),
    ("nounwind", Change::NewOperands),
    ("signext", Change::NewOperands),
    ("strictfp", Change::NewOperands),
    ("zeroext", Change::NewOperands),
    ("nofpclass", Change::Speculated),
    ("range", Change::Speculated),
    ("noundef", Change::Delayed),
];

/// The properties of `!llvm.loop` that speak of no dependence, so hold wherever in a nest it stands.
const LOOP_HINTS: &str = "disable_nonforced distribute.enable estimated_trip_count \
    interleave.count isdistributed isvectorized licm_versioning.disable mustprogress peeled.count \
    pipeline.disable pipeline.initiationinterval align unroll.count unroll.disable unroll.enable \
    unroll.full unroll.runtime.disable unroll_and_jam.count unroll_and_jam.disable \
    unroll_and_jam.enable unswitch.partial.disable unswitch.injection.disable vectorize.enable \
    vectorize.predicate.enable vectorize.scalable.enable vectorize.width";

/// Followups may hold followups, and even themselves. Those deeper than this are dropped.
const DEEPEST_FOLLOWUP: usize = 4;

/// What a function cannot promise once it may print a claim about its pointers and exit.
const PURITY: [&str; 7] =
    ["memory", "willreturn", "speculatable", "nosync", "nofree", "captures", "nocallback"];

impl<'m> Editor<'m> {
    /// Drops the promises that need not survive a change. The C API cannot clear a fast-math
    /// flag, so the instruction may be replaced: this gives what stands for it.
    pub fn drop_promises(&mut self, inst: Inst<'m>, change: Change) -> Result<Inst<'m>> {
        self.touch(inst)?;
        for (kind, _) in inst.metadata() {
            if !METADATA
                .iter()
                .any(|&(name, most)| change <= most && inst.metadata_kind(name) == kind)
            {
                // SAFETY: the instruction is live, and null removes the node.
                unsafe { LLVMSetMetadata(inst.raw(), kind, null_mut()) }
            }
        }
        let kept = ATTRIBUTES.iter().filter(|&&(_, most)| change <= most);
        let kept: Vec<_> = kept.map(|(name, _)| Attribute::named(name)).collect();
        retain_call_attributes(inst, |attribute| kept.contains(&attribute));
        if change < Change::NewOperands {
            return Ok(inst);
        }
        clear_integer_flags(inst);
        self.clear_float_promises(inst)
    }

    /// Removes an instruction's metadata of one kind.
    pub fn drop_metadata(&mut self, inst: Inst<'m>, kind: &str) -> Result<()> {
        self.touch(inst)?;
        // SAFETY: the instruction is live, and null removes the node.
        unsafe { LLVMSetMetadata(inst.raw(), inst.metadata_kind(kind), null_mut()) };
        Ok(())
    }

    /// Keeps of an instruction's metadata only what another, for which it now stands, has too.
    pub fn keep_shared_metadata(&mut self, inst: Inst<'m>, other: Inst<'m>) -> Result<()> {
        self.touch(inst)?;
        let shared = other.metadata();
        for (kind, _) in inst.metadata().into_iter().filter(|entry| !shared.contains(entry)) {
            // SAFETY: the instruction is live, and null removes the node.
            unsafe { LLVMSetMetadata(inst.raw(), kind, null_mut()) }
        }
        Ok(())
    }

    /// Gives a latch an `!llvm.loop` with just the hints and locations of its old one. The node
    /// is new, since other loops may share the old, and accesses may name it as parallel.
    pub fn keep_only_loop_hints(&mut self, branch: Inst<'m>) -> Result<()> {
        let Some(id) = branch.loop_id() else { return Ok(()) };
        let context = self.module.context;
        // SAFETY: the nodes are live. Replacing the placeholder frees it, and makes the node
        // its own first operand, which is what makes it distinct.
        let fresh = unsafe {
            let placeholder = LLVMTemporaryMDNode(context, null_mut(), 0);
            let mut operands = vec![placeholder];
            operands.extend(self.hints_in(id, DEEPEST_FOLLOWUP));
            let node = LLVMMDNodeInContext2(context, operands.as_mut_ptr(), operands.len());
            LLVMMetadataReplaceAllUsesWith(placeholder, node);
            Value::new(LLVMMetadataAsValue(context, node))
        };
        self.set_loop_id(branch, Some(fresh))
    }

    /// The operands after the first of a loop's node or of a followup, less all that may be a promise.
    fn hints_in(&self, node: Value<'m>, depth_left: usize) -> Vec<LLVMMetadataRef> {
        // SAFETY: the value is live.
        let as_metadata = |value: Value<'m>| unsafe { LLVMValueAsMetadata(value.raw()) };
        let hint = |property: Value<'m>| {
            if is_location(property) {
                return Some(as_metadata(property));
            }
            let name = (*node_operands(property).first()?)?;
            let text = std::str::from_utf8(node_text(name)).ok()?;
            let word = text.strip_prefix("llvm.loop.").unwrap_or_default();
            if text == "llvm.licm.disable" || LOOP_HINTS.split(' ').any(|known| known == word) {
                return Some(as_metadata(property));
            }
            let depth_left = depth_left.checked_sub(1).filter(|_| word.contains(".followup"))?;
            let mut operands = vec![as_metadata(name)];
            operands.extend(self.hints_in(property, depth_left));
            // SAFETY: the operands are live, and their count is given.
            Some(unsafe {
                LLVMMDNodeInContext2(self.module.context, operands.as_mut_ptr(), operands.len())
            })
        };
        node_operands(node).into_iter().skip(1).flatten().filter_map(hint).collect()
    }

    /// Makes every defined function, and every call that may reach one, promise no purity.
    pub(super) fn drop_purity(&mut self) {
        let purity = PURITY.map(Attribute::named);
        for function in self.module.functions().filter(|function| function.is_defined()) {
            let indices = attribute_indices(function.arguments().count() as u32);
            for (index, promise) in indices.flat_map(|index| purity.map(|it| (index, it))) {
                // SAFETY: the function is live, and has this index.
                unsafe { LLVMRemoveEnumAttributeAtIndex(function.value().raw(), index, promise.0) }
            }
            for inst in function.blocks().flat_map(|block| block.instructions()) {
                if inst.callee().and_then(Value::as_function).is_none_or(|it| it.is_defined()) {
                    retain_call_attributes(inst, |attribute| !purity.contains(&attribute));
                }
            }
        }
    }

    /// Replaces an instruction that has `nnan` or `ninf` by one with just its other flags.
    fn clear_float_promises(&mut self, inst: Inst<'m>) -> Result<Inst<'m>> {
        const PROMISES: u32 = LLVMFastMathNoNaNs | LLVMFastMathNoInfs;
        if inst.flags() & PROMISES == 0 {
            return Ok(inst);
        }
        let copy = match inst.opcode() {
            Opcode::Phi => {
                let copy = self.add_phi(Place::Before(inst), inst.value().ty(), b"")?;
                inst.inputs().try_for_each(|(value, from)| self.add_incoming(copy, value, from))?;
                copy
            }
            _ => self.repeat_without_flags(inst)?,
        };
        // SAFETY: the copy is live, and takes fast-math flags as the original does.
        unsafe { LLVMSetFastMathFlags(copy.raw(), LLVMGetFastMathFlags(inst.raw()) & !PROMISES) };
        self.succeed(inst, copy)?;
        Ok(copy)
    }

    /// A new floating-point operation, select or call before `inst`, that does the same.
    fn repeat_without_flags(&mut self, inst: Inst<'m>) -> Result<Inst<'m>> {
        self.position(Place::Before(inst))?;
        let mut operands: Vec<LLVMValueRef> = inst.operands().map(Value::raw).collect();
        let (builder, raw, name) = (self.builder, inst.raw(), c"".as_ptr());
        // SAFETY: the builder has a place, and each opcode gets the operands that it had.
        let copy = Value::optional(unsafe {
            match (inst.opcode(), &operands[..]) {
                (Opcode::Select, &[test, yes, no]) => LLVMBuildSelect(builder, test, yes, no, name),
                (Opcode::Call, &[.., callee]) if LLVMGetNumOperandBundles(raw) == 0 => {
                    let (ty, count) = (LLVMGetCalledFunctionType(raw), LLVMGetNumArgOperands(raw));
                    let call =
                        LLVMBuildCall2(builder, ty, callee, operands.as_mut_ptr(), count, name);
                    LLVMSetInstructionCallConv(call, LLVMGetInstructionCallConv(raw));
                    for index in attribute_indices(count) {
                        for attribute in call_attributes(inst, index) {
                            LLVMAddCallSiteAttribute(call, index, attribute);
                        }
                    }
                    call
                }
                (opcode, &[left, right]) if opcode.is_binary() => {
                    LLVMBuildBinOp(builder, LLVMGetInstructionOpcode(raw), left, right, name)
                }
                _ => null_mut(),
            }
        });
        let cause =
            "only a phi, a select, a call or a binary operation on a variable can lose `nnan`";
        copy.and_then(Value::as_inst).ok_or_else(|| Error::rules(cause))
    }
}

fn is_location(node: Value<'_>) -> bool {
    // SAFETY: the value is live, and only a node is asked for its kind.
    unsafe {
        !LLVMIsAMDNode(node.raw()).is_null()
            && matches!(
                LLVMGetMetadataKind(LLVMValueAsMetadata(node.raw())),
                LLVMMetadataKind::LLVMDILocationMetadataKind
            )
    }
}

/// Where attributes stand: on the result, on each argument, and on the whole.
fn attribute_indices(arguments: u32) -> impl Iterator<Item = u32> {
    (0..=arguments).chain([LLVMAttributeFunctionIndex])
}

fn call_attributes(call: Inst<'_>, index: u32) -> Vec<LLVMAttributeRef> {
    assert!(call.opcode().is_call(), "only a call has attributes");
    // SAFETY: the instruction is a live call, and the buffer has room for its attributes.
    unsafe {
        let count = LLVMGetCallSiteAttributeCount(call.raw(), index) as usize;
        let mut attributes = vec![null_mut(); count];
        LLVMGetCallSiteAttributes(call.raw(), index, attributes.as_mut_ptr());
        attributes
    }
}

/// Removes the keyword attributes of a call that `keep` rejects. Other instructions have none.
fn retain_call_attributes(inst: Inst<'_>, keep: impl Fn(Attribute) -> bool) {
    if !inst.opcode().is_call() {
        return;
    }
    // SAFETY: the instruction is a live call, and all its attributes but strings have a kind.
    unsafe {
        for index in attribute_indices(LLVMGetNumArgOperands(inst.raw())) {
            for attribute in call_attributes(inst, index) {
                if LLVMIsStringAttribute(attribute) == 0 {
                    let kind = LLVMGetEnumAttributeKind(attribute);
                    if !keep(Attribute(kind)) {
                        LLVMRemoveCallSiteEnumAttribute(inst.raw(), index, kind);
                    }
                }
            }
        }
    }
}

/// Takes away the flags by which an integer or pointer operation can make poison.
fn clear_integer_flags(inst: Inst<'_>) {
    use Opcode::*;
    let raw = inst.raw();
    // SAFETY: the instruction is live, and loses only the flags of its opcode.
    unsafe {
        match inst.opcode() {
            Add | Sub | Mul | Shl | Trunc => {
                LLVMSetNSW(raw, 0);
                LLVMSetNUW(raw, 0);
            }
            UDiv | SDiv | LShr | AShr => LLVMSetExact(raw, 0),
            Or => LLVMSetIsDisjoint(raw, 0),
            ZExt | UIToFP => LLVMSetNNeg(raw, 0),
            ICmp => LLVMSetICmpSameSign(raw, 0),
            GetElementPtr => LLVMGEPSetNoWrapFlags(raw, 0),
            _ => {}
        }
    }
}
