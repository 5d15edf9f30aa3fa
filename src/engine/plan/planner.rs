//! Orders a query's goals.
//!
//! A plan runs everything that cannot multiply rows, then offers the lookups that could come
//! next, and goes on from the likeliest. What follows another is planned when that is first taken.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::op::{
    Access, Choice, Ends, Extremum, Lookup, Op, Plan, RegisterList, Scan, Slot, Step, Target, Way,
};
use super::query::{Goal, Pattern, Progress, Query, Register};
use crate::engine::rows::{Order, stride};
use crate::lang::{Builtin, Comparison, Fold, Functor};

const ONE_OF: Functor = Functor::Builtin(Builtin::OneOf);

/// How promising an atom's lookup is before any row has been seen, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Promise {
    ByFirstColumn,
    ByOtherColumn,
    ComputedFromOneSide,
    Unconnected,
    ComputedWhole,
}

impl Choice {
    /// What follows a way. `likeliest` is what follows the first.
    #[inline]
    pub fn after<'a>(&'a self, way: &'a Way, likeliest: &'a [Op]) -> &'a [Op] {
        if way.goal == self.ways[0].goal {
            return likeliest;
        }
        way.rest.get_or_init(|| {
            let mut progress = self.progress.clone();
            progress.take(way);
            progress.plan()
        })
    }
}

impl Progress {
    /// The start of a query, given some variables.
    pub fn new(query: &Arc<Query>, given: impl IntoIterator<Item = Register>) -> Self {
        let mut bound = SmallVec::from_elem(false, query.variables);
        given.into_iter().for_each(|register| bound[register] = true);
        Self { query: query.clone(), bound, done: SmallVec::from_elem(false, query.goals.len()) }
    }

    /// Meets all the goals that can be met.
    pub fn plan(&mut self) -> Plan {
        self.plan_after(Vec::new())
    }

    /// The plan that starts by scanning rows of the atom at `goal`: its recent ones.
    pub fn plan_driven_by(&mut self, goal: usize, pattern: &Pattern) -> Plan {
        let scan = self.scan(vec![self.way(goal, pattern, Order::DECLARED)], false);
        self.plan_after(vec![Op::Scan(scan)])
    }

