//! Finds the functions that exceed `--max-rows` on their own, so that the rest keep their results.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::input::Input;
use crate::text::printable;

/// A failure costs the whole limit and a success little, so a suspect group is cut in many parts.
const PARTS: usize = 16;
/// The search gives up once its failures have had leave to derive this many rows.
const MOST_ROWS: usize = 200_000_000;
/// Under a small limit, an attempt still costs about as much as this many rows.
const LEAST_COST: usize = 200_000;

#[derive(Serialize, Deserialize)]
pub struct LeftOut {
    function: String,
    cause: Error,
}

impl LeftOut {
    pub fn name_in(&self, input: &Input) -> String {
        format!("{}: {}", input.name, printable(&self.function))
    }

    pub fn error_in(&self, input: &Input) -> Error {
        self.cause.clone().about(format_args!("{} is left out", self.name_in(input)))
    }
}

/// Tries again after a module's `failure`, without the functions that cause it. `attempt` works
/// on some of `functions`, which it is given by their places. If all are culprits, or the others
/// pass the limit together, the module fails.
pub fn salvage<T>(
    failure: Error,
    functions: &[String],
    mut attempt: impl FnMut(&[usize]) -> Result<T>,
) -> Result<(T, Vec<LeftOut>)> {
    let Some(limit) = failure.row_limit().filter(|_| functions.len() > 1) else {
        return Err(failure);
    };
    let mut excess = |group: &[usize]| attempt(group).err().filter(|it| it.row_limit().is_some());
    let mut places: Vec<usize> = (0..functions.len()).collect();
    let mut failures_left = (MOST_ROWS / limit.max(LEAST_COST)).max(4);
    let (mut suspects, mut culprits) = (vec![&places[..]], Vec::new());
    while let Some(group) = suspects.pop() {
        for part in group.chunks(group.len().div_ceil(PARTS)) {
            let Some(error) = excess(part) else { continue };
            failures_left = failures_left.checked_sub(1).ok_or_else(|| failure.clone())?;
            match *part {
                [place] => culprits.push((place, error)),
                _ => suspects.push(part),
            }
        }
    }
    culprits.sort_by_key(|&(place, _)| place);
    places.retain(|place| culprits.binary_search_by_key(place, |&(place, _)| place).is_err());
    if culprits.is_empty() || places.is_empty() {
        return Err(failure);
    }
    let left_out = culprits
        .into_iter()
        .map(|(place, cause)| LeftOut { function: functions[place].clone(), cause });
    Ok((attempt(&places)?, left_out.collect()))
}
