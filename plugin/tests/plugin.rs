//! Compiles and runs programs with the plugin.

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use support::{clang, own_file, plugin, succeed};
use tempfile::{TempDir, tempdir};

const REMARKS: [&str; 3] = ["-Rpass=loopdl", "-Rpass-missed=loopdl", "-fno-caret-diagnostics"];

fn write(folder: &TempDir, name: &str, text: &str) -> PathBuf {
    let path = folder.path().join(name);
    fs::write(&path, text).unwrap();
    path
}

/// The IR of `program.c`, and the remarks.
fn compile(command: &mut Command) -> [String; 2] {
    succeed(command.args(["-S", "-emit-llvm", "-o", "-"]).arg(own_file("tests/program.c")))
}

fn output_of(command: &mut Command) -> String {
    let folder = tempdir().unwrap();
    let program = folder.path().join("program");
    succeed(command.arg(own_file("tests/program.c")).arg("-o").arg(&program));
    succeed(&mut Command::new(program))[0].clone()
}

fn opt(passes: &str, input: &Path) -> Command {
    let mut command = Command::new("opt-22");
    command.arg("-load-pass-plugin").arg(plugin()).args(["-S", "-passes", passes]).arg(input);
    command
}

/// The line of `program.c` that ends in a comment.
fn line_of(comment: &str) -> usize {
    let text = fs::read_to_string(own_file("tests/program.c")).unwrap();
    1 + text.lines().position(|line| line.ends_with(comment)).unwrap()
}

#[track_caller]
fn assert_remark(remarks: &str, comment: &str, parts: &[&str]) {
    let place = format!("program.c:{}:", line_of(comment));
    let fits = |line: &str| line.contains(&place) && parts.iter().all(|part| line.contains(part));
    assert!(remarks.lines().any(fits), "no {parts:?} at {place} in:\n{remarks}");
}

#[test]
fn a_program_prints_the_same_at_every_level() {
    let expected = output_of(&mut clang(false));
    for flags in [&["-O3"][..], &["-O2", "-g"], &["-Os"], &["-O0"]] {
        assert_eq!(output_of(clang(true).args(flags)), expected, "{flags:?}");
    }
}

#[test]
fn remarks_stand_at_the_loop_and_change_no_code() {
    let [remarked, remarks] = compile(clang(true).arg("-g").args(REMARKS));
    for done in [
        "version: copy the loop at",
        "distribute: split the loop at",
        "interchange: swap the loop at",
    ] {
        assert_remark(&remarks, "// columns", &[done, "[-Rpass=loopdl]"]);
    }
    let culprit = format!("the call at {}:", line_of("// call"));
    assert_remark(&remarks, "// noisy", &["is not versioned", &culprit, "[-Rpass-missed=loopdl]"]);
    if cfg!(target_arch = "x86_64") {
        assert_remark(&remarks, "// filter", &["vectorize-compress: run the loop", "in 8 lanes"]);
    }
    let [silent, printed] = compile(clang(true).arg("-g"));
    assert_eq!((printed.as_str(), silent == remarked), ("", true));
    assert!(silent != compile(clang(false).arg("-g"))[0]);
}

#[test]
fn a_list_takes_the_place_of_the_usual_rewrites() {
    let folder = tempdir().unwrap();
    let early =
        write(&folder, "early.dl", r#"edit_set_property(Loop, "mine.early") :- loop(Loop)."#);
    let late = r#"rewrite_after_inlining().
        rewrite_note($Note("%0 is still there", Loop)) :- loop_property(Loop, "mine.early")."#;
    let list = format!("hoist, {},{}", early.display(), write(&folder, "late.dl", late).display());
    let [module, remarks] = compile(clang(true).args(REMARKS).env("LOOPDL_REWRITES", list));
    assert!(module.contains("mine.early") && !remarks.contains("version"), "{remarks}");
    assert_remark(&remarks, "// noisy", &["late.dl: the loop at", "is still there"]);
}

#[test]
fn opt_runs_the_rewrites_that_its_pipeline_names() {
    let example = own_file("../facts/lcssa.ll");
    assert!(!succeed(&mut opt("loopdl<hoist>", &example))[0].contains(".lcssa = phi"));
    assert!(succeed(&mut opt("loopdl<hoist;lcssa>,verify", &example))[0].contains(".lcssa = phi"));
    let [_, remarks] = succeed(opt("loopdl", &example).arg("-pass-remarks=loopdl"));
    assert!(remarks.contains("interchange: swap %outer with %inner"), "{remarks}");
}

#[test]
fn faulty_rules_and_settings_are_errors_that_name_the_cause() {
    let folder = tempdir().unwrap();
    let faulty = write(&folder, "faulty.dl", "\nedit_erase(Inst) :- laod(Inst, _).");
    for (variable, value, cause) in [
        ("LOOPDL_REWRITES", faulty.to_str().unwrap(), "faulty.dl:2"),
        ("LOOPDL_REWRITES", "hoist,hiost", "no rewrite `hiost`"),
        ("LOOPDL_REWRITES", "absent.dl", "absent.dl"),
        ("LOOPDL_RULES", "absent", "absent"),
        ("LOOPDL_MAX_ROWS", "many", "LOOPDL_MAX_ROWS=many"),
    ] {
        let object = folder.path().join("program.o");
        let mut clang = clang(true);
        clang
            .env(variable, value)
            .arg("-c")
            .arg(own_file("tests/program.c"))
            .arg("-o")
            .arg(&object);
        let ran = clang.output().unwrap();
        let message = String::from_utf8_lossy(&ran.stderr);
        assert!(message.starts_with("error: loopdl: ") && message.contains(cause), "{message}");
        assert_eq!(
            (ran.status.code(), message.matches("error: loopdl").count(), object.exists()),
            (Some(1), 1, false)
        );
    }
}

#[test]
fn a_budget_that_runs_out_leaves_the_functions_as_they_were() {
    let [module, remarks] =
        compile(clang(true).arg("-g").args(REMARKS).env("LOOPDL_MAX_ROWS", "20"));
    assert_remark(&remarks, "// product", &["the function is left as it was", "LOOPDL_MAX_ROWS"]);
    assert!(module == compile(clang(false).arg("-g"))[0]);
}

#[test]
fn an_impossible_edit_is_undone_with_all_before_it_in_just_that_function() {
    let folder = tempdir().unwrap();
    let rules = r#"edit_set_property(Loop, "mine.mark") :- loop(Loop).
        edit_move(Phi, $End(Loop)) :- header_phi(Phi, Loop), block(Loop, Function), (Function = "@product" ; Function = "@threaded")."#;
    let list = format!("version,distribute,{}", write(&folder, "mine.dl", rules).display());
    let with_list = || {
        let mut command = clang(true);
        command.arg("-g").env("LOOPDL_REWRITES", &list);
        command
    };
    let [module, remarks] = compile(with_list().args(REMARKS));
    for function in ["// product", "// threaded"] {
        assert_remark(
            &remarks,
            function,
            &["left as it was", "impossible edit edit_move", "mine.dl:2"],
        );
    }
    assert!(!remarks.contains("copy the loop") && module.contains("mine.mark"), "{remarks}");
    assert!(!module.contains("loopdl.versioned"));
    succeed(&mut opt("verify", &write(&folder, "program.ll", &module)));
    assert_eq!(output_of(&mut with_list()), output_of(&mut clang(false)));
}
