//! Sums and products, kept canonical.

use smallvec::{SmallVec, smallvec};

use super::summary::Summary;
use super::{Algebra, Atom, AtomId, Expr, Int, Monomial, MonomialId, Polynomial, Term, Terms};

/// Terms in any order, whose coefficients are not yet wrapped.
pub(super) type Draft = SmallVec<[(MonomialId, Int); 4]>;

/// The most pairs of terms that one product may multiply.
const MAX_PAIRS: usize = 1 << 13;

impl Algebra {
    pub(super) fn bits(&self, expr: Expr) -> u32 {
        self.polynomials[expr].width
    }

    pub(super) fn terms(&self, expr: Expr) -> &Terms {
        &self.polynomials[expr].terms
    }

    pub(super) fn common_width(&self, left: Expr, right: Expr) -> Option<u32> {
        Some(self.bits(left)).filter(|&width| width == self.bits(right))
    }

    pub(super) fn constant(&mut self, value: Int, width: u32) -> Option<Expr> {
        let one = self.monomial(Monomial::new());
        self.single_term(one, &value, width)
    }

    pub(super) fn single_term(
        &mut self,
        monomial: MonomialId,
        factor: &Int,
        width: u32,
    ) -> Option<Expr> {
        let (factor, mut terms) = (factor.wrapped(width), Terms::new());
        if !factor.is_zero() {
            terms.push(Term { monomial, coefficient: self.ints.intern(factor) });
        }
        self.intern(Polynomial { width, terms })
    }

    /// A constant's signed value.
    pub(super) fn as_constant(&self, expr: Expr) -> Option<Int> {
        match self.terms(expr)[..] {
            [] => Some(Int::ZERO),
            [term] if self.monomials[term.monomial].is_empty() => {
                Some(self.ints[term.coefficient].clone())
            }
            _ => None,
        }
    }

    pub(super) fn atom(&mut self, atom: Atom, width: u32) -> Option<Expr> {
        let atom = self.atoms.intern(atom);
        self.product_of(smallvec![atom], width)
    }

    /// The atom that is the whole expression.
    pub(super) fn as_atom(&self, expr: Expr) -> Option<AtomId> {
        let [term] = self.terms(expr)[..] else { return None };
        let [atom] = self.monomials[term.monomial][..] else { return None };
        self.is_unit(term, self.bits(expr)).then_some(atom)
    }

    /// Whether a term's coefficient is 1, which a single bit stores as -1.
    pub(super) fn is_unit(&self, term: Term, width: u32) -> bool {
        width == 1 || self.ints[term.coefficient] == Int::ONE
    }

    pub(super) fn product_of(&mut self, atoms: Monomial, width: u32) -> Option<Expr> {
        let monomial = self.monomial(atoms);
        self.single_term(monomial, &Int::ONE, width)
    }

    pub(super) fn monomial(&mut self, mut atoms: Monomial) -> MonomialId {
        atoms.sort_unstable();
        let lone = if let [atom] = atoms[..] { Some(atom.0 as usize) } else { None };
        let known = match lone {
            Some(atom) => self.lone_monomials.get(atom).copied().flatten(),
            None => self.monomials.find(&atoms),
        };
        known.unwrap_or_else(|| {
            self.monomial_summaries.push(self.summarize_product(&atoms));
            self.lone_polynomials.push(None);
            let Some(atom) = lone else { return self.monomials.add(atoms) };
            self.lone_monomials.resize(self.lone_monomials.len().max(atom + 1), None);
            *self.lone_monomials[atom].insert(self.monomials.add_unlisted(atoms))
        })
    }

    /// Adds `factor * expr` to a draft.
    pub(super) fn extend_draft(&self, draft: &mut Draft, expr: Expr, factor: &Int) {
        for term in self.terms(expr) {
            draft.push((term.monomial, &self.ints[term.coefficient] * factor));
        }
    }

    pub(super) fn finish(&mut self, mut draft: Draft, width: u32) -> Option<Expr> {
        draft.sort_by_key(|&(monomial, _)| monomial);
        let mut terms = Terms::new();
        for like in draft.chunk_by(|left, right| left.0 == right.0) {
            let sum = like.iter().fold(Int::ZERO, |sum, (_, part)| &sum + part).wrapped(width);
            if !sum.is_zero() {
                terms.push(Term { monomial: like[0].0, coefficient: self.ints.intern(sum) });
            }
        }
        self.intern(Polynomial { width, terms })
    }

    fn intern(&mut self, polynomial: Polynomial) -> Option<Expr> {
        let mut lone = None;
        if let [term] = polynomial.terms[..]
            && self.is_unit(term, polynomial.width)
        {
            match self.lone_polynomials[term.monomial.0 as usize] {
                Some(expr) if self.bits(expr) == polynomial.width => return Some(expr),
                Some(_) => {}
                None => lone = Some(term.monomial.0 as usize),
            }
        }
        if let Some(expr) = lone.is_none().then(|| self.polynomials.find(&polynomial)).flatten() {
            return Some(expr);
        }
        let terms = polynomial.terms.iter();
        let summary = Summary::above(terms.map(|term| self.monomial_summary(term.monomial)));
        self.summaries.push(Some(summary).filter(Summary::is_allowed)?);
        let Some(monomial) = lone else { return Some(self.polynomials.add(polynomial)) };
        Some(*self.lone_polynomials[monomial].insert(self.polynomials.add_unlisted(polynomial)))
    }

