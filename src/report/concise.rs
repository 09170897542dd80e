//! `path:line:col: severity rule: message`.

use std::io::{self, Write};

use super::{Screen, full_message, inline};
use crate::config::Severity;
use crate::lint::{Diagnostic, Outcome};

pub(super) fn write(outcome: &Outcome, screen: Screen, out: &mut dyn Write) -> io::Result<()> {
    outcome.diagnostics.iter().try_for_each(|diagnostic| writeln!(out, "{}", line(diagnostic, screen)))
}

pub(super) fn line(diagnostic: &Diagnostic, screen: Screen) -> String {
    let (finding, start) = (&diagnostic.finding, diagnostic.region.start);
    let color = match finding.severity {
        Severity::Error => "1;31",
        Severity::Warning => "1;33",
        Severity::Info => "1;36",
    };
    let (path, severity) = (inline(&diagnostic.path), screen.paint(color, finding.severity.name()));
    format!(
        "{path}:{}:{}: {severity} {}: {}",
        start.line,
        start.column,
        finding.rule,
        inline(&full_message(diagnostic))
    )
}
