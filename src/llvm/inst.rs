//! Reads instructions.

use super::sys::core::*;
use super::sys::debuginfo::*;
use super::sys::prelude::{LLVMMetadataRef, LLVMValueRef};
use super::sys::{self, LLVMAtomicOrdering};
use super::{Block, Opcode, Type, TypeKind, Value, borrow_bytes};
use crate::text::printable_bytes;

/// The words for the bits of [`Inst::flags`], lowest first.
#[rustfmt::skip]
pub const FLAGS: [&str; 18] = [
    "reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn", // as in `LLVMFastMathFlags`
    "nsw", "nuw", "exact", "disjoint", "nneg", "samesign", "inbounds", "nusw", "volatile",
    "atomic", "swifterror",
];
const NSW: u32 = 1 << 7;
const NUW: u32 = 1 << 8;
const EXACT: u32 = 1 << 9;
const DISJOINT: u32 = 1 << 10;
const NNEG: u32 = 1 << 11;
const SAMESIGN: u32 = 1 << 12;
const INBOUNDS: u32 = 1 << 13;
const NUSW: u32 = 1 << 14;
const VOLATILE: u32 = 1 << 15;
const ATOMIC: u32 = 1 << 16;
const SWIFTERROR: u32 = 1 << 17;

const INTEGER_PREDICATES: [&str; 10] =
    ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
const FLOAT_PREDICATES: [&str; 16] = [
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult",
    "ule", "une", "true",
];

/// An instruction. It carries its opcode, which guards the calls that need a certain one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inst<'m> {
    value: Value<'m>,
    opcode: Opcode,
}

impl<'m> Value<'m> {
    pub fn as_inst(self) -> Option<Inst<'m>> {
        // SAFETY: the value is live.
        (!unsafe { LLVMIsAInstruction(self.raw()) }.is_null()).then(|| Inst::new(self.raw()))
    }
}

impl<'m> Inst<'m> {
    /// `raw` must be an instruction.
    #[inline]
    pub(super) fn new(raw: LLVMValueRef) -> Self {
        let value = Value::new(raw);
        // SAFETY: the value is a live instruction.
        Self { value, opcode: Opcode::from_raw(unsafe { LLVMGetInstructionOpcode(raw) }) }
    }

    pub(super) fn raw(self) -> LLVMValueRef {
        self.value.raw()
    }

