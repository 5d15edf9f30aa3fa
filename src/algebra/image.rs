//! The range of an integer operation's results, given those of its operands.
//!
//! A result that is poison, or whose operation is undefined, is in no range. Operations on
//! constants give constants.

use num_bigint::BigInt;

use super::interval::Interval;
use super::range::{Range, SIGNS};
use super::{Int, Sign};

/// The signs under which a result is poison unless it is exact, in the order of [`SIGNS`].
pub(super) type Exactness = [bool; 2];

impl Range {
    /// `None` for an operation that is not known. One of a single operand ignores `right`.
    pub fn image(&self, operation: &str, exact: Exactness, right: &Self) -> Option<Self> {
        use Sign::{Signed, Unsigned};
        let (width, fewer_zeros) = (self.width, self.zeros.min(right.zeros));
        let pairs = |sign, each: &dyn Fn(&Interval, &Interval) -> Interval| {
            self.pairwise(sign, right, |a, b| Self::wrapping(&each(a, b), width))
        };
        let saturated = |sign, operation: fn(&Int, &Int) -> Int| {
            let (low, high) = Int::limits(sign, width);
            let clamped = |a: &Int, b: &Int| operation(a, b).clamp(low.clone(), high.clone());
            pairs(sign, &|a, b| a.by_ends(b, clamped))
        };
        let least = |a: &Interval, b: &Interval| a.by_ends(b, |a, b| a.min(b).clone());
        let greatest = |a: &Interval, b: &Interval| a.by_ends(b, |a, b| a.max(b).clone());
        Some(match operation {
            "add" => self.ring(right, exact, |a, b| a + b).multiples(fewer_zeros),
            "sub" => self.ring(right, exact, |a, b| a - b).multiples(fewer_zeros),
            "mul" => self.ring(right, exact, |a, b| a * b).multiples(self.zeros + right.zeros),
            "shl" => right.shifting(|factors, least| {
                self.exactly(exact, |part, _| part.by_ends(factors, |a, b| a * b))
                    .multiples(self.zeros + least)
            }),
            "lshr" | "ashr" => right.shifting(|divisors, _| {
                let sign = if operation == "lshr" { Unsigned } else { Signed };
                self.partwise(sign, |part| part.by_ends(divisors, Int::div_floor))
            }),
            "udiv" => self.divided(Unsigned, right, |a, b| a.by_ends(b, Int::div_floor)),
            "sdiv" => self.divided(Signed, right, |a, b| a.by_ends(b, Int::div_toward_zero)),
            "urem" => self.divided(Unsigned, right, remainder).multiples(fewer_zeros),
            "srem" => self.divided(Signed, right, remainder).multiples(fewer_zeros),
            "and" => pairs(Signed, &and).multiples(self.zeros.max(right.zeros)),
            "or" => pairs(Signed, &|a, b| not(&and(&not(a), &not(b)))).multiples(fewer_zeros),
            "xor" => pairs(Signed, &xor).multiples(fewer_zeros),
            "umin" => pairs(Unsigned, &least).multiples(fewer_zeros),
            "smin" => pairs(Signed, &least).multiples(fewer_zeros),
            "umax" => pairs(Unsigned, &greatest).multiples(fewer_zeros),
            "smax" => pairs(Signed, &greatest).multiples(fewer_zeros),
            "uadd.sat" => saturated(Unsigned, |a, b| a + b),
            "sadd.sat" => saturated(Signed, |a, b| a + b),
            "usub.sat" => saturated(Unsigned, |a, b| a - b),
            "ssub.sat" => saturated(Signed, |a, b| a - b),
            "abs" => self.partwise(Signed, magnitude).multiples(self.zeros),
            "ctlz" => self.partwise(Unsigned, |part| {
                part.by_ends(part, |end, _| i64::from(width - end.bits()).into())
            }),
            "ctpop" => self.counted(Int::count_ones, |part| {
                [u32::from(!part.low.is_zero()), part.high.bits().saturating_sub(self.zeros)]
            }),
            "cttz" => self.counted(
                |it| it.trailing_zeros().min(width),
                |part| [self.zeros, if part.low.is_zero() { width } else { part.high.bits() - 1 }],
            ),
            "bswap" => self.reversed(8),
            "bitreverse" => self.reversed(1),
            _ => return None,
        })
    }

    fn partwise(&self, sign: Sign, each: impl Fn(&Interval) -> Interval) -> Self {
        let results = self.parts(sign).map(|part| Self::wrapping(&each(&part), self.width));
        results.fold(Self::empty(self.width), |all, result| all.hull(&result))
    }

    fn pairwise(
        &self,
        sign: Sign,
        right: &Self,
        each: impl Fn(&Interval, &Interval) -> Self,
    ) -> Self {
        let pairs = self.parts(sign).flat_map(|a| right.parts(sign).map(move |b| (a.clone(), b)));
        pairs.fold(Self::empty(self.width), |all, (a, b)| all.hull(&each(&a, &b)))
    }

    /// An operation whose bits are the same under either sign.
    fn ring(&self, right: &Self, exact: Exactness, operation: fn(&Int, &Int) -> Int) -> Self {
        right.parts(Sign::Signed).fold(Self::empty(self.width), |all, other| {
            let each =
                |part: &Interval, sign| part.by_ends(&other.read(sign, self.width), operation);
            all.hull(&self.exactly(exact, each))
        })
    }

