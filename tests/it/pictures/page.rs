//! What a reader sees and does on the page.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::browser::{Browser, ask};
use super::{KERNELS, dot, picture};
use crate::generate::Program;
use crate::support::{Run, Scratch, loopdl, results};

#[test]
fn summary_agrees_with_the_tables() {
    let relations = "loop,backedge_count,no_count_reason,phi_kind";
    let scratch = Scratch::new();
    let input = scratch.write("nests.ll", Program::generate(5, 60).text());
    let tables = results(loopdl().arg("analyze").arg(&input).args(["--relations", relations]));
    let question = r##"return [texts("#totals")[0], Object.fromEntries(
        all(".bar").map((bar) => [bar.dataset.tag, +bar.lastChild.textContent]))]"##;
    let (totals, bars): (String, BTreeMap<String, usize>) = ask(&picture("html", &input), question);
    let sum =
        |prefix| bars.iter().filter(|it| it.0.starts_with(prefix)).map(|it| it.1).sum::<usize>();
    let loops = tables["loop"].len();
    assert!(totals.starts_with(&format!("{loops} loops in ")), "{totals}");
    assert_eq!([sum("depth:"), sum("count:")], [loops; 2]);
    assert_eq!(bars["count:exact"], tables["backedge_count"].len());
    for (prefix, relation) in [("why:", "no_count_reason"), ("phi:", "phi_kind")] {
        assert_eq!(sum(prefix), tables[relation].len());
        for word in tables[relation].iter().map(|row| row.last()) {
            let rows = tables[relation].iter().filter(|row| row.last() == word).count();
            assert_eq!(bars[&format!("{prefix}{}", word.unwrap())], rows);
        }
    }
}

#[test]
fn the_filter_narrows_the_list() {
    let question = r##"
        const found = ["MATMUL", "depth:3", "matmul -depth:1", "kernels.c:33", "-why:"].map(filter);
        const nothing = [filter("no_such_name"), texts("#matches, #sheet")];
        filter("");
        const [bar] = all('[data-tag="access:compress_store"]');
        click(bar);
        const pressed = [all("#filter")[0].value, texts("#list .name, .heading h2 strong")];
        click(bar);
        return [found, nothing, pressed, texts("#matches")];"##;
    let expected = json!([
        [
            ["%for.cond", "%for.cond1", "%for.cond4"],
            ["%for.cond4"],
            ["%for.cond1", "%for.cond4"],
            ["%while.cond"],
            ["%for.cond", "%for.cond1", "%for.cond", "%for.cond1", "%for.cond4"],
        ],
        [[], ["0 of 7 loops", "No loop matches."]],
        ["access:compress_store", ["%for.cond1", "loop %for.cond1"],],
        ["7 loops"],
    ]);
    assert_eq!(ask::<Value>(&picture("html", KERNELS), question), expected);
}

#[test]
fn results_stand_beside_the_ir_and_the_source() {
    let question = r##"
        click(all(".graph .node").find((node) => node.textContent.startsWith("%if.then")), "mouseover");
        return [
            texts("#list h4, .heading strong"),
            notesBeside("ir", "%j.0 = phi")[0],
            notesBeside("ir", "store float"),
            notesBeside("source", "for (int j")[0],
            notesBeside("source", "    out[kept++] = x;").includes("%inckept: steps %kept.1 by 1"),
            texts(".listed.lit .label"),
            performance.getEntriesByType("resource").length,
        ];"##;
    let page = picture("html", KERNELS);
    let expected = json!([
        ["compress_rows", "loop %for.cond1"],
        "recurrence {0,+,1}<%for.cond1> nsw nuw",
        ["parallel: may_alias", "compress-store at %kept.1"],
        "backedges: (0 smax %columns)",
        true,
        ["if.then:"],
        0,
    ]);
    let address = "#function=compress_rows&loop=%25for.cond1&filter=rows";
    assert_eq!(Browser::new(1600).open(&page, address).ask::<Value>(question), expected);
    assert!(!page.contains("://"), "the page names an address");
}

#[test]
fn a_dump_draws_what_it_holds() {
    let scratch = Scratch::new();
    let dump = |name: &str, options: &[&str]| {
        loopdl().args(["facts", KERNELS, "--out"]).arg(scratch.path(name)).args(options).succeed();
        scratch.path(name)
    };
    let edges = |text: String| dot::parse(&text).into_iter().map(|it| it.edges).collect::<Vec<_>>();
    let plain = dump("plain", &["--skip", "location"]);
    assert_eq!(edges(picture("dot", &plain)), edges(picture("dot", KERNELS)));

    let question =
        r#"return [texts(".notice"), notesBeside("ir", "%i.0 = phi")[0], all(".source").length]"#;
    let expected = json!([
        ["This dump has no instruction_text, so the listing shows only opcodes."],
        "recurrence {0,+,1}<%for.cond> nsw nuw",
        0,
    ]);
    assert_eq!(ask::<Value>(&picture("html", &plain), question), expected);

    let edgeless = dump("edgeless", &["--skip", "edge"]);
    let ran = loopdl().args(["analyze", "--format", "html"]).arg(edgeless).run();
    assert_eq!(ran.status, Some(1));
    assert!(ran.stderr.contains("there is no edge.facts"), "{}", ran.stderr);
}

#[test]
fn a_failed_input_is_owned_up_to() {
    let scratch = Scratch::new();
    scratch.write("in/bad.ll", "define nonsense");
    scratch.write("in/straight.ll", "define void @f() {\n  ret void\n}\n");
    let run = |format| loopdl().args(["analyze", "--format", format]).arg(scratch.path("in")).run();
    let (page, graphs) = (run("html"), run("dot"));
    assert_eq!([page.status, graphs.status], [Some(1); 2]);
    assert!(dot::parse(&graphs.stdout).is_empty());
    assert_eq!(
        ask::<Vec<String>>(&page.stdout, r##"return texts("#totals, #omissions, #sheet")"##),
        [
            "0 loops in 1 module",
            "This page leaves out 1 input that could not be analysed.",
            "There are no loops.",
        ]
    );
}

#[test]
fn jobs_change_no_byte() {
    for format in ["html", "dot"] {
        let with = |jobs| {
            loopdl()
                .args(["analyze", "tests/cases", KERNELS, "--format", format, "-j", jobs])
                .succeed()
        };
        assert!(with("1") == with("3"), "{format}");
    }
}

#[test]
fn relations_go_to_tables_and_not_into_a_picture() {
    let command = || {
        let mut command = loopdl();
        command.args(["analyze", KERNELS, "--format", "dot", "--relations", "loop"]);
        command
    };
    let ran = command().run();
    assert_eq!((ran.status, &*ran.stdout), (Some(2), ""));
    assert_eq!(results(&mut command())["loop"].len(), 7);
}
