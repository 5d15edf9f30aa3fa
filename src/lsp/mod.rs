//! A language server for rule files.
//!
//! An edit is followed by a whole compilation, which is quick enough. Names are found among tokens, and
//! not in the syntax tree, so that a file that does not parse yet gets answers too.

mod completion;
mod names;
mod outline;
mod positions;
mod workspace;

use std::collections::BTreeSet;
use std::path::PathBuf;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use workspace::Workspace;

/// Serves until the editor leaves, and tells whether that asked for a shutdown first.
pub fn serve(rules: Option<PathBuf>) -> Result<bool> {
    let (connection, threads) = Connection::stdio();
    let served =
        Server { workspace: Workspace::new(rules), published: BTreeSet::new() }.run(connection)?;
    threads.join().map(|()| served).map_err(broken)
}

fn broken(cause: impl std::fmt::Display) -> Error {
    Error::output(format!("cannot talk to the editor: {cause}"))
}

struct Server {
    workspace: Workspace,
    /// The files whose latest diagnostics were not empty.
    published: BTreeSet<String>,
}

impl Server {
    fn run(mut self, connection: Connection) -> Result<bool> {
        let (id, _) = connection.initialize_start().map_err(broken)?;
        let server = json!({"name": "loopdl", "version": env!("CARGO_PKG_VERSION")});
        let capabilities = json!({
            "textDocumentSync": {"openClose": true, "change": 1, "save": true},
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentSymbolProvider": true,
            "completionProvider": {"triggerCharacters": ["\"", "@", "("]},
        });
        connection
            .initialize_finish(id, json!({"capabilities": capabilities, "serverInfo": server}))
            .map_err(broken)?;
        let mut has_changed = false;
        for message in &connection.receiver {
            match message {
                Message::Request(request)
                    if connection.handle_shutdown(&request).map_err(broken)? =>
                {
                    return Ok(true);
                }
                Message::Request(request) => {
                    connection.sender.send(self.answer(request).into()).map_err(broken)?
                }
                Message::Notification(notice) if notice.method == "exit" => break,
                Message::Notification(notice) => has_changed |= self.take_note(&notice).is_some(),
                Message::Response(_) => {}
            }
            // Keys that come faster than compilations make one compilation.
            if connection.receiver.is_empty() && std::mem::take(&mut has_changed) {
                self.diagnostics()
                    .try_for_each(|it| connection.sender.send(it.into()))
                    .map_err(broken)?;
            }
        }
        Ok(false)
    }

    /// `None` if nothing has changed.
    fn take_note(&mut self, Notification { method, params }: &Notification) -> Option<()> {
        let (document, workspace) = (&params["textDocument"], &mut self.workspace);
        let uri = document["uri"].as_str()?;
        match method.strip_prefix("textDocument/")? {
            "didOpen" => workspace.set(uri, Some(document["text"].as_str()?)),
            "didChange" => workspace
                .set(uri, Some(params["contentChanges"].as_array()?.last()?["text"].as_str()?)),
            "didClose" => workspace.set(uri, None),
            // Another program may have changed the files on disk too.
            "didSave" => workspace.forget(),
            _ => return None,
        }
        Some(())
    }

    fn diagnostics(&mut self) -> impl Iterator<Item = Notification> {
        let mut all = self.workspace.diagnostics();
        std::mem::take(&mut self.published)
            .into_iter()
            .for_each(|uri| _ = all.entry(uri).or_default());
        self.published.extend(all.iter().filter(|it| !it.1.is_empty()).map(|it| it.0.clone()));
        all.into_iter().map(|(uri, diagnostics)| {
            Notification::new(
                "textDocument/publishDiagnostics".into(),
                json!({"uri": uri, "diagnostics": diagnostics}),
            )
        })
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let answer: fn(&workspace::Document<'_>, &Value) -> Option<Value> = match &*method {
            "textDocument/hover" => names::hover,
            "textDocument/definition" => names::definition,
            "textDocument/references" => names::references,
            "textDocument/completion" => completion::complete,
            "textDocument/documentSymbol" => outline::outline,
            _ => {
                return Response::new_err(
                    id,
                    ErrorCode::MethodNotFound as i32,
                    format!("no method {method}"),
                );
            }
        };
        let document =
            params["textDocument"]["uri"].as_str().and_then(|uri| self.workspace.document(uri));
        Response::new_ok(id, document.and_then(|document| answer(&document, &params)))
    }
}
