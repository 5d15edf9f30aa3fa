//! An `eqrel` relation, as the rules that make it an equivalence.

use super::components::Placed;
use super::declarations::Declarations;
use super::diagnostic::Diagnostic;
use super::program::{Atom, Condition, Literal, Program, Rule, Term};

/// Each head and its premises, as pairs of variables. These two make it reflexive too.
const RULES: [([usize; 2], &[[usize; 2]]); 2] = [([1, 0], &[[0, 1]]), ([0, 2], &[[0, 1], [1, 2]])];

pub fn add_rules(
    part: &Placed,
    declarations: &Declarations,
    program: &mut Program,
    errors: &mut Vec<Diagnostic>,
) {
    for declared in part.items.relations.iter().filter(|it| it.qualifiers.is_equivalence) {
        let Some(relation) = declarations.find_relation(declared.name, part.scope, errors) else {
            continue;
        };
        let span = declared.name.span;
        if !matches!(&declarations.column_types[relation][..], [left, right] if left == right) {
            errors.push(Diagnostic::new(span, "an `eqrel` relation has two columns of one type"));
            continue;
        }
        let atom = |pair: [usize; 2]| Atom { relation, terms: pair.map(Term::Variable).into() };
        let premise = |&pair| Literal { condition: Condition::Holds(atom(pair)), span };
        program.rules.extend(RULES.map(|(head, premises)| Rule {
            head: atom(head),
            body: premises.iter().map(premise).collect(),
            variables: ["A", "B", "C"].map(String::from).into(),
            span,
            asks_for: None,
        }));
    }
}
