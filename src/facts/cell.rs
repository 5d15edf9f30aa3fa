//! The 32-bit word that every column holds.

use serde::{Deserialize, Serialize};

const TEXT: u32 = 0x4000_0000;
const RECORD: u32 = 0x5000_0000;
const EXPR: u32 = 0x6000_0000;
const WIDE_NUMBER: u32 = 0x7000_0000;
const SMALL_NUMBER: u32 = 0x8000_0000;
/// Small numbers count from here, so that their cells sort as they do.
const ZERO: u32 = 0xC000_0000;

/// One column of one row. Two cells of a module are equal just when their contents are.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Cell(u32);

/// What a [`Cell`] stands for. The indices point into [`super::Symbols`], except an
/// expression's, which points into the algebra.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Entity(usize),
    Text(usize),
    Record(usize),
    Expr(usize),
    WideNumber(usize),
    SmallNumber(i32),
}

impl Cell {
    /// Entities are numbered densely from 0, in the module's layout order.
    pub const fn entity(index: usize) -> Self {
        Self::tagged(0, TEXT, index)
    }

    pub const fn expr(index: usize) -> Self {
        Self::tagged(EXPR, WIDE_NUMBER, index)
    }

    pub(super) const fn text(index: usize) -> Self {
        Self::tagged(TEXT, RECORD, index)
    }

    pub(super) const fn record(index: usize) -> Self {
        Self::tagged(RECORD, EXPR, index)
    }

    pub(super) const fn wide_number(index: usize) -> Self {
        Self::tagged(WIDE_NUMBER, SMALL_NUMBER, index)
    }

    /// The cell for a number that needs no table.
    #[inline]
    pub fn small_number(number: i64) -> Option<Self> {
        let half = i64::from(ZERO - SMALL_NUMBER);
        (-half..half).contains(&number).then(|| Self(ZERO.wrapping_add(number as u32)))
    }

    #[inline]
    pub fn as_small_number(self) -> Option<i64> {
        (self.0 >= SMALL_NUMBER).then(|| (self.0.wrapping_sub(ZERO) as i32).into())
    }

    const fn tagged(first: u32, end: u32, index: usize) -> Self {
        assert!(index < (end - first) as usize, "more symbols than the row limit allows");
        Self(first + index as u32)
    }

    pub const fn content(self) -> Content {
        match self.0 {
            0..TEXT => Content::Entity(self.0 as usize),
            TEXT..RECORD => Content::Text((self.0 - TEXT) as usize),
            RECORD..EXPR => Content::Record((self.0 - RECORD) as usize),
            EXPR..WIDE_NUMBER => Content::Expr((self.0 - EXPR) as usize),
            WIDE_NUMBER..SMALL_NUMBER => Content::WideNumber((self.0 - WIDE_NUMBER) as usize),
            _ => Content::SmallNumber(self.0.wrapping_sub(ZERO) as i32),
        }
    }

    /// Whether it stands for anything is for [`Cells`] to say.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The cell as an integer that sorts as the cell does.
    pub const fn bits(self) -> u32 {
        self.0
    }
}

/// A set of cells: the first so many of each sort.
#[derive(Clone, Copy, Default)]
pub struct Cells {
    pub entities: u32,
    pub texts: u32,
    pub wide_numbers: u32,
    pub has_small_numbers: bool,
}

impl Cells {
    /// It takes no branch.
    #[inline]
    pub fn contains(self, Cell(bits): Cell) -> bool {
        (bits < self.entities)
            | (bits.wrapping_sub(TEXT) < self.texts)
            | (bits.wrapping_sub(WIDE_NUMBER) < self.wide_numbers)
            | (bits >= SMALL_NUMBER) & self.has_small_numbers
    }
}
