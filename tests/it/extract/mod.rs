//! Reading IR and extracting its facts. `tests/rules/facts` checks the facts one by one.

mod loading;
pub mod tangle;

use std::collections::BTreeSet;

use crate::support::{Run, Scratch, llvm_tool, loopdl, rows};

#[test]
fn each_fact_says_what_the_schema_promises() {
    loopdl().args(["test", "tests/rules/facts"]).succeed();
}

#[test]
fn loops_and_depths_are_llvms() {
    let scratch = Scratch::new();
    let input = scratch.write("tangle.ll", tangle::module(1, 300));
    let printed =
        llvm_tool("opt").args(["-passes=print<loops>", "-disable-output"]).arg(&input).run();
    let mut in_loop = BTreeSet::new();
    let mut depths = std::collections::BTreeMap::new();
    let mut function = "";
    for line in printed.stderr.lines() {
        if let Some(name) = line.strip_prefix("Loop info for function '") {
            function = name.trim_end_matches("':");
        } else if let Some((depth, blocks)) = line.split_once(" containing: ") {
            let blocks: Vec<&str> =
                blocks.split(',').map(|block| block.split('<').next().unwrap()).collect();
            for &block in &blocks {
                in_loop.insert([function, block, blocks[0]].map(String::from).to_vec());
                // Inner loops are printed later.
                depths.insert((function, block), depth.rsplit(' ').next().unwrap());
            }
        }
    }
    assert!(depths.values().any(|&depth| depth == "3"), "{}", printed.stderr);
    assert_eq!(rows(&input, "in_loop"), in_loop);
    for row in rows(&input, "depth") {
        assert_eq!(row[2], *depths.get(&(&row[0], &row[1])).unwrap_or(&"0"), "{row:?}");
    }
}

const ODD_NAMES: &str = r#"
%0 = type { i32 }
@0 = global i32 0
@"tab\09here" = global i32 0
declare i32 @personality(...)
define i32 @"a:%b"(i32, %0 %"1") personality ptr @personality !dbg !3 {
  %2 = load i32, ptr @0, !dbg !4, !noundef !{}
    #dbg_value(i32 %2, !5, !DIExpression(), !4)
  %"line\0Aend\\\22\FF" = load i32, ptr @"tab\09here"
  switch i32 %2, label %"b#0" [ i32 1, label %b ]
b:
  store %0 zeroinitializer, ptr @0
  %3 = invoke i32 @"a:%b"(i32 0, %0 %"1") to label %"b#0" unwind label %4, !dbg !4
"b#0":
  call void asm "nop; x, !y", ""()
  ret i32 0
4:
  %$x = landingpad i32 cleanup
  ret i32 %$x
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "new\0Aline.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, unit: !0, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 7, column: 3, scope: !3)
!5 = !DILocalVariable(name: "v", scope: !3)
"#;

/// The lines of one relation's dump.
fn dumped(relation: &str) -> Vec<String> {
    let scratch = Scratch::new();
    let input = scratch.write("odd.ll", ODD_NAMES);
    loopdl()
        .arg("facts")
        .arg(input)
        .args(["--relations", relation, "--out"])
        .arg(scratch.path("out"))
        .succeed();
    let mut files =
        std::fs::read_dir(scratch.path("out")).unwrap().map(|entry| entry.unwrap().path());
    let module = files.find(|path| path.is_dir()).unwrap();
    let text = std::fs::read_to_string(module.join(format!("{relation}.facts"))).unwrap();
    text.lines().map(|line| line.replace("@\"a:%b\":", "").replace('\t', " | ")).collect()
}

#[test]
fn instructions_are_named_and_printed_as_llvm_does() {
    let expected = [
        r"%2 | %2 = load i32, ptr @0, align 4",
        r#"%"line\0Aend\\\22\FF" | %"line\0Aend\\\22\FF" = load i32, ptr @"tab\09here", align 4"#,
        r#"%1#2 | switch i32 %2, label %"b#0" [ i32 1, label %b ]"#,
        r"%b#0 | store %0 zeroinitializer, ptr @0, align 4",
        r#"%3 | %3 = invoke i32 @"a:%b"(i32 0, %0 %"1") to label %"b#0" unwind label %4"#,
        r##"%"b#0"#0 | call void asm "nop; x, !y", ""()"##,
        r##"%"b#0"#1 | ret i32 0"##,
        r#"%"$x" | %"$x" = landingpad i32 cleanup"#,
        r#"%4#1 | ret i32 %"$x""#,
    ];
    assert_eq!(dumped("instruction_text"), expected);
}

#[test]
fn no_name_holds_a_control_character_or_an_address() {
    assert_eq!(dumped("location")[0], r"%2 | /src/new\0Aline.c | 7 | 3");
    assert_eq!(dumped("load")[1], r#"%"line\0Aend\\\22\FF" | @"tab\09here""#);
    assert_eq!(dumped("store"), [r#"%b#0 | @0 | %"type 0" zeroinitializer"#]);
}
