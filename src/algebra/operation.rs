//! Takes an expression apart one operation at a time, for the rules that turn it into code.

use smallvec::{SmallVec, smallvec};

use super::{Algebra, Atom, Expr, Extremum, Int, Monomial, Sign, Terms};

/// A word of `@operation`, and the operands.
pub(super) type Operation = (&'static str, SmallVec<[Expr; 2]>);

impl Algebra {
    /// The last step in computing an expression.
    pub(super) fn operation(&mut self, expr: Expr) -> Option<Operation> {
        if let Some(known) = self.operations.get(&expr) {
            return known.clone();
        }
        let found = self.find_operation(expr);
        self.operations.insert(expr, found.clone());
        found
    }

    fn find_operation(&mut self, expr: Expr) -> Option<Operation> {
        let (width, terms) = (self.bits(expr), Terms::from_slice(self.terms(expr)));
        if self.as_constant(expr).is_some() {
            return Some(("constant", smallvec![]));
        }
        if terms.len() > 1 {
            let minus_one = Int::from(-1);
            let alone = |term: &super::Term| {
                let (monomial, coefficient) = (term.monomial, self.ints[term.coefficient].clone());
                let is_constant = self.monomials[monomial].is_empty();
                let is_negated = !is_constant && width > 1 && coefficient == minus_one;
                let term = self.single_term(monomial, &coefficient, width)?;
                Some((is_constant, is_negated, term))
            };
            let terms = terms.iter().map(alone).collect::<Option<Vec<_>>>()?.into_iter();
            let (_, is_negated, last) = terms.max_by_key(|it| (it.0, it.1, self.shape_of(it.2)))?;
            let rest = self.sub(expr, last)?;
            return Some(match is_negated {
                true => ("sub", smallvec![rest, self.scale(last, &minus_one)?]),
                false => ("add", smallvec![rest, last]),
            });
        }
        let mut atoms = Monomial::from_slice(&self.monomials[terms[0].monomial]);
        if !self.is_unit(terms[0], width) {
            let factor = self.constant(self.ints[terms[0].coefficient].clone(), width)?;
            return Some(("mul", smallvec![self.product_of(atoms, width)?, factor]));
        }
        if atoms.len() > 1 {
            let factors = atoms.iter().map(|&atom| self.product_of(smallvec![atom], width));
            let factors = factors.collect::<Option<Vec<_>>>()?;
            let last = self.place_of_last(&factors)?;
            atoms.remove(last);
            return Some(("mul", smallvec![self.product_of(atoms, width)?, factors[last]]));
        }
        if let Some(own) = self.own_width(atoms[0]).filter(|&own| own != width) {
            return Some(("trunc", smallvec![self.product_of(atoms, own)?]));
        }
        Some(match self.atoms[atoms[0]].clone() {
            Atom::Value { is_pointer: false, .. } => ("integer", smallvec![]),
            Atom::Value { is_pointer: true, .. } => ("pointer", smallvec![]),
            Atom::Counter { .. } => ("counter", smallvec![]),
            Atom::Extend(Sign::Signed, operand) => ("sext", smallvec![operand]),
            Atom::Extend(Sign::Unsigned, operand) => ("zext", smallvec![operand]),
            Atom::Quotient(left, right) => ("udiv", smallvec![left, right]),
            // One digit, if there is any, and those of the quotient, which comes to be a constant.
            Atom::Digits(number, base) => {
                let (one, rest) = (self.constant(Int::ONE, width)?, self.udiv(number, base)?);
                let first = self.extreme(Sign::Unsigned, Extremum::Min, &[number, one])?;
                ("add", smallvec![first, self.digits(rest, base)?])
            }
            Atom::Extreme(sign, end, operands) => {
                let mut rest = operands.to_vec();
                let last = rest.remove(self.place_of_last(&operands)?);
                let word = match (sign, end) {
                    (Sign::Signed, Extremum::Max) => "smax",
                    (Sign::Signed, Extremum::Min) => "smin",
                    (Sign::Unsigned, Extremum::Max) => "umax",
                    (Sign::Unsigned, Extremum::Min) => "umin",
                };
                (word, smallvec![self.extreme(sign, end, &rest)?, last])
            }
        })
    }

    /// A constant if there is one, as LLVM has it.
    fn place_of_last(&self, operands: &[Expr]) -> Option<usize> {
        let key = |&expr: &Expr| (self.as_constant(expr).is_some(), self.shape_of(expr));
        (0..operands.len()).max_by_key(|&place| key(&operands[place]))
    }
}
