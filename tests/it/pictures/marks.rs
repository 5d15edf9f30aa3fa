//! Culprits are marked in every panel, and the panels light each other.

use serde_json::{Value, json};

use super::browser::ask;
use super::picture;
use crate::support::{Run, Scratch, loopdl};

const NEST: &str = "void shift(int a[][64]) {
    for (int i = 1; i < 64; i++)
        for (int j = 0; j < 63; j++) {
            int above = a[i - 1][j + 1];
            if (above > 0)
                a[i][j] = above;
        }
}
";

#[test]
fn a_culprit_is_marked_in_the_graph_the_source_and_the_ir_also_from_a_dump() {
    let scratch = Scratch::new();
    let source = scratch.write("nest.c", NEST);
    loopdl().arg("facts").arg(&source).arg("--out").arg(scratch.path("dump")).succeed();
    let question = r#"click(holding(".finding", "the swap would reverse"), "mouseover");
        return [marked("culprit"), marked(), notesBeside("source", "a[i][j] =").slice(0, 2)]"#;
    let pair = json!([["%for.body3", "%if.then"], ["4", "6"], ["%0", "%if.then#4"]]);
    for input in [source, scratch.path("dump")] {
        let notes = ["parallel: dependence", "interchange: dependence"];
        assert_eq!(ask::<Value>(&picture("html", input), question), json!([pair, pair, notes]));
    }
}

#[test]
fn a_block_a_line_and_a_result_light_each_other() {
    let question = r#"
        const lit = (element) => (click(element, "mouseover"), marked());
        const [block, line] = [lit(holding(".node", "%if.then")), lit(holding(".source .row", "if (above"))];
        return [block.slice(0, 2), line, lit(holding(".finding", "recurrence")), texts(".node .caption")]"#;
    let expected = json!([
        [["%if.then"], ["6"]],
        [["%for.body3"], ["5"], ["%cmp6", "%for.body3#8"]],
        [["%for.cond"], ["2"], ["%i.0"]],
        ["line 2", "1 inst", "line 3", "1 inst", "line 2", "line 4", "line 6", "1 inst", "line 3"],
    ]);
    let scratch = Scratch::new();
    assert_eq!(ask::<Value>(&picture("html", scratch.write("nest.c", NEST)), question), expected);
}

#[test]
fn a_culprit_in_a_folded_loop_is_marked_and_listed() {
    let heads: String =
        (0..9).map(|at| format!("head{at}:\n br label %head{}\n", at + 1)).collect();
    let latch = |at| format!("latch{}:\n br i1 %c, label %head{at}, label %latch{at}\n", at + 1);
    let text = format!(
        "define void @f(i1 %c, ptr %p) {{\n br label %head0\n{heads}head9:\n store volatile i8 0, ptr %p
        br label %latch9\n{}latch0:\n ret void\n}}",
        (0..9).map(latch).collect::<String>()
    );
    let question = r#"return [texts(".node.folded.culprit text")[0], holding(".ir .culprit", "volatile").dataset.name]"#;
    let scratch = Scratch::new();
    let page = picture("html", scratch.write("deep.ll", text));
    assert_eq!(ask::<Value>(&page, question), json!(["%head6", "%head9#0"]));
}

#[test]
fn a_line_of_another_file_is_named_with_its_file() {
    let scratch = Scratch::new();
    scratch.write("body.inc", "if (a[i] > 0)\n  a[i] = 0;\n");
    let source =
        "void f(int *a, int n) {\nfor (int i = 0; i < n; i++) {\n#include \"body.inc\"\n}\n}\n";
    let question = r#"return [texts(".node .caption").slice(0, 3), [...new Set(texts(".ir .gutter"))].sort()]"#;
    let page = picture("html", scratch.write("k.c", source));
    let expected =
        json!([["line 2", "body.inc:1", "body.inc:2"], ["", "2", "4", "body.inc:1", "body.inc:2"]]);
    assert_eq!(ask::<Value>(&page, question), expected);
}
