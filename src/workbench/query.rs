//! Answers a query on one module.

use serde::{Deserialize, Serialize};

use super::rows::SpelledRow;
use crate::batch::{Analysis, Job, Profile, Task};
use crate::error::Result;
use crate::report::{Results, ordered_rows};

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
            let database = job.evaluate(&mut analyzer)?;
            let results = Results { program: analyzer.program(), database: &database };
            let located = |row| {
                let place = database.places().of_row(row);
                let place = place.map(|it| format!("{}:{}", results.spell(it.file), it.line));
                (SpelledRow::new(results, row), place.unwrap_or_default())
            };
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
