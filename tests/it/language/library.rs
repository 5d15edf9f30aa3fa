//! The built-in library, and how a user's program meets it.

use std::fs;

use crate::support::{Run, Scratch, loopdl, project};
use crate::workbench::{KERNELS, answers};

/// The answers to a query on [`KERNELS`], with a program.
fn ask(program: &str, query: &str) -> Vec<String> {
    let scratch = Scratch::new();
    let (program, module) = (scratch.write("mine.dl", program), scratch.write("k.ll", KERNELS));
    answers(loopdl().args(["query", query, "--program"]).args([program, module]))
}

#[test]
fn the_library_has_no_warnings() {
    assert_eq!(loopdl().arg("check").run().stderr, "0 errors, 0 warnings\n");
}

#[test]
fn the_relation_reference_is_current() {
    let generated = loopdl().args(["rules", "list", "--markdown"]).succeed();
    let page = fs::read_to_string(project("docs/relations.md")).unwrap();
    assert!(page == generated, "run: loopdl rules list --markdown > docs/relations.md");
}

#[test]
fn the_list_shows_public_relations_with_their_comments() {
    let list = loopdl().args(["rules", "list"]).succeed();
    assert!(list.contains("  phi(phi: Value, block: Block)\n      A phi and its block.\n"));
    assert!(!list.contains("two_recurrences"));
}

#[test]
fn export_writes_the_rules_and_spares_an_edit() {
    let scratch = Scratch::new();
    let export = || loopdl().args(["rules", "export"]).arg(scratch.path("rules")).run().status;
    assert_eq!([export(), export()], [Some(0); 2]);
    let exported = || fs::read(scratch.path("rules/base.dl")).unwrap();
    assert_eq!(exported(), fs::read(project("rules/base.dl")).unwrap());
    scratch.write("rules/base.dl", "edited");
    assert_eq!((export(), exported()), (Some(1), b"edited".into()));
}

#[test]
fn a_clause_extends_a_library_relation_even_a_fact() {
    let program = "flag(Inst, \"marked\") :- binary(Inst, \"mul\", _, _).";
    assert_eq!(ask(program, "flag(Inst, \"marked\")"), ["stride %twice"]);
    let program = "latch(Block, Loop) :- entering(Block, Loop), phi(\"%sum\", Loop).";
    assert_eq!(ask(program, "latch(%entry, Loop)"), ["total %loop"]);
}

#[test]
fn a_declaration_hides_the_librarys_from_the_user_alone() {
    let program = ".type Loop <: number .decl loop(x: Loop) loop(7).";
    assert_eq!(ask(program, "loop(X), header_phi(%sum, Header)"), ["total 7 %loop"]);
}

#[test]
fn plain_symbols_mix_with_the_librarys_types() {
    let program = ".decl phi(p: symbol, b: symbol) .input phi
        .decl mine(p: symbol) mine(P) :- phi(P, B), loop(B), !addrec(P, _, _, _, _).
        .decl typed(p: Value) typed(P) :- mine(P).";
    assert_eq!(ask(program, "typed(Phi)"), ["total %sum"]);
}

#[test]
fn a_literal_matches_values_and_expressions_by_spelling() {
    let program = ".decl found(how: symbol, phi: Value)
        found(\"text\", Phi) :- addrec(Phi, _, _, \"4\", _).
        found(\"number\", Phi) :- addrec(Phi, _, _, Step, _), Step = 4.
        found(\"negated\", Phi) :- phi(Phi, _), !addrec(Phi, _, 0, _, _), Phi != \"%sum\".
        found(\"as in a dump\", Phi) :- Phi = \"@total:%sum\".";
    let expected = [
        "total as in a dump %sum",
        "total negated %\"odd i\"",
        "stride number %i",
        "stride text %i",
    ];
    assert_eq!(ask(program, "found(How, Phi)"), expected);
}
