//! Random expressions against plain arithmetic.

use fastrand::Rng;
use num_bigint::BigInt;

use super::{Bench, Extremum, FUNCTORS, Int, Shape, ShapeKind, Sign, call, evaluate};
use crate::facts::Cell;

const SIGNS: [(&str, Sign); 2] = [("signed", Sign::Signed), ("unsigned", Sign::Unsigned)];
const PREDICATES: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];

/// Builds each expression twice: by the functors, and as the tree of operations applied.
struct Maker {
    bench: Bench,
    rng: Rng,
    widths: Vec<u32>,
    variables: Vec<(Cell, Cell, u32)>,
    header: Cell,
}

impl Maker {
    fn new(seed: u64, widths: &[u32]) -> Self {
        let mut bench = Bench::default();
        let variables = widths.iter().enumerate().map(|(index, &width)| {
            let (entity, expr) = bench.argument(&format!("%v{index}"), "integer", width.into());
            (entity, expr, width)
        });
        let (variables, header) = (variables.collect(), bench.entity("%loop"));
        Self { bench, rng: Rng::with_seed(seed), widths: widths.into(), variables, header }
    }

    fn pick<Item: Copy>(&mut self, items: &[Item]) -> Item {
        items[self.rng.usize(..items.len())]
    }

    /// Often small, or near where a sign changes.
    fn number(&mut self, width: u32) -> Int {
        let near = Int::from(self.rng.i64(-3..5));
        let any: Vec<_> = (0..=width / 8).map(|_| self.rng.u8(..)).collect();
        match self.rng.u8(..5) {
            0 => BigInt::from_signed_bytes_le(&any).into(),
            1 => &near + &Int::power_of_two(width - 1),
            _ => near,
        }
        .wrapped(width)
    }

    fn values(&mut self) -> Vec<Int> {
        let values: Vec<_> = self.widths.clone().into_iter().map(|it| self.number(it)).collect();
        [values, vec![self.rng.i64(0..40).into()]].concat()
    }

    fn expr(&mut self, width: u32, depth: u32) -> (Cell, Shape) {
        let (bits, (sign_name, sign)) = (i64::from(width), self.pick(&SIGNS));
        let resized = |maker: &mut Self, (expr, shape): (Cell, Shape)| {
            let bench = &mut maker.bench;
            (call!(bench.resize(expr, sign_name, bits)), ShapeKind::Extend(sign, shape.into()))
        };
        let (expr, kind) = match self.rng.u8(..if depth == 0 { 6 } else { 16 }) {
            0 | 1 => {
                let value = self.number(width);
                let (text, bench) = (value.to_string(), &mut self.bench);
                (call!(bench.decimal(text.as_str(), bits)), ShapeKind::Constant(value.to_big()))
            }
            2..=4 => {
                let (entity, expr, width) = self.pick(&self.variables.clone());
                resized(self, (expr, Shape { width, kind: ShapeKind::Value(entity) }))
            }
            5 => {
                let (bench, header) = (&mut self.bench, self.header);
                let [zero, one] = [0, 1].map(|value| call!(bench.constant(value, bits)));
                (
                    call!(bench.addrec(zero, one, header, 1)),
                    ShapeKind::Binomial { header, order: 1 },
                )
            }
            6 | 7 => {
                let from = self.pick(&self.widths.clone());
                let operand = self.expr(from, depth - 1);
                resized(self, operand)
            }
            choice => {
                let ((a, left), (b, right)) =
                    (self.expr(width, depth - 1), self.expr(width, depth - 1));
                let bench = &mut self.bench;
                match choice {
                    8..=11 => (call!(bench.add(a, b)), ShapeKind::Sum(vec![left, right])),
                    12 => (call!(bench.mul(a, b)), ShapeKind::Product(vec![left, right])),
                    13 if width > 3 && self.rng.bool() => {
                        let radix: i64 = self.rng.i64(2..11);
                        let base = Shape { width, kind: ShapeKind::Constant(radix.into()) };
                        (call!(bench.digits(a, radix)), ShapeKind::Digits(left.into(), base.into()))
                    }
                    13 => {
                        let one = call!(bench.constant(1, bits));
                        let b = call!(bench.extreme("umax", b, one));
                        (call!(bench.udiv(a, b)), ShapeKind::Quotient(left.into(), right.into()))
                    }
                    _ => {
                        let (name, end) = [("max", Extremum::Max), ("min", Extremum::Min)]
                            [usize::from(choice % 2)];
                        let name = [&sign_name[..1], name].concat();
                        let kind = ShapeKind::Extreme(sign, end, vec![left, right]);
                        (call!(bench.extreme(name.as_str(), a, b)), kind)
                    }
                }
            }
        };
        (expr, Shape { width, kind })
    }

