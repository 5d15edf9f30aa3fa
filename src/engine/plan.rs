//! Orders a query's goals.
//!
//! A [`Stage`] runs everything that cannot multiply rows, then offers the lookups that could
//! come next, the likeliest first. The stage after a lookup is planned when it is first taken.

use std::cell::OnceCell;
use std::sync::Arc;

use super::query::{Goal, Pattern, Query, Register};
use super::rows::stride;
use super::store::Order;
use crate::lang::{Comparison, Fold, Functor, RelationId};

pub struct Stage {
    pub steps: Vec<Step>,
    /// The ways to go on. With none, the query has matched.
    pub lookups: Vec<Lookup>,
    /// Whether all that the query yields is known, so that one match is enough.
    pub settled: bool,
    /// Whether the lookups share no variable with the goals so far.
    pub unconnected: bool,
    /// The goal that each lookup serves, and the stage after it.
    branches: Vec<(usize, OnceCell<Stage>)>,
    progress: Progress,
}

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
        arguments: Vec<Register>,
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

/// A way to find an atom's rows. Positions count in the index's order of columns.
pub struct Lookup {
    pub relation: RelationId,
    pub order: Order,
    pub stride: usize,
    /// The leading positions that are known.
    pub key: Vec<Register>,
    /// Every known position, the key's too: an index may offer a few rows too many.
    pub checks: Vec<(usize, Register)>,
    pub binds: Vec<(usize, Register)>,
    /// Positions of a variable that this same atom binds elsewhere.
    pub repeats: Vec<(usize, Register)>,
    pub extremum: Option<Extremum>,
}

/// Marks a lookup whose position after the key is the value of a `min` or `max`. Its first
/// match from the right end is the answer, which makes "the next one after N" logarithmic.
pub struct Extremum {
    pub ascending: bool,
    /// A value before which no row can match.
    pub from: Option<Register>,
}

#[derive(Clone)]
struct Progress {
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
        let lookups = vec![progress.lookup(pattern, Order::DECLARED)];
        let branches = vec![(goal, OnceCell::new())];
        Self { steps: Vec::new(), lookups, settled: false, unconnected: true, branches, progress }
    }

    #[inline]
    pub fn after(&self, lookup: usize) -> &Stage {
        let (goal, stage) = &self.branches[lookup];
        stage.get_or_init(|| {
            let mut progress = self.progress.clone();
            progress.done[*goal] = true;
            for &(_, register) in &self.lookups[lookup].binds {
                progress.bound[register] = true;
            }
            progress.stage()
        })
    }

    pub fn yields(&self) -> &[Register] {
        &self.progress.query.yields
    }

    /// Which variables a match binds. That does not depend on the lookups taken.
    pub fn bound_by_a_match(&self) -> &[bool] {
        let mut stage = self;
        while !stage.lookups.is_empty() {
            stage = stage.after(0);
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

    /// Whether every match counts, rather than every distinct result.
    fn counts_matches(&self) -> bool {
        matches!(self.query.fold, Some(Fold::Count | Fold::Sum))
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
        let (mut lookups, mut branches) = (Vec::new(), Vec::new());
        for (goal, pattern) in atoms {
            for lookup in self.lookups(pattern) {
                lookups.push(lookup);
                branches.push((goal, OnceCell::new()));
            }
        }
        let settled =
            !self.counts_matches() && self.query.yields.iter().all(|&value| self.knows(value));
        Stage { steps, lookups, settled, unconnected, branches, progress: self }
    }

    /// Tests come before functors and aggregates, which cost more.
    fn next_step(&self) -> Option<(usize, Step)> {
        let test = self.open_goals().find_map(|(index, goal)| Some((index, self.test(goal)?)));
        test.or_else(|| {
            self.open_goals().find_map(|(index, goal)| Some((index, self.compute(index, goal)?)))
        })
    }

    fn test(&self, goal: &Goal) -> Option<Step> {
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
                let wildcards_count = expected && self.counts_matches();
                let decided = |column: &Option<Register>| match *column {
                    Some(register) => self.knows(register),
                    None => !wildcards_count,
                };
                let test = || Step::Test { lookups: self.lookups(pattern), expected };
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
            Goal::Call { functor, arguments, .. } => {
                Some(Step::Call { functor: *functor, arguments: arguments.clone(), result })
            }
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

    fn promise(&self, pattern: &Pattern) -> Promise {
        let is_bound_variable = |column: &Option<Register>| {
            column.is_some_and(|register| self.bound.get(register) == Some(&true))
        };
        match (pattern.computed, pattern.columns.iter().position(is_bound_variable)) {
            (true, _) if self.known_columns(pattern) == 0 => Promise::ComputedWhole,
            (true, _) => Promise::ComputedFromOneSide,
            (false, Some(0)) => Promise::ByFirstColumn,
            (false, Some(_)) => Promise::ByOtherColumn,
            (false, None) => Promise::Unconnected,
        }
    }

    /// The lookups for an atom: first the one that needs no index, if it is any good.
    fn lookups(&self, pattern: &Pattern) -> Vec<Lookup> {
        let known = self.known_columns(pattern);
        let mut lookups = Vec::new();
        let exact = self
            .extremum_lookup(pattern, known)
            .unwrap_or_else(|| self.lookup(pattern, Order::new(known, None)));
        let declared_will_do = known & 1 == 1 || self.promise(pattern) != Promise::ByOtherColumn;
        if exact.order != Order::DECLARED && declared_will_do {
            lookups.push(self.lookup(pattern, Order::DECLARED));
        }
        if !pattern.computed || lookups.is_empty() {
            lookups.push(exact);
        }
        lookups
    }

    fn lookup(&self, pattern: &Pattern, order: Order) -> Lookup {
        let arity = pattern.columns.len();
        let (mut key, mut checks, mut repeats) = (Vec::new(), Vec::new(), Vec::new());
        let mut binds: Vec<(usize, Register)> = Vec::new();
        for (position, column) in order.columns(arity).into_iter().enumerate() {
            let Some(register) = pattern.columns[column] else { continue };
            if self.knows(register) {
                checks.push((position, register));
                key.extend((position == key.len()).then_some(register));
            } else if binds.iter().any(|&(_, bound)| bound == register) {
                repeats.push((position, register));
            } else {
                binds.push((position, register));
            }
        }
        let (relation, stride) = (pattern.relation, stride(arity));
        Lookup { relation, order, stride, key, checks, binds, repeats, extremum: None }
    }

    fn extremum_lookup(&self, pattern: &Pattern, known: u32) -> Option<Lookup> {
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
        let lookup = self.lookup(pattern, Order::new(known, Some(column)));
        (!pattern.computed)
            .then_some(Lookup { extremum: Some(Extremum { ascending, from }), ..lookup })
    }
}
