//! Flattens nested terms: each operator, functor and aggregate becomes a literal.

use super::super::alternatives::Signed;
use super::super::diagnostic::{Diagnostic, counted};
use super::super::program::{
    Aggregate, Builtin, Comparison, Condition, Fold, Functor, Kind, Span, Term,
};
use super::super::syntax::{self, Form, Formula, Name, Premise, Reach};
use super::super::types::Type;
use super::Lowering;
use super::operators::{TAKE_NUMBERS, functor_for};
use super::quantifiers::shared_variables;
use super::typing::Constraint;

/// The types of a builtin's parameters and result, if it can take so many arguments.
/// Otherwise, how many it takes.
fn signature(builtin: Builtin, count: usize) -> Result<(Vec<Type>, Type), &'static str> {
    let (number, symbol, any) = (Type::number(), Type::symbol(), Type::default());
    let (parameters, result, wanted) = match builtin {
        Builtin::Min | Builtin::Max => {
            (vec![any.clone(); count.max(2)], any, "2 or more arguments")
        }
        Builtin::Concatenate => (vec![symbol.clone(); count.max(1)], symbol, "1 or more arguments"),
        Builtin::Length | Builtin::ToNumber => (vec![symbol], number, "1 argument"),
        Builtin::ToString => (vec![any], symbol, "1 argument"),
        Builtin::Substring => (vec![symbol.clone(), number.clone(), number], symbol, "3 arguments"),
        Builtin::Matches | Builtin::Contains => (vec![symbol; 2], number, "2 arguments"),
        Builtin::Range => (vec![number.clone(); count.clamp(2, 3)], number, "2 or 3 arguments"),
        // Their operands decide.
        _ if functor_for(builtin).is_some() => return Ok((vec![any.clone(); count], any)),
        _ => return Ok((vec![number.clone(); count], number)),
    };
    if parameters.len() == count { Ok((parameters, result)) } else { Err(wanted) }
}

