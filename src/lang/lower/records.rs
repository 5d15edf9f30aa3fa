//! Records and the branches of data types: a tag and some fields, built by one functor and read
//! by another.

use super::super::declarations::BranchType;
use super::super::diagnostic::{Diagnostic, counted};
use super::super::program::{BRACKETS, Builtin, Condition, Functor, NIL, Span, Term};
use super::super::syntax::{self, Constructor};
use super::Lowering;
use super::typing::Constraint;

impl<'a> Lowering<'_, 'a> {
    pub(super) fn build_record(
        &mut self,
        constructor: Constructor,
        written: &[syntax::Term<'a>],
        record: Term,
        span: Span,
    ) {
        let fields: Vec<Term> = written.iter().map(|field| self.value(field)).collect();
        if let Some(tag) = self.tag(constructor, &fields, &record, span) {
            self.emit_builtin(Builtin::Construct, [vec![tag], fields].concat(), record, span);
        }
    }

    /// Says both that the record has the fields and that they make it, so that either can be known first.
    pub(super) fn match_record(
        &mut self,
        constructor: Constructor,
        written: &[syntax::Term<'a>],
        record: Term,
        span: Span,
    ) {
        let fields: Vec<Term> = written.iter().map(|field| self.pattern(field)).collect();
        let Some(tag) = self.tag(constructor, &fields, &record, span) else { return };
        let is_all_holes = fields.iter().all(|field| *field == Term::Wildcard);
        for (place, field) in (0..).zip(&fields) {
            if *field != Term::Wildcard || is_all_holes && place == 0 {
                let arguments = vec![record.clone(), tag.clone(), Term::Number(place)];
                self.emit_builtin(Builtin::Field, arguments, field.clone(), span);
            }
        }
        if !fields.contains(&Term::Wildcard) {
            self.emit_builtin(Builtin::Construct, [vec![tag], fields].concat(), record, span);
        }
    }

    fn emit_builtin(&mut self, builtin: Builtin, arguments: Vec<Term>, result: Term, span: Span) {
        self.emit(Condition::Call { functor: Functor::Builtin(builtin), arguments, result }, span);
    }

    /// Also notes what the constructor says of the types.
    fn tag(
        &mut self,
        constructor: Constructor,
        fields: &[Term],
        record: &Term,
        span: Span,
    ) -> Option<Term> {
        let Constructor::Branch(name) = constructor else {
            let tag = if matches!(constructor, Constructor::Nil) { NIL } else { BRACKETS };
            self.constraints.push((Constraint::Record(record.clone(), tag, fields.into()), span));
            return Some(Term::Text(tag.into()));
        };
        let declarations = self.declarations;
        let found =
            declarations.branches.find(name, &declarations.scopes, self.instance, self.errors);
        self.is_incomplete |= found.is_none();
        let BranchType { tag, fields: types, repeats, of } = found?;
        let least = types.len() - usize::from(repeats);
        if fields.len() < least || fields.len() > least && !repeats {
            let (bound, count) = (if repeats { "at least " } else { "" }, counted(least, "field"));
            let message = format!("`${}` has {bound}{count}, not {}", name.text, fields.len());
            self.give_up(Diagnostic::new(span, message));
            return None;
        }
        self.constrain(record, &of, span);
        let types = types.iter().chain(types.last().into_iter().cycle());
        fields.iter().zip(types).for_each(|(field, of)| self.constrain(field, of, span));
        Some(Term::Text(tag))
    }
}
