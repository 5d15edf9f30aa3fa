//! The other commands on a rewrite, and `--check`.

use std::fs;

use super::{apply, input, qualified};
use crate::support::{Run, Scratch, loopdl, project};

const SHORT: &str = "edit_set_property(Loop, \"llvm.loop.unroll.full\") :- \
                     backedge_count(Loop, Count), @unsigned_value(Count) < 8.\n";

#[test]
fn a_dry_run_lists_the_rows_that_change_something() {
    let rules = qualified(
        "edit_jump(%entry, %loop). edit_drop_flag(%same, \"nsw\"). edit_erase(%spare).
         edit_compute(%i.up, Expr) :- evolution(%i.up, _, Expr).
         edit_compute(%first, @constant(7, 32)). edit_compute(%i, Expr) :- addrec(%i, expr: Expr).",
    );
    let listing = apply(&Scratch::new(), &rules, &input("sample.ll")).arg("--dry-run").succeed();
    let rows = [
        "edit_jump(%entry, %loop)",
        "edit_erase(%spare)",
        "edit_compute(%first, 7)",
        "edit_compute(%i.up, {1,+,1}<%loop>)",
    ];
    assert_eq!(listing, rows.map(|row| format!("mine.dl edit @f: {row}\n")).concat());
}

#[test]
fn explain_proves_an_edit_and_test_expects_one() {
    let scratch = Scratch::new();
    let run = |arguments: &[&str]| loopdl().current_dir(scratch.path("")).args(arguments).run();
    scratch.write("short.dl", SHORT);
    let sample = fs::read_to_string(input("sample.ll")).unwrap();
    let expecting = |row: &str| {
        sample.replace("define i32 @other", &format!("; expect: {row}\n\ndefine i32 @other"))
    };
    scratch.write("k.ll", expecting("edit_set_property(%loop, llvm.loop.unroll.full)"));
    let proof =
        run(&["explain", "edit_set_property(_, _)", "k.ll", "--program", "short.dl"]).stdout;
    assert!(
        proof.contains("short.dl:1\n") && proof.contains("backedge_count(%loop, 4)"),
        "{proof}"
    );
    assert_eq!(run(&["test", "k.ll", "--program", "short.dl"]).status, Some(0));
    assert_eq!(run(&["test", "k.ll"]).status, Some(1));

    let proof = run(&["explain", "edit_set_operand(_, _, _)", "k.ll", "--program", "lcssa"]).stdout;
    assert!(
        proof.contains("edit_set_operand(%done#0, 0, $Copy(%j, %done))  rules/apply/lcssa.dl"),
        "{proof}"
    );
}

#[test]
fn check_passes_a_program_that_runs_as_before_and_stops_one_that_does_not() {
    let scratch = Scratch::new();
    let source = "#include <stdio.h>\nint main(void) { int sum = 0; \
                  for (int i = 0; i < 5; i++) sum += i; printf(\"%d\\n\", sum); return sum == 10; }";
    let (source, output) = (scratch.write("k.c", source), scratch.write("out.ll", "; old"));
    let check = |rules| apply(&scratch, rules, &source).args(["--check", "-o", "out.ll"]).run();

    let wrong = check("edit_jump(Loop, Exit) :- exit_edge(Loop, Exit, Loop).");
    assert_eq!((wrong.status, fs::read_to_string(&output).unwrap()), (Some(1), "; old".into()));
    assert!(
        wrong.stderr.contains("line 1 of standard output was `10`, and is now `0`"),
        "{wrong:?}"
    );
    assert!(wrong.stderr.contains("it ended with exit status: 1, and now with exit status: 0"));

    let right = check(SHORT);
    assert!(right.status == Some(0) && right.stderr.contains("runs as before"), "{right:?}");
    assert!(fs::read_to_string(&output).unwrap().contains("llvm.loop.unroll.full"));
}

#[test]
fn check_refuses_a_module_whose_run_would_prove_nothing() {
    let scratch = Scratch::new();
    for (module, cause) in [
        ("define void @f() { ret void }", "defines no `main`"),
        (
            "declare i32 @absent()\ndefine i32 @main() { %x = call i32 @absent()\n ret i32 %x }",
            "absent",
        ),
        ("declare void @abort()\ndefine i32 @main() { call void @abort()\n ret i32 0 }", "SIGABRT"),
    ] {
        let ran = apply(&scratch, SHORT, &scratch.write("k.ll", module)).arg("--check").run();
        assert!(ran.status == Some(1) && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn a_rule_file_is_never_the_output_and_a_wrong_name_is_told() {
    let scratch = Scratch::new();
    let ran = apply(&scratch, SHORT, &input("sample.ll")).args(["-o", "mine.dl"]).run();
    assert_eq!(
        (ran.status, fs::read_to_string(scratch.path("mine.dl")).unwrap()),
        (Some(2), SHORT.into())
    );
    for (name, cause) in
        [("lccsa", "one of assert-claims, distribute"), ("absent.dl", "absent.dl: No such file")]
    {
        let ran = loopdl().args(["apply", name]).arg(input("sample.ll")).run();
        assert!(ran.status == Some(2) && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn a_users_rewrite_runs_on_a_released_library_and_through_the_crate() {
    let scratch = Scratch::new();
    let old = project("tests/released/4810d7d/rules");
    let text = apply(&scratch, SHORT, &input("sample.ll")).arg("--rules").arg(old).succeed();
    assert!(text.contains("llvm.loop.unroll.full"));

    let (module, path) =
        (loopdl::Module::read(input("sample.ll")).unwrap(), scratch.path("mine.dl"));
    let rewrites = [path.to_str().unwrap(), "lcssa"];
    assert_eq!(module.apply(&loopdl::Rules::built_in().unwrap(), rewrites).unwrap().1, 2);
}

#[test]
fn a_file_in_the_librarys_folder_of_rewrites_is_one_by_name() {
    let scratch = Scratch::new();
    let rules = scratch.path("rules");
    loopdl().args(["rules", "export"]).arg(&rules).succeed();
    scratch.write("rules/apply/short.dl", format!("{SHORT}rewrite_then(\"lcssa\")."));
    let run = |name| {
        loopdl().args(["apply", name, "--rules"]).args([&rules, &input("sample.ll")]).succeed()
    };
    assert!(run("short").contains("unroll.full") && !run("lcssa").contains("unroll.full"));
    scratch.write("rules/apply/short.dl", "edit_erase(Inst) :- laod(Inst, _).");
    let ran = loopdl().args(["check", "--rules"]).arg(&rules).run();
    assert!(ran.status == Some(2) && ran.stderr.contains("apply/short.dl:1"), "{ran:?}");
}
