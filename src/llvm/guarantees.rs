//! What attributes, metadata and linkage guarantee about a value.

use std::ptr::null_mut;

use super::inst::node_operands;
use super::sys::core::*;
use super::sys::prelude::LLVMAttributeRef;
use super::sys::{LLVMAttributeFunctionIndex, LLVMAttributeReturnIndex, LLVMLinkage};
use super::{Attribute, Function, Inst, Module, Opcode, Type, Value, ValueKind, linked};

/// An attribute that something has. LLVM keeps equal ones once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Present<'m>(LLVMAttributeRef, std::marker::PhantomData<&'m Module>);

/// Where on a function an attribute stands.
#[derive(Clone, Copy)]
pub enum Position {
    Whole,
    Result,
    Argument(u32),
}

impl<'m> Present<'m> {
    fn new(raw: LLVMAttributeRef) -> Option<Self> {
        (!raw.is_null()).then_some(Self(raw, std::marker::PhantomData))
    }

    /// The number of an attribute such as `align 8`.
    pub fn number(self) -> Option<u64> {
        // SAFETY: the attribute is live, and is asked only if it is a keyword or has a number.
        unsafe { (LLVMIsEnumAttribute(self.0) != 0).then(|| LLVMGetEnumAttributeValue(self.0)) }
    }

    /// The two ends of `range(i8 1, 5)`. The C API cannot read them, so a declaration that
    /// has the attribute is printed in a module of its own.
    pub fn range(self, ty: Type<'m>) -> Option<[String; 2]> {
        // SAFETY: the type and the attribute are live, and the declaration goes with its module.
        let text = unsafe {
            let module =
                LLVMModuleCreateWithNameInContext(c"".as_ptr(), LLVMGetTypeContext(ty.raw()));
            let function = LLVMAddFunction(
                module,
                c"f".as_ptr(),
                LLVMFunctionType(ty.raw(), null_mut(), 0, 0),
            );
            LLVMAddAttributeAtIndex(function, LLVMAttributeReturnIndex, self.0);
            let text = Value::new(function).print();
            LLVMDisposeModule(module);
            String::from_utf8(text).ok()?
        };
        let (_, ends) = text.split_once("range(")?.1.split_once(')')?.0.split_once(' ')?;
        ends.split_once(", ").map(|(low, end)| [low.into(), end.into()])
    }
}

impl<'m> Function<'m> {
    pub fn attribute(self, position: Position, kind: Attribute) -> Option<Present<'m>> {
        let index = match position {
            Position::Whole => LLVMAttributeFunctionIndex,
            Position::Result => LLVMAttributeReturnIndex,
            Position::Argument(position) => position + 1,
        };
        // SAFETY: the function is live.
        Present::new(unsafe { LLVMGetEnumAttributeAtIndex(self.0.raw(), index, kind.0) })
    }
}

impl<'m> Inst<'m> {
    /// The function that a call names, if the call has its type and no operand bundle.
    pub fn direct_callee(self) -> Option<Function<'m>> {
        let callee = self.callee()?.as_function()?;
        // SAFETY: the instruction is a live call, and the callee a live function.
        let is_plain = unsafe {
            LLVMGetCalledFunctionType(self.raw()) == LLVMGlobalGetValueType(callee.0.raw())
                && LLVMGetNumOperandBundles(self.raw()) == 0
        };
        is_plain.then_some(callee)
    }

    /// An attribute that a call gives its own result.
    pub fn result_attribute(self, kind: Attribute) -> Option<Present<'m>> {
        // SAFETY: the instruction is a live call.
        Present::new(self.opcode().is_call().then(|| unsafe {
            LLVMGetCallSiteEnumAttribute(self.raw(), LLVMAttributeReturnIndex, kind.0)
        })?)
    }

    /// Whether it has any metadata. Its location counts.
    pub fn has_metadata(self) -> bool {
        // SAFETY: the instruction is live.
        unsafe { LLVMHasMetadata(self.raw()) != 0 }
    }

    /// The operands of its metadata of a kind that [`Module::metadata_kind`] gave.
    pub fn metadata_operands(self, kind: u32) -> Option<Vec<Option<Value<'m>>>> {
        // SAFETY: the instruction is live.
        Value::optional(unsafe { LLVMGetMetadata(self.raw(), kind) }).map(node_operands)
    }
}

