//! The functors that `rules/algebra.dl` declares and documents.

use super::image::Exactness;
use super::interval::Interval;
use super::prove::{Assumption, Predicate};
use super::range::{Range, SIGNS};
use super::{
    Algebra, Atom, Counter, Expr, Extremum, Functor, Int, Known, RangeId, Rank, Sign, Spelling,
};
use crate::facts::{Cell, Content, Symbols};

/// LLVM's widest integer type, and a bit to spare.
const MAX_WIDTH: u32 = (1 << 23) + 1;

/// A functor's argument. A cell of another sort gives `None`.
trait Argument: Sized {
    fn read(cell: Cell, symbols: &Symbols) -> Option<Self>;
}

/// A functor's result.
trait Outcome {
    fn into_cell(self, symbols: &mut Symbols) -> Cell;
}

struct Width(u32);
struct Entity(Cell);
struct IsPointer(bool);
/// `None` for `bits`.
struct Reading(Option<Sign>);
struct Comparison(Predicate, bool);
struct Extreme(Sign, Extremum);

#[derive(Clone, Copy)]
enum Operand {
    Expr(Expr),
    Number(i64),
}

macro_rules! arguments {
    ($($ty:ty = |$cell:ident, $symbols:pat_param| $body:expr;)*) => {$(
        impl Argument for $ty {
            fn read($cell: Cell, $symbols: &Symbols) -> Option<Self> {
                $body
            }
        }
    )*};
}

arguments! {
    Cell = |cell, _| Some(cell);
    Expr = |cell, _| Some(Expr::of(cell)?.0);
    Operand = |cell, symbols| match Expr::of(cell) {
        Some((expr, _)) => Some(Operand::Expr(expr)),
        None => symbols.as_number(cell).map(Operand::Number),
    };
    Known = |cell, _| Known::of(cell);
    RangeId = |cell, _| RangeId::of(cell);
    Extremum = |cell, symbols| match symbols.as_number(cell)? {
        1 => Some(Extremum::Max),
        -1 => Some(Extremum::Min),
        _ => None,
    };
    Exactness = |cell, symbols| match symbols.as_text(cell)? {
        "both" => Some([true; 2]),
        _ => Reading::read(cell, symbols).map(|it| SIGNS.map(|sign| it.0 == Some(sign))),
    };
    Entity = |cell, _| matches!(cell.content(), Content::Entity(_)).then_some(Entity(cell));
    i64 = |cell, symbols| symbols.as_number(cell);
    i32 = |cell, symbols| symbols.as_number(cell)?.try_into().ok();
    u32 = |cell, symbols| symbols.as_number(cell)?.try_into().ok();
    Int = |cell, symbols| Int::parse(symbols.as_text(cell)?);
    Width = |cell, symbols| {
        u32::read(cell, symbols).filter(|width| (1..=MAX_WIDTH).contains(width)).map(Width)
    };
    Sign = |cell, symbols| Reading::read(cell, symbols)?.0;
    Reading = |cell, symbols| match symbols.as_text(cell)? {
        "bits" => Some(Reading(None)),
        "signed" => Some(Reading(Some(Sign::Signed))),
        "unsigned" => Some(Reading(Some(Sign::Unsigned))),
        _ => None,
    };
    IsPointer = |cell, symbols| match symbols.as_text(cell)? {
        "integer" => Some(IsPointer(false)),
        "pointer" => Some(IsPointer(true)),
        _ => None,
    };
    Extreme = |cell, symbols| match symbols.as_text(cell)? {
        "smax" => Some(Extreme(Sign::Signed, Extremum::Max)),
        "smin" => Some(Extreme(Sign::Signed, Extremum::Min)),
        "umax" => Some(Extreme(Sign::Unsigned, Extremum::Max)),
        "umin" => Some(Extreme(Sign::Unsigned, Extremum::Min)),
        _ => None,
    };
    Comparison = |cell, symbols| {
        let (predicate, is_swapped) = Predicate::parse(symbols.as_text(cell)?)?;
        Some(Comparison(predicate, is_swapped))
    };
}

macro_rules! outcomes {
    ($($ty:ty = |$value:ident, $symbols:pat_param| $body:expr;)*) => {$(
        impl Outcome for $ty {
            fn into_cell(self, $symbols: &mut Symbols) -> Cell {
                let $value = self;
                $body
            }
        }
    )*};
}

