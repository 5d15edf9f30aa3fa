//! The open files, and the program that each is a part of.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use rustc_hash::FxBuildHasher;
use serde_json::{Value, json};

use super::positions::{path_of, range};
use crate::error::Result;
use crate::lang::{self, Compiled, Diagnostic, Program, Source, Span, rewrites};
use crate::library::{self, RuleFiles, Unsaved, identity};
use crate::output::files::uri_of;
use crate::text;

/// For one file.
const MOST_DIAGNOSTICS: usize = 100;
/// How many files beside one are searched for an `#include` of it.
const MOST_NEIGHBOURS: usize = 200;

/// What a file is compiled with.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Root {
    Library(PathBuf),
    /// A library, and a file among its rewrites.
    Rewrite(PathBuf, PathBuf),
    Program(PathBuf),
}

struct Unit {
    compiled: Compiled,
    /// The library's rewrites that are not a part of it, but may use its names.
    others: Vec<Source>,
}

pub struct Workspace {
    /// The library for programs, unless it is the built-in one.
    rules: Option<PathBuf>,
    texts: Unsaved,
    /// As the editor spells them.
    uris: BTreeMap<PathBuf, String>,
    units: BTreeMap<Root, Result<Unit>>,
}

/// An open file.
pub struct Document<'w> {
    workspace: &'w Workspace,
    pub program: &'w Program,
    pub others: &'w [Source],
    /// Its place among the program's sources.
    pub source: usize,
    pub text: &'w str,
}

impl Workspace {
    pub fn new(rules: Option<PathBuf>) -> Self {
        let (texts, uris, units) = Default::default();
        Self { rules: rules.as_deref().map(identity), texts, uris, units }
    }

    /// Gives a file the editor's text, or with `None` that of the disk again.
    pub fn set(&mut self, uri: &str, text: Option<&str>) {
        let path = identity(&path_of(uri));
        let text = text.map(|text| text::decode(text.as_bytes()).unwrap_or_else(|_| text.into()));
        // Opening or closing a file may change which files there are.
        let edited = text.as_ref().filter(|_| self.texts.contains_key(&path));
        self.units.retain(|_, unit| {
            let (Ok(Unit { compiled, others }), Some(text)) = (unit, edited) else { return false };
            others
                .iter_mut()
                .filter(|it| is_file(it, &path))
                .for_each(|it| it.text.clone_from(text));
            !compiled.program.sources.iter().any(|source| is_file(source, &path))
        });
        match text {
            Some(text) => {
                self.uris.insert(path.clone(), uri.into());
                self.texts.insert(path, text);
            }
            None => _ = self.texts.remove(&path),
        }
    }

    pub fn forget(&mut self) {
        self.units.clear();
    }

