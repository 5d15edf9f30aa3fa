//! Seeded C programs of loop nests with random affine accesses.
//!
//! They are C so that clang and opt give them the shapes that real nests have. Counters stay
//! between -1 and 9, which keeps every subscript inside its array, and the data is unsigned.

use std::fmt::Write;

use fastrand::Rng;

const COUNTERS: [&str; 3] = ["i", "j", "k"];

/// A program with functions `nest0`, `nest1`, ... Its `main` prints, for each call, the result
/// and a hash of all memory. `b` and `c` overlap.
pub fn program(seed: u64, nests: usize) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut text = String::from(include_str!("nests.c.in"));
    let names: Vec<_> = (0..nests).map(|index| format!("nest{index}")).collect();
    for name in &names {
        text += &Nest::new(&mut rng).function(name);
    }
    text + &format!("nest *volatile nests[] = {{{}, 0}};\n", names.join(", "))
}

struct Nest<'a> {
    rng: &'a mut Rng,
    depth: usize,
    /// The counters, from the one with the shortest stride.
    layout: Vec<&'static str>,
    /// Whether the bounds are arguments.
    is_symbolic: bool,
    row: &'static str,
}

impl<'a> Nest<'a> {
    fn new(rng: &'a mut Rng) -> Self {
        let depth = if rng.u8(..4) == 0 { 3 } else { 2 };
        let mut layout = COUNTERS[..depth].to_vec();
        rng.shuffle(&mut layout);
        let is_symbolic = rng.u8(..3) == 0;
        let rows: &[_] = if is_symbolic { &["m", "m", "(m + 2)"] } else { &["12", "12", "5"] };
        let row = rows[rng.usize(..rows.len())];
        Self { rng, depth, layout, is_symbolic, row }
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn rarely(&mut self) -> bool {
        self.rng.u8(..10) == 0
    }

    fn function(mut self, name: &str) -> String {
        let ty = self.pick(&["int", "long"]);
        let mut body: String = (0..self.rng.usize(1..3)).map(|_| self.statement()).collect();
        for level in (0..self.depth).rev() {
            body = self.loop_around(level, &body);
            if level > 0 && self.rng.u8(..4) == 0 {
                body = self.between(level, &body);
            }
        }
        let result = if self.rarely() { self.pick(&["i", "j", "t"]) } else { "0" };
        format!(
            "NEST({name}) {{\n{ty} i = 0, j = 0, k = 0, n = rows, m = columns;\n\
             unsigned s = 7, t = 3, u = 1;\n{body}return s + 1000 * {result};\n}}\n"
        )
    }

    fn loop_around(&mut self, level: usize, body: &str) -> String {
        let counter = COUNTERS[level];
        let mut start = self.pick(&["0", "0", "0", "1"]);
        let mut end = match self.is_symbolic {
            true if self.layout[self.depth - 1] == counter => "n",
            true => self.pick(&["m", "m", "m", "m", "m - 1", "m + 1", "n"]),
            false => self.pick(&["2", "4", "5", "6", "8"]),
        };
        if level > 0 && self.rarely() {
            *(if self.rng.bool() { &mut start } else { &mut end }) = COUNTERS[level - 1];
        }
        let step = self.pick(&["1", "1", "1", "1", "2"]);
        match self.rng.u8(..6) {
            0 => format!(
                "{counter} = {start}; do {{\n{body}}} while (({counter} += {step}) < {end});\n"
            ),
            1 => format!(
                "for ({counter} = {end} - 1; {counter} >= {start}; {counter}--) {{\n{body}}}\n"
            ),
            _ => format!(
                "for ({counter} = {start}; {counter} < {end}; {counter} += {step}) {{\n{body}}}\n"
            ),
        }
    }

    /// Code of the enclosing loop, around the loop at `level`.
    fn between(&mut self, level: usize, inner: &str) -> String {
        let outer = COUNTERS[level - 1];
        match self.rng.u8(..8) {
            0 | 1 => format!("u = {outer} * 5 + 1;\n{inner}"),
            2 | 3 => format!("u = {}[{outer}];\n{inner}", self.pick(&["a", "g", "w", "w"])),
            4 => format!("if (rows != 3) {{\n{inner}}}\n"),
            5 => format!("if ({outer} != 1) {{\n{inner}}}\n"),
            6 => format!("{inner}s += {outer};\n"),
            _ => format!("{inner}g[{outer}] += 1;\n"),
        }
    }

    fn statement(&mut self) -> String {
        let value = format!("({} * 3 + i + 5 * j + 11 * k + u)", self.element());
        let statement = match self.rng.u8(..16) {
            0 | 1 => format!("s {}= {value};", self.pick(&["+", "+", "-", "^", "*", "|"])),
            2 => format!("s = __builtin_elementwise_max(s, (unsigned){value});"),
            3 => format!("s = s * 3 + {value};"),
            4 => format!("s += {value}; {} = s;", self.element()),
            5 => format!("t = {value}; {} ^= t;", self.element()),
            _ => format!("{} = {value};", self.element()),
        };
        let condition = self.pick(&["", "", "", "", "if (w[i + j] & 1) ", "if (i != j) "]);
        format!("{condition}{{ {statement} }}\n")
    }

    fn element(&mut self) -> String {
        let array =
            if self.rarely() { self.pick(&["b", "c"]) } else { self.pick(&["a", "a", "g"]) };
        let mut index = String::from("0");
        let is_irregular = self.rng.u8(..6) == 0;
        for counter in self.layout.clone().into_iter().rev() {
            let shift = self.pick(&["", "", "", " + 1", " - 1"]);
            if is_irregular {
                write!(index, " + {} * ({counter}{shift})", self.rng.i32(-3..=7)).unwrap();
            } else {
                index = format!("({index}) * {} + {counter}{shift}", self.row);
            }
        }
        // A narrower access, which overlaps a part of an element.
        if self.rarely() {
            return format!("((unsigned char *)&{array}[{index}])[{}]", self.rng.u8(..6));
        }
        format!("{array}[{index}]")
    }
}
