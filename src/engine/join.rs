//! Runs a plan as nested loops, with no intermediate relation. It recurses once per
//! atom of a rule, which the checker bounds.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::builtin::Builtins;
use super::growing::Slices;
use super::plan::{Extremum, Lookup, Stage, Step, Target};
use super::query::Register;
use super::rows::{Pending, partition_point};
use super::store::{Rows, Store};
use super::{Exhausted, Host};
use crate::facts::{Cell, Content};
use crate::lang::{Fold, Functor};

/// Past this many rows, a lookup is worth comparing with the others.
const WIDE: usize = 8;
/// The rows that one rule may visit in one round, for each row that a relation may hold.
pub const VISITS_PER_ROW: usize = 100;

type Key = SmallVec<[Cell; 6]>;

/// What an evaluation keeps from rule to rule.
pub struct Machine {
    pub registers: Vec<Cell>,
    builtins: Builtins,
    max_rows: usize,
    /// Aggregates that took a while, by their plan's address and their group.
    folded: FxHashMap<(usize, Key), Option<i64>>,
}

impl Machine {
    pub fn new(registers: Vec<Cell>, max_rows: usize) -> Self {
        Self {
            registers,
            builtins: Builtins::new(max_rows),
            max_rows,
            folded: FxHashMap::default(),
        }
    }
}

/// Where matches go.
pub enum Sink<'a> {
    Rows {
        pending: &'a mut Pending,
        derived: &'a mut u64,
    },
    Fold(Fold, Option<i64>),
    /// Copies of the registers. The search is cut short once there are `limit`.
    Registers {
        found: &'a mut Vec<Vec<Cell>>,
        limit: usize,
    },
}

/// Rows that may match a lookup.
enum Candidates<'a> {
    Complete(&'a [Cell]),
    Growing(Slices<'a>),
    Computed,
}

impl Candidates<'_> {
    #[inline]
    fn cells(&self) -> usize {
        match self {
            Candidates::Complete(cells) => cells.len(),
            Candidates::Growing(slices) => slices.iter().map(|slice| slice.len()).sum(),
            Candidates::Computed => usize::MAX / 2,
        }
    }
}

/// One run of one plan. Its methods say whether anything matched.
pub struct Join<'a, H> {
    stores: &'a [Store],
    machine: &'a mut Machine,
    host: &'a mut H,
    visits_left: usize,
}

impl<'a, H: Host> Join<'a, H> {
    pub fn new(stores: &'a [Store], machine: &'a mut Machine, host: &'a mut H) -> Self {
        let visits_left = machine.max_rows.saturating_mul(VISITS_PER_ROW);
        Self { stores, machine, host, visits_left }
    }

    pub fn run(&mut self, stage: &Stage, sink: &mut Sink<'_>) -> Result<bool, Exhausted> {
        for step in &stage.steps {
            if !self.step(step)? {
                return Ok(false);
            }
        }
        if stage.lookups.is_empty() {
            self.emit(stage.yields(), sink)?;
            return Ok(true);
        }
        let (choice, candidates) = if stage.unconnected {
            self.cheapest_start(stage)
        } else {
            self.narrowest(&stage.lookups)
        };
        let lookup = &stage.lookups[choice];
        match candidates {
            Candidates::Complete([]) => Ok(false),
            Candidates::Complete(cells) => match &lookup.extremum {
                Some(extremum) if cells.len() > WIDE * lookup.stride => {
                    self.scan_to_extremum(stage, choice, extremum, cells, sink)
                }
                _ => self.scan(stage, choice, cells, sink),
            },
            Candidates::Growing(slices) => {
                let mut matched = false;
                for cells in &slices {
                    matched |= self.scan(stage, choice, cells, sink)?;
                    if matched && stage.settled {
                        break;
                    }
                }
                Ok(matched)
            }
            Candidates::Computed => {
                let pairs = self.computed_pairs(lookup)?;
                self.scan(stage, choice, pairs.as_flattened(), sink)
            }
        }
    }

    /// Runs the rest of the plan for each of `cells` that matches one of the stage's lookups.
    #[inline]
    pub fn scan(
        &mut self,
        stage: &Stage,
        choice: usize,
        mut cells: &[Cell],
        sink: &mut Sink<'_>,
    ) -> Result<bool, Exhausted> {
        let lookup = &stage.lookups[choice];
        let mut matched = false;
        while let Some((row, rest)) = cells.split_at_checked(lookup.stride) {
            cells = rest;
            self.visits_left = self.visits_left.checked_sub(1).ok_or(Exhausted::Visits)?;
            if self.accept(lookup, row) && self.run(stage.after(choice), sink)? {
                matched = true;
                if stage.settled {
                    break;
                }
            }
        }
        Ok(matched)
    }

