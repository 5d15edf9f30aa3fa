//! Draws loops: a self-contained page, and Graphviz text.
//!
//! Workers decide what each picture holds. The page's scripts place it when a loop is
//! opened, so that a large page costs nothing for the loops that nobody looks at.

mod code;
pub mod dot;
mod findings;
mod forest;
mod graph;
mod listing;
mod page;
mod sheets;

use std::borrow::Cow;

pub use page::Page;
pub use sheets::Sheets;

use crate::analysis::Analyzer;
use crate::batch::Job;
use crate::error::Result;
use crate::facts::Facts;
use crate::lang::{Program, RelationId};
use crate::report::model::ModuleReport;

/// What a graph is drawn from.
const GRAPH_RELATIONS: &str = "edge entering reverse_postorder branch_condition \
    switch_condition switch_case instruction";
/// What the page's listings add.
const LISTING_RELATIONS: &str = "opcode instruction_text";

/// The facts that a dump may lack at no cost but a plainer picture.
const OPTIONAL_FACTS: [&str; 2] = ["instruction_text", "location"];

/// The relations that [`dot::module`] needs evaluated.
pub fn graph_relations(program: &Program) -> Vec<RelationId> {
    ModuleReport::relations(program).into_iter().chain(named(program, GRAPH_RELATIONS)).collect()
}

/// The relations that [`Sheets::of`] needs evaluated.
pub fn page_relations(program: &Program) -> Vec<RelationId> {
    graph_relations(program).into_iter().chain(named(program, LISTING_RELATIONS)).collect()
}

/// A module's facts, without the optional ones that it lacks and no table is to show.
pub fn facts(job: &Job<'_>, analyzer: &Analyzer, tabled: &[RelationId]) -> Result<Facts> {
    let program = analyzer.program();
    let is_tabled = |name: &str| tabled.iter().any(|&id| program.relations[id].name == name);
    let mut needed = analyzer.needed_facts().to_vec();
    needed.retain(|it| !OPTIONAL_FACTS.contains(&&**it) || job.input.offers(it) || is_tabled(it));
    job.facts(program, &needed)
}

fn named(program: &Program, names: &str) -> impl Iterator<Item = RelationId> {
    names.split_whitespace().filter_map(|name| program.library_relation(name))
}

/// Text of at most `longest` characters, with an ellipsis where it was cut.
fn clip(text: &str, longest: usize) -> Cow<'_, str> {
    let mut starts = text.char_indices().skip(longest - 1);
    match (starts.next(), starts.next()) {
        (Some((end, _)), Some(_)) => format!("{}…", &text[..end]).into(),
        _ => text.into(),
    }
}
