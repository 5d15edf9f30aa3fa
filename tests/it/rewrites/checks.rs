use super::{block, input, rewritten};

#[test]
fn a_check_goes_only_if_it_cannot_fail() {
    let text = rewritten("drop-checks", &input("checks.ll"));
    assert_eq!(block(&text, "within", "check"), ["br label %body"]);
    assert_eq!(block(&text, "one_past", "check")[1], "br i1 %outside, label %failed, label %body");
}

#[test]
fn the_dead_cases_of_a_switch_lead_nowhere() {
    let text = rewritten("drop-checks", &input("checks.ll"));
    let switch = [
        "switch i64 %low, label %loop.never [",
        "i64 0, label %loop",
        "i64 1, label %done",
        "i64 2, label %loop.never",
    ];
    assert_eq!(block(&text, "cases", "loop")[1..5], switch);
    assert_eq!(block(&text, "cases", "loop.never"), ["unreachable"]);
}
