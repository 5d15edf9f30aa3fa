//! The evaluator: its answers, its budget, and its agreement with crepe.

mod crepe;
mod random;

use crate::support::{Ran, Run, Scratch, loopdl};

/// Runs a program on no IR, as Soufflé would, with its output in the scratch folder.
fn run(scratch: &Scratch, program: &str, options: &[&str]) -> Ran {
    let program = scratch.write("program.dl", program);
    let folder = scratch.path("");
    loopdl()
        .arg("run")
        .arg(program)
        .arg("-F")
        .arg(&folder)
        .arg("-D")
        .arg(&folder)
        .args(options)
        .run()
}

fn numbers(scratch: &Scratch, relation: &str) -> random::Rows {
    let table = std::fs::read_to_string(scratch.path(&format!("{relation}.csv"))).unwrap();
    let cells = |line: &str| line.split('\t').map(|cell| cell.parse().unwrap()).collect();
    table.lines().map(|line| if line == "()" { Vec::new() } else { cells(line) }).collect()
}

/// Compares the programs that the naive evaluator can finish, and gives each derived relation's size.
fn compare_random_programs(seed: u64, programs: usize, scale: &random::Scale<'_>) -> Vec<usize> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let case = |at| {
        let program = random::Program::generate(&mut rng, scale);
        Some((at, program.evaluate(1_000_000)?, program.text(&format!("p{at}_"), &mut rng)))
    };
    let cases: Vec<_> = (0..programs).filter_map(case).collect();
    let scratch = Scratch::new();
    let ran = run(&scratch, &cases.iter().map(|it| it.2.as_str()).collect::<String>(), &[]);
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    for (at, relations, text) in &cases {
        for (relation, expected) in relations.iter().enumerate() {
            let name = format!("p{at}_{relation}");
            assert_eq!(&numbers(&scratch, &name), expected, "{name} in\n{text}");
        }
    }
    cases.iter().flat_map(|it| &it.1[3..]).map(|rows| rows.len()).collect()
}

#[test]
fn random_programs_give_the_rows_of_a_naive_evaluator() {
    // Few values, so that joins match; the last two do not fit in a cell.
    let values = &[0, 1, 2, 3, 4, 5, 6, 7, -1, -2, 1 << 40, -(1 << 35)];
    let sizes = compare_random_programs(8, 300, &random::Scale { values, rows: [8, 32, 72] });
    let wide = sizes.iter().filter(|&&rows| rows > 8).count();
    assert!(wide > 150, "only {wide} derived relations are wide enough to make the planner choose");
}

/// Values side by side get dense offsets, and those apart get sparse ones.
#[test]
fn so_do_random_programs_with_many_rows() {
    for (count, gap) in [(20, 1), (60, 1), (60, 37), (300, 9)] {
        let values: Vec<i64> = (0..count).map(|it| (it - 5) * gap).collect();
        let scale = random::Scale { values: &values, rows: [values.len(), 400, 600] };
        let sizes = compare_random_programs((count + gap) as u64, 80, &scale);
        let large = sizes.iter().filter(|&&rows| rows > 100).count();
        assert!(large >= 5, "only {large} derived relations are large, from {count} values");
    }
}

#[test]
fn a_rule_may_have_many_variables() {
    let steps: String = (1..=40).map(|at| format!(", next(V{}, V{at})", at - 1)).collect();
    let program = format!(
        ".decl next(from: number, to: number) next(0, 1). next(N, N + 1) :- next(_, N), N < 300.
        .decl far(from: number, to: number) .output far
        far(V0, V40) :- next(V0, _){steps}."
    );
    let scratch = Scratch::new();
    assert_eq!(run(&scratch, &program, &[]).status, Some(0));
    assert_eq!(numbers(&scratch, "far"), (0..=260).map(|from| vec![from, from + 40]).collect());
}

