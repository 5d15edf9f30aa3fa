//! Tests, functors and aggregates, for a batch of matches.

use smallvec::SmallVec;

use super::Join;
use super::lanes::{Batch, LANES, Lane, retain};
use crate::engine::directory::with_runs;
use crate::engine::op::{Access, RegisterList, Step, Target};
use crate::engine::probe::WIDE;
use crate::engine::query::{Register, Registers};
use crate::engine::store::Rows;
use crate::engine::{Exhausted, Host};
use crate::facts::Cell;
use crate::lang::{Comparison, Functor};

impl<H: Host> Join<'_, H> {
    /// The lanes that pass a step.
    #[inline(always)]
    pub(super) fn sweep_step<'l>(
        &mut self,
        step: &Step,
        batch: &mut Batch<'_>,
        lanes: &'l mut [Lane],
    ) -> Result<&'l mut [Lane], Exhausted> {
        match *step {
            Step::Test { ref access, expected } => self.test_all(access, expected, *batch, lanes),
            Step::Compare(left, comparison @ (Comparison::Equal | Comparison::NotEqual), right) => {
                let [left, right] = [left, right].map(|it| batch.operand(it, self.registers));
                let expected = comparison == Comparison::Equal;
                Ok(retain(lanes, |lane| (left.at(lane) == right.at(lane)) == expected))
            }
            Step::Compare(left, comparison, right) => {
                let [left, right] = [left, right].map(|it| batch.operand(it, self.registers));
                let Self { builtins, host, .. } = self;
                Ok(retain(lanes, |it| {
                    builtins.compare(left.at(it), comparison, right.at(it), *host)
                }))
            }
            Step::Copy { from, to } => {
                let (values, column) = (batch.operand(from, self.registers), &batch.columns[to]);
                lanes.iter().for_each(|&lane| column[usize::from(lane)].set(values.at(lane)));
                batch.varying.add(to);
                Ok(lanes)
            }
            Step::Call { functor, ref arguments, result } => {
                self.call_for_each(functor, arguments, result, batch, lanes)
            }
            Step::Aggregate { fold, ref plan, ref group, result } => {
                let inputs = *batch;
                self.compute(result, batch, lanes, |join, lane| {
                    inputs.load(lane, Registers::of(group.iter()), join.registers);
                    join.aggregate(fold, plan, group)
                })
            }
        }
    }

    #[inline(never)]
    fn call_for_each<'l>(
        &mut self,
        functor: Functor,
        arguments: &RegisterList,
        result: Target,
        batch: &mut Batch<'_>,
        lanes: &'l mut [Lane],
    ) -> Result<&'l mut [Lane], Exhausted> {
        let (mut operands, mut cells) = (SmallVec::<[_; 6]>::new(), SmallVec::<[_; 6]>::new());
        for register in arguments.iter() {
            operands.push(batch.operand(register, self.registers));
            cells.push(Cell::default());
        }
        let (operands, cells) = (&operands[..], &mut cells[..]);
        self.compute(result, batch, lanes, |join, lane| {
            cells.iter_mut().zip(operands).for_each(|(cell, operand)| *cell = operand.at(lane));
            join.call(functor, cells)
        })
    }

    /// The lanes that have a value, and one that the target accepts.
    #[inline(always)]
    fn compute<'l>(
        &mut self,
        target: Target,
        batch: &mut Batch<'_>,
        lanes: &'l mut [Lane],
        mut value_in: impl FnMut(&mut Self, Lane) -> Result<Option<Cell>, Exhausted>,
    ) -> Result<&'l mut [Lane], Exhausted> {
        let mut kept = 0;
        for next in 0..lanes.len() {
            let lane = lanes[next];
            let Some(value) = value_in(self, lane)? else { continue };
            lanes[kept] = lane;
            kept += usize::from(match target {
                Target::Bind(register) => {
                    batch.columns[register as usize][usize::from(lane)].set(value);
                    true
                }
                Target::Check(register) => {
                    batch.operand(register as Register, self.registers).at(lane) == value
                }
                Target::Discard => true,
            });
        }
        if let Target::Bind(register) = target {
            batch.varying.add(register as Register);
        }
        Ok(&mut lanes[..kept])
    }

    #[inline(never)]
    fn test_all<'l>(
        &mut self,
        access: &Access,
        expected: bool,
        batch: Batch<'_>,
        lanes: &'l mut [Lane],
    ) -> Result<&'l mut [Lane], Exhausted> {
        let lookup = &access.lookup;
        let store = &self.stores[lookup.relation()];
        if store.len() == 0 {
            return Ok(if expected { &mut [] } else { lanes });
        }
        if let ([key], [_]) = (lookup.checks(), lookup.key())
            && let Rows::Complete(sorted) = store.ordered(lookup.order)
            && let Some(directory) = sorted.directory(lanes.len())
        {
            let keys = batch.operand(key.register(), self.registers);
            return Ok(with_runs!(directory, runs => {
                retain(lanes, |lane| runs.has(keys.at(lane)) == expected)
            }));
        }
        let mut holds = [false; LANES];
        let mut search = self.workspace.search();
        // The search drops lanes from what it is given.
        let mut copy = [0; LANES];
        let copy = &mut copy[..lanes.len()];
        copy.copy_from_slice(lanes);
        self.search(&mut search, lookup, batch, copy, WIDE as u32, |_, _, found| {
            found.lanes.iter().for_each(|&lane| holds[usize::from(lane)] = true);
            Ok(())
        })?;
        for lane in search.wide.drain(..) {
            batch.load(lane, Registers::ALL, self.registers);
            holds[usize::from(lane)] = self.exists(access)?;
        }
        self.workspace.searches.push(search);
        Ok(retain(lanes, |lane| holds[usize::from(lane)] == expected))
    }
}
