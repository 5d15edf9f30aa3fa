//! Tells what a file is from its first bytes and its name.

use std::path::Path;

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
    Other,
}

impl Format {
    pub fn of(head: &[u8], path: &Path) -> Self {
        let is_named = |wanted| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
        if is_bitcode(head) {
            Self::Ir
        } else if head.starts_with(b"!<arch>\n") || head.starts_with(b"!<thin>\n") {
            Self::Archive
        } else if is_object(head) {
            Self::Object
        } else if is_named("ll") || is_named("bc") || starts_as_ir_text(head) {
            Self::Ir
        } else if is_source(path) {
            Self::Source
        } else if is_named("json") {
            Self::CompilationDatabase
        } else {
            Self::Other
        }
    }
}

pub fn is_source(path: &Path) -> bool {
    const EXTENSIONS: [&str; 9] = ["c", "i", "C", "cc", "cp", "cpp", "cxx", "c++", "ii"];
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
