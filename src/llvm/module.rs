//! A module: its contents, verification, passes and output.

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::{CStr, CString, c_void};
use std::mem::ManuallyDrop;
use std::ptr::null_mut;
use std::rc::Rc;
use std::sync::atomic::AtomicPtr;

use super::sys::LLVMAttributeFunctionIndex;
use super::sys::LLVMDiagnosticSeverity;
use super::sys::core::*;
use super::sys::error::{LLVMDisposeErrorMessage, LLVMGetErrorMessage};
use super::sys::prelude::{LLVMContextRef, LLVMDiagnosticInfoRef, LLVMModuleRef, LLVMValueRef};
use super::sys::transforms::pass_builder::*;
use super::{Attribute, Compiler, Function, Value, linked, take_message};
use crate::error::{Error, Result};
use crate::text::printable_bytes;

/// The first error that LLVM reported through a context.
type FirstError = RefCell<Option<String>>;

/// A verified module, with a context of its own unless a compiler has lent it.
pub struct Module {
    pub(super) context: LLVMContextRef,
    /// Null only until parsing has succeeded.
    pub(super) raw: LLVMModuleRef,
    pub(super) dropped_debug_info: bool,
    /// Instructions that are in no block any more, but that handles may still name.
    pub(super) erased: RefCell<Vec<LLVMValueRef>>,
    /// Whether the value of each debug record can be asked for, once that has mattered.
    pub(super) has_readable_records: OnceCell<bool>,
    /// Whether the verifier has accepted it since it last changed.
    pub(super) is_verified: Cell<bool>,
    pub(super) lender: Option<Compiler>,
    first_error: Rc<FirstError>,
}

impl Module {
    /// A context that awaits its module.
    pub(super) fn unparsed() -> Self {
        let first_error = Rc::<FirstError>::default();
        // SAFETY: the handler's argument outlives the context, which `drop` disposes of first.
        let context = unsafe {
            let context = LLVMContextCreate();
            let argument = Rc::as_ptr(&first_error).cast_mut().cast();
            LLVMContextSetDiagnosticHandler(context, Some(note_diagnostic), argument);
            context
        };
        Self::new(context, null_mut(), None, first_error)
    }

    /// A compiler's module, which is taken to be valid, and stays the compiler's.
    pub(super) fn lent(context: LLVMContextRef, raw: LLVMModuleRef, lender: Compiler) -> Self {
        Self::new(context, raw, Some(lender), Rc::default())
    }

    fn new(
        context: LLVMContextRef,
        raw: LLVMModuleRef,
        lender: Option<Compiler>,
        first_error: Rc<FirstError>,
    ) -> Self {
        Self {
            context,
            raw,
            dropped_debug_info: false,
            erased: RefCell::default(),
            has_readable_records: OnceCell::new(),
            is_verified: Cell::new(lender.is_some()),
            lender,
            first_error,
        }
    }

