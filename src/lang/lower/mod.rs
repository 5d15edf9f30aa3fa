//! Turns one alternative of a clause into a flat rule, and checks it.

mod atoms;
mod grounding;
mod operators;
mod quantifiers;
mod records;
mod spellings;
mod terms;
mod typing;
mod witnesses;

use super::alternatives::{Signed, variables_of};
use super::declarations::Declarations;
use super::diagnostic::Diagnostic;
use super::names::ScopeId;
use super::program::{
    Atom, Comparison, Condition, Literal, MAX_LITERALS, Program, RelationId, Rule, Span, Term,
    Variable,
};
use super::syntax::{self, Form, Name, Premise, Reach};
use super::types::Type;
pub use quantifiers::no_match;
use typing::Constraint;

/// What a rule derives.
#[derive(Clone, Copy)]
pub enum Head<'s, 'a> {
    Atom(&'s syntax::Atom<'a>),
    /// The head of a `private` clause, whose labels do not refer to columns but name them.
    Declaring(&'s syntax::Atom<'a>),
    /// A query's answer: these variables, as a row of this relation.
    Answer(RelationId, &'s [Name<'a>]),
    /// The first atom's row, as a row of this relation, if the second atom has another.
    Subsumed(RelationId, [&'s syntax::Atom<'a>; 2]),
}

pub struct Lowered {
    pub rule: Rule,
    /// By column of the head.
    pub types: Vec<Type>,
}

/// Where a clause stands, and what its names mean there.
#[derive(Clone, Copy)]
pub struct Context<'l, 'a> {
    pub declarations: &'l Declarations<'a>,
    pub program: &'l Program,
    pub instance: ScopeId,
}

struct Lowering<'l, 'a> {
    declarations: &'l Declarations<'a>,
    program: &'l Program,
    instance: ScopeId,
    errors: &'l mut Vec<Diagnostic>,
    /// Each variable's name, empty for a made one, and where it first stands.
    variables: Vec<Name<'a>>,
    /// The variables in scope, those of the innermost aggregate last.
    scope: Vec<Variable>,
    /// The names that only the head has, outside aggregates. They can only be witnesses.
    head_only: Vec<&'a str>,
    /// Each mention of a variable in the scopes around, other than as a result in the head.
    mentions: Vec<Name<'a>>,
    body: Vec<Literal>,
    literal_count: usize,
    constraints: Vec<(Constraint, Span)>,
    is_query: bool,
    /// Whether a part was left out for a fault, so that more would only seem to follow.
    is_incomplete: bool,
}

pub fn lower<'a>(
    Context { declarations, program, instance }: Context<'_, 'a>,
    head: Head<'_, 'a>,
    premises: &[Signed<'_, 'a>],
    span: Span,
    errors: &mut Vec<Diagnostic>,
) -> Option<Lowered> {
    let mut lowering = Lowering {
        declarations,
        program,
        instance,
        errors,
        variables: Vec::new(),
        scope: Vec::new(),
        head_only: Vec::new(),
        mentions: Vec::new(),
        body: Vec::new(),
        literal_count: 0,
        constraints: Vec::new(),
        is_query: matches!(head, Head::Answer(..)),
        is_incomplete: false,
    };
    lowering.rule(head, premises, span)
}

impl<'a> Head<'_, 'a> {
    fn variables(self) -> Vec<Name<'a>> {
        let atoms = match self {
            Head::Atom(atom) | Head::Declaring(atom) => vec![atom],
            Head::Subsumed(_, atoms) => atoms.into(),
            Head::Answer(_, names) => return names.into(),
        };
        let mut names = Vec::new();
        let terms = atoms.into_iter().flat_map(|atom| &atom.terms);
        terms.for_each(|term| term.variables(Reach::ThisScope, &mut names));
        names
    }
}

