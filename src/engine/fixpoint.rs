//! Evaluates a schedule on one module's facts: stratum by stratum, semi-naively.

use std::slice::from_mut;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::builtin::TEXT_BYTES_PER_ROW;
use super::crew::{Crew, Share};
use super::host::{Host, Lease, Stop};
use super::join::{Join, Machine, Sink, VISITS_PER_ROW};
use super::plan::{Member, Schedule, Stratum, Task, Touched};
use super::rows::{Pending, Store, stride};
use crate::error::{Error, Result};
use crate::facts::{Cell, Table};
use crate::lang::{MAX_ARITY, RelationId};

/// What one of the program's rules has cost so far.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RuleCost {
    pub time: Duration,
    /// The rows that it derived, repeats included.
    pub rows: u64,
    /// The rows that its scans read, which unlike time is the same in every run.
    pub visits: u64,
}

impl std::ops::AddAssign for RuleCost {
    fn add_assign(&mut self, other: Self) {
        self.time += other.time;
        self.rows += other.rows;
        self.visits += other.visits;
    }
}

pub struct Options<'a> {
    /// The most rows that one relation may hold.
    pub max_rows: usize,
    /// Where to add each rule's cost.
    pub costs: Option<&'a mut [RuleCost]>,
    /// Whether to keep every relation, and the round in which each row appeared.
    pub trace: bool,
    /// Set from another thread, it ends the evaluation with an error.
    pub cancelled: &'a Arc<AtomicBool>,
}

pub struct Derived {
    /// By relation.
    pub stores: Vec<Arc<Store>>,
    /// In a traced run, when each row appeared.
    pub rounds: FxHashMap<(RelationId, Vec<Cell>), u32>,
    /// By arity, what stands for every relation that has no rows.
    empty: Vec<Arc<Store>>,
}

impl Derived {
    pub fn new(stores: Vec<Arc<Store>>) -> Self {
        Self { stores, rounds: FxHashMap::default(), empty: Vec::new() }
    }

    pub fn empty(schedule: &Schedule) -> Self {
        let empty = Vec::from_iter((0..=MAX_ARITY).map(|arity| Arc::new(Store::empty(arity))));
        let stores = schedule.arities.iter().map(|&arity| empty[arity].clone()).collect();
        Self { empty, ..Self::new(stores) }
    }

    /// Gives up what only rules needed of a relation.
    pub fn free(&mut self, &Touched { relation, is_wanted }: &Touched, schedule: &Schedule) {
        let store = &mut self.stores[relation];
        if is_wanted {
            Arc::get_mut(store).into_iter().for_each(Store::drop_indexes);
        } else if store.len() > 0 {
            *store = self.empty[schedule.arities[relation]].clone();
        }
    }
}

pub struct Run<'a, 'o, H> {
    schedule: &'a Schedule,
    pub derived: Derived,
    machine: Machine,
    host: Lease<'a, H>,
    /// The other threads, if there are any.
    crew: Option<Crew<'a, H>>,
    options: Options<'o>,
    round: u32,
    /// Where one relation after another gathers its rows.
    room: Vec<Cell>,
}

/// The rows that a relation of the current stratum has yet to take in.
struct Waiting {
    rows: Pending,
    /// The last rule that added to them, which takes the blame if they are too many.
    rule: Option<usize>,
}

impl<'a, 'o, H: Host> Run<'a, 'o, H> {
    pub fn new(
        schedule: &'a Schedule,
        derived: Derived,
        machine: Machine,
        host: Lease<'a, H>,
        options: Options<'o>,
    ) -> Self {
        let crew = Crew::sharing(&host);
        Self { schedule, derived, machine, host, crew, options, round: 0, room: Vec::new() }
    }

    pub fn strata(mut self, mut facts: Vec<Option<Table>>) -> Result<Derived> {
        let schedule = self.schedule;
        for stratum in &schedule.strata {
            self.stratum(stratum, |relation| facts[relation].take())?;
            if !self.options.trace {
                let last_reads = &schedule.touched[stratum.touched.start..][..stratum.last_reads];
                last_reads.iter().for_each(|it| self.derived.free(it, schedule));
            }
        }
        Ok(self.derived)
    }

