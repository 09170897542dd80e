//! Findings with their source lines, drawn by miette.

use std::fmt;
use std::io::{self, Write};

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan,
    SpanContents,
};
use rayon::prelude::*;

use super::{Screen, inline, multiline};
use crate::config::Severity;
use crate::lint::{Diagnostic, Excerpt, Outcome};

/// Findings are drawn in parallel, this many at a time, so that the drawn text of all is never held at once.
const BATCH: usize = 1024;

pub(super) fn write(outcome: &Outcome, screen: Screen, out: &mut dyn Write) -> io::Result<()> {
    let theme = if screen.color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let width = terminal_size::terminal_size().filter(|_| screen.is_terminal).map(|(width, _)| usize::from(width.0));
    let handler = GraphicalReportHandler::new_themed(theme).with_links(false).with_break_words(false);
    let handler = handler.with_wrap_lines(width.is_some()).with_width(width.unwrap_or_default().max(40));
    let draw = |diagnostic| {
        let mut text = String::new();
        handler.render_report(&mut text, &Drawn(diagnostic)).map(|()| text).map_err(io::Error::other)
    };
    for batch in outcome.diagnostics.chunks(BATCH) {
        let drawn: Vec<_> =
            if batch.len() < BATCH { batch.iter().map(draw).collect() } else { batch.par_iter().map(draw).collect() };
        drawn.into_iter().try_for_each(|text| writeln!(out, "{}", text?))?;
    }
    Ok(())
}

#[derive(Debug)]
struct Drawn<'a>(&'a Diagnostic);

impl Drawn<'_> {
    fn excerpt(&self) -> Option<&Excerpt> {
        self.0.excerpt.as_deref()
    }
}

impl fmt::Display for Drawn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = if self.excerpt().is_some() { String::new() } else { format!("{}: ", inline(&self.0.path)) };
        write!(f, "{}: {path}{}", self.0.finding.rule, inline(&self.0.finding.message))
    }
}

impl std::error::Error for Drawn<'_> {}

impl miette::Diagnostic for Drawn<'_> {
    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.0.finding.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Info => miette::Severity::Advice,
        })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        let finding = &self.0.finding;
        let far = finding.related.zip(self.0.related).filter(|_| self.excerpt().is_none_or(|it| it.related.is_none()));
        let lines = [
            finding.help.as_deref().map(multiline),
            far.map(|((_, label), region)| format!("see line {}: {label}", region.start.line)),
            finding.template.as_ref().map(|template| format!("rendered from the template {}", inline(template))),
        ];
        let text = lines.into_iter().flatten().collect::<Vec<_>>().join("\n");
        (!text.is_empty()).then(|| Box::new(text) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.excerpt().map(|_| self as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let (excerpt, finding) = (self.excerpt()?, &self.0.finding);
        let label = Some(inline(&finding.label)).filter(|label| !label.is_empty());
        let primary = LabeledSpan::new_primary_with_span(label, excerpt.primary.clone());
        let related = excerpt.related.clone().filter(|range| *range != excerpt.primary).zip(finding.related);
        Some(Box::new([primary].into_iter().chain(related.map(|(range, (_, label))| LabeledSpan::at(range, label)))))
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
        let (excerpt, start) = (self.excerpt().ok_or(MietteError::OutOfBounds)?, self.0.region.start);
        // It asks without context only for the position in the header.
        let (line, column) =
            if before == 0 { (start.line as usize - 1, start.column as usize - 1) } else { (excerpt.first_line, 0) };
        let (text, name) = (&excerpt.text, inline(&self.0.path));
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
