//! Supplies the relations that a user's program declares as `.input`.

use std::ffi::OsString;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Job;
use crate::analysis::Analyzer;
use crate::dump;
use crate::error::{Error, Result};
use crate::facts::Facts;
use crate::input::Input;
use crate::lang::{Column, Kind, Program, Relation};

#[derive(Clone, Serialize, Deserialize)]
pub enum OwnFacts {
    /// From each input, as the library's are.
    FromInput,
    /// From this folder, except those that the extractor knows.
    Beside(OsString),
    /// From the one input: a folder that need have nothing to do with IR.
    Only,
}

impl OwnFacts {
    /// Refuses a program whose `.input`s cannot be supplied as it declares them.
    pub fn check(&self, program: &Program, inputs: &[Input]) -> Result<()> {
        let has_ir = inputs.iter().any(|it| it.dump_folder().is_none() && it.fault().is_none());
        let is_number = |column: &Column| column.kind == Kind::Number;
        for own in program.relations.iter().filter(|it| it.is_input && !it.in_library) {
            let name = &own.name;
            let fault = match (self, fact_named(program, name)) {
                (Self::Only, _) => continue,
                (_, Some(fact))
                    if !fact
                        .columns
                        .iter()
                        .map(is_number)
                        .eq(own.columns.iter().map(is_number)) =>
                {
                    let column = |it: &Column| format!("{}: {}", it.name, it.type_name);
                    let columns: Vec<String> = fact.columns.iter().map(column).collect();
                    format!("`{name}` does not match the fact `{name}({})`", columns.join(", "))
                }
                (Self::FromInput, None) if has_ir => {
                    format!("IR has no fact `{name}`; give the folder of {name}.facts with -F")
                }
                _ => continue,
            };
            return Err(Error::rules(fault).about(program.place(own.span)));
        }
        Ok(())
    }

    /// All the facts that `analyzer` needs for one module.
    pub fn load(&self, job: &Job<'_>, analyzer: &Analyzer) -> Result<Facts> {
        let program = analyzer.program();
        let inputs = analyzer.inputs().iter().map(|&id| &program.relations[id]);
        let (library, mut own): (Vec<_>, Vec<_>) = inputs.partition(|it| it.in_library);
        let mut needed = job.wanted_facts(analyzer);
        match (self, job.input.dump_folder()) {
            (Self::Beside(folder), _) => {
                own.retain(|relation| fact_named(program, &relation.name).is_none());
                needed.retain(|name| fact_named(program, name).is_some());
                let mut facts = job.facts(program, &needed)?;
                for relation in own {
                    let table =
                        dump::read_table(Path::new(folder), program, relation, &mut facts.symbols);
                    let table = table.map_err(|error| error.about(folder.display()))?;
                    facts.tables.insert(relation.name.clone(), table);
                }
                Ok(facts)
            }
            (Self::Only, Some(folder)) => {
                // A relation that the program declares is read as declared, whatever its name.
                needed.retain(|name| !library.is_empty() && own.iter().all(|it| it.name != *name));
                own.extend(needed.iter().filter_map(|name| fact_named(program, name)));
                dump::read(folder, program, &own, job.options.function.as_deref())
            }
            _ => job.facts(program, &needed),
        }
    }
}

fn fact_named<'a>(program: &'a Program, name: &str) -> Option<&'a Relation> {
    program.library_relation(name).map(|id| &program.relations[id]).filter(|it| it.is_input)
}
