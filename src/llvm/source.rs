//! Where debug information puts things in the source.

use std::iter::successors;
use std::marker::PhantomData;
use std::path::Path;
use std::ptr::null_mut;

use super::loop_id::as_metadata;
use super::sys::core::*;
use super::sys::debuginfo::*;
use super::sys::prelude::LLVMMetadataRef;
use super::{Inst, Module, Value, ValueKind, borrow_bytes};
use crate::text::printable_bytes;

/// How many inlined calls around a location are followed.
const DEEPEST_INLINING: usize = 256;

/// The strings are LLVM's own, which it keeps once, so their addresses tell files apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SourceFile<'m> {
    directory: *const [u8],
    name: *const [u8],
    module: PhantomData<&'m Module>,
}

#[derive(Clone, Copy)]
pub struct Location<'m> {
    pub file: SourceFile<'m>,
    /// 0 marks code that comes from no line.
    pub line: u32,
    pub column: u32,
}

impl SourceFile<'_> {
    /// # Safety
    /// `scope` is a live `DIScope`.
    unsafe fn of_scope(scope: LLVMMetadataRef) -> Self {
        let (mut directory_length, mut length) = (0, 0);
        // SAFETY: a verified scope's file is a `DIFile` or null, and each string comes with its length.
        let [directory, name] = unsafe {
            let file = LLVMDIScopeGetFile(scope);
            if file.is_null() {
                [&[][..]; 2]
            } else {
                let directory = LLVMDIFileGetDirectory(file, &mut directory_length);
                let name = LLVMDIFileGetFilename(file, &mut length);
                [
                    borrow_bytes(directory, directory_length as usize),
                    borrow_bytes(name, length as usize),
                ]
            }
        };
        Self { directory, name, module: PhantomData }
    }

    /// Printable, and with its directory.
    pub fn path(self) -> String {
        // SAFETY: the strings last as long as the module's context.
        let [directory, name] =
            [self.directory, self.name].map(|text| printable_bytes(unsafe { &*text }));
        Path::new(&directory).join(name).to_string_lossy().into_owned()
    }
}

/// A location, and then each call through which it was inlined.
pub(super) fn inlining(location: LLVMMetadataRef) -> impl Iterator<Item = LLVMMetadataRef> {
    let present = |location: LLVMMetadataRef| (!location.is_null()).then_some(location);
    // SAFETY: the location is live, and the verifier has seen that it leads only to others.
    successors(present(location), move |&it| present(unsafe { LLVMDILocationGetInlinedAt(it) }))
        .take(DEEPEST_INLINING)
}

impl<'m> Inst<'m> {
    /// Its own location, if it has one, and then those of the calls through which it was inlined.
    pub fn locations(self) -> impl Iterator<Item = Location<'m>> {
        // SAFETY: each is a live location, with a scope.
        inlining(self.debug_location()).map(|location| unsafe {
            Location {
                file: SourceFile::of_scope(LLVMDILocationGetScope(location)),
                line: LLVMDILocationGetLine(location),
                column: LLVMDILocationGetColumn(location),
            }
        })
    }
}

impl<'m> Value<'m> {
    /// Where a function or a global variable is declared.
    pub fn declaration(self) -> Option<Location<'m>> {
        let (mut directory_length, mut length) = (0, 0);
        // SAFETY: these calls take a live function or variable, and each string comes with its length.
        matches!(self.kind(), ValueKind::Function | ValueKind::Variable).then(|| unsafe {
            let directory = LLVMGetDebugLocDirectory(self.raw(), &mut directory_length);
            let name = LLVMGetDebugLocFilename(self.raw(), &mut length);
            let file = SourceFile {
                directory: borrow_bytes(directory, directory_length as usize),
                name: borrow_bytes(name, length as usize),
                module: PhantomData,
            };
            Location { file, line: LLVMGetDebugLocLine(self.raw()), column: 0 }
        })
    }
}

impl Module {
    /// The main file of each compile unit.
    pub fn unit_files(&self) -> Vec<SourceFile<'_>> {
        let name = c"llvm.dbg.cu".as_ptr();
        // SAFETY: the buffer has room for the operands, which the verifier has seen to be compile units.
        unsafe {
            let mut units =
                vec![null_mut(); LLVMGetNamedMetadataNumOperands(self.raw, name) as usize];
            LLVMGetNamedMetadataOperands(self.raw, name, units.as_mut_ptr());
            units.into_iter().map(|it| SourceFile::of_scope(as_metadata(Value::new(it)))).collect()
        }
    }
}
