//! What is too large to draw is left out, and the picture says so.

use serde_json::{Value, json};

use super::browser::ask;
use super::{dot, picture};
use crate::support::Scratch;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| line(at) + "\n").collect()
}

#[test]
fn a_wide_loop_keeps_its_header_and_latch() {
    let cases = lines(300, |at| format!("i32 {at}, label %case{at}"));
    let blocks = lines(300, |at| {
        format!("case{at}:\n br i1 %c, label %latch, label %exit{at}\nexit{at}:\n ret void")
    });
    let calls = lines(1149, |_| "call void @f(i32 0, i1 0)".into());
    let text = format!(
        "define void @f(i32 %x, i1 %c) {{\nentry:\n br label %head
        head:\n switch i32 %x, label %latch [{cases}]\n{blocks}latch:\n{calls} br label %head\n}}"
    );
    let scratch = Scratch::new();
    let input = scratch.write("wide.ll", text);
    let omissions =
        ["One node stands for 182 more blocks.", "One node stands for 284 more exit blocks."];
    let question = r#"return [texts(".notice"), drawnEdges().filter((edge) => edge[2]),
        all(".graph .node").length, (click(all(".ir .unfold").at(-1)), texts(".ir .faint").at(-1).trim()), flaws()]"#;
    let backedge = ("%latch", "%head", true, false);
    assert_eq!(
        ask::<Value>(&picture("html", &input), question),
        json!([[omissions.join(" ")], [backedge], 1 + 121 + 17, "150 instructions left out", []])
    );
    assert_eq!(dot::parse(&picture("dot", &input))[0].captions[2..4], omissions);
}

#[test]
fn a_dense_loop_keeps_its_backedges() {
    let blocks = lines(40, |from| {
        let cases = lines(40 - from, |step| format!("i32 {step}, label %b{}", from + step + 1));
        format!("b{from}:\n switch i32 %x, label %b40 [{cases}]")
    });
    let text = format!("define void @f(i32 %x) {{\n br label %b0\n{blocks}b40:\n br label %b0\n}}");
    let scratch = Scratch::new();
    let question =
        r#"return [texts(".notice"), all(".graph .edge").length, all(".graph .back").length]"#;
    let answer: Value = ask(&picture("html", scratch.write("dense.ll", text)), question);
    assert_eq!(answer, json!([["The graph leaves out 322 edges."], 500, 1]));
}

#[test]
fn a_deep_nest_is_drawn_a_few_levels_at_a_time() {
    let heads = lines(20, |at| format!("head{at}:\n br label %head{}", at + 1));
    let latches =
        lines(20, |at| format!("latch{}:\n br i1 %c, label %head{at}, label %latch{at}", at + 1));
    let text = format!(
        "define void @f(i1 %c) {{\n br label %head0\n{heads}head20:\n br label %latch20
        {latches}latch0:\n ret void\n}}"
    );
    let scratch = Scratch::new();
    let input = scratch.write("deep.ll", text);
    let question = r#"const before = [texts(".notice, .folded text"), all(".region").length, flaws()];
        click(all(".folded")[0]);
        return [before, texts(".heading strong")]"#;
    let folded = ["One node each stands for 1 inner loop.", "%head6", "loop of 29 blocks"];
    let answer: Value = ask(&picture("html", &input), question);
    assert_eq!(answer, json!([[folded, 6, []], ["loop %head6"]]));

    let pictures = dot::parse(&picture("dot", &input));
    let backedges = pictures.iter().flat_map(|it| &it.edges).filter(|edge| edge.2);
    assert_eq!((pictures.len(), backedges.count()), (4, 20));
}

#[test]
fn a_full_page_still_counts_every_loop() {
    // Long names fill the list with few loops.
    let long = "x".repeat(990);
    let functions = lines(1500, |at| {
        format!("define void @f{at}{long}() {{\n br label %{long}\n{long}:\n br label %{long}\n}}")
    });
    let scratch = Scratch::new();
    for name in ["in/a.ll", "in/b.ll", "in/c.ll"] {
        scratch.write(name, &functions);
    }
    let question = r##"const listed = texts("#matches")[0].split(" ")[0];
        const rows = all("#list a").length;
        click(all(".more")[0]);
        return [listed, rows, all("#list a").length, texts("#omissions, [data-tag='depth:1']")]"##;
    let (listed, rows, more_rows, texts): (String, usize, usize, [String; 2]) =
        ask(&picture("html", scratch.path("in")), question);
    assert!((3000..4500).contains(&listed.replace(',', "").parse::<usize>().unwrap()), "{listed}");
    assert!(
        texts[0].contains(&format!("lists the first {listed} of the 4,500 loops")),
        "{texts:?}"
    );
    assert_eq!((rows, more_rows, &*texts[1]), (200, 400, "depth 14,500"));
}
