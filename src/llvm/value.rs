//! Values of any kind, and what only constants can answer.

use std::marker::PhantomData;
use std::ptr::NonNull;

use super::sys::core::*;
use super::sys::prelude::LLVMValueRef;
use super::sys::{LLVMOpcode, LLVMValue, LLVMValueKind};
use super::{
    Function, Inst, Module, Type, TypeKind, borrow_bytes, linked, take_message, write_name,
};
use crate::text::printable_bytes;

/// Anything that can be an operand. Equal handles are the same value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value<'m>(NonNull<LLVMValue>, PhantomData<&'m Module>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Instruction,
    Argument,
    Block,
    Metadata,
    Function,
    Variable,
    Alias,
    IFunc,
    Integer,
    Float,
    Null,
    Undef,
    Poison,
    /// A constant vector, array or struct.
    Aggregate,
    /// A constant expression, or the address of a block or of a function's stand-in.
    Expression,
    /// Inline assembly, or the `none` of a token or target type.
    Other,
}

impl<'m> Value<'m> {
    /// `raw` must belong to the module that `'m` borrows.
    pub(super) fn new(raw: LLVMValueRef) -> Self {
        Self::optional(raw).expect("LLVM gave no value")
    }

    pub(super) fn optional(raw: LLVMValueRef) -> Option<Self> {
        NonNull::new(raw).map(|raw| Self(raw, PhantomData))
    }

    pub(super) fn raw(self) -> LLVMValueRef {
        self.0.as_ptr()
    }

