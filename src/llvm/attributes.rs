//! Attributes of functions, arguments and calls.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use smallvec::SmallVec;

use super::sys::core::*;
use super::sys::prelude::LLVMAttributeRef;
use super::sys::{LLVMAttributeFunctionIndex, LLVMAttributeReturnIndex};
use super::{Function, Inst, borrow_bytes};

/// The `memory` attribute has two bits for each kind of location: read, then write.
const READS: u64 = 0x5555_5555_5555_5555;
const WRITES: u64 = READS << 1;

/// A kind of keyword attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attribute(pub(super) u32);

impl Attribute {
    pub fn named(name: &str) -> Self {
        Self(inkwell::attributes::Attribute::get_named_enum_kind_id(name))
    }
}

impl<'m> Function<'m> {
    pub fn may_flush_denormals(self) -> bool {
        let modes =
            ["denormal-fp-math", "denormal-fp-math-f32"].map(|it| self.string_attribute(it));
        modes.iter().any(|modes| !matches!(*modes, b"" | b"ieee" | b"ieee,ieee"))
    }

    /// Those that `target-features` turns on. Its last word on a feature counts.
    pub fn target_features(self) -> BTreeSet<&'m [u8]> {
        let mut features = BTreeSet::new();
        for word in self.string_attribute("target-features").split(|&byte| byte == b',') {
            match word {
                [b'+', name @ ..] => features.insert(name),
                [b'-', name @ ..] => features.remove(name),
                _ => continue,
            };
        }
        features
    }

    /// Empty if there is no such attribute.
    pub(super) fn string_attribute(self, name: &str) -> &'m [u8] {
        // SAFETY: the function is live, the name's length is given, and the value is the context's.
        unsafe {
            let (index, mut length) = (LLVMAttributeFunctionIndex, name.len() as u32);
            let found =
                LLVMGetStringAttributeAtIndex(self.0.raw(), index, name.as_ptr().cast(), length);
            if found.is_null() {
                return &[];
            }
            borrow_bytes(LLVMGetStringAttributeValue(found, &mut length), length as usize)
        }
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
#[derive(Clone, Copy, Debug)]
pub struct Effects {
    memory: u64,
    pub unwind: bool,
    pub diverge: bool,
    pub converge: bool,
    /// Whether its result is not marked `noalias`.
    pub alias: bool,
}

impl Effects {
    /// With no attributes.
    pub const ANY: Self =
        Self { memory: u64::MAX, unwind: true, diverge: true, converge: false, alias: true };

    pub fn reads(self) -> bool {
        self.memory & READS != 0
    }

    pub fn writes(self) -> bool {
        self.memory & WRITES != 0
    }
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
    pub fn get() -> &'static Self {
        static READER: LazyLock<EffectReader> = LazyLock::new(|| {
            let [memory, nounwind, willreturn, convergent, noalias] =
                ["memory", "nounwind", "willreturn", "convergent", "noalias"].map(Attribute::named);
            EffectReader { memory, nounwind, willreturn, convergent, noalias }
        });
        &READER
    }

    pub fn of_function(&self, function: Function<'_>) -> Effects {
        // SAFETY: the function is live.
        self.restrict(Effects::ANY, |index, kind| unsafe {
            LLVMGetEnumAttributeAtIndex(function.0.raw(), index, kind.0)
        })
    }

    /// The effects that both a call's attributes and its callee's allow.
    pub fn of_call(&self, call: Inst<'_>, mut callee: Effects) -> Effects {
        assert!(call.opcode().is_call(), "only a call has a callee");
        // An operand bundle can touch memory that the callee does not.
        // SAFETY: the instruction is a live call.
        if unsafe { LLVMGetNumOperandBundles(call.raw()) } != 0 {
            callee.memory = Effects::ANY.memory;
        }
        // SAFETY: as above.
        self.restrict(callee, |index, kind| unsafe {
            LLVMGetCallSiteEnumAttribute(call.raw(), index, kind.0)
        })
    }

    /// `find` gives a live attribute of a kind, or null.
    fn restrict(&self, may: Effects, find: impl Fn(u32, Attribute) -> LLVMAttributeRef) -> Effects {
        let has = |kind| !find(LLVMAttributeFunctionIndex, kind).is_null();
        let memory = find(LLVMAttributeFunctionIndex, self.memory);
        // SAFETY: the attribute is live, and `memory` has an integer value.
        let accesses = (!memory.is_null()).then(|| unsafe { LLVMGetEnumAttributeValue(memory) });
        Effects {
            memory: may.memory & accesses.unwrap_or(u64::MAX),
            unwind: may.unwind && !has(self.nounwind),
            diverge: may.diverge && !has(self.willreturn),
            converge: may.converge || has(self.convergent),
            alias: may.alias && find(LLVMAttributeReturnIndex, self.noalias).is_null(),
        }
    }
}
