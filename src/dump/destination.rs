//! The folder that a batch of dumps goes to.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{FORMAT, LABEL, Label, MANIFEST};
use crate::error::Result;
use crate::output::files::{Staging, cannot_write};
use crate::output::folder::{OutputFolder, Turn, names_in};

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
        let turn = Turn::wait_for(&self.folder).map_err(cannot_write(&self.folder))?;
        let mut current: FxHashSet<&String> = self.names.iter().collect();
        for &index in attempted {
            current.remove(&self.names[index]);
        }
        let places = self.finished.iter().map(|&index| {
            (
                &self.names[index],
                self.folder.join(&self.names[index]),
                Self::staged(self.staging(), index),
            )
        });
        for (_, path, staged) in places.clone() {
            let folder = OutputFolder::read(&path, MANIFEST);
            names_in(&staged).and_then(|it| folder.check_free(&it)).map_err(cannot_write(&path))?;
        }
        for (name, path, staged) in places {
            let folder = OutputFolder::read(&path, MANIFEST);
            folder.replace(&staged, None, &turn).map_err(cannot_write(&path))?;
            current.insert(name);
        }
        let mut removed = 0;
        for entry in fs::read_dir(&self.folder).map_err(cannot_write(&self.folder))?.flatten() {
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir())
                && name_given_to(&path).is_some_and(|name| !current.contains(&name))
            {
                OutputFolder::read(&path, MANIFEST).withdraw(&turn).map_err(cannot_write(&path))?;
                removed += 1;
            }
        }
        Ok(removed)
    }
}

/// Whether a dump is one that a run into `destination` replaces or removes.
pub fn is_output_of(dump: &Path, destination: &Path) -> bool {
    let (Ok(dump), Ok(destination)) = (dump.canonicalize(), destination.canonicalize()) else {
        return false;
    };
    dump.parent() == Some(&destination) && name_given_to(&dump).is_some()
}

/// A dump's name, if it is still the one that loopdl gave it.
fn name_given_to(dump: &Path) -> Option<String> {
    let label = Label::read(dump).ok()??;
    (*dump.file_name()? == *label.folder).then_some(label.folder)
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
