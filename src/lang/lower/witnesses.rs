//! A witness says where a minimum or maximum lies: `Block` in
//!
//! ```text
//! deepest(Block) :- Most = max Depth : { depth(Block, Depth) }.
//! ```
//!
//! The aggregate gets a variable of its own instead, and a copy of its body finds the witness.

use super::super::program::{
    Aggregate, Comparison, Condition, Fold, Literal, Term, Variable, bound_by,
};
use super::super::types::Type;
use super::Lowering;

impl Lowering<'_, '_> {
    /// Where several aggregates could have witnesses, none does, and they are reported as unbound.
    pub(super) fn bind_witnesses(&mut self, body: &mut Vec<Literal>, types: &mut Vec<Type>) {
        let bound = bound_by(body, &[], self.variables.len());
        let candidates =
            body.iter().enumerate().filter_map(|(place, literal)| match &literal.condition {
                Condition::Aggregate(aggregate) => {
                    Some((place, aggregate.clone(), given(aggregate, &bound)?))
                }
                _ => None,
            });
        let Ok([(place, original, given)]) = <[_; 1]>::try_from(candidates.collect::<Vec<_>>())
        else {
            return;
        };
        let mut renamed = Aggregate { group: given, ..original.clone() };
        let mut copies: Vec<Option<Variable>> = vec![None; self.variables.len()];
        renamed.group.iter().for_each(|&shared| copies[shared] = Some(shared));
        rename_inside(&mut renamed.value, &mut renamed.body, &mut |variable| {
            *copies[variable].get_or_insert_with(|| {
                self.variables.push(self.variables[variable]);
                types.push(types[variable].clone());
                self.variables.len() - 1
            })
        });
        let span = body[place].span;
        body[place].condition = Condition::Aggregate(renamed);
        body.extend(original.body);
        let condition = Condition::Compare(original.value, Comparison::Equal, original.result);
        body.push(Literal { condition, span });
    }
}

/// The shared variables that are bound outside, if the others are witnesses.
fn given(aggregate: &Aggregate, bound: &[bool]) -> Option<Vec<Variable>> {
    let (given, witnesses): (Vec<_>, Vec<_>) = aggregate.group.iter().partition(|&&it| bound[it]);
    if witnesses.is_empty() || !matches!(aggregate.fold, Fold::Min | Fold::Max) {
        return None;
    }
    let bound_inside = bound_by(&aggregate.body, &given, bound.len());
    witnesses.iter().all(|&witness| bound_inside[witness]).then_some(given)
}

fn rename_inside(
    value: &mut Term,
    body: &mut [Literal],
    rename: &mut dyn FnMut(Variable) -> Variable,
) {
    let mut terms = vec![value];
    for literal in body {
        match &mut literal.condition {
            Condition::Holds(atom) | Condition::Absent(atom) => terms.extend(&mut atom.terms),
            Condition::Compare(left, _, right) => terms.extend([left, right]),
            Condition::Call { arguments, result, .. } => {
                terms.extend(arguments.iter_mut().chain([result]))
            }
            Condition::Aggregate(Aggregate { value, body, group, result, .. }) => {
                group.iter_mut().for_each(|variable| *variable = rename(*variable));
                rename_inside(value, body, rename);
                terms.push(result);
            }
        }
    }
    for term in terms {
        if let Term::Variable(variable) = term {
            *variable = rename(*variable);
        }
    }
}
