//! An open document, and how places in it are told to the client.

use std::cell::OnceCell;
use std::path::PathBuf;

use line_index::WideEncoding;
use lsp_types as lsp;
use serde_json::{Value, json};

use crate::config::Severity;
use crate::lint::{Settings, Source};
use crate::rules::Finding;
use crate::source::walk::File;
use crate::source::{Lines, Span};
use crate::syntax::yaml::edit::Edit;

pub(super) struct Buffer {
    pub file: File,
    pub text: String,
    pub version: Option<i64>,
}

fn encoding(is_utf8: bool) -> Option<WideEncoding> {
    (!is_utf8).then_some(WideEncoding::Utf16)
}

/// The path of a `file:` URI.
fn path_of(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let path = rest.strip_prefix("//").map_or(Some(rest), |rest| rest.find('/').map(|host| &rest[host..]))?;
    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    Some(if cfg!(windows) { path.trim_start_matches('/') } else { &path }.into())
}

impl Buffer {
    /// A buffer that is no file counts as one in the server's working folder.
    pub(super) fn new(uri: &str, text: String, version: Option<i64>) -> Self {
        Self { file: File::named(&path_of(uri).unwrap_or_else(|| "untitled".into())), text, version }
    }

    pub(super) fn change(
        &mut self,
        changes: Vec<lsp::TextDocumentContentChangeEvent>,
        version: Option<i64>,
        is_utf8: bool,
    ) {
        self.version = version;
        for change in changes {
            let Some(range) = change.range else {
                self.text = change.text;
                continue;
            };
            let lines = Lines::new(&self.text);
            let [start, end] =
                [range.start, range.end].map(|at| lines.offset(at.line, at.character, encoding(is_utf8)));
            self.text.replace_range(start..end.max(start), &change.text);
        }
    }
}

/// A buffer with its settings, for the time of one message.
pub(super) struct View<'a> {
    pub uri: &'a str,
    pub file: &'a File,
    pub source: Source<'a>,
    pub settings: &'a Settings,
    lines: OnceCell<Lines<'a>>,
    encoding: Option<WideEncoding>,
}

impl<'a> View<'a> {
    pub(super) fn new(uri: &'a str, buffer: &'a Buffer, settings: &'a Settings, is_utf8: bool) -> Self {
        let source = Source::named(&buffer.file.absolute, &buffer.text);
        Self { uri, file: &buffer.file, source, settings, lines: OnceCell::new(), encoding: encoding(is_utf8) }
    }

    pub(super) fn findings(&self) -> Vec<Finding> {
        self.settings.check(self.source, &[]).0
    }

    fn lines(&self) -> &Lines<'a> {
        self.lines.get_or_init(|| Lines::new(self.source.text))
    }

    pub(super) fn offset(&self, at: lsp::Position) -> usize {
        self.lines().offset(at.line, at.character, self.encoding)
    }

    pub(super) fn range(&self, span: Span) -> lsp::Range {
        let [start, end] = [span.start, span.end].map(|offset| self.lines().locate(offset, self.encoding));
        lsp::Range::new(lsp::Position::new(start.0, start.1), lsp::Position::new(end.0, end.1))
    }

    pub(super) fn edit(&self, edit: &Edit) -> lsp::TextEdit {
        lsp::TextEdit::new(self.range(edit.span), edit.text.clone())
    }

    pub(super) fn diagnostic(&self, finding: &Finding) -> Value {
        let severity = match finding.severity {
            Severity::Error => lsp::DiagnosticSeverity::ERROR,
            Severity::Warning => lsp::DiagnosticSeverity::WARNING,
            Severity::Info => lsp::DiagnosticSeverity::INFORMATION,
        };
        // The message is the one that CI shows, so the help goes beside it.
        let related = finding.related.map(|(span, label)| (span, label.to_owned()));
        let help = finding.help.as_ref().map(|help| (finding.span, format!("help: {help}")));
        let place =
            |(span, message)| json!({"location": {"uri": self.uri, "range": self.range(span)}, "message": message});
        json!({
            "range": self.range(finding.span),
            "severity": severity,
            "code": finding.rule.name(),
            "source": "taintlint",
            "message": finding.message,
            "relatedInformation": related.into_iter().chain(help).map(place).collect::<Vec<_>>(),
        })
    }
}
