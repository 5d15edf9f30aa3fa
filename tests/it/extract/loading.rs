//! Inputs that are not what they should be.

use crate::support::{Run, Scratch, llvm_tool, loopdl, rows};

#[track_caller]
fn assert_refused(contents: impl AsRef<[u8]>, cause: &str) {
    let scratch = Scratch::new();
    let ran = loopdl().arg("analyze").arg(scratch.write("input.ll", contents)).run();
    assert_eq!(ran.status, Some(1), "{ran:?}");
    assert!(ran.stderr.contains("input.ll") && ran.stderr.contains(cause), "{}", ran.stderr);
}

fn assembled(text: &str) -> Vec<u8> {
    let scratch = Scratch::new();
    llvm_tool("llvm-as").arg(scratch.write("input.ll", text)).succeed();
    std::fs::read(scratch.path("input.bc")).unwrap()
}

const USE_BEFORE_DEFINITION: &str =
    "define i32 @f() {\n %a = add i32 %b, 1\n %b = add i32 1, 1\n ret i32 %a\n}\n";
const DEBUG_VERSION: &str =
    "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n";

#[test]
fn each_refusal_names_its_cause() {
    assert_refused("", "empty");
    assert_refused("define void @f() {\n  jump\n}\n", "line 2, column 3");
    assert_refused(USE_BEFORE_DEFINITION, "does not dominate");
    assert_refused(format!("{USE_BEFORE_DEFINITION}{DEBUG_VERSION}"), "does not dominate");
    assert_refused(&assembled("@g = global i32 0")[..64], "damaged bitcode");
    let future = "define void @f() novel {\n ret void\n}\n!0 = !{!\"clang version 99.1.0\"}\n";
    assert_refused(future, "LLVM 99, which is newer");
}

#[test]
fn a_syntax_error_on_standard_input_gives_its_place() {
    let scratch = Scratch::new();
    let text = std::fs::File::open(scratch.write("input.ll", "define void @f() {\n  jump\n}\n"));
    let ran = loopdl().args(["analyze", "-"]).stdin(text.unwrap()).run();
    assert!(ran.stderr.contains("IR: line 2, column 3: expected"), "{ran:?}");
}

#[test]
fn a_thinlto_index_is_not_taken_for_an_empty_module() {
    let index = "^0 = module: (path: \"a.o\", hash: (0, 0, 0, 0, 0))\n";
    assert_refused(index, "ThinLTO");
    let scratch = Scratch::new();
    let (source, module) =
        (scratch.write("a.ll", "target triple = \"x86_64-linux\""), scratch.path("a.bc"));
    llvm_tool("opt").arg("-module-summary").arg(source).arg("-o").arg(&module).succeed();
    let index = scratch.path("index.bc");
    llvm_tool("llvm-lto")
        .arg("-thinlto-action=thinlink")
        .arg(module)
        .arg("-o")
        .arg(&index)
        .succeed();
    assert_refused(std::fs::read(index).unwrap(), "ThinLTO");
    assert!(rows(scratch.write("nothing.bc", assembled("; nothing\n")), "loop").is_empty());
}

#[test]
fn invalid_debug_information_costs_only_itself() {
    let scratch = Scratch::new();
    let text = format!("define void @f() !dbg !0 {{\n ret void\n}}\n{DEBUG_VERSION}");
    let input = scratch.write("input.ll", text);
    assert_eq!(rows(&input, "block").len(), 1);
    let ran = loopdl().args(["apply", "lcssa"]).arg(&input).run();
    assert!(
        ran.status == Some(0) && ran.stderr.contains("debug information is invalid"),
        "{ran:?}"
    );
}

#[test]
fn a_target_implies_its_data_layout() {
    let scratch = Scratch::new();
    let input = scratch.write("input.ll", "target triple = \"i386-linux\"\n@g = global i32 0\n");
    assert_eq!(rows(input, "type_width"), [["", "ptr", "32"].map(String::from).to_vec()].into());
}
