//! A checked program: flat rules over numbered relations and variables.
//!
//! Disjunctions, several heads and nested terms are gone by this point, so an
//! engine needs no recursion to read a rule, except into an aggregate's body.

use serde::{Deserialize, Serialize};

use super::table_file::TableFile;

/// An index into [`Program::relations`].
pub type RelationId = usize;
/// An index into [`Rule::variables`].
pub type Variable = usize;

/// The most columns that a relation may have.
pub const MAX_ARITY: usize = 32;
/// The most literals that a rule may have, its aggregates' included.
pub const MAX_LITERALS: usize = 128;

/// The tag of `nil`, which sorts before all others.
pub const NIL: &str = "";
/// The tag of a record that is no branch of a data type.
pub const BRACKETS: &str = "[";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    pub sources: Vec<Source>,
    /// The places among those of the first file of a rewrite, and of the user's first. The library's come before.
    pub first_rewrite: usize,
    pub first_user: usize,
    pub relations: Vec<Relation>,
    pub rules: Vec<Rule>,
    /// The groups of mutually recursive relations, each after all that it depends on.
    /// Every relation is in exactly one.
    pub strata: Vec<Vec<RelationId>>,
    /// The names of the functors declared with `.functor`.
    pub functors: Vec<String>,
    /// By functor.
    pub signatures: Vec<Signature>,
    pub types: Vec<TypeName>,
    /// The branches of each record type and data type.
    pub records: Vec<Vec<Branch>>,
    pub constructors: Vec<Constructor>,
}

/// A `.new` declaration.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Constructor {
    pub tag: String,
    pub signature: Signature,
    /// Whether the last field stands for any number of them.
    pub repeats: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Branch {
    /// Its name, [`NIL`] or [`BRACKETS`].
    pub tag: String,
    pub fields: Vec<Column>,
}

/// A `.functor` declaration.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signature {
    pub parameters: Vec<Column>,
    pub result: Column,
    pub doc: String,
    pub span: Span,
}

/// A `.type` declaration.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TypeName {
    pub name: String,
    /// The text after its name.
    pub definition: String,
    /// Its words, if it is a closed set of them.
    pub words: Vec<String>,
    pub doc: String,
}

/// A rule file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub path: String,
    pub text: String,
}

/// A range of bytes in one of [`Program::sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub source: usize,
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Relation {
    pub name: String,
    pub columns: Vec<Column>,
    /// The `///` comment. A library relation without one is internal.
    pub doc: String,
    /// Declared by the library rather than by a user's program.
    pub in_library: bool,
    pub is_input: bool,
    /// Marked `.output`: by the user's program if there is one, or else by the library.
    pub is_output: bool,
    pub prints_size: bool,
    pub is_private: bool,
    pub is_inline: bool,
    pub role: Role,
    pub demand: Option<Demand>,
    pub input_file: TableFile,
    /// One for each `.output` that differs from the others.
    pub output_files: Vec<TableFile>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Written,
    /// Made by the compiler, to serve a written one.
    Made,
    /// The rows that nothing had subsumed when they appeared. Its one rule negates a relation of
    /// its own stratum, only to spare work: see `subsumption.rs`.
    Admitted,
    /// The rows that one rule of a rewrite gives an edit relation: see `rewrites.rs`.
    OneRule,
}

/// What a relation that is computed on demand is asked for by.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Demand {
    pub relation: RelationId,
    /// The columns that make a row of it.
    pub key: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub type_name: String,
    pub kind: Kind,
    /// An index into [`Program::types`], if its type is a closed set of words.
    pub vocabulary: Option<usize>,
}

/// The root of a column's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Number,
    /// A subtype of the library's `Entity`.
    Entity,
    /// A subtype of the library's `Expr`.
    Expr,
    /// Any other symbol. It may hold entities and expressions too.
    Symbol,
    /// An index into [`Program::records`].
    Record(usize),
}

