//! No command loses a file of the user's, or an earlier run's results.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::Stdio;

use super::{SUM_C, assert_fails, counting};
use crate::support::{Run, Scratch};

#[test]
fn a_module_is_never_written_over_an_input_that_is_not_ir() {
    let here = Scratch::new();
    here.write("k.c", format!("#include \"my header.h\"\n{SUM_C}"));
    here.write("my header.h", "int n;\n");
    here.write("a.ll", counting("f"));
    here.write("list", "a.ll\n");
    here.write("db.json", r#"[{"directory": ".", "file": "k.c", "command": "cc -c k.c"}]"#);
    here.tool("clang -c -fembed-bitcode k.c -o k.o");
    here.tool("llvm-ar rc k.a k.o");
    here.tool("llvm-ar rc --thin thin.a k.o");
    here.loopdl_here("rules export rules").succeed();
    symlink("k.c", here.path("link")).unwrap();
    let before = here.snapshot("");
    for (input, output) in [
        ("k.c", "k.c"),
        ("k.c", "link"),
        ("k.c", "my header.h"),
        ("k.o", "./k.o"),
        ("k.a", "k.a"),
        ("thin.a", "k.o"),
        ("list", "list"),
        ("db.json", "db.json"),
        ("db.json", "k.c"),
        ("a.ll --rules rules", "rules/lcssa.dl"),
    ] {
        let ran = here.loopdl_here(&format!("apply lcssa {input} -o")).arg(output).run();
        assert_fails(&ran, 2, &["is an input and not IR"]);
    }
    assert_eq!(here.snapshot(""), before);
    here.loopdl_here("apply lcssa a.ll -o a.ll").succeed();
    assert!(here.text_of("a.ll").contains(".lcssa"));
}

#[test]
fn output_through_a_link_goes_where_the_link_leads() {
    let here = Scratch::new();
    here.write("a.ll", counting("f"));
    let log = File::options().append(true).open(here.write("log", "earlier\n")).unwrap();
    symlink("/proc/self/fd/1", here.path("out")).unwrap();
    here.loopdl_here("apply lcssa a.ll -o out").stdout(log).succeed();
    assert!(here.text_of("log").starts_with("earlier\n; ModuleID"));

    symlink("later.ll", here.path("dangling")).unwrap();
    here.loopdl_here("apply lcssa a.ll -o dangling").succeed();
    assert!(here.path("dangling").is_symlink() && here.path("later.ll").is_file());
}

#[test]
fn a_file_that_loopdl_did_not_write_is_not_replaced() {
    for (command, file) in [("analyze", "addrec.csv"), ("facts", "b/phi.facts")] {
        let here = Scratch::new();
        here.write("a.ll", counting("a"));
        here.write("b.ll", counting("b"));
        let run = || here.loopdl_here(&format!("{command} a.ll b.ll --out out")).run();
        // In a new folder, and in place of one of loopdl's.
        for _ in 0..2 {
            let path = here.write(&format!("out/{file}"), "mine");
            let before = here.snapshot("out");
            assert_fails(&run(), 1, &[file.trim_start_matches("b/"), "not as loopdl wrote it"]);
            assert_eq!(here.snapshot("out"), before);
            fs::remove_file(path).unwrap();
            assert_eq!(run().status, Some(0));
        }
    }
}

#[test]
fn runs_at_once_leave_the_tables_of_one() {
    let here = Scratch::new();
    let names = ["a", "b", "c", "d"];
    names.iter().for_each(|name| drop(here.write(&format!("{name}.ll"), counting(name))));
    let run = |name: &str, out: &str| {
        let relations = if name < "c" { "phi,loop,edge,block" } else { "phi,loop,operand,opcode" };
        here.loopdl_here(&format!("analyze {name}.ll --relations {relations} --out {out}"))
    };
    let alone = names.map(|name| (run(name, name).succeed(), here.snapshot(name)).1);
    for _ in 0..25 {
        let runs = names.map(|name| run(name, "out").stderr(Stdio::null()).spawn().unwrap());
        assert!(runs.map(|mut run| run.wait().unwrap().success()) == [true; 4]);
        assert!(alone.contains(&here.snapshot("out")));
    }
}

#[test]
fn a_shard_does_not_replace_the_tables_of_another() {
    let here = Scratch::new();
    here.write("in/a.ll", counting("a"));
    here.write("in/b.ll", counting("b"));
    assert_eq!(here.loops_in("in --shard 2/2").1, ["in/b.ll b"]);
    let (ran, loops) = here.loops_in("in --shard 1/2");
    assert_fails(&ran, 1, &["holds the tables of shard 2/2"]);
    assert_eq!(loops, ["in/b.ll b"]);
    assert_eq!(here.loops_in("in --shard 0/2").0.status, Some(0));
    assert_eq!(here.loops_in("in").1.len(), 2);
}

#[test]
fn a_run_in_which_every_input_fails_replaces_nothing() {
    let here = Scratch::new();
    for command in ["analyze", "facts"] {
        here.write("a.ll", counting("f"));
        here.loopdl_here(&format!("{command} a.ll --out out")).succeed();
        let before = here.snapshot("out");
        here.write("a.ll", "define");
        assert_fails(&here.loopdl_here(&format!("{command} a.ll --out out")).run(), 1, &["a.ll"]);
        assert_eq!(here.snapshot("out"), before);
    }
}

#[test]
fn facts_does_not_dump_its_own_dumps() {
    let here = Scratch::new();
    here.write("a.ll", counting("f"));
    here.loopdl_here("facts . --out .").succeed();
    let before = here.snapshot("");
    here.loopdl_here("facts . --out .").succeed();
    assert_fails(&here.loopdl_here("facts a a.ll --out .").run(), 2, &["would replace the dump"]);
    assert_eq!(here.snapshot(""), before);
}