impl<'a> Lowering<'_, 'a> {
    /// A term in a place where `_` may stand.
    pub(super) fn pattern(&mut self, term: &syntax::Term<'a>) -> Term {
        match &term.form {
            Form::Wildcard => Term::Wildcard,
            Form::Record(constructor, fields) => {
                let record = self.fresh(term.span);
                self.match_record(*constructor, fields, record.clone(), term.span);
                record
            }
            _ => self.value(term),
        }
    }

    pub(super) fn value(&mut self, term: &syntax::Term<'a>) -> Term {
        let span = term.span;
        match &term.form {
            Form::Variable(text) => Term::Variable(self.named(Name { text, span })),
            Form::Number(number) => Term::Number(*number),
            Form::Text(text) => Term::Text(text.clone()),
            _ => {
                let result = self.fresh(span);
                self.compute(term, result.clone(), span);
                result
            }
        }
    }

    /// Emits the literals that give `result` the value of a compound term.
    pub(super) fn compute(&mut self, term: &syntax::Term<'a>, result: Term, span: Span) {
        match &term.form {
            Form::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, result, span),
            Form::Declared(name, arguments) => self.declared(*name, arguments, result, span),
            Form::Aggregate(fold, value, body) => {
                let result = if result == Term::Wildcard { self.fresh(span) } else { result };
                self.aggregate(*fold, value.as_deref(), body, result, span);
            }
            Form::Record(constructor, fields) => {
                self.build_record(*constructor, fields, result, span)
            }
            Form::Cast(inner, type_name) => {
                let (target, _) =
                    self.declarations.find_type(*type_name, self.instance, self.errors);
                let inner_value = self.value(inner);
                let root = self.declarations.types.root(&target);
                self.constrain(&inner_value, &root, inner.span);
                self.constrain(&result, &target, span);
                self.emit(Condition::Compare(result, Comparison::Equal, inner_value), span);
            }
            _ => self.give_up(
                Diagnostic::new(term.span, "`_` has no value here")
                    .with_help("it may stand only for a column of an atom in a rule's body"),
            ),
        }
    }

    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        written: &[syntax::Term<'a>],
        result: Term,
        span: Span,
    ) {
        let signature = match signature(builtin, written.len()) {
            Ok(signature) => signature,
            Err(wanted) => {
                let message = format!("this functor takes {wanted}, not {}", written.len());
                return self.give_up(Diagnostic::new(span, message));
            }
        };
        self.call(Functor::Builtin(builtin), &signature, written, result, span);
    }

    pub(super) fn member(
        &mut self,
        term: &syntax::Term<'a>,
        members: &[syntax::Term<'a>],
        is_negated: bool,
        span: Span,
    ) {
        let (result, mut arguments) = (self.value(term), Vec::new());
        let comparison = if is_negated { Comparison::NotEqual } else { Comparison::Equal };
        for written in members {
            let member = self.value(written);
            self.constraints.push((
                Constraint::Compared(result.clone(), comparison, member.clone()),
                written.span,
            ));
            arguments.push(member);
        }
        let call = Condition::Call { functor: Functor::Builtin(Builtin::OneOf), arguments, result };
        if is_negated {
            self.refute(span, |inside| inside.emit(call, span))
        } else {
            self.emit(call, span)
        }
    }

    fn declared(&mut self, name: Name, written: &[syntax::Term<'a>], result: Term, span: Span) {
        let declarations = self.declarations;
        let Some(index) =
            declarations.functors.find(name, &declarations.scopes, self.instance, self.errors)
        else {
            self.is_incomplete = true;
            return;
        };
        let signature = &self.declarations.functor_types[index];
        if signature.0.len() == written.len() {
            return self.call(Functor::Declared(index), signature, written, result, span);
        }
        let wanted = counted(signature.0.len(), "argument");
        let message = format!("`@{}` takes {wanted}, not {}", name.text, written.len());
        let declared = self.program.signatures[index].span;
        self.give_up(Diagnostic::new(name.span, message).with_related(declared, "declared here"));
    }

    fn call(
        &mut self,
        functor: Functor,
        (parameters, result_type): &(Vec<Type>, Type),
        written: &[syntax::Term<'a>],
        result: Term,
        span: Span,
    ) {
        let takes_numbers = matches!(functor, Functor::Declared(it) if TAKE_NUMBERS.contains(&&*self.program.functors[it]));
        let (mut arguments, mut operands) = (Vec::new(), Vec::new());
        for (written, parameter) in written.iter().zip(parameters) {
            let argument = self.value(written);
            let types = &self.declarations.types;
            match functor {
                Functor::Builtin(Builtin::Min | Builtin::Max) => {
                    let order = Constraint::Compared(
                        result.clone(),
                        Comparison::LessOrEqual,
                        argument.clone(),
                    );
                    self.constraints.push((order, written.span));
                }
                _ if parameter.is_unknown()
                    || takes_numbers
                        && types.kind(parameter) == Kind::Expr
                        && types.name(parameter) == "Expr" =>
                {
                    operands.push((argument.clone(), written.span));
                }
                _ => self.constrain(&argument, parameter, written.span),
            }
            arguments.push(argument);
        }
        if takes_numbers {
            self.constraints.push((Constraint::Operands(operands, None), span));
        } else if matches!(functor, Functor::Builtin(operator) if functor_for(operator).is_some()) {
            self.constraints.push((Constraint::Operands(operands, Some(result.clone())), span));
        }
        self.constrain(&result, result_type, span);
        self.emit(Condition::Call { functor, arguments, result }, span);
    }

    fn aggregate(
        &mut self,
        fold: Fold,
        folded: Option<&syntax::Term<'a>>,
        formula: &Formula<'a>,
        result: Term,
        span: Span,
    ) {
        let Some(premises) = self.sole_alternative(formula, "an aggregate's body", span) else {
            return;
        };
        let (outer_scope, outer_count) = (self.scope.len(), self.variables.len());
        let start = self.body.len();
        let mut names = Vec::new();
        folded.iter().for_each(|folded| folded.variables(Reach::ThisScope, &mut names));
        // As in Soufflé, what is folded is the aggregate's own, whatever else has its name.
        for &name in names.iter().filter(|name| is_column_of(&premises, name.text)) {
            if !self.head_only.contains(&name.text) {
                self.introduce(name);
            }
        }
        self.conjunction(names, &premises);
        let value = folded.map_or(Term::Number(1), |folded| self.value(folded));
        self.scope.truncate(outer_scope);
        let body = self.body.split_off(start);
        let group = shared_variables(&body, &value, outer_count);
        let folded_span = folded.map_or(span, |folded| folded.span);
        if matches!(fold, Fold::Min | Fold::Max) {
            self.constraints
                .push((Constraint::Extreme(value.clone(), result.clone()), folded_span));
        } else {
            self.constrain(&value, &Type::number(), folded_span);
            self.constrain(&result, &Type::number(), span);
        }
        self.emit(Condition::Aggregate(Aggregate { fold, value, body, group, result }), span);
    }
}

/// Whether an atom among the premises binds the variable.
fn is_column_of(premises: &[Signed], variable: &str) -> bool {
    premises.iter().any(|signed| match signed.premise {
        Premise::Atom(atom) if !signed.is_negated => atom
            .terms
            .iter()
            .any(|term| matches!(term.form, Form::Variable(name) if name == variable)),
        _ => false,
    })
}
