//! Linear forms over exact integers, which never wrap.

use smallvec::{SmallVec, smallvec};

use crate::algebra::{Expr, Int, Sign};
use crate::facts::Cell;

/// An integer that the prover cannot take apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Unknown {
    /// What an expression's bits mean under a sign.
    Reading(Expr, Sign),
    /// The backedges that a loop has taken.
    Backedges(Cell),
}

/// Terms are sorted, and no coefficient is zero.
#[derive(Clone, PartialEq)]
pub(super) struct Linear {
    pub constant: Int,
    pub terms: SmallVec<[(Unknown, Int); 2]>,
}

impl Linear {
    pub fn constant(constant: Int) -> Self {
        Self { constant, terms: smallvec![] }
    }

    pub fn unknown(unknown: Unknown) -> Self {
        Self { constant: Int::ZERO, terms: smallvec![(unknown, Int::ONE)] }
    }

    pub fn coefficient(&self, unknown: Unknown) -> Option<&Int> {
        self.terms.iter().find(|(it, _)| *it == unknown).map(|(_, coefficient)| coefficient)
    }

    #[inline]
    pub fn offset(mut self, amount: &Int) -> Self {
        self.constant = &self.constant + amount;
        self
    }

    /// `factor * self`, for a factor other than zero.
    pub fn times(&self, factor: &Int) -> Self {
        Self::constant(Int::ZERO).plus(factor, self)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.clone().plus(&(-1).into(), other)
    }

    /// `self + factor * other`, for a factor other than zero.
    #[inline]
    pub fn plus(mut self, factor: &Int, other: &Self) -> Self {
        for (unknown, coefficient) in &other.terms {
            match self.terms.binary_search_by_key(unknown, |(it, _)| *it) {
                Ok(index) => self.terms[index].1.add_product(factor, coefficient),
                Err(index) => self.terms.insert(index, (*unknown, factor * coefficient)),
            }
        }
        self.terms.retain(|(_, coefficient)| !coefficient.is_zero());
        self.constant.add_product(factor, &other.constant);
        self
    }

    /// The form times a positive factor, less the multiple of a row that cancels the unknown.
    /// Gives that factor too.
    pub fn eliminate(&self, unknown: Unknown, row: &Self) -> Option<(Self, Int)> {
        let (own, its) = (self.coefficient(unknown)?, row.coefficient(unknown)?);
        let rest = || (self.times(&its.abs()).plus(&-&own.abs(), row), its.abs());
        (own.is_negative() == its.is_negative()).then(rest)
    }

    /// The form if an unknown, which has this coefficient in it, equals `case`.
    pub fn in_case(&self, unknown: Unknown, coefficient: &Int, case: &Self) -> Self {
        self.clone().plus(coefficient, &case.minus(&Self::unknown(unknown)))
    }
}
