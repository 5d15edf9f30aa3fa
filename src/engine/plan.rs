//! Orders a query's goals.
//!
//! A [`Stage`] runs everything that cannot multiply rows, then offers the lookups that could
//! come next, the likeliest first. The stage after a lookup is planned when it is first taken.

use std::cell::OnceCell;
use std::sync::Arc;

use smallvec::SmallVec;

use super::query::{Goal, Pattern, Query, Register};
use super::rows::stride;
use super::stage::{Extremum, Lookup, Slot, Slots, Stage, Step, Target};
use super::store::Order;
use crate::lang::{Comparison, Fold};

/// The goals met so far, and the variables that they bind.
#[derive(Clone)]
pub struct Progress {
    query: Arc<Query>,
    bound: Vec<bool>,
    done: Vec<bool>,
}

/// How promising an atom's lookup is before any row has been seen, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Promise {
    ByFirstColumn,
    ByOtherColumn,
    ComputedFromOneSide,
    Unconnected,
    ComputedWhole,
}

impl Stage {
    /// The plan for a query, given some variables.
    pub fn first(query: &Arc<Query>, given: impl IntoIterator<Item = Register>) -> Self {
        Progress::new(query, given).stage()
    }

    /// The plan that starts by scanning rows of the atom at `goal`: its recent ones.
    pub fn driven_by(query: &Arc<Query>, goal: usize, pattern: &Pattern) -> Self {
        let progress = Progress::new(query, []);
        let lookups = vec![progress.lookup(goal, pattern, Order::DECLARED)];
        Self { lookups, settled: false, ..progress.into_stage(Vec::new()) }
    }

    #[inline]
    pub fn after<'a>(&self, lookup: &'a Lookup) -> &'a Stage {
        lookup.next.get_or_init(|| {
            let mut progress = Progress::clone(&self.progress);
            progress.done[lookup.goal] = true;
            lookup.binds.iter().for_each(|slot| progress.bound[slot.register()] = true);
            Box::new(progress.stage())
        })
    }

    /// Which variables a match binds. That does not depend on the lookups taken.
    pub fn bound_by_a_match(&self) -> &[bool] {
        let mut stage = self;
        while let Some(lookup) = stage.lookups.first() {
            stage = stage.after(lookup);
        }
        &stage.progress.bound
    }
}

impl Progress {
    fn new(query: &Arc<Query>, given: impl IntoIterator<Item = Register>) -> Self {
        let mut bound = vec![false; query.variables];
        given.into_iter().for_each(|register| bound[register] = true);
        Self { query: query.clone(), bound, done: vec![false; query.goals.len()] }
    }

    fn knows(&self, register: Register) -> bool {
        self.bound.get(register).is_none_or(|&bound| bound)
    }

    fn open_goals(&self) -> impl Iterator<Item = (usize, &Goal)> {
        self.query.goals.iter().enumerate().filter(|&(index, _)| !self.done[index])
    }

    fn open_atoms(&self) -> impl Iterator<Item = (usize, &Pattern)> {
        self.open_goals().filter_map(|(index, goal)| match goal {
            Goal::Holds(pattern) => Some((index, pattern)),
            _ => None,
        })
    }

    #[cold]
    fn stage(mut self) -> Stage {
        let mut steps = Vec::new();
        while let Some((goal, step)) = self.next_step() {
            self.done[goal] = true;
            if let Step::Copy { to, .. }
            | Step::Call { result: Target::Bind(to), .. }
            | Step::Aggregate { result: Target::Bind(to), .. } = step
            {
                self.bound[to] = true;
            }
            steps.push(step);
        }
        let mut atoms: Vec<_> = self.open_atoms().collect();
        atoms.sort_by_key(|(_, pattern)| self.promise(pattern));
        let best = atoms.first().map(|(_, pattern)| self.promise(pattern));
        let unconnected = best >= Some(Promise::Unconnected);
        atoms.retain(|(_, pattern)| unconnected || self.promise(pattern) < Promise::Unconnected);
        if unconnected && atoms.iter().any(|&(goal, _)| self.leads_to_all_atoms(goal)) {
            atoms.retain(|&(goal, _)| self.leads_to_all_atoms(goal));
        }
        let lookups =
            atoms.into_iter().flat_map(|(goal, pattern)| self.lookups(goal, pattern)).collect();
        Stage { lookups, unconnected, ..self.into_stage(steps) }
    }

