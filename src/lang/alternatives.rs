//! Multiplies out a body's disjunctions, and moves negation in to its premises.

use super::diagnostic::Diagnostic;
use super::program::Span;
use super::syntax::{Clause, Formula, Name, Premise, Reach};

/// The most flat rules that one clause may stand for.
pub const MAX_ALTERNATIVES: usize = 1024;

#[derive(Clone, Copy)]
pub struct Signed<'s, 'a> {
    pub premise: &'s Premise<'a>,
    pub is_negated: bool,
    pub span: Span,
}

/// Each mention of a variable outside aggregates, in written order.
pub fn variables_of<'a>(premises: &[Signed<'_, 'a>]) -> Vec<Name<'a>> {
    let mut names = Vec::new();
    // `!only X` says that there is no such X, so X is its own.
    let binding =
        premises.iter().filter(|it| !(it.is_negated && matches!(it.premise, Premise::Only(..))));
    binding.for_each(|it| it.premise.variables(Reach::ThisScope, &mut names));
    names
}

/// Those of a clause's body, or none if they are too many.
pub fn alternatives_of<'s, 'a>(
    clause: &'s Clause<'a>,
    errors: &mut Vec<Diagnostic>,
) -> Vec<Vec<Signed<'s, 'a>>> {
    let found = alternatives(&clause.body);
    found.filter(|it| it.len() * clause.heads.len() <= MAX_ALTERNATIVES).unwrap_or_else(|| {
        let message = format!("this clause stands for more than {MAX_ALTERNATIVES} rules");
        let help = "give some of its disjunctions a relation of their own";
        errors.push(Diagnostic::new(clause.span, message).with_help(help));
        Vec::new()
    })
}

/// The conjunctions of which `body` is the disjunction. `None` if there are too many.
pub fn alternatives<'s, 'a>(body: &'s Formula<'a>) -> Option<Vec<Vec<Signed<'s, 'a>>>> {
    expand(body, false)
}

fn expand<'s, 'a>(formula: &'s Formula<'a>, is_negated: bool) -> Option<Vec<Vec<Signed<'s, 'a>>>> {
    match (formula, is_negated) {
        (&Formula::Premise(ref premise, span), _) => {
            Some(vec![vec![Signed { premise, is_negated, span }]])
        }
        (&Formula::Not(ref inner, span), _) => {
            let mut expanded = expand(inner, !is_negated)?;
            // Without its `!`, a premise's text would say the opposite.
            expanded.iter_mut().flatten().for_each(|signed| signed.span = span);
            Some(expanded)
        }
        (Formula::Any(parts), false) | (Formula::All(parts), true) => {
            parts.iter().try_fold(Vec::new(), |mut union, part| {
                union.extend(expand(part, is_negated)?);
                (union.len() <= MAX_ALTERNATIVES).then_some(union)
            })
        }
        (Formula::All(parts), false) | (Formula::Any(parts), true) => {
            parts.iter().try_fold(vec![Vec::new()], |mut product, part| {
                let choices = expand(part, is_negated)?;
                if let [only] = &choices[..] {
                    product.iter_mut().for_each(|start| start.extend(only));
                    return Some(product);
                }
                (product.len() * choices.len() <= MAX_ALTERNATIVES).then(|| {
                    let continued =
                        |start| choices.iter().map(move |rest| [start, &rest[..]].concat());
                    product.iter().map(Vec::as_slice).flat_map(continued).collect()
                })
            })
        }
    }
}
