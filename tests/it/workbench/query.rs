use super::{KERNELS, answers, loopdl_in, workshop};
use crate::support::Run;

#[test]
fn a_table_has_a_column_for_each_variable() {
    let table =
        loopdl_in(&workshop(), &["query", "addrec(Phi, _Loop, Start, _, _).", "k.ll"]).succeed();
    assert_eq!(
        table,
        "function  Phi       Start\nstride    %i        0\ntotal     %\"odd i\"  1\n"
    );
}

#[test]
fn spellings_need_no_quotes() {
    let cases = [
        ("incoming(%i, _, Value, %entry)", "0"),
        ("incoming(%\"odd i\", Slot, 1, _)", "0"),
        ("store(Store, @table, _)", "stride %loop#2"),
        ("operand(%loop#2, 0, Value)", "stride %twice"),
        ("icmp(Test, _, _, null)", "total %none"),
        ("addrec(Phi, _, _, _, {0,+,4}<%loop>)", "stride %i"),
        ("backedge_count(Loop, (-1 + %n))", "total %loop"),
        ("phi(Phi, @total:%loop), Phi != %sum", "total %\"odd i\""),
        ("(phi(%sum, Block) ; phi(%absent, Block))", "total %loop"),
        ("integer(Constant, 4)", "4"),
        ("entry(Block, \"total\")", "total %entry"),
        ("instruction(Inst, %entry, At), (At + 1) % 2 = 1, icmp(Inst, _, _, _)", "total %none 0"),
    ];
    let scratch = workshop();
    for (query, row) in cases {
        assert_eq!(answers(&mut loopdl_in(&scratch, &["query", query, "k.ll"])), [row], "{query}");
    }
}

#[test]
fn a_batch_names_modules_and_survives_a_bad_one() {
    let scratch = workshop();
    scratch.write("other.ll", KERNELS);
    scratch.write("bad.ll", "define");
    let rows =
        answers(&mut loopdl_in(&scratch, &["query", "phi(%sum, Block)", "k.ll", "other.ll"]));
    assert_eq!(rows, ["k.ll total %loop", "other.ll total %loop"]);
    let ran = loopdl_in(&scratch, &["query", "phi(Phi, _)", ".", "--count"]).run();
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), "6\n"), "{}", ran.stderr);
}

#[test]
fn rows_show_their_source_line() {
    let scratch = workshop();
    scratch.write("k.c", "void f(int *p, int n) {\n  while (n--)\n    *p++ = 0;\n}\n");
    let rows = answers(&mut loopdl_in(&scratch, &["query", "store(Store, _, 0)", "k.c"]));
    assert!(rows.len() == 1 && rows[0].ends_with("k.c:3"), "{rows:?}");
}

#[test]
fn a_faulty_query_is_shown_with_its_column() {
    let ran = loopdl_in(&workshop(), &["query", "loop(L), !latch(B, L)", "k.ll"]).run();
    assert_eq!(ran.status, Some(2));
    assert!(
        ran.stderr.contains("`B` is unbound") && ran.stderr.contains("query:1:17"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_word_without_quotes_is_pointed_out() {
    let warnings = |query| loopdl_in(&workshop(), &["query", query, "k.ll"]).run().stderr;
    assert!(warnings("flag(Inst, nsw)").contains("`nsw` is a variable here"));
    assert_eq!(warnings("flag(inst, flag)"), "1 answer\n");
}
