//! `private head(...) :- body.` declares its head, whose columns take the types that this one
//! clause gives them.

use super::alternatives::alternatives_of;
use super::components::Placed;
use super::declarations::Declarations;
use super::diagnostic::Diagnostic;
use super::lower::{Context, Head, lower};
use super::names::ScopeId;
use super::program::{Program, RelationId};
use super::strata::components;
use super::syntax::{Atom, Clause, ClauseKind};
use super::types::Type;

struct Declaring<'s, 'a> {
    relation: RelationId,
    clause: &'s Clause<'a>,
    head: &'s Atom<'a>,
    instance: ScopeId,
}

pub fn declare<'a>(
    parts: &[Placed<'_, 'a>],
    declarations: &mut Declarations<'a>,
    program: &mut Program,
    errors: &mut Vec<Diagnostic>,
) {
    let (first, mut all) = (program.relations.len(), Vec::new());
    for &Placed { items, scope: instance, .. } in parts {
        for clause in items.clauses.iter().filter(|it| matches!(it.kind, ClauseKind::Private)) {
            for (place, head) in clause.heads.iter().enumerate() {
                if clause.heads[..place].iter().all(|earlier| earlier.name.text != head.name.text) {
                    let relation = declarations.add_private(head, instance, program, errors);
                    all.extend(relation.map(|relation| Declaring {
                        relation,
                        clause,
                        head,
                        instance,
                    }));
                }
            }
        }
    }
    // Most clauses read only what is declared above them, and are done in the first pass.
    let mut waits_for: Vec<Vec<usize>> = Vec::new();
    for (place, declaring) in all.iter().enumerate() {
        let used = declaring.infer(declarations, program).into_iter();
        let is_open = |&other: &usize| waits_for.get(other).is_none_or(|it| !it.is_empty());
        let open =
            used.filter_map(|id| id.checked_sub(first)).filter(|&it| it != place).filter(is_open);
        waits_for.push(open.collect());
    }
    for component in components(&waits_for) {
        let open = component.iter().filter(|&&place| !waits_for[place].is_empty());
        // In a cycle, the second lap sees what the first found.
        let laps = open.clone().chain(open.filter(|_| component.len() > 1));
        laps.for_each(|&place| drop(all[place].infer(declarations, program)));
    }
}

impl<'a> Declaring<'_, 'a> {
    /// Gives the columns their types as far as they are known, and lists the relations used. A
    /// column that stays unknown fits everything.
    fn infer(&self, declarations: &mut Declarations<'a>, program: &mut Program) -> Vec<RelationId> {
        let Self { relation, clause, head, instance } = *self;
        // They are reported when the clause is lowered for good.
        let errors = &mut Vec::new();
        declarations.column_types[relation].fill(Type::default());
        let (mut found, mut used) = (vec![Vec::new(); head.terms.len()], Vec::new());
        for premises in alternatives_of(clause, errors) {
            let context = Context { declarations, program, instance };
            if let Some(lowered) =
                lower(context, Head::Declaring(head), &premises, clause.span, errors)
            {
                let known = found.iter_mut().zip(lowered.types).filter(|(_, it)| !it.is_unknown());
                known.for_each(|(all, one)| all.push(one));
                used.extend(lowered.rule.relations_used());
            }
        }
        for (place, types) in found.iter().enumerate() {
            // Where alternatives clash, the first one's type makes the others an error.
            let of = declarations.types.union(types).unwrap_or_else(|| types[0].clone());
            let column = &mut program.relations[relation].columns[place];
            *column = declarations.column(&column.name, &of);
            declarations.column_types[relation][place] = of;
        }
        used
    }
}
