//! Tests, functors and aggregates.

use std::cmp::Ordering;

use super::probe::{Candidates, WIDE};
use super::{Join, Sink, USUAL_VALUES, Values, order};
use crate::engine::builtin::{is_met, small_arithmetic};
use crate::engine::host::{Host, Stop};
use crate::engine::plan::{Access, Op, RegisterList, Step, Target};
use crate::engine::results::is_in_range;
use crate::engine::rows::Rows;
use crate::facts::Cell;
use crate::lang::{Builtin, Fold, Functor};

/// An aggregate that visits more rows than this is not worked out twice.
const WORTH_REMEMBERING: usize = 16;

impl<H: Host> Join<'_, H> {
    #[inline(always)]
    pub(super) fn step(&mut self, step: &Step) -> Result<bool, Stop> {
        let (value, target) = match *step {
            Step::Compare(left, comparison, right) => {
                let Self { registers, builtins, host, .. } = self;
                let (left, right) = (registers[left], registers[right]);
                return Ok(is_met(comparison, left == right, || {
                    order(left, right, builtins, host)
                }));
            }
            Step::Copy { from, to } => (Some(self.registers[from]), Target::Bind(to as u32)),
            Step::Call {
                functor: Functor::Builtin(Builtin::OneOf),
                ref arguments,
                result: Target::Check(register),
            } => {
                return Ok(arguments
                    .iter()
                    .any(|it| self.registers[it] == self.registers[register as usize]));
            }
            Step::Call {
                functor: Functor::Builtin(Builtin::Range),
                ref arguments,
                result: Target::Check(register),
            } => {
                let (cell, range) = (self.registers[register as usize], self.values(arguments));
                return Ok(self.host.read(|host| is_in_range(cell, &range, host.symbols())));
            }
            Step::Call { functor, ref arguments, result } => {
                (self.call(functor, arguments)?, result)
            }
            Step::Aggregate { fold, ref plan, ref group, result } => {
                (self.aggregate(fold, plan, group)?, result)
            }
        };
        Ok(value.is_some_and(|value| self.deliver(value, target)))
    }

    /// Whether the target takes the value.
    #[inline(always)]
    pub(super) fn deliver(&mut self, value: Cell, target: Target) -> bool {
        match target {
            Target::Bind(register) => self.registers[register as usize] = value,
            Target::Check(register) => return self.registers[register as usize] == value,
            Target::Discard => {}
        }
        true
    }

    #[inline(always)]
    pub(super) fn exists(&self, access: &Access) -> Result<bool, Stop> {
        let (probe, lookup) = (self.probe(), &access.lookup);
        let rows = probe.rows(lookup);
        if let (Rows::Complete(sorted), true, Some(lead)) = (rows, lookup.is_exact, lookup.lead()) {
            return Ok(sorted.has(self.registers[lead]));
        }
        match probe.plain(lookup, rows, WIDE) {
            Some(cells) => Ok(probe.any_agrees(lookup, cells)),
            None => self.choose_and_test(access),
        }
    }

    #[inline(never)]
    fn choose_and_test(&self, access: &Access) -> Result<bool, Stop> {
        let (way, candidates) = self.probe().narrowest(&access.choice.ways);
        let lookup = &way.lookup;
        Ok(match &candidates {
            Candidates::Complete(cells) | Candidates::Growing(cells) => {
                self.probe().any_agrees(lookup, cells)
            }
            Candidates::Computed => match self.computed_pattern(lookup) {
                [Some(first), Some(second)] => {
                    self.host.read(|host| host.holds(lookup.relation(), [first, second]))
                }
                _ => !self.computed_pairs(lookup)?.is_empty(),
            },
        })
    }

    #[inline(never)]
    fn call(&mut self, functor: Functor, arguments: &RegisterList) -> Result<Option<Cell>, Stop> {
        let on = &self.values(arguments);
        match functor {
            Functor::Builtin(builtin) => match small_arithmetic(builtin, on) {
                None => self.host.write(|host| self.builtins.call(builtin, on, host)),
                result => Ok(result),
            },
            Functor::Declared(functor) => Ok(self.host.write(|host| host.call(functor, on))),
        }
    }

    #[inline(always)]
    pub(super) fn values(&self, registers: &RegisterList) -> Values {
        let (mut usual, registers) = ([Cell::default(); USUAL_VALUES], registers.iter());
        let (len, cells) = (registers.len(), registers.map(|register| self.registers[register]));
        if len > USUAL_VALUES {
            return cells.collect();
        }
        usual.iter_mut().zip(cells).for_each(|(value, cell)| *value = cell);
        Values::from_buf_and_len(usual, len)
    }

    #[inline(never)]
    fn aggregate(
        &mut self,
        fold: Fold,
        plan: &[Op],
        group: &RegisterList,
    ) -> Result<Option<Cell>, Stop> {
        let key = |join: &Self| (plan.as_ptr().addr(), join.values(group));
        if self.memos.folding_plans.contains(&plan.as_ptr().addr())
            && let Some(&known) = self.memos.folded.get(&key(self))
        {
            return Ok(known);
        }
        let before = self.visits;
        let mut sink = match fold {
            Fold::Count | Fold::Sum => Sink::Sum(0),
            Fold::Min => Sink::Extreme(Ordering::Less, None),
            Fold::Max => Sink::Extreme(Ordering::Greater, None),
        };
        self.run(plan, &mut sink)?;
        let total = match sink {
            Sink::Sum(total) => Cell::small_number(total)
                .or_else(|| Some(self.host.write(|host| host.symbols_mut().number(total)))),
            Sink::Extreme(_, best) => best,
            Sink::Rows { .. } | Sink::Registers { .. } => None,
        };
        if self.visits - before > WORTH_REMEMBERING {
            self.memos.folding_plans.insert(plan.as_ptr().addr());
            self.memos.folded.insert(key(self), total);
        }
        Ok(total)
    }
}
