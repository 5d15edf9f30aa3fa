//! Draws loops: a self-contained page, and Graphviz text.
//!
//! Workers decide what each picture holds. The page's scripts place it when a loop is
//! opened, so that a large page costs nothing for the loops that nobody looks at.

mod code;
pub mod dot;
mod findings;
mod forest;
mod glossary;
mod graph;
mod listing;
mod page;
mod proofs;
mod sheets;

pub use page::Page;
pub use proofs::Proofs;
pub use sheets::Sheets;

use crate::lang::{Program, RelationId};
use crate::report::model::ModuleReport;

/// What a graph is drawn from.
const GRAPH_RELATIONS: &str = "edge entering reverse_postorder branch_condition \
    switch_condition switch_case instruction";

/// The relations that [`dot::module`] and [`Sheets::of`] need evaluated.
pub fn relations(program: &Program) -> Vec<RelationId> {
    let own = GRAPH_RELATIONS.split_whitespace().filter_map(|name| program.library_relation(name));
    ModuleReport::relations(program).into_iter().chain(own).collect()
}
