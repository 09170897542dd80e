//! Messages on standard input and output. One that cannot be read is answered with an error, and the next is read.

use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;
use std::sync::mpsc::SyncSender;

use lsp_server::{ErrorCode, Message, Notification};
use serde_json::{Value, json};

use crate::workspace::Outcome;

/// What the server waits for.
pub(super) enum Event {
    Message(Message),
    /// The response to a message that cannot be read.
    Refusal(Value),
    /// The scope at this root has been rendered.
    Rendered(PathBuf, Box<Outcome>),
    /// The client has closed standard input.
    End,
}

pub(super) fn receive(events: SyncSender<Event>) {
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        let bodies = std::iter::from_fn(|| read_body(&mut input));
        let all = bodies.map(|body| parse(&body).map_or_else(Event::Refusal, Event::Message));
        // It fails only if the server has ended.
        let _ = all.chain([Event::End]).try_for_each(|event| events.send(event).map_err(drop));
    });
}

/// Whatever stands before the next `Content-Length`, such as the rest of a message with a wrong one, is passed over.
fn read_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    for line in input.split(b'\n') {
        let line = String::from_utf8_lossy(&line.ok()?).to_lowercase();
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().ok();
        } else if line.trim().is_empty() && length.is_some() {
            break;
        }
    }
    let mut body = Vec::new();
    (input.take(length?).read_to_end(&mut body).ok()? as u64 == length?).then_some(body)
}

/// The message, or the response that refuses it.
fn parse(body: &[u8]) -> Result<Message, Value> {
    let text = String::from_utf8_lossy(body);
    let refusal = |code: ErrorCode, id: &Value, error: serde_json::Error| json!({"jsonrpc": "2.0", "id": id, "error": {"code": code as i32, "message": error.to_string()}});
    let json: Value =
        serde_json::from_str(&text).map_err(|error| refusal(ErrorCode::ParseError, &Value::Null, error))?;
    let id = json["id"].clone();
    serde_json::from_value(json).map_err(|error| refusal(ErrorCode::InvalidRequest, &id, error))
}

/// If the client has gone, the next receive ends the server.
pub(super) fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

pub(super) fn notify<N: lsp_types::notification::Notification>(params: N::Params) {
    send(Notification::new(N::METHOD.into(), params));
}

/// For a response that may have no id, which [`Message`] cannot hold.
pub(super) fn send_refusal(refusal: &Value) {
    let (body, mut out) = (refusal.to_string(), io::stdout().lock());
    let _ = write!(out, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| out.flush());
}
