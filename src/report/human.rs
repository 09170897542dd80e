//! Findings with their source lines, drawn by miette.

use std::fmt;
use std::io::{self, Write};
use std::ops::Range;

use foldhash::HashSet;
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan,
    SpanContents,
};
use rayon::prelude::*;

use super::excerpt::{Excerpt, field_around};
use super::{Screen, inline, multiline};
use crate::config::Severity;
use crate::rules::{Finding, Related};
use crate::source::{Location, Source, Span, line_end, line_start};
use crate::syntax::secrets::{looks_secret, may_hold_secrets};
use crate::syntax::spelling::clip;
use crate::workspace::Outcome;

/// Findings are drawn in parallel, this many at a time, so that the drawn text of all is never held at once.
const BATCH: usize = 1024;
/// How much is shown of a line in another file.
const MAX_LINE: usize = 160;

pub(super) fn write(outcome: &Outcome, screen: Screen, out: &mut dyn Write) -> io::Result<()> {
    let theme = if screen.color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme).with_links(false).with_break_words(false);
    let handler = handler.with_wrap_lines(screen.is_terminal).with_width(screen.width);
    let places = outcome
        .findings
        .iter()
        .flat_map(|finding| finding.related.iter().map(|related| &related.place).chain([&finding.place]));
    let mut confidential: HashSet<_> = places.map(|place| &place.source).collect();
    confidential.retain(|source| may_hold_secrets(source));
    let draw = |finding| {
        let mut text = String::new();
        handler.render_report(&mut text, &Drawn::new(finding, &confidential)).map(|()| text).map_err(io::Error::other)
    };
    for batch in outcome.findings.chunks(BATCH) {
        let drawn: Vec<_> =
            if batch.len() < BATCH { batch.iter().map(draw).collect() } else { batch.par_iter().map(draw).collect() };
        for text in drawn {
            writeln!(out, "{}", text?)?;
        }
    }
    Ok(())
}

#[derive(Debug)]
struct Drawn<'a> {
    finding: &'a Finding,
    /// `None` for a file that has no text to show.
    excerpt: Option<Excerpt>,
    /// The files in which any line may be a secret.
    confidential: &'a HashSet<&'a Source>,
}

impl<'a> Drawn<'a> {
    fn new(finding: &'a Finding, confidential: &'a HashSet<&'a Source>) -> Self {
        let others: Vec<_> = finding.related.iter().map(|related| &related.place).collect();
        let (place, is_confidential) = (&finding.place, confidential.contains(&finding.place.source));
        let lists =
            finding.object.iter().filter(|object| object.source == place.source).flat_map(|object| &object.lists);
        let list = lists.map(|list| list.key.to(list.whole.span)).find(|list| list.contains(place.span));
        // A finding about no field is about a line that cannot be read, and that may be any line.
        let is_withheld = finding.field.is_none() && (is_confidential || looks_secret(line_at(place)));
        let has_text = !place.source.text().is_empty() && !is_withheld;
        Self { finding, excerpt: has_text.then(|| Excerpt::new(place, &others, list, is_confidential)), confidential }
    }

    fn name(&self) -> String {
        inline(&self.finding.place.source.file().name())
    }

    /// Where the related place at this position stands in the excerpt, if it does.
    fn shown(&self, at: usize) -> Option<Range<usize>> {
        self.excerpt.as_ref()?.others[at].clone()
    }
}

/// The line of a place in another file, which has no excerpt of its own.
fn first_line(place: &Location, is_confidential: bool) -> String {
    let (text, line) = (place.source.text(), line_at(place));
    // Of a long line, such as minified JSON, only the place itself is of interest.
    let is_cut = line.len() > MAX_LINE || is_confidential || looks_secret(line);
    let shown = if is_cut { &text[field_around(place.span, Span::of(line, text), text).range()] } else { line };
    clip(shown.trim(), MAX_LINE).to_string()
}

fn line_at(place: &Location) -> &str {
    let (text, at) = (place.source.text(), place.span.start as usize);
    &text[line_start(text, at)..line_end(text, at)]
}

impl fmt::Display for Drawn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = match &self.excerpt {
            Some(_) => String::new(),
            None if self.finding.place.source.text().is_empty() => format!("{}: ", self.name()),
            None => format!("{}: ", inline(&self.finding.place.to_string())),
        };
        write!(f, "{}: {path}{}", self.finding.rule, inline(&self.finding.statement()))
    }
}

impl std::error::Error for Drawn<'_> {}

impl miette::Diagnostic for Drawn<'_> {
    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.finding.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Info => miette::Severity::Advice,
        })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        let finding = self.finding;
        let mut lines = Vec::from_iter(finding.help.as_deref().map(multiline));
        for (_, Related { place, label }) in
            finding.related.iter().enumerate().filter(|(at, _)| self.shown(*at).is_none())
        {
            lines.push(if place.source == finding.place.source {
                format!("see line {}: {label}", place.region().start.line)
            } else {
                format!(
                    "see {}: {label}\n  {}",
                    inline(&place.to_string()),
                    inline(&first_line(place, self.confidential.contains(&place.source)))
                )
            });
        }
        lines
            .extend(finding.template.iter().map(|template| format!("rendered from the template {}", inline(template))));
        let text = lines.join("\n");
        (!text.is_empty()).then(|| Box::new(text) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.excerpt.as_ref().map(|_| self as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let (excerpt, finding) = (self.excerpt.as_ref()?, &self.finding);
        let label = Some(inline(&finding.label)).filter(|label| !label.is_empty());
        let primary = LabeledSpan::new_primary_with_span(label, excerpt.primary.clone());
        let others = finding.related.iter().enumerate().filter_map(|(at, related)| {
            Some(LabeledSpan::at(self.shown(at).filter(|range| *range != excerpt.primary)?, related.label))
        });
        Some(Box::new([primary].into_iter().chain(others)))
    }
}

/// Gives miette the whole excerpt for any label, under the file's own line numbers.
impl SourceCode for Drawn<'_> {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        before: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (excerpt, start) =
            (self.excerpt.as_ref().ok_or(MietteError::OutOfBounds)?, self.finding.place.region().start);
        // It asks without context only for the position in the header.
        let (line, column) =
            if before == 0 { (start.line as usize - 1, start.column as usize - 1) } else { (excerpt.first_line, 0) };
        let (text, name) = (&excerpt.text, self.name());
        Ok(Box::new(MietteSpanContents::new_named(
            name,
            text.as_bytes(),
            (0, text.len()).into(),
            line,
            column,
            text.lines().count(),
        )))
    }
}
