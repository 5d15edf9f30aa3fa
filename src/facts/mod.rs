//! One module's facts: tables of cells, and the symbols behind them.

mod cell;
mod symbols;
mod table;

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
}