    pub fn value(self) -> Value<'m> {
        self.value
    }

    pub fn opcode(self) -> Opcode {
        self.opcode
    }

    /// The operands by LLVM's slot. A conditional branch's operand 1 is its *false* target.
    pub fn operands(self) -> impl ExactSizeIterator<Item = Value<'m>> + Clone {
        // SAFETY: the instruction is live.
        let count = unsafe { LLVMGetNumOperands(self.raw()) } as u32;
        // SAFETY: the slot is in range, since nothing here takes operands away.
        (0..count).map(move |slot| Value::new(unsafe { LLVMGetOperand(self.raw(), slot) }))
    }

    pub fn operand(self, slot: usize) -> Option<Value<'m>> {
        // SAFETY: the instruction is live, and the slot is in range.
        (slot < self.operands().len())
            .then(|| Value::new(unsafe { LLVMGetOperand(self.raw(), slot as u32) }))
    }

    /// The block that holds the instruction, unless it has been erased.
    pub fn block(self) -> Option<Block<'m>> {
        // SAFETY: the instruction is live.
        let block = unsafe { LLVMGetInstructionParent(self.raw()) };
        (!block.is_null()).then(|| Block::new(block))
    }

    pub fn is_phi(self) -> bool {
        self.opcode == Opcode::Phi
    }

    pub fn is_terminator(self) -> bool {
        self.opcode.is_terminator()
    }

    /// The instruction after it in its block.
    fn next(self) -> Option<Self> {
        // SAFETY: the instruction is live and in a block.
        Value::optional(self.block().map(|_| unsafe { LLVMGetNextInstruction(self.raw()) })?)?
            .as_inst()
    }

    /// The first instruction after it that an ordinary one can stand before.
    pub fn after(self) -> Option<Self> {
        if self.is_phi() { self.block()?.after_phis() } else { self.next() }
    }

    /// The instruction before it in its block.
    pub fn previous(self) -> Option<Self> {
        // SAFETY: the instruction is live and in a block.
        Value::optional(self.block().map(|_| unsafe { LLVMGetPreviousInstruction(self.raw()) })?)?
            .as_inst()
    }

    /// A phi's inputs, slot by slot. Other instructions have none.
    pub fn inputs(self) -> impl Iterator<Item = (Value<'m>, Block<'m>)> {
        self.operands().zip(self.incoming_blocks())
    }

    /// The blocks that a phi's operands come from, slot by slot. Other instructions have none.
    pub fn incoming_blocks(self) -> impl ExactSizeIterator<Item = Block<'m>> + Clone {
        let count = if self.opcode == Opcode::Phi { self.operands().len() as u32 } else { 0 };
        // SAFETY: the instruction is a live phi, and the slot is in range.
        (0..count).map(move |slot| Block::new(unsafe { LLVMGetIncomingBlock(self.raw(), slot) }))
    }

    /// A terminator's targets, the true one or the default first. Other instructions have none.
    pub fn successors(self) -> impl ExactSizeIterator<Item = Block<'m>> + Clone {
        let is_terminator = self.opcode.is_terminator();
        // SAFETY: the instruction is a live terminator.
        let count = if is_terminator { unsafe { LLVMGetNumSuccessors(self.raw()) } } else { 0 };
        // SAFETY: as above, and the slot is in range.
        (0..count).map(move |slot| Block::new(unsafe { LLVMGetSuccessor(self.raw(), slot) }))
    }

    pub fn successor(self, slot: usize) -> Option<Block<'m>> {
        // SAFETY: the instruction is a live terminator, and the slot is in range.
        (slot < self.successors().len())
            .then(|| Block::new(unsafe { LLVMGetSuccessor(self.raw(), slot as u32) }))
    }

    /// A switch's constants, for successors 1 and up. They are not operands.
    pub fn switch_cases(self) -> impl Iterator<Item = Value<'m>> {
        let count = if self.opcode == Opcode::Switch { self.successors().len() as u32 } else { 0 };
        // SAFETY: the instruction is a live switch, and the slot is that of a case.
        (1..count).map(move |slot| Value::new(unsafe { LLVMGetSwitchCaseValue(self.raw(), slot) }))
    }

    /// What a `call`, `invoke` or `callbr` calls.
    pub fn callee(self) -> Option<Value<'m>> {
        // SAFETY: the instruction is a live call.
        self.opcode.is_call().then(|| Value::new(unsafe { LLVMGetCalledValue(self.raw()) }))
    }

    /// A comparison's predicate: a number below 64 that tells it from all others, and its word.
    pub fn predicate(self) -> Option<(usize, &'static str)> {
        match self.opcode {
            Opcode::ICmp => {
                // SAFETY: the instruction is a live `icmp`.
                let number = unsafe { LLVMGetICmpPredicate(self.raw()) } as usize;
                Some((
                    number,
                    INTEGER_PREDICATES[number - sys::LLVMIntPredicate::LLVMIntEQ as usize],
                ))
            }
            Opcode::FCmp => {
                // SAFETY: the instruction is a live `fcmp`.
                let number = unsafe { LLVMGetFCmpPredicate(self.raw()) } as usize;
                Some((number, FLOAT_PREDICATES[number]))
            }
            _ => None,
        }
    }

    /// A bit for each of [`FLAGS`] that the instruction has.
    #[inline]
    pub fn flags(self) -> u32 {
        use Opcode::*;
        let raw = self.raw();
        let bit = |flag: u32, is_set: i32| if is_set != 0 { flag } else { 0 };
        // SAFETY: the instruction is live, and is asked only for the flags of its opcode.
        unsafe {
            match self.opcode {
                Add | Sub | Mul | Shl | Trunc => {
                    bit(NSW, LLVMGetNSW(raw)) | bit(NUW, LLVMGetNUW(raw))
                }
                UDiv | SDiv | LShr | AShr => bit(EXACT, LLVMGetExact(raw)),
                Or => bit(DISJOINT, LLVMGetIsDisjoint(raw)),
                ZExt | UIToFP => bit(NNEG, LLVMGetNNeg(raw)),
                ICmp => bit(SAMESIGN, LLVMGetICmpSameSign(raw)),
                GetElementPtr => {
                    let flags = LLVMGEPGetNoWrapFlags(raw);
                    let has = |flag| (flags & flag) as i32;
                    bit(INBOUNDS, has(sys::LLVMGEPFlagInBounds))
                        | bit(NUSW, has(sys::LLVMGEPFlagNUSW))
                        | bit(NUW, has(sys::LLVMGEPFlagNUW))
                }
                Load | Store => {
                    let plain = LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic;
                    bit(VOLATILE, LLVMGetVolatile(raw))
                        | bit(ATOMIC, (LLVMGetOrdering(raw) != plain).into())
                }
                CmpXchg | AtomicRmw => ATOMIC | bit(VOLATILE, LLVMGetVolatile(raw)),
                Fence => ATOMIC,
                Alloca => bit(SWIFTERROR, self.is_swifterror().into()),
                Br | Ret | Switch | SExt | BitCast | And | Unreachable => 0,
                _ if LLVMCanValueUseFastMathFlags(raw) != 0 => {
                    LLVMGetFastMathFlags(raw) & sys::LLVMFastMathAll
                }
                _ => 0,
            }
        }
    }

    pub(super) fn debug_location(self) -> LLVMMetadataRef {
        // SAFETY: the instruction is live.
        unsafe { LLVMInstructionGetDebugLoc(self.raw()) }
    }

    pub(super) fn metadata_kind(self, name: &str) -> u32 {
        // SAFETY: the instruction is live, and the name's length is given.
        unsafe {
            let context = LLVMGetValueContext(self.raw());
            LLVMGetMDKindIDInContext(context, name.as_ptr().cast(), name.len() as u32)
        }
    }

    /// Each kind of metadata that it has but its location, and the node.
    pub(super) fn metadata(self) -> Vec<(u32, Value<'m>)> {
        // SAFETY: the instruction is live, and the entries are read in range, then freed.
        unsafe {
            let (context, mut count) = (LLVMGetValueContext(self.raw()), 0);
            let entries = LLVMInstructionGetAllMetadataOtherThanDebugLoc(self.raw(), &mut count);
            let entry = |index| {
                let node = LLVMValueMetadataEntriesGetMetadata(entries, index);
                let kind = LLVMValueMetadataEntriesGetKind(entries, index);
                (kind, Value::new(LLVMMetadataAsValue(context, node)))
            };
            // Despite its name, the function lists the location too.
            let location = self.metadata_kind("dbg");
            let all = (0..count as u32).map(entry).filter(|&(kind, _)| kind != location).collect();
            LLVMDisposeValueMetadataEntries(entries);
            all
        }
    }

    /// Whether an alloca is marked `swifterror`, which only its text tells. Printing takes time in
    /// proportion to the module, so a copy is printed in a module of its own.
    fn is_swifterror(self) -> bool {
        // SAFETY: the instruction is a live alloca, and its copy goes with the new module.
        unsafe {
            if Type::new(LLVMGetAllocatedType(self.raw())).kind() != TypeKind::Pointer
                || self.operand(0).and_then(Value::as_i64).is_none()
            {
                return false;
            }
            let (context, unnamed) = (LLVMGetValueContext(self.raw()), c"".as_ptr());
            let module = LLVMModuleCreateWithNameInContext(unnamed, context);
            let ty = LLVMFunctionType(LLVMVoidTypeInContext(context), std::ptr::null_mut(), 0, 0);
            let function = LLVMAddFunction(module, unnamed, ty);
            let (builder, copy) =
                (LLVMCreateBuilderInContext(context), LLVMInstructionClone(self.raw()));
            LLVMPositionBuilderAtEnd(
                builder,
                LLVMAppendBasicBlockInContext(context, function, unnamed),
            );
            LLVMInsertIntoBuilder(builder, copy);
            let text = Value::new(copy).print();
            LLVMDisposeBuilder(builder);
            LLVMDisposeModule(module);
            text.windows(15).any(|words| words == b" swifterror ptr")
        }
    }

    pub fn metadata_named(self, kind: &str) -> Option<Value<'m>> {
        // SAFETY: the instruction is live.
        Value::optional(unsafe { LLVMGetMetadata(self.raw(), self.metadata_kind(kind)) })
    }

    /// The `!llvm.loop` node.
    pub fn loop_id(self) -> Option<Value<'m>> {
        self.metadata_named("llvm.loop")
    }

    /// The properties in `!llvm.loop` that take no value, or one small integer.
    pub fn loop_properties(self) -> Vec<(String, Option<i32>)> {
        let properties = self.loop_id().map(node_operands).unwrap_or_default();
        let names = properties.into_iter().flatten().filter_map(|property| {
            let (name, value) = match node_operands(property)[..] {
                [Some(name)] => (name, None),
                [Some(name), Some(value)] => (name, Some(value.as_i64()?.try_into().ok()?)),
                _ => return None,
            };
            let name = node_text(name);
            (!name.is_empty()).then(|| (printable_bytes(name), value))
        });
        names.collect()
    }
}

/// The text of a metadata string. Any other value has none.
pub fn node_text(string: Value<'_>) -> &[u8] {
    let mut length = 0;
    // SAFETY: the value is live. Anything but a metadata string gives null.
    unsafe { borrow_bytes(LLVMGetMDString(string.raw(), &mut length), length as usize) }
}

/// The operands of a metadata node. Any other value has none.
pub fn node_operands(node: Value<'_>) -> Vec<Option<Value<'_>>> {
    // SAFETY: the value is a live node, and the buffer has room for its operands.
    unsafe {
        if LLVMIsAMDNode(node.raw()).is_null() {
            return Vec::new();
        }
        let mut operands =
            vec![std::ptr::null_mut(); LLVMGetMDNodeNumOperands(node.raw()) as usize];
        LLVMGetMDNodeOperands(node.raw(), operands.as_mut_ptr());
        operands.into_iter().map(Value::optional).collect()
    }
}
