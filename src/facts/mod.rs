//! One module's facts: tables of cells, and the symbols behind them.

mod cell;
mod symbols;
mod table;
mod texts;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use cell::{Cell, Content};
pub use symbols::{Name, Symbols};
pub use table::Table;

/// The input relations of one module, by name. A missing table is an empty one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Facts {
    pub symbols: Symbols,
    pub tables: FxHashMap<String, Table>,
    /// What `block`, `entry` and `edge` say, if it is at hand in this form too.
    #[serde(skip)]
    pub graph: Option<BlockGraph>,
}

#[derive(Clone)]
pub struct BlockGraph {
    /// Sorted. A block's place here is its number in `paths`.
    pub blocks: Vec<Cell>,
    pub paths: crate::cfg::Paths,
}
