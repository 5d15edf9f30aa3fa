//! Finds a rewrite by its name or its path, and compiles it.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{BUILT_IN, BUILT_IN_FOLDER, RuleFiles, Unsaved, built_in_sources};
use crate::error::{Error, Result};
use crate::lang::rewrites::{self, FOLDER, VOCABULARY};
use crate::lang::{Program, Source};
use crate::output::terminal;

/// The built-in rewrites by name, compiled but for the texts of their files.
const COMPILED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/built_in_rewrites.rs"));

/// What the built-in rewrites need beyond a library that was exported from 4810d7d.
const ADAPTER: &str = include_str!("4810d7d.dl");

#[derive(Clone, Serialize, Deserialize)]
pub struct Rewrite {
    /// As the user gave it.
    pub name: String,
    pub program: Arc<Program>,
    /// Whether it only tidies up after the one that asked for it, in the functions which that changed.
    pub is_follower: bool,
}

/// Each built-in rewrite's name, and the line of its file that says what it does.
pub fn built_in_rewrites() -> impl Iterator<Item = (&'static str, &'static str)> {
    BUILT_IN.iter().filter_map(|(path, text)| {
        Some((
            name_of(path, Path::new(FOLDER))?,
            text.lines().next()?.trim_start_matches(['/', ' ']),
        ))
    })
}

/// The built-in library, with just the rules of `screens.dl`.
pub fn screens() -> Program {
    with_texts(include_bytes!(concat!(env!("OUT_DIR"), "/screens")))
}

fn with_texts(compiled: &[u8]) -> Program {
    let mut program: Program = postcard::from_bytes(compiled).expect("the build wrote it");
    for source in &mut program.sources {
        let path = source.path.get(BUILT_IN_FOLDER.len() + 1..);
        source.text.extend(BUILT_IN.iter().find(|it| Some(it.0) == path).map(|it| it.1));
    }
    program
}

fn name_of<'p>(path: &'p str, folder: &Path) -> Option<&'p str> {
    Path::new(path).file_stem()?.to_str().filter(|_| Path::new(path).parent() == Some(folder))
}

impl RuleFiles {
    /// The rewrites with these names, or else in these files, each with its followers after it.
    pub fn rewrites<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Result<Vec<Rewrite>> {
        let found = names.into_iter().map(|name| self.rewrite_and_followers(name));
        Ok(found.collect::<Result<Vec<_>>>()?.concat())
    }

    fn rewrite_and_followers(&self, name: &str) -> Result<Vec<Rewrite>> {
        let mut found = vec![self.rewrite_alone(name)?];
        let mut next = 0;
        while let Some(program) = found.get(next).map(|rewrite| rewrite.program.clone()) {
            let not_plain =
                |rule| Error::rules("`rewrite_then` takes only facts").about(program.place(rule));
            for follower in rewrites::followers(&program).map_err(not_plain)? {
                if !found.iter().any(|rewrite| rewrite.name == follower) {
                    found.push(Rewrite { is_follower: true, ..self.rewrite_alone(&follower)? });
                }
            }
            next += 1;
        }
        Ok(found)
    }

    fn rewrite_alone(&self, name: &str) -> Result<Rewrite> {
        let is_unchanged = self.folder.is_none() && self.layers.user.is_empty();
        let program = match COMPILED.iter().find(|it| is_unchanged && it.0 == name) {
            Some((_, bytes)) => with_texts(bytes),
            None => {
                let files =
                    self.with_rewrite(name).map_or_else(|| self.with_rewrite_file(name), Ok)?;
                let mut program = files.load_and_warn(None)?;
                rewrites::keep_edits(&mut program);
                if rewrites::parts(&program).is_empty() {
                    terminal::warn(&format!(
                        "{name}: no rule can derive a row of the library's edit relations"
                    ));
                }
                program
            }
        };
        Ok(Rewrite { name: name.into(), program: Arc::new(program), is_follower: false })
    }

    /// These files with one of the library's rewrites, if it has one of that name.
    pub fn with_rewrite(&self, name: &str) -> Option<Self> {
        let (folder, sources) = self.rewrite_files();
        let file = sources.iter().find(|file| name_of(&file.path, &folder) == Some(name))?;
        let mut files = self.with_vocabulary();
        files.layers.rewrite.extend(rewrites::with_includes(file.path.as_ref(), &sources));
        Some(files)
    }

    /// The same, with the first rewrite that is a file or includes it.
    pub fn with_rewrite_of(&self, file: &Path) -> Option<Self> {
        let mut rewrites =
            self.rewrite_names().into_iter().filter_map(|name| self.with_rewrite(&name));
        rewrites
            .find(|files| files.layers.rewrite.iter().any(|source| Path::new(&source.path) == file))
    }

    fn with_rewrite_file(&self, path: &str) -> Result<Self> {
        if !path.ends_with(".dl") && !path.contains('/') {
            let names = self.rewrite_names().join(", ");
            return Err(Error::usage(format!(
                "no rewrite `{path}`; name a .dl file, or one of {names}"
            )));
        }
        let mut files = self.with_vocabulary();
        files.read_program(path.as_ref(), &Unsaved::new()).map(|()| files)
    }

    pub fn rewrite_names(&self) -> Vec<String> {
        let (folder, sources) = self.rewrite_files();
        sources.iter().filter_map(|file| name_of(&file.path, &folder)).map(String::from).collect()
    }

    /// The files of the library's own rewrites.
    pub fn rewrite_sources(&self) -> &[Source] {
        self.rewrites.as_deref().unwrap_or_default()
    }

    /// Whether the library has rewrites of its own.
    pub fn has_rewrites(&self) -> bool {
        self.rewrites.is_some()
    }

    /// The library's folder of rewrites and its files, or else the built-in ones.
    fn rewrite_files(&self) -> (std::path::PathBuf, Vec<Source>) {
        let library = self.folder.as_deref().filter(|_| self.has_rewrites());
        let folder = library.unwrap_or(Path::new(BUILT_IN_FOLDER)).join(FOLDER);
        let sources = self.rewrites.clone().unwrap_or_else(|| built_in_under(&folder));
        (folder, sources)
    }

    fn with_vocabulary(&self) -> Self {
        let mut files = self.clone();
        if !self.has_rewrites() {
            let folder = Path::new(BUILT_IN_FOLDER).join(VOCABULARY).with_file_name("");
            files.layers.rewrite = built_in_under(&folder);
            let path = folder.join("4810d7d.dl").display().to_string();
            files.layers.rewrite.push(Source { path, text: ADAPTER.into() });
        }
        files
    }
}

fn built_in_under(folder: &Path) -> Vec<Source> {
    built_in_sources().filter(|file| Path::new(&file.path).starts_with(folder)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A key that only a count binds makes a use copy all that the count needs, which doubles the work.
    #[test]
    fn no_built_in_rule_has_the_recurrences_derived_twice() {
        let rewrites = COMPILED.iter().map(|&(name, bytes)| (name, with_texts(bytes)));
        for (name, program) in
            rewrites.chain([("the library", crate::library::load(None, None).unwrap())])
        {
            let forms = program.relations.iter().filter(|relation| relation.name == "form");
            assert_eq!(forms.count(), 1, "{name}");
        }
    }
}
