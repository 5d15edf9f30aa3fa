//! The options that several commands share, beside `BatchOptions` and `LoadOptions`.

use std::path::{Path, PathBuf};

use crate::analysis::{Engine, Settings};
use crate::error::{Error, Result};
use crate::facts::Detail;
use crate::lang::{Program, Relation, RelationId};
use crate::library;
use crate::workbench::pattern::find_relation;

/// The help for `INPUT...`.
pub const INPUTS: &str = "IR text or bitcode, objects, archives, C and C++ sources, \
    compile_commands.json, fact dumps, folders, a file that lists paths, or - for standard input";

#[derive(clap::Args)]
pub struct RuleOptions {
    /// An edited copy of the rules, to use in place of the built-in ones
    #[arg(long, value_name = "DIR")]
    pub rules: Option<PathBuf>,
}

impl RuleOptions {
    /// The library, with a user's program if there is one.
    pub fn load(&self, program: Option<&Path>) -> Result<Program> {
        match (self.rules.as_deref(), program) {
            (None, None) => library::load(None, None),
            (rules, _) => library::RuleFiles::read(rules, program)?.load_and_warn(None),
        }
    }
}

/// For a command that asks about the library's relations, or about a user's.
#[derive(clap::Args)]
pub struct ProgramOptions {
    /// A program of your own, or a built-in rewrite, whose relations may be named too
    #[arg(long, value_name = "PROGRAM.dl")]
    program: Option<PathBuf>,
    #[command(flatten)]
    library: RuleOptions,
}

impl ProgramOptions {
    pub fn load(&self, query: Option<&str>) -> Result<Program> {
        library::RuleFiles::read(self.library.rules.as_deref(), self.program.as_deref())?
            .load_and_warn(query)
    }
}

#[derive(clap::Args)]
pub struct EngineOptions {
    /// The evaluator that runs the rules
    #[arg(long, value_enum, default_value_t)]
    pub engine: Engine,
    /// Print each rule's time and rows to standard error
    #[arg(long)]
    pub profile: bool,
    /// Give up on a module in which a relation has more rows than this
    #[arg(long, value_name = "N", default_value_t = Settings::default().max_rows, help_heading = "Limits")]
    pub max_rows: usize,
}

impl EngineOptions {
    pub fn settings(&self, detail: Detail) -> Settings {
        let &Self { engine, profile, max_rows } = self;
        Settings { engine, profile, max_rows, detail, trace: false }
    }
}

/// The relations that an option names, each once.
pub fn relations_named(program: &Program, names: &[String]) -> Result<Vec<RelationId>> {
    let mut relations = Vec::new();
    for name in names.iter().map(|name| name.trim()) {
        let relation = find_relation(program, name).map_err(Error::usage)?;
        if !relations.contains(&relation) {
            relations.push(relation);
        }
    }
    Ok(relations)
}

/// The relations that pass a test, such as being marked `.output`.
pub fn relations_where(program: &Program, test: impl Fn(&Relation) -> bool) -> Vec<RelationId> {
    (0..program.relations.len()).filter(|&id| test(&program.relations[id])).collect()
}
