//! Seeded imperfect and triangular nests over pointers that may overlap.

use fastrand::Rng;

use super::{EARLY, apply, assert_same, behaviour, module_of, pick, seeds};
use crate::support::{Scratch, project};

const KERNELS: usize = 70;
const CHAIN: &str = "version,distribute,interchange";
const ROTATED: &str = "function(sroa,early-cse,simplifycfg,loop(loop-rotate),simplifycfg)";

struct Nest<'a> {
    rng: &'a mut Rng,
    row: &'static str,
}

impl Nest<'_> {
    fn one_in(&mut self, chances: u8) -> bool {
        self.rng.u8(..chances) == 0
    }

    /// `j` walks along the rows, and `k`, inside it, down the columns.
    fn function(mut self, index: usize) -> String {
        let (counter, element) =
            (pick(self.rng, &["int", "long"]), pick(self.rng, &["unsigned", "float"]));
        let mut body = self.outside();
        for _ in 0..1 + usize::from(self.one_in(4)) {
            body += &(self.inner_loop() + &self.outside());
        }
        body = match self.rng.u8(..6) {
            0 => format!("for (j = m - 1; j >= 0; j--) {{\n{body}}}\n"),
            1 => format!("for (j = i; j < m; j++) {{\n{body}}}\n"),
            _ => format!("for (j = 0; j < m; j++) {{\n{body}}}\n"),
        };
        if self.rng.bool() {
            body = format!("for (i = 0; i < n; i++) {body}");
        }
        let result = if self.one_in(5) { pick(self.rng, &["j", "t", "k"]) } else { "0" };
        format!(
            "unsigned nest{index}(int n, int m, int p, int row, {element} *a, {element} *b, {element} *c) {{\n\
             {counter} i = 0, j = 0, k = 0, l = 0; unsigned t = 1; {element} s = 0, u = 2;\n{body}return {result};\n}}\n"
        )
    }

    fn outside(&mut self) -> String {
        let (own, other) = (self.own_cell(), self.along());
        match self.rng.u8(..14) {
            0 | 1 => format!("{own} = {other} + 1;\n"),
            2 => format!("{own} *= 3;\n"),
            3 => format!("u = {other};\n"),
            4 => format!("t = t * 3 + j + ({other} > 1);\n"),
            5 => format!("if (j != 1) {other} += u;\n"),
            6 => format!("c[j * {0} + i] = c[i * {0} + j];\n", self.row),
            _ => String::new(),
        }
    }

    fn inner_loop(&mut self) -> String {
        let (own, down) = (self.own_cell(), self.down());
        let value = format!("{down} * {}", pick(self.rng, &["u", "a[k]", "3", "(k + 2 * j + l)"]));
        let (before, mut statement, after) = match self.rng.u8(..7) {
            0 => (
                format!("s = {own};\n"),
                format!("s = s / 2 + {value};\n"),
                format!("{own} = s;\n"),
            ),
            1 => (
                "s = 0;\n".into(),
                format!("s += {value};\n"),
                format!("{own} = s{};\n", pick(self.rng, &["", " * 3"])),
            ),
            2 | 3 => (String::new(), format!("{} = {value} + 1;\n", self.down()), String::new()),
            _ => (String::new(), format!("{own} = {own} / 2 + {value};\n"), String::new()),
        };
        if self.one_in(8) {
            statement = format!(
                "for (int deep = 0; deep < n; deep++) {{\n{}}}\n",
                statement.replace("(k)", "(deep)")
            );
        }
        let control = match self.rng.u8(..14) {
            0 => "k = p - 1; k >= 0; k--",
            1 => "k = 0; k < j; k++",
            2 => "k = 0; k <= j; k++",
            3 => "k = j; k < m; k++",
            4 => "k = 0; k < m - j; k++",
            5 => "k = i + 1; k < p; k++",
            6 => "k = 0, l = j * j % 3; k <= j; k++, l++",
            7 => "k = j, l = 2 * j; k < m; k++, l += 2",
            _ => "k = 0; k < p; k++",
        };
        format!("{before}for ({control}) {{\n{statement}}}\n{after}")
    }

    fn own_cell(&mut self) -> String {
        if self.one_in(8) { self.along() } else { format!("c[i * {} + j]", self.row) }
    }

    fn along(&mut self) -> String {
        let (array, shift) = (pick(self.rng, &["a", "a", "b", "c"]), self.shift());
        format!("{array}[j{shift}]")
    }

    fn down(&mut self) -> String {
        let (array, rows, columns) =
            (pick(self.rng, &["b", "b", "b", "a", "c"]), self.shift(), self.shift());
        format!("{array}[((k){rows}) * {} + j{columns}]", self.row)
    }

    fn shift(&mut self) -> &'static str {
        if self.one_in(8) { pick(self.rng, &[" + 1", " - 1"]) } else { "" }
    }
}

fn kernels(seed: u64) -> Vec<String> {
    let mut rng = Rng::with_seed(seed);
    let kernel = |index| {
        let row = pick(&mut rng, &["row", "row", "m", "17"]);
        Nest { rng: &mut rng, row }.function(index)
    };
    (0..KERNELS).map(kernel).collect()
}

fn source(scratch: &Scratch, kernels: &[String]) -> std::path::PathBuf {
    let names: String = (0..kernels.len()).map(|index| format!("nest{index}, ")).collect();
    scratch.write("kernels.c", format!("{}void *nests[] = {{{names}0}};\n", kernels.concat()))
}

fn assert_preserved(passes: &str, least_edits: usize) {
    for seed in seeds() {
        let (scratch, kernels, main) =
            (Scratch::new(), kernels(seed), project("tests/it/faster/nests.c"));
        let input =
            module_of(&scratch, &source(&scratch, &kernels), &["-g", "-ffp-contract=off"], passes);
        let (output, edits) = apply(CHAIN, &input, None);
        println!("seed {seed}: {edits:?}");
        assert!(
            edits.iter().all(|&edits| edits >= least_edits),
            "seed {seed}: only {edits:?} edits"
        );
        let expected = behaviour(&input, &main, "-O0");
        for level in ["-O0", "-O2"] {
            assert_same(
                &behaviour(&output, &main, level),
                &expected,
                &kernels,
                &format!("seed {seed}, {level}"),
            );
        }
    }
}

#[test]
fn nests_compute_the_same_as_clang_first_hands_them_over() {
    assert_preserved(EARLY, 10);
}

#[test]
fn nests_compute_the_same_once_rotated() {
    assert_preserved(ROTATED, 5);
}

#[test]
fn a_range_that_is_one_element_short_is_noticed() {
    let (scratch, kernels, main) = (Scratch::new(), kernels(0), project("tests/it/faster/nests.c"));
    let input = module_of(&scratch, &source(&scratch, &kernels), &["-ffp-contract=off"], EARLY);
    let rules =
        scratch.edited_rules("apply/parts/overlap_tests.dl", "High + Size]", "High + Size - 4]");
    let (output, _) = apply(CHAIN, &input, Some(&rules));
    assert_ne!(behaviour(&output, &main, "-O0"), behaviour(&input, &main, "-O0"));
}
