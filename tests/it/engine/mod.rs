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

#[test]
fn random_programs_give_the_rows_of_a_naive_evaluator() {
    let mut rng = fastrand::Rng::with_seed(8);
    let programs: Vec<_> = (0..300).map(|_| random::Program::generate(&mut rng)).collect();
    let texts =
        programs.iter().enumerate().map(|(at, program)| program.text(&format!("p{at}_"), &mut rng));
    let texts: Vec<String> = texts.collect();
    let scratch = Scratch::new();
    let ran = run(&scratch, &texts.concat(), &[]);
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);

    let mut wide = 0;
    for (at, program) in programs.iter().enumerate() {
        for (relation, expected) in program.evaluate().iter().enumerate() {
            let name = format!("p{at}_{relation}");
            assert_eq!(&numbers(&scratch, &name), expected, "{name} in\n{}", texts[at]);
            wide += usize::from(relation >= 3 && expected.len() > 8);
        }
    }
    assert!(wide > 150, "only {wide} derived relations are wide enough to make the planner choose");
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
