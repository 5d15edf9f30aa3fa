//! Replaces an earlier run's files in an output folder, and touches nothing else.
//!
//! A manifest says which files are loopdl's. Each has a line with its size, a tab and its name.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::MutexGuard;

use rustix::fs::{FlockOperation, flock};

use super::cleanup::{Leftovers, leftovers};
use super::files::is_same_file;

const LOCK: &str = ".loopdl-lock";
/// Starts the manifest's line that says which shard wrote the files.
const SHARD: &str = "shard\t";

/// The sole right to change a folder. Other runs wait for it, and so does an interrupt.
pub struct Turn {
    path: PathBuf,
    _lock: File,
    _uninterrupted: MutexGuard<'static, Leftovers>,
}

impl Turn {
    pub fn wait_for(folder: &Path) -> io::Result<Self> {
        let path = folder.join(LOCK);
        loop {
            let lock = File::options().create(true).append(true).open(&path)?;
            // Where a file system has no locks, runs cannot take turns.
            let _ = flock(&lock, FlockOperation::LockExclusive);
            // The run before removes the file as it ends its turn.
            let locked = lock.metadata()?;
            if fs::metadata(&path).is_ok_and(|current| is_same_file(&current, &locked)) {
                return Ok(Self { path, _lock: lock, _uninterrupted: leftovers() });
            }
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// A folder of output, as its manifest describes it.
pub struct OutputFolder {
    path: PathBuf,
    manifest: &'static str,
    /// The files that an earlier run wrote and that still have the size it gave them.
    own: BTreeMap<String, u64>,
    /// The shard that wrote them, as `I/N`.
    pub shard: Option<String>,
}

impl OutputFolder {
    pub fn read(path: &Path, manifest: &'static str) -> Self {
        let listing = fs::read_to_string(path.join(manifest)).unwrap_or_default();
        let unchanged = |line: &str| {
            let (size, name) = line.split_once('\t').filter(|(_, name)| !name.contains('/'))?;
            let file = fs::symlink_metadata(path.join(name)).ok()?;
            (file.is_file() && size.parse() == Ok(file.len())).then(|| (name.into(), file.len()))
        };
        let own: BTreeMap<_, _> = listing.lines().filter_map(unchanged).collect();
        let shard = listing.lines().find_map(|line| line.strip_prefix(SHARD));
        let shard = shard.filter(|_| !own.is_empty()).map(String::from);
        Self { path: path.into(), manifest, own, shard }
    }

    /// Refuses names that are taken by something that holds data and is not loopdl's.
    pub fn check_free(&self, names: &BTreeSet<String>) -> io::Result<()> {
        for name in names.iter().filter(|name| !self.own.contains_key(*name)) {
            let fault = match fs::symlink_metadata(self.path.join(name)) {
                Ok(file) if file.is_dir() => "is a folder",
                Ok(file) if !file.is_file() || file.len() > 0 => {
                    "is not as loopdl wrote it, so nothing was replaced; move it, or choose another folder"
                }
                _ => continue,
            };
            return Err(io::Error::other(format!("{name} {fault}")));
        }
        Ok(())
    }

    /// Moves the files of `staged` here, in place of loopdl's own. Check their names first.
    pub fn replace(self, staged: &Path, shard: Option<&str>, _: &Turn) -> io::Result<()> {
        let names = names_in(staged)?;
        let mut listing: String = shard.iter().map(|shard| format!("{SHARD}{shard}\n")).collect();
        for name in &names {
            listing += &manifest_line((name, &fs::metadata(staged.join(name))?.len()));
        }
        if fs::symlink_metadata(&self.path).is_err() {
            fs::write(staged.join(self.manifest), listing)?;
            return fs::rename(staged, &self.path);
        }
        let write_manifest = |listing: String| {
            fs::write(staged.join(self.manifest), listing)?;
            fs::rename(staged.join(self.manifest), self.path.join(self.manifest))
        };
        // If this run is killed half way, the next still knows both the old files and the new.
        write_manifest(self.own.iter().map(manifest_line).chain([listing.clone()]).collect())?;
        for name in &names {
            fs::rename(staged.join(name), self.path.join(name))?;
        }
        for stale in self.own.keys().filter(|name| !names.contains(*name)) {
            fs::remove_file(self.path.join(stale))?;
        }
        write_manifest(listing)
    }

    /// Removes what loopdl wrote, and the folder too if it holds nothing else.
    pub fn withdraw(self, _: &Turn) -> io::Result<()> {
        for name in self.own.keys() {
            fs::remove_file(self.path.join(name))?;
        }
        let _ = fs::remove_file(self.path.join(self.manifest));
        let _ = fs::remove_dir(&self.path);
        Ok(())
    }
}

fn manifest_line((name, size): (&String, &u64)) -> String {
    format!("{size}\t{name}\n")
}

/// The files in a folder that loopdl has staged.
pub fn names_in(staged: &Path) -> io::Result<BTreeSet<String>> {
    fs::read_dir(staged)?.map(|entry| Ok(entry?.file_name().display().to_string())).collect()
}
