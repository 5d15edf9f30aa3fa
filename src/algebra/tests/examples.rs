//! Spellings, caps, and proofs that the rules rely on.

use super::{Bench, call};

#[test]
fn expressions_print_as_llvm_prints_them() {
    let bench = &mut Bench::default();
    let [n, m] = ["%n", "%m"].map(|name| bench.argument(name, "integer", 32).1);
    let [p, q] = ["%p", "%q"].map(|name| bench.argument(name, "pointer", 64).1);
    let [outer, inner, load] = ["%a", "%b", "%x"].map(|name| bench.entity(name));
    let x = call!(bench.variable(load, "integer", 32, 3, 0));
    let [zero, one, three, twelve] = [0, 1, 3, 12].map(|it| call!(bench.constant(it, 32)));
    let rows = call!(bench.addrec(zero, twelve, outer, 1));
    let i = call!(bench.addrec(zero, one, inner, 2));
    let wide = call!(bench.resize(n, "unsigned", 64));
    let minus_one = call!(bench.constant(-1, 8));
    for (expr, text) in [
        (call!(bench.offset(n, -1)), "(-1 + %n)"),
        (call!(bench.offset(call!(bench.sub(n, m)), 2)), "(2 + (-1 * %m) + %n)"),
        (call!(bench.mul(m, n)), "(%n * %m)"),
        (call!(bench.addrec(rows, three, inner, 2)), "{{0,+,12}<%a>,+,3}<%b>"),
        (call!(bench.mul(i, i)), "{0,+,1,+,2}<%b>"),
        (call!(bench.mul(i, rows)), "{0,+,{0,+,12}<%a>}<%b>"),
        (call!(bench.add(x, i)), "({0,+,1}<%b> + %x)"),
        (call!(bench.mul(x, i)), "({0,+,1}<%b> * %x)"),
        (call!(bench.add(p, call!(bench.scale(wide, 4)))), "((4 * (zext i32 %n to i64)) + %p)"),
        (call!(bench.resize(wide, "signed", 8)), "(trunc i32 %n to i8)"),
        (call!(bench.resize(i, "signed", 1)), "{false,+,true}<%b>"),
        (call!(bench.extreme("smax", n, zero)), "(0 smax %n)"),
        (call!(bench.udiv(call!(bench.udiv(n, three)), twelve)), "(%n /u 36)"),
        (call!(bench.sub(q, p)), "((-1 * (ptrtoint ptr %p to i64)) + (ptrtoint ptr %q to i64))"),
        (call!(bench.extreme("umax", q, p)), "(%p umax %q)"),
        (call!(bench.as_kind(p, "integer")), "(ptrtoint ptr %p to i64)"),
        (minus_one, "-1"),
        (call!(bench.as_count(minus_one)), "255"),
        (call!(bench.offset(call!(bench.as_count(minus_one)), -1)), "-2"),
    ] {
        assert_eq!(bench.text(expr), text);
    }
}

#[test]
fn growth_stops_at_the_cap_and_fails_beyond_it() {
    let bench = &mut Bench::default();
    let [x, y] = ["%x", "%y"].map(|name| bench.argument(name, "integer", 32).1);
    let mut capped = x;
    for _ in 0..1000 {
        let doubled = call!(bench.udiv(capped, call!(bench.add(capped, y))));
        capped = call!(bench.capped(call!(bench.mul(doubled, doubled)), x));
        assert!(bench.text(capped).len() < 1000);
    }
    let shared = std::iter::successors(Some(x), |it| bench.try_call("udiv", &[it, it]));
    assert!(shared.take(100).count() < 20);
    let deep = std::iter::successors(Some(x), |it| bench.try_call("udiv", &[it, &y]));
    assert!(deep.take(100).count() < 50);
}

#[test]
fn guards_decide_comparisons_and_tidy_counts() {
    let bench = &mut Bench::default();
    let [n, i] = ["%n", "%i"].map(|name| bench.argument(name, "integer", 32).1);
    let header = bench.entity("%loop");
    let [zero, one] = [0, 1].map(|it| call!(bench.constant(it, 32)));
    let nothing = call!(bench.nothing_known());
    let positive = call!(bench.assume(nothing, "sgt", n, zero));
    let below = call!(bench.assume(nothing, "slt", i, n));

    let at_least_one = call!(bench.extreme("smax", n, one));
    assert_eq!(call!(bench.simplify(nothing, at_least_one)), at_least_one);
    assert_eq!(call!(bench.simplify(positive, at_least_one)), n);
    let last = call!(bench.resize(call!(bench.offset(n, -1)), "unsigned", 64));
    let last = call!(bench.simplify(positive, last));
    assert_eq!(bench.text(last), "(-1 + (zext i32 %n to i64))");

    let next = call!(bench.offset(i, 1));
    assert!(bench.holds(below, "sle", next, n) && !bench.holds(below, "ule", next, n));

    let count = call!(bench.sub(call!(bench.extreme("smax", i, n)), i));
    let counted = call!(bench.assume_at_most(nothing, header, count));
    let wide = call!(bench.resize(call!(bench.addrec(i, one, header, 1)), "signed", 64));
    assert_eq!(call!(bench.simplify(nothing, wide)), wide);
    let wide = call!(bench.simplify(counted, wide));
    assert_eq!(bench.text(wide), "{(sext i32 %i to i64),+,1}<%loop>");
}
