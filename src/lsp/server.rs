//! The conversation with the client.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{self as lsp, Url};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::buffer::Buffer;
use super::client::Client;
use super::diagnostics::Published;
use super::project::Project;
use super::rendering::BackgroundRendering;
use super::session::Session;
use super::transport::{self, Event, notify, send};
use super::uri::path_of;
use super::{actions, completion, hover, navigation, params};
use crate::config::Flags;

/// So long without a message is a pause in typing.
const PAUSE: Duration = Duration::from_millis(200);
/// How often the disk is looked at, since not every client watches files.
const POLL: Duration = Duration::from_secs(1);
/// Where looking takes long, the wait is this many times as long.
const POLL_FACTOR: u32 = 30;

const PANICKED: &str = "taintlint has failed on this, which is a fault of its own; its standard error says where";

/// Serves until the client leaves, and returns the exit code that the protocol asks for.
pub(crate) fn serve(flags: Flags) -> u8 {
    let (sender, events) = mpsc::sync_channel(0);
    transport::receive(sender.clone());
    let Some((client, folders)) = initialize(&events) else { return 1 };
    let (project, rendering) = (Project::new(flags, folders), BackgroundRendering::new(sender));
    let session = Session { client, project, rendering, published: Published::default(), is_behind: false };
    u8::from(!Server { session, next_poll: Instant::now() + POLL, is_shut_down: false }.run(&events))
}

/// The client, and the folders that it has open.
fn initialize(events: &Receiver<Event>) -> Option<(Client, Vec<PathBuf>)> {
    loop {
        match events.recv().ok()? {
            Event::Message(Message::Request(Request { id, method, params }))
                if method == request::Initialize::METHOD =>
            {
                let client = Client::new(&params);
                send(Response::new_ok(id, client.introduction()));
                let folders = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
                return Some((client, folders.chain([&params["rootUri"]]).filter_map(file_at).collect()));
            }
            Event::Message(Message::Request(request)) => {
                send(Response::new_err(request.id, ErrorCode::ServerNotInitialized as i32, "initialize first".into()));
            }
            Event::Message(Message::Notification(exit)) if exit.method == notice::Exit::METHOD => return None,
            Event::Refusal(refusal) => transport::send_refusal(&refusal),
            Event::End => return None,
            Event::Message(_) | Event::Rendered(..) => {}
        }
    }
}

fn log(message: String) {
    notify::<notice::LogMessage>(lsp::LogMessageParams { typ: lsp::MessageType::WARNING, message });
}

fn file_at(uri: &Value) -> Option<PathBuf> {
    path_of(&Url::parse(uri.as_str()?).ok()?)
}

/// Reads the parameters of a request, and writes what `answer` makes of them.
fn reply<P: DeserializeOwned, R: Serialize>(params: Value, answer: impl FnOnce(P) -> R) -> serde_json::Result<Value> {
    serde_json::to_value(answer(serde_json::from_value(params)?))
}

struct Server {
    session: Session,
    next_poll: Instant,
    is_shut_down: bool,
}

impl Server {
    /// Returns whether the client asked for a shutdown before it left.
    fn run(&mut self, events: &Receiver<Event>) -> bool {
        loop {
            let until_poll = self.next_poll.saturating_duration_since(Instant::now());
            match events.recv_timeout(if self.session.is_behind || self.is_shut_down { PAUSE } else { until_poll }) {
                Ok(Event::Message(Message::Notification(exit))) if exit.method == notice::Exit::METHOD => break,
                Ok(Event::End) | Err(RecvTimeoutError::Disconnected) => break,
                Ok(Event::Refusal(refusal)) => transport::send_refusal(&refusal),
                Ok(Event::Message(Message::Request(request))) => {
                    let id = request.id.clone();
                    let failed = || Response::new_err(id, ErrorCode::InternalError as i32, PANICKED.into());
                    send(self.surviving(|server| server.answer(request)).unwrap_or_else(failed));
                }
                _ if self.is_shut_down => {}
                event => {
                    if self.surviving(|server| server.handle(event.ok())).is_none() {
                        log(PANICKED.into());
                    }
                }
            }
            if !self.is_shut_down && Instant::now() >= self.next_poll {
                self.next_poll = Instant::now() + POLL;
                self.surviving(Self::poll);
            }
        }
        self.is_shut_down
    }

