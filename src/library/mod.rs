//! Finds rule files, built in or on disk, and compiles them.

mod rewrites;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use codespan_reporting::diagnostic::{self, Label, Severity};
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term;

use crate::algebra::FUNCTORS;
use crate::engine::Pattern;
use crate::error::{Error, Result};
use crate::lang::rewrites::{FOLDER, VOCABULARY};
use crate::lang::{
    self, Builtin, Compiled, Condition, Diagnostic, Functor, Layers, Literal, Program, Source,
    Term, counted,
};
use crate::output::files::{cannot_write, write_whole};
use crate::output::terminal::{self, printable_lines};
pub use rewrites::{Rewrite, built_in_rewrites, screens};

/// The files of `rules/` as they were at build time: relative path, text.
pub const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/built_in_rules.rs"));

/// The folder that messages place those in.
const BUILT_IN_FOLDER: &str = "rules";

/// The library, compiled, which spares most commands a third of their start-up.
const COMPILED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/built_in_program"));

/// The most diagnostics that one report shows.
const MOST_SHOWN: usize = 100;
/// A longer source line is not quoted.
const LONGEST_QUOTED_LINE: usize = 1000;

/// Compiles the library (every `.dl` file under `rules`, or else the built-in ones)
/// together with a user's program, if there is one.
pub fn load(rules: Option<&Path>, program: Option<&Path>) -> Result<Program> {
    if rules.is_none() && program.is_none() {
        return Ok(postcard::from_bytes(COMPILED).expect("the build wrote it"));
    }
    RuleFiles::read(rules, program)?.load(None)
}

/// The texts of the built-in library, less its rewrites.
pub fn built_in_texts() -> impl Iterator<Item = &'static str> {
    BUILT_IN.iter().filter(|(path, _)| !Path::new(path).starts_with(FOLDER)).map(|it| it.1)
}

fn built_in_sources() -> impl Iterator<Item = Source> {
    BUILT_IN.iter().map(|&(path, text)| Source {
        path: format!("{BUILT_IN_FOLDER}/{path}"),
        text: text.into(),
    })
}

/// The texts that an editor holds, by [`identity`]. They stand in for the files.
pub type Unsaved = BTreeMap<PathBuf, String>;

/// One path for all that lead to a file.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// Writes the built-in rules into a folder. A file there that differs is never overwritten.
pub fn export(folder: &Path) -> Result<()> {
    let files = BUILT_IN.iter().map(|&(name, text)| (folder.join(name), text));
    let is_edited =
        |(path, text): &(PathBuf, &str)| fs::read(path).is_ok_and(|it| it != text.as_bytes());
    if let Some((path, _)) = files.clone().find(is_edited) {
        let cause =
            "this differs from the built-in file, so nothing was written; export to a new folder";
        return Err(Error::output(cause).about(path.display()));
    }
    for (path, text) in files.filter(|(path, _)| !path.exists()) {
        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(cannot_write(&path))?;
        write_whole(&path, text.as_bytes())?;
    }
    Ok(())
}

/// The text of a library and of a user's program, with all that it includes.
#[derive(Clone, PartialEq, Eq)]
pub struct RuleFiles {
    /// Where the library lies, unless it is the built-in one.
    folder: Option<PathBuf>,
    layers: Layers,
    /// The files of the library's rewrites, or `None` if it is from before there were any.
    rewrites: Option<Vec<Source>>,
    unreadable_includes: Vec<Diagnostic>,
}

impl RuleFiles {
    /// A `program` that is no file may be the name of one of the library's rewrites.
    pub fn read(rules: Option<&Path>, program: Option<&Path>) -> Result<Self> {
        Self::read_unsaved(rules, program, &Unsaved::new())
    }

