//! How far an expression can go under assumptions, and what it is a multiple of.

use super::linear::Linear;
use super::{Assumption, Predicate, Prover, STEPS};
use crate::algebra::{Algebra, Expr, Extremum, Int, Known, Sign};

impl Algebra {
    /// A constant that the expression provably never goes beyond.
    pub(in crate::algebra) fn extent(
        &mut self,
        known: Known,
        expr: Expr,
        sign: Sign,
        end: Extremum,
    ) -> Option<Expr> {
        if self.as_constant(expr).is_some() {
            return Some(expr);
        }
        let question = (known, expr, sign, end);
        if let Some(&answer) = self.extents.get(&question) {
            return answer;
        }
        let (width, mut prover) = (self.bits(expr), Prover::new(self, known, &[expr]));
        let (form, (low, high)) = (prover.lift(expr, sign), Int::limits(sign, width));
        let limit = match end {
            Extremum::Min => prover.least(&form, STEPS),
            Extremum::Max => -&prover.least(&form.times(&(-1).into()), STEPS),
        };
        // Assumptions that contradict each other prove any limit.
        let answer = self.constant(limit.clamp(low, high), width);
        *self.extents.entry(question).or_insert(answer)
    }

    /// Whether the low `zeros` bits are provably zero. Those of an assumed equality cancel.
    pub(in crate::algebra) fn ends_in_zeros(
        &mut self,
        known: Known,
        expr: Expr,
        zeros: u32,
    ) -> bool {
        if self.trailing_zeros(expr) >= zeros {
            return true;
        }
        let mut rest = self.resize(expr, Sign::Unsigned, zeros);
        for assumption in self.relevant(known, &[expr]) {
            if let Assumption::Holds(Predicate::Equal, left, right) = assumption {
                rest = rest.and_then(|rest| self.cancel(rest, left, right)).or(rest);
            }
        }
        zeros <= self.bits(expr) && rest.is_some_and(|rest| self.trailing_zeros(rest) >= zeros)
    }

    /// `expr`, less the multiple of `left - right` that takes away the one variable term of that.
    fn cancel(&mut self, expr: Expr, left: Expr, right: Expr) -> Option<Expr> {
        let width = Some(self.bits(expr)).filter(|&width| width <= self.bits(left))?;
        let zero = self.sub(left, right).and_then(|it| self.resize(it, Sign::Unsigned, width))?;
        let variable = self.filter(zero, |_, atoms| !atoms.is_empty())?;
        let [pivot] = self.terms(variable)[..] else {
            let mut signs = [1, -1].into_iter();
            return signs.find_map(|sign| {
                self.add_scaled(expr, zero, sign).filter(|&rest| self.as_constant(rest).is_some())
            });
        };
        let own = self.terms(expr).iter().find(|term| term.monomial == pivot.monomial)?;
        let odd = Some(&self.ints[pivot.coefficient]).filter(|it| it.trailing_zeros() == 0)?;
        let multiple = self.scale(zero, &(&self.ints[own.coefficient] * &odd.inverse(width)))?;
        self.sub(expr, multiple)
    }
}

impl Prover<'_> {
    /// The best lower limit that [`Self::is_non_negative`] would find in so many steps.
    fn least(&self, form: &Linear, steps: u32) -> Int {
        let mut best = self.range(form).low;
        for (unknown, coefficient) in form.terms.iter().filter(|_| steps > 0) {
            let knowledge = &self.unknowns[unknown];
            for row in knowledge.rows.iter().chain(&self.rows) {
                if let Some((rest, scale)) = form.eliminate(*unknown, row) {
                    best = best.max(self.least(&rest, steps - 1).div_ceil(&scale));
                }
            }
            let in_case = |case| self.least(&form.in_case(*unknown, coefficient, case), steps - 1);
            best = knowledge.cases.iter().map(in_case).min().into_iter().fold(best, Int::max);
        }
        best
    }
}
