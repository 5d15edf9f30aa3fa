//! Makes `count` and `sum` see the matches that Soufflé sees.
//!
//! Over one atom, Soufflé folds rows. Over a join, it folds the distinct values of the named
//! variables, so there `_` tells no matches apart. Engines always fold rows, so in a join an
//! atom with `_` is replaced by a projection: a relation of just its other columns.

use super::program::{Atom, Condition, Literal, Program, Relation, Rule, Span, Term};

pub fn add_projections(program: &mut Program) {
    // Meanwhile the program has only the projections' rules.
    let mut rules = std::mem::take(&mut program.rules);
    for rule in &mut rules {
        project_in(&mut rule.body, program);
    }
    program.rules.splice(..0, rules);
}

fn project_in(body: &mut [Literal], program: &mut Program) {
    for literal in body {
        let Condition::Aggregate(aggregate) = &mut literal.condition else { continue };
        project_in(&mut aggregate.body, program);
        if !aggregate.counts_matches() || !is_join(&aggregate.body) {
            continue;
        }
        for Literal { condition, span } in &mut aggregate.body {
            if let Condition::Holds(atom) = condition
                && atom.terms.contains(&Term::Wildcard)
            {
                *atom = projection(atom, *span, program);
            }
        }
    }
}

/// To Soufflé, an inner aggregate and a variable repeated in an atom make a join too.
fn is_join(body: &[Literal]) -> bool {
    let mut atoms =
        body.iter().map(|it| &it.condition).filter(|it| matches!(it, Condition::Holds(_)));
    let variables = atoms.next().map(Condition::variables).unwrap_or_default();
    atoms.next().is_some()
        || (1..variables.len()).any(|place| variables[..place].contains(&variables[place]))
        || body.iter().any(|literal| matches!(literal.condition, Condition::Aggregate(_)))
}

/// The atom that reads the projection, which is added to the program at its first use.
fn projection(atom: &Atom, span: Span, program: &mut Program) -> Atom {
    let source = &program.relations[atom.relation];
    let kept: Vec<usize> =
        (0..atom.terms.len()).filter(|&it| atom.terms[it] != Term::Wildcard).collect();
    let terms = kept.iter().map(|&place| atom.terms[place].clone()).collect();
    let head_terms: Vec<Term> = kept.iter().copied().map(Term::Variable).collect();
    let is_same =
        |rule: &&Rule| rule.head.terms == head_terms && rule.relations_used() == [atom.relation];
    if let Some(earlier) = program.rules.iter().find(is_same) {
        return Atom { relation: earlier.head.relation, terms };
    }
    let columns = kept.iter().map(|&place| source.columns[place].clone()).collect();
    let variables = source.columns.iter().map(|column| column.name.clone()).collect();
    let projected = Relation {
        name: format!("{} (projected)", source.name),
        columns,
        span,
        ..source.made_like()
    };
    let relation = program.relations.len();
    program.relations.push(projected);
    let whole = Atom { terms: (0..atom.terms.len()).map(Term::Variable).collect(), ..*atom };
    let body = vec![Literal { condition: Condition::Holds(whole), span }];
    program.rules.push(Rule {
        head: Atom { relation, terms: head_terms },
        body,
        variables,
        span,
        asks_for: None,
    });
    Atom { relation, terms }
}
