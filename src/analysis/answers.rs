//! What functors gave most recently. They are pure, and over half of all calls repeat an earlier one.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::facts::Cell;

const SLOTS: usize = 1 << 11;
const MOST_ARGUMENTS: usize = 4;

/// A functor and its arguments, padded. It always has as many, so padding confuses no two.
type Question = (u32, [Cell; MOST_ARGUMENTS]);

/// A question has one slot, which it takes from any other.
pub struct Answers(Box<[(Question, Option<Cell>); SLOTS]>);

impl Default for Answers {
    fn default() -> Self {
        Self(Box::new([((u32::MAX, Default::default()), None); SLOTS]))
    }
}

impl Answers {
    #[inline]
    pub fn get_or_call(
        &mut self,
        functor: usize,
        arguments: &[Cell],
        call: impl FnOnce() -> Option<Cell>,
    ) -> Option<Cell> {
        if arguments.len() > MOST_ARGUMENTS {
            return call();
        }
        let padded = std::array::from_fn(|at| arguments.get(at).copied().unwrap_or_default());
        let question = (functor as u32, padded);
        let [a, b, c, d] = padded.map(|it: Cell| u64::from(it.bits()));
        let hash = FxBuildHasher.hash_one((functor, a << 32 | b, c << 32 | d));
        let slot = &mut self.0[hash as usize % SLOTS];
        if slot.0 != question {
            *slot = (question, call());
        }
        slot.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_never_gets_the_answer_to_another() {
        let (mut answers, mut random) = (Answers::default(), fastrand::Rng::with_seed(0));
        let (asked, mut called) = (50_000, 0);
        for _ in 0..asked {
            let functor = random.usize(..14);
            let digits = Vec::from_iter((0..functor / 2).map(|_| random.usize(..8)));
            let number = digits.iter().fold(functor, |number, digit| 15 * number + digit);
            let right = (number % 5 > 0).then(|| Cell::entity(number));
            let arguments = Vec::from_iter(digits.into_iter().map(Cell::entity));
            let call = || {
                called += 1;
                right
            };
            assert_eq!(answers.get_or_call(functor, &arguments, call), right);
        }
        assert!(called < asked * 2 / 3, "{called} of {asked} were not remembered");
    }
}
