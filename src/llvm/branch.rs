//! What moving a loop's exit test needs: conditions, users and branch metadata.

use super::edit::require;
use super::sys::core::*;
use super::{Block, Editor, Inst, Opcode, Place, Value, linked};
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
}
