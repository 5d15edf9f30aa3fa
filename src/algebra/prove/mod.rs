//! Proves comparisons of wrapping integers from assumed ones.
//!
//! Each side is lifted to a linear form over exact integers ([`lift`]). A form is then shown
//! to be non-negative by intervals and a few steps of Fourier-Motzkin elimination.

mod extent;
mod lift;
mod linear;
mod simplify;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::interval::Interval;
use super::summary::Summary;
use super::{Algebra, Expr, Int, Known, Sign};
use crate::facts::Cell;
use linear::{Linear, Unknown};

/// How far back assumptions are read, and how many of those that matter are used.
const CONSULTED: usize = 64;
const USED: usize = 10;
/// How many inequalities one proof may combine.
const STEPS: u32 = 3;
const USUAL_UNKNOWNS: usize = 7;

/// A comparison. Those that say "greater" have their operands swapped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Predicate {
    Equal,
    NotEqual,
    Less(Sign),
    LessOrEqual(Sign),
}

impl Predicate {
    /// An `icmp` predicate, and whether its operands are to be swapped.
    pub fn parse(name: &str) -> Option<(Self, bool)> {
        let sign = if name.starts_with('s') { Sign::Signed } else { Sign::Unsigned };
        Some(match name {
            "eq" => (Self::Equal, false),
            "ne" => (Self::NotEqual, false),
            "slt" | "ult" => (Self::Less(sign), false),
            "sgt" | "ugt" => (Self::Less(sign), true),
            "sle" | "ule" => (Self::LessOrEqual(sign), false),
            "sge" | "uge" => (Self::LessOrEqual(sign), true),
            _ => return None,
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Equal => "eq",
            Self::NotEqual => "ne",
            Self::Less(sign) => ["ult", "slt"][sign as usize],
            Self::LessOrEqual(sign) => ["ule", "sle"][sign as usize],
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Assumption {
    Holds(Predicate, Expr, Expr),
    /// The loop with this header has taken at most so many backedges.
    AtMost(Cell, Expr),
}

type Entities = SmallVec<[Cell; 8]>;

impl Algebra {
    /// The assumptions that proofs may use, latest first.
    pub(super) fn consulted(&self, known: Known) -> impl Iterator<Item = Assumption> {
        let chain = std::iter::successors(self.assumptions[known], |it| self.assumptions[it.1]);
        chain.take(CONSULTED).map(|(assumption, _)| assumption)
    }

    /// `known`, and after it all that `later` assumes.
    pub(super) fn assume_all(&mut self, known: Known, later: Known) -> Known {
        let added: Vec<_> = self.consulted(later).collect();
        added.into_iter().rfold(known, |known, it| self.assumptions.intern(Some((it, known))))
    }

    pub(super) fn holds(&mut self, known: Known, test: Predicate, left: Expr, right: Expr) -> bool {
        if let (Some(a), Some(b)) = (self.as_constant(left), self.as_constant(right)) {
            let width = self.bits(left);
            return match test {
                Predicate::Equal => a == b,
                Predicate::NotEqual => a != b,
                Predicate::Less(sign) => a.read(sign, width) < b.read(sign, width),
                Predicate::LessOrEqual(sign) => a.read(sign, width) <= b.read(sign, width),
            };
        }
        let question = (known, test, left, right);
        self.proved.get(&question).copied().unwrap_or_else(|| {
            let answer = Prover::new(self, known, &[left, right]).proves(test, left, right);
            *self.proved.entry(question).or_insert(answer)
        })
    }

    fn collect_entities(&self, expr: Expr, entities: &mut Entities) {
        self.visit(expr, u32::MAX, &mut |atom| entities.extend(self.entity(atom)));
    }

    /// The assumptions that share a variable with the goal, then those that share one with
    /// them, oldest first.
    fn relevant(&self, known: Known, goal: &[Expr]) -> SmallVec<[Assumption; USED]> {
        let mut entities = Entities::new();
        goal.iter().for_each(|&expr| self.collect_entities(expr, &mut entities));
        let mut chosen = SmallVec::<[(usize, Assumption); USED]>::new();
        for _ in 0..2 {
            let wanted = std::mem::take(&mut entities);
            let bits = wanted.iter().fold(0, |bits, &entity| bits | Summary::bit(entity));
            let is_wanted = |expr| {
                self.summary(expr).entities & bits != 0
                    && wanted.iter().any(|&entity| self.mentions(expr, entity))
            };
            for (age, assumption) in self.consulted(known).enumerate() {
                let (matters, sides) = match assumption {
                    Assumption::Holds(_, a, b) => (is_wanted(a) || is_wanted(b), [a, b]),
                    Assumption::AtMost(header, bound) => (wanted.contains(&header), [bound; 2]),
                };
                if matters && chosen.len() < USED && !chosen.contains(&(age, assumption)) {
                    chosen.push((age, assumption));
                    sides.iter().for_each(|&side| self.collect_entities(side, &mut entities));
                }
            }
            if entities.is_empty() {
                break;
            }
        }
        chosen.sort_unstable_by_key(|&(age, _)| std::cmp::Reverse(age));
        chosen.into_iter().map(|(_, assumption)| assumption).collect()
    }
}

/// What is known of an [`Unknown`].
struct Knowledge {
    range: Interval,
    /// It is a multiple of 2 to this power.
    trailing_zeros: u32,
    /// Forms that are non-negative by what it is.
    rows: Vec<Linear>,
    /// Forms, one of which it equals.
    cases: Vec<Linear>,
}

struct Prover<'a> {
    algebra: &'a mut Algebra,
    unknowns: FxHashMap<Unknown, Knowledge>,
    /// The readings that assumptions speak of.
    constrained: Vec<(Expr, Sign)>,
    /// Assumed non-negative. Those of one unknown are kept in its range instead.
    rows: Vec<Linear>,
    /// Assumed other than zero.
    nonzero: Vec<Expr>,
    lifted: FxHashMap<(Expr, Sign), Linear>,
}

impl<'a> Prover<'a> {
    fn new(algebra: &'a mut Algebra, known: Known, goal: &[Expr]) -> Self {
        let assumptions = algebra.relevant(known, goal);
        let mut prover = Self {
            algebra,
            unknowns: FxHashMap::with_capacity_and_hasher(USUAL_UNKNOWNS, FxBuildHasher),
            constrained: Vec::new(),
            rows: Vec::new(),
            nonzero: Vec::new(),
            lifted: FxHashMap::with_capacity_and_hasher(USUAL_UNKNOWNS, FxBuildHasher),
        };
        // "Not equal" only trims a range's ends, so the ranges come first.
        let trims = |it: &&Assumption| matches!(it, Assumption::Holds(Predicate::NotEqual, ..));
        let bounds = |it: &&Assumption| matches!(it, Assumption::AtMost(..));
        let orders = assumptions.iter().filter(|it| !trims(it) && !bounds(it));
        let (trims, bounds) = (assumptions.iter().filter(trims), assumptions.iter().filter(bounds));
        for &assumption in orders.chain(trims).chain(bounds) {
            prover.assume(assumption);
            prover.lifted.clear();
        }
        for row in prover.rows.clone() {
            prover.tighten(&row);
        }
        prover
    }

    fn assume(&mut self, assumption: Assumption) {
        match assumption {
            Assumption::AtMost(header, bound) => {
                let (bound, counter) =
                    (self.lift(bound, Sign::Unsigned), Unknown::Backedges(header));
                let range = Interval { low: Int::ZERO, high: self.range(&bound).high };
                let knowledge = Knowledge { range, trailing_zeros: 0, rows: vec![], cases: vec![] };
                self.unknowns.entry(counter).or_insert(knowledge);
                self.assume_row(bound.minus(&Linear::unknown(counter)));
            }
            Assumption::Holds(Predicate::Less(sign), left, right) => {
                let gap = self.gap(left, right, sign);
                self.assume_row(gap.offset(&(-1).into()));
            }
            Assumption::Holds(Predicate::LessOrEqual(sign), left, right) => {
                let gap = self.gap(left, right, sign);
                self.assume_row(gap);
            }
            Assumption::Holds(Predicate::Equal, left, right) => {
                for (sign, low, high) in orderings(left, right) {
                    self.assume(Assumption::Holds(Predicate::LessOrEqual(sign), low, high));
                }
            }
            Assumption::Holds(Predicate::NotEqual, left, right) => {
                for (sign, low, high) in orderings(left, right) {
                    let gap = self.gap(low, high, sign);
                    if self.is_non_negative(&gap, 1) {
                        self.assume_row(gap.offset(&(-1).into()));
                    }
                }
                self.nonzero.extend(self.algebra.sub(left, right));
                self.nonzero.extend(self.algebra.sub(right, left));
            }
        }
    }

    fn assume_row(&mut self, row: Linear) {
        for (unknown, _) in &row.terms {
            if let Unknown::Reading(expr, sign) = *unknown
                && !self.constrained.contains(&(expr, sign))
            {
                self.constrained.push((expr, sign));
            }
        }
        self.tighten(&row);
        if row.terms.len() > 1 {
            self.rows.push(row);
        }
    }

    /// Narrows each unknown of a non-negative form by the ranges of the others.
    fn tighten(&mut self, row: &Linear) {
        let slack = self.range(row).high;
        for (unknown, coefficient) in &row.terms {
            let room = slack.div_floor(&coefficient.abs());
            let Some(knowledge) = self.unknowns.get_mut(unknown) else { continue };
            let Interval { low, high } = &knowledge.range;
            knowledge.narrow(&if coefficient.is_negative() {
                Interval { low: low.clone(), high: low + &room }
            } else {
                Interval { low: high - &room, high: high.clone() }
            });
        }
    }

    /// `high - low`, exactly.
    fn gap(&mut self, low: Expr, high: Expr, sign: Sign) -> Linear {
        let low = self.lift(low, sign);
        self.lift(high, sign).minus(&low)
    }

    fn proves(&mut self, predicate: Predicate, left: Expr, right: Expr) -> bool {
        match predicate {
            Predicate::Less(sign) => {
                let gap = self.gap(left, right, sign);
                self.is_non_negative(&gap.offset(&(-1).into()), STEPS)
            }
            Predicate::LessOrEqual(sign) => {
                let gap = self.gap(left, right, sign);
                self.is_non_negative(&gap, STEPS)
            }
            Predicate::Equal => [Sign::Signed, Sign::Unsigned].into_iter().any(|sign| {
                let gap = self.gap(left, right, sign);
                self.is_zero(&gap)
            }),
            Predicate::NotEqual => {
                let is_apart = self.algebra.sub(left, right).is_some_and(|difference| {
                    self.nonzero.contains(&difference)
                        || self.algebra.as_constant(difference).is_some_and(|it| !it.is_zero())
                });
                is_apart
                    || orderings(left, right)
                        .any(|(sign, low, high)| self.proves(Predicate::Less(sign), low, high))
            }
        }
    }

    fn range(&self, form: &Linear) -> Interval {
        let (mut low, mut high) = (form.constant.clone(), form.constant.clone());
        for (unknown, coefficient) in &form.terms {
            let range = &self.unknowns[unknown].range;
            let (ends, flipped) = ([&range.low, &range.high], coefficient.is_negative());
            low.add_product(coefficient, ends[usize::from(flipped)]);
            high.add_product(coefficient, ends[usize::from(!flipped)]);
        }
        Interval { low, high }
    }

    fn is_zero(&self, form: &Linear) -> bool {
        self.is_non_negative(form, STEPS) && self.is_non_negative(&form.times(&(-1).into()), STEPS)
    }

    fn is_non_negative(&self, form: &Linear, steps: u32) -> bool {
        let range = self.range(form);
        if !range.low.is_negative() {
            return true;
        }
        if steps == 0 || range.high.is_negative() {
            return false;
        }
        form.terms.iter().any(|(unknown, coefficient)| {
            let Knowledge { rows, cases, .. } = &self.unknowns[unknown];
            let eliminates = |row: &Linear| {
                // An integer is non-negative once `scale` times it exceeds `-scale`.
                form.eliminate(*unknown, row).is_some_and(|(rest, scale)| {
                    self.is_non_negative(&rest.offset(&(&scale - &Int::ONE)), steps - 1)
                })
            };
            let in_case =
                |case| self.is_non_negative(&form.in_case(*unknown, coefficient, case), steps - 1);
            rows.iter().chain(&self.rows).any(eliminates)
                || (!cases.is_empty() && cases.iter().all(in_case))
        })
    }
}

impl Knowledge {
    fn narrow(&mut self, range: &Interval) {
        self.range = self.range.meet(range).multiples(self.trailing_zeros);
    }
}

/// The four ways in which one of two expressions may be below the other.
fn orderings(left: Expr, right: Expr) -> impl Iterator<Item = (Sign, Expr, Expr)> {
    let both_ways = move |sign| [(sign, left, right), (sign, right, left)];
    [Sign::Unsigned, Sign::Signed].into_iter().flat_map(both_ways)
}