    /// Like [`Self::scan`], but stops at the best row that matches. Only small numbers sort
    /// by value, so wide ones, which come first, are all tried.
    fn scan_to_extremum(
        &mut self,
        stage: &Stage,
        choice: usize,
        extremum: &Extremum,
        cells: &[Cell],
        sink: &mut Sink<'_>,
    ) -> Result<bool, Exhausted> {
        let Lookup { stride, ref key, .. } = stage.lookups[choice];
        let is_small = |cell: Cell| matches!(cell.content(), Content::SmallNumber(_));
        let split = |cells: &[Cell], before: &dyn Fn(Cell) -> bool| {
            partition_point(cells.len() / stride, |row| before(cells[row * stride + key.len()]))
                * stride
        };
        let (wide, mut small) = cells.split_at(split(cells, &|cell| !is_small(cell)));
        let matched = self.scan(stage, choice, wide, sink)?;
        let from = extremum.from.map(|register| self.machine.registers[register]);
        if let Some(from) = from.filter(|&from| is_small(from)) {
            small = if extremum.ascending {
                &small[split(small, &|cell| cell < from)..]
            } else {
                &small[..split(small, &|cell| cell <= from)]
            };
        }
        let mut rows = small.chunks_exact(stride);
        while let Some(row) = if extremum.ascending { rows.next() } else { rows.next_back() } {
            if self.scan(stage, choice, row, sink)? {
                return Ok(true);
            }
        }
        Ok(matched)
    }

    #[inline]
    fn accept(&mut self, lookup: &Lookup, row: &[Cell]) -> bool {
        if !self.agrees(&lookup.checks, row) {
            return false;
        }
        for &(position, register) in &lookup.binds {
            self.machine.registers[register] = row[position];
        }
        self.agrees(&lookup.repeats, row)
    }

    #[inline]
    fn agrees(&self, positions: &[(usize, Register)], row: &[Cell]) -> bool {
        positions
            .iter()
            .all(|&(position, register)| row[position] == self.machine.registers[register])
    }

    fn read(&self, registers: &[Register]) -> Key {
        registers.iter().map(|&register| self.machine.registers[register]).collect()
    }