    /// `None` if `work` panics. What it had cached is complete or absent, so the server can go on.
    fn surviving<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(self))).ok()
    }

    /// What needs no answer. `None` is a pause.
    fn handle(&mut self, event: Option<Event>) {
        match event {
            Some(Event::Message(Message::Notification(notification))) => {
                self.take(notification).unwrap_or_else(|error| log(error.to_string()));
            }
            Some(Event::Rendered(root, outcome)) => self.session.take_rendered(root, *outcome),
            None if self.session.is_behind => self.session.catch_up(),
            _ => {}
        }
    }

    fn poll(&mut self) {
        let start = Instant::now();
        let has_changed = self.session.project.refresh();
        self.next_poll = Instant::now() + if has_changed { POLL } else { POLL.max(start.elapsed() * POLL_FACTOR) };
        if has_changed {
            self.session.render_again();
            self.session.publish_changes();
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        if self.is_shut_down {
            return Response::new_err(id, ErrorCode::InvalidRequest as i32, "the server is shut down".into());
        }
        let session = &mut self.session;
        if file_at(&params["textDocument"]["uri"]).is_some_and(|file| session.project.refresh_around(&file)) {
            session.publish_changes();
        }
        let result = match method.as_str() {
            request::Shutdown::METHOD => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            request::HoverRequest::METHOD => reply(params, |at: lsp::TextDocumentPositionParams| {
                session.look(&at.text_document.uri, |view| hover::at(view, at.position)).flatten()
            }),
            request::Completion::METHOD => reply(params, |at: lsp::TextDocumentPositionParams| {
                session.look(&at.text_document.uri, |view| completion::at(view, at.position)).unwrap_or_default()
            }),
            request::GotoDefinition::METHOD | request::References::METHOD => {
                reply(params, |at: lsp::TextDocumentPositionParams| {
                    session.look(&at.text_document.uri, |view| navigation::at(view, at.position)).unwrap_or_default()
                })
            }
            request::CodeActionRequest::METHOD => reply(params, |asked: params::CodeActions| {
                let only = asked.context.only.unwrap_or_default();
                session.look(&asked.text_document.uri, |view| actions::at(view, asked.range, &only)).unwrap_or_default()
            }),
            _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("unknown method {method}")),
        };
        match result {
            Ok(result) => Response::new_ok(id, result),
            Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
        }
    }

    fn take(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        match method.as_str() {
            notice::Initialized::METHOD => self.session.client.watch_request().into_iter().for_each(send),
            notice::DidChangeWatchedFiles::METHOD
            | notice::DidCreateFiles::METHOD
            | notice::DidRenameFiles::METHOD
            | notice::DidDeleteFiles::METHOD => self.poll(),
            _ if method.starts_with("textDocument/did") => self.synchronise(&method, serde_json::from_value(params)?),
            _ => {}
        }
        Ok(())
    }

    fn synchronise(&mut self, method: &str, params: params::Synchronise) {
        let params::Synchronise { text_document: params::Item { uri, version, text }, content_changes } = params;
        let Session { project, client, published, .. } = &mut self.session;
        let mut concerns_others = path_of(&uri).is_some_and(|file| project.refresh_around(&file));
        match method {
            notice::DidOpenTextDocument::METHOD => {
                published.clear_aliases(&uri);
                project.buffers.insert(uri.clone(), Buffer::new(&uri, text, version));
                concerns_others |= project.edited(&uri);
                self.session.render_once(&uri);
            }
            notice::DidChangeTextDocument::METHOD => {
                let Some(buffer) = project.buffers.get_mut(&uri) else { return };
                buffer.version = version;
                for change in content_changes {
                    buffer.change(change, client.unit);
                }
                concerns_others |= project.edited(&uri);
            }
            notice::DidSaveTextDocument::METHOD => {
                concerns_others |= project.refresh();
                self.session.render_again();
            }
            notice::DidCloseTextDocument::METHOD => concerns_others |= project.close(&uri),
            _ => return,
        }
        self.session.publish(uri);
        if concerns_others {
            self.session.publish_changes();
        }
    }
}
