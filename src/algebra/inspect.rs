//! Questions about an expression's structure.

use smallvec::{SmallVec, smallvec};

use super::summary::Summary;
use super::{Algebra, Atom, AtomId, Counter, Expr, Rank, Sign};
use crate::facts::Cell;

impl Algebra {
    pub(super) fn operands(&self, atom: AtomId) -> SmallVec<[Expr; 2]> {
        match &self.atoms[atom] {
            Atom::Value { .. } | Atom::Counter { .. } => smallvec![],
            Atom::Extend(_, operand) => smallvec![*operand],
            Atom::Quotient(left, right) | Atom::Digits(left, right) => smallvec![*left, *right],
            Atom::Extreme(_, _, operands) => SmallVec::from_slice(operands),
        }
    }

    /// The value or the loop that a variable names.
    pub(super) fn entity(&self, atom: AtomId) -> Option<Cell> {
        match self.atoms[atom] {
            Atom::Value { value, .. } => Some(value),
            Atom::Counter { counter, .. } => Some(counter.header),
            _ => None,
        }
    }

    pub(super) fn as_counter(&self, atom: AtomId) -> Option<(Counter, u32)> {
        match self.atoms[atom] {
            Atom::Counter { counter, order } => Some((counter, order)),
            _ => None,
        }
    }

    /// Where a product holds a loop's counter, and at what order.
    pub(super) fn find_counter(
        &self,
        atoms: &[AtomId],
        header: Cell,
    ) -> Option<(usize, Counter, u32)> {
        atoms.iter().enumerate().find_map(|(index, &atom)| {
            let (counter, order) = self.as_counter(atom)?;
            (counter.header == header).then_some((index, counter, order))
        })
    }

    /// Visits the atoms at every depth, skipping terms that mention none of `entities`.
    pub(super) fn visit(&self, expr: Expr, entities: u32, visitor: &mut impl FnMut(AtomId)) {
        for term in self.terms(expr) {
            if self.monomial_summary(term.monomial).entities & entities != 0 {
                for &atom in &self.monomials[term.monomial] {
                    visitor(atom);
                    for operand in self.operands(atom) {
                        self.visit(operand, entities, visitor);
                    }
                }
            }
        }
    }

    pub(super) fn mentions(&self, expr: Expr, entity: Cell) -> bool {
        let mut found = false;
        self.visit(expr, Summary::bit(entity), &mut |atom| {
            found |= self.entity(atom) == Some(entity);
        });
        found
    }

    /// Whether the atom extends just this value, and by which sign.
    pub(super) fn extension_of(&self, atom: AtomId, value: Cell) -> Option<Sign> {
        let Atom::Extend(sign, operand) = self.atoms[atom] else { return None };
        matches!(self.as_whole_atom(operand)?, Atom::Value { value: it, .. } if *it == value)
            .then_some(sign)
    }

    /// A sign by which the value occurs extended, preferring `Signed`.
    pub(super) fn reading(&self, expr: Expr, value: Cell) -> Option<Sign> {
        let mut reading = None;
        self.visit(expr, Summary::bit(value), &mut |atom| {
            reading = reading.max(self.extension_of(atom, value));
        });
        reading
    }

    /// The latest instruction that is defined before `value`, or of all if that is not mentioned.
    pub(super) fn value_before(&self, expr: Expr, value: Cell) -> Option<Cell> {
        let mut found = SmallVec::<[(Rank, Cell); 8]>::new();
        self.visit(expr, u32::MAX, &mut |atom| match self.atoms[atom] {
            Atom::Value { value, rank, .. } if rank.place >= 0 => found.push((rank, value)),
            _ => {}
        });
        let limit = found.iter().filter(|(_, it)| *it == value).min();
        let earlier = found.iter().filter(|&it| limit.is_none_or(|limit| it < limit));
        earlier.max().map(|&(_, value)| value)
    }

    /// The latest variable that is defined before `limit`, or else zero.
    pub(super) fn variable_before(&mut self, expr: Expr, limit: Option<Rank>) -> Option<Expr> {
        let mut latest = None;
        self.visit(expr, u32::MAX, &mut |atom| {
            if self.entity(atom).is_some() {
                let found = self.summarize_atom(atom).latest();
                latest = latest.max(found.filter(|(rank, _)| limit.is_none_or(|to| *rank < to)));
            }
        });
        match latest.map(|(_, atom)| self.atoms[atom].clone()) {
            Some(value @ Atom::Value { width, .. }) => self.atom(value, width),
            Some(Atom::Counter { counter, .. }) => {
                self.atom(Atom::Counter { counter, order: 1 }, 1)
            }
            _ => self.constant(0.into(), 1),
        }
    }

    pub(super) fn trailing_zeros(&self, expr: Expr) -> u32 {
        let of_atom = |&atom: &AtomId| match self.atoms[atom] {
            Atom::Extend(..) | Atom::Extreme(..) => {
                let operands = self.operands(atom).into_iter();
                operands.map(|operand| self.trailing_zeros(operand)).min().unwrap_or(0)
            }
            Atom::Value { range: Some(range), .. } => self.ranges[range].zeros,
            _ => 0,
        };
        let zeros = self.terms(expr).iter().map(|term| {
            let factors = self.monomials[term.monomial].iter().map(of_atom);
            factors.fold(self.ints[term.coefficient].trailing_zeros(), u32::saturating_add)
        });
        zeros.fold(self.bits(expr), u32::min)
    }

    /// Whether an atom is a pointer, or the least or greatest of some addresses.
    fn is_address(&self, atom: AtomId) -> bool {
        match &self.atoms[atom] {
            Atom::Value { is_pointer, .. } => *is_pointer,
            Atom::Extreme(_, _, operands) => operands.iter().all(|&it| self.base(it).is_some()),
            _ => false,
        }
    }

    /// The one address to which the other terms are added.
    pub(super) fn base(&self, expr: Expr) -> Option<AtomId> {
        let width = self.bits(expr);
        let mut addresses = self.terms(expr).iter().filter_map(|&term| {
            let [atom] = self.monomials[term.monomial][..] else { return None };
            self.is_address(atom).then_some((term, atom))
        });
        let (term, atom) = addresses.next()?;
        let is_whole = self.is_unit(term, width) && self.own_width(atom) == Some(width);
        (is_whole && addresses.next().is_none()).then_some(atom)
    }
}
