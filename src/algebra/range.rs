//! Sets of integers of one width, coarse enough to stay small.
//!
//! A range is an interval of the non-negative numbers and one of the negative. Within either, the
//! signed and the unsigned order agree, so one range serves both, and can leave out zero.

use std::fmt;

use super::interval::Interval;
use super::{Int, Predicate, Sign};

pub(super) const SIGNS: [Sign; 2] = [Sign::Unsigned, Sign::Signed];

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Range {
    pub width: u32,
    /// The non-negative members, then the negative, read as signed. Their ends are members.
    halves: [Option<Interval>; 2],
    /// Every member is a multiple of 2 to this power.
    pub zeros: u32,
}

impl Range {
    pub fn any(width: u32) -> Self {
        Self::wrapping(&Interval::of_type(Sign::Signed, width), width)
    }

    pub fn empty(width: u32) -> Self {
        Self { width, halves: [None, None], zeros: width }
    }

    /// The low `width` bits of the numbers in an interval.
    pub fn wrapping(numbers: &Interval, width: u32) -> Self {
        let (half, mut range) = (Int::power_of_two(width - 1), Self::empty(width));
        let (mut low, mut left) = (numbers.low.wrapped(width), &numbers.high - &numbers.low);
        // A third piece is back in the first one's half, and a fourth adds nothing.
        for _ in 0..3 {
            if left.is_negative() {
                break;
            }
            let end = &if low.is_negative() { Int::ZERO } else { half.clone() } - &Int::ONE;
            let piece = Interval { high: end.min(&low + &left), low };
            low = (&piece.high + &Int::ONE).wrapped(width);
            left = &(&left - &Int::ONE) - &(&piece.high - &piece.low);
            let half = &mut range.halves[usize::from(piece.low.is_negative())];
            *half = Some(half.as_ref().map_or(piece.clone(), |half| half.hull(&piece)));
        }
        Self { zeros: 0, ..range }.multiples(0)
    }

    /// The members that are multiples of 2 to the power of `zeros`.
    pub fn multiples(mut self, zeros: u32) -> Self {
        self.zeros = self.zeros.max(zeros).min(self.width);
        for half in &mut self.halves {
            *half = half.take().map(|it| it.multiples(self.zeros)).filter(|it| !it.is_empty());
        }
        let own =
            |it: &Interval| if it.low == it.high { it.low.trailing_zeros() } else { self.zeros };
        let shared = self.halves.iter().flatten().map(own).fold(self.width, u32::min);
        Self { zeros: shared, ..self }
    }

    /// Each half, read by a sign.
    pub fn parts(&self, sign: Sign) -> impl Iterator<Item = Interval> + Clone {
        self.halves.iter().flatten().map(move |half| half.read(sign, self.width))
    }

    /// From the least member to the greatest, unless there is none.
    pub fn ends(&self, sign: Sign) -> Option<Interval> {
        self.parts(sign).reduce(|one, other| one.hull(&other))
    }

    pub fn is_empty(&self) -> bool {
        self.halves == [None, None]
    }

    /// The one member, read as signed.
    pub fn as_constant(&self) -> Option<Int> {
        self.ends(Sign::Signed).filter(|ends| ends.low == ends.high).map(|ends| ends.low)
    }

    pub fn hull(&self, other: &Self) -> Self {
        let halves = [0, 1].map(|half| match (&self.halves[half], &other.halves[half]) {
            (Some(one), Some(other)) => Some(one.hull(other)),
            (one, other) => one.clone().or(other.clone()),
        });
        Self { width: self.width, halves, zeros: self.zeros.min(other.zeros) }
    }

    pub fn meet(&self, other: &Self) -> Self {
        let both =
            |half: usize| Some(self.halves[half].as_ref()?.meet(other.halves[half].as_ref()?));
        Self { halves: [0, 1].map(both), ..*self }.multiples(other.zeros)
    }

    /// Extended by `sign`, or truncated.
    pub fn resized(&self, sign: Sign, width: u32) -> Self {
        let parts = self.parts(sign).map(|part| Self::wrapping(&part, width));
        parts.fold(Self::empty(width), |all, part| all.hull(&part)).multiples(self.zeros)
    }

    /// The members that stand in the comparison to some member of `other`, or with `is_swapped`
    /// on its right side.
    pub fn narrowed(&self, predicate: Predicate, is_swapped: bool, other: &Self) -> Self {
        let (sign, gap) = match predicate {
            _ if other.is_empty() => return other.clone(),
            Predicate::Equal => return self.meet(other),
            Predicate::NotEqual => {
                return other.as_constant().map_or(self.clone(), |it| self.without(&it));
            }
            Predicate::Less(sign) => (sign, Int::ONE),
            Predicate::LessOrEqual(sign) => (sign, Int::ZERO),
        };
        let all = Interval::of_type(sign, self.width);
        let limit = other.ends(sign).unwrap_or(all.clone());
        let allowed = match is_swapped {
            false => Interval { low: all.low, high: &limit.high - &gap },
            true => Interval { low: &limit.low + &gap, high: all.high },
        };
        self.meet(&Self::wrapping(&allowed, self.width))
    }

    /// Only a member at the end of a half can be left out.
    fn without(&self, member: &Int) -> Self {
        let trim = |Interval { low, high }: Interval| Interval {
            low: &low + &i64::from(low == *member).into(),
            high: &high - &i64::from(high == *member).into(),
        };
        Self { halves: self.halves.clone().map(|half| half.map(trim)), ..*self }.multiples(0)
    }
}

/// `i8 [-3, -1] or [4, 12]`, and then any stride: `by 4`.
impl fmt::Display for Range {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts: Vec<_> = self.halves.iter().rev().flatten().cloned().collect();
        if let [negative, positive] = &parts[..]
            && &negative.high + &Int::power_of_two(self.zeros) == positive.low
        {
            parts = vec![negative.hull(positive)];
        }
        write!(out, "i{}{}", self.width, if parts.is_empty() { " empty" } else { "" })?;
        for (Interval { low, high }, before) in parts.iter().zip([" ", " or "]) {
            write!(out, "{before}[{low}, {high}]")?;
        }
        if self.zeros > 0 && parts.iter().any(|part| part.low != part.high) {
            write!(out, " by {}", Int::power_of_two(self.zeros))?;
        }
        Ok(())
    }
}
