//! Checks that some order of a rule's body gives every variable a value.

use super::super::diagnostic::{Diagnostic, closest};
use super::super::program::{Atom, Comparison, Condition, Literal, Term, Variable, bound_by};
use super::Lowering;

impl Lowering<'_, '_> {
    pub(super) fn check_grounding(&mut self, head: &Atom, body: &[Literal]) {
        self.check_scope(&head.terms, body, &[]);
    }

    fn check_scope(&mut self, results: &[Term], body: &[Literal], given: &[Variable]) {
        let bound = bound_by(body, given, self.variables.len());
        let mut unbound: Vec<Variable> = results.iter().filter_map(Term::variable).collect();
        let mut computed = Vec::new();
        for Literal { condition, .. } in body {
            unbound.extend(condition.variables());
            match condition {
                Condition::Aggregate(aggregate) => {
                    let value = std::slice::from_ref(&aggregate.value);
                    self.check_scope(value, &aggregate.body, &aggregate.group);
                    computed.extend(aggregate.result.variable());
                }
                Condition::Call { result, .. } => computed.extend(result.variable()),
                Condition::Compare(left, Comparison::Equal, _) => computed.extend(left.variable()),
                _ => {}
            }
        }
        unbound.retain(|&variable| !bound[variable] && !self.variables[variable].text.is_empty());
        // What is computed from an unbound variable is not the fault.
        if unbound.iter().any(|variable| !computed.contains(variable)) {
            unbound.retain(|variable| !computed.contains(variable));
        }
        for variable in unbound {
            let error = self.describe_unbound(variable, body, &bound);
            self.errors.push(error);
        }
    }

    fn describe_unbound(&self, variable: Variable, body: &[Literal], bound: &[bool]) -> Diagnostic {
        let name = self.variables[variable];
        let witnessed = body.iter().find(|literal| match &literal.condition {
            Condition::Aggregate(aggregate) => {
                let given: Vec<_> =
                    aggregate.group.iter().copied().filter(|&it| bound[it]).collect();
                !aggregate.is_negation() && bound_by(&aggregate.body, &given, bound.len())[variable]
            }
            _ => false,
        });
        if let Some(aggregate) = witnessed {
            let message = format!("the variable `{}` is unbound outside the aggregate", name.text);
            return Diagnostic::new(name.span, message)
                .with_related(aggregate.span, "only this aggregate binds it")
                .with_help("bind it with an atom outside; only one `min` or `max` of a rule may have witnesses");
        }
        let others = (0..bound.len()).filter(|&it| bound[it]).map(|it| self.variables[it].text);
        Diagnostic::new(name.span, format!("the variable `{}` is unbound", name.text))
            .with_help("only an atom that is not negated, or `=`, gives a variable its value")
            .suggesting(closest(name.text, others))
    }
}
