//! Opcodes, and the words that LLVM prints for them.

use super::sys::LLVMOpcode;

macro_rules! opcodes {
    ($($variant:ident $raw:ident $name:literal,)*) => {
        /// What an instruction does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Opcode { $($variant,)* }

        impl Opcode {
            pub const COUNT: usize = [$($name,)*].len();

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            #[inline]
            pub(super) fn from_raw(raw: LLVMOpcode) -> Self {
                match raw { $(LLVMOpcode::$raw => Self::$variant,)* }
            }
        }
    };
}

// The binary operations stand together, and so do the casts.
opcodes! {
    Add LLVMAdd "add", FAdd LLVMFAdd "fadd", Sub LLVMSub "sub", FSub LLVMFSub "fsub",
    Mul LLVMMul "mul", FMul LLVMFMul "fmul", UDiv LLVMUDiv "udiv", SDiv LLVMSDiv "sdiv",
    FDiv LLVMFDiv "fdiv", URem LLVMURem "urem", SRem LLVMSRem "srem", FRem LLVMFRem "frem",
    Shl LLVMShl "shl", LShr LLVMLShr "lshr", AShr LLVMAShr "ashr",
    And LLVMAnd "and", Or LLVMOr "or", Xor LLVMXor "xor",

    Trunc LLVMTrunc "trunc", ZExt LLVMZExt "zext", SExt LLVMSExt "sext",
    FPToUI LLVMFPToUI "fptoui", FPToSI LLVMFPToSI "fptosi",
    UIToFP LLVMUIToFP "uitofp", SIToFP LLVMSIToFP "sitofp",
    FPTrunc LLVMFPTrunc "fptrunc", FPExt LLVMFPExt "fpext",
    PtrToInt LLVMPtrToInt "ptrtoint", PtrToAddr LLVMPtrToAddr "ptrtoaddr",
    IntToPtr LLVMIntToPtr "inttoptr", BitCast LLVMBitCast "bitcast",
    AddrSpaceCast LLVMAddrSpaceCast "addrspacecast",

    Ret LLVMRet "ret", Br LLVMBr "br", Switch LLVMSwitch "switch",
    IndirectBr LLVMIndirectBr "indirectbr", Invoke LLVMInvoke "invoke",
    Unreachable LLVMUnreachable "unreachable", CallBr LLVMCallBr "callbr",
    Resume LLVMResume "resume", CleanupRet LLVMCleanupRet "cleanupret",
    CatchRet LLVMCatchRet "catchret", CatchSwitch LLVMCatchSwitch "catchswitch",

    Alloca LLVMAlloca "alloca", Load LLVMLoad "load", Store LLVMStore "store",
    GetElementPtr LLVMGetElementPtr "getelementptr", Fence LLVMFence "fence",
    CmpXchg LLVMAtomicCmpXchg "cmpxchg", AtomicRmw LLVMAtomicRMW "atomicrmw",

    FNeg LLVMFNeg "fneg", ICmp LLVMICmp "icmp", FCmp LLVMFCmp "fcmp", Phi LLVMPHI "phi",
    Call LLVMCall "call", Select LLVMSelect "select", VaArg LLVMVAArg "va_arg",
    ExtractElement LLVMExtractElement "extractelement",
    InsertElement LLVMInsertElement "insertelement",
    ShuffleVector LLVMShuffleVector "shufflevector",
    ExtractValue LLVMExtractValue "extractvalue", InsertValue LLVMInsertValue "insertvalue",
    Freeze LLVMFreeze "freeze", LandingPad LLVMLandingPad "landingpad",
    CatchPad LLVMCatchPad "catchpad", CleanupPad LLVMCleanupPad "cleanuppad",
    UserOp1 LLVMUserOp1 "userop1", UserOp2 LLVMUserOp2 "userop2",
}

impl Opcode {
    pub fn is_binary(self) -> bool {
        (Self::Add as u8..=Self::Xor as u8).contains(&(self as u8))
    }

    pub fn is_cast(self) -> bool {
        (Self::Trunc as u8..=Self::AddrSpaceCast as u8).contains(&(self as u8))
    }

    pub fn is_terminator(self) -> bool {
        (Self::Ret as u8..=Self::CatchSwitch as u8).contains(&(self as u8))
    }

    /// Whether it starts an exception handler.
    pub fn is_pad(self) -> bool {
        matches!(self, Self::LandingPad | Self::CatchPad | Self::CleanupPad | Self::CatchSwitch)
    }

    pub fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::Invoke | Self::CallBr)
    }
}
