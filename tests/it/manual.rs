//! Follows docs/tutorial.md: saves its files, runs its commands and compares what they print.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use regex_lite::Regex;

use crate::support::{Run, Scratch, project};

#[test]
fn the_tutorial_is_true() {
    let scratch = Scratch::new();
    let folder = scratch.path("").canonicalize().unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_loopdl")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    // These move with any edit of the library, or of clang's output.
    let incidental = Regex::new(r"(rules/\S+\.dl|\.ll):\d+(, \d+ premises?)?").unwrap();
    let essence = |text: &str| {
        let text = text.replace(&format!("{}/", folder.display()), "");
        incidental.replace_all(text.trim_end(), "$1").into_owned()
    };

    let page = fs::read_to_string(project("docs/tutorial.md")).unwrap();
    let mut commands = 0;
    for [prose, block] in Vec::from_iter(page.split("```")).as_chunks().0 {
        let (language, text) = block.split_once('\n').unwrap();
        if language != "console" {
            let (_, name) = prose.trim_end().strip_suffix("`:").unwrap().rsplit_once('`').unwrap();
            scratch.write(name, text);
            continue;
        }
        for step in format!("\n{text}").split("\n$ ").skip(1) {
            let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
            let mut shell = Command::new("sh");
            shell
                .current_dir(&folder)
                .env("PATH", &path)
                .args(["-c", &format!("exec 2>&1; {command}")]);
            assert_eq!(essence(&shell.run().stdout), essence(expected), "{command}");
            commands += 1;
        }
    }
    assert_eq!(commands, page.matches("\n$ ").count());
}
