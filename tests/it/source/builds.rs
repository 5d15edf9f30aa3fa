//! `diff --before --after`.

use crate::support::{Ran, Run, Scratch, llvm_tool, loopdl};

const HEAD: &str = "struct list { int length; int *items; };\nvoid log_it(int);\n";
const CLEAR: &str = "  for (int i = 0; i < n; i++)\n    list->items[i] = 0;\n";
const LOG: &str = "  for (int i = 0; i < n; i++)\n    log_it(i);\n";
const SUM: &str = "  for (int i = 0; i < 10; i++)\n    n += list->items[i];\n";

fn source(above: &str, loops: &[&str]) -> String {
    format!("{HEAD}{above}int f(struct list *list, int n) {{\n{}  return n;\n}}\n", loops.concat())
}

fn diff(scratch: &Scratch, before: &str, after: &str) -> Ran {
    let arguments = ["diff", "--passes", "mem2reg", "--before", before, "--after", after];
    loopdl().current_dir(scratch.path("")).args(arguments).run()
}

/// Both builds are of one path, as two commits of one checkout are.
fn build(scratch: &Scratch, name: &str, text: String, flags: &[&str]) {
    scratch.write("k.c", text);
    let mut clang = llvm_tool("clang");
    clang
        .current_dir(scratch.path(""))
        .args(["-c", "-emit-llvm", "k.c", "-o", name])
        .args(flags)
        .succeed();
}

#[test]
fn a_loop_is_followed_through_edits_above_it_with_and_without_its_source() {
    let reloading = CLEAR.replace("i < n", "i < list->length");
    let old = source("", &[CLEAR, SUM]);
    let new = source("\n\nvoid g(void) {}\n", &[LOG, &reloading, &SUM.replace("10", "20")]);
    let scratch = Scratch::new();
    scratch.write("old.c", &old);
    scratch.write("new.c", &new);
    for (name, flags) in [("g", &["-g"][..]), ("plain", &[])] {
        build(&scratch, &format!("old-{name}.bc"), old.clone(), flags);
        build(&scratch, &format!("new-{name}.bc"), new.clone(), flags);
    }
    for [before, after] in
        [["old.c", "new.c"], ["old-g.bc", "new-g.bc"], ["old-plain.bc", "new-plain.bc"]]
    {
        let ran = diff(&scratch, before, after);
        let verbs = ["added", "lost     count", "changed  count from 10 to 20"];
        let entries: Vec<&str> = ran.stdout.split("\n\n").collect();
        assert!(
            entries.iter().zip(verbs).all(|(entry, verb)| entry.contains(verb)),
            "{}",
            ran.stdout
        );
        assert!(entries[1].contains("bound_in_memory: the load"), "{}", ran.stdout);
        assert_eq!(
            (ran.status, entries[3]),
            (Some(1), "2 loops changed, 1 added, 0 removed, 0 the same\n")
        );
        assert!(diff(&scratch, after, before).stdout.contains("  gained   count"));
    }
    assert!(diff(&scratch, "old.c", "new.c").stdout.contains("f  at new.c:9, was old.c:4\n"));
}

#[test]
fn moved_lines_swapped_loops_and_other_names_are_no_difference() {
    let scratch = Scratch::new();
    build(&scratch, "old.bc", source("", &[CLEAR, LOG]), &["-g", "-fno-discard-value-names"]);
    build(&scratch, "new.bc", source("\n\n", &[LOG, CLEAR]), &["-g", "-fdiscard-value-names"]);
    let ran = diff(&scratch, "old.bc", "new.bc");
    assert_eq!(
        (ran.status, &*ran.stdout, &*ran.stderr),
        (Some(0), "", "no difference in 2 loops\n")
    );
}

#[test]
fn parallelism_and_rewrites_are_compared_though_the_parameters_change() {
    let text = |qualifier, kind| {
        format!(
            "void copy(float (*{qualifier} a)[64], {kind} (*b)[64]) {{
                for (int i = 0; i < 64; i++)\n for (int j = 0; j < 64; j++)\n a[j][i] = b[j][i];\n}}"
        )
    };
    let scratch = Scratch::new();
    scratch.write("old.cpp", text("", "float"));
    scratch.write("new.cpp", text("__restrict", "const float"));
    let report = diff(&scratch, "old.cpp", "new.cpp").stdout;
    for line in [
        "gained   parallelism",
        "gained   rewrite interchange",
        "lost     rewrite version",
        "0 added",
    ] {
        assert!(report.contains(line), "{line}: {report}");
    }
}

#[test]
fn a_build_that_cannot_be_read_is_no_verdict() {
    let scratch = Scratch::new();
    scratch.write("old.c", source("", &[CLEAR]));
    let ran = diff(&scratch, "old.c", "missing.c");
    assert!(ran.status == Some(1) && ran.stdout.is_empty() && ran.stderr.contains("missing.c"));
    assert_eq!(loopdl().args(["diff", "--before", "old.c"]).run().status, Some(2));
}
