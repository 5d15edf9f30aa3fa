//! The functors that have many results: `range`, `in`, and the entities of a name.

use super::host::{Host, Lease};
use crate::facts::{Cell, Symbols};
use crate::lang::Builtin;

/// Those of one call that are still to come.
pub enum Results<'a> {
    Range { from: i128, step: i128, length: i128 },
    Members(&'a [Cell]),
    Entities(Vec<Cell>),
}

impl<'a> Results<'a> {
    pub fn of(functor: Builtin, arguments: &'a [Cell], host: &Lease<'_, impl Host>) -> Self {
        match functor {
            Builtin::Range => host
                .read(|host| Self::range(arguments, host.symbols()))
                .unwrap_or(Self::Members(&[])),
            Builtin::Named => Self::Entities(host.read(|host| {
                let (symbols, name) = (host.symbols(), host.symbols().as_text(arguments[0]));
                name.map_or_else(|| arguments.into(), |name| symbols.entities_spelled(name))
            })),
            _ => Self::Members(arguments),
        }
    }

    /// As in Soufflé, it counts down if it must and has no step, and a step of 0 gives one number.
    fn range(arguments: &[Cell], symbols: &Symbols) -> Option<Self> {
        let number = |place: usize| symbols.as_number(*arguments.get(place)?).map(i128::from);
        let (from, to) = (number(0)?, number(1)?);
        Some(match number(2).unwrap_or((to - from).signum()) {
            0 => Self::Range { from, step: 1, length: (from != to).into() },
            step => Self::Range { from, step, length: (to - from + step - step.signum()) / step },
        })
    }

    /// Each comes once, so that a `count` sees the same whether it lists them or tests for them.
    pub fn next(&mut self, host: &mut Lease<'_, impl Host>) -> Option<Cell> {
        match self {
            Self::Members(members) => loop {
                let member = members.split_off_first()?;
                if !members.contains(member) {
                    return Some(*member);
                }
            },
            Self::Entities(entities) => entities.pop(),
            Self::Range { length: ..=0, .. } => None,
            Self::Range { from, step, length } => {
                let number = host.write(|host| host.symbols_mut().number(*from as i64));
                (*from, *length) = (*from + *step, *length - 1);
                Some(number)
            }
        }
    }
}

/// Whether a cell is among the results of a call of `range`, without listing them.
pub fn is_in_range(cell: Cell, arguments: &[Cell], symbols: &Symbols) -> bool {
    let (Some(Results::Range { from, step, length }), Some(number)) =
        (Results::range(arguments, symbols), symbols.as_number(cell))
    else {
        return false;
    };
    let distance = i128::from(number) - from;
    distance % step == 0 && (0..length).contains(&(distance / step))
}
