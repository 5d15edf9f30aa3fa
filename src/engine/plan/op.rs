//! What a plan is made of. `planner` builds it, and `join` runs it.
//!
//! Loading a module pushes every plan out of the cache, and each pointer then costs a miss. So
//! the likeliest way through a rule is one small array, and only the other ways hang off it.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::query::{Progress, Register};
use crate::engine::rows::Order;
use crate::lang::{Builtin, Comparison, Fold, Functor, RelationId};

/// Ends in [`Op::Yield`].
pub type Plan = Box<[Op]>;

pub enum Op {
    /// Whether some row matches.
    Test {
        access: Access,
        expected: bool,
    },
    Step(Step),
    Scan(Scan),
    /// Runs the rest of the plan for each result of a functor that has many. A test of `range` or
    /// `in` is a step.
    Each {
        functor: Builtin,
        arguments: RegisterList,
        result: Target,
    },
    /// The query has matched. Where the task is a relation's facts, this lists row after row.
    Yield(RegisterList),
}

/// A computation, which can drop a match or bind a variable, but never multiplies matches.
pub enum Step {
    Compare(Register, Comparison, Register),
    Copy { from: Register, to: Register },
    Call { functor: Functor, arguments: RegisterList, result: Target },
    Aggregate { fold: Fold, plan: Plan, group: RegisterList, result: Target },
}

/// Runs the rest of the plan for each row that matches.
pub struct Scan {
    pub access: Access,
    /// Whether all that the query yields is known, so that one match is enough.
    pub settled: bool,
    /// Whether its atoms share no variable with the goals so far.
    pub unconnected: bool,
}

/// The likeliest lookup, and the choice to make if it finds many rows.
pub struct Access {
    pub lookup: Lookup,
    pub choice: Box<Choice>,
}

pub struct Choice {
    /// The likeliest first.
    pub ways: Vec<Way>,
    pub progress: Progress,
}

/// A way to meet a goal.
pub struct Way {
    pub goal: usize,
    pub lookup: Lookup,
    pub extremum: Option<Extremum>,
    /// Planned when the way is first taken, unless it meets the same goal as the likeliest.
    pub rest: OnceLock<Plan>,
}

/// Finds an atom's rows in one order of its columns.
#[derive(Clone)]
pub struct Lookup {
    /// The checks, then the binds, then the repeats.
    pub slots: SmallVec<[Slot; 4]>,
    pub relation: u32,
    /// The register of the key's first cell. Most lookups need no other slot to find their rows.
    pub lead: u32,
    pub order: Order,
    pub stride: u8,
    pub ends: Ends,
    /// Whether every row that starts with the lead matches.
    pub is_exact: bool,
    /// Whether no other way is worth a look, however many rows this one finds.
    pub is_sole: bool,
    /// Whether rows may differ only under a `_`, and so give the same match again.
    pub may_repeat: bool,
}

/// Where each part of a lookup's slots ends.
#[derive(Clone, Copy)]
pub struct Ends {
    pub key: u8,
    pub checks: u8,
    pub binds: u8,
}

impl Lookup {
    pub fn relation(&self) -> RelationId {
        self.relation as RelationId
    }

    pub fn stride(&self) -> usize {
        self.stride.into()
    }

    #[inline(always)]
    pub fn lead(&self) -> Option<Register> {
        (self.ends.key > 0).then_some(self.lead as Register)
    }

    /// Every known position, the key's too.
    pub fn checks(&self) -> &[Slot] {
        &self.slots[..self.ends.checks.into()]
    }

    /// What is left to check of the rows that an index offers, which is exact in the key's first.
    #[inline(always)]
    pub fn later_checks(&self) -> &[Slot] {
        &self.slots[usize::from(self.ends.key > 0)..self.ends.checks.into()]
    }

    /// The checks that lead the row.
    pub fn key(&self) -> &[Slot] {
        &self.slots[..self.ends.key.into()]
    }

    pub fn binds(&self) -> &[Slot] {
        &self.slots[self.ends.checks.into()..self.ends.binds.into()]
    }

    /// Positions of a variable that this same atom binds elsewhere.
    pub fn repeats(&self) -> &[Slot] {
        &self.slots[self.ends.binds.into()..]
    }
}

/// Pairs a position in a row, in the index's order of columns, with a register.
#[derive(Clone, Copy)]
pub struct Slot(u32);

impl Slot {
    const POSITIONS: usize = crate::lang::MAX_ARITY;

    pub fn new(position: usize, register: Register) -> Self {
        Self((register * Self::POSITIONS + position) as u32)
    }

    pub fn position(self) -> usize {
        self.0 as usize % Self::POSITIONS
    }

    pub fn register(self) -> Register {
        self.0 as usize / Self::POSITIONS
    }
}

pub struct RegisterList(SmallVec<[u32; 4]>);

impl RegisterList {
    pub fn new(registers: &[Register]) -> Self {
        Self(registers.iter().map(|&register| register as u32).collect())
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Register> {
        self.0.iter().map(|&register| register as Register)
    }
}

/// What becomes of a computed value.
#[derive(Clone, Copy)]
pub enum Target {
    Bind(u32),
    Check(u32),
    Discard,
}

impl Op {
    /// The register that it computes.
    pub fn output(&self) -> Option<Register> {
        match *self {
            Op::Step(Step::Copy { to, .. }) => Some(to),
            Op::Step(Step::Call { result: Target::Bind(to), .. })
            | Op::Step(Step::Aggregate { result: Target::Bind(to), .. })
            | Op::Each { result: Target::Bind(to), .. } => Some(to as Register),
            _ => None,
        }
    }
}

/// Marks a lookup whose position after the key is the value of a `min` or `max`. Its first
/// match from the right end is the answer, which makes "the next one after N" logarithmic.
pub struct Extremum {
    pub ascending: bool,
    /// A value before which no row can match.
    pub from: Option<Register>,
}
