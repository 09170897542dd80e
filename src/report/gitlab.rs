//! GitLab's Code Quality report.

use std::io::{self, Write};

use serde_json::json;

use super::{Streamed, fingerprint, full_message, repository_path, write_json};
use crate::config::Severity;
use crate::rules::Finding;
use crate::workspace::Outcome;

pub(super) fn write(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let issue = |(finding, fingerprint): (&Finding, String)| {
        let region = finding.place.region();
        json!({
            "description": full_message(finding),
            "check_name": finding.rule.name(),
            "fingerprint": fingerprint,
            "severity": match finding.severity {
                Severity::Error => "major",
                Severity::Warning => "minor",
                Severity::Info => "info",
            },
            "location": {
                "path": repository_path(&finding.place.source),
                "lines": {"begin": region.start.line, "end": region.end.line},
            },
        })
    };
    write_json(&Streamed(|| fingerprint::all(&outcome.findings).map(issue)), out)
}
