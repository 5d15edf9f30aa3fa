//! Turns wrapping expressions into exact linear forms.
//!
//! A form that is congruent to an expression, and provably within the range of its type, is
//! what the expression means. Where none is found, the expression is an unknown of its own.

use super::linear::{Linear, Unknown};
use super::{Knowledge, Prover, STEPS};
use crate::algebra::interval::Interval;
use crate::algebra::{Algebra, Atom, Expr, Extremum, Int, Monomial, Sign, Term, Terms};

/// Proofs grow with the cube of a sum's terms or a minimum's operands, so wider ones stay opaque.
const MAX_PARTS: usize = 6;

impl Sign {
    /// This sign, then the other.
    fn first(self) -> [Self; 2] {
        [self, if self == Self::Signed { Self::Unsigned } else { Self::Signed }]
    }
}

impl Algebra {
    /// Splits off the terms that are a constant times a loop's counter.
    pub(super) fn split_strides(&mut self, expr: Expr) -> Option<(Expr, Expr)> {
        let is_stride = |algebra: &Self, atoms: &Monomial| matches!(atoms[..], [atom] if matches!(algebra.as_counter(atom), Some((_, 1))));
        let strides = self.filter(expr, is_stride)?;
        Some((self.sub(expr, strides)?, strides))
    }

    /// `left - right`, if that is a constant.
    fn constant_gap(&self, left: Expr, right: Expr) -> Option<Int> {
        let width = self.common_width(left, right)?;
        let is_constant = |term: &&Term| self.monomials[term.monomial].is_empty();
        let variable = |expr| self.terms(expr).iter().filter(|term| !is_constant(term));
        let constant = |expr| {
            let term = self.terms(expr).iter().find(is_constant);
            term.map_or(Int::ZERO, |term| self.ints[term.coefficient].clone())
        };
        variable(left)
            .eq(variable(right))
            .then(|| (&constant(left) - &constant(right)).wrapped(width))
    }
}

