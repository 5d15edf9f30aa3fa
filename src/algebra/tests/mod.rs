//! Calls the functors as rules do, and evaluates what they give.

mod examples;
mod properties;
mod ranges;

use num_bigint::BigInt;

use super::shape::{Shape, ShapeKind};
use super::{Algebra, Extremum, FUNCTORS, Int, Sign};
use crate::facts::{Cell, Name, Symbols};

#[derive(Default)]
struct Bench {
    algebra: Algebra,
    symbols: Symbols,
}

/// What a test may pass to a functor.
trait Passed {
    fn cell(&self, symbols: &mut Symbols) -> Cell;
}

impl Passed for Cell {
    fn cell(&self, _: &mut Symbols) -> Cell {
        *self
    }
}

impl Passed for i64 {
    fn cell(&self, symbols: &mut Symbols) -> Cell {
        symbols.number(*self)
    }
}

impl Passed for &str {
    fn cell(&self, symbols: &mut Symbols) -> Cell {
        symbols.text(self)
    }
}

/// `call!(bench.add(a, b))` is a functor's result, which must exist.
macro_rules! call {
    ($bench:ident.$name:ident($($argument:expr),*)) => {{
        let arguments: &[&dyn $crate::algebra::tests::Passed] = &[$(&{ $argument }),*];
        $bench.try_call(stringify!($name), arguments).expect(stringify!($name))
    }};
}
use call;

impl Bench {
    fn try_call(&mut self, name: &str, arguments: &[&dyn Passed]) -> Option<Cell> {
        let cells: Vec<_> = arguments.iter().map(|it| it.cell(&mut self.symbols)).collect();
        let functor = FUNCTORS.iter().find(|functor| functor.name == name).unwrap();
        assert_eq!(functor.arity, cells.len());
        (functor.call)(&mut self.algebra, &mut self.symbols, &cells)
    }

    fn entity(&mut self, name: &str) -> Cell {
        self.symbols.add_entity(None, Name::Printed(name))
    }

    /// An argument: its entity and its expression.
    fn argument(&mut self, name: &str, kind: &str, width: i64) -> (Cell, Cell) {
        let (position, entity) = (self.symbols.entity_count() as i64, self.entity(name));
        (entity, call!(self.variable(entity, kind, width, -1, position)))
    }

    fn holds(&mut self, known: Cell, predicate: &str, left: Cell, right: Cell) -> bool {
        call!(self.holds(known, predicate, left, right)) == self.symbols.number(1)
    }

    fn text(&self, expr: Cell) -> String {
        let mut text = String::new();
        self.algebra.write(expr, &self.symbols, &mut text);
        text
    }

    fn shape(&self, expr: Cell) -> Shape {
        self.algebra.shape(expr).unwrap()
    }
}

/// An expression's signed value, given those of entities and loops' backedges by cell.
fn evaluate(shape: &Shape, values: &[Int]) -> Int {
    let read = |it: &Shape, sign| evaluate(it, values).read(sign, it.width);
    let exact = match &shape.kind {
        ShapeKind::Constant(value) => BigInt::clone(value).into(),
        ShapeKind::Value(cell) => values[cell.bits() as usize].clone(),
        ShapeKind::Binomial { header, order } => values[header.bits() as usize].choose(*order),
        ShapeKind::Sum(parts) => {
            parts.iter().fold(Int::ZERO, |sum, it| &sum + &evaluate(it, values))
        }
        ShapeKind::Product(parts) => {
            parts.iter().fold(Int::ONE, |all, it| &all * &evaluate(it, values))
        }
        ShapeKind::Extend(sign, operand) => read(operand, *sign),
        ShapeKind::Truncate(operand) => evaluate(operand, values),
        ShapeKind::Quotient(left, right) => {
            read(left, Sign::Unsigned).div_floor(&read(right, Sign::Unsigned).max(Int::ONE))
        }
        ShapeKind::Digits(number, base) => {
            let [number, base] = [number, base].map(|it| read(it, Sign::Unsigned).to_big());
            ((0..).find(|&digits| base.pow(digits) > number).unwrap() as i64).into()
        }
        ShapeKind::Extreme(sign, end, parts) => {
            let parts = parts.iter().map(|it| read(it, *sign));
            if *end == Extremum::Max { parts.max() } else { parts.min() }.unwrap()
        }
    };
    exact.wrapped(shape.width)
}