impl<'m> Value<'m> {
    /// The alignment that a global variable, an alloca, a load or a store states.
    pub fn alignment(self) -> Option<u32> {
        let opcode = self.as_inst().map(Inst::opcode);
        let has_one = matches!(opcode, Some(Opcode::Alloca | Opcode::Load | Opcode::Store))
            || opcode.is_none() && self.kind() == ValueKind::Variable;
        // SAFETY: the value is live, and of a kind that has an alignment.
        has_one.then(|| unsafe { LLVMGetAlignment(self.raw()) })
    }

    /// The type of what a global variable holds, or of each element that an alloca makes room for.
    pub fn held_type(self) -> Option<Type<'m>> {
        // SAFETY: the value is live, and is of the kind that each question needs.
        unsafe {
            if self.kind() == ValueKind::Variable {
                return Some(Type::new(LLVMGlobalGetValueType(self.raw())));
            }
            let is_alloca = self.as_inst()?.opcode() == Opcode::Alloca;
            is_alloca.then(|| Type::new(LLVMGetAllocatedType(self.raw())))
        }
    }

    /// What a global variable holds when the program starts, unless something outside may set it.
    pub fn initializer(self) -> Option<Self> {
        // SAFETY: the value is a live global variable.
        unsafe {
            let is_own =
                self.kind() == ValueKind::Variable && LLVMIsExternallyInitialized(self.raw()) == 0;
            Self::optional(is_own.then(|| LLVMGetInitializer(self.raw()))?)
        }
    }

    /// Whether all of a constant's bits are zero.
    pub fn is_zero(self) -> bool {
        // SAFETY: the value is live.
        unsafe { LLVMIsNull(self.raw()) != 0 }
    }

    /// Whether this is a global in a named section, where a program may find it by the section's ends.
    pub fn has_section(self) -> bool {
        // SAFETY: the value is a live global, and its section's name ends in NUL.
        self.is_global()
            && unsafe { LLVMGetSection(self.raw()).as_ref().is_some_and(|&it| it != 0) }
    }

    fn linkage(self) -> Option<LLVMLinkage> {
        // SAFETY: the value is live, and only a global is asked.
        unsafe {
            let is_defined = self.is_global() && LLVMIsDeclaration(self.raw()) == 0;
            is_defined.then(|| LLVMGetLinkage(self.raw()))
        }
    }

    /// How many operands of instructions are this global or a constant GEP of it, if nothing else
    /// can name it: no other constant, no other module, and no section that it lies in.
    pub fn local_uses(self) -> Option<u32> {
        use LLVMLinkage::{LLVMInternalLinkage, LLVMPrivateLinkage};
        matches!(self.linkage()?, LLVMInternalLinkage | LLVMPrivateLinkage).then_some(())?;
        if self.has_section() {
            return None;
        }
        let (mut count, mut pending) = (0u32, vec![self]);
        while let Some(value) = pending.pop() {
            // SAFETY: the value is a live global or constant GEP, and its uses stay during the walk.
            let users = unsafe {
                let uses = linked(LLVMGetFirstUse(value.raw()), |used| LLVMGetNextUse(used));
                uses.map(|used| Self::new(LLVMGetUser(used)))
            };
            for user in users {
                match user.as_inst() {
                    Some(inst) => count += u32::from(inst.block().is_some()),
                    None => pending.push(user.gep_source_type().map(|_| user)?),
                }
            }
        }
        Some(count)
    }
}

impl Module {
    pub fn metadata_kind(&self, name: &str) -> u32 {
        // SAFETY: the context is live, and the name's length is given.
        unsafe { LLVMGetMDKindIDInContext(self.context, name.as_ptr().cast(), name.len() as u32) }
    }

    /// Whether no linker or loader can put another definition in the place of this global's.
    pub fn is_exact_definition(&self, global: Value<'_>) -> bool {
        const FLAG: &str = "SemanticInterposition";
        match global.linkage() {
            Some(LLVMLinkage::LLVMInternalLinkage | LLVMLinkage::LLVMPrivateLinkage) => true,
            // SAFETY: the module is live, and the name's length is given.
            Some(LLVMLinkage::LLVMExternalLinkage) => unsafe {
                LLVMGetModuleFlag(self.raw, FLAG.as_ptr().cast(), FLAG.len()).is_null()
            },
            _ => false,
        }
    }
}
