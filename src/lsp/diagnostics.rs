//! Findings as the client is told of them.

use foldhash::HashMap;
use lsp_types::notification::PublishDiagnostics;
use lsp_types::{self as lsp, Url};

use super::client::Client;
use super::transport::notify;
use super::uri::{path_of, uri_of};
use crate::config::Severity;
use crate::rules::Finding;
use crate::source::Location;
use crate::syntax::secrets::without_credentials;

impl Client {
    pub(super) fn range(self, Location { source, span }: &Location) -> lsp::Range {
        let [start, end] = [span.start, span.end].map(|offset| {
            let (line, column) = source.lines().locate(offset, self.unit);
            lsp::Position::new(line, column)
        });
        lsp::Range::new(start, end)
    }

    /// `own` is what the client calls the file of `beside`.
    fn location_beside(self, place: &Location, beside: &Location, own: &Url) -> Option<lsp::Location> {
        let uri = if place.source == beside.source { own.clone() } else { uri_of(place.source.path())? };
        Some(lsp::Location::new(uri, self.range(place)))
    }

    /// `uri` is that of its file.
    pub(super) fn diagnostic(self, finding: &Finding, uri: &Url) -> lsp::Diagnostic {
        let severity = match finding.severity {
            Severity::Error => lsp::DiagnosticSeverity::ERROR,
            Severity::Warning => lsp::DiagnosticSeverity::WARNING,
            Severity::Info => lsp::DiagnosticSeverity::INFORMATION,
        };
        let information = |place: &Location, message: String| {
            Some(lsp::DiagnosticRelatedInformation {
                location: self.location_beside(place, &finding.place, uri)?,
                message,
            })
        };
        let related = finding.related.iter().filter_map(|related| information(&related.place, related.label.into()));
        // The message is the one that CI shows, so the help goes beside it.
        let help = finding.help.as_ref().and_then(|help| information(&finding.place, format!("help: {help}")));
        lsp::Diagnostic {
            range: self.range(&finding.place),
            severity: Some(severity),
            code: Some(lsp::NumberOrString::String(finding.rule.name().into())),
            source: Some("taintlint".into()),
            message: without_credentials(&finding.statement()).into_owned(),
            related_information: self.takes_related.then(|| related.chain(help).collect()),
            ..lsp::Diagnostic::default()
        }
    }
}

/// What the client shows now, for each file that has any.
#[derive(Default)]
pub(super) struct Published(HashMap<Url, Vec<lsp::Diagnostic>>);

impl Published {
    pub(super) fn send(&mut self, uri: Url, diagnostics: Vec<lsp::Diagnostic>, version: Option<i32>) {
        if diagnostics.is_empty() {
            self.0.remove(&uri);
        } else {
            self.0.insert(uri.clone(), diagnostics.clone());
        }
        notify::<PublishDiagnostics>(lsp::PublishDiagnosticsParams::new(uri, diagnostics, version));
    }

    pub(super) fn send_if_new(&mut self, uri: Url, diagnostics: Vec<lsp::Diagnostic>, version: Option<i32>) {
        if self.0.get(&uri).map_or(&[][..], Vec::as_slice) != diagnostics {
            self.send(uri, diagnostics, version);
        }
    }

    pub(super) fn files(&self) -> Vec<Url> {
        self.0.keys().cloned().collect()
    }

    /// Clears what was published for the file of `uri` under another spelling, before the client opened it.
    pub(super) fn clear_aliases(&mut self, uri: &Url) {
        if let Some(alias) = path_of(uri).and_then(|path| uri_of(&path)).filter(|alias| alias != uri) {
            self.send_if_new(alias, Vec::new(), None);
        }
    }
}
