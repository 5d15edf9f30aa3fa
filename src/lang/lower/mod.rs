//! Turns one alternative of a clause into a flat rule, and checks it.

mod grounding;
mod terms;
mod typing;
mod witnesses;

use super::alternatives::{Signed, variables_of};
use super::declarations::Declarations;
use super::diagnostic::{Diagnostic, counted};
use super::program::{
    Aggregate, Atom, Builtin, Comparison, Condition, Fold, Functor, Literal, MAX_LITERALS, Program,
    RelationId, Rule, Span, Term, Variable,
};
use super::syntax::{self, Form, Name, Premise, Reach};
use super::types::Type;
use typing::Demand;

/// What a rule derives.
#[derive(Clone, Copy)]
pub enum Head<'s, 'a> {
    Atom(&'s syntax::Atom<'a>),
    /// A query's answer: these variables, as a row of this relation.
    Answer(RelationId, &'s [Name<'a>]),
}

pub struct Lowered {
    pub rule: Rule,
    /// By variable.
    pub types: Vec<Type>,
}

struct Lowering<'l, 'a> {
    declarations: &'l Declarations<'a>,
    program: &'l Program,
    errors: &'l mut Vec<Diagnostic>,
    /// Each variable's name, empty for a made one, and where it first stands.
    variables: Vec<Name<'a>>,
    /// The variables in scope, those of the innermost aggregate last.
    scope: Vec<Variable>,
    /// The names that only the head has, outside aggregates. They can only be witnesses.
    head_only: Vec<&'a str>,
    body: Vec<Literal>,
    literal_count: usize,
    demands: Vec<(Demand, Span)>,
    is_query: bool,
    /// Whether a part was left out for a fault, so that more would only seem to follow.
    is_incomplete: bool,
}

pub fn lower<'a>(
    declarations: &Declarations<'a>,
    program: &Program,
    head: Head<'_, 'a>,
    premises: &[Signed<'_, 'a>],
    span: Span,
    errors: &mut Vec<Diagnostic>,
) -> Option<Lowered> {
    let mut lowering = Lowering {
        declarations,
        program,
        errors,
        variables: Vec::new(),
        scope: Vec::new(),
        head_only: Vec::new(),
        body: Vec::new(),
        literal_count: 0,
        demands: Vec::new(),
        is_query: matches!(head, Head::Answer(..)),
        is_incomplete: false,
    };
    lowering.rule(head, premises, span)
}

/// The test that a cell has a literal's spelling, or lacks it.
fn spelled_as(subject: Term, literal: &Term, holds: bool) -> Condition {
    let spelling = match literal {
        Term::Number(number) => Term::Text(number.to_string()),
        text => text.clone(),
    };
    Condition::Call {
        functor: Functor::Builtin(Builtin::SpelledAs),
        arguments: vec![subject, spelling],
        result: Term::Number(holds.into()),
    }
}

