//! Warns of rules that are valid but probably not what their author meant.

use std::collections::HashMap;

use super::diagnostic::{Diagnostic, closest};
use super::program::{
    Comparison, Condition, Literal, Program, Relation, Role, Span, Term, Variable,
};
use super::syntax::{Clause, ClauseKind, Reach};

/// A variable used once is usually a slip for another.
pub fn check_clause(clause: &Clause, warnings: &mut Vec<Diagnostic>) {
    let mut names = Vec::new();
    let subsuming = if let ClauseKind::SubsumedBy(atom) = &clause.kind { Some(atom) } else { None };
    let head_terms = clause.heads.iter().chain(subsuming).flat_map(|head| &head.terms);
    head_terms.for_each(|term| term.variables(Reach::AllScopes, &mut names));
    clause.body.variables(Reach::AllScopes, &mut names);
    let mut uses: HashMap<&str, usize> = HashMap::new();
    names.iter().for_each(|name| *uses.entry(name.text).or_default() += 1);
    for name in names.iter().filter(|name| uses[name.text] == 1 && !name.text.starts_with('_')) {
        let message = format!("the variable `{}` is used only once", name.text);
        let warning =
            Diagnostic::new(name.span, message).with_help("write `_` if any value will do");
        warnings.push(warning.suggesting(closest(name.text, uses.keys().copied())));
    }
}

pub fn check_program(program: &Program, warnings: &mut Vec<Diagnostic>) {
    let mut is_used = vec![false; program.relations.len()];
    let mut is_derived = is_used.clone();
    // A relation of a fact or two and no other clause only names constants.
    let mut weights: Vec<usize> =
        program.relations.iter().map(|it| 3 * usize::from(it.is_input)).collect();
    for rule in &program.rules {
        let reads_rows = rule.body.iter().any(|it| matches!(it.condition, Condition::Holds(_)));
        weights[rule.head.relation] += if reads_rows { 3 } else { 1 };
        is_derived[rule.head.relation] = true;
    }
    let is_constant: Vec<bool> = weights.iter().map(|weight| (1..=2).contains(weight)).collect();
    for rule in &program.rules {
        for used in rule.relations_used().into_iter().filter(|&used| used != rule.head.relation) {
            is_used[used] = true;
        }
        check_joins(&rule.body, &[], rule.variables.len(), &is_constant, warnings);
    }
    let demands = program.relations.iter().filter_map(|relation| relation.demand.as_ref());
    demands.for_each(|demand| is_derived[demand.relation] = true);
    for (id, relation) in
        program.relations.iter().enumerate().filter(|it| it.1.role == Role::Written)
    {
        let (name, span) = (&relation.name, relation.span);
        let is_offered = relation.in_library
            && (relation.is_input
                || super::rewrites::SCREENS.contains(&&*relation.name)
                || !relation.doc.is_empty() && !relation.is_private
                || program.is_invariant(id)
                || super::rewrites::is_edit(relation)
                || is_read_elsewhere(program, span));
        if !(is_used[id] || is_offered || relation.is_output || relation.prints_size) {
            let warning = Diagnostic::new(span, format!("the relation `{name}` is unused"));
            warnings.push(warning.with_help(format!("to see its rows, add `.output {name}`")));
        } else if !is_derived[id] && !relation.is_input && !is_offered {
            let warning = Diagnostic::new(span, format!("the relation `{name}` is always empty"));
            warnings.push(warning.with_help("it has no rule, no fact and no `.input`"));
        }
    }
}

/// Only the library's documented relations are kept from release to release.
pub fn check_use_of_library(program: &Program, warnings: &mut Vec<Diagnostic>) {
    for rule in program.rules.iter().filter(|rule| rule.span.source >= program.first_user) {
        for id in rule.relations_used().into_iter().chain([rule.head.relation]) {
            let Relation { name, doc, in_library, is_private, role, .. } = &program.relations[id];
            if *in_library && (doc.is_empty() || *is_private) && *role == Role::Written {
                let message = format!("`{name}` is internal to the library, and may change");
                let help = "`loopdl rules list` shows the relations that will not";
                warnings.push(Diagnostic::new(rule.span, message).with_help(help));
            }
        }
    }
}

/// Whether the comment above a declaration says `Read by`, which names Rust code or a rewrite.
fn is_read_elsewhere(program: &Program, declaration: Span) -> bool {
    let above = program.sources[declaration.source].text[..declaration.start].lines().rev().skip(1);
    above.take_while(|line| line.starts_with("//")).any(|line| line.contains("Read by "))
}

/// Finds an atom that nothing ties to the others, so that each of its rows meets all of theirs.
fn check_joins(
    body: &[Literal],
    given: &[Variable],
    count: usize,
    is_constant: &[bool],
    warnings: &mut Vec<Diagnostic>,
) {
    let mut is_known = vec![false; count];
    given.iter().for_each(|&variable| is_known[variable] = true);
    let mut atoms = Vec::new();
    for literal in body {
        match &literal.condition {
            Condition::Aggregate(inner) => {
                check_joins(&inner.body, &inner.group, count, is_constant, warnings)
            }
            Condition::Holds(atom) if is_constant[atom.relation] => {
                atom.terms.iter().filter_map(Term::variable).for_each(|it| is_known[it] = true);
            }
            Condition::Holds(atom) if atom.terms.iter().any(|term| term.variable().is_some()) => {
                atoms.push(literal);
            }
            _ => {}
        }
    }
    let untied = |start: &Literal| {
        let tied = tied_to(start, body, is_known.clone());
        let is_apart = |atom: &&&Literal| !atom.condition.variables().iter().any(|&it| tied[it]);
        atoms.iter().find(is_apart).map(|atom| (start.span, atom.span))
    };
    let mut failures = atoms.iter().map(|start| untied(start));
    if let Some(Some((first, apart))) = failures.next()
        && failures.all(|failure| failure.is_some())
    {
        let warning = Diagnostic::new(apart, "this atom makes a cross product");
        warnings.push(warning.with_related(first, "no variable joins it to this one"));
    }
}

/// The variables that lookups and computations reach from one atom.
fn tied_to(start: &Literal, body: &[Literal], mut tied: Vec<bool>) -> Vec<bool> {
    start.condition.variables().into_iter().for_each(|variable| tied[variable] = true);
    let mut waiting: Vec<&Condition> = body.iter().map(|literal| &literal.condition).collect();
    loop {
        let before = waiting.len();
        waiting.retain(|condition| {
            let ties = match condition {
                Condition::Holds(atom) => {
                    atom.terms.iter().filter_map(Term::variable).any(|it| tied[it])
                }
                Condition::Compare(_, Comparison::Equal, _)
                | Condition::Call { .. }
                | Condition::Aggregate(_) => condition.is_ready(|variable| tied[variable]),
                Condition::Compare(..) | Condition::Absent(_) => false,
            };
            if ties {
                condition.variables().into_iter().for_each(|variable| tied[variable] = true);
            }
            !ties
        });
        if waiting.len() == before {
            return tied;
        }
    }
}
