//! The library's front door. Everything here is public, and so has to keep working.

use std::path::Path;
use std::sync::Arc;

use csv::StringRecord;
use serde::de::DeserializeOwned;

use crate::analysis::{self, Database, Engine, Settings};
use crate::apply::{self, Applier};
use crate::error::{Error, Result};
use crate::input::{self, LoadOptions};
use crate::lang::{Program, RelationId};
use crate::library::{self, RuleFiles};
use crate::{extract, facts, llvm};

/// A verified module of LLVM IR.
pub struct Module(llvm::Module);

impl Module {
    /// Reads a file that holds one module, in any form that the `loopdl` command reads IR.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let options = LoadOptions::default();
        let input = input::single(path.as_ref(), &options, input::Output::None)?;
        input.module(&options).map(Self).map_err(|error| error.about(&input.name))
    }

    /// Parses IR text or bitcode.
    ///
    /// ```
    /// let error = loopdl::Module::parse("define void @f() { ret i32 0 }").err().unwrap();
    /// assert_eq!(error.kind(), loopdl::ErrorKind::Input);
    /// ```
    pub fn parse(ir: impl AsRef<[u8]>) -> Result<Self> {
        llvm::Module::parse(ir.as_ref(), "<memory>").map(Self)
    }

    /// Runs LLVM's passes, named as for `opt -passes`.
    pub fn run_passes(&mut self, pipeline: &str) -> Result<()> {
        self.0.run_passes(pipeline)
    }

    /// Runs rewrites in order, given by name or by path as for `loopdl apply`, and gives back the verified module
    /// with the number of edits made. A module that a rewrite fails on is dropped.
    ///
    /// ```
    /// # use loopdl::{Module, Rules};
    /// let module = Module::parse(
    ///     "define i32 @f(ptr %p) {
    ///      entry:
    ///        br label %spin
    ///      spin:
    ///        %x = load volatile i32, ptr %p
    ///        %zero = icmp eq i32 %x, 0
    ///        br i1 %zero, label %spin, label %done
    ///      done:
    ///        ret i32 %x
    ///      }",
    /// )?;
    /// let (module, edits) = module.apply(&Rules::built_in()?, ["lcssa"])?;
    /// assert_eq!(edits, 1);
    /// assert!(module.to_text().contains("%x.lcssa = phi i32 [ %x, %spin ]"));
    /// # Ok::<(), loopdl::Error>(())
    /// ```
    pub fn apply<'a>(
        mut self,
        rules: &Rules,
        rewrites: impl IntoIterator<Item = &'a str>,
    ) -> Result<(Self, usize)> {
        let options = apply::Options {
            settings: Settings::default(),
            function: None,
            max_loop_depth: LoadOptions::default().max_loop_depth,
            max_rounds: apply::DEFAULT_MAX_ROUNDS,
            describe: false,
        };
        let appliers =
            rules.files.rewrites(rewrites)?.into_iter().map(|it| Applier::new(it, &options));
        let summary = apply::apply(&mut self.0, &mut appliers.collect::<Result<Vec<_>>>()?, None)?;
        Ok((self, summary.outcomes.iter().map(|outcome| outcome.edits).sum()))
    }

    /// The module as IR text.
    pub fn to_text(&self) -> String {
        String::from_utf8_lossy(&self.0.print()).into_owned()
    }
}

/// A checked set of rules. It is cheap to clone, and can be shared between threads.
#[derive(Clone)]
pub struct Rules {
    program: Arc<Program>,
    /// What a rewrite is compiled over.
    files: Arc<RuleFiles>,
    engine: Engine,
}

impl Rules {
    /// The rules that loopdl comes with.
    pub fn built_in() -> Result<Self> {
        Self::load(None, None)
    }

    /// A folder of `.dl` files in place of the built-in ones, as with `--rules`, and a program
    /// on top of them, as with `loopdl run`. Either may be left out.
    pub fn load(library: Option<&Path>, program: Option<&Path>) -> Result<Self> {
        let files = RuleFiles::read(library, program)?;
        let program = if library.or(program).is_some() {
            files.clone().load(None)?
        } else {
            library::load(None, None)?
        };
        Ok(Self { program: Arc::new(program), files: Arc::new(files), engine: Engine::Datafrog })
    }

    /// The built-in rules as crepe compiled them, as with `--engine crepe`.
    #[cfg(feature = "crepe")]
    pub fn compiled() -> Result<Self> {
        Ok(Self { engine: Engine::Crepe, ..Self::built_in()? })
    }

    /// The names of the relations marked `.output`.
    pub fn results(&self) -> impl Iterator<Item = &str> {
        let outputs = self.program.relations.iter().filter(|relation| relation.is_output);
        outputs.map(|relation| relation.name.as_str())
    }

