//! Runs the binary and LLVM's tools.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// A path inside the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The binary, started in the project's root.
pub fn loopdl() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_loopdl"));
    command.current_dir(project(""));
    command
}

/// One of LLVM 22's tools, such as `opt`, `lli` or `clang`.
pub fn llvm_tool(name: &str) -> Command {
    Command::new(format!("{name}-22"))
}

/// How a command ended.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub trait Run {
    fn run(&mut self) -> Ran;

    /// The standard output of a command that must succeed.
    #[track_caller]
    fn succeed(&mut self) -> String {
        let ran = self.run();
        assert_eq!(ran.status, Some(0), "{}{}", ran.stdout, ran.stderr);
        ran.stdout
    }
}

impl Run for Command {
    fn run(&mut self) -> Ran {
        let Output { status, stdout, stderr } = self
            .output()
            .unwrap_or_else(|error| panic!("{self:?}: {error}; `make test` installs the tools"));
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        Ran { status: status.code(), stdout: text(stdout), stderr: text(stderr) }
    }
}

/// A folder that is removed when the test ends.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// A copy of the built-in rules with one passage replaced.
    #[track_caller]
    pub fn edited_rules(&self, file: &str, old: &str, new: &str) -> PathBuf {
        let rules = self.path("rules");
        loopdl().args(["rules", "export"]).arg(&rules).succeed();
        let text = std::fs::read_to_string(rules.join(file)).unwrap();
        assert!(text.contains(old), "{file} no longer holds: {old}");
        std::fs::write(rules.join(file), text.replacen(old, new, 1)).unwrap();
        rules
    }
}

/// The rows of a result table, without the `module` column.
pub fn read_table(path: &Path) -> BTreeSet<Vec<String>> {
    let records = csv::Reader::from_path(path).unwrap().into_records();
    records.map(|record| record.unwrap().iter().skip(1).map(String::from).collect()).collect()
}

/// A relation's rows for an input: the function, then the relation's own columns.
pub fn rows(input: impl AsRef<OsStr>, relation: &str) -> BTreeSet<Vec<String>> {
    let mut tables = results(loopdl().arg("analyze").arg(input).args(["--relations", relation]));
    tables.remove(relation).unwrap()
}

/// Result tables, by relation.
pub type Tables = BTreeMap<String, BTreeSet<Vec<String>>>;

/// The tables that a command writes once it is given `--out`.
#[track_caller]
pub fn results(command: &mut Command) -> Tables {
    let out = Scratch::new();
    command.arg("--out").arg(out.path("")).succeed();
    let paths = std::fs::read_dir(out.path("")).unwrap().map(|entry| entry.unwrap().path());
    let tables = paths.filter(|path| path.extension().is_some_and(|it| it == "csv"));
    tables
        .map(|path| (path.file_stem().unwrap().display().to_string(), read_table(&path)))
        .collect()
}

/// Compares tables, and shows only the first rows that differ.
#[track_caller]
pub fn assert_same_tables(found: &Tables, expected: &Tables) {
    assert!(found.keys().eq(expected.keys()), "{:?} are not {:?}", found.keys(), expected.keys());
    for (relation, rows) in expected {
        let missing: Vec<_> = rows.difference(&found[relation]).take(5).collect();
        let extra: Vec<_> = found[relation].difference(rows).take(5).collect();
        assert!(found[relation] == *rows, "`{relation}` lacks {missing:?} and has {extra:?}");
    }
}