impl Prover<'_> {
    pub(super) fn lift(&mut self, expr: Expr, sign: Sign) -> Linear {
        if let Some(value) = self.algebra.as_constant(expr) {
            return Linear::constant(value.read(sign, self.algebra.bits(expr)));
        }
        if let Some(form) = self.lifted.get(&(expr, sign)) {
            return form.clone();
        }
        // An unknown that assumptions speak of is kept, and tied to its parts.
        let form = match self.take_apart(expr, sign) {
            Some(form) if !self.constrained.contains(&(expr, sign)) => form,
            parts => self.unknown(expr, sign, parts),
        };
        self.lifted.insert((expr, sign), form.clone());
        form
    }

    fn take_apart(&mut self, expr: Expr, sign: Sign) -> Option<Linear> {
        let width = self.algebra.bits(expr);
        let Some(atom) = self.algebra.as_atom(expr) else { return self.lift_sum(expr, sign) };
        if let Some(own) = self.algebra.own_width(atom).filter(|&own| own != width) {
            let whole = self.algebra.product_of([atom].into_iter().collect(), own)?;
            return sign.first().into_iter().find_map(|reading| {
                let form = self.lift(whole, reading);
                self.fit(form, sign, width)
            });
        }
        let form = match self.algebra.atoms[atom] {
            Atom::Extend(own, operand) => self.lift(operand, own),
            Atom::Counter { .. } => self.lift_strides(expr)?,
            Atom::Quotient(..) | Atom::Digits(..) if sign == Sign::Signed => {
                self.lift(expr, Sign::Unsigned)
            }
            // Both readings of a value that is never negative are one unknown.
            Atom::Value { range: Some(range), .. } if sign == Sign::Signed => {
                self.algebra.ranges[range].ends(sign).filter(|ends| !ends.low.is_negative())?;
                self.lift(expr, Sign::Unsigned)
            }
            Atom::Extreme(own, ..) if own != sign => self.lift(expr, own),
            _ => return None,
        };
        self.fit(form, sign, width)
    }

    fn lift_sum(&mut self, expr: Expr, sign: Sign) -> Option<Linear> {
        let (width, terms) = (self.algebra.bits(expr), Terms::from_slice(self.algebra.terms(expr)));
        if self.unknowns.keys().any(|unknown| matches!(unknown, Unknown::Backedges(_))) {
            let (start, strides) = self.algebra.split_strides(expr)?;
            if start != expr {
                let form = self.lift_strides(strides)?.plus(&Int::ONE, &self.lift(start, sign));
                return self.fit(form, sign, width);
            }
        }
        if terms.len() > MAX_PARTS
            || matches!(terms[..], [only] if self.algebra.is_unit(only, width))
        {
            return None;
        }
        sign.first().into_iter().find_map(|reading| {
            let mut form = Linear::constant(Int::ZERO);
            for term in &terms {
                let atoms = Monomial::from_slice(&self.algebra.monomials[term.monomial]);
                let factor = self.algebra.product_of(atoms, width)?;
                let factor = match self.algebra.as_atom(factor).map(|it| &self.algebra.atoms[it]) {
                    Some(&Atom::Extend(own, operand)) => self.lift(operand, own),
                    _ => self.lift(factor, reading),
                };
                form = form.plus(&self.algebra.ints[term.coefficient], &factor);
            }
            self.fit(form, sign, width)
        })
    }

    /// A sum of multiples of counters, if all of them are bounded.
    pub(super) fn lift_strides(&self, strides: Expr) -> Option<Linear> {
        let algebra = &*self.algebra;
        algebra.terms(strides).iter().try_fold(Linear::constant(Int::ZERO), |form, term| {
            let (counter, 1) = algebra.as_counter(algebra.monomials[term.monomial][0])? else {
                return None;
            };
            let unknown = Unknown::Backedges(counter.header);
            self.unknowns
                .contains_key(&unknown)
                .then(|| form.plus(&algebra.ints[term.coefficient], &Linear::unknown(unknown)))
        })
    }

    /// The form, moved by a multiple of 2^`width`, if it then stays in the type's range.
    fn fit(&self, form: Linear, sign: Sign, width: u32) -> Option<Linear> {
        if let Some(shift) = self.range(&form).shift_into(sign, width) {
            return Some(form.offset(&shift));
        }
        let (low, high) = Int::limits(sign, width);
        let fits = self.is_non_negative(&form.clone().offset(&-&low), STEPS)
            && self.is_non_negative(&Linear::constant(high).minus(&form), STEPS);
        fits.then_some(form)
    }

    /// The expression as an unknown, or as a constant away from one that is constrained.
    fn unknown(&mut self, expr: Expr, sign: Sign, parts: Option<Linear>) -> Linear {
        let (width, unknown) = (self.algebra.bits(expr), Unknown::Reading(expr, sign));
        let mut equals: Vec<(Int, Sign, Linear)> = Vec::new();
        for &(other, its_sign) in self.constrained.iter().filter(|&&it| it != (expr, sign)) {
            if let Some(gap) = self.algebra.constant_gap(expr, other) {
                let form = Linear::unknown(Unknown::Reading(other, its_sign)).offset(&gap);
                let shift = self.range(&form).shift_into(sign, width);
                equals.extend(shift.map(|shift| (gap, its_sign, form.offset(&shift))));
            }
        }
        equals.sort_by(|left, right| (&left.0, left.1).cmp(&(&right.0, right.1)));
        if equals.len() == 1 && !self.constrained.contains(&(expr, sign)) {
            return equals.remove(0).2;
        }
        let mut knowledge = self.define(expr, sign);
        let own = Linear::unknown(unknown);
        for form in equals.into_iter().map(|(_, _, form)| form).chain(parts) {
            knowledge.narrow(&self.range(&form));
            knowledge.rows.extend([own.minus(&form), form.minus(&own)]);
        }
        if let Some(earlier) = self.unknowns.get(&unknown) {
            knowledge.narrow(&earlier.range);
        }
        self.unknowns.insert(unknown, knowledge);
        own
    }

    /// The range of a product of several atoms, if it cannot wrap.
    fn product_range(&mut self, expr: Expr, sign: Sign) -> Option<Interval> {
        let width = self.algebra.bits(expr);
        let [term] = self.algebra.terms(expr)[..] else { return None };
        let atoms = Monomial::from_slice(&self.algebra.monomials[term.monomial]);
        if atoms.len() < 2 || atoms.len() > MAX_PARTS || !self.algebra.is_unit(term, width) {
            return None;
        }
        let mut product = Interval::single(Int::ONE);
        for atom in atoms {
            let factor = self.algebra.product_of([atom].into_iter().collect(), width)?;
            let factor = self.lift(factor, sign);
            product = product.by_ends(&self.range(&factor), |a, b| a * b);
        }
        product.shift_into(sign, width).filter(Int::is_zero).map(|_| product)
    }

    /// What follows from the operation that an unknown is.
    fn define(&mut self, expr: Expr, sign: Sign) -> Knowledge {
        let own = Linear::unknown(Unknown::Reading(expr, sign));
        let mut range = Interval::of_type(sign, self.algebra.bits(expr));
        let trailing_zeros = self.algebra.trailing_zeros(expr);
        let mut knowledge =
            Knowledge { range: range.clone(), trailing_zeros, rows: vec![], cases: vec![] };
        match self.algebra.as_whole_atom(expr).cloned() {
            Some(Atom::Value { range: Some(own), .. }) => {
                range = self.algebra.ranges[own].ends(sign).unwrap_or(range);
            }
            None => range = self.product_range(expr, sign).unwrap_or(range),
            Some(Atom::Quotient(left, right)) if sign == Sign::Unsigned => {
                let (dividend, divisor) = (self.lift(left, sign), self.lift(right, sign));
                let (above, below) = (self.range(&dividend), self.range(&divisor));
                if below.low > Int::ZERO && below.high >= below.low {
                    range.low = above.low.div_floor(&below.high);
                    range.high = above.high.div_floor(&below.low);
                    let next = own.times(&below.high).offset(&(&below.high - &Int::ONE));
                    knowledge.rows =
                        vec![dividend.minus(&own.times(&below.low)), next.minus(&dividend)];
                }
            }
            Some(Atom::Digits(number, base)) if sign == Sign::Unsigned => {
                let number = self.lift(number, sign);
                let Interval { low, high } = self.range(&number);
                if let Some(base) = self.algebra.as_unsigned(base) {
                    range = Interval { low: low.digits(&base), high: high.digits(&base) };
                }
            }
            Some(Atom::Extreme(its_sign, end, operands))
                if its_sign == sign && operands.len() <= MAX_PARTS =>
            {
                knowledge.cases = operands.iter().map(|&it| self.lift(it, sign)).collect();
                let pick = if end == Extremum::Max { Int::max } else { Int::min };
                let ranges = knowledge.cases.iter().map(|case| self.range(case));
                let hull = ranges.reduce(|a, b| Interval {
                    low: pick(a.low, b.low),
                    high: pick(a.high, b.high),
                });
                range = hull.unwrap_or(range);
                let beyond = |case: &Linear| match end {
                    Extremum::Max => own.minus(case),
                    Extremum::Min => case.minus(&own),
                };
                knowledge.rows = knowledge.cases.iter().map(beyond).collect();
            }
            _ => {}
        }
        knowledge.narrow(&range);
        knowledge
    }
}