outcomes! {
    Cell = |cell, _| cell;
    Expr = |expr, _| expr.cell(Spelling::Plain);
    Known = |known, _| known.cell();
    RangeId = |range, _| range.cell();
    i64 = |number, symbols| symbols.number(number);
    u32 = |number, symbols| symbols.number(number.into());
    bool = |truth, symbols| symbols.number(truth.into());
    &str = |text, symbols| symbols.text(text);
}

/// Each body has its arguments read by type, may use `?`, and gives an [`Outcome`].
macro_rules! functors {
    ($algebra:ident, $symbols:ident; $($name:ident($($argument:ident: $ty:ty),*) => $body:expr;)*) => {
        #[allow(unused_variables, reason = "not every functor needs the algebra")]
        pub const FUNCTORS: &[Functor] = &[$(Functor {
            name: stringify!($name),
            arity: <[&str]>::len(&[$(stringify!($argument)),*]),
            call: |$algebra, $symbols, cells| {
                let &[$($argument),*] = cells else { return None };
                $(let $argument = <$ty as Argument>::read($argument, $symbols)?;)*
                Some($body.into_cell($symbols))
            },
        }),*];
    };
}

functors! { algebra, symbols;
    constant(value: i64, width: Width) => algebra.constant(value.into(), width.0)?;
    decimal(value: Int, width: Width) => algebra.constant(value, width.0)?;
    power_of_two(exponent: u32, width: Width) =>
        algebra.constant(Int::power_of_two(exponent.min(width.0)), width.0)?;
    variable(value: Entity, kind: IsPointer, width: Width, place: i32, position: i32) => {
        let (value, width, rank) = (value.0, width.0, Rank { place, position });
        algebra.atom(Atom::Value { value, width, is_pointer: kind.0, rank, range: None }, width)?
    };
    within(symbol: Expr, known: RangeId) => {
        let mut atom = algebra.as_whole_atom(symbol)?.clone();
        let (Atom::Value { width, range, .. }, known_range) = (&mut atom, &algebra.ranges[known]) else {
            return None;
        };
        let tells = known_range.width == *width && !known_range.is_empty();
        *range = (tells && *known_range != Range::any(*width)).then_some(known);
        algebra.atom(atom, algebra.bits(symbol))?
    };

    add(left: Operand, right: Operand) =>
        algebra.widened([left, right]).and_then(|[left, right]| algebra.add(left, right))?;
    sub(left: Operand, right: Operand) =>
        algebra.widened([left, right]).and_then(|[left, right]| algebra.sub(left, right))?;
    mul(left: Operand, right: Operand) => match (left, right) {
        (Operand::Expr(expr), Operand::Number(factor)) => algebra.scale(expr, &factor.into())?,
        _ => algebra.widened([left, right]).and_then(|[left, right]| algebra.mul(left, right))?,
    };
    offset(expr: Expr, amount: i64) => algebra.offset(expr, amount.into())?;
    scale(expr: Expr, factor: i64) => algebra.scale(expr, &factor.into())?;
    udiv(left: Operand, right: Operand) =>
        algebra.widened([left, right]).and_then(|[left, right]| algebra.udiv(left, right))?;
    digits(number: Operand, base: Operand) =>
        algebra.widened([number, base]).and_then(|[number, base]| algebra.digits(number, base))?;
    extreme(kind: Extreme, left: Operand, right: Operand) =>
        algebra.widened([left, right]).and_then(|both| algebra.extreme(kind.0, kind.1, &both))?;
    resize(expr: Expr, sign: Sign, width: Width) => algebra.resize(expr, sign, width.0)?;
    inverse(odd: Expr) => {
        let value = algebra.as_constant(odd).filter(|value| value.trailing_zeros() == 0)?;
        algebra.constant(value.inverse(algebra.bits(odd)), algebra.bits(odd))?
    };

    addrec(start: Expr, step: Expr, header: Entity, place: i32) =>
        algebra.addrec(start, step, Counter { header: header.0, place })?;
    start(expr: Expr, header: Entity) => {
        let none = algebra.constant(Int::ZERO, 1)?;
        algebra.after(expr, header.0, none)?
    };
    step(expr: Expr, header: Entity) => algebra.step(expr, header.0)?;
    previous(expr: Expr, header: Entity) => algebra.previous(expr, header.0)?;
    after(expr: Expr, header: Entity, backedges: Expr) => algebra.after(expr, header.0, backedges)?;

    width(expr: Expr) => algebra.bits(expr);
    is_constant(expr: Expr) => algebra.as_constant(expr).is_some();
    is(expr: Expr, value: i64) => algebra.as_constant(expr).is_some()
        && algebra.constant(value.into(), algebra.bits(expr))? == expr;
    signed_value(expr: Expr) => algebra.as_constant(expr)?.to_i64()?;
    unsigned_value(expr: Expr) => algebra.as_unsigned(expr)?.to_i64().unwrap_or(i64::MAX);
    trailing_zeros(expr: Expr) => algebra.trailing_zeros(expr);
    base(expr: Expr) => algebra.entity(algebra.base(expr)?)?;
    unextended(expr: Expr, sign: Sign) => match algebra.atoms[algebra.as_atom(expr)?] {
        Atom::Extend(its_sign, operand) if its_sign == sign => operand,
        _ => return None,
    };
    mentions(expr: Expr, entity: Entity) => algebra.mentions(expr, entity.0);
    latest(expr: Expr) => algebra.entity(algebra.summary(expr).latest()?.1)?;
    latest_place(expr: Expr) =>
        i64::from(algebra.summary(expr).latest().map_or(-1, |(rank, _)| rank.place));
    value_before(expr: Expr, value: Entity, none: Entity) =>
        algebra.value_before(expr, value.0).unwrap_or(none.0);
    operation(expr: Expr) => algebra.operation(expr)?.0;
    operand(expr: Expr, slot: u32) => *algebra.operation(expr)?.1.get(slot as usize)?;
    entity(expr: Expr) => algebra.entity(algebra.as_atom(expr)?)?;
    latest_variable(expr: Expr) => algebra.variable_before(expr, None)?;
    variable_before(expr: Expr, variable: Expr) =>
        algebra.variable_before(expr, Some(algebra.summary(variable).latest()?.0))?;
    reading(expr: Expr, value: Entity) => match algebra.reading(expr, value.0) {
        Some(Sign::Signed) => "signed",
        Some(Sign::Unsigned) => "unsigned",
        None => "bits",
    };

    substitute(expr: Expr, value: Entity, replacement: Expr) =>
        algebra.substitute(expr, value.0, None, replacement)?;
    substitute_reading(expr: Expr, value: Entity, reading: Reading, replacement: Expr) =>
        algebra.substitute(expr, value.0, reading.0, replacement)?;
    expand(expr: Expr, value: Entity, reading: Reading, replacement: Expr) => {
        let expanded = algebra.substitute(expr, value.0, reading.0, replacement);
        expanded.filter(|&it| algebra.summary(it).is_within_cap()).unwrap_or(expr)
    };
    capped(expr: Expr, fallback: Expr) =>
        if algebra.summary(expr).is_within_cap() { expr } else { fallback };
    if_equal(left: Operand, right: Operand, then: Operand, otherwise: Operand) => {
        let [left, right, then, otherwise] = algebra.widened([left, right, then, otherwise])?;
        if left == right { then } else { otherwise }
    };

    nothing_known() => algebra.assumptions.intern(None);
    assume(known: Known, test: Comparison, left: Operand, right: Operand) => {
        let (left, right) = test.operands(algebra, left, right)?;
        algebra.assumptions.intern(Some((Assumption::Holds(test.0, left, right), known)))
    };
    assume_at_most(known: Known, header: Entity, backedges: Expr) =>
        algebra.assumptions.intern(Some((Assumption::AtMost(header.0, backedges), known)));
    holds(known: Known, test: Comparison, left: Operand, right: Operand) => {
        let (left, right) = test.operands(algebra, left, right)?;
        algebra.holds(known, test.0, left, right)
    };
    simplify(known: Known, expr: Expr) => algebra.simplify(known, expr).unwrap_or(expr);
    assume_all(known: Known, later: Known) => algebra.assume_all(known, later);
    extent(known: Known, expr: Expr, sign: Sign, end: Extremum) =>
        algebra.extent(known, expr, sign, end)?;
    ends_in_zeros(known: Known, expr: Expr, zeros: u32) => algebra.ends_in_zeros(known, expr, zeros);

    multiples(zeros: u32, width: Width) => algebra.ranges.intern(Range::any(width.0).multiples(zeros));
    between(low: Expr, high: Expr) => {
        let width = algebra.common_width(low, high)?;
        let (low, high) = (algebra.as_constant(low)?, algebra.as_constant(high)?);
        let high = &low + &(&high - &low).wrapped(width).read(Sign::Unsigned, width);
        algebra.ranges.intern(Range::wrapping(&Interval { low, high }, width))
    };
    hull(one: RangeId, other: RangeId) => algebra.combine(one, other, |one, other| Some(one.hull(other)))?;
    narrow(range: RangeId, test: Comparison, other: RangeId) =>
        algebra.combine(range, other, |range, other| Some(range.narrowed(test.0, test.1, other)))?;
    image(operation: Cell, exact: Exactness, left: RangeId, right: RangeId) =>
        algebra.combine(left, right, |left, right| left.image(symbols.as_text(operation)?, exact, right))?;
    convert(range: RangeId, sign: Sign, width: Width) =>
        algebra.ranges.intern(algebra.ranges[range].resized(sign, width.0));
    is_empty(range: RangeId) => algebra.ranges[range].is_empty();
    shared_zeros(range: RangeId) => algebra.ranges[range].zeros;
    end(range: RangeId, sign: Sign, end: Extremum) => {
        let (width, ends) = (algebra.ranges[range].width, algebra.ranges[range].ends(sign)?);
        algebra.constant(if end == Extremum::Max { ends.high } else { ends.low }, width)?
    };

    as_count(expr: Expr) => algebra.spelled(expr, Spelling::Count);
    as_kind(expr: Expr, kind: IsPointer) =>
        algebra.spelled(expr, if kind.0 { Spelling::Plain } else { Spelling::Integer });
    spelling(cell: Cell) => {
        let mut text = String::new();
        algebra.spell(cell, symbols, &mut text, Symbols::write_spelling);
        symbols.text(&text)
    };
    unqualified(text: Cell, function: Entity) => {
        let mut qualifier = String::new();
        symbols.write_spelling(function.0, &mut qualifier);
        let text = symbols.as_text(text)?.replace(&(qualifier + ":"), "");
        symbols.text(&text)
    };
    layout(entity: Entity) => entity.0.bits();
}

