//! Where a round's notes stand in the source, for a compiler's remarks and for a dry run.

use rustc_hash::FxHashMap;

use super::plan::{Plan, Row};
use crate::facts::{Cell, Place};
use crate::llvm::{Dominance, Source, Value};
use crate::output::files::short_path;

/// Taken before the edits, which may move or erase what the notes speak of.
#[derive(Default)]
pub struct Sources {
    places: FxHashMap<Cell, Source>,
    /// By function and name, such as `the load at 12:9`.
    phrases: FxHashMap<(Cell, String), String>,
    only_refusals: bool,
}

impl Sources {
    /// For clang's users, who never see the IR's names. It covers the functions that have a row.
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

    /// For a reader who has the IR too, and so keeps its names: `%5 (length, list.c:12:9)`.
    pub fn beside_names(plan: &Plan<'_>) -> Self {
        let (symbols, places) = (plan.database.symbols(), plan.database.places());
        let homes = plan.functions(|row| row.verb == "refusal");
        let phrase = |cell| {
            let home = symbols.function_of(cell).filter(|it| homes.contains(it))?;
            let Place { file, line, column } = places.of(cell)?;
            let variable = places.variables().get(&cell).map(|&it| symbols.spelling(it) + ", ");
            let (name, file) = (symbols.spelling(cell), symbols.spelling(file));
            let place = format!("{}:{line}:{column}", short_path(&file));
            let phrase = format!("{name} ({}{place})", variable.unwrap_or_default());
            Some(((home, name), phrase))
        };
        let phrases = (0..symbols.entity_count()).map(Cell::entity).filter_map(phrase).collect();
        Self { phrases, only_refusals: true, ..Self::default() }
    }

    pub fn of(&self, row: Row<'_>) -> Option<Source> {
        self.places.get(&row.subject?.0).copied()
    }

    /// Puts places for the names in a row's text.
    pub fn reword(&self, row: Row<'_>, text: &str) -> String {
        let home = row.function().filter(|_| !self.only_refusals || row.verb == "refusal");
        let reword = |piece: &str| {
            let name = piece.trim_end_matches([' ', ',', ':', ';']);
            let phrase = home.and_then(|home| self.phrases.get(&(home, name.into())));
            phrase.map_or(name, |it| it).to_owned() + &piece[name.len()..]
        };
        text.split_inclusive(' ').map(reword).collect()
    }
}
