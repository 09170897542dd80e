//! The language server: a thin front end over the same engine as `check`.

mod actions;
mod buffer;
mod completion;
mod hover;
mod project;

use std::collections::BTreeMap;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types as lsp;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::buffer::{Buffer, View};
use self::project::Project;
use crate::config::Flags;
use crate::source::Failure;

/// How often the configuration files are looked at while the client is silent. Not every client watches files.
const POLL: Duration = Duration::from_secs(1);

struct Server {
    connection: Connection,
    project: Project,
    /// By URI.
    buffers: BTreeMap<String, Buffer>,
    /// Columns count bytes, not UTF-16 units.
    is_utf8: bool,
}

/// Serves until the client leaves, and returns the exit code that the protocol asks for.
pub(crate) fn serve(flags: Flags) -> Result<u8, Failure> {
    let failed = |error: &dyn std::fmt::Display| Failure(format!("language server: {error}"));
    let (connection, threads) = Connection::stdio();
    let (id, params) = connection.initialize_start().map_err(|error| failed(&error))?;
    let encodings = params["capabilities"]["general"]["positionEncodings"].as_array();
    let is_utf8 =
        encodings.into_iter().flatten().find(|it| *it == "utf-8" || *it == "utf-16").is_some_and(|it| it == "utf-8");
    let result = json!({
        "serverInfo": {"name": "taintlint", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "positionEncoding": if is_utf8 { "utf-8" } else { "utf-16" },
            "textDocumentSync": {"openClose": true, "change": lsp::TextDocumentSyncKind::FULL, "save": true},
            "codeActionProvider": {"codeActionKinds": [lsp::CodeActionKind::QUICKFIX, actions::FIX_ALL]},
            "hoverProvider": true,
            "completionProvider": {"triggerCharacters": [" ", "/"]},
        },
    });
    let mut server = Server { connection, project: Project::new(flags), buffers: BTreeMap::new(), is_utf8 };
    server.send(Response::new_ok(id, result));
    let was_shut_down = server.run();
    drop(server);
    threads.join().map_err(|error| failed(&error))?;
    Ok(u8::from(!was_shut_down))
}

fn parse<P: DeserializeOwned>(params: Value) -> Result<P, String> {
    serde_json::from_value(params).map_err(|error| error.to_string())
}

impl Server {
    /// Returns whether the client asked for a shutdown before it left.
    fn run(&mut self) -> bool {
        let mut is_shut_down = false;
        loop {
            let message = match self.connection.receiver.recv_timeout(POLL) {
                Err(error) if error.is_disconnected() => return is_shut_down,
                message => message.ok(),
            };
            if !is_shut_down && self.project.refresh() {
                self.buffers.keys().cloned().collect::<Vec<_>>().iter().for_each(|uri| self.publish(uri));
            }
            match message {
                Some(Message::Notification(it)) if it.method == "exit" => return is_shut_down,
                Some(Message::Request(it)) if is_shut_down => {
                    self.send(Response::new_err(
                        it.id,
                        ErrorCode::InvalidRequest as i32,
                        "the server is shut down".into(),
                    ));
                }
                Some(Message::Request(request)) => {
                    is_shut_down = request.method == "shutdown";
                    let response = self.answer(request);
                    self.send(response);
                }
                Some(Message::Notification(notification)) => {
                    if let Err(error) = self.take(notification) {
                        self.notify("window/logMessage", json!({"type": lsp::MessageType::WARNING, "message": error}));
                    }
                }
                Some(Message::Response(_)) | None => {}
            }
        }
    }

    fn send(&self, message: impl Into<Message>) {
        // If the client has gone, the next receive ends the loop.
        let _ = self.connection.sender.send(message.into());
    }

    fn notify(&self, method: &str, params: Value) {
        self.send(Notification { method: method.into(), params });
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default().to_owned();
        let position = || parse::<lsp::Position>(params["position"].clone());
        let result = match method.as_str() {
            "shutdown" => Ok(Value::Null),
            "textDocument/hover" => position().map(|at| json!(self.with(&uri, |view| hover::at(view, at)))),
            "textDocument/completion" => {
                position().map(|at| json!(self.with(&uri, |view| completion::at(view, at)).unwrap_or_default()))
            }
            "textDocument/codeAction" => parse(params["range"].clone()).map(|range| {
                let only: Vec<String> = parse(params["context"]["only"].clone()).unwrap_or_default();
                json!(self.with(&uri, |view| actions::at(view, range, &only)).unwrap_or_default())
            }),
            _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("unknown method {method}")),
        };
        result.map_or_else(
            |error| Response::new_err(id.clone(), ErrorCode::InvalidParams as i32, error),
            |it| Response::new_ok(id.clone(), it),
        )
    }

    fn take(&mut self, Notification { method, mut params }: Notification) -> Result<(), String> {
        let Some(uri) = params["textDocument"]["uri"].as_str().map(str::to_owned) else { return Ok(()) };
        let version = params["textDocument"]["version"].as_i64();
        match method.as_str() {
            "textDocument/didOpen" => {
                self.buffers
                    .insert(uri.clone(), Buffer::new(&uri, parse(params["textDocument"]["text"].take())?, version));
            }
            "textDocument/didChange" => {
                let Some(buffer) = self.buffers.get_mut(&uri) else { return Ok(()) };
                buffer.change(parse(params["contentChanges"].take())?, version, self.is_utf8);
            }
            "textDocument/didSave" => {}
            "textDocument/didClose" => drop(self.buffers.remove(&uri)),
            _ => return Ok(()),
        }
        self.publish(&uri);
        Ok(())
    }

    /// Looks at an open buffer, unless `check` would skip its file.
    fn with<T>(&mut self, uri: &str, look: impl FnOnce(&View) -> T) -> Option<T> {
        let buffer = self.buffers.get(uri)?;
        let (settings, news) = self.project.settings(&buffer.file);
        if let Some(failure) = news {
            let message = format!("taintlint is using its default settings: {failure}");
            self.notify("window/showMessage", json!({"type": lsp::MessageType::ERROR, "message": message}));
        }
        let is_skipped =
            settings.options.excludes(&buffer.file.absolute, false) || buffer.file.is_unrendered(&buffer.text);
        (!is_skipped).then(|| look(&View::new(uri, buffer, &settings, self.is_utf8)))
    }

    fn publish(&mut self, uri: &str) {
        let diagnostics =
            self.with(uri, |view| view.findings().iter().map(|it| view.diagnostic(it)).collect::<Vec<_>>());
        let mut params = json!({"uri": uri});
        params["diagnostics"] = diagnostics.unwrap_or_default().into();
        if let Some(version) = self.buffers.get(uri).and_then(|buffer| buffer.version) {
            params["version"] = version.into();
        }
        self.notify("textDocument/publishDiagnostics", params);
    }
}
