//! Bookmarks, the history, the keyboard and a narrow window.

use serde_json::{Value, json};

use super::browser::Browser;
use super::{KERNELS, picture};
use crate::support::Scratch;

const OTHER: &str = "void other(int *p) { while (*p) p++; }\n";
const ZERO: &str = "  for (int i = 0; i < n; i++)\n    a[i] = 0;\n";
const DOUBLE: &str = "  for (int i = 0; i < n; i++)\n    a[i] *= 2;\n";

fn function(loops: &[&str]) -> String {
    format!("void f(int *a, int n) {{\n{}}}\n", loops.concat())
}

#[test]
fn a_bookmark_finds_its_loop_or_says_that_it_is_gone() {
    let scratch = Scratch::new();
    let page = |source: String| picture("html", scratch.write("k.c", source));
    let mut browser = Browser::new(1600);
    browser.open(&page(function(&[ZERO, DOUBLE])), "");
    let bookmark: String = browser.ask(r##"click(all("#list a")[1]); return location.hash"##);
    assert!(bookmark.starts_with("#function=f&loop=%25for.cond2&"), "{bookmark}");
    let mut opened = |source: String, bookmark: &str| -> (Vec<String>, String) {
        let question = r#"return [texts(".source .text > :first-child").slice(1), texts("[role=alert]").join()]"#;
        let (lines, warning): (Vec<String>, _) =
            browser.open(&page(source), bookmark).ask(question);
        (lines.iter().map(|line| line.trim().into()).collect(), warning)
    };
    let found = (vec!["a[i] *= 2;".into()], String::new());
    assert_eq!(opened(OTHER.to_owned() + &function(&[ZERO, DOUBLE]), &bookmark), found);
    assert_eq!(opened(function(&[ZERO, ZERO, DOUBLE]), &bookmark), found);
    assert_eq!(opened(function(&[DOUBLE]), &bookmark), found);
    let (lines, warning) = opened(function(&[ZERO, ZERO]), &bookmark);
    assert!(lines == ["a[i] = 0;"] && warning.contains("has changed or is gone"), "{warning}");
    for source in [function(&[ZERO]), OTHER.into()] {
        let gone = "The bookmarked loop %for.cond2 of f is gone from this page.";
        assert_eq!(opened(source, &bookmark), (vec![], gone.into()));
    }
    assert!(opened(function(&[ZERO, DOUBLE]), "#loop=1").1.contains("only a place in the list"));
}

#[test]
fn a_bookmark_tells_modules_apart() {
    let scratch = Scratch::new();
    let spin = "define void @f() {\n br label %spin\nspin:\n br label %spin\n}";
    let mut browser = Browser::new(1600);
    let [_, second, _] = ["in/b.ll", "in/c.ll", "in/d.ll"].map(|name| scratch.write(name, spin));
    browser.open(&picture("html", scratch.path("in")), "");
    let bookmark: String = browser.ask(r##"click(all("#list a")[1]); return location.hash"##);
    let mut opened = || -> String {
        let page = picture("html", scratch.path("in"));
        browser.open(&page, &bookmark).ask(r#"return texts(".heading p, [role=alert]").join()"#)
    };
    scratch.write("in/a.ll", spin);
    assert!(opened().ends_with("in/c.ll"));
    std::fs::remove_file(second).unwrap();
    assert!(opened().ends_with("in/c.ll is gone from this page."));
}

#[test]
fn back_returns_to_each_view() {
    let mut browser = Browser::new(1600);
    browser.open(&picture("html", KERNELS), "").ask::<()>(
        r##"click(all("#list a")[2]); click(all("#list a")[5]); click(all('[data-tag="depth:3"]')[0]);
        all("#filter")[0].select();"##,
    );
    browser.press("r o w s Enter j");
    let views: Vec<String> = browser.ask(
        "const views = [shown()]; while (views.length < 6) views.push(await back()); return views",
    );
    let expected = [
        "compress_rows loop %for.cond1 rows",
        "compress_rows loop %for.cond rows",
        "matmul loop %for.cond4 depth:3",
        "interpret loop %for.cond",
        "matmul loop %for.cond",
        "compress_rows loop %for.cond",
    ];
    assert_eq!(views, expected);
}

#[test]
fn a_filtered_list_shows_only_true_nesting_and_can_be_stepped_through() {
    let scratch = Scratch::new();
    let source = "void f(int a[][9], int n) {
        for (int i = 0; i < 777; i++) a[i][0] = 0;
        for (int i = 0; i < n; i++)
            for (int j = 0; j < 777; j++)
                for (int k = 0; k < n; k++)
                    for (int l = 0; l < 777; l++) a[i][j] += k * l;
    }";
    let mut browser = Browser::new(1600);
    browser.open(&picture("html", scratch.write("k.c", source)), "#filter=777");
    let levels = r##"return all("#list a").map((row) => row.style.getPropertyValue("--level") + row.children[2].textContent)"##;
    assert_eq!(browser.ask::<Vec<String>>(levels), ["0777", "0depth 2", "1depth 4"]);
    let line = r##"return texts("#list [aria-current=true] small")[0] ?? "hidden""##;
    let open_parent = r##"click(all("#list a")[2]); click(all(".heading a").at(-1))"##;
    for (key, expected) in [("j", ":6"), ("k", ":4")] {
        browser.ask::<()>(open_parent);
        assert_eq!(browser.ask::<String>(line), "hidden");
        assert_eq!(browser.press(key).ask::<String>(line), expected);
    }
}

#[test]
fn the_keyboard_does_all_that_the_mouse_does() {
    let mut browser = Browser::new(1600);
    browser.open(&picture("html", KERNELS), "");
    let focus = r#"const it = document.activeElement; return it.closest("[aria-label]:not(svg)").ariaLabel"#;
    browser.press("/");
    let stops = [(); 6].map(|()| browser.press("Tab").ask::<String>(focus));
    assert_eq!(stops, ["Loops", "Results", "Control flow", "Control flow", "Source", "IR"]);

    browser.press("/ m a t ArrowDown ArrowDown Enter");
    assert_eq!(browser.ask::<String>("return shown()"), "matmul loop %for.cond1 mat");
    assert_eq!(browser.press("/ Enter").ask::<String>(focus), "Results");

    let node = r#"return [texts(":focus text")[0], texts(".source .lit > .gutter")]"#;
    browser.press("g ArrowDown ArrowDown ArrowDown");
    assert_eq!(browser.ask::<Value>(node), json!(["%for.cond1", ["18"]]));
    assert_eq!(
        browser.press("Enter").ask::<Value>(r#"return texts(".ir :focus")"#),
        json!(["for.cond1:"])
    );
    browser.press("ArrowDown ArrowDown Enter");
    assert_eq!(browser.ask::<Value>(r#"return texts(".source :focus > .gutter")"#), json!(["18"]));

    let is_open = r##"return all("#help")[0].open"##;
    assert!(browser.press("?").ask::<bool>(is_open));
    assert!(!browser.press("Escape").ask::<bool>(is_open));
}

#[test]
fn a_narrow_window_shows_the_loop_that_is_opened_with_room_for_its_source() {
    let question = r##"
        click(all("#list a")[1]);
        const [heading, code] = [all(".heading")[0], holding(".source .text > :first-child", "for (int j")];
        const [top, width] = [heading.getBoundingClientRect().top, code.getBoundingClientRect().width];
        all(".to-list")[0].click();
        const row = document.activeElement.getBoundingClientRect();
        return [0 <= top && top < 50, width > 230, document.documentElement.scrollWidth <= innerWidth,
            0 <= row.top && row.bottom <= innerHeight];"##;
    let seen: Vec<bool> = Browser::new(400).open(&picture("html", KERNELS), "").ask(question);
    assert_eq!(seen, [true; 4]);
}
