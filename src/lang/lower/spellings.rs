//! A literal that meets an entity or an expression matches it by spelling.

use super::super::program::{
    Aggregate, Builtin, Comparison, Condition, Functor, Literal, Term, Variable, bound_by,
};
use super::super::types::Type;
use super::Lowering;
use super::quantifiers::no_match;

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
            if let Condition::Aggregate(Aggregate { body, group, .. }) = &mut body[place].condition
            {
                self.compare_spellings(body, group, types);
            }
            let Some((variable, test, can_bind)) = self.spelling_test(&body[place], types) else {
                continue;
            };
            let written = std::mem::replace(&mut body[place].condition, test);
            if can_bind && !bound_by(body, given, self.variables.len())[variable] {
                body[place].condition = written;
            }
        }
    }

    /// The variable that a literal compares with spellings, the test to make instead, and whether
    /// the spellings are texts, which can name a value.
    fn spelling_test(
        &self,
        &Literal { ref condition, span }: &Literal,
        types: &[Type],
    ) -> Option<(Variable, Condition, bool)> {
        let is_text = |term: &Term| matches!(term, Term::Text(_));
        match condition {
            Condition::Compare(left, how @ (Comparison::Equal | Comparison::NotEqual), right) => {
                let (subject, literal) =
                    if left.variable().is_some() { (left, right) } else { (right, left) };
                let variable =
                    subject.variable().filter(|&it| self.is_spelling(literal, &types[it]))?;
                Some((
                    variable,
                    spelled_as(subject.clone(), literal, *how == Comparison::Equal),
                    is_text(literal),
                ))
            }
            Condition::Call { functor: Functor::Builtin(Builtin::OneOf), arguments, result } => {
                let variable = result.variable()?;
                let is_spelling = |member| self.is_spelling(member, &types[variable]);
                let differs = |member| match is_spelling(member) {
                    true => spelled_as(result.clone(), member, false),
                    false => {
                        Condition::Compare(result.clone(), Comparison::NotEqual, member.clone())
                    }
                };
                let body =
                    arguments.iter().map(|it| Literal { condition: differs(it), span }).collect();
                let test = no_match(body, self.variables.len());
                arguments
                    .iter()
                    .any(is_spelling)
                    .then(|| (variable, test, arguments.iter().all(is_text)))
            }
            _ => None,
        }
    }
}
