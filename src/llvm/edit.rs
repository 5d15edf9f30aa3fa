//! Changes a module, one checked step at a time.
//!
//! A step that LLVM could not survive is refused. One that only leaves invalid IR, such as a
//! use before its definition, is for the verifier to find.

use std::ptr::null_mut;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sys::core::*;
use super::sys::debuginfo::LLVMInstructionSetDebugLoc;
use super::sys::prelude::LLVMBuilderRef;
use super::{Block, Function, Inst, Module, Opcode, Type, TypeKind, Value, ValueKind};
use crate::error::{Error, Result};

/// Where an instruction goes.
#[derive(Clone, Copy, Debug)]
pub enum Place<'m> {
    /// Just before an instruction, after the debug records that precede it.
    Before(Inst<'m>),
    /// Before an instruction and its debug records, which may then name the new value.
    BeforeRecords(Inst<'m>),
    /// At the end of a block that has no terminator yet.
    End(Block<'m>),
}

pub struct Editor<'m> {
    pub(super) module: &'m Module,
    pub(super) builder: LLVMBuilderRef,
    /// What took the place of each instruction that was replaced.
    replacements: FxHashMap<Value<'m>, Value<'m>>,
    changed: FxHashSet<Function<'m>>,
}

pub(super) fn require(condition: bool, otherwise: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::rules(otherwise)) }
}

impl<'m> Editor<'m> {
    pub fn new(module: &'m Module) -> Self {
        // SAFETY: the context is live, and outlives the builder.
        let builder = unsafe { LLVMCreateBuilderInContext(module.context) };
        Self { module, builder, replacements: FxHashMap::default(), changed: FxHashSet::default() }
    }

