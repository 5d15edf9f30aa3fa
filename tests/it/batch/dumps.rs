//! Writing facts, reading them back, and running programs on them as Soufflé does.

use std::fs;

use super::{assert_fails, counting};
use crate::support::{Run, Scratch, project};

const PATHS: &str = "
.decl edge(from: symbol, to: symbol, cost: number)
.input edge
.decl path(from: symbol, to: symbol)
.output path
.printsize path
path(From, To) :- edge(From, To, Cost), Cost < 10.
path(From, To) :- path(From, Via), path(Via, To).
";

#[test]
fn a_dump_names_locals_by_function_and_constants_by_type() {
    let here = Scratch::new();
    here.write("a.ll", counting("f"));
    here.loopdl_here("facts a.ll --out out --skip dominates").succeed();
    let incoming = "@f:%i\t0\ti32 0\t@f:%entry\n@f:%i\t1\t@f:%next\t@f:%loop\n";
    assert_eq!(here.text_of("out/a/incoming.facts"), incoming);
    assert_eq!(here.text_of("out/a/reaches.facts").lines().count(), 6);
    assert!(!here.path("out/a/dominates.facts").exists());
}

#[test]
fn dumps_give_the_rows_of_the_ir_in_the_same_order() {
    let here = Scratch::new();
    for case in fs::read_dir(project("tests/cases")).unwrap() {
        let case = case.unwrap();
        let name = case.file_name().into_string().unwrap();
        here.write(&format!("ir/{name}"), fs::read(case.path()).unwrap());
    }
    let start = "ptrtoint (ptr addrspace(1) @\"a b\" to i32)";
    let odd = counting("\"x:%y \\09\"").replace("[ 0,", &format!("[ {start},"));
    here.write("ir/odd.ll", format!("@\"a b\" = addrspace(1) global i8 0\n{odd}"));
    here.loopdl_here("facts ir --out dumps --skip reaches,dominates").succeed();
    here.loopdl_here("facts ir --out packed --packed").succeed();
    for options in ["", "--relations operand,dominates,reaches,constant,call", "--function main"] {
        let rows = |input: &str| {
            let json =
                here.loopdl_here(&format!("analyze {input} --format json {options}")).succeed();
            json.lines().filter(|line| !line.contains("\"module\"")).collect::<Vec<_>>().join("\n")
        };
        let expected = rows("ir");
        assert_eq!(rows("dumps"), expected, "{options}");
        assert_eq!(rows("packed"), expected, "{options}");
    }
}

#[test]
fn every_module_gets_a_folder_of_its_own_inside_the_output() {
    let here = Scratch::new();
    here.write("one/x.ll", counting("one"));
    here.write("two/X.ll", counting("two"));
    let member = counting("member");
    let header = format!(
        "{:16}{:12}{:6}{:6}{:8}{:<10}`\n",
        "#1/12",
        "0",
        "0",
        "0",
        "644",
        12 + member.len()
    );
    here.write("evil.a", format!("!<arch>\n{header}../../../x.o{member}"));
    here.loopdl_here("facts one two evil.a --relations function --out deep/out").succeed();
    let mut dumps = here.snapshot("deep");
    dumps.retain(|name, _| name.ends_with("function.facts"));
    let dumps: Vec<_> = dumps.iter().map(|(name, rows)| format!("{name} {rows}")).collect();
    let expected =
        ["X-2/function.facts @two", "x-3/function.facts @member", "x/function.facts @one"];
    assert_eq!(dumps, expected.map(|dump| format!("out/{dump}\n")));
}

#[test]
fn shards_can_share_a_folder() {
    let here = Scratch::new();
    here.write("in/a/x.ll", counting("a"));
    here.write("in/b/x.ll", counting("b"));
    here.loopdl_here("facts in --out whole").succeed();
    here.loopdl_here("facts in --out parts --shard 2/2").succeed();
    here.loopdl_here("facts in --out parts --shard 1/2").succeed();
    assert_eq!(here.snapshot("parts"), here.snapshot("whole"));
}

