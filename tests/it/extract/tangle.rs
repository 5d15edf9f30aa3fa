//! Runnable functions with arbitrary control flow: irreducible cycles, parallel edges, shared
//! exits and unreachable blocks. Any block may use any value that dominates it.

use std::fmt::Write;

use fastrand::Rng;

/// `@mix` hashes what it is given and draws a branch, or -1 once the call's fuel is spent.
const RUNTIME: &str = r#"
@hash = global i32 0
@fuel = global i32 0
@format = constant [4 x i8] c"%u\0A\00"
declare i32 @printf(ptr, ...)
define i32 @mix(i32 %value) {
  %old = load i32, ptr @hash
  %sum = add i32 %old, %value
  %spread = mul i32 %sum, 1664525
  %new = add i32 %spread, 1013904223
  store i32 %new, ptr @hash
  %fuel = load i32, ptr @fuel
  %less = sub i32 %fuel, 1
  store i32 %less, ptr @fuel
  %spent = icmp slt i32 %less, 0
  %draw = lshr i32 %new, 30
  %result = select i1 %spent, i32 -1, i32 %draw
  ret i32 %result
}
define void @run(ptr %function) {
  store i32 60, ptr @fuel
  call void %function()
  %hash = load i32, ptr @hash
  call i32 (ptr, ...) @printf(ptr @format, i32 %hash)
  ret void
}
"#;

/// A module whose `main` calls each function a few times and prints a hash after each call.
pub fn module(seed: u64, functions: usize) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut text = RUNTIME.to_owned();
    let mut main = "define i32 @main() {\n".to_owned();
    for index in 0..functions {
        Tangle::draw(&mut rng).write(index, &mut rng, &mut text);
        main += &format!("  call void @run(ptr @f{index})\n").repeat(4);
    }
    text + &main + "  ret i32 0\n}\n"
}

struct Tangle {
    /// The first is always a later block, so that a call without fuel ends.
    successors: Vec<Vec<usize>>,
}

impl Tangle {
    fn draw(rng: &mut Rng) -> Self {
        let last = rng.usize(3..14);
        let mut successors = vec![Vec::new(); last + 1];
        for (block, targets) in successors[..last].iter_mut().enumerate() {
            targets.push(if rng.u8(..6) == 0 { rng.usize(block + 1..=last) } else { block + 1 });
            for _ in 0..[0, 0, 1, 1, 1, 2][rng.usize(..6)] {
                let goes_back = block > 0 && rng.u8(..3) > 0;
                targets.push(rng.usize(if goes_back { 1..block + 1 } else { block + 1..last + 1 }));
            }
        }
        Self { successors }
    }

    /// The blocks whose values may be used at the end of `block`.
    fn dominators(&self, block: usize) -> Vec<usize> {
        let is_reached_without = |avoided: usize| {
            let mut seen = vec![false; self.successors.len()];
            let mut pending = vec![0];
            while let Some(next) = pending.pop() {
                if next != avoided && !std::mem::replace(&mut seen[next], true) {
                    pending.extend(&self.successors[next]);
                }
            }
            seen[block]
        };
        (0..self.successors.len()).filter(|&above| !is_reached_without(above)).collect()
    }

    fn write(&self, index: usize, rng: &mut Rng, out: &mut String) {
        let blocks = 0..self.successors.len();
        let dominators: Vec<_> = blocks.clone().map(|block| self.dominators(block)).collect();
        let pick = |rng: &mut Rng, choices: &[usize]| match rng.choice(choices) {
            Some(block) if rng.u8(..4) > 0 => {
                format!("%{}{block}", ["lane", "lane", "op"][rng.usize(..3)])
            }
            _ => rng.i32(-1..4).to_string(),
        };
        writeln!(out, "define void @f{index}() {{").unwrap();
        for (b, targets) in self.successors.iter().enumerate() {
            writeln!(out, "b{b}:").unwrap();
            let mut inputs = Vec::new();
            for from in blocks.clone() {
                // LLVM's `lcssa` wants a phi even for an input that never arrives, so those are
                // constants. All blocks dominate one that is unreachable.
                let is_constant = rng.bool() || dominators[from].len() == blocks.len();
                let value = pick(rng, if is_constant { &[] } else { &dominators[from] });
                let parallel = self.successors[from].iter().filter(|&&to| to == b);
                inputs.extend(parallel.map(|_| format!("[ {value}, %b{from} ]")));
            }
            let mut first = "5".to_owned();
            if !inputs.is_empty() {
                writeln!(out, "  %phi{b} = phi i32 {}", inputs.join(", ")).unwrap();
                first = format!("%phi{b}");
            }
            let above: Vec<usize> =
                dominators[b].iter().copied().filter(|&above| above != b).collect();
            let opcode = ["add", "mul", "xor", "and", "sub"][rng.usize(..5)];
            let second = if rng.bool() { pick(rng, &[]) } else { pick(rng, &above) };
            let mixed = if rng.bool() { format!("%op{b}") } else { pick(rng, &above) };
            writeln!(
                out,
                "  %op{b} = {opcode} i32 {first}, {second}\n  %draw{b} = call i32 @mix(i32 {mixed})\n  \
                 %vector{b} = insertelement <2 x i32> <i32 7, i32 {b}>, i32 %draw{b}, i32 0\n  \
                 %index{b} = and i32 %draw{b}, 1\n  %lane{b} = extractelement <2 x i32> %vector{b}, i32 {}",
                if rng.bool() { format!("%index{b}") } else { "0".into() }
            )
            .unwrap();
            match &targets[..] {
                [] => writeln!(out, "  ret void"),
                [only] => writeln!(out, "  br label %b{only}"),
                [default, cases @ ..] => {
                    let case = |(case, to)| format!("i32 {case}, label %b{to} ");
                    let cases: String = cases.iter().enumerate().map(case).collect();
                    writeln!(out, "  switch i32 %draw{b}, label %b{default} [ {cases}]")
                }
            }
            .unwrap();
        }
        out.push_str("}\n");
    }
}
