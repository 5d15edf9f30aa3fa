//! What a plan is made of. `plan` builds it and `join` runs it.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::plan::Progress;
use super::query::Register;
use super::store::Order;
use crate::lang::{Comparison, Fold, Functor, RelationId};

pub struct Stage {
    pub steps: Vec<Step>,
    /// The ways to go on. With none, the query has matched.
    pub lookups: Vec<Lookup>,
    pub yields: SmallVec<[Register; 4]>,
    /// Whether all that the query yields is known, so that one match is enough.
    pub settled: bool,
    /// Whether the lookups share no variable with the goals so far.
    pub unconnected: bool,
    pub progress: Box<Progress>,
}

#[repr(u8)]
pub enum Step {
    /// Whether some row matches, by any one of the lookups.
    Test {
        lookups: Vec<Lookup>,
        expected: bool,
    },
    Compare(Register, Comparison, Register),
    Copy {
        from: Register,
        to: Register,
    },
    Call {
        functor: Functor,
        arguments: SmallVec<[Register; 4]>,
        result: Target,
    },
    Aggregate {
        fold: Fold,
        stage: Box<Stage>,
        group: Vec<Register>,
        result: Target,
    },
}

/// What becomes of a computed value.
#[derive(Clone, Copy)]
pub enum Target {
    Bind(Register),
    Check(Register),
    Discard,
}

/// A way to find an atom's rows. It holds its lists in place, because loading a module
/// pushes every plan out of the cache, and each pointer then costs a miss.
pub struct Lookup {
    pub relation: RelationId,
    pub order: Order,
    pub stride: usize,
    /// Every known position, the key's too: an index may offer a few rows too many.
    pub checks: Slots,
    /// How many of those lead the row, and so make up the key.
    pub key_len: usize,
    pub binds: Slots,
    /// Positions of a variable that this same atom binds elsewhere.
    pub repeats: Box<[Slot]>,
    pub extremum: Option<Box<Extremum>>,
    /// The goal that it serves, and the stage after it.
    pub goal: usize,
    pub next: OnceCell<Box<Stage>>,
}

/// Pairs a position in a row, in the index's order of columns, with a register.
#[derive(Clone, Copy)]
pub struct Slot {
    pub position: u32,
    pub register: u32,
}

pub type Slots = SmallVec<[Slot; 3]>;

impl Slot {
    pub fn position(self) -> usize {
        self.position as usize
    }

    pub fn register(self) -> Register {
        self.register as Register
    }
}

/// Marks a lookup whose position after the key is the value of a `min` or `max`. Its first
/// match from the right end is the answer, which makes "the next one after N" logarithmic.
pub struct Extremum {
    pub ascending: bool,
    /// A value before which no row can match.
    pub from: Option<Register>,
}
