//! Rule files as they are written. The parser bounds the depth of these trees.

use super::program::{Builtin, Comparison, Fold, Span};
use super::table_file::TableFile;

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// The items of some files or of a component, by kind: their order means nothing.
#[derive(Default)]
pub struct Items<'a> {
    pub types: Vec<TypeDeclaration<'a>>,
    pub relations: Vec<RelationDeclaration<'a>>,
    pub functors: Vec<FunctorDeclaration<'a>>,
    /// Each `.new`, and whether its last field repeats.
    pub constructors: Vec<(FunctorDeclaration<'a>, bool)>,
    pub marks: Vec<(Mark, Name<'a>, TableFile)>,
    /// `.words relation(column: Set)`.
    pub closed_columns: Vec<(Name<'a>, Vec<Parameter<'a>>)>,
    pub clauses: Vec<Clause<'a>>,
    pub components: Vec<Component<'a>>,
    /// `.init name = Component`.
    pub instances: Vec<(Name<'a>, ComponentUse<'a>)>,
    pub overrides: Vec<Name<'a>>,
    /// What declarations that did not parse meant to declare. Their uses are no further errors.
    pub damaged: Vec<&'a str>,
}

pub struct TypeDeclaration<'a> {
    pub name: Name<'a>,
    pub doc: String,
    pub definition: Definition<'a>,
    /// The text after the name.
    pub written: String,
}

pub enum Definition<'a> {
    Subtype(Name<'a>),
    /// An alias is a union of one.
    Union(Vec<Name<'a>>),
    Words(Vec<String>),
    Record(Vec<Parameter<'a>>),
    Branches(Vec<(Name<'a>, Vec<Parameter<'a>>)>),
}

pub struct RelationDeclaration<'a> {
    pub name: Name<'a>,
    pub doc: String,
    pub columns: Vec<Parameter<'a>>,
    pub qualifiers: Qualifiers<'a>,
}

#[derive(Clone, Default)]
pub struct Qualifiers<'a> {
    pub is_private: bool,
    pub is_inline: bool,
    pub is_overridable: bool,
    pub is_equivalence: bool,
    /// `on relation(columns)`.
    pub demand: Option<(Name<'a>, Vec<Name<'a>>)>,
}

pub struct Component<'a> {
    pub name: Name<'a>,
    pub parameters: Vec<Name<'a>>,
    pub bases: Vec<ComponentUse<'a>>,
    pub items: Items<'a>,
}

pub struct ComponentUse<'a> {
    pub name: Name<'a>,
    pub arguments: Vec<Name<'a>>,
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
    pub kind: ClauseKind<'a>,
    pub body: Formula<'a>,
    pub span: Span,
}

pub enum ClauseKind<'a> {
    Plain,
    /// It declares its heads too.
    Private,
    /// `head <= atom :- body`.
    SubsumedBy(Atom<'a>),
}

#[derive(Clone)]
pub struct Atom<'a> {
    pub name: Name<'a>,
    pub terms: Vec<Term<'a>>,
    /// For each term, the column that it names.
    pub labels: Vec<Option<Name<'a>>>,
    /// Whether it ends in `..`.
    pub is_open: bool,
    pub span: Span,
}

#[derive(Clone)]
pub enum Formula<'a> {
    /// Of nothing, it is `true`.
    All(Vec<Formula<'a>>),
    /// Of nothing, it is `false`.
    Any(Vec<Formula<'a>>),

    Not(Box<Formula<'a>>, Span),
    Premise(Premise<'a>, Span),
}

#[derive(Clone)]
pub enum Premise<'a> {
    Atom(Atom<'a>),
    Compare(Term<'a>, Comparison, Term<'a>),
    /// `match` or `contains`.
    Test(Builtin, Vec<Term<'a>>),
    /// A declared functor that does not give 0.
    Call(Term<'a>),
    /// `X in {a, b}`.
    Member(Term<'a>, Vec<Term<'a>>),
    None(Box<Formula<'a>>),
    /// With the conclusion's place.
    ForAll(Box<Formula<'a>>, Box<Formula<'a>>, Span),
    Only(Vec<Name<'a>>, Box<Formula<'a>>),
    /// The condition of an `if`, which has no match, and the place of the whole `if`.
    Otherwise(Box<Formula<'a>>, Span),
}

#[derive(Clone)]
pub struct Term<'a> {
    pub form: Form<'a>,
    pub span: Span,
}

#[derive(Clone)]
pub enum Form<'a> {
    Variable(&'a str),
    Wildcard,
    Number(i64),
    Text(String),
    Builtin(Builtin, Vec<Term<'a>>),
    Declared(Name<'a>, Vec<Term<'a>>),
    Cast(Box<Term<'a>>, Name<'a>),
    Aggregate(Fold, Option<Box<Term<'a>>>, Box<Formula<'a>>),
    Record(Constructor<'a>, Vec<Term<'a>>),
}

#[derive(Clone, Copy)]
pub enum Constructor<'a> {
    Nil,
    Brackets,
    Branch(Name<'a>),
}

/// Whether a walk over variables enters aggregates and quantifiers, which are scopes of their own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    ThisScope,
    AllScopes,
}

impl<'a> Term<'a> {
    pub fn variables(&self, reach: Reach, found: &mut Vec<Name<'a>>) {
        match &self.form {
            Form::Variable(text) => found.push(Name { text, span: self.span }),
            Form::Builtin(_, terms) | Form::Declared(_, terms) | Form::Record(_, terms) => {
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

    /// Whether it is a record with a `_` somewhere in it.
    pub fn has_hole(&self) -> bool {
        let is_hole = |field: &Self| matches!(field.form, Form::Wildcard) || field.has_hole();
        matches!(&self.form, Form::Record(_, fields) if fields.iter().any(is_hole))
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
            Self::Member(term, members) => {
                [term].into_iter().chain(members).for_each(|it| it.variables(reach, found));
            }
            Self::Call(term) => term.variables(reach, found),
            Self::Only(names, _) if reach == Reach::ThisScope => found.extend(names),
            Self::Only(names, formula) => {
                found.extend(names);
                formula.variables(reach, found);
            }
            Self::None(formula) if reach == Reach::AllScopes => formula.variables(reach, found),
            Self::ForAll(premise, conclusion, _) if reach == Reach::AllScopes => {
                premise.variables(reach, found);
                conclusion.variables(reach, found);
            }
            // The condition of an `if` is walked where it holds.
            Self::None(_) | Self::ForAll(..) | Self::Otherwise(..) => {}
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
