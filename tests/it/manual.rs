//! Follows the manual: saves its files, runs its commands and compares what they print.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use regex_lite::Regex;

use crate::support::{Run, Scratch, project};

const TUTORIAL: &str = "docs/tutorial.md";

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages.chain([project("README.md")]).collect()
}

/// Each fenced block: the prose before it, its language and its text.
fn blocks(page: &str) -> Vec<(&str, &str, &str)> {
    let parts: Vec<&str> = page.split("```").collect();
    let pairs = parts.as_chunks().0.iter();
    let block = |&[prose, block]: &[_; 2]| {
        let (language, text) = str::split_once(block, '\n').unwrap();
        (prose, language, text)
    };
    pairs.map(block).collect()
}

/// Runs the commands of a `console` block in a folder, and gives their number.
fn run_session(session: &str, folder: &Path) -> usize {
    let binaries = Path::new(env!("CARGO_BIN_EXE_loopdl")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    // These move with any edit of the library, or of clang's output.
    let incidental = Regex::new(r"(rules/\S+\.dl|\.ll):\d+(, \d+ premises?)?").unwrap();
    let essence = |text: &str| {
        let text = text.replace(&format!("{}/", folder.display()), "");
        incidental.replace_all(text.trim_end(), "$1").into_owned()
    };
    let run = |step: &str| {
        let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
        let mut shell = Command::new("sh");
        shell.current_dir(folder).env("PATH", &path).args(["-c", &format!("exec 2>&1; {command}")]);
        assert_eq!(essence(&shell.run().stdout), essence(expected), "{command}");
    };
    format!("\n{session}").split("\n$ ").skip(1).map(run).count()
}

#[test]
fn the_tutorial_is_true() {
    let scratch = Scratch::new();
    let folder = scratch.path("").canonicalize().unwrap();
    let page = fs::read_to_string(project(TUTORIAL)).unwrap();
    let mut commands = 0;
    for (prose, language, text) in blocks(&page) {
        if language == "console" {
            commands += run_session(text, &folder);
        } else {
            let (_, name) = prose.trim_end().strip_suffix("`:").unwrap().rsplit_once('`').unwrap();
            scratch.write(name, text);
        }
    }
    assert_eq!(commands, page.matches("\n$ ").count());
}

#[test]
fn the_other_pages_show_real_output() {
    for path in pages().into_iter().filter(|path| !path.ends_with(TUTORIAL)) {
        let page = fs::read_to_string(&path).unwrap();
        let sessions = blocks(&page).into_iter().filter(|&(_, language, _)| language == "console");
        let commands: usize = sessions.map(|(.., text)| run_session(text, &project("."))).sum();
        assert_eq!(commands, page.matches("\n$ ").count(), "{path:?}");
    }
}

#[test]
fn every_link_leads_somewhere() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap();
    let anchor = |heading: &str| {
        let kept = heading.chars().filter(|&it| it.is_alphanumeric() || " -_".contains(it));
        kept.collect::<String>().trim().to_lowercase().replace(' ', "-")
    };
    for page in pages() {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let target =
                if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            assert!(target.exists(), "{page:?} links to {}", &found[0]);
            if let Some(wanted) = found.get(2) {
                let text = fs::read_to_string(target).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                assert!(
                    headings.any(|it| anchor(it) == wanted.as_str()),
                    "{page:?}: {}",
                    &found[0]
                );
            }
        }
    }
}

#[test]
fn the_languages_forms_are_taught_with_rules_of_the_library() {
    let files = walkdir::WalkDir::new(project("rules")).into_iter().flatten();
    let library: String = files.filter_map(|file| fs::read_to_string(file.path()).ok()).collect();
    let page = fs::read_to_string(project("docs/language.md")).unwrap();
    let (_, forms) = page.split_once("Each example below is from the library.").unwrap();
    let examples = blocks(forms).into_iter().filter(|&(_, language, _)| language == "prolog");
    let lines: Vec<&str> = examples.flat_map(|(.., text)| text.lines()).collect();
    assert!(lines.len() > 20);
    for line in lines {
        assert!(library.lines().any(|own| own == line), "{line}");
    }
}
