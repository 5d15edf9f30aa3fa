//! The page explains its words, and hides nothing that cannot be unfolded.

use serde_json::{Value, json};

use super::browser::{Browser, ask};
use super::{KERNELS, picture};
use crate::support::{Run, Scratch, loopdl, rows};

#[test]
fn every_tag_and_topic_has_its_meaning_from_the_rules() {
    let question = r##"
        const bars = all(".bar").filter((bar) => !bar.title.split("\n")[1]).map((bar) => bar.dataset.tag);
        const words = ofEachLoop(() => texts(".finding > * > span[title='']")).flat();
        all("#show-help")[0].click();
        const meaning = (term) => holding("#help dt", term).nextSibling.textContent;
        return [bars, words, ["why:call_result", "/u", "nuw", "j, k"].map(meaning)]"##;
    let scratch = Scratch::new();
    let rules = scratch.edited_rules(
        "kinds/no_count.dl",
        "a test depends on a call's result",
        "ask the callee",
    );
    let page = loopdl()
        .args(["analyze", "tests/rules/kinds", "--format", "html", "--rules"])
        .arg(rules)
        .succeed();
    let meanings = [
        "ask the callee",
        "the unsigned quotient, rounded down",
        "the recurrence never wraps, read as unsigned",
        "open the next loop of the list, or the previous",
    ];
    assert_eq!(ask::<Value>(&page, question), json!([[], [], meanings]));
}

#[test]
fn a_term_that_is_not_known_gets_a_hint() {
    let question = r##"return ["why:sentinal", "kind:sum", "count:all", "-foo:bar", "why:no_exit", "why:sentinel matmul"]
        .map((text) => (filter(text), texts("#advice")[0]))"##;
    let advice: Vec<String> = ask(&picture("html", KERNELS), question);
    let starts = [
        "why:sentinal is not known. Did you mean why:sentinel?",
        "kind:sum is not known. Did you mean phi:sum?",
        "count:all is not known. After count: may stand exact, bounded, unknown.",
        "No name holds foo:bar. A tag starts with depth: count: why:",
        "No loop has why:no_exit.",
    ];
    assert!(
        advice.iter().zip(starts).all(|(advice, start)| advice.starts_with(start)),
        "{advice:?}"
    );
    assert_eq!(advice[5], "");
}

#[test]
fn what_is_folded_can_be_read_whole() {
    let names: Vec<String> =
        (0..20).map(|at| format!("an_argument_with_a_long_name_{at}")).collect();
    let parameters: Vec<_> = names.iter().map(|name| format!("unsigned {name}")).collect();
    let stores: String = (0..20).map(|at| format!("a[i + {at}u] = 0;\n")).collect();
    let source = format!(
        "void f(int *a, {}) {{\nunsigned n = {};\nfor (unsigned i = 0; i != n; i++) {{\n{stores}}}\n}}\nvoid g(void) {{}}",
        parameters.join(", "),
        names.join(" + ")
    );
    let scratch = Scratch::new();
    let input = scratch.write("long.c", source);
    let count = rows(&input, "backedge_count").pop_first().unwrap().pop().unwrap();
    let question = r##"return [texts(".finding .whole")[0], all("[data-topic=evolutions]").length, texts("#totals")[0]]"##;
    let mut browser = Browser::new(1600);
    let (text, evolutions, totals): (String, usize, String) =
        browser.open(&picture("html", &input), "").ask(question);
    assert!(
        text.ends_with("show all")
            && evolutions == 11
            && totals.starts_with("1 loop in 1 function ")
    );
    browser
        .press("r ArrowDown Enter")
        .ask::<()>(r#"holding(".findings > .unfold", "more").click()"#);
    let (text, evolutions, _): (String, usize, String) = browser.ask(question);
    assert_eq!((text, evolutions), (count, rows(&input, "evolution").len()));
}

#[test]
fn a_result_has_the_proof_that_explain_prints_if_that_is_asked_for() {
    let question = r#"click(all(".finding .unfold")[0]); return texts(".proof")[0]"#;
    let arguments = [KERNELS, "--function", "matmul"];
    let page =
        loopdl().arg("analyze").args(arguments).args(["--format", "html", "--proofs"]).succeed();
    let printed =
        loopdl().args(["explain", "backedge_count(%for.cond, _)"]).args(arguments).succeed();
    assert_eq!(ask::<String>(&page, question), printed.split_once("\n\n").unwrap().1);
    assert!(!picture("html", KERNELS).contains("\"proof\":"));
    assert_eq!(loopdl().args(["analyze", KERNELS, "--proofs"]).run().status, Some(2));
}
