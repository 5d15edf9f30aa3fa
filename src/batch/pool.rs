//! Keeps every worker busy, and puts their replies back in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::protocol::Setup;
use super::worker::{Reply, Worker};
use crate::error::Result;
use crate::input::Input;

/// How far each worker may run ahead of a slow module or a slow reader, in bytes of replies.
const BACKLOG_PER_WORKER: usize = 16 << 20;

#[derive(Default)]
struct Queue {
    /// How many turns have been given to workers.
    started: usize,
    finished: BTreeMap<usize, Reply>,
    finished_bytes: usize,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
    cancelled: AtomicBool,
}

/// Runs the selected inputs, and gives `accept` each reply in turn.
pub fn run(
    setup: &Setup,
    inputs: &[Input],
    selected: &[usize],
    jobs: NonZeroUsize,
    mut accept: impl FnMut(&Input, Reply) -> Result<()>,
) -> Result<()> {
    let jobs = jobs.get().min(selected.len());
    let shared = Shared::default();
    thread::scope(|scope| {
        for _ in 0..jobs {
            scope.spawn(|| {
                let mut worker = Worker::new(setup, &shared.cancelled);
                while let Some(turn) = shared.next_turn(selected.len(), jobs * BACKLOG_PER_WORKER) {
                    shared.finish(turn, worker.run(selected[turn], &inputs[selected[turn]]));
                }
            });
        }
        let _even_on_a_panic = Cancel(&shared);
        let mut turns = selected.iter().enumerate();
        turns.try_for_each(|(turn, &index)| accept(&inputs[index], shared.take(turn)))
    })
}

impl Shared {
    fn wait_while(&self, condition: impl FnMut(&mut Queue) -> bool) -> MutexGuard<'_, Queue> {
        let queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        self.changed.wait_while(queue, condition).unwrap_or_else(PoisonError::into_inner)
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.wait_while(|_| false)
    }

    fn next_turn(&self, turns: usize, backlog: usize) -> Option<usize> {
        let is_cancelled = || self.cancelled.load(Ordering::Relaxed);
        let mut queue = self.wait_while(|queue| queue.finished_bytes > backlog && !is_cancelled());
        let turn = queue.started;
        queue.started += 1;
        (turn < turns && !is_cancelled()).then_some(turn)
    }

    fn finish(&self, turn: usize, reply: Reply) {
        let mut queue = self.lock();
        queue.finished_bytes += size(&reply);
        queue.finished.insert(turn, reply);
        self.changed.notify_all();
    }

    fn take(&self, turn: usize) -> Reply {
        let mut queue = self.wait_while(|queue| !queue.finished.contains_key(&turn));
        let reply = queue.finished.remove(&turn).expect("it was waited for");
        queue.finished_bytes -= size(&reply);
        self.changed.notify_all();
        reply
    }
}

fn size(reply: &Reply) -> usize {
    size_of::<Reply>() + reply.output.as_ref().map_or(0, Vec::len) + reply.llvm_output.len()
}

/// Stops the workers when it is dropped.
struct Cancel<'a>(&'a Shared);

impl Drop for Cancel<'_> {
    fn drop(&mut self) {
        let _queue = self.0.lock();
        self.0.cancelled.store(true, Ordering::Relaxed);
        self.0.changed.notify_all();
    }
}
