//! How long the language server takes to answer, for a file of the whole library and for a program.

#[path = "support/editor.rs"]
mod editor;

use std::error::Error;
use std::fs;
use std::path::Path;
use std::time::Instant;

use editor::Editor;

const EDITS: usize = 15;
const REQUESTS: [&str; 5] = ["hover", "definition", "references", "completion", "documentSymbol"];

fn main() -> Result<(), Box<dyn Error>> {
    let (scratch, rules) =
        (tempfile::tempdir()?, Path::new(env!("CARGO_MANIFEST_DIR")).join("rules"));
    let program = scratch.path().join("mine.dl");
    fs::write(
        &program,
        ".decl fast(phi: Value) output\nfast(Phi) :- addrec(Phi, ..), phi_kind(Phi, _, \"sum\").",
    )?;
    let files = [
        ("the library", rules.join("recurrence/form.dl"), "reverse_postorder"),
        ("a rewrite", rules.join("apply/vectorize-compress.dl"), "lanes"),
        ("a program", program, "phi_kind"),
    ];
    let mut editor = Editor::start(scratch.path())?;
    println!(
        "median and worst of {EDITS} edits, in ms\n| a file of | diagnostics | {} |",
        REQUESTS.join(" | ")
    );
    println!("|---|{}", "---:|".repeat(1 + REQUESTS.len()));
    for (name, file, relation) in files {
        let (mut times, marker) = (vec![Vec::new(); 1 + REQUESTS.len()], format!(" {relation}("));
        for edit in 0..EDITS {
            let (text, mut started) =
                (format!("{}\n// {edit}\n", fs::read_to_string(&file)?), Instant::now());
            let call = text.find(&marker).ok_or("the file no longer uses its relation")?;
            editor.write(&file, &text)?;
            times[0].push(started.elapsed());
            for (request, times) in REQUESTS.iter().zip(&mut times[1..]) {
                started = Instant::now();
                let answer = editor.ask(request, &file, &text, &text[..call + relation.len()])?;
                times.push(started.elapsed());
                if answer.is_null() {
                    return Err(format!("{request} has no answer in {name}").into());
                }
            }
        }
        let figures = times.iter_mut().map(|times| {
            times.sort();
            format!("{}, {}", times[EDITS / 2].as_millis(), times[EDITS - 1].as_millis())
        });
        println!("| {name} | {} |", figures.collect::<Vec<_>>().join(" | "));
    }
    editor.quit()?;
    Ok(())
}
