//! Puts the body of an `inline` relation in place of each use, so that it is never stored.
//!
//! That changes no answer, so it is done only where it is simple, and proofs do without it.

use super::lower::no_match;
use super::program::{Atom, Condition, Literal, Program, Rule, Term};

const MOST_ATOMS: usize = 4;

/// The program's rules, in their order.
pub fn inlined_rules(program: &Program) -> Vec<Rule> {
    let mut rules_of = vec![Vec::new(); program.relations.len()];
    program.rules.iter().for_each(|rule| rules_of[rule.head.relation].push(rule));
    let mut definitions = vec![None; program.relations.len()];
    for stratum in &program.strata {
        if let &[id] = &stratum[..]
            && let [rule] = rules_of[id][..]
            && program.relations[id].is_inline
            && !program.relations[id].is_input
        {
            definitions[id] = Some(rule).filter(|rule| is_plain_join(rule));
        }
    }
    let mut rules = program.rules.clone();
    rules.iter_mut().for_each(|rule| expand(&mut rule.body, &mut rule.variables, &definitions));
    rules
}

/// Whether a rule only joins a few other relations, and its head has distinct variables.
fn is_plain_join(Rule { head, body, .. }: &Rule) -> bool {
    let is_new_variable =
        |(at, term): (usize, &Term)| term.variable().is_some() && !head.terms[..at].contains(term);
    let is_other_atom = |it: &Literal| matches!(&it.condition, Condition::Holds(atom) if atom.relation != head.relation);
    body.len() <= MOST_ATOMS
        && body.iter().all(is_other_atom)
        && head.terms.iter().enumerate().all(is_new_variable)
}

fn expand(body: &mut Vec<Literal>, variables: &mut Vec<String>, definitions: &[Option<&Rule>]) {
    for mut literal in std::mem::take(body) {
        let definition = literal.condition.atom().and_then(|atom| definitions[atom.relation]);
        let (outer_count, span) = (variables.len(), literal.span);
        match (&mut literal.condition, definition) {
            (Condition::Holds(atom), Some(definition)) => {
                body.extend(instance(definition, atom, variables));
                continue;
            }
            (Condition::Absent(atom), Some(definition)) => {
                literal = Literal {
                    condition: no_match(instance(definition, atom, variables), outer_count),
                    span,
                };
            }
            // A count would see the matches of the body, and not the relation's rows.
            (Condition::Aggregate(aggregate), _) if !aggregate.counts_matches() => {
                expand(&mut aggregate.body, variables, definitions);
            }
            _ => {}
        }
        body.push(literal);
    }
}

/// The definition's body with the terms of a use, and with new variables for the rest.
fn instance(definition: &Rule, used: &Atom, variables: &mut Vec<String>) -> Vec<Literal> {
    let mentions: Vec<_> = definition.body.iter().flat_map(|it| it.condition.variables()).collect();
    let stand_in = |own| {
        let column = definition.head.terms.iter().position(|term| term.variable() == Some(own));
        match column.map_or(&Term::Wildcard, |column| &used.terms[column]) {
            Term::Wildcard if mentions.iter().filter(|&&it| it == own).count() > 1 => {
                variables.push(String::new());
                Term::Variable(variables.len() - 1)
            }
            term => term.clone(),
        }
    };
    let stand_ins: Vec<Term> = (0..definition.variables.len()).map(stand_in).collect();
    let mut body = definition.body.clone();
    for literal in &mut body {
        let Condition::Holds(atom) = &mut literal.condition else { continue };
        for term in &mut atom.terms {
            *term = term.variable().map_or_else(|| term.clone(), |own| stand_ins[own].clone());
        }
    }
    body
}
