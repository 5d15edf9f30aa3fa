//! Which bytes each instruction of a loop touches in which iteration, and the conflicts among them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::objects::Byte;
use crate::generate::memory::ir::{Block, Value};

/// A set of iterations or of distances, a bit for each. No loop may run longer than it can hold.
pub type Iterations = u128;

/// One run of a loop, from its entry to its exit.
pub struct LoopRun {
    pub header: Block,
    pub iteration: u32,
    touches: FxHashMap<Byte, Vec<Touch>>,
}

struct Touch {
    instruction: Value,
    writes: bool,
    iterations: Iterations,
}

/// What all the runs of one loop have shown.
#[derive(Default)]
pub struct Observed {
    pub went_round: bool,
    pub wrote_in_several_iterations: bool,
    /// The distances, by source, sink and kind.
    pub conflicts: BTreeMap<(Value, Value, &'static str), Iterations>,
    /// A reader, and a writer of one of its bytes in any iteration of the same run.
    pub overwritten: BTreeSet<(Value, Value)>,
}

impl LoopRun {
    pub fn new(header: Block) -> Self {
        Self { header, iteration: 0, touches: FxHashMap::default() }
    }

    pub fn touch(&mut self, byte: Byte, instruction: Value, writes: bool) {
        let (touches, now) = (self.touches.entry(byte).or_default(), 1 << self.iteration);
        match touches.iter_mut().find(|it| (it.instruction, it.writes) == (instruction, writes)) {
            Some(touch) => touch.iterations |= now,
            None => touches.push(Touch { instruction, writes, iterations: now }),
        }
    }
}

impl Observed {
    pub fn add(&mut self, run: LoopRun) {
        self.went_round |= run.iteration > 0;
        let writes = run.touches.values().flatten().filter(|touch| touch.writes);
        let writing = writes.fold(0, |all, touch| all | touch.iterations);
        self.wrote_in_several_iterations |= writing.count_ones() > 1;
        for touches in run.touches.values() {
            for source in touches {
                touches.iter().for_each(|sink| self.add_pair(source, sink));
            }
        }
    }

    fn add_pair(&mut self, source: &Touch, sink: &Touch) {
        let kind = match (source.writes, sink.writes) {
            (true, true) => "output",
            (true, false) => "flow",
            (false, true) => "anti",
            (false, false) => return,
        };
        if kind == "anti" {
            self.overwritten.insert((source.instruction, sink.instruction));
        }
        let later = |first| (sink.iterations >> first) & !1;
        let distances = members(source.iterations).map(later).fold(0, |all, some| all | some);
        if distances != 0 {
            let pair = (source.instruction, sink.instruction, kind);
            *self.conflicts.entry(pair).or_default() |= distances;
        }
    }
}

pub fn members(set: Iterations) -> impl Iterator<Item = u32> {
    (set.trailing_zeros()..Iterations::BITS - set.leading_zeros())
        .filter(move |bit| set >> bit & 1 == 1)
}