    pub fn document(&mut self, uri: &str) -> Option<Document<'_>> {
        let path = identity(&path_of(uri));
        let root = self.compiled(&path);
        let Unit { compiled: Compiled { program, .. }, others } =
            self.units[&root].as_ref().ok()?;
        let source = program.sources.iter().rposition(|source| is_file(source, &path))?;
        Some(Document {
            workspace: self,
            program,
            others,
            source,
            text: &program.sources[source].text,
        })
    }

    /// By URI: those of the open files, and of any other that one of them has spoilt.
    pub fn diagnostics(&mut self) -> BTreeMap<String, Vec<Value>> {
        let mut all = BTreeMap::<_, Vec<_>>::new();
        for path in Vec::from_iter(self.texts.keys().cloned()) {
            let root = self.compiled(&path);
            let own = all.entry(self.uris[&path].clone()).or_default();
            let Compiled { program, errors, warnings } = match &self.units[&root] {
                Ok(unit) => &unit.compiled,
                Err(error) => {
                    own.push(json!({"range": range("", Span::default()), "severity": 1, "message": error.to_string()}));
                    continue;
                }
            };
            for (severity, diagnostic) in
                errors.iter().map(|it| (1, it)).chain(warnings.iter().map(|it| (2, it)))
            {
                let shown = self.diagnostic(program, severity, diagnostic);
                let list =
                    all.entry(self.uri(&program.sources[diagnostic.span.source])).or_default();
                if list.len() < MOST_DIAGNOSTICS && !list.contains(&shown) {
                    list.push(shown);
                }
            }
        }
        all
    }

    fn diagnostic(&self, program: &Program, severity: u8, diagnostic: &Diagnostic) -> Value {
        let Diagnostic { message, span, related, help, .. } = diagnostic;
        let related = related.iter().take(MOST_DIAGNOSTICS).map(|(span, note)| {
            json!({"location": self.location(&program.sources[span.source], *span), "message": note})
        });
        json!({
            "range": range(&program.sources[span.source].text, *span),
            "severity": severity,
            "source": "loopdl",
            "message": help.as_ref().map_or_else(|| message.clone(), |help| format!("{message}\nhelp: {help}")),
            "relatedInformation": Value::from_iter(related),
        })
    }

    fn location(&self, source: &Source, span: Span) -> Value {
        json!({"uri": self.uri(source), "range": range(&source.text, span)})
    }

    fn uri(&self, source: &Source) -> String {
        let (path, built_in) = (Path::new(&source.path), source.path.strip_prefix("rules/"));
        match built_in {
            Some(name) => uri_of(&exported_library().join(name).to_string_lossy()),
            None => self.uris.get(&identity(path)).cloned().unwrap_or_else(|| uri_of(&source.path)),
        }
    }

    /// Compiles what a file belongs to, unless that is done.
    fn compiled(&mut self, path: &Path) -> Root {
        let root = self.root_of(path);
        if !self.units.contains_key(&root) {
            self.units.insert(root.clone(), self.compile(&root));
        }
        root
    }

    fn root_of(&self, path: &Path) -> Root {
        let is_library =
            |folder: &&Path| ["schema.dl", "algebra.dl"].iter().all(|it| folder.join(it).is_file());
        match path.ancestors().skip(1).filter(|it| it.is_absolute()).find(is_library) {
            Some(folder) if path.starts_with(folder.join(rewrites::FOLDER)) => {
                Root::Rewrite(folder.into(), path.into())
            }
            Some(folder) => Root::Library(folder.into()),
            None => Root::Program(self.includer_of(path).unwrap_or_else(|| path.into())),
        }
    }

    /// A file that is open or beside this one, and includes it. On its own, it might lack declarations.
    fn includer_of(&self, path: &Path) -> Option<PathBuf> {
        let beside = path
            .parent()
            .and_then(|folder| fs::read_dir(folder).ok())
            .into_iter()
            .flatten()
            .flatten();
        let beside = beside
            .map(|entry| entry.path())
            .filter(|it| it.extension() == path.extension() && it.is_file());
        let candidates = self.texts.keys().cloned().chain(beside.take(MOST_NEIGHBOURS));
        let includes_it = |other: &PathBuf| {
            let text = self
                .texts
                .get(other)
                .cloned()
                .or_else(|| fs::read_to_string(other).ok())
                .unwrap_or_default();
            text.contains("include")
                && lang::includes(&text, 0)
                    .iter()
                    .any(|(name, _)| identity(&other.with_file_name(name)) == path)
        };
        candidates.filter(|other| other != path).filter(includes_it).min()
    }

    fn compile(&self, root: &Root) -> Result<Unit> {
        let read =
            |rules: Option<&Path>, program| RuleFiles::read_unsaved(rules, program, &self.texts);
        let files = match root {
            Root::Library(folder) => read(Some(folder), None)?,
            Root::Rewrite(folder, file) => match read(Some(folder), None)?.with_rewrite_of(file) {
                Some(files) => files,
                None => read(Some(folder), Some(file))?,
            },
            Root::Program(file) => read(self.rules.as_deref(), Some(file))?,
        };
        let mut others = files.rewrite_sources().to_vec();
        let compiled = files.compile(None);
        others.retain(|other| {
            compiled.program.sources.iter().all(|source| source.path != other.path)
        });
        Ok(Unit { compiled, others })
    }
}

/// The built-in library's paths are relative, and name no file.
fn is_file(source: &Source, path: &Path) -> bool {
    let own = Path::new(&source.path);
    own == path || own.is_absolute() && own.file_name() == path.file_name() && identity(own) == path
}

/// A copy of the built-in rules, since an editor can go only to a file. Each version has its own.
fn exported_library() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
        let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache")));
        let name = format!("loopdl/rules-{:016x}", FxBuildHasher.hash_one(library::BUILT_IN));
        let kept =
            cache.map(|cache| cache.join(name)).filter(|folder| library::export(folder).is_ok());
        // That copy has been edited, or cannot be written.
        let fresh = || {
            tempfile::tempdir()
                .ok()
                .map(tempfile::TempDir::keep)
                .filter(|it| library::export(it).is_ok())
        };
        kept.or_else(fresh).unwrap_or_default()
    });
    &FOLDER
}

impl Document<'_> {
    pub fn location(&self, source: &Source, span: Span) -> Value {
        self.workspace.location(source, span)
    }
}
