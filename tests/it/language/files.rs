//! Rule files as people save and split them.

use super::check;
use crate::support::{Run, Scratch, loopdl};

#[test]
fn every_encoding_reads_the_same() {
    let text = "// Größe\n.decl mine(x: symbol)\n.output mine\nmine(\"é\") :- lop(_).\n";
    let expected = check(text).stderr;
    assert!(expected.contains("mine.dl:4:14"), "{expected}");
    let windows = format!("\u{FEFF}{}\r\n\r\n", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    for saved in [windows.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(check(saved).stderr, expected);
    }
    let unmarked = check(&utf16(u16::to_le_bytes)[2..]);
    assert!(unmarked.stderr.contains("UTF-16 without a byte-order mark"), "{}", unmarked.stderr);
    let latin1 = check(b"\n.decl mine(x: symbol) mine(\"\xE9\").");
    assert!(latin1.stderr.contains("mine.dl: line 2 is not UTF-8"), "{}", latin1.stderr);
}

#[test]
fn each_included_file_is_read_once_from_beside_its_includer() {
    let scratch = Scratch::new();
    scratch.write("parts/one.dl", "#pragma once\n#include \"two.dl\"\n.decl n(x: number) n(1).");
    scratch.write("parts/two.dl", ".once\n.include \"../main.dl\"\n.include \"one.dl\"\nn(2).");
    let main =
        scratch.write("main.dl", "#include \"parts/one.dl\"\n// #include \"no.dl\"\n.printsize n");
    assert_eq!(loopdl().arg("run").arg(main).succeed(), "n\t2\n");
}

#[test]
fn a_rules_folder_must_hold_rules_and_hidden_files_are_not_rules() {
    let scratch = Scratch::new();
    scratch.write("rules/.#lock.dl", "not Datalog");
    let check_folder = || loopdl().args(["check", "--rules"]).arg(scratch.path("rules")).run();
    assert!(check_folder().stderr.contains("not a folder of .dl files"));
    scratch.write("rules/deep/only.dl", "/// Public.\n.decl only(x: number)");
    assert_eq!(check_folder().stderr, "0 errors, 0 warnings\n");
}
