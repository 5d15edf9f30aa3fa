//! Seeded, runnable programs of loop nests.
//!
//! A function is drawn at random with wrap flags sprinkled freely, then interpreted on
//! random arguments. Arguments on which it runs too long or leaves its buffer are dropped,
//! and a flag is removed if its poison would be observed. So every call ends, nothing is
//! undefined, and each remaining flag either holds or makes poison that nothing uses.

mod builder;
mod function;
mod interpret;
mod memory;
mod nest;
mod statements;

use std::fmt::Write;
use std::path::Path;

use fastrand::Rng;

use crate::support::{Run, Scratch, llvm_tool};
use function::{Function, signed};
use interpret::{MEMORY_BYTES, interpret};

const ARGUMENT_DRAWS: usize = 8;

/// A module of functions `@nest0`, `@nest1`, ... and a `main` that prints a line for each call.
pub struct Program {
    functions: Vec<Function>,
    calls: Vec<Call>,
    memory: Vec<u8>,
}

struct Call {
    function: usize,
    arguments: [u128; 3],
    result: u64,
}

impl Program {
    /// A program with at least this many loops.
    pub fn generate(seed: u64, loops: usize) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut byte = || if rng.u8(..8) == 0 { 0 } else { rng.u8(..) };
        let memory = (0..MEMORY_BYTES).map(|_| byte()).collect();
        let mut program = Self { functions: Vec::new(), calls: Vec::new(), memory };
        let mut generated = 0;
        while generated < loops {
            generated += program.try_function(&mut rng);
        }
        program
    }

    /// Draws a function and keeps it if some call of it ends. Gives the loops gained.
    fn try_function(&mut self, rng: &mut Rng) -> usize {
        let mut function = nest::draw(rng.fork());
        let calls_before = self.calls.len();
        for _ in 0..ARGUMENT_DRAWS {
            let arguments = [(); 3].map(|()| function.numbers.draw(rng, function.numbers.width));
            while let Some(outcome) = interpret(&function, arguments, &self.memory) {
                if outcome.observed_poison.is_empty() {
                    let function = self.functions.len();
                    self.calls.push(Call { function, arguments, result: outcome.result });
                    break;
                }
                for culprit in outcome.observed_poison {
                    function.values[culprit].flags.pop();
                }
            }
        }
        // A function whose only calls skip its loops would test little.
        if self.calls.len() < calls_before + 3 {
            self.calls.truncate(calls_before);
            return 0;
        }
        let loops = function.loops;
        self.functions.push(function);
        loops
    }

    /// The module as LLVM assembly. Every value and block has a name.
    pub fn text(&self) -> String {
        self.write(None)
    }

    /// The same module with blocks and phi inputs, and thereby use lists, in another order.
    pub fn shuffled_text(&self, seed: u64) -> String {
        self.write(Some(Rng::with_seed(seed)))
    }

    /// What `main` prints, by the interpreter.
    pub fn expected_output(&self) -> String {
        self.calls.iter().map(|call| format!("nest{} {}\n", call.function, call.result)).collect()
    }

    fn write(&self, mut shuffle: Option<Rng>) -> String {
        let bytes: String = self.memory.iter().map(|byte| format!("\\{byte:02X}")).collect();
        let mut out = format!("@initial = private constant [{MEMORY_BYTES} x i8] c\"{bytes}\"\n");
        out += &include_str!("runtime.ll.in").replace("BYTES", &MEMORY_BYTES.to_string());
        for (index, function) in self.functions.iter().enumerate() {
            function.write(&format!("nest{index}"), shuffle.as_mut(), &mut out);
        }
        out += "\ndefine i32 @main() {\nentry:\n  %p = call ptr @reset()\n";
        for (index, Call { function, arguments, .. }) in self.calls.iter().enumerate() {
            let width = self.functions[*function].numbers.width;
            let arguments = arguments.map(|bits| format!("i{width} {}", signed(bits, width)));
            let arguments = arguments.join(", ");
            writeln!(out, "  %r{index} = call i64 @nest{function}({arguments}, ptr %p)").unwrap();
            writeln!(out, "  call void @report(i32 {function}, i64 %r{index})").unwrap();
        }
        out + "  ret i32 0\n}\n"
    }
}

/// The command that runs a module, with as little compilation as possible.
pub fn lli(module: &Path) -> std::process::Command {
    let mut command = llvm_tool("lli");
    command.args(["-O0", "--jit-kind=mcjit"]).arg(module);
    command
}

/// The module after `opt -O2`, which is what turns a stale promise into a wrong answer.
pub fn optimised(module: &Path) -> std::path::PathBuf {
    let output = module.with_extension("O2.bc");
    llvm_tool("opt").args(["-O2", "-o"]).args([&output, module]).succeed();
    output
}

#[test]
fn programs_print_what_the_interpreter_expects() {
    let program = Program::generate(1, 200);
    let scratch = Scratch::new();
    let shuffled = scratch.write("shuffled.ll", program.shuffled_text(2));
    assert_eq!(lli(&shuffled).succeed(), program.expected_output());

    // An optimiser exploits whatever is undefined, so this would show a flag left in wrongly.
    let (plain, optimised) = (scratch.write("plain.ll", program.text()), scratch.path("O1.bc"));
    let passes = "-passes=instcombine<no-verify-fixpoint>,sccp,correlated-propagation,simplifycfg";
    llvm_tool("opt").arg(passes).arg(plain).arg("-o").arg(&optimised).succeed();
    assert_eq!(lli(&optimised).succeed(), program.expected_output());
}
