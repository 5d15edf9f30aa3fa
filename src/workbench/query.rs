//! Answers a query on one module.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::add_offered;
use super::rows::SpelledRow;
use crate::batch::{Analysis, Job, Profile, Task};
use crate::error::Result;
use crate::facts::{Cell, Facts};
use crate::report::{Results, ordered_rows};

const LOCATION: &str = "location";
const INSTRUCTION: &str = "instruction";

#[derive(Serialize, Deserialize)]
pub struct QueryTask {
    /// It wants the query's relation alone.
    pub analysis: Analysis,
    pub only_count: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Answers {
    pub count: usize,
    /// Each with its `file:line`, which is empty without debug information.
    pub rows: Vec<(SpelledRow, String)>,
    pub profile: Profile,
}

impl Task for QueryTask {
    const NAME: &str = "query";
    type Output = Answers;

    fn start(self) -> Result<impl FnMut(&Job<'_>) -> Result<Answers>> {
        let (answer, is_profiled) = (self.analysis.wanted[0], self.analysis.settings.profile);
        let mut analyzer = self.analysis.start()?;
        Ok(move |job: &Job<'_>| {
            let mut needed = analyzer.needed_facts().to_vec();
            if !self.only_count {
                add_offered(job, &[LOCATION, INSTRUCTION], &mut needed);
            }
            let facts = job.facts(analyzer.program(), &needed)?;
            let lines =
                if self.only_count { SourceLines::default() } else { SourceLines::new(&facts) };
            let database = analyzer.evaluate(facts)?;
            let results = Results { program: analyzer.program(), database: &database };
            let located = |row| (SpelledRow::new(results, row), lines.of(results, row));
            let rows = if self.only_count {
                Vec::new()
            } else {
                ordered_rows(&database, answer).map(located).collect()
            };
            Ok(Answers {
                count: database.rows(answer).len(),
                rows,
                profile: Profile::take(&mut analyzer, is_profiled),
            })
        })
    }
}

/// The file and line of instructions and blocks.
#[derive(Default)]
struct SourceLines(FxHashMap<Cell, [Cell; 2]>);

impl SourceLines {
    fn new(facts: &Facts) -> Self {
        let rows = |name: &str| facts.tables.get(name).into_iter().flat_map(|table| table.rows());
        let mut lines = FxHashMap::default();
        for row in rows(LOCATION) {
            // Line 0 marks code that no line stands for.
            if let &[inst, file, line, _] = row
                && facts.symbols.as_number(line) != Some(0)
            {
                lines.insert(inst, [file, line]);
            }
        }
        if lines.is_empty() {
            return Self(lines);
        }
        // A block is where its first located instruction is, and so is a phi that has no place.
        let instructions = rows(INSTRUCTION).filter_map(|row| <[Cell; 3]>::try_from(row).ok());
        let mut instructions: Vec<_> = instructions.collect();
        instructions.sort_by_key(|&[_, _, position]| position);
        for &[inst, block, _] in &instructions {
            if let Some(&line) = lines.get(&inst) {
                lines.entry(block).or_insert(line);
            }
        }
        for &[inst, block, _] in &instructions {
            if let Some(&line) = lines.get(&block) {
                lines.entry(inst).or_insert(line);
            }
        }
        Self(lines)
    }

    fn of(&self, results: Results<'_>, row: &[Cell]) -> String {
        let place = row.iter().find_map(|cell| self.0.get(cell));
        place.map(|place| place.map(|cell| results.spell(cell)).join(":")).unwrap_or_default()
    }
}
