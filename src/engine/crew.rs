//! Shares one round of a stratum among threads: its rules, and parts of their recent rows.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::host::{Host, Lease, Stop};
use super::join::{Join, Machine, Sink};
use super::plan::Task;
use super::rows::{Pending, Store};
use crate::facts::Cell;

/// Handing over fewer recent rows than this costs more than it saves.
const FEWEST_ROWS: usize = 256;
const PARTS_PER_THREAD: usize = 2;

/// A rule, and the recent rows of its driver if it has one.
pub type Share<'a> = (&'a Task, Option<&'a [Cell]>);

pub struct Crew<'a, H> {
    host: &'a Mutex<H>,
    /// Kept for what they remember.
    idle_machines: Mutex<Vec<Machine>>,
}

impl<'a, H: Host> Crew<'a, H> {
    /// There is a crew only if other threads can reach the host.
    pub fn sharing(host: &Lease<'a, H>) -> Option<Self> {
        match *host {
            Lease::Sole(_) => None,
            Lease::Shared(host) => Some(Self { host, idle_machines: Mutex::default() }),
        }
    }

    /// The rows of each part that matched or failed, or `None` if the work is not worth sharing.
    #[inline(never)]
    pub fn run<'s>(
        &self,
        shares: impl Iterator<Item = Share<'s>>,
        stores: &[Arc<Store>],
        model: &Machine,
    ) -> Option<Vec<(&'s Task, Result<Pending, Stop>)>> {
        let (mut parts, mut is_worth_sharing) = (Vec::new(), false);
        for (task, recent) in shares.filter(|(task, _)| !task.is_idle(stores)) {
            let Some(recent) = recent else {
                parts.push((task, None));
                is_worth_sharing = true;
                continue;
            };
            let stride = usize::from(task.driver_stride);
            let (rows, threads) = (recent.len() / stride, rayon::current_num_threads());
            let each = rows.div_ceil(PARTS_PER_THREAD * threads).max(FEWEST_ROWS);
            parts.extend(recent.chunks(each * stride).map(|part| (task, Some(part))));
            is_worth_sharing |= rows >= FEWEST_ROWS;
        }
        let idle = || self.idle_machines.lock().unwrap_or_else(PoisonError::into_inner);
        let run = |(task, recent): Share<'s>| {
            let spare = idle().pop();
            let mut machine = spare.unwrap_or_else(|| model.another());
            let mut pending = Pending::new(Vec::new(), task.arity.into(), machine.max_rows);
            let mut sink = Sink::Rows { pending: &mut pending, derived: &mut 0 };
            let outcome = Join::new(stores, &mut machine, Lease::Shared(self.host))
                .task(task, recent, &mut sink);
            idle().push(machine);
            outcome.map(|matched| matched.then_some(pending)).transpose().map(|rows| (task, rows))
        };
        (is_worth_sharing && parts.len() > 1)
            .then(|| parts.into_par_iter().with_max_len(1).filter_map(run).collect())
    }
}
