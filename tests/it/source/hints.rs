//! Following a hint gives the answer that it promises.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::support::{Scratch, Tables, loopdl, results};

const PRELUDE: &str =
    "struct s { int n; unsigned u; long l; int *items; struct s *next; int own[64]; };
int g, measure(const void *), *kept; void call(void), keep(void *); volatile int v;\n";
const COUNTERS: [&str; 7] =
    ["int", "int", "unsigned", "long", "unsigned long", "unsigned char", "short"];
const LIMITS: [&str; 13] = [
    "n",
    "u",
    "l",
    "s->n",
    "s->u",
    "s->l",
    "s->n - 1",
    "s->n / 2",
    "s->next->n",
    "measure(s)",
    "g",
    "*b",
    "v",
];
const STATEMENTS: [&str; 14] = [
    "a[i] = 0;",
    "a[i] = b[i];",
    "a[i] += b[i + 1];",
    "b[i] = a[i];",
    "a[i + 1] = a[i];",
    "s->items[i] = 0;",
    "s->own[i] = 1;",
    "s->n--;",
    "call();",
    "keep(s);",
    "kept = a;",
    "(n ? a : b)[i] = 2;",
    "if (a[i]) break;",
    "for (long j = 0; j < 64; j++) a[64 * j + i] = b[64 * j + i];",
];

#[derive(Clone)]
struct Kernel {
    counter: &'static str,
    test: &'static str,
    limit: &'static str,
    step: &'static str,
    body: String,
    has_local_copy: bool,
    restricted: BTreeSet<String>,
}

impl Kernel {
    fn draw(rng: &mut Rng) -> Self {
        let (test, step) = rng
            .choice([
                ("<", "++"),
                ("<", "++"),
                ("<=", "++"),
                ("!=", "++"),
                ("<", "+= 2"),
                (">", "--"),
                (">=", "-= 3"),
            ])
            .unwrap();
        Self {
            counter: rng.choice(COUNTERS).unwrap(),
            limit: if rng.u8(..4) == 0 { "64" } else { rng.choice(LIMITS).unwrap() },
            body: (0..rng.usize(1..3)).map(|_| rng.choice(STATEMENTS).unwrap()).collect(),
            has_local_copy: false,
            restricted: BTreeSet::new(),
            test,
            step,
        }
    }

    fn text(&self, name: &str) -> String {
        let Self { counter, test, limit, step, body, .. } = self;
        let [s, a, b] =
            ["%s", "%a", "%b"].map(|it| if self.restricted.contains(it) { "restrict" } else { "" });
        let (copy, limit) = match self.has_local_copy {
            true => (format!("__auto_type limit = {limit};"), "limit"),
            false => (String::new(), *limit),
        };
        format!(
            "void {name}(struct s *{s} s, int *{a} a, int *{b} b, int n, unsigned u, long l) {{
                {copy} for ({counter} i = 0; i {test} {limit}; i {step}) {{ {body} }}\n}}\n"
        )
    }

    fn follow(&mut self, change: &str, subject: &str) {
        match change {
            "local_copy" => self.has_local_copy = true,
            "restrict" => _ = self.restricted.insert(subject.into()),
            "wider_counter" => self.counter = "long",
            _ => panic!("no test follows {change}"),
        }
    }
}

fn analysed(source: String, flags: &[&str]) -> Tables {
    let scratch = Scratch::new();
    let relations = "hint,backedge_count,parallel,interchangeable";
    let input = scratch.write("kernels.c", PRELUDE.to_owned() + &source);
    results(loopdl().arg("analyze").arg(input).args(["--relations", relations]).args(flags))
}

/// `LOOPDL_SEEDS` sets how many files are tried.
#[test]
fn every_hint_is_true() {
    for seed in 0..std::env::var("LOOPDL_SEEDS").map_or(2, |text| text.parse().unwrap()) {
        let flags: &[&str] =
            if seed % 2 == 0 { &[] } else { &["--clang-arg=-fwrapv", "--clang-arg=-std=gnu99"] };
        let mut rng = Rng::with_seed(seed);
        let kernels: Vec<Kernel> = (0..900).map(|_| Kernel::draw(&mut rng)).collect();
        let before = analysed(
            kernels.iter().zip(0..).map(|(it, at)| it.text(&format!("f{at}"))).collect(),
            flags,
        );
        let mut followed = BTreeMap::new();
        for row in &before["hint"] {
            let [function, header, question, change, subject] = &row[..] else { panic!() };
            let name = format!("{function}_{question}_{change}_{}", header.replace(['%', '.'], ""));
            let kernel = &kernels[function[1..].parse::<usize>().unwrap()];
            let entry =
                followed.entry(name).or_insert_with(|| (kernel.clone(), header, question, change));
            entry.0.follow(change, subject);
        }
        let after = analysed(followed.iter().map(|(name, it)| it.0.text(name)).collect(), flags);
        for (name, (kernel, header, question, _)) in &followed {
            let relation = match question.as_str() {
                "count" => "backedge_count",
                "parallel" => "parallel",
                _ => "interchangeable",
            };
            let is_answered =
                after[relation].iter().any(|row| row[0] == *name && row[1] == **header);
            assert!(is_answered, "seed {seed}: {}", kernel.text(name));
        }
        let sorts: BTreeSet<_> = followed.values().map(|it| (it.2, it.3)).collect();
        assert!(sorts.len() >= 5 - usize::from(seed > 0), "{sorts:?}");
    }
}
