//! Where a round's notes stand in the source, for a compiler's remarks.

use rustc_hash::FxHashMap;

use super::plan::{Plan, Row};
use crate::facts::Cell;
use crate::llvm::{Dominance, Source, Value};

/// Taken before the edits, which may move or erase what the notes speak of.
#[derive(Default)]
pub struct Sources {
    places: FxHashMap<Cell, Source>,
    /// By function and name, such as `the load at 12:9`.
    phrases: FxHashMap<(Cell, String), String>,
}

impl Sources {
    /// Covers the functions that have a row.
    pub fn new(plan: &Plan<'_>, entities: &[Value<'_>]) -> Self {
        let (mut sources, mut dominance, homes) =
            (Self::default(), Dominance::default(), plan.functions(|_| true));
        for (cell, &value) in (0..).map(Cell::entity).zip(entities) {
            let home = plan.database.symbols().function_of(cell).filter(|it| homes.contains(it));
            let Some(home) = home else { continue };
            let Some(source) = Source::of(value, &mut dominance) else { continue };
            sources.places.insert(cell, source);
            if let Some((line, column)) = source.line_and_column() {
                let kind = match (value.as_inst(), value.as_block()) {
                    (Some(inst), _) => inst.opcode().name(),
                    (_, Some(it)) if it.predecessors().any(|from| dominance.holds(it, from)) => {
                        "loop"
                    }
                    _ => "block",
                };
                let phrase = format!("the {kind} at {line}:{column}");
                sources.phrases.insert((home, plan.database.spelling(cell)), phrase);
            }
        }
        sources
    }

    pub fn of(&self, row: Row<'_>) -> Option<Source> {
        self.places.get(&row.subject?.0).copied()
    }

    /// Puts places for the names in a row's text, since clang's users never see those.
    pub fn reword(&self, row: Row<'_>, text: &str) -> String {
        let reword = |piece: &str| {
            let name = piece.trim_end_matches([' ', ',', ':', ';']);
            let phrase = row.function().and_then(|home| self.phrases.get(&(home, name.into())));
            phrase.map_or(name, |it| it).to_owned() + &piece[name.len()..]
        };
        text.split_inclusive(' ').map(reword).collect()
    }
}
