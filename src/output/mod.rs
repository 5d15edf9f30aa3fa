//! Writes to the terminal and to files, leaving nothing half done.

pub mod cleanup;
pub mod files;
pub mod folder;
pub mod terminal;
