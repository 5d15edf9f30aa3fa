//! What moving a loop's exit test needs: conditions, users, branch metadata and wrap flags.

use super::edit::require;
use super::inst::{node_operands, node_text};
use super::sys::LLVMAttributeReturnIndex;
use super::sys::core::*;
use super::{Attribute, Block, Editor, Inst, Opcode, Place, Value, linked};
use crate::error::Result;

impl<'m> Value<'m> {
    /// The instruction of each use, in no particular order. Only for instructions and blocks.
    pub fn users(self) -> impl Iterator<Item = Inst<'m>> {
        // SAFETY: the value is live, and so are its uses while the caller makes no edit.
        let first = unsafe { LLVMGetFirstUse(self.raw()) };
        // SAFETY: as above.
        let uses = linked(first, |used| unsafe { LLVMGetNextUse(used) });
        // SAFETY: as above.
        let users: Vec<_> = uses.map(|used| Value::new(unsafe { LLVMGetUser(used) })).collect();
        users.into_iter().filter_map(Value::as_inst)
    }
}

impl<'m> Inst<'m> {
    /// What a conditional branch tests.
    pub fn condition(self) -> Option<Value<'m>> {
        (self.opcode() == Opcode::Br && self.successors().len() == 2).then(|| self.operand(0))?
    }
}

impl<'m> Editor<'m> {
    pub fn boolean(&self, value: bool) -> Value<'m> {
        // SAFETY: the context is live.
        Value::new(unsafe {
            LLVMConstInt(LLVMInt1TypeInContext(self.module.context), value.into(), 0)
        })
    }

    /// Replaces a terminator with a branch to `[on_true, on_false]`, and leaves all phis alone.
    pub fn make_conditional(
        &mut self,
        terminator: Inst<'m>,
        condition: Value<'m>,
        [on_true, on_false]: [Block<'m>; 2],
    ) -> Result<()> {
        require(condition.ty().integer_width() == Some(1), "a condition must be an i1")?;
        self.position(Place::Before(terminator))?;
        // SAFETY: the builder has a place, and the condition and the blocks are live.
        let branch = Inst::new(unsafe {
            LLVMBuildCondBr(self.builder, condition.raw(), on_true.raw(), on_false.raw())
        });
        self.copy_location(terminator, branch);
        self.erase(terminator)
    }

    /// Empties the properties of a branch's `!llvm.loop` that have this name.
    pub fn drop_loop_property(&mut self, branch: Inst<'m>, name: &str) -> Result<()> {
        self.touch(branch)?;
        let Some(id) = branch.loop_id() else { return Ok(()) };
        for (slot, property) in (0..).zip(node_operands(id)) {
            let first = property.and_then(|property| *node_operands(property).first()?);
            if first.is_some_and(|first| node_text(first) == name.as_bytes()) {
                // SAFETY: the node is live and has this slot.
                unsafe {
                    let empty = LLVMMDNodeInContext2(self.module.context, std::ptr::null_mut(), 0);
                    LLVMReplaceMDNodeOperandWith(id.raw(), slot, empty);
                }
            }
        }
        Ok(())
    }

    /// Gives each instruction the other's metadata of one kind.
    pub fn exchange_metadata(&mut self, one: Inst<'m>, other: Inst<'m>, kind: &str) -> Result<()> {
        self.touch(one)?;
        self.touch(other)?;
        let kind = one.metadata_kind(kind);
        // SAFETY: both are live, and a node may be null.
        unsafe {
            let nodes = [one, other].map(|inst| LLVMGetMetadata(inst.raw(), kind));
            LLVMSetMetadata(one.raw(), kind, nodes[1]);
            LLVMSetMetadata(other.raw(), kind, nodes[0]);
        }
        Ok(())
    }

    /// Lets a call take and give poison without undefined behaviour.
    pub fn drop_noundef(&mut self, call: Inst<'m>) -> Result<()> {
        require(call.opcode() == Opcode::Call, "only a call has attributes")?;
        self.touch(call)?;
        let noundef = Attribute::named("noundef").0;
        // SAFETY: the instruction is a live call. Index 0 is its result, and the rest its arguments.
        unsafe {
            for index in 0..=LLVMGetNumArgOperands(call.raw()) {
                LLVMRemoveCallSiteEnumAttribute(call.raw(), index, noundef);
            }
            LLVMSetMetadata(call.raw(), call.metadata_kind("noundef"), std::ptr::null_mut());
        }
        Ok(())
    }

    /// Clears `nsw`, `nuw`, `disjoint` and `samesign` from arithmetic or a comparison, and the
    /// `range` of a call.
    pub fn drop_wrap_flags(&mut self, inst: Inst<'m>) -> Result<()> {
        self.touch(inst)?;
        // SAFETY: the instruction is live, and each flag is one that its opcode has.
        unsafe {
            match inst.opcode() {
                Opcode::Add | Opcode::Sub | Opcode::Mul | Opcode::Shl => {
                    LLVMSetNSW(inst.raw(), 0);
                    LLVMSetNUW(inst.raw(), 0);
                }
                Opcode::Or => LLVMSetIsDisjoint(inst.raw(), 0),
                Opcode::ICmp => LLVMSetICmpSameSign(inst.raw(), 0),
                Opcode::Call => {
                    let range = Attribute::named("range").0;
                    LLVMRemoveCallSiteEnumAttribute(inst.raw(), LLVMAttributeReturnIndex, range);
                    LLVMSetMetadata(inst.raw(), inst.metadata_kind("range"), std::ptr::null_mut());
                }
                _ => {}
            }
        }
        Ok(())
    }
}
