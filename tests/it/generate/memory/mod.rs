//! Seeded, runnable programs whose loops work on memory, call functions and check bounds.
//!
//! A unit is drawn with promises sprinkled freely: flags, `noalias`, `!tbaa`, `!range`, assumes.
//! It is then interpreted. Calls that are undefined or run too long are dropped, and so is each
//! promise that the run breaks. The same run traces the addresses that each loop touches.

mod checks;
mod draw;
mod ir;
mod run;
mod text;

use std::fmt::Write;

use fastrand::Rng;

use ir::{Operation, Promise, Unit, constant};
use run::Outcome;

/// A unit of whose calls more must be dropped would test little.
const MOST_DROPPED_CALLS: usize = 4;

/// Units, each with how it runs, and a `main` that prints a line for each.
struct Program {
    units: Vec<(Unit, Outcome)>,
}

impl Program {
    /// A program with at least this many loops that run, not counting those of the drivers.
    fn generate(seed: u64, loops: usize) -> Self {
        // Every third program is mostly nests, since few of those fall just at the edge of a test.
        let nest_percent = if seed % 3 == 2 { 90 } else { 25 };
        let (mut rng, mut units, mut generated) = (Rng::with_seed(seed), Vec::new(), 0);
        while generated < loops {
            let mut unit = draw::unit(&mut rng, &format!("u{}", units.len()), nest_percent);
            if let Some(outcome) = drop_undefined_calls(&mut unit) {
                drop_false_promises(&mut unit, &outcome);
                generated += outcome.loops.len() - 1;
                units.push((unit, outcome));
            }
        }
        Self { units }
    }

    fn text(&self) -> String {
        let mut out = String::from("@format = private constant [9 x i8] c\"%d %llu\\0A\\00\"\n");
        let mut main = String::new();
        for (index, (unit, _)) in self.units.iter().enumerate() {
            write!(out, "{unit}").unwrap();
            writeln!(main, "  %r{index} = call i64 @u{index}.driver()").unwrap();
            let arguments = format!("ptr @format, i32 {index}, i64 %r{index}");
            writeln!(main, "  call i32 (ptr, ...) @printf({arguments})").unwrap();
        }
        writeln!(out, "define i32 @main() {{\n{main}  ret i32 0\n}}").unwrap();
        out + "declare i32 @printf(ptr, ...)\n" + &text::type_metadata()
    }

    /// What `main` prints, by the interpreter.
    fn expected_output(&self) -> String {
        let outcomes = self.units.iter().map(|(_, outcome)| outcome).enumerate();
        outcomes.map(|(index, outcome)| format!("{index} {}\n", outcome.result)).collect()
    }
}

fn drop_undefined_calls(unit: &mut Unit) -> Option<Outcome> {
    for _ in 0..=MOST_DROPPED_CALLS {
        match run::run(unit) {
            Ok(outcome) => return Some(outcome),
            Err(call) => unit.functions.last_mut().unwrap().replace(call, constant(64, 0)),
        }
    }
    None
}

fn drop_false_promises(unit: &mut Unit, outcome: &Outcome) {
    for (index, function) in unit.functions.iter_mut().enumerate() {
        let holds = |value, promise: &Promise| !outcome.broken.contains(&(index, value, *promise));
        function.promises.retain(|promise| holds(None, promise));
        for value in 0..function.values.len() {
            let instruction = &mut function.values[value];
            instruction.promises.retain(|promise| holds(Some(value), promise));
            if instruction.operation == Operation::Assume && instruction.promises.is_empty() {
                function.remove(value);
            }
        }
    }
}
