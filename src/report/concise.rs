//! `path:line:col: severity rule: message`.

use std::io::{self, Write};

use super::{Screen, full_message, inline};
use crate::config::Severity;
use crate::rules::Finding;
use crate::workspace::Outcome;

pub(super) fn write(outcome: &Outcome, screen: Screen, out: &mut dyn Write) -> io::Result<()> {
    outcome.findings.iter().try_for_each(|finding| writeln!(out, "{}", line(finding, screen)))
}

pub(super) fn line(finding: &Finding, screen: Screen) -> String {
    let start = finding.place.region().start;
    let color = match finding.severity {
        Severity::Error => "1;31",
        Severity::Warning => "1;33",
        Severity::Info => "1;36",
    };
    let name = finding.place.source.file().name();
    // The path stays one that an editor can open, though `::` would start a workflow command.
    let name = if name.starts_with("::") { format!("./{name}") } else { name };
    let (path, severity) = (inline(&name), screen.paint(color, finding.severity.name()));
    format!("{path}:{}:{}: {severity} {}: {}", start.line, start.column, finding.rule, inline(&full_message(finding)))
}
