//! Every kind of input, and what is said of those that are none.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::process::Command;

use super::{SUM_C, assert_fails, counting};
use crate::support::{Run, Scratch};

#[test]
fn text_and_bitcode_are_told_apart_by_content() {
    let here = Scratch::new();
    here.write("in/text.bc", counting("a"));
    here.write("in/unnamed", format!("; a comment\n{}", counting("b")));
    here.write("c.ll", counting("c"));
    here.tool("llvm-as c.ll -o in/bitcode.ll");
    here.tool("llvm-as c.ll -o in/lto.o");
    here.write("in/Makefile", "define RECIPE\nendef\n");
    here.write("in/sum.c", SUM_C);
    symlink(".", here.path("in/cycle")).unwrap();
    let (ran, loops) = here.loops_in("in");
    assert_eq!(loops, ["in/bitcode.ll c", "in/lto.o c", "in/text.bc a", "in/unnamed b"]);
    assert_eq!(ran.status, Some(0), "{ran:?}");
    assert!(ran.stderr.contains("3 files with no IR passed over"), "{ran:?}");
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let here = Scratch::new();
    let text = counting("f");
    let utf16 = |unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{FEFF}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(unit).collect()
    };
    here.write("a.ll", &text);
    let clean = here.loopdl_here("analyze a.ll").succeed();
    let (crlf, marked) = (text.replace('\n', "\r\n"), format!("\u{FEFF}{text}"));
    let latin_comment = [marked.as_bytes(), b"\n; caf\xE9"].concat();
    let wide = [u16::to_le_bytes, u16::to_be_bytes].map(utf16);
    for bytes in [crlf.into(), marked.into(), latin_comment].into_iter().chain(wide) {
        here.write("a.ll", bytes);
        assert_eq!(here.loopdl_here("analyze a.ll").succeed(), clean);
    }
}

#[test]
fn typed_pointers_are_read() {
    let here = Scratch::new();
    let body = "l:\n  %v = load i32, i32* %p\n  br label %l";
    here.write("old.ll", format!("define void @f(i32* %p) {{\n  br label %l\n{body}\n}}"));
    assert_eq!(here.loops_in("old.ll").1, ["old.ll f"]);
}

#[test]
fn standard_input_takes_a_module_or_a_list() {
    let here = Scratch::new();
    here.write("a b.ll", counting("f"));
    here.write("list", "a b.ll\0a b.ll\0");
    for (file, expected) in [("a b.ll", &["- f"][..]), ("list", &["a b.ll f", "a b.ll f"])] {
        let stdin = File::open(here.path(file)).unwrap();
        here.loopdl_here("analyze - --relations loop --out found").stdin(stdin).succeed();
        assert_eq!(here.loops_found(), expected);
    }
}

#[test]
fn a_list_names_paths_from_here_or_from_itself() {
    let here = Scratch::new();
    here.write("a.ll", counting("a"));
    here.write("lists/b.ll", counting("b"));
    here.write("lists/all.txt", "\u{FEFF}gone.ll\r\na.ll \r\n\r\nb.ll\r\n");
    let (ran, loops) = here.loops_in("lists/all.txt");
    assert_eq!(loops, ["a.ll a", "lists/b.ll b"]);
    assert_fails(&ran, 1, &["gone.ll: cannot read it"]);
}

#[test]
fn odd_paths_work_and_stay_distinct() {
    let here = Scratch::new();
    fs::create_dir(here.path("in")).unwrap();
    for name in [&b"a, \"b\".ll"[..], b"line\nend.ll", b"\xFE.ll", b"\xFF.ll"] {
        fs::write(here.path("in").join(OsStr::from_bytes(name)), counting("f")).unwrap();
    }
    let expected = ["in/a, \"b\".ll f", "in/line\\0Aend.ll f", "in/\\FE.ll f", "in/\\FF.ll f"];
    assert_eq!(here.loops_in("in").1, expected);
}

#[test]
fn objects_and_archives_give_their_bitcode() {
    let here = Scratch::new();
    here.write("sum.c", SUM_C);
    here.write("other/sum.c", SUM_C.replace("sum", "again"));
    here.tool("clang -c -fembed-bitcode sum.c -o sum.o");
    here.tool("clang -c -flto=thin other/sum.c -o other/sum.o");
    here.tool("clang -c -fembed-bitcode other/sum.c -o again.o");
    here.tool("clang -c -flto -ffat-lto-objects sum.c -o fat.o");
    here.tool("clang -c sum.c -o plain.o");
    here.tool("clang -r sum.o again.o -o linked.o");
    here.tool("llvm-ar qc all.a sum.o other/sum.o plain.o");
    here.tool("llvm-ar qc --thin other/thin.a other/sum.o");
    let (ran, loops) = here.loops_in("sum.o fat.o linked.o all.a other/thin.a");
    let expected = [
        "sum.o sum",
        "fat.o sum",
        "linked.o(1) sum",
        "linked.o(2) again",
        "all.a(sum.o) sum",
        "all.a(sum.o)#2 again",
        "other/thin.a(sum.o) again",
    ];
    assert_eq!(loops, expected, "{ran:?}");
    assert_eq!(ran.status, Some(0));
}

