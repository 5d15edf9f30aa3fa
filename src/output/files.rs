//! Files that appear whole or not at all.
//!
//! Output is written in a hidden folder beside its destination, then renamed into place.
//! A manifest in each output folder says which of its files a later run may remove.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rustix::fs::{FlockOperation, flock};
use tempfile::TempDir;

use super::cleanup::leftovers;
use crate::error::{Error, Result};

/// How the name of every unfinished folder starts.
pub const STAGING_PREFIX: &str = ".loopdl-unfinished-";

/// Turns a failed write into an error that names the file.
pub fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::output(format!("cannot write {}: {error}", path.display()))
}

/// Writes one file. If that fails or is interrupted, what was there before remains.
pub fn write_whole(path: &Path, contents: &[u8]) -> Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A device or a pipe is written to, not replaced.
        return fs::write(path, contents).map_err(cannot_write(path));
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let write = || {
        let staging = Staging::inside(target.parent().unwrap_or(Path::new(".")))?;
        let staged = staging.path().join("file");
        fs::write(&staged, contents)?;
        if let Some(existing) = existing {
            fs::set_permissions(&staged, existing.permissions())?;
        }
        fs::rename(&staged, &target)
    };
    write().map_err(cannot_write(path))
}

/// A hidden folder for unfinished output, removed on drop and on an interrupt.
pub struct Staging {
    folder: TempDir,
    /// Tells other runs that the folder is not abandoned.
    _lock: File,
}

impl Staging {
    /// Starts on the output for `folder`, which is created if need be.
    pub fn for_folder(folder: &Path) -> Result<Self> {
        let start = || {
            fs::create_dir_all(folder)?;
            remove_abandoned(folder)?;
            Self::inside(folder)
        };
        start().map_err(cannot_write(folder))
    }

    fn inside(parent: &Path) -> io::Result<Self> {
        let mut leftovers = leftovers();
        let folder = tempfile::Builder::new().prefix(STAGING_PREFIX).tempdir_in(parent);
        // The cause, without the name of a folder that the user never asked for.
        let folder = folder.map_err(|error| {
            io::Error::other(error.to_string().split(" at path ").next().unwrap_or_default())
        })?;
        let lock = File::open(folder.path())?;
        // Where a file system has no locks, no folder is ever taken for abandoned.
        let _ = flock(&lock, FlockOperation::NonBlockingLockExclusive);
        leftovers.folders.push(folder.path().to_owned());
        Ok(Self { folder, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let mut leftovers = leftovers();
        let _ = fs::remove_dir_all(self.path());
        leftovers.folders.retain(|folder| folder != self.path());
    }
}

/// Removes what runs that were killed outright left in `folder`. An empty staging folder
/// stays, since a run that has just made it may not have locked it yet.
fn remove_abandoned(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX)
            && fs::read_dir(entry.path()).is_ok_and(|mut files| files.next().is_some())
            && let Ok(lock) = File::open(entry.path())
            && flock(&lock, FlockOperation::NonBlockingLockExclusive).is_ok()
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
    Ok(())
}

/// Moves the files of `staged` into `folder`, where they replace all that its `manifest` lists.
/// Call it under [`leftovers`], so that no interrupt falls between two files.
pub fn publish(staged: &Path, folder: &Path, manifest: &str) -> io::Result<()> {
    let names: io::Result<BTreeSet<_>> =
        fs::read_dir(staged)?.map(|entry| Ok(entry?.file_name())).collect();
    let names = names?;
    let mut listing = String::new();
    for name in &names {
        let size = fs::metadata(staged.join(name))?.len();
        let _ = writeln!(listing, "{size}\t{}", name.display());
    }
    fs::write(staged.join(manifest), listing)?;
    if fs::symlink_metadata(folder).is_err() {
        return fs::rename(staged, folder);
    }
    if let Some(name) = names.iter().find(|name| folder.join(name).is_dir()) {
        return Err(io::Error::other(format!("{} is a folder", name.display())));
    }
    let earlier = written_before(folder, manifest);
    for name in &names {
        fs::rename(staged.join(name), folder.join(name))?;
    }
    for stale in earlier.iter().filter(|name| !names.contains(name.as_os_str())) {
        fs::remove_file(folder.join(stale))?;
    }
    fs::rename(staged.join(manifest), folder.join(manifest))
}

/// Removes what loopdl wrote in `folder`, and the folder too if it holds nothing else.
pub fn withdraw(folder: &Path, manifest: &str) -> io::Result<()> {
    for name in written_before(folder, manifest) {
        fs::remove_file(folder.join(name))?;
    }
    let _ = fs::remove_file(folder.join(manifest));
    let _ = fs::remove_dir(folder);
    Ok(())
}

/// The files in `folder` that an earlier run wrote and that still have the size it gave them.
fn written_before(folder: &Path, manifest: &str) -> BTreeSet<PathBuf> {
    let listing = fs::read_to_string(folder.join(manifest)).unwrap_or_default();
    let unchanged = |line: &str| {
        let (size, name) = line.split_once('\t').filter(|(_, name)| !name.contains('/'))?;
        let file = fs::symlink_metadata(folder.join(name)).ok()?;
        (file.is_file() && size.parse() == Ok(file.len())).then(|| name.into())
    };
    listing.lines().filter_map(unchanged).collect()
}
