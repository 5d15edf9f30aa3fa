//! Functions and their blocks.

use super::sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyFunction};
use super::sys::core::*;
use super::sys::prelude::LLVMBasicBlockRef;
use super::{Inst, Opcode, Value, ValueKind, linked};
use crate::text::printable_bytes;

/// A defined or declared function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function<'m>(pub(super) Value<'m>);

/// A basic block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block<'m>(Value<'m>);

impl<'m> Value<'m> {
    pub fn as_function(self) -> Option<Function<'m>> {
        (self.kind() == ValueKind::Function).then_some(Function(self))
    }

    pub fn as_block(self) -> Option<Block<'m>> {
        (self.kind() == ValueKind::Block).then_some(Block(self))
    }
}

impl<'m> Function<'m> {
    pub fn value(self) -> Value<'m> {
        self.0
    }

    /// The name with its `@`, for a message.
    pub fn spelling(self) -> String {
        let mut text = String::new();
        if self.0.write_name('@', &mut text) { text } else { "an unnamed function".into() }
    }

    /// Whether the verifier accepts the function.
    pub fn is_valid(self) -> bool {
        // SAFETY: the function is live.
        unsafe {
            LLVMVerifyFunction(self.0.raw(), LLVMVerifierFailureAction::LLVMReturnStatusAction) == 0
        }
    }

    pub fn has_debug_info(self) -> bool {
        // SAFETY: the function is live.
        unsafe { !super::sys::debuginfo::LLVMGetSubprogram(self.0.raw()).is_null() }
    }

    pub fn is_defined(self) -> bool {
        self.blocks().next().is_some()
    }

    pub fn arguments(self) -> impl Iterator<Item = Value<'m>> {
        // SAFETY: the function and its arguments are live.
        unsafe { linked(LLVMGetFirstParam(self.0.raw()), |argument| LLVMGetNextParam(argument)) }
            .map(Value::new)
    }

    /// The blocks in layout order, the entry first.
    pub fn blocks(self) -> impl Iterator<Item = Block<'m>> {
        // SAFETY: the function and its blocks are live, and no block leaves its function.
        unsafe {
            linked(LLVMGetFirstBasicBlock(self.0.raw()), |block| LLVMGetNextBasicBlock(block))
        }
        .map(Block::new)
    }

    /// An intrinsic's name without its type suffix: `llvm.smax`.
    pub fn intrinsic_name(self) -> Option<String> {
        // SAFETY: the function is live.
        let id = unsafe { LLVMGetIntrinsicID(self.0.raw()) };
        if id == 0 {
            return None;
        }
        // `LLVMIntrinsicGetName` is not allowed on an overloaded intrinsic.
        let name = self.0.name();
        let mut ends = ("llvm.".len()..=name.len())
            .filter(|&end| name.get(end).is_none_or(|&byte| byte == b'.'));
        // SAFETY: `end` is within the name.
        let end =
            ends.find(|&end| unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), end) } == id);
        Some(printable_bytes(&name[..end?]))
    }
}

impl<'m> Block<'m> {
    pub(super) fn new(raw: LLVMBasicBlockRef) -> Self {
        // SAFETY: this only converts the pointer.
        Self(Value::new(unsafe { LLVMBasicBlockAsValue(raw) }))
    }

    pub(super) fn raw(self) -> LLVMBasicBlockRef {
        // SAFETY: the value is a live block.
        unsafe { LLVMValueAsBasicBlock(self.0.raw()) }
    }

    pub fn value(self) -> Value<'m> {
        self.0
    }

    /// The instructions in order. Collect them before moving or erasing any.
    pub fn instructions(self) -> impl Iterator<Item = Inst<'m>> {
        // SAFETY: the block and its instructions are live, and one that has left its
        // block is not asked for its neighbour.
        unsafe {
            linked(LLVMGetFirstInstruction(self.raw()), |inst| {
                assert!(!LLVMGetInstructionParent(inst).is_null(), "walking an erased instruction");
                LLVMGetNextInstruction(inst)
            })
        }
        .map(Inst::new)
    }

    pub fn function(self) -> Function<'m> {
        // SAFETY: the block is live, and no block leaves its function.
        Function(Value::new(unsafe { LLVMGetBasicBlockParent(self.raw()) }))
    }

    pub fn phis(self) -> impl Iterator<Item = Inst<'m>> {
        self.instructions().take_while(|inst| inst.opcode() == Opcode::Phi)
    }

    /// The first instruction that an ordinary one can stand before. The block of a `catchswitch` has none.
    pub fn after_phis(self) -> Option<Inst<'m>> {
        self.instructions().find(|inst| inst.opcode() != Opcode::Phi && !inst.opcode().is_pad())
    }

    /// The source of each edge into the block, in no particular order.
    pub fn predecessors(self) -> impl Iterator<Item = Self> {
        self.0.users().into_iter().filter_map(Inst::block)
    }

    /// The instruction that ends the block. Only a block under construction has none.
    pub fn terminator(self) -> Inst<'m> {
        // SAFETY: the block is live.
        Inst::new(unsafe { LLVMGetBasicBlockTerminator(self.raw()) })
    }
}
