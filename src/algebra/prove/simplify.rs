//! Tidies an expression under assumptions.

use super::linear::Linear;
use super::{Predicate, Prover};
use crate::algebra::polynomial::Draft;
use crate::algebra::rewrite::Replacement;
use crate::algebra::{Algebra, Atom, AtomId, Expr, Extremum, Int, Known, Sign};

impl Algebra {
    /// An expression that is equal to `expr` wherever the assumptions hold.
    pub(in crate::algebra) fn simplify(&mut self, known: Known, expr: Expr) -> Option<Expr> {
        if !self.summary(expr).may_simplify {
            return Some(expr);
        }
        self.simplified.get(&(known, expr)).copied().unwrap_or_else(|| {
            let simpler = self.rewrite(expr, u32::MAX, &mut |algebra, atom, width| {
                algebra.simplify_atom(known, atom, width)
            });
            *self.simplified.entry((known, expr)).or_insert(simpler)
        })
    }

    fn simplify_atom(&mut self, known: Known, atom: AtomId, width: u32) -> Replacement {
        if !self.summarize_atom(atom).may_simplify {
            return Some(None);
        }
        let mut operands = self.operands(atom);
        for operand in &mut operands {
            *operand = self.simplify(known, *operand)?;
        }
        match self.atoms[atom] {
            Atom::Extend(sign, _) => {
                return self.extend_sum(known, operands[0], sign, width).map(Some);
            }
            Atom::Extreme(sign, end, _) => {
                let mut prover = Prover::new(self, known, &operands);
                for candidate in operands.clone() {
                    if operands.iter().any(|&other| prover.outdoes(other, candidate, sign, end)) {
                        operands.retain(|operand| *operand != candidate);
                    }
                }
            }
            _ => {}
        }
        self.with_operands(atom, &operands, width).map(Some)
    }

    /// Extends a sum, leaving its strides and then its constant outside if they cannot wrap it.
    fn extend_sum(&mut self, known: Known, sum: Expr, sign: Sign, width: u32) -> Option<Expr> {
        let (mut rest, mut part) = self.split_strides(sum)?;
        if rest == sum {
            part = self.filter(sum, |_, atoms| atoms.is_empty())?;
            rest = self.sub(sum, part)?;
        }
        if rest == sum || !Prover::new(self, known, &[sum]).adds_exactly(rest, part, sum, sign) {
            return self.resize(sum, sign, width);
        }
        let (rest, mut draft) = (self.extend_sum(known, rest, sign, width)?, Draft::new());
        self.extend_draft(&mut draft, rest, &Int::ONE);
        self.extend_draft(&mut draft, part, &Int::ONE);
        self.finish(draft, width)
    }
}

impl Prover<'_> {
    /// Whether `winner` makes `loser` needless. Of two equal operands only a constant does,
    /// since nothing else could break the tie.
    fn outdoes(&mut self, winner: Expr, loser: Expr, sign: Sign, end: Extremum) -> bool {
        let (low, high) = if end == Extremum::Max { (loser, winner) } else { (winner, loser) };
        let at_most = Predicate::LessOrEqual(sign);
        winner != loser
            && self.proves(at_most, low, high)
            && (self.algebra.as_constant(winner).is_some() || !self.proves(at_most, high, low))
    }

    /// Whether `rest + part` gives `sum` without wrapping, `part` being a constant or strides.
    fn adds_exactly(&mut self, rest: Expr, part: Expr, sum: Expr, sign: Sign) -> bool {
        let constant = self.algebra.as_constant(part).map(Linear::constant);
        constant.or_else(|| self.lift_strides(part)).is_some_and(|part| {
            let error = self.gap(rest, sum, sign).minus(&part);
            self.is_zero(&error)
        })
    }
}
