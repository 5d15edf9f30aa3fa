//! Both formats draw just the edges that the facts hold, and the page draws them cleanly.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use fastrand::Rng;

use super::browser::ask;
use super::dot::{self, Edge};
use super::{KERNELS, picture};
use crate::generate::Program;
use crate::support::{Scratch, loopdl, project, results};

/// A loop's function and header, and its edges.
type Drawn = (String, String, BTreeSet<Edge>);

/// Each loop's entering, inner and exit edges, and whether it is outermost.
fn expected(input: &Path) -> Vec<(Drawn, bool)> {
    let relations = "loop,parent_loop,edge,in_loop,entering,latch,monotonic_edge";
    let tables = results(loopdl().arg("analyze").arg(input).args(["--relations", relations]));
    let one_loop = |row: &Vec<String>| {
        let (function, header) = (&row[0], &row[1]);
        let rows = |relation: &str| tables[relation].iter().filter(|row| row[0] == *function);
        let holds = |relation: &str, a: &String, b: &String| {
            tables[relation].contains(&vec![function.clone(), a.clone(), b.clone()])
        };
        let edges = rows("edge").map(|row| (&row[1], &row[3])).filter(|&(from, to)| {
            holds("in_loop", from, header) || (to == header && holds("entering", from, header))
        });
        let edges = edges.map(|(from, to)| {
            let decides = rows("monotonic_edge").any(|row| (&row[2], &row[3]) == (from, to));
            (from.clone(), to.clone(), holds("latch", from, to), decides)
        });
        let is_outermost = !rows("parent_loop").any(|row| row[1] == *header);
        ((function.clone(), header.clone(), edges.collect()), is_outermost)
    };
    tables["loop"].iter().map(one_loop).collect()
}

/// Gives all the edges that were compared.
fn check(input: &Path) -> Vec<Edge> {
    let expected = expected(input);
    let question = r#"return ofEachLoop(() => {
        const path = texts(".heading h2 > *");
        return [[path[0], path.at(-1).replace("loop ", ""), drawnEdges()], flaws()];
    })"#;
    let mut drawn: Vec<(Drawn, Vec<String>)> = ask(&picture("html", input), question);
    drawn.sort();
    assert_eq!(drawn.len(), expected.len());
    for ((drawn, flaws), (expected, _)) in drawn.iter().zip(&expected) {
        assert_eq!(drawn, expected);
        assert!(flaws.is_empty(), "{} {}: {flaws:?}", drawn.0, drawn.1);
    }

    let nest = |it: dot::Picture| {
        let header = it.captions[2].split(' ').nth(1).unwrap().to_owned();
        (it.captions[0].clone(), header, it.edges.into_iter().collect())
    };
    let nests: BTreeSet<Drawn> = dot::parse(&picture("dot", input)).into_iter().map(nest).collect();
    assert_eq!(nests, expected.iter().filter(|it| it.1).map(|it| it.0.clone()).collect());
    expected.into_iter().flat_map(|((.., edges), _)| edges).collect()
}

#[test]
fn compiled_kernels() {
    let edges = check(&project(KERNELS));
    assert!(edges.contains(&("%if.then".into(), "%if.end".into(), false, true)));
    assert!(edges.contains(&("%for.inc".into(), "%for.cond1".into(), true, false)));
}

#[test]
fn generated_nests() {
    let scratch = Scratch::new();
    let edges = check(&scratch.write("nests.ll", Program::generate(7, 30).shuffled_text(1)));
    assert!(edges.len() > 200, "{}", edges.len());
}

/// These have irreducible cycles, many latches, exits from several loops at once and dead blocks.
#[test]
fn random_control_flow() {
    let mut rng = Rng::with_seed(3);
    let mut text = String::new();
    for function in 0..25 {
        writeln!(text, "define void @f{function}(i8 %x) {{\nentry:\n  br label %b0").unwrap();
        let blocks = rng.usize(2..12);
        for block in 0..blocks {
            write!(text, "b{block}:\n  switch i8 %x, label %b{} [", rng.usize(block..=blocks))
                .unwrap();
            for case in 0..rng.usize(..4) {
                write!(text, " i8 {case}, label %b{}", rng.usize(..=blocks)).unwrap();
            }
            text += " ]\n";
        }
        writeln!(text, "b{blocks}:\n  ret void\n}}").unwrap();
    }
    let scratch = Scratch::new();
    let edges = check(&scratch.write("random.ll", text));
    assert!(edges.len() > 200, "{}", edges.len());
}
