//! Tells what a file is from its first bytes and its name.

use std::path::Path;

use crate::dump::packed;
use crate::llvm::is_bitcode;
use crate::text;

/// How many bytes [`Format::of`] looks at.
pub const HEAD: u64 = 16 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Text or bitcode, or a file that is named as one and so must be.
    Ir,
    Archive,
    Object,
    Source,
    CompilationDatabase,
    PackedFacts,
    /// What the file is, and what to do about it.
    Foreign(&'static str),
    Other,
}

/// The first bytes of files that may have IR behind them, where loopdl cannot reach it.
const FOREIGN: [(&[u8], &str); 8] = [
    (
        b"\0asm",
        "a WebAssembly (wasm) object, which loopdl cannot read; compile with -emit-llvm or -flto",
    ),
    (b"\x01\xDF", "an XCOFF object, which loopdl cannot read; compile with -emit-llvm or -flto"),
    (b"\x01\xF7", "an XCOFF object, which loopdl cannot read; compile with -emit-llvm or -flto"),
    (b"\x03\x02\x23\x07", "SPIR-V, not LLVM IR; compile with -emit-llvm"),
    (b"\xCA\xFE\xBA\xBE\0\0\0", "a universal binary; take one architecture out with lipo -thin"),
    (b"\x1F\x8B", "compressed with gzip; unpack it first"),
    (b"\xFD7zXZ\0", "compressed with xz; unpack it first"),
    (b"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it first"),
];

impl Format {
    pub fn of(head: &[u8], path: &Path) -> Self {
        if is_bitcode(head) {
            Self::Ir
        } else if head.starts_with(b"!<arch>\n") || head.starts_with(b"!<thin>\n") {
            Self::Archive
        } else if head.starts_with(packed::MAGIC) || path.ends_with(packed::FILE) {
            Self::PackedFacts
        } else if let Some((_, what)) = FOREIGN.iter().find(|(magic, _)| head.starts_with(magic)) {
            Self::Foreign(what)
        } else if is_object(head) {
            Self::Object
        } else if is_named_as_ir(path) || starts_as_ir_text(head) {
            Self::Ir
        } else if is_source(path) {
            Self::Source
        } else if has_extension(path, "json") {
            Self::CompilationDatabase
        } else {
            Self::Other
        }
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted))
}

pub fn is_named_as_ir(path: &Path) -> bool {
    has_extension(path, "ll") || has_extension(path, "bc")
}

pub fn is_source(path: &Path) -> bool {
    const EXTENSIONS: [&str; 13] =
        ["c", "i", "C", "cc", "CC", "cp", "cpp", "CPP", "cxx", "CXX", "c++", "C++", "ii"];
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension == *known))
}

fn is_object(head: &[u8]) -> bool {
    object::FileKind::parse(head).is_ok()
}

/// Whether the first line that is not a comment opens a module.
fn starts_as_ir_text(head: &[u8]) -> bool {
    let Ok(text) = text::normalize(head) else { return false };
    let text = String::from_utf8_lossy(&text);
    let mut lines = text.lines().map(str::trim);
    let Some(line) = lines.find(|line| !line.is_empty() && !line.starts_with(';')) else {
        return text.starts_with("; ModuleID");
    };
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| line.starts_with(prefix));
    let has = |parts: &[&str]| parts.iter().any(|part| line.contains(part));
    starts(&[
        "source_filename = \"",
        "target datalayout = \"",
        "target triple = \"",
        "module asm \"",
    ]) || starts(&["define ", "declare "]) && has(&[" @"]) && has(&["("])
        || starts(&["%"]) && has(&[" = type "])
        || starts(&["$"]) && has(&[" = comdat "])
        || starts(&["@"]) && has(&[" = "]) && has(&[" global ", " constant ", " alias "])
}
