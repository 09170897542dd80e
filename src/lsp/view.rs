//! A buffer in a snapshot, and how places in it are told to the client.

use lsp_types as lsp;

use super::client::Client;
use crate::analysis::Snapshot;
use crate::config::Severity;
use crate::extract::Manifest;
use crate::model::Cluster;
use crate::rules::Finding;
use crate::source::{Location, Span};
use crate::syntax::yaml::edit::Edit;

pub(super) struct View<'a> {
    pub uri: &'a lsp::Url,
    pub snapshot: &'a Snapshot,
    /// What the buffer says.
    pub manifest: &'a Manifest,
    pub cluster: Cluster,
    pub client: Client,
}

impl<'a> View<'a> {
    pub(super) fn text(&self) -> &'a str {
        self.manifest.source.text()
    }

    pub(super) fn findings(&self) -> Vec<Finding> {
        self.snapshot.check().findings
    }

    pub(super) fn offset(&self, at: lsp::Position) -> usize {
        self.manifest.source.lines().offset(at.line, at.character, self.client.unit)
    }

    pub(super) fn range(&self, span: Span) -> lsp::Range {
        self.range_of(&self.manifest.source.at(span))
    }

    fn range_of(&self, Location { source, span }: &Location) -> lsp::Range {
        let [start, end] = [span.start, span.end].map(|offset| {
            let (line, column) = source.lines().locate(offset, self.client.unit);
            lsp::Position::new(line, column)
        });
        lsp::Range::new(start, end)
    }

    pub(super) fn edit(&self, edit: &Edit) -> lsp::TextEdit {
        lsp::TextEdit::new(self.range(edit.span), edit.text.clone())
    }

    fn information(&self, place: &Location, message: String) -> Option<lsp::DiagnosticRelatedInformation> {
        let uri = if place.source == self.manifest.source {
            self.uri.clone()
        } else {
            lsp::Url::from_file_path(place.source.path()).ok()?
        };
        Some(lsp::DiagnosticRelatedInformation { location: lsp::Location::new(uri, self.range_of(place)), message })
    }

    pub(super) fn diagnostic(&self, finding: &Finding) -> lsp::Diagnostic {
        let severity = match finding.severity {
            Severity::Error => lsp::DiagnosticSeverity::ERROR,
            Severity::Warning => lsp::DiagnosticSeverity::WARNING,
            Severity::Info => lsp::DiagnosticSeverity::INFORMATION,
        };
        let related =
            finding.related.iter().filter_map(|related| self.information(&related.place, related.label.into()));
        // The message is the one that CI shows, so the help goes beside it.
        let help = finding.help.as_ref().and_then(|help| self.information(&finding.place, format!("help: {help}")));
        lsp::Diagnostic {
            range: self.range_of(&finding.place),
            severity: Some(severity),
            code: Some(lsp::NumberOrString::String(finding.rule.name().into())),
            source: Some("taintlint".into()),
            message: finding.message.clone(),
            related_information: self.client.takes_related.then(|| related.chain(help).collect()),
            ..lsp::Diagnostic::default()
        }
    }
}
