//! The parameters that the server reads. They are the protocol's, without the fields that it has no use for, so that a
//! client which leaves those out is served all the same.

use lsp_types::{CodeActionKind, Range, TextDocumentContentChangeEvent, TextDocumentIdentifier, Url};
use serde::Deserialize;

/// Of the notifications that a document was opened, changed, saved or closed.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Synchronise {
    pub text_document: Item,
    #[serde(default)]
    pub content_changes: Vec<TextDocumentContentChangeEvent>,
}

#[derive(Deserialize)]
pub(super) struct Item {
    pub uri: Url,
    pub version: Option<i32>,
    #[serde(default)]
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CodeActions {
    pub text_document: TextDocumentIdentifier,
    pub range: Range,
    #[serde(default)]
    pub context: Wishes,
}

#[derive(Default, Deserialize)]
pub(super) struct Wishes {
    pub only: Option<Vec<CodeActionKind>>,
}
