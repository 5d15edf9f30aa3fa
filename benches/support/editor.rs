//! An editor, as far as a language server can tell.

use std::io::{self, BufReader};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

pub struct Editor {
    server: Child,
    to: ChildStdin,
    from: BufReader<ChildStdout>,
}

fn ended() -> io::Error {
    io::Error::other("the server has ended")
}

pub fn uri(file: &Path) -> String {
    format!("file://{}", file.display()).replace(' ', "%20")
}

impl Editor {
    /// The server keeps its files in `cache`.
    pub fn start(cache: &Path) -> io::Result<Self> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_loopdl"));
        let piped = command.arg("lsp").env("XDG_CACHE_HOME", cache).stdin(Stdio::piped());
        let mut server = piped.stdout(Stdio::piped()).spawn()?;
        let (to, from) = server.stdin.take().zip(server.stdout.take()).ok_or_else(ended)?;
        let mut editor = Self { server, to, from: BufReader::new(from) };
        editor.request("initialize", json!({"capabilities": {}}))?;
        editor.notify("initialized", json!({}))?;
        Ok(editor)
    }

    /// Opens or changes a file, and gives its diagnostics.
    pub fn write(&mut self, file: &Path, text: &str) -> io::Result<Value> {
        let document =
            json!({"uri": uri(file), "languageId": "loopdl", "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}))?;
        self.diagnostics(file)
    }

    /// Waits for the next diagnostics of a file.
    pub fn diagnostics(&mut self, file: &Path) -> io::Result<Value> {
        loop {
            if let Message::Notification(mut notice) =
                Message::read(&mut self.from)?.ok_or_else(ended)?
                && notice.params["uri"] == uri(file)
            {
                return Ok(notice.params["diagnostics"].take());
            }
        }
    }

    /// Asks about the place just after the first `marker` in a file's text.
    pub fn ask(
        &mut self,
        method: &str,
        file: &Path,
        text: &str,
        marker: &str,
    ) -> io::Result<Value> {
        let before = &text[..text.find(marker).ok_or(io::ErrorKind::NotFound)? + marker.len()];
        let character = before.rsplit('\n').next().unwrap_or_default().encode_utf16().count();
        let position = json!({"line": before.matches('\n').count(), "character": character});
        let document = json!({"uri": uri(file)});
        self.request(
            &format!("textDocument/{method}"),
            json!({"textDocument": document, "position": position}),
        )
    }

    /// Whether the server then ends well.
    pub fn quit(mut self) -> io::Result<bool> {
        self.request("shutdown", Value::Null)?;
        self.notify("exit", Value::Null)?;
        Ok(self.server.wait()?.success())
    }

    fn notify(&mut self, method: &str, params: Value) -> io::Result<()> {
        Message::from(Notification::new(method.into(), params)).write(&mut self.to)
    }

    fn request(&mut self, method: &str, params: Value) -> io::Result<Value> {
        Message::from(Request::new(1.into(), method.into(), params)).write(&mut self.to)?;
        loop {
            if let Message::Response(response) = Message::read(&mut self.from)?.ok_or_else(ended)? {
                return response.response_result.map_err(|error| io::Error::other(error.message));
            }
        }
    }
}
