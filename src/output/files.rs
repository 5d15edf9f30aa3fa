//! Files that appear whole or not at all.
//!
//! Output is written in a hidden folder beside its destination, then renamed into place. `tempfile`
//! makes the folder. What is here beside that is for interrupts, links, devices and runs that were killed.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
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

pub fn is_same_file(one: &Metadata, other: &Metadata) -> bool {
    (one.dev(), one.ino()) == (other.dev(), other.ino())
}

/// Writes one file. If that fails or is interrupted, what was there before remains.
pub fn write_whole(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            // A device or a pipe is written to, not replaced.
            return fs::write(path, contents);
        }
        let links = links_from(path)?;
        if let Some(existing) = &existing
            && let Some(mut open) = already_open(&links, existing)?
        {
            return open.write_all(contents);
        }
        let target = &links[links.len() - 1];
        let staging = Staging::inside(target.parent().unwrap_or(Path::new(".")))?;
        let staged = staging.path().join("file");
        fs::write(&staged, contents)?;
        if let Some(existing) = existing {
            fs::set_permissions(&staged, existing.permissions())?;
        }
        fs::rename(&staged, target)
    };
    write().map_err(cannot_write(path))
}

/// A path, and each that its symbolic links lead to. The last need not exist.
fn links_from(path: &Path) -> io::Result<Vec<PathBuf>> {
    const MOST_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    let links: Vec<_> = std::iter::successors(Some(path.into()), next).take(MOST_LINKS).collect();
    if links.len() == MOST_LINKS { Err(rustix::io::Errno::LOOP.into()) } else { Ok(links) }
}

/// The file, if the caller has opened it for us: replacing it would lose what else they write.
fn already_open(links: &[PathBuf], file: &Metadata) -> io::Result<Option<File>> {
    for stream in [io::stdout().as_fd(), io::stderr().as_fd()] {
        if let Ok(stream) = stream.try_clone_to_owned().map(File::from)
            && is_same_file(&stream.metadata()?, file)
        {
            return Ok(Some(stream));
        }
    }
    let is_descriptor = |link: &&PathBuf| {
        let folder = link.parent().and_then(|folder| fs::canonicalize(folder).ok());
        folder.is_some_and(|it| {
            it.ends_with("fd") && (it.starts_with("/proc") || it.starts_with("/dev"))
        })
    };
    links.iter().find(is_descriptor).map(|link| File::options().append(true).open(link)).transpose()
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

/// A path from the current folder, if it lies below it.
pub fn short_path(file: &str) -> &str {
    static HERE: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::env::current_dir().ok());
    HERE.as_ref().and_then(|here| Path::new(file).strip_prefix(here).ok()?.to_str()).unwrap_or(file)
}

/// A relative path stays relative.
pub fn uri_of(path: &str) -> String {
    // All but a path's slashes, and what RFC 3986 leaves unreserved.
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    let scheme = if Path::new(path).is_absolute() { "file://" } else { "" };
    format!("{scheme}{}", utf8_percent_encode(path, ESCAPED))
}