    fn value(&self, expr: Cell, values: &[Int]) -> Int {
        evaluate(&self.bench.shape(expr), values)
    }
}

const WIDTHS: [u32; 8] = [1, 3, 8, 32, 64, 127, 128, 200];

#[test]
fn wrapping_agrees_with_machine_integers() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let (a, b) = (rng.i128(..) >> rng.u8(..128), rng.i128(..) >> rng.u8(..128));
        let product = &Int::Small(a) * &Int::Small(b);
        assert_eq!(product.wrapped(128), Int::Small(a.wrapping_mul(b)));
        assert_eq!(product.wrapped(64), (a as i64).wrapping_mul(b as i64).into());
        assert_eq!(product.wrapped(8).read(Sign::Unsigned, 8), Int::Small(a.wrapping_mul(b) & 255));
        let mut total = Int::Small(a);
        total.add_product(&Int::Small(a), &Int::Small(b));
        assert_eq!(total, &Int::Small(a) + &product);
        let odd = Int::Small(a | 1);
        assert_eq!((&odd * &odd.inverse(200)).wrapped(200), Int::ONE);
    }
}

#[test]
fn canonical_forms_keep_their_value() {
    for seed in 0..1500 {
        let mut maker = Maker::new(seed, &WIDTHS);
        let width = maker.pick(&WIDTHS);
        let (expr, tree) = maker.expr(width, 4);
        for _ in 0..4 {
            let values = maker.values();
            assert_eq!(maker.value(expr, &values), evaluate(&tree, &values), "seed {seed}");
        }
    }
}

#[test]
fn an_expression_is_its_last_operation_on_its_operands() {
    for seed in 0..1000 {
        let mut maker = Maker::new(seed, &WIDTHS);
        let width = maker.pick(&WIDTHS);
        let (mut pending, values) = (vec![maker.expr(width, 3).0], maker.values());
        while let Some(expr) = pending.pop() {
            let bench = &mut maker.bench;
            let (word, width) = (call!(bench.operation(expr)), bench.shape(expr).width);
            let operands = [0, 1].map(|slot| bench.try_call("operand", &[&expr, &slot]));
            let mut shapes = Vec::from_iter(operands.iter().flatten().map(|&it| bench.shape(it)));
            let sign =
                |word: &str| if word.starts_with('s') { Sign::Signed } else { Sign::Unsigned };
            let kind = match bench.symbols.as_text(word).unwrap() {
                "constant" | "integer" | "pointer" | "counter" => continue,
                "add" => ShapeKind::Sum(shapes),
                "sub" => {
                    let minus_one =
                        Shape { width, kind: ShapeKind::Constant(Int::from(-1).to_big()) };
                    let kind = ShapeKind::Product(vec![shapes.remove(1), minus_one]);
                    ShapeKind::Sum(vec![shapes.remove(0), Shape { width, kind }])
                }
                "mul" => ShapeKind::Product(shapes),
                "udiv" => ShapeKind::Quotient(shapes.remove(0).into(), shapes.remove(0).into()),
                "trunc" => ShapeKind::Truncate(shapes.remove(0).into()),
                word @ ("sext" | "zext") => ShapeKind::Extend(sign(word), shapes.remove(0).into()),
                word if word.ends_with("max") => {
                    ShapeKind::Extreme(sign(word), Extremum::Max, shapes)
                }
                word => ShapeKind::Extreme(sign(word), Extremum::Min, shapes),
            };
            assert_eq!(
                maker.value(expr, &values),
                evaluate(&Shape { width, kind }, &values),
                "seed {seed}"
            );
            pending.extend(operands.into_iter().flatten());
        }
    }
}