    /// The module as inkwell's, for what is done to it as a whole.
    pub(super) fn whole(&self) -> ManuallyDrop<inkwell::module::Module<'_>> {
        // SAFETY: the module is live, and inkwell does not get to free it.
        ManuallyDrop::new(unsafe { inkwell::module::Module::new(self.raw) })
    }

    /// Whether the input's debug information was invalid, and so was left out.
    pub fn dropped_debug_info(&self) -> bool {
        self.dropped_debug_info
    }

    /// The functions, declared ones too, in layout order.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        // SAFETY: the module and its functions are live.
        unsafe { linked(LLVMGetFirstFunction(self.raw), |function| LLVMGetNextFunction(function)) }
            .map(|function| Function(Value::new(function)))
    }

    /// Variables, aliases, ifuncs and functions: the order in which LLVM numbers the unnamed.
    pub fn globals(&self) -> impl Iterator<Item = Value<'_>> {
        // SAFETY: the module and its globals are live.
        let data = unsafe {
            linked(LLVMGetFirstGlobal(self.raw), |variable| LLVMGetNextGlobal(variable))
                .chain(linked(LLVMGetFirstGlobalAlias(self.raw), |a| LLVMGetNextGlobalAlias(a)))
                .chain(linked(LLVMGetFirstGlobalIFunc(self.raw), |i| LLVMGetNextGlobalIFunc(i)))
        };
        data.map(Value::new).chain(self.functions().map(Function::value))
    }

    /// The verifier's first complaint, with the values that it names, on one line.
    pub fn verify(&self) -> Result<(), String> {
        const MOST_LINES: usize = 3;
        if self.is_verified.get() {
            return Ok(());
        }
        let Err(message) = self.whole().verify() else {
            self.is_verified.set(true);
            return Ok(());
        };
        let lines = message.to_bytes().split(|&byte| byte == b'\n').take(MOST_LINES).enumerate();
        let first_complaint = lines
            .take_while(|(index, line)| {
                *index == 0 || !line.first().is_none_or(u8::is_ascii_uppercase)
            })
            .map(|(_, line)| printable_bytes(line.trim_ascii()));
        Err(first_complaint.collect::<Vec<_>>().join(" | "))
    }

    /// Runs a pipeline in `opt`'s syntax, on `optnone` functions too.
    pub fn run_passes(&mut self, pipeline: &str) -> Result<()> {
        let wrong = |cause: &str| Error::usage(format!("--passes {pipeline}: {cause}"));
        let text = CString::new(pipeline).map_err(|_| wrong("a pipeline cannot hold a NUL"))?;
        self.free_erased();
        self.has_readable_records.take();
        self.is_verified.set(false);
        let optnone = Attribute::named("optnone");
        // SAFETY: the module is live and no handle borrows it. The options, the error and its
        // message are each freed once.
        let failure = unsafe {
            for function in self.functions() {
                let function = function.value().raw();
                LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, optnone.0);
            }
            let options = LLVMCreatePassBuilderOptions();
            let error = LLVMRunPasses(self.raw, text.as_ptr(), null_mut(), options);
            LLVMDisposePassBuilderOptions(options);
            (!error.is_null()).then(|| {
                let message = LLVMGetErrorMessage(error);
                let cause = printable_bytes(CStr::from_ptr(message).to_bytes());
                LLVMDisposeErrorMessage(message);
                cause
            })
        };
        if let Some(cause) = failure {
            return Err(wrong(&cause));
        }
        match self.first_error.take().or_else(|| self.verify().err()) {
            Some(cause) => Err(Error::input(format!("LLVM's passes failed: {cause}"))),
            None => Ok(()),
        }
    }

    /// The module as text.
    pub fn print(&self) -> Vec<u8> {
        self.whole().print_to_string().to_bytes().into()
    }

    pub fn bitcode(&self) -> Vec<u8> {
        let buffer = self.whole().write_bitcode_to_memory();
        // Bitcode comes in whole words, and inkwell reserves the right to add a NUL.
        buffer.as_slice().as_chunks::<4>().0.as_flattened().into()
    }

    /// Frees the module when it is called, which any thread may do.
    pub fn into_disposal(mut self) -> impl FnOnce() + Send {
        self.free_erased();
        let context = if self.is_lent() { null_mut() } else { std::mem::take(&mut self.context) };
        let context = AtomicPtr::new(context);
        // SAFETY: nothing else names the context. Disposing of one reports nothing to its handler.
        move || unsafe { LLVMContextDispose(context.into_inner()) }
    }

    fn free_erased(&mut self) {
        for inst in self.erased.get_mut().drain(..) {
            // SAFETY: the instruction is in no block and has no user, and no handle is left.
            unsafe { LLVMDeleteInstruction(inst) }
        }
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        self.free_erased();
        if !self.is_lent() {
            // SAFETY: no handle outlives the module. A context frees the modules in it. It may be null.
            unsafe { LLVMContextDispose(self.context) }
        }
    }
}

/// Without a handler, LLVM prints warnings and exits on an error.
extern "C" fn note_diagnostic(diagnostic: LLVMDiagnosticInfoRef, first_error: *mut c_void) {
    // SAFETY: LLVM passes a live diagnostic, and the pointer that `unparsed` registered.
    unsafe {
        if LLVMGetDiagInfoSeverity(diagnostic) == LLVMDiagnosticSeverity::LLVMDSError {
            let message = printable_bytes(&take_message(LLVMGetDiagInfoDescription(diagnostic)));
            (*first_error.cast::<FirstError>()).borrow_mut().get_or_insert(message);
        }
    }
}
