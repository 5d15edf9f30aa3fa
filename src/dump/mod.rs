//! Reads and writes facts as Soufflé does: a folder per module, a `.facts` file per relation.
//!
//! Beside them lie two files that Soufflé ignores and that a folder made by hand may lack:
//! a [`Label`], and the entities in layout order, so that results come in the IR's order.
//! A [`packed`] dump has one file in place of all but the label.

mod destination;
mod entities;
pub mod packed;
mod read;
mod record;
mod table;
mod write;

use std::cell::LazyCell;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use destination::{Destination, is_output_of};
pub use read::{read, read_table};
pub use write::{RowWriter, write};

use crate::error::{Error, Result};
use crate::text;

/// Rises when a dump can no longer be read as before.
const FORMAT: u32 = 1;
const LABEL: &str = "loopdl-dump.json";
const ENTITIES: &str = "loopdl-entities.txt";
const MANIFEST: &str = ".loopdl-facts";
/// The facts that not every dump of this format has. Each states a guarantee or serves only
/// profit or display, so that its lack costs claims, and makes none false.
const LATER_FACTS: [&str; 24] = [
    "stable_pointer",
    "exact_definition",
    "local_uses",
    "direct_call",
    "never_touches",
    "parameter_attribute",
    "declared_range",
    "aligned",
    "access_alignment",
    "dereferenceable",
    "object_size",
    "initial_value",
    "invariant_load",
    "alias_type",
    "alias_type_parent",
    "alias_scope",
    "outside_scope",
    "declares_scope",
    "target_feature",
    "loop_setting",
    "inlined_at",
    "declared_at",
    "unit_file",
    "variable_name",
];
/// Follows a defined function in [`ENTITIES`].
const DEFINED: &str = "\tdefined";
/// The one row that a relation with no columns can have.
const EMPTY_ROW: &str = "()";

#[derive(Serialize, Deserialize)]
struct Label {
    format: u32,
    /// The input that was dumped.
    #[serde(default)]
    module: String,
    /// The name that loopdl gave the folder. Under another, it is a user's copy.
    #[serde(default)]
    folder: String,
}

impl Label {
    fn read(folder: &Path) -> Result<Option<Self>> {
        let Ok(bytes) = fs::read(folder.join(LABEL)) else { return Ok(None) };
        let label = text::decode(&bytes)
            .and_then(|text| serde_json::from_str(&text).map_err(|error| error.to_string()));
        label.map(Some).map_err(|cause| Error::input(cause).about(LABEL))
    }
}

fn file_of(folder: &Path, relation: &str) -> PathBuf {
    folder.join(format!("{relation}.facts"))
}

/// Tells whether a dump has a relation. Damage is left for when its facts are read.
pub fn holds(folder: &Path) -> impl Fn(&str) -> bool {
    let packed =
        LazyCell::new(move || packed::file_of(folder).map(|file| packed::Packed::open(&file)));
    move |relation| match &*packed {
        Some(packed) => packed.as_ref().is_ok_and(|packed| packed.holds(relation)),
        None => file_of(folder, relation).exists(),
    }
}

/// Whether a dump that lacks one of the library's facts is read as if that had no row.
pub fn is_optional(relation: &str) -> bool {
    LATER_FACTS.contains(&relation)
}

/// Whether loopdl wrote a dump in this folder.
pub fn is_marked(folder: &Path) -> bool {
    folder.join(LABEL).exists() || folder.join(packed::FILE).exists()
}

pub fn has_facts(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|files| files.flatten().any(|file| is_facts(&file.path())))
}

/// Whether a file in a dump's folder belongs to the dump.
pub fn is_part(file: &Path) -> bool {
    is_facts(file)
        || [LABEL, ENTITIES, MANIFEST, packed::FILE].iter().any(|name| file.ends_with(name))
}

fn is_facts(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "facts")
}
