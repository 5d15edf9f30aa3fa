//! What is known of an expression without walking it, and the caps on its size.

use super::{Algebra, Atom, AtomId, Expr, MonomialId, Rank};
use crate::facts::Cell;

/// The cap that rules keep to. One operation at most squares the size or doubles the depth.
const CAP_SIZE: u16 = 128;
const CAP_DEPTH: u16 = 16;
/// Beyond these an operation fails.
const MAX_SIZE: u16 = CAP_SIZE * CAP_SIZE;
const MAX_DEPTH: u16 = 2 * CAP_DEPTH + 8;
/// Recurrences print nested, so their number is a depth too.
const MAX_COUNTERS: u16 = 256;

/// Each expression has one, so it is kept small.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    /// Nodes as printed: a shared part counts each time.
    size: u16,
    /// Nesting, in which each factor of a product counts as a level.
    depth: u16,
    counters: u16,
    /// A bit for each value and loop mentioned. Bits collide, so this can only rule out.
    pub entities: u32,
    /// Whether it holds a minimum, a maximum, or an extension of more than a value.
    pub may_simplify: bool,
    /// The variable that is defined last, or else one that is placed before all blocks.
    latest: (Rank, AtomId),
}

impl Summary {
    const NODE: Self = Self {
        size: 1,
        depth: 0,
        counters: 0,
        entities: 0,
        may_simplify: false,
        latest: (Rank { place: -1, position: 0 }, AtomId(0)),
    };

    pub fn latest(&self) -> Option<(Rank, AtomId)> {
        Some(self.latest).filter(|(rank, _)| rank.place >= 0)
    }

    pub fn bit(entity: Cell) -> u32 {
        1 << (entity.bits() % u32::BITS)
    }

    pub fn is_within_cap(&self) -> bool {
        self.size <= CAP_SIZE && self.depth <= CAP_DEPTH
    }

    pub fn is_allowed(&self) -> bool {
        self.size <= MAX_SIZE && self.depth <= MAX_DEPTH && self.counters <= MAX_COUNTERS
    }

    /// A node whose children have these summaries.
    pub fn above(children: impl Iterator<Item = Self>) -> Self {
        children.fold(Self::NODE, |node, child| Self {
            size: node.size.saturating_add(child.size),
            depth: node.depth.max(child.depth),
            counters: node.counters.saturating_add(child.counters),
            entities: node.entities | child.entities,
            may_simplify: node.may_simplify || child.may_simplify,
            latest: node.latest.max(child.latest),
        })
    }
}

impl Algebra {
    pub(super) fn summary(&self, expr: Expr) -> Summary {
        self.summaries[expr.0 as usize]
    }

    pub(super) fn monomial_summary(&self, monomial: MonomialId) -> Summary {
        self.monomial_summaries[monomial.0 as usize]
    }

    pub(super) fn summarize_product(&self, atoms: &[AtomId]) -> Summary {
        let product = Summary::above(atoms.iter().map(|&atom| self.summarize_atom(atom)));
        Summary { depth: product.depth.saturating_add(saturated(atoms.len())), ..product }
    }

    pub(super) fn summarize_atom(&self, atom: AtomId) -> Summary {
        let leaf = |entity, rank: Rank| Summary {
            entities: Summary::bit(entity),
            latest: (rank, atom),
            ..Summary::NODE
        };
        let above_operands =
            || Summary::above(self.operands(atom).into_iter().map(|it| self.summary(it)));
        match self.atoms[atom] {
            Atom::Value { value, rank, .. } => leaf(value, rank),
            Atom::Counter { counter, order } => Summary {
                size: saturated(order),
                depth: saturated(order / 2),
                counters: 1,
                ..leaf(counter.header, counter.rank())
            },
            Atom::Quotient(..) | Atom::Digits(..) => above_operands(),
            Atom::Extend(_, operand) => {
                let is_value = |it| matches!(self.atoms[it], Atom::Value { .. });
                Summary {
                    may_simplify: !self.as_atom(operand).is_some_and(is_value),
                    ..above_operands()
                }
            }
            Atom::Extreme(..) => Summary { may_simplify: true, ..above_operands() },
        }
    }
}

fn saturated(number: impl TryInto<u16>) -> u16 {
    number.try_into().unwrap_or(u16::MAX)
}