    /// The sum of the terms that `keep` accepts.
    pub(super) fn filter(
        &mut self,
        expr: Expr,
        keep: impl Fn(&Self, &Monomial) -> bool,
    ) -> Option<Expr> {
        let mut polynomial = self.polynomials[expr].clone();
        polynomial.terms.retain(|term| keep(self, &self.monomials[term.monomial]));
        self.intern(polynomial)
    }

    /// `left + factor * right`.
    pub(super) fn add_scaled(&mut self, left: Expr, right: Expr, factor: i64) -> Option<Expr> {
        let width = self.common_width(left, right)?;
        if self.terms(right).is_empty() {
            return Some(left);
        }
        // Only like terms need arithmetic, and most additions have none.
        let mut terms = Terms::from_slice(self.terms(left));
        for &Term { monomial, mut coefficient } in &self.polynomials[right].terms {
            let place = terms.binary_search_by_key(&monomial, |term| term.monomial);
            if place.is_ok() || factor != 1 {
                let before = place.map_or(&Int::ZERO, |index| &self.ints[terms[index].coefficient]);
                let sum = (before + &(&self.ints[coefficient] * &factor.into())).wrapped(width);
                if let (Ok(index), true) = (place, sum.is_zero()) {
                    terms.remove(index);
                    continue;
                }
                coefficient = self.ints.intern(sum);
            }
            match place {
                Ok(index) => terms[index].coefficient = coefficient,
                Err(index) => terms.insert(index, Term { monomial, coefficient }),
            }
        }
        self.intern(Polynomial { width, terms })
    }

    pub(super) fn add(&mut self, left: Expr, right: Expr) -> Option<Expr> {
        self.add_scaled(left, right, 1)
    }

    pub(super) fn sub(&mut self, left: Expr, right: Expr) -> Option<Expr> {
        self.add_scaled(left, right, -1)
    }

    pub(super) fn offset(&mut self, expr: Expr, amount: Int) -> Option<Expr> {
        let mut draft: Draft = smallvec![(self.monomial(Monomial::new()), amount)];
        self.extend_draft(&mut draft, expr, &Int::ONE);
        self.finish(draft, self.bits(expr))
    }

    pub(super) fn scale(&mut self, expr: Expr, factor: &Int) -> Option<Expr> {
        if *factor == Int::ONE {
            return Some(expr);
        }
        let mut draft = Draft::new();
        self.extend_draft(&mut draft, expr, factor);
        self.finish(draft, self.bits(expr))
    }

    pub(super) fn mul(&mut self, left: Expr, right: Expr) -> Option<Expr> {
        let width = self.common_width(left, right)?;
        for (factor, other) in [(left, right), (right, left)] {
            if let Some(factor) = self.as_constant(factor) {
                return self.scale(other, &factor);
            }
        }
        let (left, right) =
            (Terms::from_slice(self.terms(left)), Terms::from_slice(self.terms(right)));
        let (mut draft, mut pairs) = (Draft::new(), 0);
        for left in &left {
            for right in &right {
                let coefficient = &self.ints[left.coefficient] * &self.ints[right.coefficient];
                let products = self.multiply_monomials(left.monomial, right.monomial)?;
                pairs += products.len();
                if pairs > MAX_PAIRS {
                    return None;
                }
                for (atoms, ways) in products {
                    draft.push((self.monomial(atoms), &coefficient * &ways));
                }
            }
        }
        self.finish(draft, width)
    }

    /// Two binomials of one counter multiply out to a sum: to choose `a` things and `b` things
    /// is to choose their union, the `a` within it, and those of the `a` that are shared.
    fn multiply_monomials(
        &mut self,
        left: MonomialId,
        right: MonomialId,
    ) -> Option<Vec<(Monomial, Int)>> {
        let mut unmatched = Monomial::from_slice(&self.monomials[right]);
        let mut products = vec![(Monomial::new(), Int::ONE)];
        for atom in Monomial::from_slice(&self.monomials[left]) {
            let matched = self.as_counter(atom).and_then(|(counter, a)| {
                let (index, _, b) = self.find_counter(&unmatched, counter.header)?;
                unmatched.remove(index);
                Some((counter, a, b))
            });
            let Some((counter, a, b)) = matched else {
                products.iter_mut().for_each(|(atoms, _)| atoms.push(atom));
                continue;
            };
            let partial = std::mem::take(&mut products);
            for order in a.max(b)..=a + b {
                let binomial = self.atoms.intern(Atom::Counter { counter, order });
                let choose = |all: u32, some| Int::from(i64::from(all)).choose(some);
                let ways = &choose(order, a) * &choose(a, a + b - order);
                products.extend(partial.iter().map(|(atoms, factor)| {
                    (atoms.iter().copied().chain([binomial]).collect(), factor * &ways)
                }));
            }
            if products.len() > MAX_PAIRS {
                return None;
            }
        }
        products.iter_mut().for_each(|(atoms, _)| atoms.extend_from_slice(&unmatched));
        Some(products)
    }
}
