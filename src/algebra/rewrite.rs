//! Substitution, and the calculus of recurrences: sums, differences and values at an iteration.

use smallvec::SmallVec;

use super::polynomial::Draft;
use super::summary::Summary;
use super::{Algebra, Atom, AtomId, Counter, Expr, Int, Monomial, MonomialId, Sign, Terms};
use crate::facts::Cell;

/// What to put in an atom's place: `Some(None)` keeps it, and `None` gives up.
pub(super) type Replacement = Option<Option<Expr>>;

impl Algebra {
    /// Adds a term to a draft, with some of its atoms replaced.
    pub(super) fn rewrite_term(
        &mut self,
        draft: &mut Draft,
        monomial: MonomialId,
        coefficient: Int,
        width: u32,
        mut replace: impl FnMut(&mut Self, AtomId) -> Replacement,
    ) -> Option<()> {
        let (mut kept, mut product) = (Monomial::new(), None);
        for atom in Monomial::from_slice(&self.monomials[monomial]) {
            match (replace(self, atom)?, product) {
                (None, _) => kept.push(atom),
                (Some(factor), None) => product = Some(factor),
                (Some(factor), Some(others)) => product = Some(self.mul(others, factor)?),
            }
        }
        let Some(mut product) = product else {
            draft.push((monomial, coefficient));
            return Some(());
        };
        if !kept.is_empty() {
            let kept = self.product_of(kept, width)?;
            product = self.mul(product, kept)?;
        }
        self.extend_draft(draft, product, &coefficient);
        Some(())
    }

    /// Rebuilds the terms that mention one of `entities`. `replace` is asked about each atom,
    /// with the width wanted; where it keeps an opaque one, its operands are rewritten.
    pub(super) fn rewrite(
        &mut self,
        expr: Expr,
        entities: u32,
        replace: &mut dyn FnMut(&mut Self, AtomId, u32) -> Replacement,
    ) -> Option<Expr> {
        if self.summary(expr).entities & entities == 0 {
            return Some(expr);
        }
        let (width, mut draft) = (self.bits(expr), Draft::new());
        for term in Terms::from_slice(self.terms(expr)) {
            let coefficient = self.ints[term.coefficient].clone();
            if self.monomial_summary(term.monomial).entities & entities == 0 {
                draft.push((term.monomial, coefficient));
                continue;
            }
            self.rewrite_term(&mut draft, term.monomial, coefficient, width, |algebra, atom| {
                if let Some(replacement) = replace(algebra, atom, width)? {
                    return Some(Some(replacement));
                }
                let old = algebra.operands(atom);
                let new = old.iter().map(|&operand| algebra.rewrite(operand, entities, replace));
                let new: SmallVec<[_; 2]> = new.collect::<Option<_>>()?;
                if new[..] == old[..] {
                    return Some(None);
                }
                algebra.with_operands(atom, &new, width).map(Some)
            })?;
        }
        self.finish(draft, width)
    }

    /// An opaque atom's operation on other operands.
    pub(super) fn with_operands(&mut self, atom: AtomId, new: &[Expr], width: u32) -> Option<Expr> {
        let (whole, sign) = match self.atoms[atom] {
            Atom::Extend(sign, _) => (new[0], sign),
            Atom::Quotient(..) => (self.udiv(new[0], new[1])?, Sign::Unsigned),
            Atom::Digits(..) => (self.digits(new[0], new[1])?, Sign::Unsigned),
            Atom::Extreme(sign, end, _) => (self.extreme(sign, end, new)?, sign),
            Atom::Value { .. } | Atom::Counter { .. } => return None,
        };
        self.resize(whole, sign, width)
    }

    /// Replaces a value, or with a sign only its extensions by that sign.
    pub(super) fn substitute(
        &mut self,
        expr: Expr,
        value: Cell,
        reading: Option<Sign>,
        replacement: Expr,
    ) -> Option<Expr> {
        self.rewrite(expr, Summary::bit(value), &mut |algebra, atom, width| {
            let available = algebra.bits(replacement);
            let fits = match algebra.atoms[atom] {
                Atom::Value { value: it, width: own, .. } if reading.is_none() && it == value => {
                    available == own
                }
                _ if reading.is_some() && algebra.extension_of(atom, value) == reading => {
                    available >= width
                }
                _ => return Some(None),
            };
            fits.then(|| algebra.resize(replacement, Sign::Unsigned, width))?.map(Some)
        })
    }

