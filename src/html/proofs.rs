//! The proofs that `--proofs` adds to the page.

use std::collections::BTreeMap;

use crate::analysis::Database;
use crate::lang::Program;
use crate::report::{Results, ordered_rows};
use crate::workbench::explain::{Row, brief_proofs};

/// The relations whose rows are findings.
const PROVED: &str = "backedge_count backedge_bound parallel impossible_edge addrec monotonic phi_kind \
    monotonic_step compress_store expand_load evolution exit_value needs_lcssa interchangeable foldable";

/// By each row's function, relation and columns, all spelled.
#[derive(Default)]
pub struct Proofs(BTreeMap<Vec<String>, String>);

impl Proofs {
    /// The database must be traced, and is given back.
    pub fn of(program: &Program, database: Database) -> (Database, Self) {
        let relations = PROVED.split_whitespace().filter_map(|name| program.library_relation(name));
        let rows =
            relations.flat_map(|id| ordered_rows(&database, id).map(move |row| (id, row.to_vec())));
        let rows: Vec<Row> = rows.collect();
        let (database, texts) = brief_proofs(program, database, &rows);
        let results = Results { program, database: &database };
        let key = |(relation, cells): &Row| {
            let start = [
                results.function_name(results.function_of(cells)),
                program.relations[*relation].name.clone(),
            ];
            start.into_iter().chain(cells.iter().map(|&cell| results.spell(cell))).collect()
        };
        let plain = texts.iter().map(|text| anstream::adapter::strip_str(text).to_string());
        let proofs = Self(rows.iter().map(key).zip(plain).collect());
        (database, proofs)
    }

    /// That of the first row which starts so: with a relation, and then some columns.
    pub fn find(&self, function: &str, row: &[&str]) -> Option<&str> {
        let start: Vec<String> = [function].iter().chain(row).map(|&it| it.to_owned()).collect();
        let (key, proof) = self.0.range(start.clone()..).next().filter(|_| !row.is_empty())?;
        key.starts_with(&start).then_some(proof)
    }
}
