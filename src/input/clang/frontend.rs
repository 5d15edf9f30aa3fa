//! A job for `clang -cc1`. Here every option has one spelling, whatever the build called it.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

/// What a job may have been asked to do, and what it need not do for us.
const ACTIONS: [&str; 16] = [
    "-E",
    "-Eonly",
    "-S",
    "-analyze",
    "-emit-llvm",
    "-emit-llvm-bc",
    "-emit-module-interface",
    "-emit-obj",
    "-emit-pch",
    "-emit-reduced-module-interface",
    "-fsyntax-only",
    "-discard-value-names",
    "--show-includes",
    "-MG",
    "-MP",
    "-sys-header-deps",
];

/// The options whose next word is, or belongs in, a file to write.
const WRITE_NEXT: [&str; 13] = [
    "-o",
    "-MT",
    "-as-secure-log-file",
    "-dependency-dot",
    "-dependency-file",
    "-diagnostic-log-file",
    "-header-include-file",
    "-module-dependency-dir",
    "-opt-record-file",
    "-serialize-diagnostic-file",
    "-split-dwarf-file",
    "-split-dwarf-output",
    "-stack-usage-file",
];

/// How the options start that hold the name of such a file, or that imply one.
const WRITE_JOINED: [&str; 11] = [
    "-coverage-data-file=",
    "-coverage-notes-file=",
    "-fembed-bitcode=",
    "-fmodule-output",
    "-fmodules-reduced-bmi",
    "-fthin-link-bitcode=",
    "-ftime-trace",
    "-fverify-debuginfo-preserve-export=",
    "-save-temps=",
    "-stats-file=",
    "--symbol-graph-dir=",
];

/// The options that no later one undoes, and that `--inlined` cannot have.
const OPPOSE_INLINED: [&str; 5] = [
    "-vectorize-loops",
    "-vectorize-slp",
    "-fno-inline",
    "-fno-inline-functions",
    "-disable-llvm-passes",
];

const MODULE_CACHE: &str = "-fmodules-cache-path=";

pub struct Frontend {
    /// From `-cc1` on, with no action and no output.
    options: Vec<OsString>,
    language: OsString,
    source: OsString,
    /// Stands in for the build's cache of modules.
    _cache: Option<tempfile::TempDir>,
}

impl Frontend {
    /// The job for `file` among those that `clang -###` printed, or else the first.
    pub fn among(listing: &[u8], directory: &Path, file: &Path) -> Option<Self> {
        let mut commands: Vec<Vec<u8>> = Vec::new();
        for line in listing.split_inclusive(|&byte| byte == b'\n') {
            match commands.last_mut() {
                _ if line.starts_with(b" \"") => commands.push(line.into()),
                // An argument may hold a line end.
                Some(command) if !line.starts_with(b" (in-process)") => command.extend(line),
                _ => {}
            }
        }
        let jobs = commands.iter().filter_map(|command| Self::new(shlex::bytes::split(command)?));
        let identity = |path: &Path| path.canonicalize().ok();
        jobs.min_by_key(|job| identity(&directory.join(&job.source)) != identity(file))
    }

    fn new(command: Vec<Vec<u8>>) -> Option<Self> {
        let command: Vec<_> = command.into_iter().map(OsString::from_vec).collect();
        let [_, words @ .., x, language, source] = &command[..] else { return None };
        if words.first()? != "-cc1" || x != "-x" {
            return None;
        }
        let (mut options, mut cache, mut words) = (Vec::new(), None, words.iter());
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            if WRITE_NEXT.contains(&&*text) {
                words.next();
            } else if text.starts_with(MODULE_CACHE) {
                cache = tempfile::tempdir().ok();
            } else if !ACTIONS.contains(&&*text)
                && !WRITE_JOINED.iter().any(|it| text.starts_with(it))
            {
                options.push(word.clone());
            }
        }
        options
            .extend(cache.iter().map(|it| format!("{MODULE_CACHE}{}", it.path().display()).into()));
        Some(Self { options, language: language.clone(), source: source.clone(), _cache: cache })
    }

    pub fn is_c_or_cxx(&self) -> bool {
        ["c", "c++", "cpp-output", "c++-cpp-output"].iter().any(|known| self.language == *known)
    }

    /// Has the job optimise as `-O2` does, whatever it was told, but neither unroll nor vectorize.
    pub fn optimise_keeping_loops(&mut self) {
        self.options.retain(|option| !OPPOSE_INLINED.iter().any(|it| option == it));
        self.options.extend(["-O2", "-fno-unroll-loops"].map(OsString::from));
    }

    pub fn emit_bitcode(&self) -> Vec<OsString> {
        self.on_source(&["-emit-llvm-bc", "-o", "-"])
    }

    /// Unused functions too, and before any pass could remove them.
    pub fn emit_every_function(&self) -> Vec<OsString> {
        self.on_source(&["-emit-llvm-bc", "-o", "-", "-femit-all-decls", "-disable-llvm-passes"])
    }

    /// Runs the job's passes on the bitcode on standard input.
    pub fn optimise_input(&self) -> Vec<OsString> {
        self.with(&["-emit-llvm-bc", "-o", "-", "-x", "ir", "-"]).collect()
    }

    /// Prints what [`listed_files`] reads.
    pub fn list_files(&self) -> Vec<OsString> {
        self.on_source(&["-Eonly", "-sys-header-deps", "-dependency-file", "-", "-MT", "target"])
    }

    fn on_source(&self, action: &[&str]) -> Vec<OsString> {
        self.with(action).chain(["-x".into(), self.language.clone(), self.source.clone()]).collect()
    }

    fn with(&self, action: &[&str]) -> impl Iterator<Item = OsString> {
        self.options.iter().cloned().chain(action.iter().map(OsString::from))
    }
}

/// Whether a line is one of the driver's banner or of its jobs, rather than a complaint.
pub fn is_listing(line: &str) -> bool {
    let starts = [" \"/", " (in-process)", "Target: ", "Thread model: ", "InstalledDir: "];
    starts.iter().any(|start| line.starts_with(start)) || line.contains("clang version ")
}

/// The prerequisites of a rule for `make`.
pub fn listed_files(mut rule: &[u8]) -> Vec<PathBuf> {
    let (mut words, mut word) = (Vec::new(), Vec::new());
    while let Some(&byte) = rule.split_off_first() {
        match (byte, rule.first()) {
            (b'\\', Some(b' ' | b'#')) | (b'$', Some(b'$')) => word.extend(rule.split_off_first()),
            (b'\\', Some(b'\n')) => {}
            (b' ' | b'\n', _) => words.push(std::mem::take(&mut word)),
            _ => word.push(byte),
        }
    }
    let files = words.into_iter().skip(1).filter(|word| !word.is_empty());
    files.map(|word| OsString::from_vec(word).into()).collect()
}
