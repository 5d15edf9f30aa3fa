//! Interprets a unit, to learn its result, its false promises, and what its loops do to memory.

mod access;
mod arithmetic;
mod instructions;
mod objects;
pub mod trace;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ir::{Block, Instruction, Operand, Operation, Promise, Unit, Value, signed};
use access::Sharing;
use objects::{Byte, Datum, Object};
use trace::{Iterations, LoopRun, Observed};

/// The most instructions in one call from the unit's last function.
const MOST_STEPS: usize = 20_000;
const MOST_FRAMES: usize = 12;

#[derive(Default)]
pub struct Outcome {
    pub result: u64,
    /// A function, its instruction or argument unless the promise is its own, and the promise.
    pub broken: FxHashSet<(usize, Option<Value>, Promise)>,
    /// The loops that ran, by function and header.
    pub loops: BTreeMap<(usize, Block), Observed>,
    pub blocks_run: FxHashSet<(usize, Block)>,
}

struct Machine<'a> {
    unit: &'a Unit,
    objects: Vec<Object>,
    frames: Vec<Frame>,
    /// For each passing of a pointer as an argument, the one that the pointer was based on before.
    passings: Vec<Option<usize>>,
    steps: usize,
    outcome: Outcome,
}

#[derive(Default)]
struct Frame {
    function: usize,
    values: Vec<Datum>,
    current: Value,
    first_object: usize,
    /// The pointer arguments, each with its passing.
    passings: Vec<(Value, usize)>,
    sharing: FxHashMap<(Value, Byte), Sharing>,
    runs: Vec<LoopRun>,
}

/// Runs the unit's last function, or gives its instruction that is undefined or takes too long.
pub fn run(unit: &Unit) -> Result<Outcome, Value> {
    let globals = unit.globals.iter();
    let globals =
        globals.map(|it| Object { constant: it.constant, ..Object::holding(&it.contents) });
    let mut machine = Machine {
        unit,
        objects: std::iter::once(Object::zeroed(0)).chain(globals).collect(),
        frames: Vec::new(),
        passings: Vec::new(),
        steps: 0,
        outcome: Outcome::default(),
    };
    match machine.call(unit.functions.len() - 1, &[]) {
        Some(result) => Ok(Outcome { result: result.bits(), ..machine.outcome }),
        None => Err(machine.frames[0].current),
    }
}

impl<'a> Machine<'a> {
    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().unwrap()
    }

    fn instruction(&self) -> &'a Instruction {
        let frame = self.frames.last().unwrap();
        &self.unit.functions[frame.function].values[frame.current]
    }

    fn datum(&mut self, operand: Operand) -> Datum {
        match operand {
            Operand::Local(value) => self.frame().values[value],
            constant => Datum::of_constant(constant),
        }
    }

    /// Notes whether the current instruction could make this promise.
    fn require(&mut self, holds: bool, promise: Promise) {
        if !holds {
            let Frame { function, current, .. } = *self.frame();
            self.outcome.broken.insert((function, Some(current), promise));
        }
    }

    /// Gives the current instruction or argument its value.
    fn define(&mut self, datum: Datum) {
        let Instruction { ty, promises, .. } = self.instruction();
        for &promise in promises {
            let holds = match (promise, datum) {
                (Promise::Range(low, high), _) => {
                    (low..high).contains(&signed(datum.bits(), ty.width()))
                }
                (Promise::Dereferenceable(size), Datum::Pointer(to)) => {
                    self.objects[to.object].span(to.offset, size as usize).is_some()
                }
                _ => true,
            };
            self.require(holds, promise);
        }
        let frame = self.frame();
        frame.values[frame.current] = datum;
    }

    fn call(&mut self, function: usize, arguments: &[Datum]) -> Option<Datum> {
        if self.frames.len() == MOST_FRAMES {
            return None;
        }
        let values = vec![Datum::Integer(0); self.unit.functions[function].values.len()];
        let first_object = self.objects.len();
        self.frames.push(Frame { function, values, first_object, ..Frame::default() });
        for (argument, mut datum) in arguments.iter().copied().enumerate() {
            if let Datum::Pointer(pointer) = &mut datum {
                let passing = self.passings.len();
                self.passings.push(pointer.passing.replace(passing));
                self.frame().passings.push((argument, passing));
            }
            self.frame().current = argument;
            self.define(datum);
        }
        let result = self.run_body()?;
        self.frames.pop();
        self.objects[first_object..].fill_with(|| Object::zeroed(0));
        Some(result)
    }

    fn run_body(&mut self) -> Option<Datum> {
        let function = &self.unit.functions[self.frame().function];
        let mut block = 0;
        loop {
            for &value in &function.blocks[block].instructions {
                self.frame().current = value;
                self.steps = if self.frames.len() == 1 { 0 } else { self.steps + 1 };
                let Instruction { operation, operands, .. } = self.instruction();
                let first = operands.first().map(|&operand| self.datum(operand));
                let slot =
                    first.map_or(0, |it| if let Datum::Integer(bits) = it { bits } else { 0 });
                let next = match operation {
                    _ if self.steps > MOST_STEPS => return None,
                    Operation::Unreachable => return None,
                    Operation::Return => return first,
                    Operation::Phi(_) => continue,
                    Operation::Branch(targets) => targets[targets.len() - 1 - slot as usize],
                    Operation::Switch(targets) => {
                        *targets[1..].get(slot as usize).unwrap_or(&targets[0])
                    }
                    _ => {
                        let datum = self.evaluate()?;
                        self.define(datum);
                        continue;
                    }
                };
                self.take_edge(block, next)?;
                block = next;
            }
        }
    }

    fn take_edge(&mut self, from: Block, to: Block) -> Option<()> {
        let frame = self.frames.last_mut().unwrap();
        let function = &self.unit.functions[frame.function];
        let body = &function.blocks[to];
        self.outcome.blocks_run.insert((frame.function, to));
        while let Some(run) = frame.runs.pop_if(|run| !body.loops.contains(&run.header)) {
            self.outcome.loops.entry((frame.function, run.header)).or_default().add(run);
        }
        match frame.runs.last_mut().filter(|run| run.header == to) {
            Some(run) if run.iteration + 1 == Iterations::BITS => return None,
            Some(run) => run.iteration += 1,
            None if body.loops.contains(&to) => frame.runs.push(LoopRun::new(to)),
            None => {}
        }
        // All the phis read their inputs before any of them changes.
        let inputs = body.instructions.iter().map_while(|&phi| {
            let Instruction { operation, operands, .. } = &function.values[phi];
            let Operation::Phi(blocks) = operation else { return None };
            Some((phi, self.datum(operands[blocks.iter().position(|&it| it == from).unwrap()])))
        });
        for (phi, datum) in inputs.collect::<Vec<_>>() {
            self.frame().values[phi] = datum;
        }
        Some(())
    }
}