#[test]
fn equal_polynomials_are_one_cell() {
    for seed in 0..1000 {
        let mut maker = Maker::new(seed, &WIDTHS);
        let width = maker.pick(&WIDTHS);
        let [a, b, c] = [(); 3].map(|()| maker.expr(width, 2).0);
        let bench = &mut maker.bench;
        let factored = call!(bench.mul(a, call!(bench.sub(b, c))));
        assert_eq!(factored, call!(bench.sub(call!(bench.mul(b, a)), call!(bench.mul(c, a)))));
    }
}

#[test]
fn substituting_is_evaluating() {
    for seed in 0..2000 {
        let mut maker = Maker::new(seed, &[3, 8, 64, 130]);
        let (variable, _, width) = maker.pick(&maker.variables.clone());
        let (expr, replacement) = (maker.expr(8, 3).0, maker.expr(width, 1).0);
        let (header, bench) = (maker.header, &mut maker.bench);
        let substituted = call!(bench.substitute(expr, variable, replacement));
        let after = call!(bench.after(expr, header, replacement));

        let values = maker.values();
        let value = maker.value(replacement, &values);
        for (result, entity, value) in
            [(after, header, value.read(Sign::Unsigned, width)), (substituted, variable, value)]
        {
            let mut changed = values.clone();
            changed[entity.bits() as usize] = value;
            assert_eq!(maker.value(result, &values), maker.value(expr, &changed), "seed {seed}");
        }
    }
}

#[test]
fn recurrences_of_any_order_match_iteration() {
    for seed in 0..500 {
        let mut maker = Maker::new(seed, &WIDTHS);
        let (width, header) = (maker.pick(&WIDTHS), maker.header);
        let operands: Vec<_> = (0..maker.rng.usize(2..7)).map(|_| maker.expr(width, 1).0).collect();
        let (count, bench) = (maker.variables[2].1, &mut maker.bench);
        let operands: Vec<_> = operands.iter().map(|&it| call!(bench.start(it, header))).collect();
        let nest = |step: Cell, start: Cell| call!(bench.addrec(start, step, header, 1));
        let recurrence = operands.iter().copied().rev().reduce(nest).unwrap();
        let earlier = call!(bench.previous(recurrence, header));
        assert_eq!(call!(bench.add(earlier, call!(bench.step(earlier, header)))), recurrence);
        let last = call!(bench.after(recurrence, header, count));

        let mut values = maker.values();
        let mut state: Vec<_> = operands.iter().map(|&it| maker.value(it, &values)).collect();
        values[WIDTHS.len()] = values[2].read(Sign::Unsigned, 8);
        for _ in 0..values[WIDTHS.len()].to_i64().unwrap() {
            for order in 1..state.len() {
                state[order - 1] = (&state[order - 1] + &state[order]).wrapped(width);
            }
        }
        assert_eq!(maker.value(recurrence, &values), state[0], "seed {seed}");
        assert_eq!(maker.value(last, &values), state[0], "seed {seed}");
    }
}

fn compare(predicate: &str, left: &Shape, right: &Shape, values: &[Int]) -> bool {
    let sign = if predicate.starts_with('s') { Sign::Signed } else { Sign::Unsigned };
    let [left, right] = [left, right].map(|it| evaluate(it, values).read(sign, it.width));
    match predicate.trim_start_matches(['s', 'u']) {
        "eq" => left == right,
        "ne" => left != right,
        "lt" => left < right,
        "le" => left <= right,
        "gt" => left > right,
        _ => left >= right,
    }
}

