//! One module's facts: tables of cells, and the symbols behind them.

mod cell;
mod places;
mod records;
mod symbols;
mod table;
mod texts;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use cell::{Cell, Cells, Content};
pub use places::{Detail, Place, Places};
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

impl Facts {
    /// A table's rows, if it is there and has so many columns.
    pub fn rows<const ARITY: usize>(&self, name: &str) -> impl Iterator<Item = [Cell; ARITY]> {
        self.tables.get(name).into_iter().flat_map(Table::rows).filter_map(|it| it.try_into().ok())
    }

    pub fn function_names(&self) -> Vec<String> {
        self.symbols.functions().map(|function| self.symbols.spelling(function)).collect()
    }

    /// [`Self::about`], by sorted places among the defined functions.
    pub fn about_places(&self, places: &[usize]) -> Self {
        let chosen = self
            .symbols
            .functions()
            .enumerate()
            .filter(|(place, _)| places.binary_search(place).is_ok());
        self.about(&chosen.map(|(_, function)| function).collect::<Vec<_>>())
    }

    /// The facts about some sorted functions: without the others' bodies and the constants that
    /// only those use, as the extractor would leave them out.
    pub fn about(&self, functions: &[Cell]) -> Self {
        let symbols = &self.symbols;
        // Whether a row is about a body that stays, if it is about any.
        let body_stays = |relation: &str, row: &[Cell]| {
            let owners = row.iter().filter_map(|&cell| {
                symbols.function_of(cell).filter(|&owner| owner != cell || relation == "function")
            });
            owners.map(|owner| functions.binary_search(&owner).is_ok()).reduce(|all, it| all && it)
        };
        let mut constant_stays = FxHashMap::<Cell, bool>::default();
        for (name, table) in &self.tables {
            for (row, stays) in table.rows().filter_map(|row| Some((row, body_stays(name, row)?))) {
                for &constant in row.iter().filter(|&&cell| symbols.is_constant(cell)) {
                    *constant_stays.entry(constant).or_default() |= stays;
                }
            }
        }
        let kept = |(name, table): (&String, &Table)| {
            let is_used = |cell: &Cell| constant_stays.get(cell) != Some(&false);
            let mut kept = Table::new(table.arity());
            for row in table.rows() {
                if body_stays(name, row).unwrap_or_else(|| row.iter().all(is_used)) {
                    kept.push(row);
                }
            }
            (name.clone(), kept)
        };
        Self {
            symbols: symbols.clone(),
            tables: self.tables.iter().map(kept).collect(),
            graph: None,
        }
    }
}

#[derive(Clone)]
pub struct BlockGraph {
    /// Sorted. A block's place here is its number in `paths`.
    pub blocks: Vec<Cell>,
    pub paths: crate::cfg::Paths,
}