#[test]
fn a_dump_that_cannot_give_the_right_rows_is_refused() {
    let here = Scratch::new();
    here.write("a.ll", counting("f"));
    here.loopdl_here("facts a.ll --out out --skip phi").succeed();
    let analyze = |options: &str| here.loopdl_here(&format!("analyze out/a {options}")).run();
    assert_fails(&analyze(""), 1, &["out/a: `phi` is needed, and there is no phi.facts"]);
    assert_fails(&analyze("--passes mem2reg"), 1, &["--passes needs IR"]);
    here.write("out/a/depth.facts", "@f:%entry\t0\n@f:%loop\tone\n");
    assert_fails(&analyze("--relations depth"), 1, &["depth.facts:2: `depth` must be", "`one`"]);
    here.write("out/a/depth.facts", "@f:%entry 0\n");
    assert_fails(&analyze("--relations depth"), 1, &["depth.facts:1: expected 2 columns"]);
    here.write("out/a/loopdl-dump.json", r#"{"format": 99}"#);
    assert_fails(&analyze("--relations loop"), 1, &["format 99"]);
}

#[test]
fn a_program_runs_on_plain_facts_however_they_were_saved() {
    let here = Scratch::new();
    here.write("paths.dl", PATHS);
    let facts = "b c\td\t-2\na\tb c\t1\nd\te\t5000000000\n";
    let windows = format!("\u{FEFF}{}\r\n\r\n", facts.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [Vec::from(facts), facts.trim_end().into(), windows.into(), utf16] {
        here.write("facts/edge.facts", bytes);
        assert_eq!(here.loopdl_here("run paths.dl -F facts -D facts").succeed(), "path\t3\n");
        assert_eq!(here.text_of("facts/path.csv"), "a\tb c\na\td\nb c\td\n");
    }
    assert_fails(&here.loopdl_here("run paths.dl -D out").run(), 1, &["no edge.facts"]);
}

#[test]
fn a_program_joins_its_own_facts_with_a_modules() {
    let here = Scratch::new();
    here.write("a.ll", counting("f") + &counting("g"));
    here.write("mine/hot.facts", "@g:%loop\n@h:%loop\n");
    here.write(
        "hot.dl",
        ".decl hot(loop: Loop)\n.input hot\n.decl hot_phi(phi: Value)\n.output hot_phi
         hot_phi(Phi) :- hot(Loop), phi(Phi, Loop).",
    );
    here.loopdl_here("run hot.dl a.ll -F mine --out out").succeed();
    assert_eq!(here.text_of("out/hot_phi.csv"), "module,function,phi\na.ll,g,%i\n");
    assert_fails(
        &here.loopdl_here("run hot.dl a.ll").run(),
        2,
        &["hot.dl:1: IR has no fact `hot`"],
    );
}

#[test]
fn a_program_that_declares_the_facts_itself_runs_on_ir_and_on_a_dump() {
    let here = Scratch::new();
    here.write("a.ll", counting("f"));
    here.write("paths.dl", PATHS);
    here.write(
        "phis.dl",
        ".decl phi(phi: symbol, block: symbol)\n.input phi\n.decl found(phi: symbol)\n.output found
         found(Phi) :- phi(Phi, _).",
    );
    here.loopdl_here("facts a.ll --out out").succeed();
    here.loopdl_here("facts a.ll --out small --packed").succeed();
    for input in ["a.ll", "out/a", "-F out/a", "small", "small/a/facts.packed", "-F small/a"] {
        here.loopdl_here(&format!("run phis.dl {input} -D result")).succeed();
        assert_eq!(here.text_of("result/found.csv"), "@f:%i\n", "{input}");
    }
    assert_fails(
        &here.loopdl_here("run paths.dl a.ll").run(),
        2,
        &["does not match the fact `edge("],
    );
    assert_fails(&here.loopdl_here("run phis.dl a.ll a.ll -D result").run(), 2, &["--out"]);
}
