//! Intervals of exact integers, which never wrap.

use super::{Int, Sign};

/// The integers from `low` to `high`, both included.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Interval {
    pub low: Int,
    pub high: Int,
}

impl Interval {
    pub fn of_type(sign: Sign, width: u32) -> Self {
        let (low, high) = Int::limits(sign, width);
        Self { low, high }
    }

    pub fn single(number: Int) -> Self {
        Self { low: number.clone(), high: number }
    }

    pub fn is_empty(&self) -> bool {
        self.low > self.high
    }

    pub fn meet(&self, other: &Self) -> Self {
        Self {
            low: (&self.low).max(&other.low).clone(),
            high: (&self.high).min(&other.high).clone(),
        }
    }

    pub fn hull(&self, other: &Self) -> Self {
        Self {
            low: (&self.low).min(&other.low).clone(),
            high: (&self.high).max(&other.high).clone(),
        }
    }

    /// From its first multiple of 2 to the power of `zeros` to its last.
    pub fn multiples(self, zeros: u32) -> Self {
        if zeros == 0 {
            return self;
        }
        let unit = Int::power_of_two(zeros);
        Self { low: &self.low.div_ceil(&unit) * &unit, high: &self.high.div_floor(&unit) * &unit }
    }

    /// What signed numbers on one side of zero mean under a sign.
    pub fn read(&self, sign: Sign, width: u32) -> Self {
        Self { low: self.low.read(sign, width), high: self.high.read(sign, width) }
    }

    /// All results of an operation whose extremes lie at the ends of its operands.
    pub fn by_ends(&self, other: &Self, operation: impl Fn(&Int, &Int) -> Int) -> Self {
        let with = |end| {
            Self::single(operation(end, &other.low))
                .hull(&Self::single(operation(end, &other.high)))
        };
        with(&self.low).hull(&with(&self.high))
    }

    /// The multiple of 2^`width` that moves the whole interval into a type's range, if one does.
    pub fn shift_into(&self, sign: Sign, width: u32) -> Option<Int> {
        let shift = &self.low.wrapped(width).read(sign, width) - &self.low;
        (&self.high + &shift <= Int::limits(sign, width).1).then_some(shift)
    }
}
