//! A buffer in a snapshot, and how places in it are told to the client.

use lsp_types as lsp;

use super::client::Client;
use crate::extract::Facts;
use crate::rules::Finding;
use crate::source::{Source, Span, line_start};
use crate::syntax::yaml::edit::Edit;
use crate::workspace::{PathSelection, Snapshot};

pub(super) struct View<'a> {
    pub uri: &'a lsp::Url,
    pub snapshot: &'a Snapshot,
    /// What the safe fixes of some of its findings make of the buffer.
    pub fix: &'a dyn Fn(&[Finding]) -> Option<Source>,
    /// What the buffer says.
    pub facts: &'a Facts,
    pub client: Client,
}

impl<'a> View<'a> {
    pub(super) fn text(&self) -> &'a str {
        self.facts.source.text()
    }

    /// Those that stand in the buffer.
    pub(super) fn findings(&self) -> Vec<Finding> {
        self.snapshot.findings(&PathSelection::within(self.facts.source.path()))
    }

    pub(super) fn offset(&self, at: lsp::Position) -> usize {
        self.facts.source.lines().offset(at.line, at.character, self.client.unit)
    }

    /// On the indentation or the dash, what starts on the line is meant.
    pub(super) fn offset_in_content(&self, at: lsp::Position) -> usize {
        let (text, offset) = (self.text(), self.offset(at));
        offset.max(text.len() - text[line_start(text, offset)..].trim_start_matches([' ', '-']).len())
    }

    pub(super) fn range(&self, span: Span) -> lsp::Range {
        self.client.range(&self.facts.source.at(span))
    }

    pub(super) fn edit(&self, edit: &Edit) -> lsp::TextEdit {
        lsp::TextEdit::new(self.range(edit.span), edit.text.clone())
    }
}
