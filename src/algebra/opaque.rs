//! Casts, quotients, numbers of digits, minima and maxima: the operations that are not polynomial.

use super::polynomial::Draft;
use super::{Algebra, Atom, AtomId, Expr, Extremum, Int, Sign, Terms};

/// Digits are counted one at a time, here and in the code that computes them.
const WIDEST_DIGITS: u32 = 256;

impl Algebra {
    pub(super) fn resize(&mut self, expr: Expr, sign: Sign, width: u32) -> Option<Expr> {
        let from = self.bits(expr);
        if width <= from {
            return self.truncate(expr, width);
        }
        if let Some(value) = self.as_constant(expr) {
            return self.constant(value.read(sign, from), width);
        }
        match self.as_atom(expr).map(|atom| &self.atoms[atom]) {
            // A zero-extended value's top bit is clear, so its sign makes no difference.
            Some(&Atom::Extend(first, inner)) if first == sign || first == Sign::Unsigned => {
                self.atom(Atom::Extend(first, inner), width)
            }
            _ => self.atom(Atom::Extend(sign, expr), width),
        }
    }

    fn truncate(&mut self, expr: Expr, width: u32) -> Option<Expr> {
        if width == self.bits(expr) {
            return Some(expr);
        }
        let mut draft = Draft::new();
        for term in Terms::from_slice(self.terms(expr)) {
            let coefficient = self.ints[term.coefficient].clone();
            self.rewrite_term(&mut draft, term.monomial, coefficient, width, |algebra, atom| {
                Some(match algebra.atoms[atom] {
                    Atom::Extend(_, inner) if algebra.bits(inner) >= width => {
                        Some(algebra.truncate(inner, width)?)
                    }
                    _ => None,
                })
            })?;
        }
        self.finish(draft, width)
    }

    pub(super) fn udiv(&mut self, left: Expr, right: Expr) -> Option<Expr> {
        let width = self.common_width(left, right)?;
        let Some(divisor) = self.as_unsigned(right).filter(|divisor| !divisor.is_zero()) else {
            return self.atom(Atom::Quotient(left, right), width);
        };
        if divisor == Int::ONE {
            return Some(left);
        }
        if let Some(dividend) = self.as_unsigned(left) {
            return self.constant(dividend.div_floor(&divisor), width);
        }
        if let Some(&Atom::Quotient(dividend, first)) = self.as_whole_atom(left)
            && let Some(first) = self.as_unsigned(first).filter(|first| !first.is_zero())
        {
            let both = &first * &divisor;
            if both >= Int::power_of_two(width) {
                return self.constant(Int::ZERO, width);
            }
            let both = self.constant(both, width)?;
            return self.udiv(dividend, both);
        }
        self.atom(Atom::Quotient(left, right), width)
    }

    pub(super) fn digits(&mut self, number: Expr, base: Expr) -> Option<Expr> {
        let width = self.common_width(number, base)?;
        let radix = self.as_unsigned(base).filter(|it| *it > Int::ONE && width <= WIDEST_DIGITS)?;
        match self.as_unsigned(number) {
            Some(number) => self.constant(number.digits(&radix), width),
            None => self.atom(Atom::Digits(number, base), width),
        }
    }

    /// The least or greatest of one or more expressions, at the width of the widest.
    pub(super) fn extreme(&mut self, sign: Sign, end: Extremum, of: &[Expr]) -> Option<Expr> {
        let width = of.iter().map(|&expr| self.bits(expr)).max()?;
        let mut operands = Vec::new();
        for &expr in of {
            let expr = self.resize(expr, sign, width)?;
            match self.as_whole_atom(expr) {
                Some(Atom::Extreme(its_sign, its_end, inner))
                    if (*its_sign, *its_end) == (sign, end) =>
                {
                    operands.extend_from_slice(inner);
                }
                _ => operands.push(expr),
            }
        }
        let (lowest, highest) = Int::limits(sign, width);
        let (neutral, absorbing, pick): (_, _, fn(Int, Int) -> Int) = match end {
            Extremum::Max => (lowest, highest, Ord::max),
            Extremum::Min => (highest, lowest, Ord::min),
        };
        let constants = operands.iter().filter_map(|&expr| self.as_constant(expr));
        let constant = constants.map(|value| value.read(sign, width)).fold(neutral.clone(), pick);
        operands.retain(|&expr| constant != absorbing && self.as_constant(expr).is_none());
        if constant != neutral || operands.is_empty() {
            operands.push(self.constant(constant, width)?);
        }
        operands.sort_unstable();
        operands.dedup();
        match operands[..] {
            [only] => Some(only),
            _ => self.atom(Atom::Extreme(sign, end, operands.into()), width),
        }
    }

    pub(super) fn as_unsigned(&self, expr: Expr) -> Option<Int> {
        Some(self.as_constant(expr)?.read(Sign::Unsigned, self.bits(expr)))
    }

    /// The atom that is the whole expression, with none of its bits cut off.
    pub(super) fn as_whole_atom(&self, expr: Expr) -> Option<&Atom> {
        let atom = self.as_atom(expr)?;
        let is_cut = self.own_width(atom).is_some_and(|own| own != self.bits(expr));
        (!is_cut).then(|| &self.atoms[atom])
    }

    /// Counters and extensions have no width of their own: they are exact integers.
    pub(super) fn own_width(&self, atom: AtomId) -> Option<u32> {
        match &self.atoms[atom] {
            Atom::Value { width, .. } => Some(*width),
            Atom::Quotient(left, _) | Atom::Digits(left, _) => Some(self.bits(*left)),
            Atom::Extreme(_, _, operands) => Some(self.bits(operands[0])),
            Atom::Counter { .. } | Atom::Extend(..) => None,
        }
    }
}
