//! `needs_lcssa` against what LLVM's own pass does.

use std::collections::BTreeSet;

use crate::generate::Program;
use crate::support::{Run, Scratch, llvm_tool, rows};

/// The values for which LLVM's pass made a phi, each with its function. It names a phi after its value.
fn closed_by_llvm(text: &str) -> BTreeSet<[String; 2]> {
    let (mut closed, mut function) = (BTreeSet::new(), "");
    for line in text.lines() {
        if line.starts_with("define") {
            function = line.split(['@', '(']).nth(1).unwrap();
        } else if let Some((phi, _)) = line.trim().split_once(" = phi ")
            && let Some((value, _)) = phi.split_once(".lcssa")
        {
            closed.insert([function.into(), value.into()]);
        }
    }
    closed
}

#[test]
fn the_values_that_need_a_phi_are_those_that_llvm_gives_one() {
    let scratch = Scratch::new();
    let text = Program::generate(21, 400).shuffled_text(21).replace(".lcssa", ".exit");
    let input = scratch.write("input.ll", text);
    let closed = llvm_tool("opt").args(["-passes=lcssa", "-S"]).arg(&input).succeed();

    let needs = rows(&input, "needs_lcssa");
    let values: BTreeSet<_> = needs.iter().map(|row| [row[0].clone(), row[1].clone()]).collect();
    assert!(values.len() >= 100, "only {} values", values.len());
    assert_eq!(values, closed_by_llvm(&closed));
    assert_eq!(rows(scratch.write("closed.ll", closed), "needs_lcssa"), BTreeSet::new());
}