    /// Whether a join that starts at this atom needs no cross product. One that is tied to the
    /// others only by a computed value has to come after them.
    fn leads_to_all_atoms(&self, start: usize) -> bool {
        let (mut progress, mut next) = (self.clone(), Some(start));
        while let Some(goal) = next {
            progress.done[goal] = true;
            for register in self.query.goals[goal].binds() {
                progress.bound.get_mut(register).into_iter().for_each(|bound| *bound = true);
            }
            next = progress.open_goals().find(|(_, goal)| progress.reaches(goal)).map(|it| it.0);
        }
        progress.open_atoms().next().is_none()
    }

    /// Whether a goal that can bind variables is tied to those that are bound.
    fn reaches(&self, goal: &Goal) -> bool {
        match (goal, goal.computation()) {
            (Goal::Holds(pattern), _) => self.promise(pattern) < Promise::Unconnected,
            (&Goal::Compare(left, Comparison::Equal, right), _) => {
                self.knows(left) || self.knows(right)
            }
            (_, Some((inputs, _))) => inputs.iter().all(|&input| self.knows(input)),
            _ => false,
        }
    }

    /// A stage that ends the query.
    fn into_stage(self, steps: Vec<Step>) -> Stage {
        let yields = SmallVec::from_slice(&self.query.yields);
        let settled = !self.query.counts_matches && yields.iter().all(|&value| self.knows(value));
        Stage {
            steps,
            lookups: Vec::new(),
            yields,
            settled,
            unconnected: false,
            progress: Box::new(self),
        }
    }

    /// Tests come before functors and aggregates, which cost more.
    fn next_step(&self) -> Option<(usize, Step)> {
        let test =
            self.open_goals().find_map(|(index, goal)| Some((index, self.test(index, goal)?)));
        test.or_else(|| {
            self.open_goals().find_map(|(index, goal)| Some((index, self.compute(index, goal)?)))
        })
    }

    fn test(&self, index: usize, goal: &Goal) -> Option<Step> {
        match *goal {
            Goal::Compare(left, comparison, right) => match (self.knows(left), self.knows(right)) {
                (true, true) => Some(Step::Compare(left, comparison, right)),
                _ if comparison != Comparison::Equal => None,
                (true, false) => Some(Step::Copy { from: left, to: right }),
                (false, true) => Some(Step::Copy { from: right, to: left }),
                (false, false) => None,
            },
            Goal::Holds(ref pattern) | Goal::Absent(ref pattern) => {
                let expected = matches!(goal, Goal::Holds(_));
                let wildcards_count = expected && self.query.counts_matches;
                let decided = |column: &Option<Register>| match *column {
                    Some(register) => self.knows(register),
                    None => !wildcards_count,
                };
                let test = || Step::Test { lookups: self.lookups(index, pattern), expected };
                pattern.columns.iter().all(decided).then(test)
            }
            Goal::Call { .. } | Goal::Aggregate { .. } => None,
        }
    }

    /// A computation waits for the atoms written before it, which may drop the row,
    /// unless some atom could be looked up by its result.
    fn compute(&self, index: usize, goal: &Goal) -> Option<Step> {
        let (inputs, result) = goal.computation()?;
        if !inputs.iter().all(|&input| self.knows(input)) {
            return None;
        }
        let result = match result {
            None => Target::Discard,
            Some(register) if self.knows(register) => Target::Check(register),
            Some(register) => Target::Bind(register),
        };
        let waits_for = |(atom, pattern): (usize, &Pattern)| {
            atom < index && self.promise(pattern) < Promise::Unconnected
        };
        let is_key = matches!(result, Target::Bind(register) if self.feeds_an_atom(register));
        if !is_key && self.open_atoms().any(waits_for) {
            return None;
        }
        match goal {
            Goal::Call { functor, arguments, .. } => Some(Step::Call {
                functor: *functor,
                arguments: SmallVec::from_slice(arguments),
                result,
            }),
            Goal::Aggregate { query, group, .. } => {
                let stage = Box::new(Stage::first(query, group.iter().copied()));
                Some(Step::Aggregate { fold: query.fold?, stage, group: group.clone(), result })
            }
            _ => None,
        }
    }

