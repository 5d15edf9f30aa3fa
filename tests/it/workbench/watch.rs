use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::{loopdl_in, workshop};
use crate::support::{Scratch, read_table};

/// Only so that a broken watcher fails the test and does not hang it.
const PATIENCE: Duration = Duration::from_secs(120);

struct Watcher {
    process: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(scratch: &Scratch) -> Self {
        let mut command =
            loopdl_in(scratch, &["run", "mine.dl", "k.ll", "--out", "out", "--watch"]);
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let stderr = BufReader::new(process.stderr.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            stderr.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self { process, lines }
    }

    /// What it says until it waits again.
    fn next_report(&self) -> String {
        let mut report = String::new();
        while !report.ends_with("watching for a save") {
            report += &self.lines.recv_timeout(PATIENCE).unwrap();
        }
        report
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn each_save_is_answered_from_memory_and_a_faulty_one_is_survived() {
    let scratch = workshop();
    let save =
        |rule: &str| fs::rename(scratch.write("draft", rule), scratch.path("rule.dl")).unwrap();
    let found =
        || Vec::from_iter(read_table(&scratch.path("out/mine.csv")).iter().map(|it| it.join(" ")));
    scratch.write("mine.dl", ".decl mine(value: Value) .output mine .include \"rule.dl\"");
    save("mine(Load) :- load(Load, _).");
    let watcher = Watcher::start(&scratch);
    assert!(watcher.next_report().starts_with("answered for 1 module"));
    assert_eq!(found(), ["total %item"]);

    fs::remove_file(scratch.path("k.ll")).unwrap();
    save("mine(Load) :- laod(Load, _).");
    assert!(watcher.next_report().contains("did you mean `load`?"));
    assert_eq!(found(), ["total %item"]);

    save("mine(Phi) :- addrec(Phi, _, _, 4, _), phi(Phi, Loop), reaches(Loop, Loop).");
    assert!(watcher.next_report().starts_with("answered for 1 module"));
    assert_eq!(found(), ["stride %i"]);
}

#[test]
fn a_save_ends_a_rule_that_would_run_for_hours() {
    let scratch = workshop();
    let save = |rule: &str| {
        let program = format!(
            ".decl n(x: number) n(0). n(X + 1) :- n(X), X < 99999.
             .decl mine(x: number) .output mine {rule}"
        );
        fs::rename(scratch.write("draft", program), scratch.path("mine.dl")).unwrap();
    };
    save("mine(1) :- n(1).");
    let watcher = Watcher::start(&scratch);
    watcher.next_report();
    save("mine(1) :- n(X), n(Y), n(Z), X * Y * Z = -1.");
    // Time to start on it. Were that too short, the test would still pass.
    std::thread::sleep(Duration::from_millis(500));
    save("mine(2) :- n(2).");
    while !watcher.next_report().contains("answered for 1 module") {}
    assert_eq!(Vec::from_iter(read_table(&scratch.path("out/mine.csv"))), [["", "2"]]);
}
