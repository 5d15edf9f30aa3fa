//! A module's facts as one compact file, of which a question reads only the relations that it needs.
//!
//! ```text
//! magic | format | the index's length | the index's checksum | index | sections
//! ```
//!
//! The three numbers take four bytes each, lowest first. postcard encodes all that follows them.

mod columns;
mod names;
mod read;
mod write;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use read::Packed;
pub use write::write;

pub const MAGIC: &[u8; 8] = b"\x89loopdl\n";
/// Rises when a file can no longer be read as before.
const FORMAT: u32 = 1;
const HEADER_BYTES: usize = MAGIC.len() + 3 * size_of::<u32>();
/// Its name in a dump's folder.
pub const FILE: &str = "facts.packed";

#[derive(Serialize, Deserialize)]
struct Index {
    /// The bytes of all sections.
    length: u64,
    names: Section,
    relations: Vec<Stored>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    name: String,
    arity: usize,
    section: Section,
}

#[derive(Serialize, Deserialize)]
struct Section {
    /// Counted from the end of the index.
    start: u64,
    length: u64,
    checksum: u32,
}

/// The packed file that a dump is or holds.
pub fn file_of(dump: &Path) -> Option<PathBuf> {
    [dump.join(FILE), dump.into()].into_iter().find(|path| path.is_file())
}