    /// The functions that have been changed.
    pub fn changed(&self) -> &FxHashSet<Function<'m>> {
        &self.changed
    }

    /// What stands for a value after the replacements so far.
    pub fn current(&self, mut value: Value<'m>) -> Value<'m> {
        while let Some(&replacement) = self.replacements.get(&value) {
            value = replacement;
        }
        value
    }

    /// Notes that an instruction's function changes, and gives its block.
    pub(super) fn touch(&mut self, inst: Inst<'m>) -> Result<Block<'m>> {
        let block =
            inst.block().ok_or_else(|| Error::rules("the instruction is already erased"))?;
        self.changed.insert(block.function());
        Ok(block)
    }

    /// Points the builder at a place, with no debug location.
    pub(super) fn position(&mut self, place: Place<'m>) -> Result<()> {
        match place {
            Place::Before(inst) | Place::BeforeRecords(inst) => drop(self.touch(inst)?),
            Place::End(block) => drop(self.changed.insert(block.function())),
        }
        // SAFETY: the builder and the place are live, and an instruction there is in a block.
        unsafe {
            match place {
                Place::Before(inst) => LLVMPositionBuilderBefore(self.builder, inst.raw()),
                Place::BeforeRecords(inst) => {
                    LLVMPositionBuilderBeforeInstrAndDbgRecords(self.builder, inst.raw());
                }
                Place::End(block) => LLVMPositionBuilderAtEnd(self.builder, block.raw()),
            }
            LLVMSetCurrentDebugLocation2(self.builder, null_mut());
        }
        Ok(())
    }

    pub fn poison(&self, ty: Type<'m>) -> Value<'m> {
        // SAFETY: the type is live.
        Value::new(unsafe { LLVMGetPoison(ty.raw()) })
    }

    /// Names an instruction that has a result, or a block. LLVM numbers a name that is taken.
    pub fn rename(&mut self, value: Value<'m>, name: &[u8]) {
        let is_local = matches!(value.kind(), ValueKind::Instruction | ValueKind::Block);
        if is_local && value.ty().kind() != TypeKind::Void {
            // SAFETY: the value is live and can have a name, whose length is given.
            unsafe { LLVMSetValueName2(value.raw(), name.as_ptr().cast(), name.len()) }
        }
    }

    pub fn copy_location(&mut self, from: Inst<'m>, to: Inst<'m>) {
        // SAFETY: both are live, and the location may be null.
        unsafe { LLVMInstructionSetDebugLoc(to.raw(), from.debug_location()) }
    }

    /// Sets or removes `!llvm.loop`, as [`Inst::loop_id`] gives it.
    pub fn set_loop_id(&mut self, branch: Inst<'m>, id: Option<Value<'m>>) -> Result<()> {
        self.touch(branch)?;
        // SAFETY: both are live, and the node is checked to be one.
        unsafe {
            let node = id.map_or(null_mut(), |id| LLVMIsAMDNode(id.raw()));
            LLVMSetMetadata(branch.raw(), branch.metadata_kind("llvm.loop"), node);
        }
        Ok(())
    }

    /// Sets one use. Debug records do not follow.
    pub fn set_operand(&mut self, user: Inst<'m>, slot: usize, value: Value<'m>) -> Result<()> {
        self.touch(user)?;
        let old = user.operand(slot).ok_or_else(|| Error::rules("there is no such operand"))?;
        require_substitute(old, value)?;
        // SAFETY: both are live, the slot is in range, and the types agree.
        unsafe { LLVMSetOperand(user.raw(), slot as u32, value.raw()) };
        Ok(())
    }

    /// Redirects one edge, and leaves all phis as they are.
    pub fn set_successor(
        &mut self,
        terminator: Inst<'m>,
        slot: usize,
        to: Block<'m>,
    ) -> Result<()> {
        let from = self.touch(terminator)?;
        require(slot < terminator.successors().len(), "there is no such edge")?;
        require(from.function() == to.function(), "an edge cannot leave its function")?;
        // SAFETY: both are live, and the terminator has this successor.
        unsafe { LLVMSetSuccessor(terminator.raw(), slot as u32, to.raw()) };
        Ok(())
    }

    /// Gives all uses of an instruction, debug records included, to a value, and erases it.
    pub fn replace(&mut self, old: Inst<'m>, new: Value<'m>) -> Result<()> {
        self.touch(old)?;
        require_substitute(old.value(), new)?;
        require(old.value() != new, "an instruction cannot replace itself")?;
        // SAFETY: both are live, differ and have one type.
        unsafe { LLVMReplaceAllUsesWith(old.raw(), new.raw()) };
        self.replacements.insert(old.value(), new);
        self.erase(old)
    }

    /// Takes an instruction out. Any use that is left, or debug record, gets poison.
    pub fn erase(&mut self, inst: Inst<'m>) -> Result<()> {
        self.touch(inst)?;
        let ty = inst.value().ty();
        // SAFETY: the instruction is live and in a block. It stays allocated, so that its
        // handles stay live, but lets go of its operands, so that it is nobody's user.
        unsafe {
            if ty.kind() != TypeKind::Void {
                LLVMReplaceAllUsesWith(inst.raw(), self.poison(ty).raw());
            }
            for (slot, operand) in (0..).zip(inst.operands()) {
                match operand.kind() {
                    ValueKind::Metadata => {}
                    ValueKind::Block => LLVMSetOperand(inst.raw(), slot, null_mut()),
                    _ => LLVMSetOperand(inst.raw(), slot, self.poison(operand.ty()).raw()),
                }
            }
            LLVMInstructionRemoveFromParent(inst.raw());
        }
        self.module.erased.borrow_mut().push(inst.raw());
        Ok(())
    }

    /// Copies an instruction with its operands, flags, metadata and debug location.
    pub fn clone_to(&mut self, inst: Inst<'m>, place: Place<'m>, name: &[u8]) -> Result<Inst<'m>> {
        require(inst.block().is_some(), "the instruction is already erased")?;
        self.position(place)?;
        // SAFETY: the instruction is live.
        let copy = Inst::new(unsafe { LLVMInstructionClone(inst.raw()) });
        self.insert(copy, name);
        Ok(copy)
    }

    /// Moves an instruction with its name and debug location. Debug records stay behind.
    pub fn move_to(&mut self, inst: Inst<'m>, place: Place<'m>) -> Result<()> {
        if matches!(place, Place::Before(next) | Place::BeforeRecords(next) if next == inst) {
            return Ok(());
        }
        self.touch(inst)?;
        self.position(place)?;
        // SAFETY: the instruction is in a block, and is not the builder's place.
        unsafe { LLVMInstructionRemoveFromParent(inst.raw()) };
        self.insert(inst, &inst.value().name());
        Ok(())
    }

    /// Inserts an instruction that is in no block, where the builder was just positioned.
    fn insert(&mut self, inst: Inst<'m>, name: &[u8]) {
        // SAFETY: both are live, and the builder has a place.
        unsafe {
            LLVMSetCurrentDebugLocation2(self.builder, inst.debug_location());
            LLVMInsertIntoBuilder(self.builder, inst.raw());
        }
        self.rename(inst.value(), name);
    }

    /// A phi with no inputs yet.
    pub fn add_phi(&mut self, place: Place<'m>, ty: Type<'m>, name: &[u8]) -> Result<Inst<'m>> {
        let has_phis =
            !matches!(ty.kind(), TypeKind::Void | TypeKind::Token) && !ty.is_token_like();
        require(has_phis, "no phi can have this type")?;
        // A phi after a debug record is invalid.
        self.position(if let Place::Before(inst) = place {
            Place::BeforeRecords(inst)
        } else {
            place
        })?;
        // SAFETY: the builder has a place, and the type is live.
        let phi = Inst::new(unsafe { LLVMBuildPhi(self.builder, ty.raw(), c"".as_ptr()) });
        self.rename(phi.value(), name);
        Ok(phi)
    }

    pub fn add_incoming(&mut self, phi: Inst<'m>, value: Value<'m>, from: Block<'m>) -> Result<()> {
        self.touch(phi)?;
        require(phi.opcode() == Opcode::Phi, "only a phi has inputs")?;
        require_substitute(phi.value(), value)?;
        // SAFETY: all are live, the instruction is a phi, and the types agree.
        unsafe { LLVMAddIncoming(phi.raw(), &mut value.raw(), &mut from.raw(), 1) };
        Ok(())
    }

    /// Gives a phi other inputs. LLVM cannot change a phi's blocks, so a new one takes its
    /// place, name, flags and metadata; [`Self::current`] leads from the old to the new.
    pub fn rebuild_phi(
        &mut self,
        phi: Inst<'m>,
        inputs: &[(Value<'m>, Block<'m>)],
    ) -> Result<Inst<'m>> {
        require(phi.opcode() == Opcode::Phi, "only a phi has inputs")?;
        let rebuilt = self.add_phi(Place::Before(phi), phi.value().ty(), b"")?;
        for &(value, from) in inputs {
            self.add_incoming(rebuilt, value, from)?;
        }
        // SAFETY: both are live phis of one type.
        unsafe {
            if LLVMCanValueUseFastMathFlags(phi.raw()) != 0 {
                LLVMSetFastMathFlags(rebuilt.raw(), LLVMGetFastMathFlags(phi.raw()));
            }
        }
        self.succeed(phi, rebuilt)?;
        Ok(rebuilt)
    }

    /// Replaces an instruction by a new one, which inherits its name, location and metadata.
    pub(super) fn succeed(&mut self, old: Inst<'m>, heir: Inst<'m>) -> Result<()> {
        self.copy_location(old, heir);
        for (kind, node) in old.metadata() {
            // SAFETY: the instruction and the node are live.
            unsafe { LLVMSetMetadata(heir.raw(), kind, node.raw()) }
        }
        self.replace(old, heir.value())?;
        self.rename(heir.value(), &old.value().name());
        Ok(())
    }

    /// An empty block, laid out after another.
    pub fn add_block(&mut self, after: Block<'m>, name: &[u8]) -> Block<'m> {
        let function = after.function();
        self.changed.insert(function);
        // SAFETY: the context, the function and its block are live.
        let block = Block::new(unsafe {
            let block =
                LLVMAppendBasicBlockInContext(self.module.context, function.0.raw(), c"".as_ptr());
            LLVMMoveBasicBlockAfter(block, after.raw());
            block
        });
        self.rename(block.value(), name);
        block
    }

    /// An unconditional branch.
    pub fn add_branch(&mut self, place: Place<'m>, to: Block<'m>) -> Result<Inst<'m>> {
        self.position(place)?;
        // SAFETY: the builder has a place, and the block is live.
        Ok(Inst::new(unsafe { LLVMBuildBr(self.builder, to.raw()) }))
    }

    /// What a cast, binary operation, comparison or select gives on other operands, if they
    /// are constants that LLVM can fold. Where a flag would give poison, the plain result stands.
    pub fn fold(&mut self, inst: Inst<'m>, operands: &[Value<'m>]) -> Option<Value<'m>> {
        let fits = |(old, new): (Value<'m>, &Value<'m>)| new.is_constant() && old.ty() == new.ty();
        if operands.len() != inst.operands().len() || !inst.operands().zip(operands).all(fits) {
            return None;
        }
        // LLVM's folder keeps denormal numbers, whatever the function does with them.
        if inst.opcode().may_flush_denormals() && inst.block()?.function().may_flush_denormals() {
            return None;
        }
        let (builder, raw, name) = (self.builder, inst.raw(), c"".as_ptr());
        let operand = |slot: usize| operands[slot].raw();
        // SAFETY: the operands are live and as many, and of the types, as the opcode takes.
        // What does not fold is an instruction in no block, which nothing else knows of.
        unsafe {
            LLVMClearInsertionPosition(builder);
            let opcode = LLVMGetInstructionOpcode(raw);
            let result = match inst.opcode() {
                Opcode::ICmp => {
                    LLVMBuildICmp(builder, LLVMGetICmpPredicate(raw), operand(0), operand(1), name)
                }
                Opcode::FCmp => {
                    LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(raw), operand(0), operand(1), name)
                }
                Opcode::Select => {
                    LLVMBuildSelect(builder, operand(0), operand(1), operand(2), name)
                }
                other if other.is_binary() => {
                    LLVMBuildBinOp(builder, opcode, operand(0), operand(1), name)
                }
                other if other.is_cast() => {
                    LLVMBuildCast(builder, opcode, operand(0), LLVMTypeOf(raw), name)
                }
                _ => return None,
            };
            if LLVMIsConstant(result) == 0 {
                LLVMDeleteInstruction(result);
                return None;
            }
            Some(Value::new(result))
        }
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        // SAFETY: the builder is ours.
        unsafe { LLVMDisposeBuilder(self.builder) }
    }
}

fn require_substitute<'m>(old: Value<'m>, new: Value<'m>) -> Result<()> {
    require(old.ty() == new.ty(), "a value cannot stand for one of another type")?;
    require(new.as_inst().is_none_or(|inst| inst.block().is_some()), "the value is already erased")
}
