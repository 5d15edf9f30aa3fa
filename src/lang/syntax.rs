//! Rule files as they are written. The parser bounds the depth of these trees.

use super::program::{Builtin, Comparison, Fold, Span};

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// The items of some files, by kind: their order means nothing.
#[derive(Default)]
pub struct Items<'a> {
    pub types: Vec<TypeDeclaration<'a>>,
    pub relations: Vec<RelationDeclaration<'a>>,
    pub functors: Vec<FunctorDeclaration<'a>>,
    pub marks: Vec<(Mark, Name<'a>)>,
    pub clauses: Vec<Clause<'a>>,
    /// What declarations that did not parse meant to declare. Their uses are no further errors.
    pub damaged: Vec<&'a str>,
}

pub struct TypeDeclaration<'a> {
    pub name: Name<'a>,
    pub doc: String,
    pub is_subtype: bool,
    /// The supertype, or the members of a union. An alias is a union of one.
    pub parts: Vec<Name<'a>>,
}

pub struct RelationDeclaration<'a> {
    pub name: Name<'a>,
    pub doc: String,
    pub columns: Vec<Parameter<'a>>,
}

pub struct FunctorDeclaration<'a> {
    pub name: Name<'a>,
    pub doc: String,
    pub parameters: Vec<Parameter<'a>>,
    pub result: Name<'a>,
}

#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    /// A functor's parameters need none.
    pub name: Option<Name<'a>>,
    pub type_name: Name<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Input,
    Output,
    PrintSize,
}

pub struct Clause<'a> {
    pub heads: Vec<Atom<'a>>,
    pub body: Formula<'a>,
    pub span: Span,
}

pub struct Atom<'a> {
    pub name: Name<'a>,
    pub terms: Vec<Term<'a>>,
    pub span: Span,
}

pub enum Formula<'a> {
    /// Of nothing, it is `true`.
    All(Vec<Formula<'a>>),
    /// Of nothing, it is `false`.
    Any(Vec<Formula<'a>>),

    Not(Box<Formula<'a>>, Span),
    Premise(Premise<'a>, Span),
}

pub enum Premise<'a> {
    Atom(Atom<'a>),
    Compare(Term<'a>, Comparison, Term<'a>),
    /// `match` or `contains`.
    Test(Builtin, Vec<Term<'a>>),
}

pub struct Term<'a> {
    pub form: Form<'a>,
    pub span: Span,
}

pub enum Form<'a> {
    Variable(&'a str),
    Wildcard,
    Number(i64),
    Text(String),
    Builtin(Builtin, Vec<Term<'a>>),
    Declared(Name<'a>, Vec<Term<'a>>),
    Cast(Box<Term<'a>>, Name<'a>),
    Aggregate(Fold, Option<Box<Term<'a>>>, Box<Formula<'a>>),
}

/// Whether a walk over variables enters aggregates, which are scopes of their own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    ThisScope,
    AllScopes,
}

impl<'a> Term<'a> {
    pub fn variables(&self, reach: Reach, found: &mut Vec<Name<'a>>) {
        match &self.form {
            Form::Variable(text) => found.push(Name { text, span: self.span }),
            Form::Builtin(_, terms) | Form::Declared(_, terms) => {
                terms.iter().for_each(|term| term.variables(reach, found));
            }
            Form::Cast(term, _) => term.variables(reach, found),
            Form::Aggregate(_, value, body) if reach == Reach::AllScopes => {
                value.iter().for_each(|value| value.variables(reach, found));
                body.variables(reach, found);
            }
            _ => {}
        }
    }
}

impl<'a> Premise<'a> {
    pub fn variables(&self, reach: Reach, found: &mut Vec<Name<'a>>) {
        match self {
            Self::Atom(Atom { terms, .. }) | Self::Test(_, terms) => {
                terms.iter().for_each(|term| term.variables(reach, found));
            }
            Self::Compare(left, _, right) => {
                left.variables(reach, found);
                right.variables(reach, found);
            }
        }
    }
}

impl<'a> Formula<'a> {
    pub fn variables(&self, reach: Reach, found: &mut Vec<Name<'a>>) {
        match self {
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.variables(reach, found));
            }
            Self::Not(formula, _) => formula.variables(reach, found),
            Self::Premise(premise, _) => premise.variables(reach, found),
        }
    }
}
