//! Keeps the functions that a source file defines and never uses, which passes would remove.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::sys::LLVMLinkage;
use super::sys::core::*;
use super::{Function, Module, borrow_bytes};
use crate::error::Result;

/// The linkage that each pinned function had, by name.
pub type Pinned = FxHashMap<Vec<u8>, LLVMLinkage>;

impl Module {
    /// Makes the unused functions of the module's own source file external, and removes
    /// those of its headers that are still unused.
    pub fn pin_unused_functions(&mut self) -> Result<Pinned> {
        use LLVMLinkage::*;
        let is_discardable = |function: &Function<'_>| {
            matches!(linkage(*function), LLVMInternalLinkage | LLVMLinkOnceODRLinkage)
        };
        let own = self.functions().filter(is_discardable).filter(|&it| self.is_in_own_source(it));
        let mut pinned: Pinned = own.map(|it| (it.value().name(), linkage(it))).collect();
        if pinned.is_empty() {
            return Ok(pinned);
        }
        let mut used = Self::parse(&self.bitcode(), "")?;
        used.run_passes("globaldce")?;
        for function in used.functions() {
            pinned.remove(&function.value().name());
        }
        for function in self.functions().filter(|it| pinned.contains_key(&it.value().name())) {
            // SAFETY: the function is live, and any definition may be external.
            unsafe { LLVMSetLinkage(function.value().raw(), LLVMExternalLinkage) }
        }
        self.run_passes("globaldce")?;
        Ok(pinned)
    }

    /// Gives pinned functions their linkage back.
    pub fn unpin(&mut self, pinned: &Pinned) {
        for function in self.functions() {
            if let Some(&linkage) = pinned.get(&function.value().name()) {
                // SAFETY: the function is live, and had this linkage.
                unsafe { LLVMSetLinkage(function.value().raw(), linkage) }
            }
        }
    }

    /// Compares the files' names alone, since options may remap the folders in debug information.
    fn is_in_own_source(&self, function: Function<'_>) -> bool {
        let (mut own_length, mut length) = (0, 0);
        // SAFETY: the module and the function are live, and each string comes with its length.
        let paths = unsafe {
            let own = LLVMGetSourceFileName(self.raw, &mut own_length);
            let its = LLVMGetDebugLocFilename(function.value().raw(), &mut length);
            [borrow_bytes(own, own_length), borrow_bytes(its, length as usize)]
        };
        let [own, its] = paths.map(|path| Path::new(OsStr::from_bytes(path)).file_name());
        own == its
    }
}

fn linkage(function: Function<'_>) -> LLVMLinkage {
    // SAFETY: the function is live.
    unsafe { LLVMGetLinkage(function.value().raw()) }
}
