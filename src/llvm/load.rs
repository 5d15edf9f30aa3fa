//! Reads text and bitcode, and says why when it cannot.

use std::borrow::Cow;
use std::ffi::CString;
use std::ptr::null_mut;
use std::sync::Once;

use inkwell::targets::{InitializationConfig, Target, TargetMachineOptions};

use super::sys::core::*;
use super::sys::ir_reader::LLVMParseIRInContext2;
use super::sys::prelude::LLVMModuleRef;
use super::sys::support::LLVMParseCommandLineOptions;
use super::{Module, take_message, version};
use crate::error::{Error, Result};
use crate::text::printable_bytes;

pub const BITCODE_MAGIC: &[u8] = b"BC\xC0\xDE";
const WRAPPER_MAGIC: &[u8] = b"\xDE\xC0\x17\x0B";
/// Bitcode that opens with its module block. A module proper first names its producer.
const BITCODE_INDEX: &[u8] = b"BC\xC0\xDE\x21\x0C";

pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(BITCODE_MAGIC) || bytes.starts_with(WRAPPER_MAGIC)
}

impl Module {
    /// Reads and verifies text or bitcode, told apart by content. Errors do not name the file.
    pub fn parse(bytes: &[u8], name: &str) -> Result<Self> {
        let is_bitcode = is_bitcode(bytes);
        let bytes = if is_bitcode {
            Cow::Borrowed(bytes)
        } else {
            crate::text::normalize(bytes).map_err(Error::input)?
        };
        if bytes.trim_ascii().is_empty() {
            return Err(Error::input("the file is empty"));
        }
        let mut module = Self::read(&bytes, &printable_bytes(name.as_bytes()))
            .map_err(|message| Error::input(explain_failure(&bytes, is_bitcode, &message)))?;
        if module.globals().next().is_none() && is_summary_index(&bytes, is_bitcode) {
            return Err(Error::input("this is a ThinLTO index, which holds no code"));
        }
        // Like LLVM's own tools, do without debug information that is invalid.
        if module.verify().is_err() {
            let had_debug_info = module.whole().strip_debug_info();
            module.dropped_debug_info = had_debug_info;
            module.verify().map_err(|cause| Error::input(format!("invalid IR: {cause}")))?;
        }
        module.infer_layout();
        Ok(module)
    }

    /// On failure, gives the first line of LLVM's message, after the file's name.
    fn read(bytes: &[u8], name: &str) -> Result<Self, String> {
        static CONFIGURE: Once = Once::new();
        CONFIGURE.call_once(|| {
            // The upgrade verifies the module too, and aborts if it is invalid.
            let arguments = [c"loopdl".as_ptr(), c"-disable-auto-upgrade-debug-info".as_ptr()];
            // SAFETY: the strings are static, and this runs once.
            unsafe { LLVMParseCommandLineOptions(2, arguments.as_ptr(), c"".as_ptr()) }
        });
        let mut module = Self::unparsed();
        module.raw = module.parse_beside(bytes, name)?;
        Ok(module)
    }

    /// Parses a module into this one's context, which frees it.
    pub(super) fn parse_beside(&self, bytes: &[u8], name: &str) -> Result<LLVMModuleRef, String> {
        let c_name = CString::new(name).expect("a printable name holds no NUL");
        let (mut module, mut message) = (null_mut(), null_mut());
        // SAFETY: the copy ends in the NUL that the text parser needs, and the parsed module
        // keeps no pointer into it. The message is ours.
        let (failed, message) = unsafe {
            let start = bytes.as_ptr().cast();
            let buffer =
                LLVMCreateMemoryBufferWithMemoryRangeCopy(start, bytes.len(), c_name.as_ptr());
            // clang's context discards names, and LLVM parses no text without them.
            let discards_names = LLVMContextShouldDiscardValueNames(self.context);
            LLVMContextSetDiscardValueNames(self.context, 0);
            let failed = LLVMParseIRInContext2(self.context, buffer, &mut module, &mut message);
            LLVMContextSetDiscardValueNames(self.context, discards_names);
            LLVMDisposeMemoryBuffer(buffer);
            (failed != 0, take_message(message))
        };
        if !failed {
            return Ok(module);
        }
        let shown = if name == "-" { "<stdin>" } else { name };
        let message = message.strip_prefix(shown.as_bytes()).unwrap_or(&message);
        Err(printable_bytes(message.split(|&byte| byte == b'\n').next().unwrap_or_default()))
    }

    /// Gives a module that names only its target that target's data layout, as `opt` does.
    fn infer_layout(&mut self) {
        static REGISTER_TARGETS: Once = Once::new();
        let (module, triple) = (self.whole(), self.whole().get_triple());
        if !module.get_data_layout().as_str().is_empty() || triple.as_str().is_empty() {
            return;
        }
        // A layout needs no assembler and no disassembler.
        let parts = InitializationConfig {
            asm_parser: false,
            asm_printer: false,
            disassembler: false,
            ..InitializationConfig::default()
        };
        REGISTER_TARGETS.call_once(|| Target::initialize_all(&parts));
        if let Ok(target) = Target::from_triple(&triple)
            && let Some(machine) =
                target.create_target_machine_from_options(&triple, TargetMachineOptions::new())
        {
            module.set_data_layout(&machine.get_target_data().get_data_layout());
        }
    }
}

fn is_summary_index(bytes: &[u8], is_bitcode: bool) -> bool {
    if is_bitcode {
        return bytes.starts_with(BITCODE_INDEX);
    }
    bytes.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"^"))
}

/// Rewords `:LINE:COLUMN: error: CAUSE`, and blames a newer LLVM if one wrote the input.
fn explain_failure(bytes: &[u8], is_bitcode: bool, message: &str) -> String {
    let (place, cause) = message.split_once("error: ").unwrap_or(("", message));
    let cause = match place.trim_matches([':', ' ']).split_once(':') {
        Some((line, column)) => format!("line {line}, column {column}: {cause}"),
        None => cause.to_owned(),
    };
    let producer = if is_bitcode {
        number_after(message, "Producer: 'LLVM")
    } else {
        number_after(&String::from_utf8_lossy(bytes), "clang version ")
    };
    match producer {
        Some(producer) if producer > inkwell::support::get_llvm_version().0 => format!(
            "written by LLVM {producer}, which is newer than the LLVM {} in use: {cause}",
            version()
        ),
        _ if cause.contains("Expected a single module") => {
            "the bitcode holds several modules, as after llvm-cat or -fsplit-lto-unit; \
             take each out with llvm-modextract -b -n N"
                .into()
        }
        _ if is_bitcode => format!("damaged bitcode: {cause}"),
        _ if bytes.contains(&0) => format!("not valid LLVM IR: {}", crate::text::UNMARKED),
        _ => format!("not valid LLVM IR: {cause}"),
    }
}

fn number_after(text: &str, marker: &str) -> Option<u32> {
    let (_, rest) = text.split_once(marker)?;
    rest.trim_start().split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}
