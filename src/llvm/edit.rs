//! Changes a module, one checked step at a time.
//!
//! A step that LLVM could not survive is refused. One that only leaves invalid IR, such as a
//! use before its definition, is for the verifier to find. A new instruction starts in no block.

use std::ptr::null_mut;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sys::LLVMAttributeFunctionIndex;
use super::sys::core::*;
use super::sys::debuginfo::LLVMInstructionSetDebugLoc;
use super::sys::prelude::{LLVMBuilderRef, LLVMValueRef};
use super::template::Templates;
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
    pub(super) templates: Templates<'m>,
    /// What took the place of each instruction that had to be built anew.
    successors: FxHashMap<Value<'m>, Value<'m>>,
    /// Every instruction that has been in no block. Those that still are go with the editor.
    loose: Vec<Inst<'m>>,
    changed: FxHashSet<Function<'m>>,
    pub(super) has_dropped_purity: bool,
}

pub fn require(condition: bool, otherwise: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::rules(otherwise)) }
}

impl<'m> Editor<'m> {
    pub fn new(module: &'m Module) -> Self {
        // SAFETY: the context is live, and outlives the builder.
        let builder = unsafe { LLVMCreateBuilderInContext(module.context) };
        let (templates, successors, loose, changed) = Default::default();
        Self { module, builder, templates, successors, loose, changed, has_dropped_purity: false }
    }

