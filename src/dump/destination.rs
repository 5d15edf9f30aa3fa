//! The folder that a batch of dumps goes to.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{FORMAT, LABEL, Label, MANIFEST};
use crate::error::Result;
use crate::output::cleanup::leftovers;
use crate::output::files::{Staging, cannot_write, publish, withdraw};

/// Gathers dumps out of sight, and then replaces an earlier run's with them all at once.
pub struct Destination {
    folder: PathBuf,
    staging: Staging,
    /// Each module's folder. Those of other shards are here too, so that shards can share one.
    names: Vec<String>,
    finished: Vec<usize>,
}

impl Destination {
    pub fn new<'a>(folder: &Path, modules: impl Iterator<Item = &'a str>) -> Result<Self> {
        let staging = Staging::for_folder(folder)?;
        // Some file systems ignore case.
        let mut taken = FxHashSet::default();
        let mut copies = FxHashMap::default();
        let unique = |stem: String| loop {
            let copy = *copies.entry(stem.clone()).and_modify(|copy| *copy += 1).or_insert(1);
            let name = if copy == 1 { stem.clone() } else { format!("{stem}-{copy}") };
            let is_free =
                fs::symlink_metadata(folder.join(&name)).ok().is_none_or(|it| it.is_dir());
            if is_free && taken.insert(name.to_lowercase()) {
                return name;
            }
        };
        let names = modules.map(harmless_stem).map(unique).collect();
        Ok(Self { folder: folder.to_owned(), staging, names, finished: Vec::new() })
    }

    pub fn staging(&self) -> &Path {
        self.staging.path()
    }

    /// Labels a dump that has been written whole.
    pub fn finish(&mut self, index: usize, module: &str) -> Result<()> {
        let label =
            Label { format: FORMAT, module: module.into(), folder: self.names[index].clone() };
        let json = serde_json::to_string(&label).expect("a label is plain data") + "\n";
        self.finished.push(index);
        fs::write(Self::staged(self.staging(), index).join(LABEL), json)
            .map_err(cannot_write(&self.folder))
    }

    /// Where a worker writes the dump of a module.
    pub fn staged(staging: &Path, index: usize) -> PathBuf {
        staging.join(index.to_string())
    }

    /// Puts the finished dumps in place, and removes the earlier ones that are now stale: all
    /// but those of the modules that were not `attempted`. Gives how many were removed.
    pub fn publish(self, attempted: &[usize]) -> Result<usize> {
        let _uninterrupted = leftovers();
        let mut current: FxHashSet<&String> = self.names.iter().collect();
        for &index in attempted {
            current.remove(&self.names[index]);
        }
        for &index in &self.finished {
            let folder = self.folder.join(&self.names[index]);
            publish(&Self::staged(self.staging(), index), &folder, MANIFEST)
                .map_err(cannot_write(&folder))?;
            current.insert(&self.names[index]);
        }
        let mut removed = 0;
        for entry in fs::read_dir(&self.folder).map_err(cannot_write(&self.folder))?.flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_dir())
                && let Ok(Some(label)) = Label::read(&entry.path())
                && entry.file_name() == *label.folder
                && !current.contains(&label.folder)
            {
                withdraw(&entry.path(), MANIFEST).map_err(cannot_write(&entry.path()))?;
                removed += 1;
            }
        }
        Ok(removed)
    }
}

/// A module's file name without its extension, in characters that mean nothing in a path.
fn harmless_stem(module: &str) -> String {
    const LONGEST: usize = 60;
    let name = module.trim_end_matches('/').rsplit('/').next().unwrap_or(module);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let harmless = |c: char| if c.is_alphanumeric() || "-_.+".contains(c) { c } else { '_' };
    let stem: String =
        stem.trim_start_matches(['.', '-']).chars().map(harmless).take(LONGEST).collect();
    if stem.is_empty() { "module".into() } else { stem }
}
