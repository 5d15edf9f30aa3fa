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
}

/// The integers from `low` to `high`, both included.
#[derive(Clone)]
pub(super) struct Interval {
    pub low: Int,
    pub high: Int,
}

impl Interval {
    pub fn of_type(sign: Sign, width: u32) -> Self {
        let (low, high) = Int::limits(sign, width);
        Self { low, high }
    }

    pub fn meet(&self, other: &Self) -> Self {
        Self {
            low: (&self.low).max(&other.low).clone(),
            high: (&self.high).min(&other.high).clone(),
        }
    }

    /// The multiple of 2^`width` that moves the whole interval into a type's range, if one does.
    pub fn shift_into(&self, sign: Sign, width: u32) -> Option<Int> {
        let shift = &self.low.wrapped(width).read(sign, width) - &self.low;
        (&self.high + &shift <= Int::limits(sign, width).1).then_some(shift)
    }
}