    /// The functions that have been changed.
    pub fn changed(&self) -> &FxHashSet<Function<'m>> {
        &self.changed
    }

    /// What stands for a value, once instructions have been built anew.
    pub fn current(&self, mut value: Value<'m>) -> Value<'m> {
        while let Some(&successor) = self.successors.get(&value) {
            value = successor;
        }
        value
    }

    /// Notes that an instruction's function changes.
    pub(super) fn touch(&mut self, inst: Inst<'m>) {
        self.changed.extend(inst.block().map(Block::function));
    }

    /// Takes charge of an instruction that is in no block.
    pub(super) fn adopt(&mut self, raw: LLVMValueRef) -> Inst<'m> {
        self.loose.push(Inst::new(raw));
        Inst::new(raw)
    }

    /// Points the builder at a place, with no debug location.
    pub(super) fn position(&mut self, place: Place<'m>) -> Result<()> {
        let block = match place {
            Place::Before(inst) | Place::BeforeRecords(inst) => inst.block(),
            Place::End(block) => Some(block),
        };
        self.changed
            .insert(block.ok_or_else(|| Error::rules("the place is in no block"))?.function());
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

    /// Poison of a value's type.
    pub fn poison(&self, like: Value<'m>) -> Result<Value<'m>> {
        require_ordinary(like.ty())?;
        // SAFETY: the type is live.
        Ok(Value::new(unsafe { LLVMGetPoison(like.ty().raw()) }))
    }

    /// An integer from its words, lowest first, cut or zero-extended to the width.
    pub fn integer(&self, width: u32, words: &[u64]) -> Result<Value<'m>> {
        const LLVMS_WIDEST: u32 = 1 << 23;
        require((1..=LLVMS_WIDEST).contains(&width), "no integer has this width")?;
        let words = if words.is_empty() { &[0] } else { words };
        // SAFETY: the context is live, the width is in range, and the words' count is given.
        Ok(Value::new(unsafe {
            let ty = LLVMIntTypeInContext(self.module.context, width);
            LLVMConstIntOfArbitraryPrecision(ty, words.len() as u32, words.as_ptr())
        }))
    }

    /// Names an instruction that has a result, or a block. LLVM numbers a name that is taken.
    pub fn rename(&mut self, value: Value<'m>, name: &[u8]) {
        let is_local = matches!(value.kind(), ValueKind::Instruction | ValueKind::Block);
        if is_local && value.ty().kind() != TypeKind::Void && !name.contains(&0) {
            // SAFETY: the value is live and can have a name, whose length is given.
            unsafe { LLVMSetValueName2(value.raw(), name.as_ptr().cast(), name.len()) }
        }
    }

    pub fn copy_location(&mut self, from: Inst<'m>, to: Inst<'m>) {
        // SAFETY: both are live, and the location may be null.
        unsafe { LLVMInstructionSetDebugLoc(to.raw(), from.debug_location()) }
    }

    /// The same, unless it has one.
    pub fn default_location(&mut self, from: Inst<'m>, to: Inst<'m>) {
        if to.debug_location().is_null() {
            self.copy_location(from, to);
        }
    }

    /// Sets or removes one kind of metadata, as [`Inst::metadata_named`] gives it.
    pub fn set_metadata(&mut self, inst: Inst<'m>, kind: &str, node: Option<Value<'m>>) {
        if inst.metadata_named(kind) != node {
            self.touch(inst);
            // SAFETY: both are live, and the node is checked to be one.
            unsafe {
                let node = node.map_or(null_mut(), |node| LLVMIsAMDNode(node.raw()));
                LLVMSetMetadata(inst.raw(), inst.metadata_kind(kind), node);
            }
        }
    }

    /// Sets a string attribute of a function, and tells whether that changes it.
    pub fn set_attribute(&mut self, function: Value<'m>, key: &str, value: &str) -> Result<bool> {
        let defined = function.as_function().filter(|it| it.is_defined());
        let function = defined.ok_or_else(|| Error::rules("only a defined function gets one"))?;
        require(!key.is_empty() && !value.is_empty(), "the key and the value must not be empty")?;
        if function.string_attribute(key) == value.as_bytes() {
            return Ok(false);
        }
        self.changed.insert(function);
        // SAFETY: the function is live, and each length is given.
        unsafe {
            let attribute = LLVMCreateStringAttribute(
                self.module.context,
                key.as_ptr().cast(),
                key.len() as u32,
                value.as_ptr().cast(),
                value.len() as u32,
            );
            LLVMAddAttributeAtIndex(function.0.raw(), LLVMAttributeFunctionIndex, attribute);
        }
        Ok(true)
    }

    /// Sets one use. Debug records do not follow, and neither do phis where it is a block's.
    pub fn set_operand(&mut self, user: Inst<'m>, slot: usize, value: Value<'m>) -> Result<()> {
        let old = user.operand(slot).ok_or_else(|| Error::rules("there is no such operand"))?;
        if old != value {
            old.require_type_of(value)?;
            require(user.opcode() != Opcode::LandingPad, "a landingpad's clauses cannot change")?;
            self.touch(user);
            // SAFETY: both are live, the slot is in range, and the types agree.
            unsafe { LLVMSetOperand(user.raw(), slot as u32, value.raw()) };
        }
        Ok(())
    }

    /// Redirects one edge, and leaves all phis as they are.
    pub fn set_successor(
        &mut self,
        terminator: Inst<'m>,
        slot: usize,
        to: Block<'m>,
    ) -> Result<()> {
        require(slot < terminator.successors().len(), "there is no such edge")?;
        let is_direct = !matches!(terminator.opcode(), Opcode::IndirectBr | Opcode::CallBr);
        require(is_direct, "an edge of an indirectbr or a callbr cannot change")?;
        require(
            terminator.value().home() == Some(to.function()),
            "an edge cannot leave its function",
        )?;
        if terminator.successor(slot) != Some(to) {
            self.touch(terminator);
        }
        // SAFETY: both are live, and the terminator has this successor.
        unsafe { LLVMSetSuccessor(terminator.raw(), slot as u32, to.raw()) };
        Ok(())
    }

    /// Gives all uses of an instruction or an argument, debug records included, to a value.
    pub fn replace_uses(&mut self, old: Value<'m>, new: Value<'m>) -> Result<()> {
        if old == new {
            return Ok(());
        }
        let is_local = matches!(old.kind(), ValueKind::Instruction | ValueKind::Argument);
        require(is_local, "only an instruction or an argument can be replaced")?;
        require_ordinary(old.ty())?;
        old.require_type_of(new)?;
        self.changed.extend(old.home().filter(|_| old.is_used()));
        // SAFETY: both are live, differ and have one type.
        unsafe { LLVMReplaceAllUsesWith(old.raw(), new.raw()) };
        Ok(())
    }

    /// Takes an instruction out of its block. Its debug records stay behind.
    pub fn detach(&mut self, inst: Inst<'m>) {
        if inst.block().is_some() {
            self.touch(inst);
            // SAFETY: the instruction is live and in a block.
            unsafe { LLVMInstructionRemoveFromParent(inst.raw()) };
            self.loose.push(inst);
        }
    }

    /// Takes an instruction out for good. Any use that is left, or debug record, gets poison.
    pub fn erase(&mut self, inst: Inst<'m>) {
        let raw = inst.raw();
        // SAFETY: the instruction is live. It stays allocated, so that its handles stay live,
        // but lets go of its operands, so that it is nobody's user.
        unsafe {
            if inst.value().ty().kind() != TypeKind::Void {
                LLVMReplaceAllUsesWith(raw, LLVMGetPoison(LLVMTypeOf(raw)));
            }
            for slot in 0..inst.operands().len() as u32 {
                match Value::optional(LLVMGetOperand(raw, slot)).map(|it| (it.kind(), it.ty())) {
                    None | Some((ValueKind::Metadata, _)) => {}
                    Some((ValueKind::Block, _)) => LLVMSetOperand(raw, slot, null_mut()),
                    Some((_, ty)) => LLVMSetOperand(raw, slot, LLVMGetPoison(ty.raw())),
                }
            }
        }
        self.detach(inst);
    }

    /// Copies an instruction with its operands, flags, metadata and debug location. A phi's copy is bare.
    pub fn duplicate(&mut self, inst: Inst<'m>) -> Result<Inst<'m>> {
        if inst.is_phi() {
            return self.new_phi(inst.value());
        }
        // SAFETY: the instruction is live.
        Ok(self.adopt(unsafe { LLVMInstructionClone(inst.raw()) }))
    }

    /// Puts an instruction that is in no block into one, with its name and debug location.
    pub fn insert(&mut self, inst: Inst<'m>, place: Place<'m>) -> Result<()> {
        require(inst.block().is_none(), "the instruction has a place already")?;
        self.position(place)?;
        let name = inst.value().name();
        // SAFETY: both are live, the builder has a place, and the instruction has none.
        unsafe {
            LLVMSetCurrentDebugLocation2(self.builder, inst.debug_location());
            LLVMInsertIntoBuilder(self.builder, inst.raw());
        }
        if !name.is_empty() {
            self.rename(inst.value(), &name);
        }
        Ok(())
    }

    /// Ends a block with a terminator that is in none, in place of its own. It gets the old one's
    /// location and `!llvm.loop`, where it has none.
    pub fn end_with(&mut self, block: Block<'m>, new: Inst<'m>) -> Result<()> {
        require(new.opcode().is_terminator(), "a block must end in a terminator")?;
        let old = block.terminator();
        self.set_metadata(new, "llvm.loop", new.loop_id().or(old.loop_id()));
        self.default_location(old, new);
        self.insert(new, Place::Before(old)).map(|()| self.detach(old))
    }

    /// A phi with no inputs, and with a value's type and debug location.
    pub fn new_phi(&mut self, like: Value<'m>) -> Result<Inst<'m>> {
        require_ordinary(like.ty())?;
        // SAFETY: the builder and the type are live. With no place, the phi is in no block.
        let phi = self.adopt(unsafe {
            LLVMClearInsertionPosition(self.builder);
            LLVMSetCurrentDebugLocation2(self.builder, null_mut());
            LLVMBuildPhi(self.builder, like.ty().raw(), c"".as_ptr())
        });
        like.as_inst().into_iter().for_each(|like| self.copy_location(like, phi));
        Ok(phi)
    }

    /// Gives a phi these inputs and no others. LLVM cannot change a phi's blocks, so a new one may
    /// take its place, name, flags and metadata; [`Self::current`] leads from the old to the new.
    pub fn set_inputs(&mut self, phi: Inst<'m>, inputs: &[(Value<'m>, Block<'m>)]) -> Result<()> {
        require(phi.opcode() == Opcode::Phi, "only a phi has inputs")?;
        inputs.iter().try_for_each(|&(value, _)| phi.value().require_type_of(value))?;
        if phi.incoming_blocks().eq(inputs.iter().map(|&(_, from)| from)) {
            return (0..).zip(inputs).try_for_each(|(slot, it)| self.set_operand(phi, slot, it.0));
        }
        let is_empty = phi.operands().len() == 0;
        let target = if is_empty { phi } else { self.new_phi(phi.value())? };
        for &(value, from) in inputs {
            // SAFETY: all are live, the instruction is a phi, and the types agree.
            unsafe { LLVMAddIncoming(target.raw(), &mut value.raw(), &mut from.raw(), 1) };
        }
        if is_empty { Ok(()) } else { self.succeed(phi, target, phi.flags()) }
    }

    /// Puts a new instruction in the place of one that does the same. It inherits the name, the
    /// location, the metadata and these fast-math flags.
    pub(super) fn succeed(&mut self, old: Inst<'m>, heir: Inst<'m>, flags: u32) -> Result<()> {
        self.copy_location(old, heir);
        // SAFETY: the instructions and the nodes are live, and only a fit one gets flags.
        unsafe {
            old.metadata()
                .iter()
                .for_each(|(kind, node)| LLVMSetMetadata(heir.raw(), *kind, node.raw()));
            if LLVMCanValueUseFastMathFlags(heir.raw()) != 0 {
                LLVMSetFastMathFlags(heir.raw(), flags & super::sys::LLVMFastMathAll);
            }
        }
        let is_phi = old.opcode() == Opcode::Phi;
        self.insert(heir, if is_phi { Place::BeforeRecords(old) } else { Place::Before(old) })?;
        self.replace_uses(old.value(), heir.value())?;
        self.successors.insert(old.value(), heir.value());
        self.erase(old);
        self.rename(heir.value(), &old.value().name());
        Ok(())
    }

    /// A block that is laid out after another, and holds only `unreachable`.
    pub fn add_block(&mut self, after: Block<'m>) -> Result<Block<'m>> {
        let stop = self.code("unreachable", &[])?;
        // SAFETY: the context, the function and its block are live.
        let block = Block::new(unsafe {
            let function = after.function().0.raw();
            let block = LLVMAppendBasicBlockInContext(self.module.context, function, c"".as_ptr());
            LLVMMoveBasicBlockAfter(block, after.raw());
            block
        });
        self.copy_location(after.terminator(), stop);
        self.insert(stop, Place::End(block)).map(|()| block)
    }

    /// Ends a block with a branch, and gives its old terminator. The phis stay as they are.
    pub fn branch(&mut self, block: Block<'m>, to: Block<'m>) -> Result<Inst<'m>> {
        let (old, branch) = (block.terminator(), self.code("br label %0", &[to.value()])?);
        self.end_with(block, branch)?;
        self.set_metadata(branch, "llvm.loop", None);
        Ok(old)
    }

    /// Verifies the whole module, or just the functions that have been changed.
    pub fn verify(&self, is_whole: bool) -> Result<(), String> {
        if !self.changed.is_empty() {
            self.module.is_verified.set(false);
        }
        if !is_whole && self.changed.iter().all(|it| it.is_valid()) {
            Ok(())
        } else {
            self.module.verify()
        }
    }

    /// The first invalid function, and those of its instructions that the verifier's first
    /// complaint names. It marks them all with metadata that the complaint then shows, so the
    /// module is fit only to be dropped.
    pub fn implicated(&mut self) -> (Option<Function<'m>>, Vec<Value<'m>>) {
        const MARK: &str = "loopdl.suspect.";
        // SAFETY: the context is live.
        let empty = Value::new(unsafe {
            let context = self.module.context;
            LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, null_mut(), 0))
        });
        let broken = self.module.functions().find(|it| self.changed.contains(it) && !it.is_valid());
        let blocks = broken.into_iter().flat_map(Function::blocks);
        let insts: Vec<_> = blocks.flat_map(Block::instructions).collect();
        for (place, &inst) in insts.iter().enumerate() {
            self.set_metadata(inst, &format!("{MARK}{place}"), Some(empty));
        }
        let complaint = self.module.verify().err().unwrap_or_default();
        let places = complaint.split(MARK).skip(1).filter_map(|it| it.split(' ').next());
        let named = places.filter_map(|place| insts.get(place.parse::<usize>().ok()?));
        (broken, named.map(|inst| inst.value()).collect())
    }

    /// What a cast, binary operation, comparison or select gives on other operands, if they
    /// are constants that LLVM can fold. Where a flag would give poison, the plain result stands.
    /// It keeps denormal numbers, whatever the function does with them.
    pub fn fold(&mut self, inst: Inst<'m>, operands: &[Value<'m>]) -> Option<Value<'m>> {
        let fits = |(old, new): (Value<'m>, &Value<'m>)| new.is_constant() && old.ty() == new.ty();
        if operands.len() != inst.operands().len() || !inst.operands().zip(operands).all(fits) {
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
        let loose: FxHashSet<_> = self.loose.drain(..).filter(|it| it.block().is_none()).collect();
        loose.iter().for_each(|&inst| self.erase(inst));
        self.module.erased.borrow_mut().extend(loose.into_iter().map(Inst::raw));
        // SAFETY: the builder is ours.
        unsafe { LLVMDisposeBuilder(self.builder) }
    }
}

impl Value<'_> {
    /// Refuses a value of another type in this one's place.
    pub fn require_type_of(self, new: Self) -> Result<()> {
        if self.ty() == new.ty() {
            return Ok(());
        }
        let [wanted, found] = [self, new].map(|value| value.ty().print());
        Err(Error::rules(format!("a value of type {found} cannot stand for one of type {wanted}")))
    }
}

fn require_ordinary(ty: Type<'_>) -> Result<()> {
    if ty.is_ordinary() {
        return Ok(());
    }
    Err(Error::rules(format!("a value of type {} cannot be passed on or replaced", ty.print())))
}
