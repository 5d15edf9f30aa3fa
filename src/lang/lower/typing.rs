//! Infers the types of a rule's variables.
//!
//! A variable's type is what all its uses have in common, so `symbol` mixes with any of its
//! subtypes, and only uses that can share no value are an error.

use super::super::diagnostic::{Diagnostic, counted};
use super::super::program::{Comparison, Kind, Span, Term};
use super::super::types::Type;
use super::Lowering;

/// What one use asks of a term's type.
pub enum Constraint {
    Is(Term, Type),
    /// From a negated atom, which says nothing of what the term is.
    MayBe(Term, Type),
    Compared(Term, Comparison, Term),
    /// Each is a number or an expression. An operator's result is an expression if one of them
    /// is; for a functor, which has none here, one must be.
    Operands(Vec<(Term, Span)>, Option<Term>),
    /// What a `min` or `max` folds and what it gives: two numbers, or two records.
    Extreme(Term, Term),
    /// A record with this tag and these fields, of whichever type its place calls for.
    Record(Term, &'static str, Vec<Term>),
}

/// A variable's type so far, and the use that last narrowed it.
type Inferred = (Type, Span);

impl Lowering<'_, '_> {
    pub(super) fn constrain(&mut self, term: &Term, of: &Type, span: Span) {
        self.constraints.push((Constraint::Is(term.clone(), of.clone()), span));
    }

    pub(super) fn infer_types(&mut self) -> Vec<Type> {
        let mut inferred: Vec<Inferred> = vec![Inferred::default(); self.variables.len()];
        let constraints = std::mem::take(&mut self.constraints);
        for (constraint, span) in &constraints {
            if let Constraint::Is(term, wanted) = constraint {
                self.narrow(&mut inferred, term, wanted, *span);
            }
        }
        // Types flow until they settle, and only then is a clash certain. What nothing decides
        // then takes its default, which may let more flow.
        let (error_count, mut takes_default) = (self.errors.len(), false);
        loop {
            self.errors.truncate(error_count);
            let before = inferred.clone();
            for (constraint, span) in &constraints {
                self.flow(&mut inferred, constraint, takes_default, *span);
            }
            match (inferred == before, takes_default) {
                (true, true) => break,
                (is_settled, _) => takes_default = is_settled,
            }
        }
        for (constraint, span) in &constraints {
            if let Constraint::MayBe(term, wanted) = constraint {
                // Soufflé's subtypes are only labels. A value, though, is never a block.
                let types = &self.declarations.types;
                let wanted =
                    if types.is_spelled(wanted) { wanted.clone() } else { types.root(wanted) };
                self.meet(&inferred, term, &wanted, *span);
            }
        }
        inferred.into_iter().map(|(inferred, _)| inferred).collect()
    }

    fn flow(
        &mut self,
        inferred: &mut [Inferred],
        constraint: &Constraint,
        takes_default: bool,
        span: Span,
    ) {
        match constraint {
            Constraint::Is(..) | Constraint::MayBe(..) => {}
            Constraint::Compared(left, comparison, right) => {
                self.compare(inferred, left, *comparison, right, span)
            }
            Constraint::Operands(operands, result) => {
                self.operands(inferred, operands, result.as_ref(), takes_default, span)
            }
            Constraint::Extreme(value, result) => {
                let folded = self.declarations.types.root(&type_of(inferred, value));
                let is_record = matches!(self.declarations.types.kind(&folded), Kind::Record(_));
                let wanted = if is_record || folded.is_unknown() { folded } else { Type::number() };
                if self.narrow(inferred, value, &wanted, span) {
                    self.narrow(inferred, result, &wanted, span);
                }
            }
            Constraint::Record(record, tag, fields) => {
                self.record(inferred, record, tag, fields, span)
            }
        }
    }

