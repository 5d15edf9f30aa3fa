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

impl Facts {
    /// The defined functions, in layout order.
    fn functions(&self) -> impl Iterator<Item = Cell> {
        let entities = (0..self.symbols.entity_count()).map(Cell::entity);
        entities.filter(|&entity| self.symbols.is_function(entity))
    }

    pub fn function_names(&self) -> Vec<String> {
        let spelled = |function| {
            let mut name = String::new();
            self.symbols.write_spelling(function, &mut name);
            name
        };
        self.functions().map(spelled).collect()
    }

    /// [`Self::about`], by sorted places among the defined functions.
    pub fn about_places(&self, places: &[usize]) -> Self {
        let chosen =
            self.functions().enumerate().filter(|(place, _)| places.binary_search(place).is_ok());
        self.about(&chosen.map(|(_, function)| function).collect::<Vec<_>>())
    }

    /// Without the bodies of all but some sorted functions, as the extractor would leave them out.
    pub fn about(&self, functions: &[Cell]) -> Self {
        let kept = |(name, table): (&String, &Table)| {
            let belongs_elsewhere = |&cell: &Cell| {
                self.symbols.function_of(cell).is_some_and(|owner| {
                    functions.binary_search(&owner).is_err()
                        && (owner != cell || name == "function")
                })
            };
            let mut kept = Table::new(table.arity());
            table
                .rows()
                .filter(|row| !row.iter().any(belongs_elsewhere))
                .for_each(|row| kept.push(row));
            (name.clone(), kept)
        };
        Self {
            symbols: self.symbols.clone(),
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
