//! Interned symbolic expressions, offered to rules as functors.
//!
//! An expression is a polynomial modulo 2^width over [`Atom`]s. An atom may be wider than
//! the polynomial that holds it and then stands for its low bits, so truncation needs no
//! node. Loop counters are kept in the binomial basis, whose coefficients are exactly the
//! operands of `{a,+,b,+,c}`.
//!
//! Every expression is bounded in size and depth (see [`summary`]), which is what lets this
//! module recurse on them.

mod functors;
mod image;
mod inspect;
mod int;
mod interval;
mod opaque;
mod operation;
mod polynomial;
mod pool;
mod print;
mod prove;
mod range;
mod rewrite;
mod shape;
mod summary;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::facts::{Cell, Content, Symbols};
pub use functors::FUNCTORS;
use int::Int;
use pool::{Pool, ids};
use prove::{Assumption, Predicate};
use range::Range;
use summary::Summary;

/// One module's expressions.
#[derive(Default)]
pub struct Algebra {
    ints: Pool<IntId, Int>,
    atoms: Pool<AtomId, Atom>,
    monomials: Pool<MonomialId, Monomial>,
    polynomials: Pool<Expr, Polynomial>,
    /// Each with the ones before it. `None` assumes nothing.
    assumptions: Pool<Known, Option<(Assumption, Known)>>,
    ranges: Pool<RangeId, Range>,
    /// Indexed as `monomials` and `polynomials` are.
    monomial_summaries: Vec<Summary>,
    summaries: Vec<Summary>,
    /// Most monomials are one atom, and most polynomials one monomial. So each atom has its
    /// monomial here, and each monomial its polynomial in the first width that was asked for.
    lone_monomials: Vec<Option<MonomialId>>,
    lone_polynomials: Vec<Option<Expr>>,
    /// Proofs are dear, and the alternatives of one clause ask for the same ones.
    proved: FxHashMap<(Known, Predicate, Expr, Expr), bool>,
    simplified: FxHashMap<(Known, Expr), Option<Expr>>,
    extents: FxHashMap<(Known, Expr, Sign, Extremum), Option<Expr>>,
    /// Rules ask for an operation's word and for each operand separately.
    operations: FxHashMap<Expr, Option<operation::Operation>>,
}

/// A pure function that rules call as `@name(...)`. `None` drops the row.
pub struct Functor {
    pub name: &'static str,
    pub arity: usize,
    pub call: fn(&mut Algebra, &mut Symbols, &[Cell]) -> Option<Cell>,
}

/// How bits are read as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sign {
    Unsigned,
    Signed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Extremum {
    Max,
    Min,
}

ids!(IntId, AtomId, MonomialId, Expr, Known, RangeId);

/// Terms are sorted by monomial, and no coefficient is zero.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Polynomial {
    width: u32,
    terms: Terms,
}

/// Most polynomials have a term or two, which need no allocation.
type Terms = SmallVec<[Term; 2]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Term {
    monomial: MonomialId,
    /// Wrapped to the polynomial's width.
    coefficient: IntId,
}

/// A sorted product, with at most one [`Atom::Counter`] for each loop.
type Monomial = SmallVec<[AtomId; 4]>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Atom {
    Value {
        value: Cell,
        width: u32,
        is_pointer: bool,
        rank: Rank,
        /// Where it lies unless it is poison, if that is known.
        range: Option<RangeId>,
    },
    /// The ways to choose `order` of the backedges that the loop has taken.
    Counter {
        counter: Counter,
        order: u32,
    },
    /// Only in a polynomial wider than its operand.
    Extend(Sign, Expr),
    Quotient(Expr, Expr),
    /// How many digits an unsigned number has, in a base that is a constant above 1.
    Digits(Expr, Expr),
    /// Two or more sorted operands, at most one of them constant.
    Extreme(Sign, Extremum, Arc<[Expr]>),
}

/// Where a variable is defined. Along a dominator chain, later is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Rank {
    /// The block's place in reverse post-order, or -1 before all blocks.
    place: i32,
    position: i32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Counter {
    header: Cell,
    place: i32,
}

impl Counter {
    /// A counter is like a phi that comes before the header's own.
    fn rank(self) -> Rank {
        Rank { place: self.place, position: -1 }
    }
}

/// How an expression's cell is printed. It is kept in the cell's low bits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spelling {
    /// As an address if exactly one pointer is added in.
    Plain,
    Integer,
    Count,
}

const TAGS: usize = 8;
const KNOWN_TAG: usize = 3;
const RANGE_TAG: usize = 4;

impl Expr {
    fn of(cell: Cell) -> Option<(Self, Spelling)> {
        let Content::Expr(index) = cell.content() else { return None };
        let spelling = *[Spelling::Plain, Spelling::Integer, Spelling::Count].get(index % TAGS)?;
        Some((Self((index / TAGS) as u32), spelling))
    }

    fn cell(self, spelling: Spelling) -> Cell {
        Cell::expr(self.0 as usize * TAGS + spelling as usize)
    }
}

/// Gives the ids of a pool cells of their own, beside those of expressions.
macro_rules! tagged {
    ($($id:ident = $tag:ident),*) => {$(
        impl $id {
            fn of(cell: Cell) -> Option<Self> {
                let Content::Expr(index) = cell.content() else { return None };
                (index % TAGS == $tag).then_some(Self((index / TAGS) as u32))
            }

            fn cell(self) -> Cell {
                Cell::expr(self.0 as usize * TAGS + $tag)
            }
        }
    )*};
}

tagged!(Known = KNOWN_TAG, RangeId = RANGE_TAG);
