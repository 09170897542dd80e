//! What the client says that it supports.

use lsp_server::Request;
use lsp_types::notification::{DidChangeWatchedFiles, Notification as _};
use lsp_types::request::{RegisterCapability, Request as _};
use lsp_types::{self as lsp, MarkupKind, PositionEncodingKind};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::source::ColumnUnit;

#[derive(Clone, Copy)]
pub(super) struct Client {
    /// What its columns count.
    pub unit: ColumnUnit,
    pub takes_markdown: bool,
    pub takes_related: bool,
    pub takes_versions: bool,
    /// Code actions with edits, and not only commands.
    pub takes_actions: bool,
    pub takes_preference: bool,
    /// It tells of changed files if it is asked to.
    pub watches_files: bool,
    /// `false` where the user does not trust the workspace, so that nothing is rendered.
    pub is_trusted: bool,
}

/// Each part is read by itself, so that one of a later version of the protocol does not void the others.
fn part<T: DeserializeOwned + Default>(capabilities: &Value, pointer: &str) -> T {
    capabilities.pointer(pointer).and_then(|part| T::deserialize(part).ok()).unwrap_or_default()
}

impl Client {
    pub(super) fn new(initialize: &Value) -> Self {
        let capabilities = &initialize["capabilities"];
        let encodings: Vec<PositionEncodingKind> = part(capabilities, "/general/positionEncodings");
        let (utf8, utf16) = (PositionEncodingKind::UTF8, PositionEncodingKind::UTF16);
        let prefers_bytes = encodings.iter().find(|kind| **kind == utf8 || **kind == utf16) == Some(&utf8);
        let hover: lsp::HoverClientCapabilities = part(capabilities, "/textDocument/hover");
        let diagnostics: lsp::PublishDiagnosticsClientCapabilities =
            part(capabilities, "/textDocument/publishDiagnostics");
        let actions: lsp::CodeActionClientCapabilities = part(capabilities, "/textDocument/codeAction");
        // One that says nothing at all about documents, and then asks for actions, has no other to get.
        let is_silent = capabilities.get("textDocument").is_none();
        Self {
            unit: if prefers_bytes { ColumnUnit::Byte } else { ColumnUnit::Utf16 },
            takes_markdown: hover.content_format.into_iter().flatten().next() == Some(MarkupKind::Markdown),
            takes_related: diagnostics.related_information == Some(true),
            takes_versions: diagnostics.version_support == Some(true) || is_silent,
            takes_actions: actions.code_action_literal_support.is_some() || is_silent,
            watches_files: part(capabilities, "/workspace/didChangeWatchedFiles/dynamicRegistration"),
            is_trusted: initialize["initializationOptions"]["trusted"] != false,
            takes_preference: actions.is_preferred_support == Some(true),
        }
    }

    /// The request that has it tell of changed files, if it can.
    pub(super) fn watch_request(self) -> Option<Request> {
        let watchers = json!({"watchers": [{"globPattern": "**/*.{yaml,yml,json,gotmpl,tpl,tftpl,tmpl,template,j2,jinja,jinja2,tf,tofu,tfvars,hcl}"},
            {"globPattern": "**/*.{ts,mts,cts,js,mjs,cjs,py,jsonnet,libsonnet,bicep,sh,bash,zsh,ps1,mk}"},
            {"globPattern": "**/{Makefile,makefile,GNUmakefile,justfile,Justfile}"}]});
        let registration = json!({"id": "files", "method": DidChangeWatchedFiles::METHOD, "registerOptions": watchers});
        let request = Request::new(
            "watch".to_owned().into(),
            RegisterCapability::METHOD.into(),
            json!({"registrations": [registration]}),
        );
        self.watches_files.then_some(request)
    }

    /// What the server offers this client.
    pub(super) fn introduction(self) -> lsp::InitializeResult {
        let sync = lsp::TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(lsp::TextDocumentSyncKind::FULL),
            save: Some(lsp::TextDocumentSyncSaveOptions::Supported(true)),
            ..Default::default()
        };
        let actions = lsp::CodeActionOptions {
            code_action_kinds: Some(vec![lsp::CodeActionKind::QUICKFIX, FIX_ALL]),
            ..Default::default()
        };
        let completion =
            lsp::CompletionOptions { trigger_characters: Some(vec![" ".into(), "/".into()]), ..Default::default() };
        let capabilities = lsp::ServerCapabilities {
            position_encoding: Some(if self.unit == ColumnUnit::Byte {
                PositionEncodingKind::UTF8
            } else {
                PositionEncodingKind::UTF16
            }),
            text_document_sync: Some(sync.into()),
            code_action_provider: self.takes_actions.then(|| actions.into()),
            hover_provider: Some(true.into()),
            completion_provider: Some(completion),
            definition_provider: Some(lsp::OneOf::Left(true)),
            references_provider: Some(lsp::OneOf::Left(true)),
            ..Default::default()
        };
        let server_info =
            Some(lsp::ServerInfo { name: "taintlint".into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
        lsp::InitializeResult { capabilities, server_info }
    }
}

pub(super) const FIX_ALL: lsp::CodeActionKind = lsp::CodeActionKind::new("source.fixAll.taintlint");
