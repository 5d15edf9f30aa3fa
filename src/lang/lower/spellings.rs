//! A literal that meets an entity or an expression matches it by spelling.

use super::super::program::{
    Aggregate, Builtin, Comparison, Condition, Functor, Literal, Term, Variable, bound_by,
};
use super::super::types::Type;
use super::Lowering;

/// The test that a cell has a literal's spelling, or lacks it.
pub fn spelled_as(subject: Term, literal: &Term, holds: bool) -> Condition {
    let spelling = match literal {
        Term::Number(number) => Term::Text(number.to_string()),
        text => text.clone(),
    };
    Condition::Call {
        functor: Functor::Builtin(Builtin::SpelledAs),
        arguments: vec![subject, spelling],
        result: Term::Number(holds.into()),
    }
}

impl Lowering<'_, '_> {
    /// Whether a term is a literal that can only be the spelling of a value of this type.
    pub(super) fn is_spelling(&self, term: &Term, of: &Type) -> bool {
        match term {
            Term::Text(_) => self.declarations.types.is_spelled(of),
            Term::Number(_) => self.declarations.types.has_numerals(of),
            Term::Variable(_) | Term::Wildcard => false,
        }
    }

    /// Makes `Step = "1"` a test of spelling, unless it is what binds `Step`.
    pub(super) fn compare_spellings(
        &self,
        body: &mut [Literal],
        given: &[Variable],
        types: &[Type],
    ) {
        for place in 0..body.len() {
            let (variable, literal, holds) = match &mut body[place].condition {
                Condition::Aggregate(Aggregate { body, group, .. }) => {
                    self.compare_spellings(body, group, types);
                    continue;
                }
                Condition::Compare(
                    left,
                    how @ (Comparison::Equal | Comparison::NotEqual),
                    right,
                ) => match (&*left, &*right) {
                    (&Term::Variable(variable), literal) | (literal, &Term::Variable(variable))
                        if self.is_spelling(literal, &types[variable]) =>
                    {
                        (variable, literal.clone(), *how == Comparison::Equal)
                    }
                    _ => continue,
                },
                _ => continue,
            };
            let test = spelled_as(Term::Variable(variable), &literal, holds);
            let written = std::mem::replace(&mut body[place].condition, test);
            let is_bound = bound_by(body, given, self.variables.len())[variable];
            if !is_bound && matches!(literal, Term::Text(_)) {
                body[place].condition = written;
            }
        }
    }
}
