//! What an instruction promises beyond its operation, and which changes each promise survives.
//!
//! The tables list what is known to hold still. Whatever they do not name is dropped.

use std::ptr::null_mut;

use super::sys::LLVMAttributeFunctionIndex;
use super::sys::core::*;
use super::sys::prelude::LLVMAttributeRef;
use super::{Attribute, Editor, Inst, Value};
use crate::error::{Error, Result};

/// What a rewrite does to an instruction. Of the first three, each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// It runs later, on the same operands. Memory may have been freed by then.
    Delayed,
    /// It runs where it did not. It may give poison there, but must not be undefined.
    Speculated,
    /// Its result is used though its operands have other values.
    NewOperands,
    /// The iterations of the loops around it run in another order.
    Reordered,
    /// The function that it is, or is in, may now have any effect.
    Effects,
}

impl Change {
    pub fn named(word: &str) -> Result<Self> {
        Ok(match word {
            "delayed" => Self::Delayed,
            "speculated" => Self::Speculated,
            "new_operands" => Self::NewOperands,
            "reordered" => Self::Reordered,
            "effects" => Self::Effects,
            _ => return Err(Error::rules(format!("`{word}` is no kind of change"))),
        })
    }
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

/// The flags by which an operation can make poison.
const POISON_FLAGS: [&str; 9] =
    ["nsw", "nuw", "exact", "disjoint", "nneg", "samesign", "nusw", "nnan", "ninf"];

/// What a function cannot promise once it may have any effect.
const PURITY: [&str; 7] =
    ["memory", "willreturn", "speculatable", "nosync", "nofree", "captures", "nocallback"];

impl<'m> Editor<'m> {
    /// Drops the promises that need not survive a change. A constant makes none.
    pub fn drop_promises(&mut self, value: Value<'m>, change: Change) -> Result<()> {
        match (value.as_inst(), change) {
            (_, Change::Effects) if !std::mem::replace(&mut self.has_dropped_purity, true) => {
                self.drop_purity()
            }
            (None, _) | (_, Change::Effects) => {}
            (Some(inst), Change::Reordered) => {
                self.set_metadata(inst, "llvm.mem.parallel_loop_access", None);
                self.set_metadata(
                    inst,
                    "llvm.loop",
                    inst.loop_id().map(|id| self.loop_id_of_hints(id)),
                );
            }
            (Some(inst), _) => return self.drop_own_promises(inst, change),
        }
        Ok(())
    }

    fn drop_own_promises(&mut self, inst: Inst<'m>, change: Change) -> Result<()> {
        self.touch(inst);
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
            return Ok(());
        }
        POISON_FLAGS.iter().try_for_each(|flag| self.set_flag(inst, flag, false).map(drop))
    }

    /// Makes every defined function, and every call that may reach one, promise no purity.
    fn drop_purity(&mut self) {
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
}

/// Where attributes stand: on the result, on each argument, and on the whole.
pub(super) fn attribute_indices(arguments: u32) -> impl Iterator<Item = u32> {
    (0..=arguments).chain([LLVMAttributeFunctionIndex])
}

pub(super) fn call_attributes(call: Inst<'_>, index: u32) -> Vec<LLVMAttributeRef> {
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
