use super::{loopdl_in, workshop};
use crate::support::Run;

#[test]
fn equal_rules_make_no_difference() {
    let scratch = workshop();
    loopdl_in(&scratch, &["rules", "export", "same"]).succeed();
    assert_eq!(loopdl_in(&scratch, &["diff", "--rules", "same", "k.ll"]).succeed(), "");
}

#[test]
fn rows_added_and_removed_come_with_totals() {
    let scratch = workshop();
    let shared = ".type Entity <: symbol .decl phi(phi: Entity, block: Entity) .input phi
        .decl mine(phi: Entity) .output mine";
    scratch.write("old/all.dl", format!("{shared} mine(Phi) :- phi(Phi, _), Phi != \"%sum\"."));
    let new = "mine(Phi) :- phi(Phi, _), Phi != \"%i\". .decl fresh() .output fresh fresh().";
    scratch.write("new/all.dl", format!("{shared} {new}"));
    let diff = || loopdl_in(&scratch, &["diff", "--rules", "new", "--against", "old", "k.ll"]);
    let expected = "\
+ fresh()  k.ll

- mine(%i) in stride  k.ll
+ mine(%sum) in total  k.ll

fresh  +1 -0, 0 unchanged
mine   +1 -1, 1 unchanged
";
    let ran = diff().run();
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), expected), "{}", ran.stderr);
    assert_eq!(diff().args(["--relations", "phi"]).succeed(), "");
    assert_eq!(diff().args(["--relations", "absent"]).run().status, Some(2));
}
