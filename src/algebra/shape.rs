//! An expression as a plain tree, which orders expressions by what they are.

use num_bigint::BigInt;

use super::{Algebra, Atom, AtomId, Expr, Extremum, Sign};
use crate::facts::Cell;

/// An integer of `width` bits. Its depth is bounded, so a walk may recurse.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    pub width: u32,
    pub kind: ShapeKind,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ShapeKind {
    /// Signed.
    Constant(BigInt),
    /// An integer, or a pointer's address.
    Value(Cell),
    /// The ways to choose `order` of the backedges that the loop has taken.
    Binomial {
        header: Cell,
        order: u32,
    },
    Sum(Vec<Shape>),
    Product(Vec<Shape>),
    Extend(Sign, Box<Shape>),
    Truncate(Box<Shape>),
    /// Unsigned. A divisor of zero may give any value.
    Quotient(Box<Shape>, Box<Shape>),
    Extreme(Sign, Extremum, Vec<Shape>),
    /// An unsigned number, and a base.
    Digits(Box<Shape>, Box<Shape>),
}

impl Algebra {
    /// The tree of a cell that holds an expression. Operands are sorted, constants first.
    pub fn shape(&self, cell: Cell) -> Option<Shape> {
        Some(self.shape_of(Expr::of(cell)?.0))
    }

    pub(super) fn shape_of(&self, expr: Expr) -> Shape {
        let width = self.bits(expr);
        let constant = |value: BigInt| Shape { width, kind: ShapeKind::Constant(value) };
        let join = |mut parts: Vec<Shape>, kind: fn(Vec<Shape>) -> ShapeKind| match parts.len() {
            0 => constant(0.into()),
            1 => parts.remove(0),
            _ => Shape { width, kind: kind(sorted(parts)) },
        };
        let terms = self.terms(expr).iter().map(|&term| {
            let atoms = &self.monomials[term.monomial];
            let coefficient = (atoms.is_empty() || !self.is_unit(term, width))
                .then(|| constant(self.ints[term.coefficient].to_big()));
            let factors = atoms.iter().map(|&atom| self.atom_shape(atom, width));
            join(coefficient.into_iter().chain(factors).collect(), ShapeKind::Product)
        });
        join(terms.collect(), ShapeKind::Sum)
    }

    fn atom_shape(&self, atom: AtomId, width: u32) -> Shape {
        let boxed = |expr: &Expr| Box::new(self.shape_of(*expr));
        let kind = match &self.atoms[atom] {
            Atom::Value { value, .. } => ShapeKind::Value(*value),
            Atom::Counter { counter, order } => {
                ShapeKind::Binomial { header: counter.header, order: *order }
            }
            Atom::Extend(sign, operand) => ShapeKind::Extend(*sign, boxed(operand)),
            Atom::Quotient(left, right) => ShapeKind::Quotient(boxed(left), boxed(right)),
            Atom::Digits(number, base) => ShapeKind::Digits(boxed(number), boxed(base)),
            Atom::Extreme(sign, end, operands) => {
                let operands = operands.iter().map(|&operand| self.shape_of(operand));
                ShapeKind::Extreme(*sign, *end, sorted(operands.collect()))
            }
        };
        match self.own_width(atom).filter(|&own| own != width) {
            Some(own) => {
                Shape { width, kind: ShapeKind::Truncate(Box::new(Shape { width: own, kind })) }
            }
            None => Shape { width, kind },
        }
    }
}

/// The algebra's own order follows interner ids.
fn sorted(mut shapes: Vec<Shape>) -> Vec<Shape> {
    shapes.sort_unstable();
    shapes
}