    fn operands(
        &mut self,
        inferred: &mut [Inferred],
        operands: &[(Term, Span)],
        result: Option<&Term>,
        takes_default: bool,
        span: Span,
    ) {
        let types = &self.declarations.types;
        let (number, expr) = (Type::number(), self.declarations.expr.clone().unwrap_or_default());
        let kind = |term: &Term| {
            Some(type_of(inferred, term)).filter(|it| !it.is_unknown()).map(|it| types.kind(&it))
        };
        let kinds: Vec<Option<Kind>> = operands.iter().map(|(term, _)| kind(term)).collect();
        let are_numbers = kinds.iter().all(|&kind| kind == Some(Kind::Number));
        let is_algebra = result.is_none() || kinds.contains(&Some(Kind::Expr));
        if !is_algebra && kinds.contains(&None) && !takes_default {
            return;
        }
        for (place, ((operand, span), kind)) in operands.iter().zip(kinds).enumerate() {
            let wanted = match kind {
                _ if !is_algebra => &number,
                Some(Kind::Number) if !(are_numbers && place == 0) => continue,
                None if !takes_default => continue,
                _ => &expr,
            };
            self.narrow(inferred, operand, wanted, *span);
        }
        if let Some(result) = result {
            self.narrow(inferred, result, if is_algebra { &expr } else { &number }, span);
        }
    }

    fn record(
        &mut self,
        inferred: &mut [Inferred],
        record: &Term,
        tag: &str,
        fields: &[Term],
        span: Span,
    ) {
        let (of, declarations) = (type_of(inferred, record), self.declarations);
        let types = match declarations.types.kind(&of) {
            _ if of.is_unknown() => return,
            Kind::Record(place) => {
                let branch = self.program.records[place].iter().position(|it| it.tag == tag);
                branch.map(|branch| &declarations.field_types[place][branch])
            }
            _ => None,
        };
        let name = declarations.types.name(&of);
        let message = match types {
            None => format!("type mismatch: expected {name}, but this is a record"),
            Some(types) if types.len() != fields.len() => {
                format!("`{name}` has {}, not {}", counted(types.len(), "field"), fields.len())
            }
            Some(types) => {
                return fields
                    .iter()
                    .zip(types)
                    .for_each(|(it, of)| _ = self.narrow(inferred, it, of, span));
            }
        };
        self.errors.push(Diagnostic::new(span, message));
    }

    fn compare(
        &mut self,
        inferred: &mut [Inferred],
        left: &Term,
        comparison: Comparison,
        right: &Term,
        span: Span,
    ) {
        let (left, right) = if left.variable().is_some() { (left, right) } else { (right, left) };
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        if is_equality && self.is_spelling(right, &type_of(inferred, left)) {
            return;
        }
        for (term, other) in [(left, right), (right, left)] {
            let mut wanted = type_of(inferred, other);
            if comparison != Comparison::Equal {
                wanted = self.declarations.types.root(&wanted);
            }
            if !self.narrow(inferred, term, &wanted, span) {
                break;
            }
        }
    }

    /// Whether the term can have the type.
    fn narrow(
        &mut self,
        inferred: &mut [Inferred],
        term: &Term,
        wanted: &Type,
        span: Span,
    ) -> bool {
        let Some(narrowed) = self.meet(inferred, term, wanted, span) else { return false };
        if let Some(variable) = term.variable().filter(|&variable| inferred[variable].0 != narrowed)
        {
            inferred[variable] = (narrowed, span);
        }
        true
    }

    fn meet(
        &mut self,
        inferred: &[Inferred],
        term: &Term,
        wanted: &Type,
        span: Span,
    ) -> Option<Type> {
        let types = &self.declarations.types;
        let actual = type_of(inferred, term);
        let shared = types.meet(&actual, wanted);
        if shared.is_none() {
            let subject = match term {
                Term::Variable(variable) if !self.variables[*variable].text.is_empty() => {
                    format!("`{}`", self.variables[*variable].text)
                }
                Term::Number(number) => format!("`{number}`"),
                Term::Text(text) => format!("`{text:?}`"),
                _ => "this term".into(),
            };
            let (actual, wanted) = (types.name(&actual), types.name(wanted));
            let message =
                format!("type mismatch: expected {wanted}, but {subject} has type {actual}");
            let mut error = Diagnostic::new(span, message);
            if let Some(origin) = term.variable().map(|it| inferred[it].1).filter(|&it| it != span)
            {
                error = error.with_related(origin, format!("it has type {actual} because of this"));
            }
            self.errors.push(error);
        }
        shared
    }
}

fn type_of(inferred: &[Inferred], term: &Term) -> Type {
    term.variable().map_or_else(|| type_in(&[], term), |variable| inferred[variable].0.clone())
}

/// A term's type, given those of the variables.
pub fn type_in(types: &[Type], term: &Term) -> Type {
    match term {
        Term::Variable(variable) => types[*variable].clone(),
        Term::Wildcard => Type::default(),
        Term::Number(_) => Type::number(),
        Term::Text(_) => Type::symbol(),
    }
}