    fn feeds_an_atom(&self, register: Register) -> bool {
        let mut fed = vec![register];
        let mut next = 0;
        while let Some(&register) = fed.get(next) {
            next += 1;
            for (_, goal) in self.open_goals() {
                let onward = match (goal, goal.computation()) {
                    (Goal::Holds(atom), _) if atom.columns.contains(&Some(register)) => {
                        return true;
                    }
                    (&Goal::Compare(left, Comparison::Equal, right), _) => {
                        (left == register).then_some(right).or((right == register).then_some(left))
                    }
                    (_, Some((inputs, result))) if inputs.contains(&register) => result,
                    _ => None,
                };
                fed.extend(onward.filter(|&onward| !self.knows(onward) && !fed.contains(&onward)));
            }
        }
        false
    }

    /// A bit for each column whose content is known.
    fn known_columns(&self, pattern: &Pattern) -> u32 {
        let known = |column: &Option<Register>| column.is_some_and(|register| self.knows(register));
        pattern.columns.iter().rev().fold(0, |bits, column| bits << 1 | u32::from(known(column)))
    }

    /// The first column that holds a bound variable, rather than a constant.
    fn first_bound_column(&self, pattern: &Pattern) -> Option<usize> {
        let is_bound = |register| self.bound.get(register) == Some(&true);
        pattern.columns.iter().position(|column| column.is_some_and(is_bound))
    }

    fn promise(&self, pattern: &Pattern) -> Promise {
        match (pattern.computed, self.first_bound_column(pattern)) {
            (true, _) if self.known_columns(pattern) == 0 => Promise::ComputedWhole,
            (true, _) => Promise::ComputedFromOneSide,
            (false, Some(0)) => Promise::ByFirstColumn,
            (false, Some(_)) => Promise::ByOtherColumn,
            (false, None) => Promise::Unconnected,
        }
    }

    /// The lookups for an atom. First comes one that needs no index, or else the index by one
    /// column, which many rules share. The exact one is built only if that proves too wide.
    fn lookups(&self, goal: usize, pattern: &Pattern) -> Vec<Lookup> {
        let known = self.known_columns(pattern);
        let exact = self
            .extremum_lookup(goal, pattern, known)
            .unwrap_or_else(|| self.lookup(goal, pattern, Order::new(known, None)));
        let common = match self.first_bound_column(pattern) {
            Some(column) if known & 1 == 0 && !pattern.computed => Order::new(1 << column, None),
            _ => Order::DECLARED,
        };
        if exact.order == common {
            return vec![exact];
        }
        let exact = Some(exact).filter(|_| !pattern.computed);
        [self.lookup(goal, pattern, common)].into_iter().chain(exact).collect()
    }

    fn lookup(&self, goal: usize, pattern: &Pattern, order: Order) -> Lookup {
        let arity = pattern.columns.len();
        let (mut checks, mut binds, mut repeats) = (Slots::new(), Slots::new(), Vec::new());
        for (position, column) in (0..).zip(order.columns(arity)) {
            let Some(register) = pattern.columns[column] else { continue };
            let slot = Slot { position, register: register as u32 };
            if self.knows(register) {
                checks.push(slot);
            } else if binds.iter().any(|bound| bound.register == slot.register) {
                repeats.push(slot);
            } else {
                binds.push(slot);
            }
        }
        Lookup {
            relation: pattern.relation,
            order,
            stride: stride(arity),
            key_len: (0..).zip(&checks).take_while(|(at, slot)| slot.position == *at).count(),
            checks,
            binds,
            repeats: repeats.into(),
            extremum: None,
            goal,
            next: OnceCell::new(),
        }
    }

    fn extremum_lookup(&self, goal: usize, pattern: &Pattern, known: u32) -> Option<Lookup> {
        let ascending = match self.query.fold? {
            Fold::Min => true,
            Fold::Max => false,
            Fold::Count | Fold::Sum => return None,
        };
        let value = *self.query.yields.first().filter(|&&value| !self.knows(value))?;
        let column = pattern.columns.iter().position(|&column| column == Some(value))?;
        let from = self.open_goals().find_map(|(_, goal)| {
            let (low, high) = match *goal {
                Goal::Compare(low, Comparison::Less | Comparison::LessOrEqual, high)
                | Goal::Compare(high, Comparison::Greater | Comparison::GreaterOrEqual, low) => {
                    (low, high)
                }
                _ => return None,
            };
            let (limit, limited) = if ascending { (low, high) } else { (high, low) };
            (limited == value && self.knows(limit)).then_some(limit)
        });
        let lookup = self.lookup(goal, pattern, Order::new(known, Some(column)));
        (!pattern.computed)
            .then_some(Lookup { extremum: Some(Box::new(Extremum { ascending, from })), ..lookup })
    }
}