    pub fn ty(self) -> Type<'m> {
        // SAFETY: the value is live.
        Type::new(unsafe { LLVMTypeOf(self.raw()) })
    }

    pub fn kind(self) -> ValueKind {
        use LLVMValueKind::*;
        // SAFETY: the value is live.
        match unsafe { LLVMGetValueKind(self.raw()) } {
            // The C API calls `no_cfi` and `dso_local_equivalent` instructions.
            LLVMInstructionValueKind if self.is_constant() => ValueKind::Expression,
            LLVMInstructionValueKind => ValueKind::Instruction,
            LLVMArgumentValueKind => ValueKind::Argument,
            LLVMBasicBlockValueKind => ValueKind::Block,
            LLVMMetadataAsValueValueKind => ValueKind::Metadata,
            LLVMFunctionValueKind => ValueKind::Function,
            LLVMGlobalVariableValueKind => ValueKind::Variable,
            LLVMGlobalAliasValueKind => ValueKind::Alias,
            LLVMGlobalIFuncValueKind => ValueKind::IFunc,
            LLVMConstantIntValueKind if self.ty().kind() == TypeKind::Integer => ValueKind::Integer,
            LLVMConstantFPValueKind if self.ty().kind() == TypeKind::Float => ValueKind::Float,
            LLVMConstantPointerNullValueKind => ValueKind::Null,
            LLVMUndefValueValueKind => ValueKind::Undef,
            LLVMPoisonValueKind => ValueKind::Poison,
            LLVMConstantIntValueKind
            | LLVMConstantFPValueKind
            | LLVMConstantArrayValueKind
            | LLVMConstantStructValueKind
            | LLVMConstantVectorValueKind
            | LLVMConstantAggregateZeroValueKind
            | LLVMConstantDataArrayValueKind
            | LLVMConstantDataVectorValueKind => ValueKind::Aggregate,
            LLVMConstantExprValueKind
            | LLVMBlockAddressValueKind
            | LLVMConstantPtrAuthValueKind => ValueKind::Expression,
            _ => ValueKind::Other,
        }
    }

    pub fn is_constant(self) -> bool {
        // SAFETY: the value is live.
        unsafe { LLVMIsConstant(self.raw()) != 0 }
    }

    pub fn is_global(self) -> bool {
        // SAFETY: the value is live.
        unsafe { !LLVMIsAGlobalValue(self.raw()).is_null() }
    }

    /// Whether this is a global variable that is never written.
    pub fn is_constant_variable(self) -> bool {
        // SAFETY: the value is a live global variable.
        self.kind() == ValueKind::Variable && unsafe { LLVMIsGlobalConstant(self.raw()) != 0 }
    }

    /// Lends the name, which is empty for an unnamed value. `read` must not rename it.
    pub(super) fn with_name<T>(self, read: impl FnOnce(&[u8]) -> T) -> T {
        let mut length = 0;
        // SAFETY: the value is live, and keeps its name during the call.
        read(unsafe { borrow_bytes(LLVMGetValueName2(self.raw(), &mut length), length) })
    }

    pub fn name(self) -> Vec<u8> {
        self.with_name(<[u8]>::to_vec)
    }

    /// The name with a suffix, which is not repeated: `%sum.fold2` gives `sum.fold` again.
    pub fn name_with(self, suffix: &str) -> Vec<u8> {
        self.with_name(|name| {
            let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
            let stem = name[..name.len() - digits].strip_suffix(suffix.as_bytes());
            [stem.filter(|_| !suffix.is_empty()).unwrap_or(name), suffix.as_bytes()].concat()
        })
    }

    /// Whether an instruction uses this instruction, argument or block.
    pub fn is_used(self) -> bool {
        // SAFETY: the value is live, and is not a constant, which may keep no uses.
        !self.is_constant() && unsafe { !LLVMGetFirstUse(self.raw()).is_null() }
    }

    /// The instruction of each use of an instruction, argument or block, in no particular order.
    pub fn users(self) -> Vec<Inst<'m>> {
        if !self.is_used() {
            return Vec::new();
        }
        // SAFETY: the value is live, and so are its uses during the walk.
        let users = unsafe {
            let uses = linked(LLVMGetFirstUse(self.raw()), |used| LLVMGetNextUse(used));
            uses.map(|used| Value::new(LLVMGetUser(used)))
        };
        users.filter_map(Value::as_inst).collect()
    }

    /// The function that holds an instruction, argument or block.
    pub fn home(self) -> Option<Function<'m>> {
        match self.kind() {
            ValueKind::Argument => {
                // SAFETY: the value is a live argument.
                Self::new(unsafe { LLVMGetParamParent(self.raw()) }).as_function()
            }
            ValueKind::Instruction => Some(self.as_inst()?.block()?.function()),
            _ => Some(self.as_block()?.function()),
        }
    }

    /// Writes the name as LLVM prints it, and tells whether there is one.
    #[inline]
    pub fn write_name(self, sigil: char, out: &mut String) -> bool {
        self.with_name(|name| {
            if !name.is_empty() {
                write_name(sigil, name, out);
            }
            !name.is_empty()
        })
    }

    /// The value as LLVM prints it. For all but constants this takes time linear in the module.
    pub fn print(self) -> Vec<u8> {
        // SAFETY: the value is live, and the string is ours.
        unsafe { take_message(LLVMPrintValueToString(self.raw())) }
    }

    /// The operands of an instruction or a constant. A global is not looked into.
    pub fn operands(self) -> impl ExactSizeIterator<Item = Value<'m>> + Clone {
        // SAFETY: the value is live, and only a user is asked for its operands.
        let count = unsafe {
            let is_user = !LLVMIsAUser(self.raw()).is_null() && !self.is_global();
            if is_user { LLVMGetNumOperands(self.raw()) as u32 } else { 0 }
        };
        // SAFETY: the slot is in range, since nothing here takes operands away.
        (0..count).map(move |slot| Self::new(unsafe { LLVMGetOperand(self.raw(), slot) }))
    }

    /// The signed value of an integer constant of at most 64 bits.
    pub fn as_i64(self) -> Option<i64> {
        // SAFETY: the value is live, and is an integer constant where it must be.
        unsafe {
            let is_narrow = !LLVMIsAConstantInt(self.raw()).is_null()
                && self.ty().integer_width().is_some_and(|bits| bits <= 64);
            is_narrow.then(|| LLVMConstIntGetSExtValue(self.raw()))
        }
    }

    /// The signed value of an integer constant of any width, in base ten.
    pub fn as_decimal(self) -> Option<String> {
        if let Some(number) = self.as_i64() {
            return Some(number.to_string());
        }
        // The C API truncates wider constants, but the printer does not.
        (self.kind() == ValueKind::Integer).then(|| {
            printable_bytes(self.print().rsplit(|&byte| byte == b' ').next().unwrap_or(&[]))
        })
    }

    /// The type that a GEP, instruction or constant, steps over with its first index.
    pub fn gep_source_type(self) -> Option<Type<'m>> {
        let raw = self.raw();
        // SAFETY: the value is live, and each question follows the test that allows it.
        unsafe {
            let is_gep = !LLVMIsAGetElementPtrInst(raw).is_null()
                || !LLVMIsAConstantExpr(raw).is_null()
                    && LLVMGetConstOpcode(raw) == LLVMOpcode::LLVMGetElementPtr;
            is_gep.then(|| Type::new(LLVMGetGEPSourceElementType(raw)))
        }
    }
}
