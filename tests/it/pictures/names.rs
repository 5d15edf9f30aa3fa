//! Names stay text, whatever they hold, and mangled ones are made readable.

use serde_json::{Value, json};

use super::browser::ask;
use super::{dot, picture};
use crate::support::Scratch;

/// As LLVM prints them between quotes.
const NAMES: [&str; 7] = [
    "</script><img src=x>",
    "<!--<script>",
    r"\22];a->b[x=\22",
    r"&lt;\\N\\",
    r"{{}}${x}`'\0A\1B",
    "__proto__ x",
    r"\E2\80\AE\FF",
];

fn function(name: &str, header: &str) -> String {
    format!(
        r#"define void @"{name}"(i32 %"n{header}") {{
entry:
  br label %"{header}"
"{header}":
  %"i{header}" = phi i32 [ 0, %entry ], [ %next, %"{header}" ]
  %next = add i32 %"i{header}", 1
  %again = icmp ne i32 %next, %"n{header}"
  br i1 %again, label %"{header}", label %done
done:
  ret void
}}
"#
    )
}

#[test]
fn hostile_names_stay_text() {
    let scratch = Scratch::new();
    let input =
        scratch.write("<img src=\"y\">&amp;\\.ll", NAMES.map(|it| function(it, it)).concat());
    let question = r##"return [all("script").length, ofEachLoop(() => [
        texts(".heading h2 > *, .node.header text:not(.caption), .findings .whole, .label"),
        all("img").length,
        (click(all(".ir .value")[0], "mouseover"), all(".ir .value.lit").length),
        flaws(),
    ]), texts("#totals")]"##;
    let seen = NAMES.map(|name| {
        let [function, header] = [format!("\"{name}\""), format!("%\"{name}\"")];
        let (count, label) = (format!("(-1 + %\"n{name}\")"), format!("{function}:"));
        let parallel = "no iteration writes what another touches";
        json!([[function, format!("loop {header}"), count, parallel, header, label], 0, 2, []])
    });
    let mut answer: Value = ask(&picture("html", &input), question);
    for texts in answer[1].as_array_mut().unwrap() {
        let backedges = texts[0][2].as_str().unwrap();
        texts[0][2] = backedges.split(", at most").next().into();
    }
    let totals = format!("7 loops in 7 functions of {}", input.display());
    assert_eq!(answer, json!([4, seen, [totals]]));

    let pictures = dot::parse(&picture("dot", &input));
    assert_eq!(pictures.len(), NAMES.len());
    for (picture, name) in pictures.iter().zip(NAMES) {
        let header = format!("%\"{name}\"");
        assert_eq!(picture.captions[..2], [format!("\"{name}\""), input.display().to_string()]);
        assert_eq!(picture.edges[1], (header.clone(), header, true, false));
        assert_eq!(picture.edges.len(), 3);
    }
}

#[test]
fn hostile_source_stays_text() {
    let scratch = Scratch::new();
    let line = "while (*p) p++; // </script><img src=x> &amp; \u{202E}";
    let input = scratch.write("<i>.c", format!("void f(char *p) {{\n{line}\n}}\n"));
    let question = r#"return [texts(".source .text > :first-child").at(-1), all("img, i").length]"#;
    let shown = line.replace('\u{202E}', r"\E2\80\AE");
    assert_eq!(ask::<(String, usize)>(&picture("html", input), question), (shown, 0));
}

#[test]
fn mangled_names_are_readable_and_found_either_way() {
    let scratch = Scratch::new();
    let mangled = ["_ZN4math3sumIiEEvT_", "_RNvMNtCs1_5alloc6stringNtB2_6String10from_utf16"];
    let readable = ["void math::sum<int>(int)", "<alloc::string::String>::from_utf16"];
    let input = scratch.write("mangled.ll", mangled.map(|name| function(name, "loop")).concat());
    let question = r##"return ["", "math::sum", "String::from_utf16", "10from_utf"].map((text) => (filter(text), texts("#list h4")))"##;
    let listed: Value = ask(&picture("html", &input), question);
    assert_eq!(listed, json!([readable, [readable[0]], [readable[1]], [readable[1]]]));
    let pictures = dot::parse(&picture("dot", &input));
    assert!(pictures.iter().map(|it| &it.captions[0]).eq(readable));
}
