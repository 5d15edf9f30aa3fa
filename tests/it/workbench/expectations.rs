use std::fs;

use super::{KERNELS, loopdl_in, workshop};
use crate::support::{Ran, Run, Scratch, loopdl};

/// Tests [`KERNELS`] with comments after its last function.
fn test(comments: &str) -> Ran {
    let scratch = Scratch::new();
    scratch.write("k.ll", format!("{KERNELS}{comments}\n"));
    loopdl_in(&scratch, &["test", "k.ll"]).run()
}

#[test]
fn the_library_meets_its_expectations() {
    loopdl().args(["test", "tests/cases", "tests/rules", "tests/runnable", "facts"]).succeed();
}

#[test]
fn met_expectations_pass() {
    let ran = test(
        "; expect: addrec(%\"odd i\", %loop, 1, _, {1,+,1}<%loop>)
         ; expect-not: addrec(%sum, _, _, _, _)
         ; expect-not: flag(%next, nsw)
         ; We expect: no more (for now)",
    );
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(0), "ok: 3 expectations in 1 file\n"));
}

#[test]
fn unmet_and_faulty_expectations_fail_at_their_line() {
    let cases = [
        ("; expect: incoming(%sum, 0, 1, _)", "found: incoming(%sum, 0, 0, %entry)"),
        ("; expect: flag(%next, nsw)", "found nothing like it"),
        ("; expect-not: phi(%sum, _)", "found: phi(%sum, %loop)"),
        ("; expect-not: phi(%twice, _)", "there is no %twice in total"),
        ("; expect: phi", "--bless fills them in"),
        ("; expect: fi(%sum, _)", "unknown relation `fi`"),
        ("; expect phi(%sum, _)", "an expectation starts with"),
        ("; EXPECT-NOT: phi(%sum, _)", "an expectation starts with"),
    ];
    for (comment, message) in cases {
        let ran = test(comment);
        assert_eq!(ran.status, Some(1), "{comment}");
        assert!(
            ran.stdout.starts_with("FAIL k.ll:32: ") && ran.stdout.contains(message),
            "{ran:?}"
        );
    }
}

#[test]
fn bless_changes_only_the_unmet_comments() {
    let file = |comments: &str| format!("\u{FEFF}{KERNELS}{comments}").replace('\n', "\r\n");
    let scratch = Scratch::new();
    let before = "  ; expect: phi\n; expect: incoming(%sum, 0, 1, _)\n; expect: flag(%next, nsw)\n\
        ; expect-not: loop(_)\n; expect:  load(%item,%p)";
    let path = scratch.write("k.ll", file(before));
    assert!(loopdl_in(&scratch, &["test", ".", "--bless"]).succeed().ends_with("4 blessed\n"));
    let after = "  ; expect: phi(%\"odd i\", %loop)\n  ; expect: phi(%sum, %loop)\n\
        ; expect: incoming(%sum, 0, 0, _)\n; expect-not: flag(%next, nsw)\n\
        ; expect: loop(%loop)\n; expect:  load(%item,%p)";
    assert_eq!(fs::read_to_string(path).unwrap(), file(after));
    loopdl_in(&scratch, &["test", "."]).succeed();
}

#[test]
fn a_broken_invariant_fails_any_file_and_cannot_be_blessed() {
    let scratch = workshop();
    scratch.write("wrong.dl", "addrec_nowrap(Phi, \"nsw\") :- phi(Phi, _).");
    let ran = loopdl_in(&scratch, &["test", "k.ll", "--program", "wrong.dl", "--bless"]).run();
    assert_eq!(ran.status, Some(1));
    assert!(ran.stdout.contains("broken: flag_without_recurrence(%sum, nsw) in total"), "{ran:?}");
}

#[test]
fn testing_nothing_is_no_success() {
    for path in [".", "absent.ll"] {
        assert_eq!(loopdl_in(&Scratch::new(), &["test", path]).run().status, Some(1), "{path}");
    }
}

#[test]
fn a_pipe_is_refused() {
    let ran = loopdl().args(["test", "-"]).run();
    assert!(ran.status == Some(2) && ran.stderr.contains("takes no pipe"), "{ran:?}");
}

#[test]
fn only_the_chosen_functions_expectations_are_checked_and_counted() {
    let scratch = Scratch::new();
    let odd = KERNELS.replace("@total", "@\"a total\"");
    let skipped = odd.replace("ret void", "ret void\n; expect-not: loop(_)");
    scratch.write("k.ll", skipped + "; expect-not: load(_, _)\n");
    let ran = loopdl_in(&scratch, &["test", "k.ll", "--function", "a total"]).run();
    assert_eq!(ran.status, Some(1), "{ran:?}");
    assert!(ran.stdout.contains("1 expectation") && !ran.stdout.contains("loop("), "{ran:?}");
}
