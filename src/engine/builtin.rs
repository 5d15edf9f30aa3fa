//! Soufflé's operators, comparisons and string functors, on cells.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::host::{Host, Stop};
use super::pattern::Pattern;
use crate::facts::{Cell, Symbols};
use crate::lang::{Builtin, Comparison, Term};

/// The bytes of text and of records that functors may make, for each row that a relation may hold.
pub const TEXT_BYTES_PER_ROW: usize = 16;

/// The cell of a number or a string in a rule.
pub fn constant(term: &Term, symbols: &mut Symbols) -> Option<Cell> {
    match term {
        Term::Number(number) => Some(symbols.number(*number)),
        Term::Text(text) => Some(symbols.resolve(text)),
        Term::Variable(_) | Term::Wildcard => None,
    }
}

#[inline(always)]
pub fn is_met(comparison: Comparison, is_equal: bool, order: impl FnOnce() -> Ordering) -> bool {
    match comparison {
        Comparison::Equal => is_equal,
        Comparison::NotEqual => !is_equal,
        Comparison::Less => order().is_lt(),
        Comparison::LessOrEqual => order().is_le(),
        Comparison::Greater => order().is_gt(),
        Comparison::GreaterOrEqual => order().is_ge(),
    }
}

/// The result of an operator, if it and both its operands are small numbers. That needs no host.
#[inline]
pub fn small_arithmetic(builtin: Builtin, arguments: &[Cell]) -> Option<Cell> {
    let [left, right] = arguments else { return None };
    Cell::small_number(arithmetic(
        builtin,
        left.as_small_number()?,
        Some(right.as_small_number()?),
    )?)
}

pub struct Builtins {
    /// Buffers for the text of two arguments.
    texts: [String; 2],
    /// A pattern that does not compile drops the row, as in Soufflé.
    patterns: FxHashMap<Cell, Option<Pattern>>,
    text_bytes_left: usize,
}

impl Builtins {
    pub fn new(max_rows: usize) -> Self {
        let text_bytes_left = max_rows.saturating_mul(TEXT_BYTES_PER_ROW);
        Self { texts: Default::default(), patterns: FxHashMap::default(), text_bytes_left }
    }

    #[cfg(feature = "crepe")]
    pub fn compare(
        &mut self,
        left: Cell,
        comparison: Comparison,
        right: Cell,
        host: &impl Host,
    ) -> bool {
        is_met(comparison, left == right, || self.order(left, right, host))
    }

    /// Symbols compare by their text, so that no answer depends on how they were numbered.
    /// Records compare by their tags, and then field by field.
    #[inline]
    pub fn order(&mut self, left: Cell, right: Cell, host: &impl Host) -> Ordering {
        match (host.symbols().as_number(left), host.symbols().as_number(right)) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => self.order_of_symbols(left, right, host),
        }
    }

    fn order_of_symbols(&mut self, left: Cell, right: Cell, host: &impl Host) -> Ordering {
        let pair = host.symbols().records.first_difference([left, right]);
        match pair.map(|cell| host.symbols().as_number(cell)) {
            _ if left == right => Ordering::Equal,
            [Some(left), Some(right)] => left.cmp(&right),
            _ => {
                let [left, right] = self.texts_of(&pair, host);
                left.cmp(right)
            }
        }
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Stop> {
        self.text_bytes_left = self.text_bytes_left.checked_sub(bytes).ok_or(Stop::TooMuchText)?;
        Ok(())
    }

    fn construct(&mut self, parts: &[Cell], host: &mut impl Host) -> Result<Cell, Stop> {
        let records = &mut host.symbols_mut().records;
        let (before, record) = (records.len(), records.intern(parts));
        self.spend((records.len() - before) * size_of_val(parts))?;
        // One that could not be written out within the budget is refused now.
        if records.size(record) > self.text_bytes_left {
            Err(Stop::TooMuchText)
        } else {
            Ok(record)
        }
    }

    fn texts_of(&mut self, cells: &[Cell], host: &impl Host) -> [&str; 2] {
        for (text, &cell) in self.texts.iter_mut().zip(cells) {
            text.clear();
            host.write_qualified(cell, text);
        }
        [&self.texts[0], &self.texts[1]]
    }

    /// `None` drops the row: a division by zero, or text that is no number.
    pub fn call(
        &mut self,
        builtin: Builtin,
        arguments: &[Cell],
        host: &mut impl Host,
    ) -> Result<Option<Cell>, Stop> {
        let number = match builtin {
            Builtin::Min | Builtin::Max => {
                let order = |&left: &Cell, &right: &Cell| self.order(left, right, host);
                let cells = arguments.iter().copied();
                return Ok(if builtin == Builtin::Min {
                    cells.min_by(order)
                } else {
                    cells.max_by(order)
                });
            }
            Builtin::Concatenate | Builtin::ToString | Builtin::Substring => {
                let Some(()) = make_text(builtin, arguments, host, &mut self.texts[0]) else {
                    return Ok(None);
                };
                self.spend(self.texts[0].len())?;
                return Ok(Some(host.symbols_mut().resolve(&self.texts[0])));
            }
            Builtin::Construct => return self.construct(arguments, host).map(Some),
            Builtin::Field => return Ok(field(arguments, host.symbols())),
            Builtin::Length => Some(self.texts_of(arguments, host)[0].len() as i64),
            Builtin::ToNumber => parse_number(self.texts_of(arguments, host)[0]),
            Builtin::Contains => {
                let [part, text] = self.texts_of(arguments, host);
                Some(text.contains(part).into())
            }
            Builtin::Matches => self.matches(arguments, host).map(i64::from),
            Builtin::SpelledAs => Some(self.is_spelled_as(arguments, host).into()),
            _ => {
                let number = |index: usize| host.symbols().as_number(*arguments.get(index)?);
                number(0).and_then(|left| arithmetic(builtin, left, number(1)))
            }
        };
        Ok(number.map(|number| host.symbols_mut().number(number)))
    }

    fn matches(&mut self, arguments: &[Cell], host: &impl Host) -> Option<bool> {
        self.texts_of(arguments, host);
        let [pattern, text] = &self.texts;
        let known = self.patterns.entry(arguments[0]).or_insert_with(|| Pattern::new(pattern).ok());
        known.as_ref().map(|pattern| pattern.matches(text))
    }

    fn is_spelled_as(&mut self, arguments: &[Cell], host: &impl Host) -> bool {
        self.texts_of(arguments, host);
        let [text, wanted] = &mut self.texts;
        text == wanted || {
            text.clear();
            host.write_spelling(arguments[0], text);
            text == wanted || host.symbols().is_function(arguments[0]) && text[1..] == **wanted
        }
    }
}

