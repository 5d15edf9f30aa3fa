//! Debug records of values that move or are replaced.

use super::{edited, qualified};
use crate::rewrites::block;
use crate::support::Scratch;

fn records_after_moving(target: &str, in_between: &str) -> [Vec<String>; 3] {
    records_after(&format!("edit_move(%x, $Top(%{target}))."), in_between)
}

/// The values that the records of each block name.
fn records_after(rule: &str, in_between: &str) -> [Vec<String>; 3] {
    let module = format!(
        r#"define i32 @f(i32 %n) !dbg !3 {{
        entry:
          br label %home
        home:
          %x = add i32 %n, 1, !dbg !5
            #dbg_value(i32 %x, !4, !DIExpression(), !5)
          call i32 @f(i32 0), !dbg !5
          {in_between}
          br label %last
        last:
          %later = add i32 1, %n
          ret i32 %x
        }}
        !llvm.dbg.cu = !{{!0}}
        !llvm.module.flags = !{{!2}}
        !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
        !1 = !DIFile(filename: "f.c", directory: "")
        !2 = !{{i32 2, !"Debug Info Version", i32 3}}
        !3 = distinct !DISubprogram(name: "f", file: !1, unit: !0, type: !DISubroutineType(types: !{{}}), spFlags: DISPFlagDefinition)
        !4 = !DILocalVariable(name: "v", scope: !3)
        !5 = !DILocation(line: 5, scope: !3)"#
    );
    let scratch = Scratch::new();
    let text = edited(&qualified(rule), &scratch.write("input.ll", module));
    ["entry", "home", "last"].map(|label| {
        let records = block(&text, "f", label)
            .into_iter()
            .filter_map(|it| it.strip_prefix("#dbg_value(i32 "));
        records.map(|record| record.split(',').next().unwrap().to_owned()).collect()
    })
}

#[test]
fn a_hoisted_value_keeps_its_record_where_it_was() {
    assert_eq!(records_after_moving("entry", ""), [&[][..], &["%x"], &[]]);
}

#[test]
fn a_sunk_value_takes_its_record_along_unless_the_variable_has_changed() {
    assert_eq!(records_after_moving("last", ""), [&[][..], &["poison"], &["%x"]]);
    let assignment = "#dbg_value(i32 7, !4, !DIExpression(), !5)";
    assert_eq!(records_after_moving("last", assignment), [&[][..], &["poison", "7"], &[]]);
}

#[test]
fn a_record_waits_for_a_replacement_that_comes_later() {
    assert_eq!(records_after("edit_replace(%x, %later).", ""), [&[][..], &["poison"], &["%later"]]);
    assert_eq!(records_after("edit_replace(%x, %n).", ""), [&[][..], &["%n"], &[]]);
}
