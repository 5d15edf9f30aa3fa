//! The built-in library, and how a user's program meets it.

use std::fs;

use super::ask;
use crate::support::{Run, Scratch, loopdl, project};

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

#[test]
fn a_relation_that_another_file_uses_has_a_comment() {
    let files = walkdir::WalkDir::new(project("rules")).into_iter().flatten();
    for file in files.filter(|file| file.file_type().is_file()) {
        let text = fs::read_to_string(file.path()).unwrap();
        for (above, line) in text.lines().zip(text.lines().skip(1)) {
            let is_shared = line.starts_with(".decl") && !line.contains(") private");
            let is_comment = above.starts_with("//") && !above.starts_with("// ----");
            assert!(!is_shared || is_comment, "{line}");
        }
    }
}

#[test]
fn the_sets_of_words_hold_all_that_the_facts_have() {
    let scratch = Scratch::new();
    let columns = [
        ("opcode", "opcode"),
        ("flag", "flag"),
        ("effect", "effect"),
        ("icmp", "predicate"),
        ("fcmp", "predicate"),
        ("type_kind", "kind"),
        ("constant", "kind"),
        ("global", "kind"),
        ("argument_attribute", "attribute"),
    ];
    let mut program = String::from(".decl seen() output\n");
    for (relation, column) in columns {
        let query = format!("{relation}({column}: Word)");
        let rows = super::answers(loopdl().args(["query", &query, "tests/rules", "tests/cases"]));
        assert!(!rows.is_empty(), "{relation}");
        for word in rows.iter().filter_map(|row| row.rsplit(' ').next()) {
            program += &format!("seen() :- {relation}({column}: \"{word}\").\n");
        }
    }
    let ran = loopdl().arg("check").arg(scratch.write("seen.dl", program)).run();
    assert_eq!(ran.stderr, "0 errors, 0 warnings\n");
}
