//! Evaluates one large module on several threads. Strata that do not need each other run side by side,
//! and a thread that finds none ready helps with another's rounds.

use std::collections::BinaryHeap;
use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use super::fixpoint::{Derived, Options, Run};
use super::host::{Host, Lease};
use super::join::Machine;
use super::plan::{Schedule, Stratum};
use crate::error::{Error, Result};
use crate::facts::Table;

/// As much as a main thread has, since the algebra recurses.
const STACK_BYTES: usize = 8 << 20;

static ALLOWED: OnceLock<NonZeroUsize> = OnceLock::new();

/// Lets this process use so many threads for one module. Until then it uses the caller's alone.
pub fn allow_threads(count: NonZeroUsize) {
    ALLOWED.get_or_init(|| count);
}

/// The threads, unless just one is allowed or the system refuses more.
pub fn pool() -> Option<&'static ThreadPool> {
    static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
    let count = ALLOWED.get().map(|count| count.get()).filter(|&count| count > 1)?;
    let start = || ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build().ok();
    POOL.get_or_init(start).as_ref()
}

struct Shared<'a, H> {
    schedule: &'a Schedule,
    machine: &'a Machine,
    host: &'a Mutex<H>,
    cancelled: &'a Arc<AtomicBool>,
    /// For each stratum, those that read it.
    readers: Vec<Vec<usize>>,
    /// For each stratum, the rules on the longest chain of strata from it on.
    heights: Vec<usize>,
    state: Mutex<State>,
}

struct State {
    derived: Derived,
    facts: Vec<Option<Table>>,
    /// For each stratum, how many that it reads are unfinished.
    awaited: Vec<usize>,
    /// For each relation, how many unfinished strata touch it.
    uses_left: Vec<usize>,
    /// The strata that can start, by height.
    ready: BinaryHeap<(usize, usize)>,
    failure: Option<Error>,
}

pub fn strata<H: Host>(
    pool: &ThreadPool,
    schedule: &Schedule,
    facts: Vec<Option<Table>>,
    machine: &Machine,
    host: &Mutex<H>,
    cancelled: &Arc<AtomicBool>,
) -> Result<Derived> {
    let (count, relations) = (schedule.strata.len(), schedule.arities.len());
    let (mut home, mut uses_left) = (vec![0; relations], vec![0; relations]);
    let (mut readers, mut awaited) = (vec![Vec::new(); count], vec![0; count]);
    for (place, stratum) in schedule.strata.iter().enumerate() {
        schedule.members[stratum.members.clone()].iter().for_each(|it| home[it.relation] = place);
        for touched in &schedule.touched[stratum.touched.clone()] {
            uses_left[touched.relation] += 1;
            if home[touched.relation] != place {
                readers[home[touched.relation]].push(place);
                awaited[place] += 1;
            }
        }
    }
    let mut heights = vec![0; count];
    for (place, stratum) in schedule.strata.iter().enumerate().rev() {
        let after = readers[place].iter().map(|&reader| heights[reader]).max();
        heights[place] = rules_in(stratum, schedule) + after.unwrap_or(0);
    }
    let ready: BinaryHeap<_> =
        (0..count).filter(|&it| awaited[it] == 0).map(|it| (heights[it], it)).collect();
    let (turns, derived) = (ready.len(), Derived::empty(schedule));
    let state = Mutex::new(State { derived, facts, awaited, uses_left, ready, failure: None });
    let shared = Shared { schedule, machine, host, cancelled, readers, heights, state };
    pool.scope(|scope| (0..turns).for_each(|_| scope.spawn(|scope| shared.take_turn(scope))));
    let State { derived, failure, .. } =
        shared.state.into_inner().unwrap_or_else(PoisonError::into_inner);
    failure.map_or(Ok(derived), Err)
}

fn rules_in(stratum: &Stratum, schedule: &Schedule) -> usize {
    let members = schedule.members[stratum.members.clone()].iter();
    stratum.once.len() + members.map(|member| member.on_recent.len()).sum::<usize>()
}

impl<H: Host> Shared<'_, H> {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs the highest stratum that is ready. There is one turn for each that becomes so.
    fn take_turn<'s>(&'s self, scope: &Scope<'s>) {
        let Self { schedule, cancelled, .. } = *self;
        let mut state = self.state();
        let Some((_, place)) = state.ready.pop().filter(|_| state.failure.is_none()) else {
            return;
        };
        let (stratum, mut seen) = (&schedule.strata[place], Derived::empty(schedule));
        let touched = &schedule.touched[stratum.touched.clone()];
        touched
            .iter()
            .for_each(|it| seen.stores[it.relation] = state.derived.stores[it.relation].clone());
        drop(state);

        let options =
            Options { max_rows: self.machine.max_rows, costs: None, trace: false, cancelled };
        let mut run =
            Run::new(schedule, seen, self.machine.another(), Lease::Shared(self.host), options);
        let outcome = run.stratum(stratum, |relation| self.state().facts[relation].take());

        let mut state = self.state();
        if let Err(error) = outcome {
            state.failure.get_or_insert(error);
            return;
        }
        for member in &schedule.members[stratum.members.clone()] {
            state.derived.stores[member.relation] = run.derived.stores[member.relation].clone();
        }
        drop(run);
        for touched in touched {
            state.uses_left[touched.relation] -= 1;
            if state.uses_left[touched.relation] == 0 {
                state.derived.free(touched, schedule);
            }
        }
        for &reader in &self.readers[place] {
            state.awaited[reader] -= 1;
            if state.awaited[reader] == 0 {
                state.ready.push((self.heights[reader], reader));
                scope.spawn(|scope| self.take_turn(scope));
            }
        }
    }
}