    /// `facts` gives up the rows that a relation starts with.
    #[inline]
    pub fn stratum(
        &mut self,
        stratum: &Stratum,
        mut facts: impl FnMut(RelationId) -> Option<Table>,
    ) -> Result<()> {
        let members = &self.schedule.members[stratum.members.clone()];
        let once = &self.schedule.tasks[stratum.once.clone()];
        let has_rules = stratum.is_recursive || !once.is_empty();
        if let (&[Member { relation, .. }], false) = (members, stratum.is_recursive) {
            let facts = facts(relation);
            if facts.is_none() && self.schedule.computed.contains(&relation) {
                self.derived.stores[relation] = Arc::new(Store::computed());
                return Ok(());
            }
            let waiting = self.start(relation, facts, has_rules);
            return self.complete(relation, waiting, once);
        }
        let start = |it: &Member| self.start(it.relation, facts(it.relation), has_rules);
        let mut waiting: Vec<Waiting> = members.iter().map(start).collect();
        self.tasks(once.iter().map(|task| (task, None)), &mut waiting, |_| {})?;
        self.recurse(members, &mut waiting)
    }

    #[inline]
    fn start(&mut self, relation: RelationId, facts: Option<Table>, has_rules: bool) -> Waiting {
        let (arity, max_rows) = (self.schedule.arities[relation], self.options.max_rows);
        let Some(table) = facts else {
            let rows = Pending::new(std::mem::take(&mut self.room), arity, max_rows);
            return Waiting { rows, rule: None };
        };
        if self.options.trace && has_rules {
            self.derived.rounds.extend(table.rows().map(|row| ((relation, row.to_vec()), 0)));
        }
        Waiting { rows: Pending::of_table(table, max_rows), rule: None }
    }

    /// Derives a relation that does not depend on itself.
    #[inline]
    fn complete(
        &mut self,
        relation: RelationId,
        mut waiting: Waiting,
        rules: &[Task],
    ) -> Result<()> {
        self.tasks(rules.iter().map(|task| (task, None)), from_mut(&mut waiting), |_| {})?;
        self.round += 1;
        let cells = waiting.rows.take_and_leave(&mut self.room);
        if cells.is_empty() {
            return Ok(());
        }
        if waiting.rule.is_some() {
            self.note_round(relation, &cells);
        }
        self.derived.stores[relation] =
            Arc::new(Store::complete(self.schedule.arities[relation], cells));
        self.check_size(relation, waiting.rule)
    }

    /// Runs rounds until none adds a row. A round touches only the relations that changed,
    /// because a chain in the IR makes for as many rounds as it has links.
    fn recurse(&mut self, members: &[Member], waiting: &mut [Waiting]) -> Result<()> {
        let mut to_advance: Vec<usize> =
            (0..members.len()).filter(|&member| !waiting[member].rows.is_empty()).collect();
        let (schedule, mut changed) = (self.schedule, Vec::new());
        if to_advance.is_empty() {
            return Ok(());
        }
        for &Member { relation, .. } in members {
            self.derived.stores[relation] = Arc::new(Store::empty(schedule.arities[relation]));
        }
        while !to_advance.is_empty() {
            if self.options.cancelled.load(Ordering::Relaxed) {
                return Err(cancellation());
            }
            self.round = self.round.saturating_add(1);
            for member in to_advance.drain(..) {
                let relation = members[member].relation;
                let mut recent = waiting[member].rows.take();
                self.own(relation).advance(&mut recent);
                self.check_size(relation, waiting[member].rule)?;
                self.note_round(relation, &recent);
                changed.push((member, recent));
            }
            let shares =
                changed.iter().filter(|it| !it.1.is_empty()).flat_map(|(member, recent)| {
                    let tasks = &schedule.tasks[members[*member].on_recent.clone()];
                    tasks.iter().map(|task| (task, Some(&recent[..])))
                });
            self.tasks(shares, waiting, |head| to_advance.push(head))?;
            changed.drain(..).for_each(|(member, recent)| waiting[member].rows.reuse(recent));
            to_advance.sort_unstable();
            to_advance.dedup();
        }
        // The indexes go first, to make room. What is about to be freed need not be sorted.
        members.iter().for_each(|it| self.own(it.relation).drop_indexes());
        let keeps_all = self.options.trace;
        let kept = members.iter().filter(|it| it.is_kept || keeps_all);
        kept.for_each(|it| self.own(it.relation).finish());
        Ok(())
    }