#[test]
fn a_rust_library_gives_its_bitcode() {
    let here = Scratch::new();
    here.write("spin.rs", "pub fn spin(f: fn() -> bool) { while f() {} }");
    let arguments = ["--crate-type=rlib", "-Cembed-bitcode=yes", "spin.rs"];
    Command::new("rustc").current_dir(here.path("")).args(arguments).succeed();
    let report = here.loopdl_here("analyze libspin.rlib").succeed();
    assert!(report.contains("\nspin::spin  _"), "{report}");
}

#[test]
fn sources_go_to_clang_with_no_shell() {
    let here = Scratch::new();
    let names = ["-x.c", "@x.c", "$(touch run);.c"];
    for name in names {
        here.write(name, SUM_C.replace("sum", "NAME"));
    }
    let command = "analyze --relations loop --out found --clang-arg -DNAME=given --";
    here.loopdl_here(command).args(names).succeed();
    assert_eq!(here.loops_found(), ["'-x.c given", "@x.c given", "$(touch run);.c given"]);
    assert!(!here.path("run").exists());
}

#[test]
fn a_compilation_database_is_followed_without_writing_in_the_build() {
    let here = Scratch::new();
    here.write("project/a.c", SUM_C.replace("sum", "NAME"));
    here.write("project/b.cpp", SUM_C);
    here.write("project/bad.c", "int broken(");
    here.write(
        "project/compile_commands.json",
        r#"[{"directory": ".", "file": "a.c", "command":
             "ccache gcc '-DNAME=from_flags' -fconserve-stack -MD -MF a.d -c a.c -o a.o"},
            {"directory": ".", "file": "b.cpp", "arguments": ["g++", "-ob.o", "-c", "b.cpp"]},
            {"directory": ".", "file": "bad.c", "arguments": ["cc", "-c", "bad.c"]},
            {"directory": ".", "file": "start.S", "arguments": ["cc", "-c", "start.S"]}]"#,
    );
    let before = here.snapshot("project");
    let (ran, loops) = here.loops_in("project/compile_commands.json");
    assert_eq!(loops, ["project/a.c from_flags", "project/b.cpp _Z3sumPKii"]);
    assert_fails(&ran, 1, &["bad.c: clang failed", "bad.c:1:", "1 file with no IR"]);
    assert_eq!(here.snapshot("project"), before);
}

#[test]
fn each_unusable_input_is_named_with_its_cause() {
    let here = Scratch::new();
    here.write("good.ll", counting("f"));
    here.write("sum.c", SUM_C);
    here.write("empty.ll", "");
    here.write("invalid.ll", counting("f").replace("ret i32 %next", "ret i32 %gone"));
    here.write("sources/sum.c", SUM_C);
    here.write("cut.a", "!<arch>\nshort");
    here.write("other.json", "{}");
    here.write("big.ll", counting("f") + &" ".repeat(1 << 20));
    here.tool("clang -c sum.c -o plain.o");
    here.tool("clang -c -flto=thin sum.c -o thin.o");
    here.tool("llvm-lto -thinlto-action=thinlink thin.o -o index.bc");
    for (arguments, causes) in [
        ("missing.ll", &["missing.ll: cannot read it"][..]),
        ("empty.ll", &["empty.ll: ", "is empty"]),
        ("invalid.ll", &["invalid.ll: ", "%gone"]),
        ("index.bc", &["index.bc: ", "ThinLTO"]),
        ("plain.o", &["plain.o: an object file with no bitcode"]),
        ("cut.a", &["cut.a: damaged archive"]),
        ("sources", &["sources: no IR among its 1 file"]),
        ("other.json", &["other.json: not a compilation database"]),
        ("sum.c --clang ./none", &["sum.c: cannot run clang", "--clang"]),
        ("big.ll --max-module-size 1", &["big.ll: ", "--max-module-size"]),
    ] {
        let (ran, loops) = here.loops_in(&format!("good.ll {arguments}"));
        assert_fails(&ran, 1, causes);
        assert_eq!(loops, ["good.ll f"], "{arguments}");
    }
}
