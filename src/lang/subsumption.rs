//! Subsumption, without ever taking a row away.
//!
//! A relation's clauses derive its *candidates*, its `<=` clauses say which of those are
//! *subsumed*, and the relation itself is the rest. Its own recursion cannot wait for that, so it
//! reads the *admitted* candidates: those that nothing had subsumed a round after they appeared.
//! That is what ends a search for shortest paths on a graph with cycles.

use std::collections::BTreeMap;

use super::declarations::Declarations;
use super::diagnostic::Diagnostic;
use super::names::ScopeId;
use super::program::{Atom, Condition, Literal, Program, Relation, RelationId, Role, Rule, Term};
use super::syntax::Name;

/// For each relation with a `<=` clause, that of its subsumed rows.
#[derive(Default)]
pub struct Subsumptions(BTreeMap<RelationId, RelationId>);

impl Subsumptions {
    pub fn subsumed_of(
        &mut self,
        name: Name,
        scope: ScopeId,
        declarations: &mut Declarations,
        program: &mut Program,
        errors: &mut Vec<Diagnostic>,
    ) -> Option<RelationId> {
        let id = declarations.find_relation(name, scope, errors)?;
        let relation = &program.relations[id];
        if relation.in_library && relation.is_input || relation.demand.is_some() {
            let message = "neither a fact of the library nor a relation on demand can be subsumed";
            errors.push(Diagnostic::new(name.span, message));
            return None;
        }
        let subsumed =
            Relation { name: format!("{} (subsumed)", relation.name), ..relation.made_like() };
        let types = declarations.column_types[id].clone();
        Some(*self.0.entry(id).or_insert_with(|| declarations.push(subsumed, types, program)))
    }

    /// Splits each such relation. The program must have its strata.
    pub fn separate(self, program: &mut Program) {
        let mut stratum_of = vec![0; program.relations.len()];
        for (stratum, relations) in program.strata.iter().enumerate() {
            relations.iter().for_each(|&relation| stratum_of[relation] = stratum);
        }
        self.0
            .iter()
            .for_each(|(&relation, &subsumed)| stratum_of[subsumed] = stratum_of[relation]);
        let mut rules = std::mem::take(&mut program.rules);
        let split = |(&relation, &subsumed)| (relation, Parts::add(program, relation, subsumed));
        let parts: BTreeMap<RelationId, Parts> = self.0.iter().map(split).collect();
        for rule in &mut rules {
            let head = rule.head.relation;
            rule.redirect(|used| match parts.get(&used) {
                Some(parts) if self.0[&used] == head => parts.candidates,
                Some(parts) if stratum_of[used] == stratum_of[head] => parts.admitted,
                _ => used,
            });
            rule.head.relation = parts.get(&head).map_or(head, |parts| parts.candidates);
        }
        program.rules.splice(..0, rules);
    }
}

struct Parts {
    candidates: RelationId,
    admitted: RelationId,
}

impl Parts {
    fn add(program: &mut Program, relation: RelationId, subsumed: RelationId) -> Self {
        let whole = &mut program.relations[relation];
        let (is_input, input_file) =
            (std::mem::take(&mut whole.is_input), whole.input_file.clone());
        let (made, span) = (whole.made_like(), whole.span);
        let variables: Vec<String> =
            made.columns.iter().map(|column| column.name.clone()).collect();
        let [candidates, delayed, admitted] =
            [0, 1, 2].map(|place| program.relations.len() + place);
        program.relations.extend([
            Relation { is_input, input_file, ..made.clone() },
            made.clone(),
            Relation { role: Role::Admitted, ..made },
        ]);
        let atom =
            |relation| Atom { relation, terms: (0..variables.len()).map(Term::Variable).collect() };
        for (head, source) in [(relation, candidates), (delayed, candidates), (admitted, delayed)] {
            let filter = (head != delayed).then(|| Condition::Absent(atom(subsumed)));
            let conditions = [Condition::Holds(atom(source))].into_iter().chain(filter);
            let body = conditions.map(|condition| Literal { condition, span }).collect();
            program.rules.push(Rule {
                head: atom(head),
                body,
                variables: variables.clone(),
                span,
                asks_for: None,
            });
        }
        Self { candidates, admitted }
    }
}
