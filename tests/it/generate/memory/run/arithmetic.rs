//! LLVM's operations on integers of up to 64 bits. The caller truncates the results.

use crate::generate::memory::ir::{signed, truncate};

/// The result and the flags that would make it poison, or nothing if it is undefined.
pub fn binary(name: &str, a: u64, b: u64, width: u32) -> Option<(u64, Vec<&'static str>)> {
    let (x, y) = (i128::from(signed(a, width)), i128::from(signed(b, width)));
    let (p, q) = (i128::from(a), i128::from(b));
    let undefined = match name {
        "shl" | "lshr" | "ashr" => b >= width.into(),
        "udiv" | "urem" => b == 0,
        "sdiv" | "srem" => b == 0 || (y == -1 && a == 1 << (width - 1)),
        _ => false,
    };
    if undefined {
        return None;
    }
    // The exact results, with the operands read as signed and as unsigned.
    let (by_sign, unsigned) = match name {
        "add" => (x + y, p + q),
        "sub" => (x - y, p - q),
        "mul" => (x * y, p.wrapping_mul(q)),
        "shl" => (x << b, p << b),
        "or" => return Some((a | b, if a & b == 0 { vec![] } else { vec!["disjoint"] })),
        _ => return Some((flagless(name, a, b, width), Vec::new())),
    };
    let bits = truncate(by_sign as u64, width);
    let wraps = [("nsw", by_sign != signed(bits, width).into()), ("nuw", unsigned != bits.into())];
    Some((bits, wraps.into_iter().filter_map(|(flag, wraps)| wraps.then_some(flag)).collect()))
}

/// An operation or an intrinsic that is drawn without flags.
pub fn flagless(name: &str, a: u64, b: u64, width: u32) -> u64 {
    let (x, y) = (signed(a, width), signed(b, width));
    match name {
        "and" => a & b,
        "xor" => a ^ b,
        "lshr" => a >> b,
        "ashr" => (x >> b) as u64,
        "udiv" => a / b,
        "urem" => a % b,
        "sdiv" => (x / y) as u64,
        "srem" => (x % y) as u64,
        "umin" => a.min(b),
        "umax" => a.max(b),
        "smin" => x.min(y) as u64,
        "smax" => x.max(y) as u64,
        "uadd.sat" => a.saturating_add(b).min(truncate(u64::MAX, width)),
        "usub.sat" => a.saturating_sub(b),
        "abs" => x.unsigned_abs(),
        "ctpop" => a.count_ones().into(),
        "ctlz" => (a.leading_zeros() + width - 64).into(),
        _ => unreachable!("{name}"),
    }
}

pub fn compare(predicate: &str, a: u64, b: u64, width: u32) -> bool {
    let by_sign = predicate.starts_with('s');
    let order = if by_sign { signed(a, width).cmp(&signed(b, width)) } else { a.cmp(&b) };
    match predicate.trim_start_matches(['s', 'u']) {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        "ge" => order.is_ge(),
        _ => unreachable!("{predicate}"),
    }
}
