//! Infers the types of a rule's variables.
//!
//! A variable's type is what all its uses have in common, so `symbol` mixes with any of its
//! subtypes, and only uses that can share no value are an error.

use super::super::diagnostic::Diagnostic;
use super::super::program::{Comparison, Span, Term};
use super::super::types::Type;
use super::Lowering;

/// What one use asks of a term's type.
pub enum Demand {
    Is(Term, Type),
    /// From a negated atom, which says nothing of what the term is.
    MayBe(Term, Type),
    Compared(Term, Comparison, Term),
}

/// A variable's type so far, and the use that last narrowed it.
type Inferred = (Type, Span);

impl Lowering<'_, '_> {
    pub(super) fn infer_types(&mut self) -> Vec<Type> {
        let mut inferred: Vec<Inferred> = vec![Inferred::default(); self.variables.len()];
        let demands = std::mem::take(&mut self.demands);
        for (demand, span) in &demands {
            if let Demand::Is(term, wanted) = demand {
                self.narrow(&mut inferred, term, wanted, *span);
            }
        }
        // Types flow through comparisons until they settle, and only then is a clash certain.
        let error_count = self.errors.len();
        loop {
            self.errors.truncate(error_count);
            let mut has_changed = false;
            for (demand, span) in &demands {
                if let Demand::Compared(left, comparison, right) = demand {
                    has_changed |= self.compare(&mut inferred, left, *comparison, right, *span);
                }
            }
            if !has_changed {
                break;
            }
        }
        for (demand, span) in &demands {
            if let Demand::MayBe(term, wanted) = demand {
                // Soufflé's subtypes are only labels. A value, though, is never a block.
                let types = &self.declarations.types;
                let wanted =
                    if types.is_spelled(wanted) { wanted.clone() } else { types.root(wanted) };
                self.meet(&inferred, term, &wanted, *span);
            }
        }
        inferred.into_iter().map(|(inferred, _)| inferred).collect()
    }

    /// Whether it narrowed either side.
    fn compare(
        &mut self,
        inferred: &mut [Inferred],
        left: &Term,
        comparison: Comparison,
        right: &Term,
        span: Span,
    ) -> bool {
        let (left, right) = if left.variable().is_some() { (left, right) } else { (right, left) };
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        if is_equality && self.is_spelling(right, &type_of(inferred, left)) {
            return false;
        }
        let mut has_changed = false;
        for (term, other) in [(left, right), (right, left)] {
            let mut wanted = type_of(inferred, other);
            if comparison != Comparison::Equal {
                wanted = self.declarations.types.root(&wanted);
            }
            match self.narrow(inferred, term, &wanted, span) {
                Some(narrowed) => has_changed |= narrowed,
                None => break,
            }
        }
        has_changed
    }

    /// Whether the term's type changed. `None` for a clash.
    fn narrow(
        &mut self,
        inferred: &mut [Inferred],
        term: &Term,
        wanted: &Type,
        span: Span,
    ) -> Option<bool> {
        let narrowed = self.meet(inferred, term, wanted, span)?;
        let variable = term.variable().filter(|&variable| inferred[variable].0 != narrowed);
        if let Some(variable) = variable {
            inferred[variable] = (narrowed, span);
        }
        Some(variable.is_some())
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
    match term {
        Term::Variable(variable) => inferred[*variable].0.clone(),
        Term::Wildcard => Type::default(),
        Term::Number(_) => Type::number(),
        Term::Text(_) => Type::symbol(),
    }
}