impl<'a> Lowering<'_, 'a> {
    fn rule(
        &mut self,
        head: Head<'_, 'a>,
        premises: &[Signed<'_, 'a>],
        span: Span,
    ) -> Option<Lowered> {
        let mut names = Vec::new();
        match head {
            Head::Atom(atom) => {
                atom.terms.iter().for_each(|it| it.variables(Reach::ThisScope, &mut names))
            }
            Head::Answer(_, variables) => names.extend(variables),
        }
        if premises.len() <= MAX_LITERALS {
            let in_body = variables_of(premises);
            self.head_only = names.iter().map(|name| name.text).collect();
            self.head_only.retain(|name| in_body.iter().all(|other| other.text != *name));
            self.conjunction(names, premises);
        }
        let head = match head {
            _ if premises.len() > MAX_LITERALS => None,
            Head::Atom(atom) => self.head(atom),
            Head::Answer(relation, names) => {
                let terms = names.iter().map(|&name| Term::Variable(self.named(name))).collect();
                Some(Atom { relation, terms })
            }
        };
        if self.literal_count.max(premises.len()) > MAX_LITERALS {
            let message = format!("this rule has more than {MAX_LITERALS} premises and operators");
            self.errors.push(Diagnostic::new(span, message).with_help("split it in two"));
            return None;
        }
        let mut types = self.infer_types();
        let head = head?;
        let mut body = std::mem::take(&mut self.body);
        self.compare_spellings(&mut body, &[], &types);
        if !self.is_incomplete {
            // Witnesses double a part of the rule.
            if 2 * self.literal_count <= MAX_LITERALS {
                self.bind_witnesses(&mut body, &mut types);
            }
            self.check_grounding(&head, &body);
        }
        let variables = self.variables.iter().map(|name| name.text.into()).collect();
        Some(Lowered { rule: Rule { head, body, variables, span }, types })
    }

    /// Lowers premises into the present scope, which gains their variables and `names`.
    fn conjunction(&mut self, names: Vec<Name<'a>>, premises: &[Signed<'_, 'a>]) {
        // An aggregate shares a variable even if the rule first names it later.
        for name in names.into_iter().chain(variables_of(premises)) {
            self.named(name);
        }
        premises.iter().for_each(|&premise| self.premise(premise));
    }

    fn named(&mut self, name: Name<'a>) -> Variable {
        let known = self.scope.iter().rev().find(|&&it| self.variables[it].text == name.text);
        known.copied().unwrap_or_else(|| self.introduce(name))
    }

    fn introduce(&mut self, name: Name<'a>) -> Variable {
        self.variables.push(name);
        self.scope.push(self.variables.len() - 1);
        self.variables.len() - 1
    }

    fn fresh(&mut self, span: Span) -> Term {
        self.variables.push(Name { text: "", span });
        Term::Variable(self.variables.len() - 1)
    }

    fn emit(&mut self, condition: Condition, span: Span) {
        self.literal_count += 1;
        self.body.push(Literal { condition, span });
    }

    fn give_up(&mut self, error: Diagnostic) {
        self.errors.push(error);
        self.is_incomplete = true;
    }

    fn premise(&mut self, Signed { premise, is_negated, span }: Signed<'_, 'a>) {
        match premise {
            Premise::Atom(atom) => self.body_atom(atom, is_negated, span),
            Premise::Test(test, arguments) => {
                self.builtin(*test, arguments, Term::Number((!is_negated).into()), span);
            }
            Premise::Compare(left, comparison, right) => {
                let comparison = if is_negated { comparison.negated() } else { *comparison };
                self.comparison(left, comparison, right, span);
            }
        }
    }

    fn comparison(
        &mut self,
        left: &syntax::Term<'a>,
        comparison: Comparison,
        right: &syntax::Term<'a>,
        span: Span,
    ) {
        // `X = f(Y)` needs no variable of its own for the result.
        for (target, computed) in [(left, right), (right, left)] {
            let takes_result = match (&target.form, &computed.form) {
                (Form::Number(_), form) => matches!(form, Form::Aggregate(..)),
                (Form::Variable(_) | Form::Wildcard, form) => {
                    matches!(form, Form::Builtin(..) | Form::Declared(..) | Form::Aggregate(..))
                }
                _ => false,
            };
            if comparison == Comparison::Equal && takes_result {
                let result = self.pattern(target);
                return self.compute(computed, result, span);
            }
        }
        let (left, right) = (self.value(left), self.value(right));
        self.demands.push((Demand::Compared(left.clone(), comparison, right.clone()), span));
        self.emit(Condition::Compare(left, comparison, right), span);
    }

    /// The relation of an atom with the right number of terms.
    fn relation(&mut self, atom: &syntax::Atom<'a>) -> Option<RelationId> {
        let Some(id) = self.declarations.relations.find(atom.name, self.errors) else {
            self.is_incomplete = true;
            return None;
        };
        let relation = &self.program.relations[id];
        if relation.columns.len() == atom.terms.len() {
            return Some(id);
        }
        let columns = counted(relation.columns.len(), "column");
        let message = format!("`{}` has {columns}, not {}", relation.name, atom.terms.len());
        let help = format!("it is declared as {}", relation.signature());
        self.give_up(Diagnostic::new(atom.span, message).with_help(help));
        None
    }

    fn head(&mut self, atom: &syntax::Atom<'a>) -> Option<Atom> {
        let relation = self.relation(atom)?;
        let mut terms = Vec::new();
        for (written, column) in atom.terms.iter().zip(&self.declarations.column_types[relation]) {
            let term = self.value(written);
            self.demands.push((Demand::Is(term.clone(), column.clone()), written.span));
            terms.push(term);
        }
        Some(Atom { relation, terms })
    }

    fn body_atom(&mut self, atom: &syntax::Atom<'a>, is_negated: bool, span: Span) {
        let Some(relation) = self.relation(atom) else { return };
        let Declarations { types, column_types, .. } = self.declarations;
        let (mut terms, mut group, mut spellings) = (Vec::new(), Vec::new(), Vec::new());
        for (written, column) in atom.terms.iter().zip(&column_types[relation]) {
            let mut term = self.pattern(written);
            if self.is_spelling(&term, column) {
                let cell = self.fresh(written.span);
                spellings.push(spelled_as(cell.clone(), &term, true));
                term = cell;
            } else if let Term::Variable(variable) = term {
                group.push(variable);
            }
            // A query takes `integer(C, 1)` for the text that a report shows as 1.
            if let (Term::Number(number), true) = (&term, self.is_query)
                && types.name(column) == "Decimal"
            {
                term = Term::Text(number.to_string());
            }
            let demand = if is_negated { Demand::MayBe } else { Demand::Is };
            self.demands.push((demand(term.clone(), column.clone()), written.span));
            terms.push(term);
        }
        let atom = Atom { relation, terms };
        if is_negated && spellings.is_empty() {
            return self.emit(Condition::Absent(atom), span);
        }
        let start = self.body.len();
        self.emit(Condition::Holds(atom), span);
        spellings.into_iter().for_each(|test| self.emit(test, span));
        if is_negated {
            group.sort_unstable();
            group.dedup();
            let (body, value, result) =
                (self.body.split_off(start), Term::Number(1), Term::Number(0));
            let none = Aggregate { fold: Fold::Count, value, body, group, result };
            self.emit(Condition::Aggregate(none), span);
        }
    }

    /// Whether a term is a literal that can only be the spelling of a value of this type.
    fn is_spelling(&self, term: &Term, of: &Type) -> bool {
        match term {
            Term::Text(_) => self.declarations.types.is_spelled(of),
            Term::Number(_) => self.declarations.types.has_numerals(of),
            Term::Variable(_) | Term::Wildcard => false,
        }
    }

    /// Makes `Step = "1"` a test of spelling, unless it is what binds `Step`.
    fn compare_spellings(&self, body: &mut [Literal], given: &[Variable], types: &[Type]) {
        for place in 0..body.len() {
            let (variable, literal, holds) = match &mut body[place].condition {
                Condition::Aggregate(Aggregate { body, group, .. }) => {
                    self.compare_spellings(body, group, types);
                    continue;
                }
                Condition::Compare(
                    left,
                    how @ (Comparison::Equal | Comparison::NotEqual),
                    right,
                ) => match (&*left, &*right) {
                    (&Term::Variable(variable), literal) | (literal, &Term::Variable(variable))
                        if self.is_spelling(literal, &types[variable]) =>
                    {
                        (variable, literal.clone(), *how == Comparison::Equal)
                    }
                    _ => continue,
                },
                _ => continue,
            };
            let test = spelled_as(Term::Variable(variable), &literal, holds);
            let written = std::mem::replace(&mut body[place].condition, test);
            let is_bound = grounding::bound_by(body, given, self.variables.len())[variable];
            if !is_bound && matches!(literal, Term::Text(_)) {
                body[place].condition = written;
            }
        }
    }
}
