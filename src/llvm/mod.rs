//! A thin wrapper over LLVM's C API. All `unsafe` lives here.
//!
//! A handle is a `Copy` pointer that borrows its [`Module`], and nothing that a handle can
//! name is freed while the module is borrowed. So every handle is *live*, which is what most
//! safety comments rely on. inkwell serves for whole modules and for targets. Its typed values and
//! types are not used, because they panic on tokens, metadata and target types, as in 47 modules of
//! the PostgreSQL corpus.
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
