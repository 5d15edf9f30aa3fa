//! `none`, `forall`, `only` and the `else` of an `if`. All become "there is no match", which an
//! engine knows as `0 = count`.

use super::super::alternatives::{MAX_ALTERNATIVES, Signed, alternatives};
use super::super::diagnostic::Diagnostic;
use super::super::program::{
    Aggregate, Comparison, Condition, Fold, Literal, MAX_LITERALS, Span, Term, Variable,
};
use super::super::syntax::{Formula, Name, Reach};
use super::Lowering;
use super::typing::Constraint;

impl<'a> Lowering<'_, 'a> {
    /// No match of `premise` lacks one of `conclusion`. With no conclusion, there is no match.
    pub(super) fn for_all(
        &mut self,
        premise: &Formula<'a>,
        conclusion: Option<(&Formula<'a>, Span)>,
        span: Span,
    ) {
        let Some(alternatives) = alternatives(premise) else {
            let message = format!("this has more than {MAX_ALTERNATIVES} alternatives");
            return self.give_up(Diagnostic::new(span, message));
        };
        for premises in alternatives {
            if self.literal_count > MAX_LITERALS {
                return;
            }
            self.refute(span, |inside| {
                inside.conjunction(Vec::new(), &premises);
                if let Some((conclusion, place)) = conclusion {
                    let around = inside.mentions.len();
                    premise.variables(Reach::ThisScope, &mut inside.mentions);
                    inside.for_all(conclusion, None, place);
                    inside.mentions.truncate(around);
                }
            });
        }
    }

    /// The formula has a match, and none that gives one of the variables another value.
    pub(super) fn only(&mut self, names: &[Name<'a>], formula: &Formula<'a>, span: Span) {
        let Some(premises) = self.sole_alternative(formula, "the body of `only`", span) else {
            return;
        };
        let mut inside = Vec::new();
        formula.variables(Reach::ThisScope, &mut inside);
        if let Some(name) = names.iter().find(|name| inside.iter().all(|it| it.text != name.text)) {
            return self.give_up(Diagnostic::new(
                name.span,
                format!("`{}` is not in the body of `only`", name.text),
            ));
        }
        let outer_scope = self.scope.len();
        self.conjunction(Vec::new(), &premises);
        self.scope.truncate(outer_scope);
        for (place, &name) in names.iter().enumerate() {
            let value = Term::Variable(self.named(name));
            self.refute(span, |inside| {
                let others: Vec<Variable> = names.iter().map(|&it| inside.introduce(it)).collect();
                inside.conjunction(Vec::new(), &premises);
                inside.emit(
                    Condition::Compare(Term::Variable(others[place]), Comparison::NotEqual, value),
                    span,
                );
            });
        }
    }

    /// The condition of the `if` at `whole` has no match.
    pub(super) fn otherwise(&mut self, condition: &Formula<'a>, whole: Span, span: Span) {
        let mut tested = Vec::new();
        condition.variables(Reach::ThisScope, &mut tested);
        let is_outside = |name: &Name| !(whole.start..whole.end).contains(&name.span.start);
        let is_given = |text| self.mentions.iter().any(|it| it.text == text && is_outside(it));
        // Such a variable would be shared with the condition, and so ask less than it seems to.
        let is_in_scope = |text| self.scope.iter().any(|&it| self.variables[it].text == text);
        if let Some(own) = tested.iter().find(|it| is_in_scope(it.text) && !is_given(it.text)) {
            let message = format!("`{}` has no value where this condition fails", own.text);
            let help =
                "give the condition a variable of its own, and assign it in the first branch";
            return self.give_up(Diagnostic::new(own.span, message).with_help(help));
        }
        self.for_all(condition, None, span);
    }

    pub(super) fn sole_alternative<'s>(
        &mut self,
        formula: &'s Formula<'a>,
        what: &str,
        span: Span,
    ) -> Option<Vec<Signed<'s, 'a>>> {
        let sole = alternatives(formula).and_then(|it| <[_; 1]>::try_from(it).ok());
        if sole.is_none() {
            let error = Diagnostic::new(span, format!("{what} cannot be a disjunction"));
            self.give_up(error.with_help("give the alternatives a relation of their own"));
        }
        sole.map(|[premises]| premises)
    }

    /// Emits that the literals which `lower` emits, in a scope of their own, have no match.
    pub(super) fn refute(&mut self, span: Span, lower: impl FnOnce(&mut Self)) {
        let (outer_scope, outer_count) = (self.scope.len(), self.variables.len());
        let (start, first_constraint) = (self.body.len(), self.constraints.len());
        lower(self);
        self.scope.truncate(outer_scope);
        // What must not hold says nothing of the types outside.
        for (constraint, _) in &mut self.constraints[first_constraint..] {
            if let Constraint::Is(term, wanted) = constraint
                && term.variable().is_some_and(|variable| variable < outer_count)
            {
                *constraint = Constraint::MayBe(term.clone(), wanted.clone());
            }
        }
        let body = self.body.split_off(start);
        let condition = opposite(&body, outer_count).inspect(|_| self.literal_count -= 1);
        self.emit(condition.unwrap_or_else(|| no_match(body, outer_count)), span);
    }
}

/// That a body has no match. Its own variables are those from `outer_count` on.
pub fn no_match(body: Vec<Literal>, outer_count: usize) -> Condition {
    let (value, result) = (Term::Number(1), Term::Number(0));
    let group = shared_variables(&body, &value, outer_count);
    Condition::Aggregate(Aggregate { fold: Fold::Count, value, body, group, result })
}

/// The same as one plain literal, where there is one.
fn opposite(body: &[Literal], outer_count: usize) -> Option<Condition> {
    let [Literal { condition, .. }] = body else { return None };
    let mut own = condition.variables();
    own.retain(|&variable| variable >= outer_count);
    match condition {
        Condition::Holds(atom) if (1..own.len()).all(|at| !own[..at].contains(&own[at])) => {
            let mut atom = atom.clone();
            let terms = atom.terms.iter_mut();
            terms
                .filter(|it| it.variable().is_some_and(|it| own.contains(&it)))
                .for_each(|it| *it = Term::Wildcard);
            Some(Condition::Absent(atom))
        }
        Condition::Compare(left, comparison, right) if own.is_empty() => {
            Some(Condition::Compare(left.clone(), comparison.negated(), right.clone()))
        }
        _ => None,
    }
}

/// The variables of an aggregate that the rule had before it.
pub fn shared_variables(body: &[Literal], value: &Term, outer_count: usize) -> Vec<Variable> {
    let mut group: Vec<_> = value.variable().into_iter().collect();
    body.iter().for_each(|literal| group.extend(literal.condition.variables()));
    group.retain(|&variable| variable < outer_count);
    group.sort_unstable();
    group.dedup();
    group
}
