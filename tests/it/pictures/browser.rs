//! Drives headless Chromium through its debugging pipe: real keys, a real history, any window.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::support::Scratch;

const HELPERS: &str = include_str!("helpers.js");
const QUIET: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --remote-debugging-pipe";

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    scratch: Scratch,
    pages: usize,
}

/// What the body of a JavaScript function returns in the page, once that has started.
#[track_caller]
pub fn ask<T: DeserializeOwned>(page: &str, question: &str) -> T {
    Browser::new(1600).open(page, "").ask(question)
}

impl Browser {
    pub fn new(width: usize) -> Self {
        let scratch = Scratch::new();
        // Chromium reads commands from descriptor 3, and answers on 4.
        let mut shell = Command::new("sh");
        shell.args(["-c", "exec chromium \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1", "sh"]);
        shell
            .args(QUIET.split_whitespace())
            .arg(format!("--user-data-dir={}", scratch.path("profile").display()));
        shell.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        let mut process = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, replies, session: Value::Null, scratch, pages: 0 };
        let target =
            browser.send("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let attach = json!({"targetId": target, "flatten": true});
        browser.session = browser.send("Target.attachToTarget", attach)["sessionId"].take();
        browser.send("Page.enable", json!({}));
        browser.send("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        browser.send("Page.addScriptToEvaluateOnNewDocument", json!({"source": HELPERS}));
        let window =
            json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        browser.send("Emulation.setDeviceMetricsOverride", window);
        browser
    }

    /// Opens a page, with `fragment` at the end of its address.
    pub fn open(&mut self, page: &str, fragment: &str) -> &mut Self {
        self.pages += 1;
        let file = self.scratch.write(&format!("{}.html", self.pages), page);
        self.send("Page.navigate", json!({"url": format!("file://{}{fragment}", file.display())}));
        self.ask::<bool>("await loaded(); return true");
        self
    }

    /// The question may `await`.
    #[track_caller]
    pub fn ask<T: DeserializeOwned>(&mut self, question: &str) -> T {
        let expression = format!("answer(async () => {{ {question} }})");
        let mut reply =
            self.send("Runtime.evaluate", json!({"expression": expression, "awaitPromise": true}));
        let Value::String(answer) = reply["result"]["value"].take() else { panic!("{reply}") };
        serde_json::from_str(&answer).unwrap_or_else(|error| panic!("{error}: {answer:.2000}"))
    }

    /// Presses keys, given by their names with spaces between.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.split(' ') {
            let (code, text) = match key {
                "Tab" => (9, ""),
                "Enter" => (13, "\r"),
                "Escape" => (27, ""),
                _ if key.len() == 1 => (0, key),
                _ => (0, ""),
            };
            for kind in ["keyDown", "keyUp"] {
                let event =
                    json!({"type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code});
                self.send("Input.dispatchKeyEvent", event);
            }
        }
        self
    }

    fn send(&mut self, method: &str, parameters: Value) -> Value {
        let mut command = json!({"id": 1, "method": method, "params": parameters});
        if !self.session.is_null() {
            command["sessionId"] = self.session.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{command}\0").unwrap();
        loop {
            let mut message = Vec::new();
            self.replies.read_until(0, &mut message).unwrap();
            assert_eq!(message.pop(), Some(0), "chromium has ended; `make test` installs it");
            let mut message: Value = serde_json::from_slice(&message).unwrap();
            if message["id"] == 1 {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
        }
    }
}

impl Drop for Browser {
    /// Chromium ends when its pipe does.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = std::io::copy(&mut self.replies, &mut std::io::sink());
        let _ = self.process.wait();
    }
}