impl<'a> Lowering<'_, 'a> {
    fn rule(
        &mut self,
        head: Head<'_, 'a>,
        premises: &[Signed<'_, 'a>],
        span: Span,
    ) -> Option<Lowered> {
        let head = (premises.len() <= MAX_LITERALS).then(|| self.head_and_body(head, premises));
        if self.literal_count.max(premises.len()) > MAX_LITERALS {
            let message = format!("this rule has more than {MAX_LITERALS} premises and operators");
            self.errors.push(Diagnostic::new(span, message).with_help("split it in two"));
            return None;
        }
        let mut types = self.infer_types();
        let head = head.flatten()?;
        let mut body = std::mem::take(&mut self.body);
        self.call_algebra(&mut body, &types);
        self.compare_spellings(&mut body, &[], &types);
        if !self.is_incomplete {
            // Witnesses double a part of the rule.
            if 2 * self.literal_count <= MAX_LITERALS {
                self.bind_witnesses(&mut body, &mut types);
            }
            self.check_grounding(&head, &body);
        }
        let types = head.terms.iter().map(|term| typing::type_in(&types, term)).collect();
        let variables = self.variables.iter().map(|name| name.text.into()).collect();
        Some(Lowered { rule: Rule { head, body, variables, span, asks_for: None }, types })
    }

    fn head_and_body(&mut self, head: Head<'_, 'a>, premises: &[Signed<'_, 'a>]) -> Option<Atom> {
        let (names, in_body) = (head.variables(), variables_of(premises));
        self.head_only = names.iter().map(|name| name.text).collect();
        self.head_only.retain(|name| in_body.iter().all(|other| other.text != *name));
        self.mentions = self.given_by(head);
        self.conjunction(names, premises);
        match head {
            Head::Atom(atom) => self.head(atom),
            Head::Declaring(atom) => {
                self.head(&syntax::Atom { labels: vec![None; atom.terms.len()], ..atom.clone() })
            }
            Head::Answer(relation, names) => {
                let terms = names.iter().map(|&name| Term::Variable(self.named(name))).collect();
                Some(Atom { relation, terms })
            }
            Head::Subsumed(relation, atoms) => {
                Some(Atom { relation, terms: self.subsumed_row(atoms)? })
            }
        }
    }

    /// Lowers premises into the present scope, which gains their variables and `names`.
    fn conjunction(&mut self, names: Vec<Name<'a>>, premises: &[Signed<'_, 'a>]) {
        let (mentioned, around) = (variables_of(premises), self.mentions.len());
        // An aggregate shares a variable even if the rule first names it later.
        for &name in names.iter().chain(&mentioned) {
            self.named(name);
        }
        self.mentions.extend(mentioned);
        for &premise in premises {
            // Quantifiers copy their bodies, so nested ones must stop at the limit.
            if self.literal_count <= MAX_LITERALS {
                self.premise(premise);
            }
        }
        self.mentions.truncate(around);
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

    fn premise(&mut self, signed: Signed<'_, 'a>) {
        let Signed { premise, is_negated, span } = signed;
        match premise {
            _ if is_negated && self.is_negated_whole(premise) => {
                self.refute(span, |inside| {
                    inside.conjunction(Vec::new(), &[Signed { is_negated: false, ..signed }])
                });
            }
            Premise::Atom(atom) => self.body_atom(atom, is_negated, span),
            Premise::Test(test, arguments) => {
                self.builtin(*test, arguments, Term::Number((!is_negated).into()), span);
            }
            Premise::Call(call) => {
                let comparison = if is_negated { Comparison::Equal } else { Comparison::NotEqual };
                self.comparison(
                    call,
                    comparison,
                    &syntax::Term { form: Form::Number(0), span },
                    span,
                );
            }
            Premise::Compare(left, comparison, right) => {
                let comparison = if is_negated { comparison.negated() } else { *comparison };
                self.comparison(left, comparison, right, span);
            }
            Premise::Member(term, members) => self.member(term, members, is_negated, span),
            Premise::None(formula) => self.for_all(formula, None, span),
            Premise::ForAll(premise, conclusion, place) => {
                self.for_all(premise, Some((conclusion, *place)), span)
            }
            Premise::Only(names, formula) => self.only(names, formula, span),
            Premise::Otherwise(condition, whole) => self.otherwise(condition, *whole, span),
        }
    }

    /// Whether a premise has no opposite of its own, so that `!` can only say it has no match.
    fn is_negated_whole(&self, premise: &Premise) -> bool {
        match premise {
            Premise::Atom(atom) => atom.terms.iter().any(syntax::Term::has_hole),
            Premise::Compare(left, comparison, right) => {
                *comparison == Comparison::Equal && (left.has_hole() || right.has_hole())
            }
            Premise::Test(..) | Premise::Call(_) | Premise::Member(..) => false,
            Premise::None(_) | Premise::ForAll(..) | Premise::Only(..) | Premise::Otherwise(..) => {
                true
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
        for (target, computed) in
            [(left, right), (right, left)].into_iter().filter(|_| comparison == Comparison::Equal)
        {
            match (&target.form, &computed.form) {
                (Form::Number(_), Form::Aggregate(..))
                | (
                    Form::Variable(_) | Form::Wildcard,
                    Form::Builtin(..) | Form::Declared(..) | Form::Aggregate(..),
                ) => {
                    let result = self.pattern(target);
                    return self.compute(computed, result, span);
                }
                (_, Form::Record(constructor, fields)) => {
                    let record =
                        if target.has_hole() { self.pattern(target) } else { self.value(target) };
                    return self.match_record(*constructor, fields, record, span);
                }
                _ => {}
            }
        }
        let (left, right) = (self.value(left), self.value(right));
        self.constraints
            .push((Constraint::Compared(left.clone(), comparison, right.clone()), span));
        self.emit(Condition::Compare(left, comparison, right), span);
    }
}
