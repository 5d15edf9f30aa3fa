//! A thin wrapper over LLVM's C API. All `unsafe` lives here.
//!
//! A handle is a `Copy` pointer that borrows its [`Module`], and nothing that a handle can
//! name is freed while the module is borrowed. So every handle is *live*, which is what most
//! safety comments rely on. inkwell's typed values are not used, because they panic on
//! tokens, metadata and target types.
#![allow(unsafe_code)]

mod attributes;
mod dominance;
mod edit;
mod flags;
mod function;
mod guarantees;
mod inst;
mod lent;
mod load;
mod loop_id;
mod module;
mod names;
mod opcode;
mod promises;
mod records;
mod scopes;
mod source;
mod template;
mod ty;
mod unused;
mod value;

use std::ffi::{CStr, c_char};

use inkwell::llvm_sys as sys;

pub use attributes::{Attribute, EffectReader, Effects};
pub use dominance::Dominance;
pub use edit::{Editor, Place, require};
pub use function::{Block, Function};
pub use guarantees::{Position, Present};
pub use inst::{FLAGS, Inst, node_operands, node_text};
pub use lent::{Compiler, Source, Stage, Verdict};
pub use load::{BITCODE_MAGIC, is_bitcode};
pub use module::Module;
pub use names::write_name;
pub use opcode::Opcode;
pub use promises::Change;
pub use records::Record;
pub use source::{Location, SourceFile};
pub use ty::{FixedType, Type, TypeKind};
pub use value::{Value, ValueKind};

/// The version of the LLVM in use, such as `22.1.8`.
pub fn version() -> String {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    format!("{major}.{minor}.{patch}")
}

/// Makes the C library give the system back the memory of dropped modules, and from now on that
/// of large tables. It would keep both in pieces that later tables do not fit. Having memory back
/// costs page faults, so this is for huge modules.
pub fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use std::ffi::c_int;
        const M_TRIM_THRESHOLD: c_int = -1;
        const M_MMAP_THRESHOLD: c_int = -3;
        unsafe extern "C" {
            safe fn malloc_trim(kept: usize) -> c_int;
            safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
        }
        malloc_trim(0);
        mallopt(M_MMAP_THRESHOLD, 512 << 10);
        // Setting one threshold stops the other from adapting.
        mallopt(M_TRIM_THRESHOLD, 16 << 20);
    }
}

/// Copies and frees a string that LLVM allocated.
///
/// # Safety
/// `message` is null, or a message that the caller owns.
unsafe fn take_message(message: *mut c_char) -> Vec<u8> {
    if message.is_null() {
        return Vec::new();
    }
    // SAFETY: a message ends in NUL, and is not used after it is freed.
    unsafe {
        let bytes = CStr::from_ptr(message).to_bytes().to_vec();
        sys::core::LLVMDisposeMessage(message);
        bytes
    }
}

/// Views a string that LLVM keeps.
///
/// # Safety
/// `start` is null, or points to `length` bytes that stay unchanged for `'a`.
unsafe fn borrow_bytes<'a>(start: *const c_char, length: usize) -> &'a [u8] {
    // SAFETY: the caller's promise.
    if start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start.cast(), length) } }
}

/// Walks one of LLVM's linked lists.
fn linked<T>(
    first: *mut T,
    next: impl Fn(*mut T) -> *mut T + Clone,
) -> impl Iterator<Item = *mut T> + Clone {
    let present = |node: *mut T| (!node.is_null()).then_some(node);
    std::iter::successors(present(first), move |&node| present(next(node)))
}
