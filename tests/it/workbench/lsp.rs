//! `loopdl lsp`, as an editor meets it.

#[path = "../../../benches/support/editor.rs"]
mod editor;

use std::fs;
use std::path::{Path, PathBuf};

use editor::{Editor, uri};
use serde_json::{Value, json};

use crate::support::{Run, Scratch, loopdl};

const PROGRAM: &str = "/// A phi that steps by much.
.decl fast(phi: Value) output
fast(Phi) :- /* 🙂 */ addrec(Phi, step: Step), @is_constant(Step), helper(Phi).
private helper(Phi) :- phi_kind(Phi, _, \"recurrence\").
";

fn started() -> (Scratch, Editor, PathBuf) {
    let scratch = Scratch::new();
    let (editor, file) =
        (Editor::start(&scratch.path("cache")).unwrap(), scratch.path("my rules.dl"));
    (scratch, editor, file)
}

fn each(list: &Value, member: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|it| it[member].as_str().unwrap().into()).collect()
}

/// A location's file, and the text that it covers there.
fn covered(location: &Value) -> (PathBuf, String) {
    let path =
        PathBuf::from(location["uri"].as_str().unwrap().replace("file://", "").replace("%20", " "));
    let [line, start, end] = ["/start/line", "/start/character", "/end/character"]
        .map(|it| location["range"].pointer(it).unwrap().as_u64().unwrap() as usize);
    let text = fs::read_to_string(&path).unwrap();
    let units: Vec<u16> = text.lines().nth(line).unwrap().encode_utf16().collect();
    (path, String::from_utf16(&units[start..end]).unwrap())
}

#[test]
fn diagnostics_follow_the_text_as_it_is_typed() {
    let (_scratch, mut editor, file) = started();
    assert_eq!(editor.write(&file, PROGRAM).unwrap(), json!([]));
    let faulty = PROGRAM.replace("addrec", "adrec").replace('\n', "\r\n") + "fast(Phi) :- phi(Phi,";
    let diagnostics = editor.write(&file, &faulty).unwrap();
    let messages = [
        "unknown relation `adrec`\nhelp: did you mean `addrec`?",
        "expected a term, but the text ends",
    ];
    assert_eq!(each(&diagnostics, "message"), messages);
    let range = json!({"start": {"line": 2, "character": 22}, "end": {"line": 2, "character": 27}});
    assert_eq!(diagnostics[0]["range"], range);
    let warned = editor.write(&file, &PROGRAM.replace("recurrence", "recurence")).unwrap();
    assert_eq!(warned[0]["severity"], 2);
    assert!(editor.quit().unwrap());
}

#[test]
fn names_are_explained_and_found_though_the_file_does_not_parse() {
    let (scratch, mut editor, file) = started();
    let text = PROGRAM.to_owned() + "fast(Phi) :- helper(Phi), (";
    fs::write(&file, &text).unwrap();
    editor.write(&file, &text).unwrap();
    let mut ask = |method, marker| editor.ask(method, &file, &text, marker).unwrap();
    for (marker, part) in [
        (
            "addr",
            "addrec(phi: Value, loop: Loop, start: Expr, step: Expr, expr: Expr)\n```\nIn iteration",
        ),
        ("\nfa", "A phi that steps by much."),
        ("@is_", "@is_constant(expr: Expr): number"),
        ("phi: Val", "An instruction, argument"),
    ] {
        let hover = ask("hover", marker);
        assert!(hover["contents"]["value"].as_str().unwrap().contains(part), "{hover}");
    }
    assert_eq!(ask("hover", "(Ph"), Value::Null);
    assert_eq!(covered(&ask("definition", ", help")), (file.clone(), "helper".into()));
    for (marker, name, home) in
        [("addr", "addrec", "recurrence/results.dl"), ("@is_", "is_constant", "algebra.dl")]
    {
        let (path, found) = covered(&ask("definition", marker));
        assert!(
            path.starts_with(scratch.path("cache")) && path.ends_with(home) && found == name,
            "{path:?}"
        );
    }
    assert_eq!(each(&ask("references", ", help"), "uri"), [(); 3].map(|()| uri(&file)));
    let uses = ask("references", "addr");
    assert!(uses.as_array().unwrap().iter().all(|it| covered(it).1 == "addrec"));
    assert!(each(&uses, "uri").iter().any(|it| it.contains("/apply/")));
    assert_eq!(each(&ask("documentSymbol", ""), "name"), ["fast", "helper"]);
}