impl Comparison {
    fn operands(
        &self,
        algebra: &mut Algebra,
        left: Operand,
        right: Operand,
    ) -> Option<(Expr, Expr)> {
        let [left, right] = algebra.widened([left, right])?;
        algebra.common_width(left, right)?;
        Some(if self.1 { (right, left) } else { (left, right) })
    }
}

impl Algebra {
    /// Writes any cell. `plain` writes one that is neither an expression nor a record.
    pub fn spell(
        &self,
        cell: Cell,
        symbols: &Symbols,
        out: &mut String,
        plain: impl Fn(&Symbols, Cell, &mut String),
    ) {
        let leaf = |cell: Cell, out: &mut String| match cell.content() {
            Content::Expr(_) => self.write(cell, symbols, out),
            _ => plain(symbols, cell, out),
        };
        match cell.content() {
            Content::Record(_) => symbols.write_with(cell, out, leaf),
            _ => leaf(cell, out),
        }
    }

    /// What `find` makes of two ranges of one width.
    fn combine(
        &mut self,
        left: RangeId,
        right: RangeId,
        find: impl FnOnce(&Range, &Range) -> Option<Range>,
    ) -> Option<RangeId> {
        let (left, right) = (&self.ranges[left], &self.ranges[right]);
        let found = find(left, Some(right).filter(|right| right.width == left.width)?)?;
        Some(self.ranges.intern(found))
    }

    /// The operands as expressions: a number is a constant as wide as the first expression.
    fn widened<const N: usize>(&mut self, operands: [Operand; N]) -> Option<[Expr; N]> {
        let first = operands
            .iter()
            .find_map(|it| if let Operand::Expr(expr) = *it { Some(expr) } else { None })?;
        let mut exprs = [first; N];
        for (expr, operand) in exprs.iter_mut().zip(operands) {
            *expr = match operand {
                Operand::Expr(expr) => expr,
                Operand::Number(number) => self.constant(number.into(), self.bits(first))?,
            };
        }
        Some(exprs)
    }

    /// The plain cell wherever it prints the same, so that `=` rarely tells the two apart.
    fn spelled(&self, expr: Expr, spelling: Spelling) -> Cell {
        let prints_signed = |value: Int| value.is_negative() || self.bits(expr) == 1;
        expr.cell(match spelling {
            Spelling::Count if self.as_constant(expr).is_some_and(prints_signed) => Spelling::Count,
            Spelling::Count | Spelling::Integer if self.base(expr).is_some() => Spelling::Integer,
            _ => Spelling::Plain,
        })
    }
}