/// A clause. Its body is in written order, and some order of it binds every variable.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rule {
    pub head: Atom,
    pub body: Vec<Literal>,
    /// The variables' names. Those made for nested terms have an empty one.
    pub variables: Vec<String>,
    pub span: Span,
    /// If it feeds a demand only for one relation's sake, that relation.
    pub asks_for: Option<RelationId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Atom {
    pub relation: RelationId,
    pub terms: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Term {
    Variable(Variable),
    /// Only in a body's atom, and as a call's result.
    Wildcard,
    Number(i64),
    Text(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Literal {
    pub condition: Condition,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Condition {
    Holds(Atom),
    Absent(Atom),
    /// `Equal` binds either side to the other. The rest need both sides bound.
    Compare(Term, Comparison, Term),
    /// Binds `result`, or tests it if it is bound. A functor that fails drops the row.
    Call {
        functor: Functor,
        arguments: Vec<Term>,
        result: Term,
    },
    Aggregate(Aggregate),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Functor {
    Builtin(Builtin),
    /// An index into [`Program::functors`].
    Declared(usize),
}

/// Soufflé's own operators and functors. Those that test give the number 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Builtin {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Negate,
    BitAnd,
    BitOr,
    BitXor,
    BitNot,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    LogicalAnd,
    LogicalOr,
    LogicalXor,
    LogicalNot,
    /// Of two or more numbers, or symbols.
    Min,
    Max,
    /// Of any number of symbols.
    Concatenate,
    Length,
    Substring,
    ToNumber,
    ToString,
    /// `match(pattern, text)`.
    Matches,
    /// `contains(part, text)`.
    Contains,
    /// Whether the first argument is spelled as the second, in a report or in a dump.
    /// A literal that meets an entity or an expression becomes this test.
    SpelledAs,
    /// `range(from, to)` or `range(from, to, step)`, which has many results.
    Range,
    /// `X in {a, b}`: each argument is a result.
    OneOf,
    /// The entities that are spelled so. It lets a name such as `%iv` ask a relation on demand.
    Named,
    /// The record of a tag and some fields.
    Construct,
    /// A record's field, given its tag and a position. It fails for another tag.
    Field,
}

impl Builtin {
    pub fn has_many_results(self) -> bool {
        matches!(self, Self::Range | Self::OneOf | Self::Named)
    }
}

/// `count`, `sum`, `min` or `max` over the matches of `body`, in which a wildcard
/// in an atom tells matches apart. `min` and `max` of nothing fail.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aggregate {
    pub fold: Fold,
    /// What is folded. `count` folds the number 1.
    pub value: Term,
    pub body: Vec<Literal>,
    /// The variables shared with the rest of the rule, which binds them first.
    pub group: Vec<Variable>,
    /// Bound, or tested if it is bound.
    pub result: Term,
}

impl Aggregate {
    /// Whether it is `0 = count`, which says "none" and is settled by the first match.
    pub fn is_negation(&self) -> bool {
        self.fold == Fold::Count && self.result == Term::Number(0)
    }

    /// Whether it matters how often a value occurs.
    pub fn counts_matches(&self) -> bool {
        matches!(self.fold, Fold::Count | Fold::Sum) && !self.is_negation()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fold {
    Count,
    Sum,
    Min,
    Max,
}

impl Program {
    /// The relation that a name means to the user, whose own hide the library's.
    pub fn relation(&self, name: &str) -> Option<RelationId> {
        let named = (0..self.relations.len()).filter(|&id| self.relations[id].name == name);
        let remoteness = |Relation { role, in_library, is_private, .. }: &Relation| {
            (*role != Role::Written, *in_library, *is_private)
        };
        named.min_by_key(|&id| remoteness(&self.relations[id]))
    }

    pub fn library_relation(&self, name: &str) -> Option<RelationId> {
        let named = (0..self.relations.len()).filter(|&id| self.relations[id].name == name);
        let in_library = named.filter(|&id| self.relations[id].in_library);
        // Of two layers of the library, the later one hides the earlier.
        let remoteness =
            |relation: &Relation| (relation.role != Role::Written, relation.is_private);
        in_library.rev().min_by_key(|&id| remoteness(&self.relations[id]))
    }

    /// The documented relation that collects what is asked of this one, or else this one if it is documented.
    pub fn public_demand(&self, relation: RelationId) -> Option<RelationId> {
        let demand = self.relations[relation].demand.as_ref().map_or(relation, |it| it.relation);
        Some(demand).filter(|&it| !self.relations[it].doc.is_empty())
    }

    /// The library's facts, and the inputs that a program declares.
    pub fn inputs(&self) -> impl Iterator<Item = &Relation> {
        self.relations.iter().filter(|relation| relation.is_input)
    }

    /// Whether a relation must stay empty, as all in the library's `invariants.dl` must.
    pub fn is_invariant(&self, relation: RelationId) -> bool {
        let Relation { in_library, role, span, .. } = self.relations[relation];
        in_library
            && role == Role::Written
            && std::path::Path::new(&self.sources[span.source].path).ends_with("invariants.dl")
    }

    /// Where a span starts, as `path:line`.
    pub fn place(&self, span: Span) -> String {
        let source = &self.sources[span.source];
        format!("{}:{}", source.path, source.text[..span.start].matches('\n').count() + 1)
    }
}

impl Span {
    /// From the start of this span to the end of a later one.
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end.max(self.end), ..self }
    }
}

impl Relation {
    pub(super) fn new(name: &str, columns: Vec<Column>, span: Span) -> Self {
        Self {
            name: name.into(),
            columns,
            doc: String::new(),
            in_library: false,
            is_input: false,
            is_output: false,
            prints_size: false,
            is_private: false,
            is_inline: false,
            role: Role::Written,
            demand: None,
            input_file: TableFile::default(),
            output_files: Vec::new(),
            span,
        }
    }

    /// One with the same name and columns, for the compiler's use.
    pub(super) fn made_like(&self) -> Self {
        let made = Self::new(&self.name, self.columns.clone(), self.span);
        Self { role: Role::Made, in_library: self.in_library, ..made }
    }

    /// `phi(phi: Value, block: Block)`.
    pub fn signature(&self) -> String {
        format!("{}({})", self.name, Column::list(&self.columns))
    }
}

impl Column {
    /// `phi: Value, block: Block`.
    pub fn list(columns: &[Self]) -> String {
        let written = columns.iter().map(|column| match column.name.as_str() {
            "" => column.type_name.clone(),
            name => format!("{name}: {}", column.type_name),
        });
        written.collect::<Vec<_>>().join(", ")
    }
}

impl Rule {
    /// The relations in its body, those under negations and aggregates included.
    pub fn relations_used(&self) -> Vec<RelationId> {
        let atoms = all_literals(&self.body).filter_map(|literal| literal.condition.atom());
        atoms.map(|atom| atom.relation).collect()
    }

    /// Has the atoms of its body read other relations.
    pub(super) fn redirect(&mut self, to: impl Fn(RelationId) -> RelationId) {
        let mut pending = Vec::from_iter(&mut self.body);
        while let Some(literal) = pending.pop() {
            match &mut literal.condition {
                Condition::Holds(atom) | Condition::Absent(atom) => {
                    atom.relation = to(atom.relation)
                }
                Condition::Aggregate(aggregate) => pending.extend(&mut aggregate.body),
                Condition::Compare(..) | Condition::Call { .. } => {}
            }
        }
    }
}

/// The literals of a body and of its aggregates.
pub fn all_literals(body: &[Literal]) -> impl Iterator<Item = &Literal> {
    let mut pending = Vec::from_iter(body);
    std::iter::from_fn(move || {
        let literal = pending.pop()?;
        if let Condition::Aggregate(aggregate) = &literal.condition {
            pending.extend(&aggregate.body);
        }
        Some(literal)
    })
}

/// Which of a rule's `count` variables have values after `body`, starting from `given`.
pub(super) fn bound_by(body: &[Literal], given: &[Variable], count: usize) -> Vec<bool> {
    let mut bound = vec![false; count];
    given.iter().for_each(|&variable| bound[variable] = true);
    let mut waiting: Vec<&Condition> = body.iter().map(|literal| &literal.condition).collect();
    loop {
        let before = waiting.len();
        waiting.retain(|condition| {
            let is_ready = condition.is_ready(|variable| bound[variable]);
            if is_ready {
                condition.variables().into_iter().for_each(|variable| bound[variable] = true);
            }
            !is_ready
        });
        if waiting.len() == before {
            return bound;
        }
    }
}

impl Term {
    pub fn variable(&self) -> Option<Variable> {
        if let Self::Variable(variable) = *self { Some(variable) } else { None }
    }
}

impl Condition {
    pub fn atom(&self) -> Option<&Atom> {
        if let Self::Holds(atom) | Self::Absent(atom) = self { Some(atom) } else { None }
    }

    /// The variables that it shares with its neighbours: not an aggregate's own.
    pub fn variables(&self) -> Vec<Variable> {
        match self {
            Self::Holds(atom) | Self::Absent(atom) => {
                atom.terms.iter().filter_map(Term::variable).collect()
            }
            Self::Compare(left, _, right) => {
                [left, right].into_iter().filter_map(Term::variable).collect()
            }
            Self::Call { arguments, result, .. } => {
                arguments.iter().chain([result]).filter_map(Term::variable).collect()
            }
            Self::Aggregate(Aggregate { group, result, .. }) => {
                group.iter().copied().chain(result.variable()).collect()
            }
        }
    }

    /// Whether it can be evaluated. Afterwards, all its variables are bound.
    pub fn is_ready(&self, is_bound: impl Fn(Variable) -> bool) -> bool {
        let has_value = |term: &Term| term.variable().is_none_or(&is_bound);
        match self {
            Self::Holds(_) => true,
            Self::Absent(atom) => atom.terms.iter().all(has_value),
            Self::Compare(left, Comparison::Equal, right) => has_value(left) || has_value(right),
            Self::Compare(left, _, right) => has_value(left) && has_value(right),
            Self::Call { arguments, .. } => arguments.iter().all(has_value),
            Self::Aggregate(aggregate) => aggregate.group.iter().all(|&it| is_bound(it)),
        }
    }
}

impl Comparison {
    pub(super) fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
        }
    }
}