#[test]
fn relations_columns_and_words_are_completed() {
    let (_scratch, mut editor, file) = started();
    for (typed, offered, not_offered) in [
        ("fast(Phi) :- add", &["addrec", "helper"][..], "local_count"),
        ("fast(Phi) :- addrec(Phi, ", &["loop", "step"], "phi"),
        ("fast(Phi) :- addrec(step: 1, ", &["phi", "start"], "step"),
        ("fast(Phi) :- opcode(Phi, \"lo", &["load", "add"], "nsw"),
        ("fast(Phi) :- phi_kind(kind: \"", &["sum", "unknown"], "load"),
        ("fast(Phi) :- !flag(Phi, ", &["nsw", "flag"], "load"),
        ("fast(Phi) :- @", &["step"], "header_phi"),
        (".decl slow(phi: ", &["Value", "number"], "addrec"),
    ] {
        let text = format!("{PROGRAM}{typed}");
        editor.write(&file, &text).unwrap();
        let labels = each(&editor.ask("completion", &file, &text, &text).unwrap(), "label");
        let has = |label: &str| labels.iter().any(|it| it == label);
        assert!(offered.iter().all(|it| has(it)) && !has(not_offered), "{typed}: {labels:?}");
    }
}

#[test]
fn a_file_in_a_copy_of_the_library_is_a_part_of_it() {
    let (scratch, mut editor, _) = started();
    loopdl().args(["rules", "export"]).arg(scratch.path("copy")).succeed();
    let read = |path: &Path| fs::read_to_string(path).unwrap();
    for name in ["recurrence/counts.dl", "apply/version.dl", "apply/parts/lanes.dl"] {
        let file = scratch.path("copy").join(name);
        assert_eq!(editor.write(&file, &read(&file)).unwrap(), json!([]), "{name}");
    }
    let new = scratch.path("copy/new.dl");
    let text = "/// Mine.\n.decl mine(loop: Loop)\nmine(Loop) :- local_count(Loop, _).";
    assert_eq!(editor.write(&new, text).unwrap(), json!([]));
    let (path, _) = covered(&editor.ask("definition", &new, text, "local_").unwrap());
    assert_eq!(path, scratch.path("copy/recurrence/counts.dl"));

    editor.write(&path, &read(&path).replace("local_bound(", "own_bound(")).unwrap();
    let spoilt = editor.diagnostics(&scratch.path("copy/recurrence/results.dl")).unwrap();
    assert!(each(&spoilt, "message")[0].starts_with("unknown relation `local_bound`"));
}

#[test]
fn an_included_file_is_checked_with_its_includer() {
    let (scratch, mut editor, _) = started();
    scratch.write("main.dl", "#include \"part.dl\"\n.decl seen(loop: Loop) output");
    let part = scratch.write("part.dl", "");
    assert_eq!(editor.write(&part, "seen(Loop) :- loop(Loop).").unwrap(), json!([]));
}

#[test]
fn no_prefix_of_a_file_ends_the_server() {
    let (_scratch, mut editor, file) = started();
    for (end, _) in PROGRAM.char_indices().step_by(7) {
        let text = &PROGRAM[..end];
        editor.write(&file, text).unwrap();
        for method in ["hover", "definition", "references", "completion", "documentSymbol"] {
            editor.ask(method, &file, text, text).unwrap();
        }
    }
    assert!(editor.ask("rename", &file, "", "").is_err());
    assert!(editor.quit().unwrap());
}
