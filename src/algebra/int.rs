//! Exact integers that allocate only beyond 128 bits.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use super::Sign;

/// An integer of any size. `Big` never holds one that fits in `Small`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Int {
    Small(i128),
    Big(Arc<BigInt>),
}

use Int::{Big, Small};

impl Int {
    pub const ZERO: Self = Small(0);
    pub const ONE: Self = Small(1);

    pub fn parse(text: &str) -> Option<Self> {
        text.parse::<i64>()
            .map(Self::from)
            .ok()
            .or_else(|| text.parse::<BigInt>().ok().map(Self::from))
    }

    #[inline]
    pub fn power_of_two(exponent: u32) -> Self {
        if exponent < 127 { Small(1 << exponent) } else { big_power_of_two(exponent) }
    }

    /// The least and the greatest number that `width` bits can mean.
    pub fn limits(sign: Sign, width: u32) -> (Self, Self) {
        match sign {
            Sign::Unsigned => (Self::ZERO, &Self::power_of_two(width) - &Self::ONE),
            Sign::Signed => {
                let half = Self::power_of_two(width - 1);
                (-&half, &half - &Self::ONE)
            }
        }
    }

    pub fn to_big(&self) -> BigInt {
        match self {
            Small(small) => (*small).into(),
            Big(big) => (**big).clone(),
        }
    }

    pub fn to_i64(&self) -> Option<i64> {
        match self {
            Small(small) => i64::try_from(*small).ok(),
            Big(_) => None,
        }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Small(0))
    }

    pub fn is_negative(&self) -> bool {
        match self {
            Small(small) => *small < 0,
            Big(big) => big.is_negative(),
        }
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// `u32::MAX` for zero.
    pub fn trailing_zeros(&self) -> u32 {
        match self {
            Small(0) => u32::MAX,
            Small(small) => small.trailing_zeros(),
            Big(big) => big.trailing_zeros().map_or(u32::MAX, |zeros| zeros as u32),
        }
    }

    /// How many bits a non-negative number needs.
    pub fn bits(&self) -> u32 {
        match self {
            Small(small) => i128::BITS - small.leading_zeros(),
            Big(big) => big.bits() as u32,
        }
    }

    /// How many bits of a non-negative number are set.
    pub fn count_ones(&self) -> u32 {
        self.to_big().magnitude().count_ones() as u32
    }

    /// The low `width` bits, read as signed.
    #[inline]
    pub fn wrapped(&self, width: u32) -> Self {
        let spare = 128u32.saturating_sub(width);
        match self {
            Small(small) => Small(small << spare >> spare),
            Big(big) if big.bits() < u64::from(width) => self.clone(),
            Big(big) => wrapped_big(big, width).into(),
        }
    }

    /// What the bits of a [`Self::wrapped`] number mean under a sign.
    #[inline]
    pub fn read(&self, sign: Sign, width: u32) -> Self {
        if sign == Sign::Unsigned && self.is_negative() {
            self + &Self::power_of_two(width)
        } else {
            self.clone()
        }
    }

    /// The quotient by a positive number, rounded down.
    pub fn div_floor(&self, divisor: &Self) -> Self {
        // Dividing 128 bits is slow, and nearly every divisor is a power of two.
        let small = |left: i128, right: i128| match right.cast_unsigned().is_power_of_two() {
            true => Some(left >> right.trailing_zeros()),
            false => left.checked_div_euclid(right),
        };
        self.combine(divisor, small, |left, right| left.div_floor(&right))
    }

    /// The quotient by a positive number, rounded up.
    pub fn div_ceil(&self, divisor: &Self) -> Self {
        -&(-self).div_floor(divisor)
    }

    /// The quotient by any number but zero, rounded towards zero.
    pub fn div_toward_zero(&self, divisor: &Self) -> Self {
        self.combine(divisor, i128::checked_div, |left, right| left / right)
    }

    /// How often it can be divided by a base above 1 before nothing is left.
    pub fn digits(&self, base: &Self) -> Self {
        let quotients = std::iter::successors(Some(self.clone()), |it| Some(it.div_floor(base)));
        (quotients.take_while(|it| *it > Self::ZERO).count() as i64).into()
    }

    /// An odd number's inverse modulo 2^`width`, by Newton's method.
    pub fn inverse(&self, width: u32) -> Self {
        let (mut inverse, mut right_bits) = (Self::ONE, 1);
        while right_bits < width {
            right_bits = width.min(right_bits * 2);
            inverse = (&inverse * &(&Small(2) - &(self * &inverse))).wrapped(right_bits);
        }
        inverse.wrapped(width)
    }

    /// The ways to choose `order` things out of this many.
    pub fn choose(&self, order: u32) -> Self {
        (0..i64::from(order)).fold(Self::ONE, |ways, taken| {
            (&ways * &(self - &taken.into())).div_floor(&(taken + 1).into())
        })
    }

    /// Adds `left * right`, in place, since proofs do little else.
    #[inline]
    pub fn add_product(&mut self, left: &Self, right: &Self) {
        if let (Small(total), Small(left), Small(right)) = (&mut *self, left, right)
            && let Some(sum) = product(*left, *right).and_then(|it| total.checked_add(it))
        {
            *total = sum;
        } else {
            *self = left.combine_big(right, |left, right| self.to_big() + left * right);
        }
    }

    #[inline]
    fn combine(
        &self,
        other: &Self,
        small: impl Fn(i128, i128) -> Option<i128>,
        big: impl Fn(BigInt, BigInt) -> BigInt,
    ) -> Self {
        if let (Small(left), Small(right)) = (self, other)
            && let Some(result) = small(*left, *right)
        {
            return Small(result);
        }
        self.combine_big(other, big)
    }

    #[cold]
    #[inline(never)]
    fn combine_big(&self, other: &Self, big: impl Fn(BigInt, BigInt) -> BigInt) -> Self {
        big(self.to_big(), other.to_big()).into()
    }
}

