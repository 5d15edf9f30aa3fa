//! A rule's body over registers: its variables first, then the constants.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::lang::{Atom, Comparison, Condition, Fold, Functor, Literal, RelationId, Term};

pub type Register = usize;

pub struct Query {
    pub goals: Vec<Goal>,
    /// What each match yields: a rule's head, or an aggregate's value.
    pub yields: Vec<Register>,
    pub fold: Option<Fold>,
    /// Whether every match counts, rather than every distinct result.
    pub counts_matches: bool,
    /// Registers from here on hold constants.
    pub variables: usize,
}

/// The goals of a query that are met so far, and the variables that they bind.
#[derive(Clone)]
pub struct Progress {
    pub(super) query: Arc<Query>,
    pub(super) bound: SmallVec<[bool; 32]>,
    pub(super) done: SmallVec<[bool; 24]>,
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
        let mut goals: Vec<Goal> = body.iter().filter_map(|it| self.goal(&it.condition)).collect();
        self.put_constants_in_atoms(&mut goals);
        let (yields, variables) = (self.registers(yields), self.variables);
        Query { goals, yields, fold: None, counts_matches: false, variables }
    }

    /// With `Slot = 0`, an atom that has `Slot` is tied to no other, though the variable is bound.
    fn put_constants_in_atoms(&self, goals: &mut [Goal]) {
        let constant = |goal: &Goal| match *goal {
            Goal::Compare(left, Comparison::Equal, right) if left.max(right) >= self.variables => {
                Some((left.min(right), left.max(right)))
            }
            _ => None,
        };
        for (variable, constant) in goals.iter().filter_map(constant).collect::<Vec<_>>() {
            for goal in goals.iter_mut().filter(|_| variable < self.variables) {
                if let Goal::Holds(Pattern { columns, .. }) = goal {
                    columns
                        .iter_mut()
                        .flatten()
                        .filter(|it| **it == variable)
                        .for_each(|it| *it = constant);
                }
            }
        }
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