    /// Which variables are bound. After a plan, that does not depend on the ways taken.
    pub fn bound(&self) -> &[bool] {
        &self.bound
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
    fn plan_after(&mut self, mut ops: Vec<Op>) -> Plan {
        loop {
            while let Some((goal, op)) = self.next_step() {
                self.done[goal] = true;
                op.output().into_iter().for_each(|register| self.bound[register] = true);
                ops.push(op);
            }
            let Some(scan) = self.next_scan() else { break };
            ops.push(Op::Scan(scan));
        }
        ops.push(Op::Yield(RegisterList::new(&self.query.yields)));
        ops.into()
    }

    fn next_scan(&mut self) -> Option<Scan> {
        let mut atoms: Vec<_> = self.open_atoms().collect();
        atoms.sort_by_key(|(_, pattern)| self.promise(pattern));
        let unconnected = self.promise(atoms.first()?.1) >= Promise::Unconnected;
        atoms.retain(|(_, pattern)| unconnected || self.promise(pattern) < Promise::Unconnected);
        if unconnected && atoms.iter().any(|&(goal, _)| self.leads_to_all_atoms(goal)) {
            atoms.retain(|&(goal, _)| self.leads_to_all_atoms(goal));
        }
        let ways = atoms.into_iter().flat_map(|(goal, pattern)| self.ways(goal, pattern)).collect();
        Some(self.scan(ways, unconnected))
    }

    /// Offers the ways, and takes the first.
    fn scan(&mut self, ways: Vec<Way>, unconnected: bool) -> Scan {
        let Query { ref yields, counts_matches, .. } = *self.query;
        let settled = !counts_matches && yields.iter().all(|&value| self.knows(value));
        let access = self.access(ways);
        self.take(&access.choice.ways[0]);
        Scan { access, settled, unconnected }
    }

    fn access(&self, ways: Vec<Way>) -> Access {
        let is_sole = matches!(ways[..], [Way { extremum: None, .. }]);
        let lookup = Lookup { is_sole, ..ways[0].lookup.clone() };
        Access { lookup, choice: Box::new(Choice { ways, progress: self.clone() }) }
    }

    fn take(&mut self, way: &Way) {
        self.done[way.goal] = true;
        way.lookup.binds().iter().for_each(|slot| self.bound[slot.register()] = true);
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

    /// Tests come before functors and aggregates, which cost more.
    fn next_step(&self) -> Option<(usize, Op)> {
        let test =
            self.open_goals().find_map(|(index, goal)| Some((index, self.test(index, goal)?)));
        test.or_else(|| {
            self.open_goals().find_map(|(index, goal)| Some((index, self.compute(index, goal)?)))
        })
    }

    fn test(&self, index: usize, goal: &Goal) -> Option<Op> {
        let step = match *goal {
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
                let test = || Op::Test { access: self.access(self.ways(index, pattern)), expected };
                return pattern.columns.iter().all(decided).then(test);
            }
            Goal::Call { functor: ONE_OF, ref arguments, result: Some(result) } => {
                let (functor, result) =
                    (ONE_OF, self.knows(result).then_some(Target::Check(result as u32))?);
                let is_ready = arguments.iter().all(|&argument| self.knows(argument));
                is_ready.then(|| Step::Call {
                    functor,
                    arguments: RegisterList::new(arguments),
                    result,
                })
            }
            Goal::Call { .. } | Goal::Aggregate { .. } => None,
        };
        step.map(Op::Step)
    }

    /// A computation waits for the atoms written before it, which may drop the row,
    /// unless some atom could be looked up by its result.
    fn compute(&self, index: usize, goal: &Goal) -> Option<Op> {
        let (inputs, result) = goal.computation()?;
        if !inputs.iter().all(|&input| self.knows(input)) {
            return None;
        }
        let result = match result {
            None => Target::Discard,
            Some(register) if self.knows(register) => Target::Check(register as u32),
            Some(register) => Target::Bind(register as u32),
        };
        // Words are cheaper to test an atom's rows for, than to look those up by.
        if let (Goal::Call { functor: ONE_OF, .. }, Target::Bind(register)) = (goal, result)
            && inputs.iter().all(|&input| input >= self.query.variables)
            && self.open_atoms().any(|(_, atom)| atom.columns.contains(&Some(register as Register)))
        {
            return None;
        }
        let waits_for = |(atom, pattern): (usize, &Pattern)| {
            atom < index && self.promise(pattern) < Promise::Unconnected
        };
        let is_key = matches!(result, Target::Bind(register) if self.feeds_an_atom(register as _));
        if !is_key && self.open_atoms().any(waits_for) {
            return None;
        }
        let arguments = RegisterList::new(inputs);
        match *goal {
            Goal::Call { functor: Functor::Builtin(functor), .. }
                if functor == Builtin::Named
                    || functor.has_many_results() && !matches!(result, Target::Check(_)) =>
            {
                Some(Op::Each { functor, arguments, result })
            }
            Goal::Call { functor, .. } => Some(Op::Step(Step::Call { functor, arguments, result })),
            Goal::Aggregate { ref query, .. } => {
                let (fold, plan) = (query.fold?, Self::new(query, inputs.iter().copied()).plan());
                Some(Op::Step(Step::Aggregate { fold, plan, group: arguments, result }))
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

    /// The ways to an atom. First comes one that needs no index, or else the index by one
    /// column, which many rules share. The exact one is built only if that proves too wide.
    fn ways(&self, goal: usize, pattern: &Pattern) -> Vec<Way> {
        let known = self.known_columns(pattern);
        let exact = self
            .way_to_extremum(goal, pattern, known)
            .unwrap_or_else(|| self.way(goal, pattern, Order::new(known, None)));
        let common = match self.first_bound_column(pattern) {
            Some(column) if known & 1 == 0 && !pattern.computed => Order::new(1 << column, None),
            _ => Order::DECLARED,
        };
        if exact.lookup.order == common {
            return vec![exact];
        }
        let exact = Some(exact).filter(|_| !pattern.computed);
        [self.way(goal, pattern, common)].into_iter().chain(exact).collect()
    }

    fn way(&self, goal: usize, pattern: &Pattern, order: Order) -> Way {
        let arity = pattern.columns.len();
        let [mut checks, mut binds, mut repeats]: [SmallVec<[Slot; 4]>; 3] = Default::default();
        for (position, column) in order.columns(arity).into_iter().enumerate() {
            let Some(register) = pattern.columns[column] else { continue };
            let slot = Slot::new(position, register);
            if self.knows(register) {
                checks.push(slot);
            } else if binds.iter().any(|bound| bound.register() == register) {
                repeats.push(slot);
            } else {
                binds.push(slot);
            }
        }
        let key = (0..).zip(&checks).take_while(|(at, slot)| slot.position() == *at).count();
        let [key, checks_end, binds_end] =
            [key, checks.len(), checks.len() + binds.len()].map(|end| end as u8);
        let lookup = Lookup {
            lead: checks.first().map_or(0, |slot| slot.register() as u32),
            is_exact: checks_end == key.min(1) && repeats.is_empty(),
            slots: checks.into_iter().chain(binds).chain(repeats).collect(),
            relation: pattern.relation as u32,
            order,
            stride: stride(arity) as u8,
            ends: Ends { key, checks: checks_end, binds: binds_end },
            is_sole: false,
            may_repeat: pattern.columns.contains(&None) && !self.query.counts_matches,
        };
        Way { goal, lookup, extremum: None, rest: OnceLock::new() }
    }

    fn way_to_extremum(&self, goal: usize, pattern: &Pattern, known: u32) -> Option<Way> {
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
        let way = self.way(goal, pattern, Order::new(known, Some(column)));
        (!pattern.computed).then_some(Way { extremum: Some(Extremum { ascending, from }), ..way })
    }
}
