use super::{loopdl_in, workshop};
use crate::support::Run;

const PROGRAM: &str = ".decl arc(from: number, to: number)
arc(1, 2). arc(2, 1). arc(2, 3). arc(3, 4). arc(1, 4).
.decl path(from: number, to: number)
path(From, To) :- path(From, Via), arc(Via, To).
path(From, To) :- arc(From, To).
.decl far(to: number)
far(To) :- path(1, To), !arc(1, To), To > 1.
.decl reached(block: Block)
reached(Block) :- entry(Block, _).
reached(To) :- reached(From), edge(From, _, To).
.decl doubled(phi: Value)
doubled(Phi) :- phi(Phi, _), operand(User, _, Phi), binary(User, \"mul\", _, _).
.decl either(to: number)
either(To) :- far(To).
either(To) :- arc(To, _), 1 = count : { arc(To, _) }.
private rising(From) :- arc(From, _), forall { arc(From, To) } => { To > From }.
private graded(To, Grade) :- arc(to: To), if far(To) { Grade = 1 } else { Grade = 0 }.
.decl least(to: number, from: number)
least(To, From) :- arc(From, To).
least(To, Later) <= least(To, Sooner) :- Sooner < Later.
";

fn explain(atom: &str, options: &[&str]) -> String {
    let scratch = workshop();
    scratch.write("mine.dl", PROGRAM);
    loopdl_in(&scratch, &["explain", atom, "k.ll", "--program", "mine.dl"]).args(options).succeed()
}

#[test]
fn a_proof_shows_each_rule_and_test() {
    let expected = "\
far(3) holds

far(3)  mine.dl:7
├─ path(1, 3)  mine.dl:4
│  ├─ path(1, 2)  mine.dl:5
│  │  └─ arc(1, 2)  mine.dl:2
│  └─ arc(2, 3)  mine.dl:2
├─ !arc(1, 3)
└─ 3 > 1
";
    assert_eq!(explain("far(_)", &[]), expected);
}

#[test]
fn the_proof_is_the_shortest_whatever_the_order_of_rules() {
    assert!(
        explain("path(1, 4)", &[]).ends_with("path(1, 4)  mine.dl:5\n└─ arc(1, 4)  mine.dl:2\n")
    );
    assert!(explain("either(3)", &[]).contains("either(3)  mine.dl:15\n"));
}

#[test]
fn facts_are_shown_as_ir() {
    let proof = explain("doubled(%i)", &[]);
    assert!(proof.starts_with("doubled(%i) holds in stride\n"), "{proof}");
    assert!(
        proof.contains("└─ binary(%twice, mul, %i, 2)  fact: %twice = mul i64 %i, 2\n"),
        "{proof}"
    );
}

#[test]
fn a_long_proof_is_folded_and_can_be_unfolded() {
    let scratch = workshop();
    scratch.write("mine.dl", PROGRAM);
    let blocks: String = (0..20_000).map(|at| format!("b{at}: br label %b{}\n", at + 1)).collect();
    scratch.write("k.ll", format!("define void @f() {{\n{blocks}b20000: ret void\n}}"));
    let explain = |depth| {
        loopdl_in(
            &scratch,
            &["explain", "reached(%b20000)", "k.ll", "--program", "mine.dl", "--depth", depth],
        )
        .arg("--full")
        .succeed()
    };
    assert!(explain("1").contains("├─ reached(%b19999)  mine.dl:10, 2 premises folded\n"));
    assert!(explain("99999").contains("[20000] ├─ reached(%b0)  mine.dl:9\n"));
}

#[test]
fn why_not_says_how_far_each_rule_got_and_follows_the_best() {
    let expected = "\
either(4) does not hold

either(4) is not derived:
  mine.dl:14  0 of 1 premises hold; fails at far(4)
  mine.dl:15  0 of 2 premises hold; fails at arc(4, _)

far(4) is not derived:
  mine.dl:7  1 of 3 premises hold; fails at !arc(1, 4)

arc(1, 4) stands in the way:
arc(1, 4)  mine.dl:2
";
    assert_eq!(explain("either(4)", &[]), expected);
    assert!(explain("either(2)", &[]).contains("fails at 1 = count : { arc(2, _) }: it gives 2"));
}

#[test]
fn why_a_phi_is_no_recurrence_ends_at_an_instruction() {
    let answer = explain("addrec(%sum, _, _, _, _)", &["--full"]);
    assert!(answer.starts_with("addrec(%sum, _, _, _, _) does not hold in total\n"), "{answer}");
    assert!(answer.contains("It ends at:\n  %item = load i64, ptr %p"), "{answer}");
}

#[test]
fn report_spellings_are_understood() {
    let holds = "addrec(%\"odd i\", %loop, 1, 1, {1,+,1}<%loop>)";
    assert!(explain(holds, &[]).starts_with(&format!("{holds} holds in total")));
    assert!(explain("flag(%next, nsw)", &["--function", "stride"]).contains("holds in stride"));
    let other = explain("addrec(%i, Loop, _, 8, _)", &[]);
    assert!(other.contains("it gives 4, not 8"), "{other}");
}

#[test]
fn a_faulty_atom_is_a_wrong_command_line() {
    let cases = [
        ("adrec(_)", "did you mean `addrec`?"),
        ("phi(_)", "has 2 columns, not 1"),
        ("phi(%absent, _)", "nothing in the input is named %absent"),
        ("operand(%sum, _, %i)", "no function has both"),
        ("depth(_, deep)", "`deep` is not a number"),
        ("phi(_, _), loop(_)", "expected one atom"),
        ("phi(_, _", "never closed"),
    ];
    for (atom, message) in cases {
        let ran = loopdl_in(&workshop(), &["explain", atom, "k.ll"]).run();
        assert!(ran.status == Some(2) && ran.stderr.contains(message), "{atom}: {ran:?}");
    }
}

#[test]
fn the_added_forms_are_shown_as_they_are_written() {
    let cases = [
        ("rising(1)", "└─ forall { arc(1, To) } => { To > 1 }\n"),
        ("rising(2)", "fails at forall { arc(2, To) } => { To > 2 }: for To = 1\n"),
        ("graded(to: 2)", "├─ none { far(2) }\n"),
        ("least(4, ..)", "least(4, 1)  mine.dl:19\n└─ arc(1, 4)"),
    ];
    for (atom, part) in cases {
        let text = explain(atom, &[]);
        assert!(text.contains(part), "{text}");
    }
}
