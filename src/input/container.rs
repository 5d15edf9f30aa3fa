//! Finds the bitcode inside objects and archives, reading little more than their headers.

use std::ffi::OsStr;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection, ReadRef};

use super::format::{Format, HEAD};
use crate::error::{Error, Result};
use crate::llvm::BITCODE_MAGIC;

/// Where `-fembed-bitcode`, rustc and `-ffat-lto-objects` leave a module.
const SECTIONS: [&str; 3] = [".llvmbc", "__bitcode", ".llvm.lto"];

pub struct Member<'data> {
    pub name: &'data Path,
    /// `None` in a thin archive, whose members are files beside it.
    pub bytes: Option<Range<u64>>,
}

pub fn members<'data>(archive: impl ReadRef<'data>) -> Result<Vec<Member<'data>>> {
    let damaged = |error: object::Error| Error::input(format!("damaged archive: {error}"));
    let mut members = Vec::new();
    for member in ArchiveFile::parse(archive).map_err(damaged)?.members() {
        let member = member.map_err(damaged)?;
        let (start, size) = member.file_range();
        let bytes = (!member.is_thin()).then(|| start..start.saturating_add(size));
        members.push(Member { name: Path::new(OsStr::from_bytes(member.name())), bytes });
    }
    Ok(members)
}

/// The format of the file that `data` holds.
pub fn format_of<'data>(data: impl ReadRef<'data>, name: &Path) -> Result<Format> {
    let head = data.len().and_then(|size| data.read_bytes_at(0, size.min(HEAD)));
    Ok(Format::of(head.map_err(|()| Error::input("cannot read it to its end"))?, name))
}

/// Where an object's modules lie. A linked file has one for each object that went into it.
pub fn embedded_modules<'data>(data: impl ReadRef<'data>) -> Result<Vec<Range<u64>>> {
    let damaged = |error: object::Error| Error::input(format!("damaged object file: {error}"));
    let object = object::File::parse(data).map_err(damaged)?;
    let section = SECTIONS.iter().find_map(|name| object.section_by_name(name)?.file_range());
    let Some((start, size)) = section else { return Ok(Vec::new()) };
    let end = start.saturating_add(size);
    if data.len().is_ok_and(|length| end > length) {
        return Err(Error::input("damaged object file: its bitcode is cut short"));
    }
    // `-fembed-bitcode=marker` leaves a section of at most one byte.
    Ok(if size <= 1 { Vec::new() } else { split_modules(data, start..end) })
}

/// Splits concatenated bitcode by skipping its top-level blocks, each of which states its length.
/// That reads only the head of each block, so the main process never loads a module.
fn split_modules<'data>(data: impl ReadRef<'data>, section: Range<u64>) -> Vec<Range<u64>> {
    const ENTER_BLOCK: u8 = 1;
    let mut modules: Vec<Range<u64>> = Vec::new();
    let mut at = section.start;
    while at < section.end {
        match (data.read_bytes_at(at, 8), modules.last_mut()) {
            (Ok(header), _) if header.starts_with(BITCODE_MAGIC) => {
                modules.push(at..at + 4);
                at += 4;
            }
            (Ok(&[first, _, _, _, a, b, c, d]), Some(module)) if first & 3 == ENTER_BLOCK => {
                at += 8 + 4 * u64::from(u32::from_le_bytes([a, b, c, d]));
                module.end = at.min(section.end);
            }
            (Ok([0, ..]) | Err(()), Some(_)) => at += 1,
            // LLVM can read a wrapper, and says best what is wrong with anything else.
            _ => return vec![section],
        }
    }
    modules
}