    /// The expression once the loop has taken `backedges` backedges.
    pub(super) fn after(&mut self, expr: Expr, header: Cell, backedges: Expr) -> Option<Expr> {
        self.rewrite(expr, Summary::bit(header), &mut |algebra, atom, width| match algebra
            .as_counter(atom)
            .filter(|(counter, _)| counter.header == header)
        {
            Some((_, order)) => algebra.binomial(backedges, order, width).map(Some),
            None => Some(None),
        })
    }

    /// The falling product over the factorial. Its odd part has an inverse; for its twos,
    /// the product is taken in as many more bits.
    fn binomial(&mut self, all: Expr, order: u32, width: u32) -> Option<Expr> {
        if let Some(all) = self.as_unsigned(all) {
            return self.constant(all.choose(order), width);
        }
        if order == 1 {
            return self.resize(all, Sign::Unsigned, width);
        }
        let factorial = (1..=order).fold(Int::ONE, |product, n| &product * &i64::from(n).into());
        let twos = factorial.trailing_zeros();
        let all = self.resize(all, Sign::Unsigned, width + twos)?;
        let mut product = all;
        for taken in 1..i64::from(order) {
            let factor = self.offset(all, (-taken).into())?;
            product = self.mul(product, factor)?;
        }
        let power = self.constant(Int::power_of_two(twos), width + twos)?;
        let halved = self.udiv(product, power)?;
        let halved = self.resize(halved, Sign::Unsigned, width)?;
        self.scale(halved, &factorial.div_floor(&Int::power_of_two(twos)).inverse(width))
    }

    /// `start` plus the sum of `step` over all earlier iterations.
    pub(super) fn addrec(&mut self, start: Expr, step: Expr, counter: Counter) -> Option<Expr> {
        if self.mentions(start, counter.header) {
            return None;
        }
        let sum = self.reorder(step, counter, |order| [(order + 1, 1)])?;
        self.add(start, sum)
    }

    /// What the next iteration adds.
    pub(super) fn step(&mut self, expr: Expr, header: Cell) -> Option<Expr> {
        if self.summary(expr).entities & Summary::bit(header) == 0 {
            return self.constant(Int::ZERO, self.bits(expr));
        }
        let counter = self.counter_in(expr, header);
        self.reorder(expr, counter, |order| order.checked_sub(1).map(|lower| (lower, 1)))
    }

    /// The expression one iteration earlier, by Pascal's rule.
    pub(super) fn previous(&mut self, expr: Expr, header: Cell) -> Option<Expr> {
        let counter = self.counter_in(expr, header);
        self.reorder(expr, counter, |order| (0..=order).rev().zip([1, -1].into_iter().cycle()))
    }

    fn counter_in(&self, expr: Expr, header: Cell) -> Counter {
        let mut monomials = self.terms(expr).iter().map(|term| &self.monomials[term.monomial]);
        let found = monomials.find_map(|atoms| self.find_counter(atoms, header));
        found.map_or(Counter { header, place: 0 }, |(_, counter, _)| counter)
    }

    /// Replaces each term's binomial of the counter (order 0 if it has none) by a weighted sum
    /// of others. Fails if the counter also lies inside an opaque atom.
    fn reorder<Orders: IntoIterator<Item = (u32, i64)>>(
        &mut self,
        expr: Expr,
        counter: Counter,
        orders: impl Fn(u32) -> Orders,
    ) -> Option<Expr> {
        let mut draft = Draft::new();
        for term in Terms::from_slice(self.terms(expr)) {
            let mut rest = Monomial::from_slice(&self.monomials[term.monomial]);
            let order = self.find_counter(&rest, counter.header).map_or(0, |(index, _, order)| {
                rest.remove(index);
                order
            });
            let mut operands = rest.iter().flat_map(|&atom| self.operands(atom));
            if operands.any(|operand| self.mentions(operand, counter.header)) {
                return None;
            }
            for (order, weight) in orders(order) {
                let mut atoms = Monomial::from_slice(&rest);
                atoms.extend(
                    (order > 0).then(|| self.atoms.intern(Atom::Counter { counter, order })),
                );
                draft.push((self.monomial(atoms), &self.ints[term.coefficient] * &weight.into()));
            }
        }
        self.finish(draft, self.bits(expr))
    }
}
