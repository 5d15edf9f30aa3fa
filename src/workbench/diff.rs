//! Compares what two sets of rules derive from one module.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::rows::SpelledRow;
use crate::batch::{Analysis, Job, Profile, Task};
use crate::error::Result;
use crate::facts::Cell;
use crate::lang::RelationId;
use crate::report::{Results, ordered_rows};

#[derive(Serialize, Deserialize)]
pub struct DiffTask {
    /// Before the edit, and after.
    pub sides: [Analysis; 2],
    /// The names of the relations to compare. One that a side lacks is empty there.
    pub relations: Vec<String>,
}

/// What an edit does to one relation.
#[derive(Default, Serialize, Deserialize)]
pub struct Change {
    pub removed: Vec<SpelledRow>,
    pub added: Vec<SpelledRow>,
    pub kept: usize,
}

impl Task for DiffTask {
    const NAME: &str = "diff";
    /// A change for each relation, and what the edited rules cost.
    type Output = (Vec<Change>, Profile);

    fn start(self) -> Result<impl FnMut(&Job<'_>) -> Result<Self::Output>> {
        let is_profiled = self.sides[1].settings.profile;
        let [before, after] = self.sides.each_ref().map(Analysis::start);
        let (mut before, mut after) = (before?, after?);
        Ok(move |job: &Job<'_>| {
            let mut needed = [before.needed_facts(), after.needed_facts()].concat();
            needed.sort();
            needed.dedup();
            let facts = job.facts(after.program(), &needed)?;
            let databases = (before.evaluate(facts.clone())?, after.evaluate(facts)?);
            let old = Results { program: before.program(), database: &databases.0 };
            let new = Results { program: after.program(), database: &databases.1 };
            let changes = self.relations.iter().map(|name| compare(name, old, new)).collect();
            Ok((changes, Profile::take(&mut after, is_profiled)))
        })
    }
}

fn compare(name: &str, old: Results<'_>, new: Results<'_>) -> Change {
    let [old_rows, new_rows] = [old, new].map(|side| {
        side.program.relation(name).map_or(Vec::new(), |relation| keyed_rows(side, relation))
    });
    let only_in = |side, rows: &[(String, &[Cell])], others: &[(String, &[Cell])]| -> Vec<_> {
        let others: FxHashSet<&String> = others.iter().map(|(key, _)| key).collect();
        let only = rows.iter().filter(|(key, _)| !others.contains(key));
        only.map(|(_, row)| SpelledRow::new(side, row)).collect()
    };
    let (removed, added) = (only_in(old, &old_rows, &new_rows), only_in(new, &new_rows, &old_rows));
    Change { kept: new_rows.len() - added.len(), removed, added }
}

/// Each row with its text in a dump, because the two sides number their expressions differently.
fn keyed_rows(side: Results<'_>, relation: RelationId) -> Vec<(String, &[Cell])> {
    let key = |row: &[Cell]| {
        let mut key = String::new();
        for &cell in row {
            side.database.write_qualified(cell, &mut key);
            key.push('\t');
        }
        key
    };
    ordered_rows(side.database, relation).map(|row| (key(row), row)).collect()
}
