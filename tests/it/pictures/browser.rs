//! Opens a page in headless Chromium and asks it questions.

use std::process::Command;

use serde::de::DeserializeOwned;

use crate::support::{Run, Scratch};

const HELPERS: &str = include_str!("helpers.js");
const QUIET: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --window-size=1600,1000";

/// What the body of a JavaScript function returns in the page, once that has started.
#[track_caller]
pub fn ask<T: DeserializeOwned>(page: &str, question: &str) -> T {
    ask_at(page, "", question)
}

/// [`ask`], with `fragment` at the end of the page's address.
#[track_caller]
pub fn ask_at<T: DeserializeOwned>(page: &str, fragment: &str, question: &str) -> T {
    let scratch = Scratch::new();
    let probe = format!("<script>{{ {HELPERS}\nanswer(() => {{ {question} }}); }}</script>");
    let file = scratch.write("page.html", [page, &probe].concat());
    let mut chromium = Command::new("chromium");
    chromium.args(QUIET.split_whitespace());
    chromium.arg(format!("--user-data-dir={}", scratch.path("profile").display()));
    if rustix::process::geteuid().is_root() {
        chromium.arg("--no-sandbox");
    }
    let dom =
        chromium.arg("--dump-dom").arg(format!("file://{}{fragment}", file.display())).succeed();
    let answer = dom.split(['<', '>']).find(|piece| piece.starts_with("answer="));
    let answer = &answer.expect("the page did not run the question")["answer=".len()..];
    serde_json::from_str(answer).unwrap_or_else(|error| panic!("{error}: {answer:.2000}"))
}