fn field(arguments: &[Cell], symbols: &Symbols) -> Option<Cell> {
    let &[record, tag, position] = arguments else { return None };
    let parts = symbols.records.parts(record).filter(|parts| parts[0] == tag)?;
    parts.get(1 + symbols.as_number(position)? as usize).copied()
}

fn make_text(
    builtin: Builtin,
    arguments: &[Cell],
    host: &impl Host,
    text: &mut String,
) -> Option<()> {
    text.clear();
    if let (Builtin::Substring, &[whole, start, length]) = (builtin, arguments) {
        host.write_qualified(whole, text);
        // Soufflé reads a negative number as a huge one.
        let size = |cell| host.symbols().as_number(cell).map(|size| size as u64 as usize);
        let rest = text.as_bytes().get(size(start)?..).unwrap_or_default();
        *text = String::from_utf8_lossy(&rest[..size(length)?.min(rest.len())]).into_owned();
    } else {
        arguments.iter().for_each(|&cell| host.write_qualified(cell, text));
    }
    Some(())
}

/// As in Soufflé, it reads as many digits as there are, and ignores the rest.
fn parse_number(text: &str) -> Option<i64> {
    let text = text.trim_start();
    let (sign, rest) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    let (radix, digits) = match rest.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, rest),
    };
    let digits = digits.split(|digit: char| !digit.is_digit(radix)).next()?;
    i64::from_str_radix(&[sign, digits].concat(), radix).ok()
}

/// Wraps around at 64 bits.
fn arithmetic(builtin: Builtin, left: i64, right: Option<i64>) -> Option<i64> {
    Some(match (builtin, right) {
        (Builtin::Negate, _) => left.wrapping_neg(),
        (Builtin::BitNot, _) => !left,
        (Builtin::LogicalNot, _) => (left == 0).into(),
        (Builtin::Divide | Builtin::Remainder, Some(0)) => return None,
        (Builtin::Add, Some(right)) => left.wrapping_add(right),
        (Builtin::Subtract, Some(right)) => left.wrapping_sub(right),
        (Builtin::Multiply, Some(right)) => left.wrapping_mul(right),
        (Builtin::Divide, Some(right)) => left.wrapping_div(right),
        (Builtin::Remainder, Some(right)) => left.wrapping_rem(right),
        (Builtin::Power, Some(right @ 0..)) => left.wrapping_pow(right.try_into().ok()?),
        // A negative power is a fraction, rounded toward zero.
        (Builtin::Power, Some(right)) => 1_i64.checked_div(left)?.pow(2 - (right & 1) as u32),
        (Builtin::BitAnd, Some(right)) => left & right,
        (Builtin::BitOr, Some(right)) => left | right,
        (Builtin::BitXor, Some(right)) => left ^ right,
        (Builtin::ShiftLeft, Some(right)) => left.wrapping_shl(right as u32),
        (Builtin::ShiftRight, Some(right)) => left.wrapping_shr(right as u32),
        (Builtin::ShiftRightUnsigned, Some(right)) => {
            (left as u64).wrapping_shr(right as u32) as i64
        }
        (Builtin::LogicalAnd, Some(right)) => (left != 0 && right != 0).into(),
        (Builtin::LogicalOr, Some(right)) => (left != 0 || right != 0).into(),
        (Builtin::LogicalXor, Some(right)) => ((left != 0) != (right != 0)).into(),
        _ => return None,
    })
}