    pub fn read_unsaved(
        rules: Option<&Path>,
        program: Option<&Path>,
        unsaved: &Unsaved,
    ) -> Result<Self> {
        let mut library = match rules {
            Some(folder) => read_folder(folder, unsaved)?,
            None => built_in_sources().collect(),
        };
        let folder = rules.unwrap_or(Path::new(BUILT_IN_FOLDER));
        let has_edits = library.iter().any(|file| Path::new(&file.path) == folder.join(VOCABULARY));
        let is_rewrite = |file: &mut Source| Path::new(&file.path).starts_with(folder.join(FOLDER));
        let rewrites = has_edits.then(|| library.extract_if(.., is_rewrite).collect());
        let layers = Layers { library, ..Layers::default() };
        let folder = rules.map(Path::to_owned);
        let mut files = Self { folder, layers, rewrites, unreadable_includes: Vec::new() };
        if let Some(program) = program {
            let named = program.to_str().filter(|_| !program.is_file());
            match named.and_then(|name| files.with_rewrite(name)) {
                Some(rewrite) => return Ok(rewrite),
                None => files.read_program(program, unsaved)?,
            }
        }
        Ok(files)
    }

    /// Reads a file and those that it includes, each once.
    fn read_program(&mut self, program: &Path, unsaved: &Unsaved) -> Result<()> {
        let on_disk = self.layers.library.iter().filter(|_| self.folder.is_some());
        let mut seen: HashSet<PathBuf> = on_disk.map(|it| identity(it.path.as_ref())).collect();
        seen.insert(identity(program));
        let mut next = self.layers.user.len();
        self.layers.user.push(read_source(program, unsaved)?);
        while let Some(Source { path, text }) = self.layers.user.get(next) {
            let folder = Path::new(path).parent().map(Path::to_owned).unwrap_or_default();
            for (name, span) in lang::includes(text, self.layers.first_user() + next) {
                let included = folder.join(name);
                if seen.insert(identity(&included)) {
                    match read_source(&included, unsaved) {
                        Ok(source) => self.layers.user.push(source),
                        Err(error) => self
                            .unreadable_includes
                            .push(Diagnostic::new(span, format!("cannot include {error}"))),
                    }
                }
            }
            next += 1;
        }
        Ok(())
    }

    /// The program, or all its errors. A query's answers are its only output.
    pub fn load(self, query: Option<&str>) -> Result<Program> {
        Self::checked(self.compile(query))
    }

    /// The same, and prints the warnings that mean a premise can never hold.
    pub fn load_and_warn(self, query: Option<&str>) -> Result<Program> {
        let mut compiled = self.compile(query);
        compiled.warnings.retain(|warning| warning.is_urgent);
        terminal::eprint(&render(&compiled.program.sources, Severity::Warning, &compiled.warnings));
        Self::checked(compiled)
    }

    fn checked(Compiled { program, errors, .. }: Compiled) -> Result<Program> {
        if errors.is_empty() {
            return Ok(program);
        }
        // Whoever prints an error starts it with this word.
        let report = render(&program.sources, Severity::Error, &errors);
        Err(Error::rules(report.strip_prefix("error: ").unwrap_or(&report).trim_end()))
    }

    /// Warns only of the topmost layer.
    pub fn compile(self, query: Option<&str>) -> Compiled {
        let first_user = self.layers.first_user();
        let first_own = match self.layers.user.is_empty() && query.is_none() {
            true if self.layers.rewrite.is_empty() => 0,
            true => self.layers.library.len(),
            false => first_user,
        };
        let query = query.map(|text| Source { path: "query".into(), text: text.into() });
        let mut compiled = lang::compile(self.layers, query);
        compiled.warnings.retain(|warning| warning.span.source >= first_own);
        let unimplemented = unimplemented_functors(&compiled.program).into_iter();
        compiled.errors.extend(unimplemented.filter(|it| it.span.source >= first_user));
        compiled.errors.extend(faulty_patterns(&compiled.program));
        if !self.unreadable_includes.is_empty() {
            // The rest would be about what the missing file declares.
            compiled.errors = self.unreadable_includes;
        }
        compiled
    }
}

