//! Reads a module's results in a fixed order, spelled as reports spell them.

use std::borrow::Cow;
use std::cmp::Ordering;

use crate::analysis::Database;
use crate::facts::{Cell, Content};
use crate::lang::{Program, RelationId};
use crate::output::files::short_path;
use crate::text::printable;

/// A relation's rows: entities in layout order, numbers by value, all else by spelling.
/// The database's own order follows interner ids, which no output may depend on.
pub fn ordered_rows(
    database: &Database,
    relation: RelationId,
) -> Box<dyn Iterator<Item = &[Cell]> + '_> {
    let mut spellings = [String::new(), String::new()];
    let mut compare = |left: &[Cell], right: &[Cell]| {
        let difference = left.iter().zip(right).find(|(left, right)| left != right);
        difference.map_or(Ordering::Equal, |(&left, &right)| {
            compare_cells(database, [left, right], &mut spellings)
        })
    };
    if database.rows(relation).is_sorted_by(|left, right| compare(left, right).is_le()) {
        return Box::new(database.rows(relation));
    }
    let mut rows: Vec<&[Cell]> = database.rows(relation).collect();
    rows.sort_by(|left, right| compare(left, right));
    Box::new(rows.into_iter())
}

fn compare_cells(database: &Database, cells: [Cell; 2], spellings: &mut [String; 2]) -> Ordering {
    let [left, right] = cells.map(|cell| match cell.content() {
        Content::Entity(index) => (0, index as i64),
        _ => database.symbols().as_number(cell).map_or((2, 0), |number| (1, number)),
    });
    left.cmp(&right).then_with(|| {
        for (cell, spelling) in cells.into_iter().zip(spellings.iter_mut()) {
            spelling.clear();
            database.write_spelling(cell, spelling);
        }
        // Expressions of different widths can be spelled alike.
        spellings[0].cmp(&spellings[1]).then(cells[0].cmp(&cells[1]))
    })
}

/// One module's results, with the program that names them.
#[derive(Clone, Copy)]
pub struct Results<'a> {
    pub program: &'a Program,
    pub database: &'a Database,
}

impl<'a> Results<'a> {
    /// The rows of a library relation that was wanted. An edited library may lack it, or give
    /// it other columns; it is then empty.
    pub fn named<const ARITY: usize>(
        self,
        name: &str,
    ) -> impl Iterator<Item = [Cell; ARITY]> + use<'a, ARITY> {
        let relation = self.program.library_relation(name).into_iter();
        relation
            .flat_map(|id| ordered_rows(self.database, id))
            .filter_map(|row| row.try_into().ok())
    }

    /// The same rows, if they have any column, in an order that no output may depend on.
    pub fn unordered(self, name: &str) -> impl Iterator<Item = &'a [Cell]> + use<'a> {
        let relation = self.program.library_relation(name).into_iter();
        relation.flat_map(|id| self.database.rows(id)).filter(|row| !row.is_empty())
    }

    /// Replaces `out` with a cell's printable spelling.
    pub fn spell_into(self, cell: Cell, out: &mut String) {
        out.clear();
        self.database.write_spelling(cell, out);
        if let Cow::Owned(escaped) = printable(out) {
            *out = escaped;
        }
    }

    pub fn spell(self, cell: Cell) -> String {
        let mut spelling = String::new();
        self.spell_into(cell, &mut spelling);
        spelling
    }

    /// A source file's path, from the current folder if it lies below it.
    pub fn file_name(self, file: Cell) -> String {
        short_path(&self.spell(file)).to_owned()
    }

    /// The function of a row's first entity that has one.
    pub fn function_of(self, row: &[Cell]) -> Option<Cell> {
        row.iter().find_map(|&cell| self.database.symbols().function_of(cell))
    }

    /// A function's name without its `@`, and the empty name for none.
    pub fn function_name(self, function: Option<Cell>) -> String {
        let name = function.map(|function| self.spell(function)).unwrap_or_default();
        name.strip_prefix('@').unwrap_or(&name).to_owned()
    }
}
