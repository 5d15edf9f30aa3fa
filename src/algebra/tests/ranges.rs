//! Ranges of four bits, against every pair of their members.

use fastrand::Rng;

use crate::algebra::interval::Interval;
use crate::algebra::range::Range;
use crate::algebra::{Int, Predicate, Sign};

const WIDTH: u32 = 4;
const BINARY: &str = "add sub mul shl lshr ashr udiv sdiv urem srem and or xor umin smin umax smax \
    uadd.sat sadd.sat usub.sat ssub.sat";
const UNARY: &str = "abs ctlz ctpop cttz bitreverse";

fn single(number: i64, width: u32) -> Range {
    Range::wrapping(&Interval::single(Int::from(number)), width)
}

fn holds(range: &Range, number: i64) -> bool {
    let signed = Int::from(number).wrapped(range.width);
    (signed.is_zero() || signed.trailing_zeros() >= range.zeros)
        && range.parts(Sign::Signed).any(|part| part.low <= signed && signed <= part.high)
}

/// A range, and the numbers that it was made to hold.
fn sample(rng: &mut Rng) -> (Range, Vec<i64>) {
    let (low, zeros) = (rng.i64(-8..8), rng.u32(..8) / 3);
    let length = [0, rng.i64(0..4), rng.i64(0..16)][rng.usize(..3)];
    let interval = Interval { low: low.into(), high: (low + length).into() };
    let members = (low..=low + length).filter(|it| it % (1 << zeros) == 0).map(signed);
    (Range::wrapping(&interval, WIDTH).multiples(zeros), members.collect())
}

fn signed(number: i64) -> i64 {
    ((number & 15) ^ 8) - 8
}

/// `None` for poison and for undefined behaviour.
fn result(
    operation: &str,
    [no_unsigned_wrap, no_signed_wrap]: [bool; 2],
    a: i64,
    b: i64,
) -> Option<i64> {
    let (x, y) = (a & 15, b & 15);
    let flagged = |by_unsigned: i64, by_signed: i64| {
        let wraps = no_unsigned_wrap && !(0..16).contains(&by_unsigned)
            || no_signed_wrap && !(-8..8).contains(&by_signed);
        (!wraps).then_some(by_signed)
    };
    match operation {
        "shl" | "lshr" | "ashr" if y >= 4 => None,
        "udiv" | "urem" | "sdiv" | "srem" if y == 0 => None,
        "sdiv" | "srem" if (a, b) == (-8, -1) => None,
        "add" => flagged(x + y, a + b),
        "sub" => flagged(x - y, a - b),
        "mul" => flagged(x * y, a * b),
        "shl" => flagged(x << y, a << y),
        _ => Some(match operation {
            "lshr" => x >> y,
            "ashr" => a >> y,
            "udiv" => x / y,
            "sdiv" => a / b,
            "urem" => x % y,
            "srem" => a % b,
            "and" => a & b,
            "or" => a | b,
            "xor" => a ^ b,
            "umin" => x.min(y),
            "smin" => a.min(b),
            "umax" => x.max(y),
            "smax" => a.max(b),
            "uadd.sat" => (x + y).min(15),
            "sadd.sat" => (a + b).clamp(-8, 7),
            "usub.sat" => (x - y).max(0),
            "ssub.sat" => (a - b).clamp(-8, 7),
            "abs" => a.abs(),
            "ctlz" => (x.leading_zeros() - 60).into(),
            "ctpop" => x.count_ones().into(),
            "cttz" => x.trailing_zeros().min(4).into(),
            "bitreverse" => ((x as u8).reverse_bits() >> 4).into(),
            _ => unreachable!("{operation}"),
        }),
    }
}

#[test]
fn an_image_holds_every_result_and_that_of_constants_no_other() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..4000 {
        let ((left, lefts), (right, rights)) = (sample(&mut rng), sample(&mut rng));
        let exact = [rng.bool(), rng.bool()];
        for operation in BINARY.split(' ').chain(UNARY.split(' ')) {
            let image = left.image(operation, exact, &right).unwrap();
            let pairs = lefts.iter().flat_map(|&a| rights.iter().map(move |&b| (a, b)));
            for found in pairs.filter_map(|(a, b)| result(operation, exact, a, b)) {
                let is_constant = lefts.len() == 1 && rights.len() == 1;
                assert!(
                    holds(&image, found) && (!is_constant || image == single(found, WIDTH)),
                    "{operation} {exact:?} of {left} and {right} gives {found}, not {image}"
                );
            }
        }
    }
}

#[test]
fn narrowing_joining_and_resizing_lose_no_member() {
    let (mut rng, mut narrowed) = (Rng::with_seed(2), 0);
    for _ in 0..4000 {
        let ((left, lefts), (right, rights)) = (sample(&mut rng), sample(&mut rng));
        for name in ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"] {
            let (predicate, is_swapped) = Predicate::parse(name).unwrap();
            let kept = left.narrowed(predicate, is_swapped, &right);
            let read = |number: i64| if name.starts_with('s') { number } else { number & 15 };
            let passes = |a: i64, b: i64| match name.trim_start_matches(['s', 'u']) {
                "eq" => a == b,
                "ne" => a != b,
                "lt" => a < b,
                "le" => a <= b,
                "gt" => a > b,
                _ => a >= b,
            };
            for &a in lefts.iter().filter(|&&a| rights.iter().any(|&b| passes(read(a), read(b)))) {
                assert!(holds(&kept, a), "{left} {name} {right} loses {a}");
            }
            narrowed += usize::from(kept != left);
        }
        for &a in &lefts {
            assert!(holds(&left.hull(&right), a) && holds(&right.hull(&left), a));
            assert!(holds(&left.resized(Sign::Signed, 7), a));
            assert!(holds(&left.resized(Sign::Unsigned, 7), a & 15));
            assert!(holds(&left.resized(Sign::Unsigned, 2), a));
        }
    }
    assert!(narrowed > 10_000, "{narrowed}");
}