    /// The bits of what `each` makes of a part under both signs.
    fn exactly(&self, exact: Exactness, each: impl Fn(&Interval, Sign) -> Interval) -> Self {
        self.parts(Sign::Signed).fold(Self::empty(self.width), |all, part| {
            let [unsigned, signed] = SIGNS.map(|sign| {
                let results = each(&part.read(sign, self.width), sign);
                let fitting = || results.meet(&Interval::of_type(sign, self.width));
                Self::wrapping(&exact[sign as usize].then(fitting).unwrap_or(results), self.width)
            });
            all.hull(&unsigned.meet(&signed))
        })
    }

    /// A shift by this range. `each` gets the powers of two that it stands for, and the least amount.
    fn shifting(&self, each: impl Fn(&Interval, u32) -> Self) -> Self {
        let amount = |end: &Int| end.to_i64().and_then(|it| u32::try_from(it).ok());
        let amounts = self.ends(Sign::Unsigned).and_then(|Interval { low, high }| {
            let most = amount(&high).unwrap_or(u32::MAX).min(self.width - 1);
            Some((amount(&low).filter(|&least| least <= most)?, most))
        });
        amounts.map_or(Self::empty(self.width), |(least, most)| {
            each(&Interval { low: Int::power_of_two(least), high: Int::power_of_two(most) }, least)
        })
    }

    fn divided(&self, sign: Sign, by: &Self, each: fn(&Interval, &Interval) -> Interval) -> Self {
        let not_zero = Interval { low: Int::ONE, high: Int::limits(Sign::Unsigned, self.width).1 };
        let divisors = by.meet(&Self::wrapping(&not_zero, self.width));
        self.pairwise(sign, &divisors, |a, b| Self::wrapping(&each(a, b), self.width))
    }

    /// A count of bits: that of a constant, or else between two limits.
    fn counted(&self, count: impl Fn(&Int) -> u32, limits: impl Fn(&Interval) -> [u32; 2]) -> Self {
        self.partwise(Sign::Unsigned, |part| {
            let ends = if part.low == part.high { [count(&part.low); 2] } else { limits(part) };
            let [low, high] = ends.map(|end| i64::from(end).into());
            Interval { low, high }
        })
    }

    /// With its groups of `unit` bits in the opposite order.
    fn reversed(&self, unit: u32) -> Self {
        let Some(bits) = self.as_constant().map(|it| it.to_big()) else {
            return Self::any(self.width);
        };
        let (groups, mut result) = (self.width / unit, BigInt::ZERO);
        for bit in (0..groups * unit).filter(|&bit| bits.bit(bit.into())) {
            result.set_bit(((groups - 1 - bit / unit) * unit + bit % unit).into(), true);
        }
        Self::wrapping(&Interval::single(result.into()), self.width)
    }
}

// Each interval below lies on one side of zero, and zero counts as positive.

fn magnitude(of: &Interval) -> Interval {
    of.by_ends(of, |end, _| end.abs())
}

fn remainder(dividend: &Interval, divisor: &Interval) -> Interval {
    let (above, below) = (magnitude(dividend), magnitude(divisor));
    let quotient = above.low.div_floor(&below.high);
    let is_one_lap = quotient == above.high.div_floor(&below.low);
    let size = match is_one_lap {
        true => above.by_ends(&below, |a, b| a - &(b * &quotient)),
        false => Interval { low: Int::ZERO, high: above.high.min(&below.high - &Int::ONE) },
    };
    if dividend.low.is_negative() { size.by_ends(&size, |end, _| -end) } else { size }
}

fn not(of: &Interval) -> Interval {
    of.by_ends(of, |end, _| &-end - &Int::ONE)
}

/// The least power of two that is above both.
fn ceiling(a: &Interval, b: &Interval) -> Int {
    Int::power_of_two(a.high.bits().max(b.high.bits()))
}

fn of_constants(
    a: &Interval,
    b: &Interval,
    bits: fn(BigInt, BigInt) -> BigInt,
) -> Option<Interval> {
    let result = || Interval::single(bits(a.low.to_big(), b.low.to_big()).into());
    (a.low == a.high && b.low == b.high).then(result)
}

fn and(a: &Interval, b: &Interval) -> Interval {
    of_constants(a, b, |a, b| a & b).unwrap_or_else(|| {
        let lesser = (&a.high).min(&b.high).clone();
        // A negative operand clears no more than its complement is worth.
        let masked = |kept: &Interval, mask: &Interval| Interval {
            low: (&kept.low - &not(mask).high).max(Int::ZERO),
            high: kept.high.clone(),
        };
        match (a.low.is_negative(), b.low.is_negative()) {
            // A mask of the low bits takes a remainder.
            (false, false) if b.low == b.high && b.low.count_ones() == b.low.bits() => {
                remainder(a, &Interval::single(&b.low + &Int::ONE))
            }
            (false, false) => Interval { low: Int::ZERO, high: lesser },
            (false, true) => masked(a, b),
            (true, false) => masked(b, a),
            (true, true) => {
                let cleared = &(&a.low + &b.low) + &Int::ONE;
                Interval { low: cleared.max(-&ceiling(&not(a), &not(b))), high: lesser }
            }
        }
    })
}

fn xor(a: &Interval, b: &Interval) -> Interval {
    of_constants(a, b, |a, b| a ^ b).unwrap_or_else(|| {
        let positive = |it: &Interval| if it.low.is_negative() { not(it) } else { it.clone() };
        let (one, other) = (positive(a), positive(b));
        let high = (&ceiling(&one, &other) - &Int::ONE).min(&one.high + &other.high);
        let results = Interval { low: Int::ZERO, high };
        if a.low.is_negative() == b.low.is_negative() { results } else { not(&results) }
    })
}
