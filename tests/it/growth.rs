//! The work that the rules do must grow as the input does. Rows read measure that without a clock.

#[path = "../../benches/support/shapes.rs"]
#[allow(dead_code)]
mod shapes;

use shapes::{SHAPES, Shape};

use crate::support::*;

fn rows_read(shape: &Shape, size: usize) -> usize {
    let scratch = Scratch::new();
    let module = scratch.write("shape.ll", shape.text(size));
    let mut analyze = loopdl();
    let ran = analyze
        .arg("analyze")
        .arg(module)
        .arg("--profile")
        .arg("--out")
        .arg(scratch.path("out"))
        .run();
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    let total = ran.stderr.lines().find(|line| line.ends_with("all rules")).unwrap();
    total.split_whitespace().nth(3).unwrap().parse().unwrap()
}

#[test]
fn eight_times_the_input_takes_about_eight_times_the_rows() {
    // `in_loop` is quadratic in the depth of a nest by definition.
    for shape in SHAPES.iter().filter(|it| it.name != "nest") {
        let (small, large) = (rows_read(shape, 250), rows_read(shape, 2000));
        assert!(large <= 10 * small, "{}: {small} rows, and then {large}", shape.name);
    }
}