fn read_folder(folder: &Path, unsaved: &Unsaved) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name();
    // Editors leave hidden lock and backup files beside the ones that they edit.
    let is_hidden = |path: &Path| {
        path != folder && path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.')
    };
    for entry in walk {
        let path = match entry {
            Ok(entry) => entry.into_path(),
            Err(error) if error.path().is_some_and(is_hidden) => continue,
            Err(error) => {
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                return Err(Error::rules(cause).about(error.path().unwrap_or(folder).display()));
            }
        };
        let is_rule_file = path.extension().is_some_and(|it| it == "dl") && !path.is_dir();
        if is_rule_file
            && path != folder
            && !path.ancestors().take_while(|it| *it != folder).any(is_hidden)
        {
            sources.push(read_source(&path, unsaved)?);
        }
    }
    let new = unsaved.keys().filter(|path| path.starts_with(folder) && !path.exists());
    sources.extend(new.filter_map(|path| read_source(path, unsaved).ok()));
    if sources.is_empty() {
        let cause = "this is not a folder of .dl files; `loopdl rules export DIR` makes one";
        return Err(Error::rules(cause).about(folder.display()));
    }
    Ok(sources)
}

fn read_source(path: &Path, unsaved: &Unsaved) -> Result<Source> {
    let from_disk = || crate::text::decode(&fs::read(path).map_err(|error| error.to_string())?);
    let in_editor = (!unsaved.is_empty()).then(|| unsaved.get(&identity(path))).flatten();
    match in_editor.cloned().map_or_else(from_disk, Ok) {
        Ok(text) => Ok(Source { path: path.display().to_string(), text }),
        Err(cause) => Err(Error::rules(cause).about(path.display())),
    }
}

/// A `.functor` only names what the algebra implements.
fn unimplemented_functors(program: &Program) -> Vec<Diagnostic> {
    let declared = program.functors.iter().zip(&program.signatures);
    let check = |(name, signature): (&String, &lang::Signature)| {
        let message = match FUNCTORS.iter().find(|functor| functor.name == name) {
            Some(functor) if functor.arity == signature.parameters.len() => return None,
            Some(functor) => format!("`@{name}` takes {}", counted(functor.arity, "argument")),
            None => format!("loopdl does not support user-defined functors, and has no `@{name}`"),
        };
        Some(Diagnostic::new(signature.span, message))
    };
    declared.filter_map(check).collect()
}

/// A pattern that does not compile would drop every row without a word.
fn faulty_patterns(program: &Program) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for Literal { condition, span } in
        program.rules.iter().flat_map(|it| lang::all_literals(&it.body))
    {
        if let Condition::Call { functor: Functor::Builtin(Builtin::Matches), arguments, .. } =
            condition
            && let Some(Term::Text(pattern)) = arguments.first()
            && let Err(cause) = Pattern::new(pattern)
        {
            errors.push(Diagnostic::new(*span, format!("faulty pattern: {cause}")));
        }
    }
    lang::tidy(&mut errors);
    errors
}

/// Shows each diagnostic with its file, line, column and source line.
pub fn render(sources: &[Source], severity: Severity, diagnostics: &[Diagnostic]) -> String {
    let mut files = SimpleFiles::new();
    for source in sources {
        files.add(&source.path, &source.text);
    }
    let mut report = String::new();
    for Diagnostic { message, span, related, help, .. } in diagnostics.iter().take(MOST_SHOWN) {
        let mut labels = vec![Label::primary(span.source, span.start..span.end)];
        labels.extend(related.iter().take(MOST_SHOWN).map(|(span, note)| {
            Label::secondary(span.source, span.start..span.end).with_message(note)
        }));
        let is_quotable = labels.iter().all(|label| {
            let (before, after) = sources[label.file_id].text.split_at(label.range.start);
            let line = [before.rsplit('\n').next(), after.split('\n').next()];
            line.into_iter().flatten().map(str::len).sum::<usize>() <= LONGEST_QUOTED_LINE
        });
        let config = term::Config {
            chars: term::Chars::ascii(),
            display_style: if is_quotable {
                term::DisplayStyle::Rich
            } else {
                term::DisplayStyle::Short
            },
            ..term::Config::default()
        };
        let shown = diagnostic::Diagnostic::new(severity)
            .with_message(message)
            .with_labels(labels)
            .with_notes(help.iter().map(|help| format!("help: {help}")).collect());
        if term::emit_to_string(&mut report, &config, &files, &shown).is_err() {
            report += &format!("{}: {message}\n", sources[span.source].path);
        }
    }
    if diagnostics.len() > MOST_SHOWN {
        report += &format!("... and {} more\n", diagnostics.len() - MOST_SHOWN);
    }
    // A quoted line must not command the terminal.
    printable_lines(&report)
}
