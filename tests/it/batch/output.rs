//! Tables, JSON, and what a run does to its output folder.

use std::fs::{self, File};
use std::process::Command;

use serde_json::{Value, json};

use super::{assert_fails, counting};
use crate::support::{Run, Scratch};

#[test]
fn a_table_has_the_module_the_function_and_its_own_columns() {
    let here = Scratch::new();
    here.write("a.ll", counting("f").replace("[ 0,", "[ -1,"));
    let printed =
        here.loopdl_here("analyze a.ll --out out --relations incoming,load,type_width").succeed();
    assert_eq!(printed, "");
    assert_eq!(
        here.text_of("out/incoming.csv"),
        "module,function,phi,slot,value,block\na.ll,f,%i,0,-1,%entry\na.ll,f,%i,1,%next,%loop\n"
    );
    assert_eq!(here.text_of("out/load.csv"), "module,function,inst,address\n");
    assert!(here.text_of("out/type_width.csv").contains("\na.ll,,i32,32\n"));
}

#[test]
fn json_is_one_document_even_if_inputs_fail() {
    let here = Scratch::new();
    here.write("a.ll", counting("f"));
    let document = |inputs: &str| -> Value {
        let ran = here
            .loopdl_here(&format!("analyze {inputs} --format json --relations depth,load"))
            .run();
        serde_json::from_str(&ran.stdout).unwrap()
    };
    let row = |block: &str, depth: u32| json!({"function": "f", "block": block, "depth": depth});
    let depth = [row("%entry", 0), row("%loop", 1), row("%exit", 0)];
    let module = json!({"module": "a.ll", "relations": {"depth": depth, "load": []}});
    assert_eq!(document("gone a.ll gone a.ll"), json!({"modules": [module, module]}));
    assert_eq!(document("gone"), json!({"modules": []}));
}

#[test]
fn names_stay_text() {
    let here = Scratch::new();
    let hostile = counting(r#""=cmd|\1B[2J\09\0A\22,""#).replace("%i ", "%\"\\1B]0;\" ");
    here.write("=1+1\x1B[31m.ll", hostile.replace("%i,", "%\"\\1B]0;\",") + &counting("-A1"));
    here.write("bad\x1B[2J.ll", "\x1B[2J");
    let inputs = ["=1+1\x1B[31m.ll", "bad\x1B[2J.ll"];
    for command in ["analyze", "analyze --format json", "analyze --relations phi"] {
        let ran = here.loopdl_here(command).args(inputs).env("CLICOLOR_FORCE", "1").run();
        let printed = ran.stdout + &ran.stderr;
        assert!(printed.contains("1B[2J"), "{printed}");
        assert!(!["\x1B[2J", "\x1B]", "1\x1B[31m.ll"].iter().any(|raw| printed.contains(raw)));
    }
    here.loopdl_here("analyze --relations loop --out found").args(inputs).run();
    let module = r"'=1+1\1B[31m.ll";
    let expected = [format!(r#"{module} "=cmd|\1B[2J\09\0A\22,""#), format!("{module} '-A1")];
    assert_eq!(here.loops_found(), expected);
}

#[test]
fn a_rerun_removes_its_own_stale_output_and_nothing_else() {
    let here = Scratch::new();
    here.write("a.ll", counting("a"));
    here.write("b.ll", counting("b"));
    here.loopdl_here("analyze a.ll --out out --relations loop,phi,edge").succeed();
    here.loopdl_here("facts a.ll b.ll --out out --relations loop,phi").succeed();
    for file in ["out/edge.csv", "out/mine.csv", "out/a/notes.txt", "out/b/mine.facts"] {
        here.write(file, "the user's");
    }
    Command::new("cp").arg("-r").args([here.path("out/a"), here.path("out/copy")]).succeed();
    here.loopdl_here("analyze b.ll --out out --relations loop").succeed();
    here.loopdl_here("facts b.ll --out out --relations loop").succeed();

    let files = here.snapshot("out");
    assert_eq!(files["loop.csv"], "module,function,loop\nb.ll,b,%loop\n");
    for kept in ["edge.csv", "mine.csv", "a/notes.txt", "b/mine.facts", "copy/phi.facts"] {
        assert!(files.contains_key(kept), "{kept}");
    }
    for stale in ["phi.csv", "a/loop.facts", "b/phi.facts"] {
        assert!(!files.contains_key(stale), "{stale}");
    }
}

#[test]
fn a_failed_run_leaves_the_earlier_output() {
    let here = Scratch::new();
    here.write("a.ll", counting("f"));
    here.write("many.ll", (0..400).map(|it| counting(&format!("f{it}"))).collect::<String>());
    for command in ["analyze", "facts"] {
        here.loopdl_here(&format!("{command} a.ll --out out")).succeed();
        let before = here.snapshot("out");

        let mut limited = Command::new("sh");
        limited.args(["-c", "ulimit -f 4; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_loopdl")]);
        limited.current_dir(here.path("")).args([command, "a.ll", "many.ll", "--out", "out"]);
        assert_fails(&limited.run(), 1, &["cannot write out"]);
        for (mistake, status) in [("gone.ll", 1), ("a.ll --passes no", 2), ("a.ll --function g", 2)]
        {
            let ran = here.loopdl_here(&format!("{command} {mistake} --out out")).run();
            assert_fails(&ran, status, &["error: "]);
        }
        assert_eq!(here.snapshot("out"), before);
    }
}

#[test]
fn an_unwritable_output_is_an_error() {
    let here = Scratch::new();
    here.write("a.ll", counting("f"));
    let full = File::options().write(true).open("/dev/full").unwrap();
    assert_fails(&here.loopdl_here("analyze a.ll").stdout(full).run(), 1, &["standard output"]);
    assert_fails(&here.loopdl_here("analyze a.ll --out a.ll").run(), 1, &["cannot write a.ll"]);
    assert_eq!(fs::read_to_string(here.path("a.ll")).unwrap(), counting("f"));
}
