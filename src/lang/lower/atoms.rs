//! Atoms, in heads and in bodies.

use super::super::declarations::column_named;
use super::super::diagnostic::{Diagnostic, counted};
use super::super::program::{Atom, Comparison, Condition, Demand, RelationId, Role, Span, Term};
use super::super::syntax::{self, Form, Name, Reach};
use super::spellings::spelled_as;
use super::typing::Constraint;
use super::{Head, Lowering};

/// What an atom has for each column of its relation.
type Columns<'s, 'a> = Vec<Option<&'s syntax::Term<'a>>>;

impl<'l, 'a> Lowering<'l, 'a> {
    fn resolve<'s>(&mut self, atom: &'s syntax::Atom<'a>) -> Option<(RelationId, Columns<'s, 'a>)> {
        let id = self.declarations.find_relation(atom.name, self.instance, self.errors);
        let resolved = id.and_then(|id| Some((id, self.columns(id, atom)?)));
        self.is_incomplete |= resolved.is_none();
        resolved
    }

    fn columns<'s>(
        &mut self,
        id: RelationId,
        atom: &'s syntax::Atom<'a>,
    ) -> Option<Columns<'s, 'a>> {
        let relation = &self.program.relations[id];
        let (arity, count) = (relation.columns.len(), atom.terms.len());
        let first_label = atom.labels.iter().position(Option::is_some);
        if count > arity || count < arity && !atom.is_open && first_label.is_none() {
            let message =
                format!("`{}` has {}, not {count}", relation.name, counted(arity, "column"));
            let help = format!("it is declared as {}", relation.signature());
            self.errors.push(Diagnostic::new(atom.span, message).with_help(help));
            return None;
        }
        let mut columns = vec![None; arity];
        for (place, (label, term)) in atom.labels.iter().zip(&atom.terms).enumerate() {
            let column =
                label.map_or(Some(place), |label| column_named(relation, label, self.errors))?;
            let fault = match label {
                None if first_label.is_some_and(|first| first < place) => {
                    "after a column by name, the others need theirs too".into()
                }
                _ if columns[column].replace(term).is_some() => {
                    format!("the column `{}` is given twice", relation.columns[column].name)
                }
                _ => continue,
            };
            self.errors.push(Diagnostic::new(term.span, fault));
            return None;
        }
        Some(columns)
    }

    /// The demand that every clause of a relation `on demand` starts from.
    fn own_demand(&self, relation: RelationId) -> Option<&'l Demand> {
        let demand = self.program.relations[relation].demand.as_ref();
        demand.filter(|demand| self.program.relations[demand.relation].role == Role::Made)
    }

    /// The variables to which a head gives their values.
    pub(super) fn given_by(&mut self, head: Head<'_, 'a>) -> Vec<Name<'a>> {
        let Head::Atom(atom) = head else {
            return if matches!(head, Head::Subsumed(..)) { head.variables() } else { Vec::new() };
        };
        // Its faults are reported when it is lowered.
        let (error_count, mut names) = (self.errors.len(), Vec::new());
        if let Some((relation, columns)) = self.resolve(atom) {
            let key = self.own_demand(relation).into_iter().flat_map(|demand| &demand.key);
            key.filter_map(|&it| columns[it])
                .for_each(|it| it.variables(Reach::ThisScope, &mut names));
        }
        self.errors.truncate(error_count);
        names
    }

    pub(super) fn head(&mut self, atom: &syntax::Atom<'a>) -> Option<Atom> {
        let (relation, columns) = self.resolve(atom)?;
        let demand = self.own_demand(relation);
        let mut terms = Vec::new();
        for (place, written) in columns.into_iter().enumerate() {
            let Some(written) = written else {
                let name = &self.program.relations[relation].columns[place].name;
                self.give_up(Diagnostic::new(
                    atom.span,
                    format!("the head lacks the column `{name}`"),
                ));
                return None;
            };
            // A record that is asked for is taken apart, rather than built.
            let is_asked = demand.is_some_and(|it| it.key.contains(&place))
                && matches!(written.form, Form::Record(..));
            let term = if is_asked { self.pattern(written) } else { self.value(written) };
            self.constrain(&term, &self.declarations.column_types[relation][place], written.span);
            terms.push(term);
        }
        if let Some(Demand { relation, key }) = demand {
            let terms = key.iter().map(|&column| terms[column].clone()).collect();
            self.emit(Condition::Holds(Atom { relation: *relation, terms }), atom.span);
            self.body.rotate_right(1);
        }
        Some(Atom { relation, terms })
    }

    /// Joins the two sides of a subsumption, and gives the row of the first.
    pub(super) fn subsumed_row(&mut self, atoms: [&syntax::Atom<'a>; 2]) -> Option<Vec<Term>> {
        let mut sides = Vec::new();
        for atom in atoms {
            let (relation, columns) = self.resolve(atom)?;
            let mut side = self.matched(relation, &columns, false, atom.span);
            side.terms
                .iter_mut()
                .filter(|it| **it == Term::Wildcard)
                .for_each(|it| *it = self.fresh(atom.span));
            self.emit(Condition::Holds(side.clone()), atom.span);
            sides.push(side);
        }
        let span = atoms[0].span.to(atoms[1].span);
        if sides[0].relation != sides[1].relation {
            self.give_up(Diagnostic::new(span, "both sides of `<=` must be of one relation"));
            return None;
        }
        self.refute(span, |inside| {
            for (one, other) in sides[0].terms.iter().zip(&sides[1].terms).filter(|it| it.0 != it.1)
            {
                inside
                    .emit(Condition::Compare(one.clone(), Comparison::Equal, other.clone()), span);
            }
        });
        Some(sides.swap_remove(0).terms)
    }

    pub(super) fn body_atom(&mut self, atom: &syntax::Atom<'a>, is_negated: bool, span: Span) {
        let Some((relation, columns)) = self.resolve(atom) else { return };
        let types = &self.declarations.column_types[relation];
        let has_spelling = columns.iter().zip(types).any(|(written, column)| {
            written.and_then(literal).is_some_and(|literal| self.is_spelling(&literal, column))
        });
        if is_negated && has_spelling {
            return self.refute(span, |inside| inside.body_atom(atom, false, span));
        }
        let start = self.body.len();
        let atom = self.matched(relation, &columns, is_negated, span);
        let tests =
            self.body.extract_if(start.., |literal| literal.span == span).collect::<Vec<_>>();
        self.emit(if is_negated { Condition::Absent(atom) } else { Condition::Holds(atom) }, span);
        self.body.extend(tests);
    }

    /// Emits what an atom's terms need. The tests of spellings get the atom's `span`.
    fn matched(
        &mut self,
        relation: RelationId,
        columns: &Columns<'_, 'a>,
        is_negated: bool,
        span: Span,
    ) -> Atom {
        let mut terms = Vec::new();
        for (written, column) in columns.iter().zip(&self.declarations.column_types[relation]) {
            let Some(written) = written else {
                terms.push(Term::Wildcard);
                continue;
            };
            let is_built = is_negated && matches!(written.form, Form::Record(..));
            let mut term = if is_built { self.value(written) } else { self.pattern(written) };
            if self.is_spelling(&term, column) {
                let cell = self.fresh(written.span);
                self.emit(spelled_as(cell.clone(), &term, true), span);
                term = cell;
            }
            // A query takes `integer(C, 1)` for the text that a report shows as 1.
            if let (Term::Number(number), true) = (&term, self.is_query)
                && self.declarations.types.name(column) == "Decimal"
            {
                term = Term::Text(number.to_string());
            }
            let constraint =
                if is_negated && !is_built { Constraint::MayBe } else { Constraint::Is };
            self.constraints.push((constraint(term.clone(), column.clone()), written.span));
            terms.push(term);
        }
        Atom { relation, terms }
    }
}

fn literal(term: &syntax::Term) -> Option<Term> {
    match &term.form {
        Form::Number(number) => Some(Term::Number(*number)),
        Form::Text(text) => Some(Term::Text(text.clone())),
        _ => None,
    }
}
