//! Evaluates a schedule on one module's facts: stratum by stratum, semi-naively.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::builtin::TEXT_BYTES_PER_ROW;
use super::host::{Host, Stop};
use super::join::{Join, Machine, Sink, VISITS_PER_ROW};
use super::plan::{LastRead, Member, Schedule, Stratum, Task};
use super::rows::{Pending, Store, stride};
use crate::error::{Error, Result};
use crate::facts::{Cell, Table};
use crate::lang::RelationId;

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
    pub stores: Vec<Store>,
    /// In a traced run, when each row appeared.
    pub rounds: FxHashMap<(RelationId, Vec<Cell>), u32>,
}

pub struct Run<'a, 'o, H> {
    schedule: &'a Schedule,
    derived: Derived,
    machine: Machine,
    host: &'a mut H,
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
        machine: Machine,
        host: &'a mut H,
        options: Options<'o>,
    ) -> Self {
        let stores = schedule.arities.iter().map(|&arity| Store::empty(arity)).collect();
        let derived = Derived { stores, rounds: FxHashMap::default() };
        Self { schedule, derived, machine, host, options, round: 0, room: Vec::new() }
    }

    pub fn strata(mut self, mut facts: Vec<Option<Table>>) -> Result<Derived> {
        let schedule = self.schedule;
        for stratum in &schedule.strata {
            match schedule.members[stratum.members.clone()] {
                [Member { relation: only, .. }]
                    if schedule.computed.contains(&only) && facts[only].is_none() =>
                {
                    self.derived.stores[only] = Store::computed();
                }
                _ => self.stratum(stratum, &mut facts)?,
            }
            if !self.options.trace {
                schedule.last_reads[stratum.last_reads.clone()].iter().for_each(|it| self.free(it));
            }
        }
        Ok(self.derived)
    }

    fn free(&mut self, &LastRead { relation, is_wanted }: &LastRead) {
        let store = &mut self.derived.stores[relation];
        if is_wanted {
            store.drop_indexes();
        } else if store.len() > 0 {
            *store = Store::empty(self.schedule.arities[relation]);
        }
    }

    fn stratum(&mut self, stratum: &Stratum, facts: &mut [Option<Table>]) -> Result<()> {
        let members = &self.schedule.members[stratum.members.clone()];
        let once = &self.schedule.tasks[stratum.once.clone()];
        let has_rules = stratum.is_recursive || !once.is_empty();
        if let (&[Member { relation, .. }], false) = (members, stratum.is_recursive) {
            let waiting = self.start(relation, facts[relation].take(), has_rules);
            return self.complete(relation, waiting, once);
        }
        let start = |it: &Member| self.start(it.relation, facts[it.relation].take(), has_rules);
        let mut waiting: Vec<Waiting> = members.iter().map(start).collect();
        for task in once {
            self.task(task, None, &mut waiting[task.head as usize])?;
        }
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
        for task in rules {
            self.task(task, None, &mut waiting)?;
        }
        self.round += 1;
        let cells = waiting.rows.take_and_leave(&mut self.room);
        if cells.is_empty() {
            return Ok(());
        }
        if waiting.rule.is_some() {
            self.note_round(relation, &cells);
        }
        self.derived.stores[relation] = Store::complete(self.schedule.arities[relation], cells);
        self.check_size(relation, waiting.rule)
    }

    /// Runs rounds until none adds a row. A round touches only the relations that changed,
    /// because a chain in the IR makes for as many rounds as it has links.
    fn recurse(&mut self, members: &[Member], waiting: &mut [Waiting]) -> Result<()> {
        let mut to_advance: Vec<usize> =
            (0..members.len()).filter(|&member| !waiting[member].rows.is_empty()).collect();
        let mut changed = Vec::new();
        while !to_advance.is_empty() {
            if self.options.cancelled.load(Ordering::Relaxed) {
                return Err(cancellation());
            }
            self.round = self.round.saturating_add(1);
            for member in to_advance.drain(..) {
                let relation = members[member].relation;
                let mut recent = waiting[member].rows.take();
                self.derived.stores[relation].advance(&mut recent);
                self.check_size(relation, waiting[member].rule)?;
                self.note_round(relation, &recent);
                changed.push((member, recent));
            }
            for (member, recent) in changed.drain(..) {
                let tasks = &self.schedule.tasks[members[member].on_recent.clone()];
                for task in tasks.iter().filter(|_| !recent.is_empty()) {
                    if self.task(task, Some(&recent), &mut waiting[task.head as usize])? {
                        to_advance.push(task.head as usize);
                    }
                }
                waiting[member].rows.reuse(recent);
            }
            to_advance.sort_unstable();
            to_advance.dedup();
        }
        members.iter().for_each(|member| self.derived.stores[member.relation].finish());
        Ok(())
    }

    /// Runs a rule, on the `recent` rows of its driver if it has one. Says whether it matched.
    #[inline]
    fn task(&mut self, task: &Task, recent: Option<&[Cell]>, head: &mut Waiting) -> Result<bool> {
        let stores = &self.derived.stores;
        let is_idle = task.premises.iter().any(|&premise| stores[premise as usize].len() == 0);
        if is_idle { Ok(false) } else { self.join(task, recent, head) }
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
        let mut join = Join::new(stores, &mut self.machine, self.host);
        let outcome = match recent {
            Some(recent) => join.scan_recent(task.plan(), &task.sieves, recent, &mut sink),
            None => join.run(task.plan(), &mut sink),
        };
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
