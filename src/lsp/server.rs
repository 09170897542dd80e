//! The conversation with the client.

use std::collections::BTreeMap;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{self as lsp, Url};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::buffer::Buffer;
use super::project::Project;
use super::view::View;
use super::{actions, completion, hover, params};
use crate::analysis::{Snapshot, is_left_to_helm};
use crate::config::Flags;
use crate::source::{Failure, Unit};

/// How often the configuration files are looked at while the client is silent. Not every client watches files.
const POLL: Duration = Duration::from_secs(1);

struct Server {
    connection: Connection,
    project: Project,
    buffers: BTreeMap<Url, Buffer>,
    /// What the client's columns count.
    unit: Unit,
}

/// Serves until the client leaves, and returns the exit code that the protocol asks for.
pub(crate) fn serve(flags: Flags) -> Result<u8, Failure> {
    let failed = |error: &dyn std::fmt::Display| Failure(format!("language server: {error}"));
    let (connection, threads) = Connection::stdio();
    let (id, mut params) = connection.initialize_start().map_err(|error| failed(&error))?;
    let client: lsp::ClientCapabilities = serde_json::from_value(params["capabilities"].take()).unwrap_or_default();
    let unit = unit_of(&client);
    let mut server = Server { connection, project: Project::new(flags), buffers: BTreeMap::new(), unit };
    server.send(Response::new_ok(id, introduction(unit)));
    let was_shut_down = server.run();
    drop(server);
    threads.join().map_err(|error| failed(&error))?;
    Ok(u8::from(!was_shut_down))
}

/// Bytes if the client prefers them to the protocol's default.
fn unit_of(client: &lsp::ClientCapabilities) -> Unit {
    let (utf8, utf16) = (lsp::PositionEncodingKind::UTF8, lsp::PositionEncodingKind::UTF16);
    let mut offered = client.general.iter().flat_map(|general| &general.position_encodings).flatten();
    if offered.find(|kind| **kind == utf8 || **kind == utf16) == Some(&utf8) { Unit::Byte } else { Unit::Utf16 }
}

fn introduction(unit: Unit) -> lsp::InitializeResult {
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::FULL),
        save: Some(lsp::TextDocumentSyncSaveOptions::Supported(true)),
        ..Default::default()
    };
    let kinds = vec![lsp::CodeActionKind::QUICKFIX, actions::FIX_ALL];
    let capabilities = lsp::ServerCapabilities {
        position_encoding: Some(if unit == Unit::Byte {
            lsp::PositionEncodingKind::UTF8
        } else {
            lsp::PositionEncodingKind::UTF16
        }),
        text_document_sync: Some(sync.into()),
        code_action_provider: Some(
            lsp::CodeActionOptions { code_action_kinds: Some(kinds), ..Default::default() }.into(),
        ),
        hover_provider: Some(true.into()),
        completion_provider: Some(lsp::CompletionOptions {
            trigger_characters: Some(vec![" ".into(), "/".into()]),
            ..Default::default()
        }),
        ..Default::default()
    };
    let server_info =
        Some(lsp::ServerInfo { name: "taintlint".into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
    lsp::InitializeResult { capabilities, server_info }
}

/// Reads the parameters of a request, and writes what `answer` makes of them.
fn reply<P: DeserializeOwned, R: Serialize>(params: Value, answer: impl FnOnce(P) -> R) -> serde_json::Result<Value> {
    serde_json::to_value(answer(serde_json::from_value(params)?))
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
                for uri in self.buffers.keys().cloned().collect::<Vec<_>>() {
                    self.publish(uri);
                }
            }
            match message {
                Some(Message::Notification(exit)) if exit.method == notice::Exit::METHOD => return is_shut_down,
                Some(Message::Request(request)) if is_shut_down => {
                    self.send(Response::new_err(
                        request.id,
                        ErrorCode::InvalidRequest as i32,
                        "the server is shut down".into(),
                    ));
                }
                Some(Message::Request(request)) => {
                    is_shut_down = request.method == request::Shutdown::METHOD;
                    let response = self.answer(request);
                    self.send(response);
                }
                Some(Message::Notification(notification)) => {
                    if let Err(error) = self.take(notification) {
                        self.notify::<notice::LogMessage>(lsp::LogMessageParams {
                            typ: lsp::MessageType::WARNING,
                            message: error.to_string(),
                        });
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

    fn notify<N: notice::Notification>(&self, params: N::Params) {
        self.send(Notification::new(N::METHOD.into(), params));
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let result = match method.as_str() {
            request::Shutdown::METHOD => Ok(Value::Null),
            request::HoverRequest::METHOD => reply(params, |at: lsp::TextDocumentPositionParams| {
                self.look(&at.text_document.uri, |view| hover::at(view, at.position)).flatten()
            }),
            request::Completion::METHOD => reply(params, |at: lsp::TextDocumentPositionParams| {
                self.look(&at.text_document.uri, |view| completion::at(view, at.position)).unwrap_or_default()
            }),
            request::CodeActionRequest::METHOD => reply(params, |asked: params::CodeActions| {
                let only = asked.context.only.unwrap_or_default();
                self.look(&asked.text_document.uri, |view| actions::at(view, asked.range, &only)).unwrap_or_default()
            }),
            _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("unknown method {method}")),
        };
        match result {
            Ok(result) => Response::new_ok(id, result),
            Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
        }
    }

    fn take(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        if !method.starts_with("textDocument/did") {
            return Ok(());
        }
        let params::Synchronise { text_document: params::Item { uri, version, text }, content_changes } =
            serde_json::from_value(params)?;
        match method.as_str() {
            notice::DidOpenTextDocument::METHOD => {
                self.buffers.insert(uri.clone(), Buffer::new(&uri, text, version));
            }
            notice::DidChangeTextDocument::METHOD => {
                let Some(buffer) = self.buffers.get_mut(&uri) else { return Ok(()) };
                buffer.version = version;
                for change in content_changes {
                    buffer.change(change, self.unit);
                }
            }
            notice::DidSaveTextDocument::METHOD => {}
            notice::DidCloseTextDocument::METHOD => {
                self.buffers.remove(&uri);
            }
            _ => return Ok(()),
        }
        self.publish(uri);
        Ok(())
    }

    /// Looks at an open buffer, unless `check` would skip its file.
    fn look<T>(&mut self, uri: &Url, look: impl FnOnce(&View) -> T) -> Option<T> {
        let source = &self.buffers.get(uri)?.source;
        let (setup, news) = self.project.setup(source.path());
        if let Some(failure) = news {
            let message = format!("taintlint is using its default settings: {failure}");
            self.notify::<notice::ShowMessage>(lsp::ShowMessageParams { typ: lsp::MessageType::ERROR, message });
        }
        if setup.settings.excludes(source.path(), false) || is_left_to_helm(source) {
            return None;
        }
        let snapshot = Snapshot::of_text(source, setup);
        let (manifest, cluster) = snapshot.look_up(source)?;
        Some(look(&View { uri, snapshot: &snapshot, manifest, cluster, unit: self.unit }))
    }

    fn publish(&mut self, uri: Url) {
        let diagnostics =
            self.look(&uri, |view| view.findings().iter().map(|finding| view.diagnostic(finding)).collect());
        let version = self.buffers.get(&uri).and_then(|buffer| buffer.version);
        self.notify::<notice::PublishDiagnostics>(lsp::PublishDiagnosticsParams::new(
            uri,
            diagnostics.unwrap_or_default(),
            version,
        ));
    }
}
