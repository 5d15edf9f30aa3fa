//! By default, `explain` speaks of documented relations and of the user's code.

use std::collections::BTreeSet;

use regex_lite::Regex;

use crate::support::{Run, Scratch, loopdl, rows};

const SOURCE: &str = "struct list { int length; int *items; };
void clear(struct list *list) {
  for (int i = 0; i < list->length; i++)
    list->items[i] = 0;
}
long total(const int *a, unsigned n) {
  long sum = 0;
  for (unsigned i = 0; i != n; i += 3)
    sum += a[i];
  return sum;
}
int keep(int *restrict out, const int *in, int n) {
  int kept = 0;
  for (int i = 0; i < n; i++)
    if (in[i] > 0) out[kept++] = in[i];
  return kept;
}
";

fn explain(scratch: &Scratch, function: &str, atom: &str, options: &[&str]) -> String {
    let source = scratch.write("k.c", SOURCE);
    loopdl().args(["explain", atom, "--function", function]).arg(source).args(options).succeed()
}

#[test]
fn a_proof_is_worded_and_ends_at_instructions_with_their_lines() {
    let scratch = Scratch::new();
    let proof = explain(&scratch, "keep", "backedge_count(%for.cond, _)", &[]);
    let parts = [
        "The loop is left, if by an edge, after exactly this many backedges",
        "%cmp = icmp slt i32 %i.0, %n  k.c:14",
        "k.c:14: for (int i = 0; i < n; i++)",
    ];
    assert!(parts.iter().all(|part| proof.contains(part)), "{proof}");
    assert!(
        explain(&scratch, "keep", "backedge_count(%for.cond, _)", &["--full"])
            .contains("solved_count(")
    );
}

#[test]
fn why_not_ends_at_the_cause_in_the_code() {
    let scratch = Scratch::new();
    for (function, atom, cause) in [
        (
            "clear",
            "backedge_count(%for.cond, _)",
            "%0 may be changed by %for.body#4\n    %0 = load i32",
        ),
        ("clear", "invariant(%0, %for.cond)", "k.c:4: list->items[i] = 0;"),
        ("clear", "parallel(%for.cond)", "may write what %0 touches"),
        ("total", "addrec_nowrap(%i.0, nsw)", "its step %add1 has no nsw"),
        ("total", "addrec(%sum.0, ..)", "depends on %0, which is no recurrence"),
        ("total", "evolution(%arrayidx, ..)", "%idxprom may hide a wrap, since %add1 has no nuw"),
        ("keep", "interchangeable(%for.cond, _)", "the loop has no subloop"),
    ] {
        let answer = explain(&scratch, function, atom, &[]);
        assert!(answer.contains("Because:\n") && answer.contains(cause), "{answer}");
    }
    let program = scratch.write(
        "mine.dl",
        ".decl short(loop: Loop)\nshort(Loop) :- loop(Loop), backedge_count(Loop, _).",
    );
    let answer =
        explain(&scratch, "clear", "short(%for.cond)", &["--program", program.to_str().unwrap()]);
    assert!(
        answer.contains("may be changed by") && answer.contains("hint: copy the limit"),
        "{answer}"
    );
}

#[test]
fn the_rule_that_came_closest_leads() {
    let scratch = Scratch::new();
    let rules = ".decl odd(phi: Value)
        odd(Phi) :- addrec(Phi, ..), opcode(Phi, \"load\"), load(Phi, _), flag(Phi, _).
        odd(Phi) :- phi(Phi, Block), loop(Block), depth(Block, Depth), Depth > 5.";
    let program = scratch.write("mine.dl", rules);
    let answer = explain(&scratch, "keep", "odd(%i.0)", &["--program", program.to_str().unwrap()]);
    assert!(
        answer.lines().nth(3).unwrap().ends_with("mine.dl:3  3 of 4 premises hold; fails at 1 > 5"),
        "{answer}"
    );
}

#[test]
fn every_answer_is_short_and_names_no_helper() {
    let scratch = Scratch::new();
    let module = scratch.path("k.ll");
    loopdl()
        .args(["apply", "drop-checks"])
        .arg(scratch.write("k.c", SOURCE))
        .arg("-o")
        .arg(&module)
        .succeed();
    let (list, name) = (
        loopdl().args(["rules", "list"]).succeed(),
        Regex::new(r"(?:^|[^@\w])([a-z_]+)\(").unwrap(),
    );
    let documented: BTreeSet<&str> =
        name.captures_iter(&list).map(|found| found.get(1).unwrap().as_str()).collect();
    let mut atoms = Vec::new();
    for row in rows(&module, "header_phi") {
        let of_phi = [
            "addrec",
            "addrec_nowrap",
            "monotonic",
            "monotonic_direction",
            "exit_value",
            "value_range",
        ];
        atoms
            .extend(of_phi.map(|relation| (row[0].clone(), format!("{relation}({}, ..)", row[1]))));
        let of_loop = ["backedge_count", "backedge_max", "parallel", "impossible_edge"];
        atoms.extend(
            of_loop.map(|relation| (row[0].clone(), format!("{relation}({}, ..)", row[2]))),
        );
    }
    for row in rows(&module, "store") {
        atoms.push((row[0].clone(), format!("compress_store({}, _)", row[1])));
        atoms.push((row[0].clone(), format!("evolution({}, ..)", row[2])));
    }
    for (function, atom) in BTreeSet::from_iter(atoms) {
        let text =
            loopdl().args(["explain", &atom, "--function", &function]).arg(&module).succeed();
        let answers = text.matches(&format!(" in {function}\n")).count();
        assert!(text.lines().count() <= 26 * answers, "{text}");
        assert!(name.captures_iter(&text).all(|found| documented.contains(&found[1])), "{text}");
    }
}