#[test]
fn rows_of_every_width_can_be_joined_and_recursed_on() {
    for arity in [7, 9, 13, 32] {
        let list = |first: &str, rest: &dyn Fn(usize) -> String| {
            std::iter::once(first.to_string())
                .chain((1..arity).map(rest))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let (columns, others) =
            (list("c: number", &|at| format!("c{at}: number")), |at| format!("V{at}"));
        let program = format!(
            ".decl wide({columns})\n.output wide\nwide({}).\nwide({}) :- wide({}), N < 20.",
            list("0", &|at| at.to_string()),
            list("N + 1", &others),
            list("N", &others),
        );
        let scratch = Scratch::new();
        assert_eq!(run(&scratch, &program, &[]).status, Some(0));
        let expected =
            (0..=20).map(|first| std::iter::once(first).chain(1..arity as i64).collect());
        assert_eq!(numbers(&scratch, "wide"), expected.collect());
    }
}

#[test]
fn a_rule_that_never_ends_is_named() {
    let counting = ".decl n(x: number)\n.output n\nn(0).\nn(X + 1) :- n(X).";
    let growing = ".decl n(x: symbol)\n.output n\nn(\"a\").\nn(cat(X, X)) :- n(X).";
    let spinning = ".decl n(x: number) .output n\n.decl d(x: number) d(0). d(X + 1) :- d(X), X < 99.\n\n\
                    n(1) :- d(A), d(B), d(C), A + B + C < 0.";
    for (program, verb) in [(counting, "derived"), (growing, "made"), (spinning, "visited")] {
        let ran = run(&Scratch::new(), program, &["--max-rows", "1000"]);
        assert_eq!(ran.status, Some(1), "{}", ran.stderr);
        assert!(ran.stderr.contains(&format!("program.dl:4 {verb} more than")), "{}", ran.stderr);
        assert!(ran.stderr.contains("--max-rows"), "{}", ran.stderr);
    }
}

/// The budget allows a hundred rows read for each number, and a search from the start takes more.
#[test]
fn the_next_number_is_found_without_a_scan_however_large() {
    let program = "
        .decl n(n: number)
        n(-1000). n(N + 1) :- n(N), N < 1000.
        .decl cube(cube: number)
        cube(N * N * N * 1000) :- n(N).
        .decl around(cube: number, before: number, after: number)
        .output around
        around(Cube, Before, After) :-
            cube(Cube), Before = max Low : { cube(Low), Low < Cube }, After = min High : { cube(High), High > Cube }.
    ";
    let scratch = Scratch::new();
    let ran = run(&scratch, program, &["--max-rows", "2001"]);
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    let around = |n: i64| [n, n - 1, n + 1].map(|it| it.pow(3) * 1000).to_vec();
    assert_eq!(numbers(&scratch, "around"), (-999..1000).map(around).collect());
}

/// From `first`, the join would read a million rows or more, which is over the budget.
#[test]
fn a_join_starts_at_an_atom_that_is_far_smaller_than_its_first() {
    for rows in [5, 8, 16, 17, 100] {
        let program = format!(
            ".decl n(n: number) n(0). n(N + 1) :- n(N), N < 999.
            .decl first(x: number) first(N) :- n(N), N < {rows}.
            .decl into_hub(x: number, y: number, hub: number) into_hub(N % {rows}, N, 0) :- n(N).
            .decl from_hub(hub: number, z: number) from_hub(0, N) :- n(N).
            .decl named(name: number, z: number) named(N, N) :- n(N).
            .decl last(name: number) last(7).
            .decl r(z: number) .output r
            r(Z) :- first(X), into_hub(X, Y, Hub), from_hub(Hub, Z), named(Name, Z), last(Name)."
        );
        let scratch = Scratch::new();
        let ran = run(&scratch, &program, &["--max-rows", "1000"]);
        assert_eq!(ran.status, Some(0), "with {rows} rows: {}", ran.stderr);
        assert_eq!(numbers(&scratch, "r"), [vec![7]].into());
    }
}

/// The scans read 90,300 rows, which is just within the budget.
#[test]
fn the_rows_of_a_test_are_not_charged_to_the_budget() {
    let program = "
        .decl n(n: number) n(0). n(N + 1) :- n(N), N < 299.
        .decl near(x: number, y: number) near(N, N + Gap) :- n(N), n(Gap), Gap < 3.
        .decl r(x: number, y: number) .output r
        r(X, Y) :- n(X), n(Y), !near(X, Y), X + Y < 3.
    ";
    let scratch = Scratch::new();
    let ran = run(&scratch, program, &["--max-rows", "1000"]);
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    assert_eq!(numbers(&scratch, "r"), [vec![1, 0], vec![2, 0]].into());
}

#[test]
fn functors_that_fail_drop_the_row() {
    let program = r#"
        .decl text(text: symbol)
        text("12"). text("-0xff"). text("0b101"). text("twelve").
        .decl n(n: number)
        .output n
        n(to_number(Text)) :- text(Text).
        n(600 / X) :- (X = 0 ; X = 6).
        n(1) :- text(Text), Faulty = cat("(", Text), (match(Faulty, Text) ; !match(Faulty, Text)).
    "#;
    let scratch = Scratch::new();
    assert_eq!(run(&scratch, program, &[]).status, Some(0));
    assert_eq!(numbers(&scratch, "n"), [-255, 5, 12, 100].map(|n| vec![n]).into());
}
