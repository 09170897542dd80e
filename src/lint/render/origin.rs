//! Moves a finding from rendered text to the text that it came from.

use super::Rendered;
use crate::extract::{Entry, Field, List, Object};
use crate::rules::{Finding, clip};
use crate::source::{Span, line_end, line_start};
use crate::syntax::yaml::Type;
use crate::syntax::yaml::edit::Edit;

/// What a finding in rendered text is about.
pub(super) struct Locus<'r> {
    pub finding: Finding,
    pub text: &'r str,
    pub object: Option<&'r Object>,
    pub entry: Option<&'r Entry>,
    pub field: Option<&'r Field>,
}

/// Whether two fields say the same, though a renderer may have spelt one anew or filled it in.
pub(super) fn is_same(one: &Field, other: &Field) -> bool {
    one.name.text == other.name.text
        && (one.value.is_placeholder()
            || other.value.is_placeholder()
            || one.value.ty == other.value.ty && (one.value.ty != Type::String || one.value.text == other.value.text))
}

impl<'r> Locus<'r> {
    pub(super) fn new(finding: Finding, rendered: &'r Rendered) -> Self {
        let object = finding.object.map(|at| &rendered.manifest.objects[at]);
        let holding = |list: &'r List| {
            let after = list.entries.partition_point(|entry| entry.whole.span.start <= finding.span.start);
            list.entries[..after].last().filter(|entry| entry.whole.span.contains(finding.span))
        };
        let entry = object.and_then(|object| object.lists.iter().find_map(holding));
        let field = entry.and_then(|entry| entry.fields.iter().find(|field| field.span().contains(finding.span)));
        Self { finding, text: &rendered.text, object, entry, field }
    }

    /// The rendered line that the finding starts on.
    pub(super) fn line(&self) -> &'r str {
        let at = self.finding.span.start as usize;
        self.text[line_start(self.text, at)..line_end(self.text, at)].trim()
    }

    /// The place in `list` that the finding's entry was copied from, if it has the same entry.
    pub(super) fn span_in(&self, list: &List) -> Option<Span> {
        let rendered = self.entry?;
        let has_all = |one: &Entry, other: &Entry| {
            one.fields.iter().all(|own| own.value.ty == Type::Null || other.fields.iter().any(|it| is_same(own, it)))
        };
        let is_copy = |entry: &&Entry| {
            (entry.whole.ty, &entry.whole.text) == (rendered.whole.ty, &rendered.whole.text)
                && has_all(entry, rendered)
                && has_all(rendered, entry)
        };
        let at_same_position = list.entries.get(rendered.index).filter(is_copy);
        at_same_position.or_else(|| list.entries.iter().find(is_copy)).map(|entry| self.span_of(entry))
    }

    /// The part of `entry` that answers to the finding's place in its own.
    pub(super) fn span_of(&self, entry: &Entry) -> Span {
        let twin =
            self.field.and_then(|own| Some((own, entry.fields.iter().find(|it| it.name.text == own.name.text)?)));
        let is_about_field = self.finding.field.as_ref().is_some_and(|path| !path.ends_with(']'));
        match twin.filter(|_| is_about_field) {
            Some((own, twin)) if self.finding.span == own.value.span => twin.value.span,
            Some((own, twin)) if self.finding.span == own.name.span => twin.name.span,
            Some((_, twin)) => twin.span(),
            None => entry.head(),
        }
    }

    /// The finding at `span` of `source`. It keeps a fix that only changes text which stands there the same.
    pub(super) fn moved(self, span: Span, source: &str) -> Finding {
        let mut finding = self.finding;
        let is_verbatim = self.text[finding.span.range()] == source[span.range()];
        let from = finding.span;
        let fix = finding.fix.take().filter(|fix| is_verbatim && from.contains(fix.edit.span)).map(|mut fix| {
            let shift = |offset: u32| offset - from.start + span.start;
            fix.edit =
                Edit { span: Span { start: shift(fix.edit.span.start), end: shift(fix.edit.span.end) }, ..fix.edit };
            fix
        });
        Finding { span, fix, related: None, object: None, rendered: finding.resource.take(), ..finding }
    }

    /// The finding near `span`, saying that this is a guess, and what was rendered.
    pub(super) fn guessed(self, span: Span, source: &str) -> Finding {
        let line = clip(self.line(), 120).into_owned();
        let mut finding = self.moved(span, source);
        finding.message += &format!(" (origin not certain; it renders as `{line}`)");
        Finding { fix: None, ..finding }.label("somewhere from here")
    }
}