#[cold]
fn big_power_of_two(exponent: u32) -> Int {
    (BigInt::from(1) << exponent).into()
}

#[cold]
fn wrapped_big(big: &BigInt, width: u32) -> BigInt {
    let modulus = BigInt::from(1) << width;
    let low = big & (&modulus - 1u8);
    if low.bit(u64::from(width) - 1) { low - modulus } else { low }
}

impl From<i64> for Int {
    fn from(number: i64) -> Self {
        Small(number.into())
    }
}

impl From<BigInt> for Int {
    fn from(big: BigInt) -> Self {
        big.to_i128().map_or_else(|| Big(Arc::new(big)), Small)
    }
}

impl Add for &Int {
    type Output = Int;
    fn add(self, other: Self) -> Int {
        self.combine(other, i128::checked_add, Add::add)
    }
}

impl Sub for &Int {
    type Output = Int;
    fn sub(self, other: Self) -> Int {
        self.combine(other, i128::checked_sub, Sub::sub)
    }
}

impl Mul for &Int {
    type Output = Int;
    fn mul(self, other: Self) -> Int {
        self.combine(other, product, Mul::mul)
    }
}

/// Checking a 128-bit product is slow, and that of two 64-bit numbers always fits.
#[inline]
fn product(left: i128, right: i128) -> Option<i128> {
    match (i64::try_from(left), i64::try_from(right)) {
        (Ok(left), Ok(right)) => Some(i128::from(left) * i128::from(right)),
        _ => left.checked_mul(right),
    }
}

impl Neg for &Int {
    type Output = Int;
    fn neg(self) -> Int {
        &Int::ZERO - self
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        // A big one lies beyond every small one.
        match (self, other) {
            (Small(left), Small(right)) => left.cmp(right),
            (Small(_), Big(big)) => num_bigint::Sign::NoSign.cmp(&big.sign()),
            (Big(big), Small(_)) => big.sign().cmp(&num_bigint::Sign::NoSign),
            (Big(left), Big(right)) => left.cmp(right),
        }
    }
}

impl PartialOrd for Int {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Small(small) => formatter.write_str(itoa::Buffer::new().format(*small)),
            Big(big) => big.fmt(formatter),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_is_exact_at_the_ends_of_each_representation() {
        let near = |bits: u32| [-1, 0, 1].map(|offset: i32| (BigInt::from(1) << bits) + offset);
        let sizes = [0, 1, 63, 64, 126, 127, 128].into_iter().flat_map(near);
        let numbers: Vec<BigInt> = sizes.flat_map(|size| [-&size, size]).collect();
        for (a, b) in numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b))) {
            let [left, right] = [a, b].map(|it| Int::from(it.clone()));
            assert_eq!(left.cmp(&right), a.cmp(b));
            assert_eq!(&left * &right, (a * b).into());
            let mut total = left.clone();
            total.add_product(&left, &right);
            assert_eq!(total, (a + a * b).into());
            if b.is_positive() {
                assert_eq!(left.div_floor(&right), a.div_floor(b).into());
            }
        }
    }
}
