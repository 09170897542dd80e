//! GitHub workflow commands, which become annotations on a pull request.

use std::io::{self, Write};

use super::{inline, message_and_help, repository_path};
use crate::config::Severity;
use crate::source::Region;
use crate::workspace::Outcome;

pub(super) fn write(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    for finding in &outcome.findings {
        let Region { start, end } = finding.place.region();
        let level = if finding.severity == Severity::Info { "notice" } else { finding.severity.name() };
        write!(
            out,
            "::{level} file={},line={},endLine={}",
            property(&repository_path(&finding.place.source)),
            start.line,
            end.line
        )?;
        // Columns are allowed only within one line.
        if start.line == end.line {
            write!(out, ",col={},endColumn={}", start.column, end.column)?;
        }
        writeln!(out, ",title=taintlint {}::{}", finding.rule, data(&message_and_help(finding)))?;
    }
    outcome.failures.iter().try_for_each(|failure| writeln!(out, "::error title=taintlint::{}", data(&failure.0)))
}

fn data(text: &str) -> String {
    inline(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