    fn settings(&self) -> Settings {
        Settings { engine: self.engine, ..Settings::default() }
    }
}

/// Derives some relations, and only what they need. Keep it from module to module:
/// it remembers its join plans.
pub struct Analyzer {
    analyzer: analysis::Analyzer,
    wanted: Vec<RelationId>,
}

impl Analyzer {
    /// An analyzer for the named relations, which may be results, facts or a program's own.
    pub fn new<'a>(rules: &Rules, relations: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let find = |name: &str| {
            let relation = rules.program.relation(name);
            relation.ok_or_else(|| Error::usage(format!("the rules declare no relation `{name}`")))
        };
        let wanted: Vec<RelationId> = relations.into_iter().map(find).collect::<Result<_>>()?;
        let settings = rules.settings();
        Ok(Self {
            analyzer: analysis::Analyzer::new(rules.program.clone(), &wanted, settings)?,
            wanted,
        })
    }

    /// Extracts a module's facts and evaluates the rules on them.
    pub fn analyze(&mut self, module: &Module) -> Result<Results> {
        self.evaluate(self.extract(module)?)
    }

    /// The first half of [`Self::analyze`]. The facts outlive the module.
    pub fn extract(&self, module: &Module) -> Result<Facts> {
        let relations = self.analyzer.needed_facts();
        let max_loop_depth = LoadOptions::default().max_loop_depth;
        let request = extract::Request { relations, function: None, max_loop_depth };
        Ok(Facts { facts: extract::extract(&module.0, &request)?, relations: relations.to_vec() })
    }

    /// The second half of [`Self::analyze`]. It refuses facts that lack a relation it needs.
    pub fn evaluate(&mut self, facts: Facts) -> Result<Results> {
        if let Some(name) =
            self.analyzer.needed_facts().iter().find(|it| !facts.relations.contains(it))
        {
            return Err(Error::usage(format!("these facts were extracted without `{name}`")));
        }
        let database = self.analyzer.evaluate(facts.facts)?;
        Ok(Results {
            database,
            program: self.analyzer.program().clone(),
            wanted: self.wanted.clone(),
        })
    }
}

/// What an [`Analyzer`] extracted from a module.
#[derive(Clone)]
pub struct Facts {
    facts: facts::Facts,
    relations: Vec<String>,
}

/// The relations that an [`Analyzer`] derived for one module.
pub struct Results {
    database: Database,
    program: Arc<Program>,
    wanted: Vec<RelationId>,
}

impl Results {
    /// How many rows a relation has.
    pub fn count(&self, relation: &str) -> Result<usize> {
        Ok(self.database.rows(self.find(relation)?).len())
    }

    /// A relation's rows, as a type of your choice. A row holds `function` and then the
    /// relation's own columns, spelled as in reports. A struct takes the columns that its
    /// fields name; a tuple or a `Vec` takes them in order.
    ///
    /// ```
    /// # use loopdl::{Analyzer, Module, Rules};
    /// let module = Module::parse("define void @f() { entry: br label %spin  spin: br label %spin }")?;
    /// let results = Analyzer::new(&Rules::built_in()?, ["depth"])?.analyze(&module)?;
    /// let depths: Vec<(String, String, u32)> = results.rows("depth")?;
    /// assert_eq!(depths[1], ("f".into(), "%spin".into(), 1));
    /// # Ok::<(), loopdl::Error>(())
    /// ```
    pub fn rows<T: DeserializeOwned>(&self, relation: &str) -> Result<Vec<T>> {
        let id = self.find(relation)?;
        let columns = self.program.relations[id].columns.iter().map(|column| column.name.as_str());
        let header: StringRecord = std::iter::once("function").chain(columns).collect();
        let spell = |cell: facts::Cell| {
            let mut text = String::new();
            self.database.write_spelling(cell, &mut text);
            text
        };
        let read = |row: &[facts::Cell]| {
            let function = row.iter().find_map(|&cell| self.database.symbols().function_of(cell));
            let function =
                function.map(|function| spell(function).split_off(1)).unwrap_or_default();
            let record: StringRecord =
                std::iter::once(function).chain(row.iter().copied().map(spell)).collect();
            let typed = record.deserialize(Some(&header));
            typed.map_err(|error| {
                Error::usage(format!("a row of `{relation}` does not fit: {error}"))
            })
        };
        self.database.rows(id).map(read).collect()
    }

    fn find(&self, relation: &str) -> Result<RelationId> {
        let wanted = self.program.relation(relation).filter(|id| self.wanted.contains(id));
        wanted.ok_or_else(|| Error::usage(format!("the analyzer was not asked for `{relation}`")))
    }
}
