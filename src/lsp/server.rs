//! The conversation with the client.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{self as lsp, Url};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::buffer::Buffer;
use super::client::Client;
use super::project::{POLL, Project};
use super::transport::{self, send};
use super::view::View;
use super::{actions, completion, hover, params};
use crate::analysis::{Snapshot, is_left_to_helm};
use crate::config::Flags;

struct Server {
    client: Client,
    project: Project,
    buffers: BTreeMap<Url, Buffer>,
}

/// Serves until the client leaves, and returns the exit code that the protocol asks for.
pub(crate) fn serve(flags: Flags) -> u8 {
    let messages = transport::receive();
    let client = loop {
        match messages.recv() {
            Ok(Ok(Message::Request(request))) if request.method == request::Initialize::METHOD => {
                let client = Client::new(&request.params["capabilities"]);
                send(Response::new_ok(request.id, client.introduction()));
                break client;
            }
            Ok(Ok(Message::Request(request))) => {
                send(Response::new_err(request.id, ErrorCode::ServerNotInitialized as i32, "initialize first".into()));
            }
            Ok(Ok(Message::Notification(exit))) if exit.method == notice::Exit::METHOD => return 1,
            Ok(Ok(_)) => {}
            Ok(Err(refusal)) => transport::send_refusal(&refusal),
            Err(_) => return 1,
        }
    };
    let was_shut_down = Server { client, project: Project::new(flags), buffers: BTreeMap::new() }.run(&messages);
    u8::from(!was_shut_down)
}

fn notify<N: notice::Notification>(params: N::Params) {
    send(Notification::new(N::METHOD.into(), params));
}

/// The file that a message is about.
fn file_of(message: &Message) -> Option<PathBuf> {
    let (Message::Request(Request { params, .. }) | Message::Notification(Notification { params, .. })) = message
    else {
        return None;
    };
    Url::parse(params["textDocument"]["uri"].as_str()?).ok()?.to_file_path().ok()
}

/// Reads the parameters of a request, and writes what `answer` makes of them.
fn reply<P: DeserializeOwned, R: Serialize>(params: Value, answer: impl FnOnce(P) -> R) -> serde_json::Result<Value> {
    serde_json::to_value(answer(serde_json::from_value(params)?))
}

impl Server {
    /// Returns whether the client asked for a shutdown before it left.
    fn run(&mut self, messages: &Receiver<Result<Message, Value>>) -> bool {
        let mut is_shut_down = false;
        loop {
            let message = match messages.recv_timeout(POLL) {
                Ok(message) => message.inspect_err(transport::send_refusal).ok(),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => return is_shut_down,
            };
            let about = message.as_ref().and_then(file_of);
            if !is_shut_down && self.project.refresh(about.as_deref()) {
                for uri in self.buffers.keys().cloned().collect::<Vec<_>>() {
                    self.publish(uri);
                }
            }
            match message {
                Some(Message::Notification(exit)) if exit.method == notice::Exit::METHOD => return is_shut_down,
                Some(Message::Request(request)) if is_shut_down => {
                    send(Response::new_err(
                        request.id,
                        ErrorCode::InvalidRequest as i32,
                        "the server is shut down".into(),
                    ));
                }
                Some(Message::Request(request)) => {
                    is_shut_down = request.method == request::Shutdown::METHOD;
                    let response = self.answer(request);
                    send(response);
                }
                Some(Message::Notification(notification)) => {
                    if let Err(error) = self.take(notification) {
                        notify::<notice::LogMessage>(lsp::LogMessageParams {
                            typ: lsp::MessageType::WARNING,
                            message: error.to_string(),
                        });
                    }
                }
                Some(Message::Response(_)) | None => {}
            }
        }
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
                    buffer.change(change, self.client.unit);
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
            notify::<notice::ShowMessage>(lsp::ShowMessageParams { typ: lsp::MessageType::ERROR, message });
        }
        if setup.settings.excludes(source.path(), false) || is_left_to_helm(source) {
            return None;
        }
        let snapshot = Snapshot::of_text(source, setup);
        let (manifest, cluster) = snapshot.look_up(source)?;
        Some(look(&View { uri, snapshot: &snapshot, manifest, cluster, client: self.client }))
    }

    fn publish(&mut self, uri: Url) {
        let diagnostics =
            self.look(&uri, |view| view.findings().iter().map(|finding| view.diagnostic(finding)).collect());
        let version = self.buffers.get(&uri).and_then(|buffer| buffer.version);
        let version = if self.client.takes_versions { version } else { None };
        notify::<notice::PublishDiagnostics>(lsp::PublishDiagnosticsParams::new(
            uri,
            diagnostics.unwrap_or_default(),
            version,
        ));
    }
}
