//! A module that a compiler lends to the plugin. `plugin/src/pass.cpp` is the other side.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;

use super::loop_id::{as_metadata, is_location};
use super::sys::core::*;
use super::sys::debuginfo::{LLVMDILocationGetColumn, LLVMDILocationGetLine};
use super::sys::prelude::{LLVMMetadataRef, LLVMModuleRef, LLVMValueRef};
use super::{Attribute, Dominance, Function, Inst, Module, Value, node_operands};

/// Where in its pipeline the compiler calls.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(dead_code, reason = "only the C++ side makes one")]
pub enum Stage {
    BeforeInlining,
    AfterInlining,
    /// The pipeline names the pass.
    Named,
}

/// What a message to the user says.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum Verdict {
    Done,
    Refused,
    /// It ends the compile.
    Fault,
}

/// One call of the pass. Only the C++ side can make one, and all in it is live during that call.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Compiler {
    state: *mut c_void,
    module: LLVMModuleRef,
    /// What the pipeline gave in angle brackets.
    parameter: *const c_char,
    stage: Stage,
    wants_remarks: bool,
    back_up: extern "C" fn(*mut c_void, LLVMValueRef),
    roll_back: extern "C" fn(*mut c_void),
    commit: extern "C" fn(*mut c_void),
    tell: extern "C" fn(*mut c_void, Verdict, LLVMValueRef, LLVMMetadataRef, *const u8, usize),
}

/// A function and perhaps a debug location, both of which outlast any edit.
#[derive(Clone, Copy, Debug)]
pub struct Source {
    function: LLVMValueRef,
    location: LLVMMetadataRef,
}

impl Compiler {
    pub(crate) fn stage(&self) -> Stage {
        self.stage
    }

    pub(crate) fn wants_remarks(&self) -> bool {
        self.wants_remarks
    }

    pub(crate) fn parameter(&self) -> String {
        // SAFETY: the string is live, and ends in NUL.
        unsafe { CStr::from_ptr(self.parameter) }.to_string_lossy().into_owned()
    }

    /// Lends the module to `work`. If that fails, each function gets back the body that it had.
    pub(crate) fn transact<T, E>(
        &self,
        work: impl FnOnce(&mut Module) -> Result<T, E>,
    ) -> Result<T, E> {
        // SAFETY: the module is live.
        let context = unsafe { LLVMGetModuleContext(self.module) };
        let outcome = work(&mut Module::lent(context, self.module, *self));
        (if outcome.is_ok() { self.commit } else { self.roll_back })(self.state);
        outcome
    }

    /// A message with no source is about the module.
    pub(crate) fn tell(&self, verdict: Verdict, source: Option<Source>, text: &str) {
        let nowhere = Source { function: null_mut(), location: null_mut() };
        let Source { function, location } = source.unwrap_or(nowhere);
        (self.tell)(self.state, verdict, function, location, text.as_ptr(), text.len());
    }
}

impl Module {
    pub fn is_lent(&self) -> bool {
        self.lender.is_some()
    }

    /// Lets a lender keep the body of a function that may be about to change.
    pub fn announce_change(&self, function: Function<'_>) {
        if let Some(lender) = self.lender.filter(|_| function.is_defined()) {
            (lender.back_up)(lender.state, function.value().raw());
        }
    }
}

impl Function<'_> {
    /// Whether LLVM's own passes leave it alone.
    pub fn is_optnone(self) -> bool {
        self.attributes(None).any(|it| it == Attribute::named("optnone"))
    }
}

impl Source {
    /// Where a function, an instruction or a block stands. A loop's header stands at the loop's start.
    pub fn of<'m>(value: Value<'m>, dominance: &mut Dominance<'m>) -> Option<Self> {
        let function = value.as_function().or(value.home())?.value().raw();
        let location = match value.as_block() {
            None => value.as_inst().map_or(null_mut(), Inst::debug_location),
            Some(block) => {
                let latches = block.predecessors().filter(|&from| dominance.holds(block, from));
                let ids = latches.filter_map(|latch| latch.terminator().loop_id());
                let start = ids.flat_map(node_operands).flatten().filter(|&it| is_location(it));
                let own = block.instructions().map(Inst::debug_location).filter(|it| !it.is_null());
                start.map(as_metadata).chain(own).next().unwrap_or(null_mut())
            }
        };
        Some(Self { function, location })
    }

    pub fn line_and_column(self) -> Option<(u32, u32)> {
        let at = Some(self.location).filter(|it| !it.is_null())?;
        // SAFETY: a location lasts as long as its context, which a lender keeps.
        Some(unsafe { (LLVMDILocationGetLine(at), LLVMDILocationGetColumn(at)) })
            .filter(|&(line, _)| line > 0)
    }
}
