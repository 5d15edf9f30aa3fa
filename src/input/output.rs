//! What a command writes, which it must neither take for input nor write over its input.

use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use object::ReadCache;

use super::container::format_of;
use super::format::Format;
use super::name_of;
use crate::dump;
use crate::error::Error;
use crate::output::files::{STAGING_PREFIX, is_same_file};

#[derive(Clone, Copy)]
pub enum Output<'a> {
    None,
    /// A folder of tables.
    Tables(&'a Path),
    /// A folder of dumps.
    Dumps(&'a Path),
    /// The file for a rewritten module.
    Module(&'a Path),
}

impl Output<'_> {
    /// Whether a path leads to the output itself.
    pub fn is(self, path: &Path) -> bool {
        let (Self::Tables(output) | Self::Dumps(output) | Self::Module(output)) = self else {
            return false;
        };
        fs::metadata(output)
            .is_ok_and(|output| fs::metadata(path).is_ok_and(|it| is_same_file(&it, &output)))
    }

    /// Whether a folder is the output, an unfinished one, or a dump that this run replaces.
    pub(super) fn owns(self, folder: &Path) -> bool {
        let name = folder.file_name().unwrap_or_default().as_bytes();
        name.starts_with(STAGING_PREFIX.as_bytes()) || self.is(folder) || self.replaces_dump(folder)
    }

    pub(super) fn replaces_dump(self, dump: &Path) -> bool {
        matches!(self, Self::Dumps(folder) if dump::is_output_of(dump, folder))
    }

    /// Whether a module is to be written over a file that holds something else.
    pub(super) fn replaces_other_than_ir(self) -> bool {
        let Self::Module(path) = self else { return false };
        let is_ir = |file| format_of(&ReadCache::new(file), path).is_ok_and(|it| it == Format::Ir);
        path.is_file() && !File::open(path).is_ok_and(is_ir)
    }
}

pub fn would_be_lost(input: &Path) -> Error {
    Error::usage("this is an input and not IR, so -o may not replace it").about(name_of(input))
}
