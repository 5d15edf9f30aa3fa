//! A rule's body over registers: its variables first, then the constants.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::lang::{Atom, Comparison, Condition, Fold, Functor, Literal, RelationId, Term};

pub type Register = usize;

/// A set of the first few registers, which are those that a batch can have a column for.
#[derive(Clone, Copy)]
pub struct Registers(u32);

impl Registers {
    pub const CAPACITY: usize = u32::BITS as usize;
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);

    /// Leaves out those past the capacity.
    pub fn of(registers: impl IntoIterator<Item = Register>) -> Self {
        let mut set = Self::NONE;
        registers.into_iter().for_each(|register| set.add(register));
        set
    }

    pub fn add(&mut self, register: Register) {
        self.0 |= Self::bit(register);
    }

    pub fn has(self, register: Register) -> bool {
        self.0 & Self::bit(register) != 0
    }

    fn bit(register: Register) -> u32 {
        if register < Self::CAPACITY { 1 << register } else { 0 }
    }
}

impl std::ops::BitAnd for Registers {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Iterator for Registers {
    type Item = Register;
    fn next(&mut self) -> Option<Register> {
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros() as Register)?;
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}

pub struct Query {
    pub goals: Vec<Goal>,
    /// What each match yields: a rule's head, or an aggregate's value.
    pub yields: Vec<Register>,
    pub fold: Option<Fold>,
    /// Whether every match counts, rather than every distinct result.
    pub counts_matches: bool,
    /// Registers from here on hold constants.
    pub variables: usize,
    /// Whether a batch has a column for each of its variables.
    pub fits_a_batch: bool,
}

pub enum Goal {
    Holds(Pattern),
    Absent(Pattern),
    Compare(Register, Comparison, Register),
    Call { functor: Functor, arguments: Vec<Register>, result: Option<Register> },
    Aggregate { query: Arc<Query>, group: Vec<Register>, result: Option<Register> },
}

pub struct Pattern {
    pub relation: RelationId,
    /// `None` is a wildcard.
    pub columns: Vec<Option<Register>>,
    /// Whether the host answers it, and so would rather test a pair than list them.
    pub computed: bool,
}

impl Goal {
    /// The registers that hold values once the goal is met.
    pub fn binds(&self) -> Vec<Register> {
        match self {
            Goal::Holds(pattern) => pattern.columns.iter().flatten().copied().collect(),
            &Goal::Compare(left, _, right) => vec![left, right],
            Goal::Call { result, .. } | Goal::Aggregate { result, .. } => Vec::from_iter(*result),
            Goal::Absent(_) => Vec::new(),
        }
    }

    /// Calls `visit` with each register that the goal reads or binds.
    pub fn for_each_register(&self, mut visit: impl FnMut(Register)) {
        match self {
            Goal::Holds(pattern) | Goal::Absent(pattern) => {
                pattern.columns.iter().flatten().copied().for_each(visit);
            }
            &Goal::Compare(left, _, right) => [left, right].into_iter().for_each(visit),
            Goal::Call { arguments: inputs, result, .. }
            | Goal::Aggregate { group: inputs, result, .. } => {
                inputs.iter().chain(result).for_each(|&register| visit(register));
            }
        }
    }

    /// What a functor or an aggregate needs, and what it gives.
    pub fn computation(&self) -> Option<(&[Register], Option<Register>)> {
        match self {
            Goal::Call { arguments: inputs, result, .. }
            | Goal::Aggregate { group: inputs, result, .. } => Some((inputs, *result)),
            _ => None,
        }
    }
}

/// Turns bodies into queries that share one set of registers.
pub struct Lowering<'a> {
    variables: usize,
    computed: &'a [RelationId],
    constants: Vec<Term>,
    registers: FxHashMap<Term, Register>,
}

impl<'a> Lowering<'a> {
    /// No body may have more than `variables` variables.
    pub fn new(variables: usize, computed: &'a [RelationId]) -> Self {
        Self { variables, computed, constants: Vec::new(), registers: FxHashMap::default() }
    }

    /// The constants to load, in order, after the variables' registers.
    pub fn into_constants(self) -> Vec<Term> {
        self.constants
    }

    pub fn query(&mut self, body: &[Literal], yields: &[Term]) -> Query {
        let goals: Vec<Goal> = body.iter().filter_map(|it| self.goal(&it.condition)).collect();
        let (yields, variables) = (self.registers(yields), self.variables);
        let (beyond, mut fits_a_batch) = (Registers::CAPACITY..variables, true);
        for goal in &goals {
            goal.for_each_register(|register| fits_a_batch &= !beyond.contains(&register));
        }
        Query { goals, yields, fold: None, counts_matches: false, variables, fits_a_batch }
    }

    fn goal(&mut self, condition: &Condition) -> Option<Goal> {
        Some(match condition {
            Condition::Holds(atom) => Goal::Holds(self.pattern(atom)),
            Condition::Absent(atom) => Goal::Absent(self.pattern(atom)),
            Condition::Compare(left, comparison, right) => {
                Goal::Compare(self.register(left)?, *comparison, self.register(right)?)
            }
            Condition::Call { functor, arguments, result } => Goal::Call {
                functor: *functor,
                arguments: self.registers(arguments),
                result: self.register(result),
            },
            Condition::Aggregate(aggregate) => {
                let query = Query {
                    fold: Some(aggregate.fold),
                    counts_matches: aggregate.counts_matches(),
                    ..self.query(&aggregate.body, std::slice::from_ref(&aggregate.value))
                };
                Goal::Aggregate {
                    query: Arc::new(query),
                    group: aggregate.group.clone(),
                    result: self.register(&aggregate.result),
                }
            }
        })
    }

    fn pattern(&mut self, atom: &Atom) -> Pattern {
        Pattern {
            relation: atom.relation,
            columns: atom.terms.iter().map(|term| self.register(term)).collect(),
            computed: self.computed.contains(&atom.relation),
        }
    }

    fn registers(&mut self, terms: &[Term]) -> Vec<Register> {
        terms.iter().filter_map(|term| self.register(term)).collect()
    }

    fn register(&mut self, term: &Term) -> Option<Register> {
        match term {
            Term::Wildcard => None,
            Term::Variable(variable) => Some(*variable),
            constant => Some(*self.registers.entry(constant.clone()).or_insert_with(|| {
                self.constants.push(constant.clone());
                self.variables + self.constants.len() - 1
            })),
        }
    }
}
