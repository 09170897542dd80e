//! An open document.

use lsp_types::{TextDocumentContentChangeEvent, Url};

use super::uri::path_of;
use crate::source::{Arrival, ColumnUnit, Files, Source};

pub(super) struct Buffer {
    pub source: Source,
    pub version: Option<i32>,
    pub is_file: bool,
}

impl Buffer {
    /// A buffer that is no file counts as one in the server's working folder.
    pub(super) fn new(uri: &Url, text: String, version: Option<i32>) -> Self {
        let file = Files::default().file(&path_of(uri).unwrap_or_else(|| "untitled".into()), Arrival::Named);
        Self { source: Source::new(file, text), version, is_file: path_of(uri).is_some() }
    }

    pub(super) fn change(&mut self, change: TextDocumentContentChangeEvent, unit: ColumnUnit) {
        let Some(range) = change.range else {
            self.source = self.source.edited(change.text);
            return;
        };
        let [start, end] = [range.start, range.end].map(|at| self.source.lines().offset(at.line, at.character, unit));
        let text = self.source.text();
        self.source = self.source.edited([&text[..start], &change.text, &text[end.max(start)..]].concat());
    }
}