/// The assumptions are drawn from what is true of one valuation, so they never contradict.
#[test]
fn the_prover_proves_nothing_false() {
    let (mut needed_assumptions, mut simplified) = (0, 0);
    for seed in 0..2000 {
        let widths = [[4, 4, 4], [3, 3, 6], [1, 8, 8], [32, 32, 64]][seed as usize % 4];
        let mut maker = Maker::new(seed, &widths);
        let (values, header) = (maker.values(), maker.header);
        let nothing = maker.bench.try_call("nothing_known", &[]).unwrap();
        let mut known = nothing;
        for round in 0..24 {
            let (width, predicate) = (maker.pick(&widths), maker.pick(&PREDICATES));
            let [(a, left), (b, right)] = [2, 1].map(|most| {
                let depth = maker.rng.u32(..=most);
                maker.expr(width, depth)
            });
            let is_true = compare(predicate, &left, &right, &values);
            let bench = &mut maker.bench;
            if round < 8 {
                if is_true {
                    known = call!(bench.assume(known, predicate, a, b));
                } else if evaluate(&left, &values).read(Sign::Unsigned, width) >= values[3] {
                    known = call!(bench.assume_at_most(known, header, a));
                }
                continue;
            }
            let claim =
                format!("{} => {} {predicate} {}", bench.text(known), bench.text(a), bench.text(b));
            if bench.holds(known, predicate, a, b) {
                assert!(is_true, "seed {seed}: {claim}");
                needed_assumptions += usize::from(!bench.holds(nothing, predicate, a, b));
            }
            for (name, sign) in SIGNS {
                let ends = [-1, 1].map(|end: i64| call!(bench.extent(known, a, name, end)));
                let [low, high] = ends.map(|end| evaluate(&bench.shape(end), &values));
                let value = evaluate(&left, &values).read(sign, width);
                let within = low.read(sign, width)..=high.read(sign, width);
                assert!(within.contains(&value), "seed {seed}: the {name} extent in {claim}");
            }
            let tidy = call!(bench.simplify(known, a));
            simplified += usize::from(tidy != a);
            assert_eq!(
                maker.value(tidy, &values),
                evaluate(&left, &values),
                "seed {seed}: {claim}"
            );
        }
    }
    assert!(needed_assumptions > 600 && simplified > 400, "{needed_assumptions} {simplified}");
}

#[test]
fn no_argument_makes_a_functor_panic() {
    let mut maker = Maker::new(7, &[1, 8, 64]);
    let symbols = &mut maker.bench.symbols;
    let mut cells =
        [i64::MIN, -1, 0, 1, 8, 64, 1 << 31, i64::MAX].map(|it| symbols.number(it)).to_vec();
    let words = ["", "-", "12", "signed", "unsigned", "bits", "umin", "slt", "ne", "pointer"];
    cells.extend(words.map(|word| symbols.text(word)));
    cells.extend(maker.variables.iter().flat_map(|&(entity, expr, _)| [entity, expr]));
    let (fixed, mut answered) = (cells.len(), std::collections::BTreeSet::new());
    for _ in 0..400_000 {
        let functor = &FUNCTORS[maker.rng.usize(..FUNCTORS.len())];
        let arguments: Vec<_> = (0..functor.arity).map(|_| maker.pick(&cells)).collect();
        let Bench { algebra, symbols } = &mut maker.bench;
        let Some(result) = (functor.call)(algebra, symbols, &arguments) else { continue };
        answered.insert(functor.name);
        if !maker.bench.text(result).is_empty() {
            cells.push(result);
            if cells.len() > 2 * fixed {
                cells.swap_remove(maker.rng.usize(fixed..cells.len()));
            }
        }
    }
    assert!(answered.len() > FUNCTORS.len() * 4 / 5, "{answered:?}");
}
