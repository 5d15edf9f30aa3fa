//! Attributes of functions, arguments and calls.

use smallvec::SmallVec;

use super::sys::core::*;
use super::sys::prelude::LLVMAttributeRef;
use super::sys::{LLVMAttributeFunctionIndex, LLVMAttributeReturnIndex};
use super::{Function, Inst, borrow_bytes};

/// The `memory` attribute has two bits for each kind of location: read, then write.
const READS: u64 = 0x5555_5555_5555_5555;
const WRITES: u64 = READS << 1;

/// A kind of keyword attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attribute(pub(super) u32);

impl Attribute {
    pub fn named(name: &str) -> Self {
        // SAFETY: the name's length is given. An unknown name gives 0, which nothing has.
        Self(unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) })
    }
}

impl Function<'_> {
    pub fn may_flush_denormals(self) -> bool {
        ["denormal-fp-math", "denormal-fp-math-f32"].into_iter().any(|name| {
            // SAFETY: the function is live, the name's length is given, and the value is the context's.
            let modes = unsafe {
                let (index, length) = (LLVMAttributeFunctionIndex, name.len() as u32);
                let found = LLVMGetStringAttributeAtIndex(
                    self.0.raw(),
                    index,
                    name.as_ptr().cast(),
                    length,
                );
                if found.is_null() {
                    return false;
                }
                let mut length = 0;
                borrow_bytes(LLVMGetStringAttributeValue(found, &mut length), length as usize)
            };
            !matches!(modes, b"" | b"ieee" | b"ieee,ieee")
        })
    }

    /// The kinds of the keyword attributes of the function, or of one of its arguments.
    pub fn attributes(self, argument: Option<u32>) -> impl Iterator<Item = Attribute> {
        let index = argument.map_or(LLVMAttributeFunctionIndex, |position| position + 1);
        // SAFETY: the function is live, and the buffer has room for its attributes.
        let attributes = unsafe {
            let count = LLVMGetAttributeCountAtIndex(self.0.raw(), index) as usize;
            let mut attributes = SmallVec::<[_; 16]>::from_elem(std::ptr::null_mut(), count);
            LLVMGetAttributesAtIndex(self.0.raw(), index, attributes.as_mut_ptr());
            attributes
        };
        // SAFETY: the attributes are live, and all but strings have a kind.
        attributes.into_iter().filter_map(|attribute| unsafe {
            (LLVMIsStringAttribute(attribute) == 0)
                .then(|| Attribute(LLVMGetEnumAttributeKind(attribute)))
        })
    }
}

/// What a call may do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effects {
    pub read: bool,
    pub write: bool,
    pub unwind: bool,
    pub diverge: bool,
    pub converge: bool,
}

/// Holds the attribute kinds that tell a call's effects, so that each is looked up once.
pub struct EffectReader {
    memory: Attribute,
    nounwind: Attribute,
    willreturn: Attribute,
    convergent: Attribute,
    noalias: Attribute,
}

impl EffectReader {
    pub fn new() -> Self {
        let [memory, nounwind, willreturn, convergent, noalias] =
            ["memory", "nounwind", "willreturn", "convergent", "noalias"].map(Attribute::named);
        Self { memory, nounwind, willreturn, convergent, noalias }
    }

    /// Whether a call, or its callee, marks the result `noalias`.
    pub fn returns_noalias(&self, call: Inst<'_>) -> bool {
        let Some(callee) = call.callee() else { return false };
        let (index, kind) = (LLVMAttributeReturnIndex, self.noalias.0);
        // SAFETY: the instruction is a live call, and only a function is asked for attributes.
        unsafe {
            !LLVMGetCallSiteEnumAttribute(call.raw(), index, kind).is_null()
                || callee.as_function().is_some()
                    && !LLVMGetEnumAttributeAtIndex(callee.raw(), index, kind).is_null()
        }
    }

    /// The effects that both a call's attributes and its callee's allow.
    pub fn effects(&self, call: Inst<'_>) -> Option<Effects> {
        let callee = call.callee()?.as_function();
        // SAFETY: the instruction is a live call.
        let on_call = |kind: Attribute| unsafe {
            LLVMGetCallSiteEnumAttribute(call.raw(), LLVMAttributeFunctionIndex, kind.0)
        };
        let on_callee = |kind: Attribute| {
            // SAFETY: the function is live.
            callee.map_or(std::ptr::null_mut(), |callee| unsafe {
                LLVMGetEnumAttributeAtIndex(callee.0.raw(), LLVMAttributeFunctionIndex, kind.0)
            })
        };
        let has = |kind| !on_call(kind).is_null() || !on_callee(kind).is_null();
        let accesses = |memory: LLVMAttributeRef| {
            // SAFETY: the attribute is live, and `memory` has an integer value.
            if memory.is_null() { u64::MAX } else { unsafe { LLVMGetEnumAttributeValue(memory) } }
        };
        let mut memory = accesses(on_call(self.memory));
        // An operand bundle can touch memory that the callee does not.
        // SAFETY: the instruction is a live call.
        if unsafe { LLVMGetNumOperandBundles(call.raw()) } == 0 {
            memory &= accesses(on_callee(self.memory));
        }
        Some(Effects {
            read: memory & READS != 0,
            write: memory & WRITES != 0,
            unwind: !has(self.nounwind),
            diverge: !has(self.willreturn),
            converge: has(self.convergent),
        })
    }
}
