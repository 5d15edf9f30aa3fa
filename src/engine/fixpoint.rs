//! Evaluates a schedule on one module's facts: stratum by stratum, semi-naively.

use std::sync::atomic::Ordering;
use std::time::Instant;

use super::builtin::TEXT_BYTES_PER_ROW;
use super::evaluation::{Evaluation, Options, RuleCost};
use super::join::{Join, Machine, Sink, VISITS_PER_ROW};
use super::pending::Pending;
use super::rows::stride;
use super::schedule::{LastRead, Member, Schedule, Stratum, Task};
use super::store::Store;
use super::{Exhausted, Host};
use crate::error::{Error, Result};
use crate::facts::{Cell, Table};
use crate::lang::RelationId;

pub struct Run<'a, 'o, H> {
    schedule: &'a Schedule,
    evaluation: &'a mut Evaluation,
    machine: Machine<'a>,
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
        evaluation: &'a mut Evaluation,
        machine: Machine<'a>,
        host: &'a mut H,
        options: Options<'o>,
    ) -> Self {
        Self { schedule, evaluation, machine, host, options, round: 0, room: Vec::new() }
    }

    pub fn strata(mut self, mut facts: Vec<Option<Table>>) -> Result<()> {
        let schedule = self.schedule;
        for stratum in &schedule.strata {
            match schedule.members[stratum.members.clone()] {
                [Member { relation: only, .. }]
                    if schedule.computed.contains(&only) && facts[only].is_none() =>
                {
                    self.evaluation.stores[only] = Store::computed();
                }
                _ => self.stratum(stratum, &mut facts)?,
            }
            if !self.options.trace {
                schedule.last_reads[stratum.last_reads.clone()].iter().for_each(|it| self.free(it));
            }
        }
        Ok(())
    }

    fn free(&mut self, &LastRead { relation, is_wanted }: &LastRead) {
        let store = &mut self.evaluation.stores[relation];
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
            self.evaluation.rounds.extend(table.rows().map(|row| ((relation, row.to_vec()), 0)));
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
        self.evaluation.stores[relation] = Store::complete(self.schedule.arities[relation], cells);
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
                self.evaluation.stores[relation].advance(&mut recent);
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
        members.iter().for_each(|member| self.evaluation.stores[member.relation].finish());
        Ok(())
    }

    /// Runs a rule, on the `recent` rows of its driver if it has one. Says whether it matched.
    #[inline]
    fn task(&mut self, task: &Task, recent: Option<&[Cell]>, head: &mut Waiting) -> Result<bool> {
        let stores = &self.evaluation.stores;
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
        let (stores, rule) = (&self.evaluation.stores, task.rule as usize);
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
        outcome.map_err(|exhausted| self.over_budget(rule, exhausted))
    }

    #[inline]
    fn note_round(&mut self, relation: RelationId, cells: &[Cell]) {
        if self.options.trace {
            let arity = self.schedule.arities[relation];
            for row in cells.chunks_exact(stride(arity)) {
                self.evaluation
                    .rounds
                    .entry((relation, row[..arity].to_vec()))
                    .or_insert(self.round);
            }
        }
    }

    #[inline]
    fn check_size(&self, relation: RelationId, last_rule: Option<usize>) -> Result<()> {
        let limit = self.options.max_rows;
        match last_rule {
            _ if self.evaluation.stores[relation].len() <= limit => Ok(()),
            Some(rule) => Err(self.over_budget(rule, Exhausted::Rows)),
            None => Err(Error::past_row_limit(
                limit,
                format!(
                    "`{}` has more than {limit} rows; raise --max-rows",
                    self.schedule.program.relations[relation].name
                ),
            )),
        }
    }

    fn over_budget(&self, rule: usize, exhausted: Exhausted) -> Error {
        let (verb, factor, unit) = match exhausted {
            Exhausted::Rows => ("derived", 1, "rows"),
            Exhausted::Visits => ("visited", VISITS_PER_ROW, "rows"),
            Exhausted::Text => ("made", TEXT_BYTES_PER_ROW, "bytes of text"),
            Exhausted::Patience => return cancellation(),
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