    #[inline]
    fn candidates(&self, lookup: &Lookup, rows: &'a Rows) -> Candidates<'a> {
        match rows {
            Rows::Complete(sorted) => {
                let key = lookup.key.iter().map(|&register| self.machine.registers[register]);
                Candidates::Complete(sorted.candidates(key))
            }
            Rows::Growing(rows) => Candidates::Growing(rows.matching(&self.read(&lookup.key))),
            Rows::Computed => Candidates::Computed,
        }
    }

    /// The first lookup if it is narrow, and otherwise the narrowest that is at hand.
    #[inline]
    fn narrowest(&self, lookups: &[Lookup]) -> (usize, Candidates<'a>) {
        let first = &lookups[0];
        let candidates = self.candidates(first, self.stores[first.relation].ordered(first.order));
        if lookups.len() == 1 || candidates.cells() <= WIDE * first.stride {
            return (0, candidates);
        }
        self.narrower(lookups, candidates)
    }

    #[inline(never)]
    fn narrower(&self, lookups: &[Lookup], first: Candidates<'a>) -> (usize, Candidates<'a>) {
        let mut fewest = visits(&lookups[0], &first);
        let mut best = (0, first);
        for (choice, lookup) in lookups.iter().enumerate().skip(1) {
            if fewest <= WIDE {
                break;
            }
            let store = &self.stores[lookup.relation];
            let Some(rows) = store.ordered_if_worthwhile(lookup.order, fewest) else { continue };
            let candidates = self.candidates(lookup, rows);
            if visits(lookup, &candidates) < fewest {
                fewest = visits(lookup, &candidates);
                best = (choice, candidates);
            }
        }
        best
    }

    /// The atom to start from: the smallest, counting an index that its next lookup lacks.
    #[inline(never)]
    fn cheapest_start(&self, stage: &Stage) -> (usize, Candidates<'a>) {
        let mut best = (0, Candidates::Computed);
        let mut lowest = usize::MAX;
        for (choice, lookup) in stage.lookups.iter().enumerate() {
            let store = &self.stores[lookup.relation];
            let detour = lowest.min(store.len());
            let Some(rows) = store.ordered_if_worthwhile(lookup.order, detour) else { continue };
            let candidates = self.candidates(lookup, rows);
            let mut cost = visits(lookup, &candidates);
            if cost < lowest
                && let Some(next) = stage.after(choice).lookups.first()
            {
                cost += self.stores[next.relation].rows_to_sort(next.order) / 2;
            }
            if cost < lowest {
                (lowest, best) = (cost, (choice, candidates));
            }
        }
        best
    }

    fn computed_pattern(&self, lookup: &Lookup) -> [Option<Cell>; 2] {
        let mut pattern = [None; 2];
        for &(position, register) in &lookup.checks {
            pattern[position] = Some(self.machine.registers[register]);
        }
        pattern
    }

    fn computed_pairs(&self, lookup: &Lookup) -> Result<Vec<[Cell; 2]>, Exhausted> {
        let pattern = self.computed_pattern(lookup);
        self.host.pairs(lookup.relation, pattern, self.machine.max_rows).ok_or(Exhausted::Rows)
    }

    #[inline]
    fn step(&mut self, step: &Step) -> Result<bool, Exhausted> {
        let (value, target) = match *step {
            Step::Test { ref lookups, expected } => return Ok(self.exists(lookups)? == expected),
            Step::Compare(left, comparison, right) => {
                let Machine { registers, builtins, .. } = self.machine;
                return Ok(builtins.compare(
                    registers[left],
                    comparison,
                    registers[right],
                    self.host,
                ));
            }
            Step::Copy { from, to } => (Some(self.machine.registers[from]), Target::Bind(to)),
            Step::Call { functor, ref arguments, result } => {
                (self.call(functor, arguments)?, result)
            }
            Step::Aggregate { fold, ref stage, ref group, result } => {
                let number = self.fold(fold, stage, group)?;
                (number.map(|number| self.host.symbols_mut().number(number)), result)
            }
        };
        let Some(value) = value else { return Ok(false) };
        match target {
            Target::Bind(register) => self.machine.registers[register] = value,
            Target::Check(register) => return Ok(self.machine.registers[register] == value),
            Target::Discard => {}
        }
        Ok(true)
    }

    #[inline]
    fn exists(&self, lookups: &[Lookup]) -> Result<bool, Exhausted> {
        let (choice, candidates) = self.narrowest(lookups);
        let lookup = &lookups[choice];
        let any = |mut cells: &[Cell]| {
            while let Some((row, rest)) = cells.split_at_checked(lookup.stride) {
                if self.agrees(&lookup.checks, row) {
                    return true;
                }
                cells = rest;
            }
            false
        };
        Ok(match candidates {
            Candidates::Complete(cells) => any(cells),
            Candidates::Growing(slices) => slices.iter().any(|cells| any(cells)),
            Candidates::Computed => match self.computed_pattern(lookup) {
                [Some(first), Some(second)] => self.host.holds(lookup.relation, [first, second]),
                _ => !self.computed_pairs(lookup)?.is_empty(),
            },
        })
    }

    #[inline(never)]
    fn call(
        &mut self,
        functor: Functor,
        arguments: &[Register],
    ) -> Result<Option<Cell>, Exhausted> {
        let arguments = self.read(arguments);
        match functor {
            Functor::Builtin(builtin) => self.machine.builtins.call(builtin, &arguments, self.host),
            Functor::Declared(functor) => Ok(self.host.call(functor, &arguments)),
        }
    }

    #[inline(never)]
    fn fold(
        &mut self,
        fold: Fold,
        stage: &Stage,
        group: &[Register],
    ) -> Result<Option<i64>, Exhausted> {
        let key = (std::ptr::from_ref(stage).addr(), self.read(group));
        if let Some(&known) = self.machine.folded.get(&key) {
            return Ok(known);
        }
        let before = self.visits_left;
        let mut sink = Sink::Fold(fold, matches!(fold, Fold::Count | Fold::Sum).then_some(0));
        self.run(stage, &mut sink)?;
        let Sink::Fold(_, total) = sink else { return Ok(None) };
        if before - self.visits_left > 2 * WIDE {
            self.machine.folded.insert(key, total);
        }
        Ok(total)
    }

    #[inline]
    fn emit(&mut self, yields: &[Register], sink: &mut Sink<'_>) -> Result<(), Exhausted> {
        let registers = &self.machine.registers;
        match sink {
            Sink::Rows { pending, derived } => {
                **derived += 1;
                pending.push(yields.iter().map(|&register| registers[register]))?;
            }
            Sink::Fold(fold, total) => {
                let value = self.host.symbols().as_number(registers[yields[0]]);
                *total = match (*total, value, fold) {
                    (Some(total), Some(value), Fold::Min) => Some(total.min(value)),
                    (Some(total), Some(value), Fold::Max) => Some(total.max(value)),
                    (Some(total), Some(value), _) => Some(total.wrapping_add(value)),
                    (total, value, _) => total.or(value),
                };
            }
            Sink::Registers { found, limit } if found.len() >= *limit => {
                return Err(Exhausted::Rows);
            }
            Sink::Registers { found, .. } => found.push(registers.clone()),
        }
        Ok(())
    }
}

/// The rows that a lookup is expected to visit.
fn visits(lookup: &Lookup, candidates: &Candidates<'_>) -> usize {
    let rows = candidates.cells() / lookup.stride;
    if lookup.extremum.is_some() { rows.min(WIDE + 1) } else { rows }
}