    fn own(&mut self, relation: RelationId) -> &mut Store {
        Arc::get_mut(&mut self.derived.stores[relation]).expect("no other stratum has seen it yet")
    }

    /// Runs rules, and tells `matched` of the place in `waiting` of each that did.
    #[inline]
    fn tasks<'s>(
        &mut self,
        shares: impl Iterator<Item = Share<'s>> + Clone,
        waiting: &mut [Waiting],
        mut matched: impl FnMut(usize),
    ) -> Result<()> {
        let (stores, machine) = (&self.derived.stores, &self.machine);
        let shared = self.crew.as_ref().and_then(|it| it.run(shares.clone(), stores, machine));
        let Some(outcomes) = shared else {
            for (task, recent) in shares {
                let head = task.head as usize;
                if !task.is_idle(&self.derived.stores)
                    && self.join(task, recent, &mut waiting[head])?
                {
                    matched(head);
                }
            }
            return Ok(());
        };
        for (task, rows) in outcomes {
            let (head, rule) = (task.head as usize, task.rule as usize);
            let added = rows.and_then(|rows| waiting[head].rows.append(rows));
            added.map_err(|stop| self.over_budget(rule, stop))?;
            waiting[head].rule = Some(rule);
            matched(head);
        }
        Ok(())
    }

    #[inline(never)]
    fn join(
        &mut self,
        task: &Task,
        recent: Option<&[Cell]>,
        waiting: &mut Waiting,
    ) -> Result<bool> {
        let (stores, rule) = (&self.derived.stores, task.rule as usize);
        let started = self.options.costs.is_some().then(Instant::now);
        let mut rows = 0;
        let mut sink = Sink::Rows { pending: &mut waiting.rows, derived: &mut rows };
        let mut join = Join::new(stores, &mut self.machine, self.host.sublet());
        let outcome = join.task(task, recent, &mut sink);
        let visits = join.visits as u64;
        if rows > 0 {
            waiting.rule = Some(rule);
        }
        if let (Some(costs), Some(started)) = (&mut self.options.costs, started) {
            costs[rule] += RuleCost { time: started.elapsed(), rows, visits };
        }
        outcome.map_err(|stop| self.over_budget(rule, stop))
    }

    #[inline]
    fn note_round(&mut self, relation: RelationId, cells: &[Cell]) {
        if self.options.trace {
            let arity = self.schedule.arities[relation];
            for row in cells.chunks_exact(stride(arity)) {
                self.derived.rounds.entry((relation, row[..arity].to_vec())).or_insert(self.round);
            }
        }
    }

    #[inline]
    fn check_size(&self, relation: RelationId, last_rule: Option<usize>) -> Result<()> {
        let limit = self.options.max_rows;
        match last_rule {
            _ if self.derived.stores[relation].len() <= limit => Ok(()),
            Some(rule) => Err(self.over_budget(rule, Stop::TooManyRows)),
            None => Err(Error::past_row_limit(
                limit,
                format!(
                    "`{}` has more than {limit} rows; raise --max-rows",
                    self.schedule.program.relations[relation].name
                ),
            )),
        }
    }

    fn over_budget(&self, rule: usize, stop: Stop) -> Error {
        let (verb, factor, unit) = match stop {
            Stop::TooManyRows => ("derived", 1, "rows"),
            Stop::TooManyVisits => ("visited", VISITS_PER_ROW, "rows"),
            Stop::TooMuchText => ("made", TEXT_BYTES_PER_ROW, "bytes of text and records"),
            Stop::Cancelled => return cancellation(),
        };
        let rule = &self.schedule.program.rules[rule];
        Error::past_row_limit(
            self.options.max_rows,
            format!(
                "the rule for `{}` at {} {verb} more than {} {unit}; if it does end, raise --max-rows",
                self.schedule.program.relations[rule.head.relation].name,
                self.schedule.program.place(rule.span),
                self.options.max_rows.saturating_mul(factor),
            ),
        )
    }
}

fn cancellation() -> Error {
    Error::input("the evaluation was cancelled")
}
