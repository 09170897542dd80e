//! GitLab's Code Quality report.

use std::io::{self, Write};

use serde_json::json;

use super::{Streamed, fingerprint, full_message, repository_path, write_json};
use crate::config::Severity;
use crate::lint::{Diagnostic, Outcome};

pub(super) fn write(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let issue = |(diagnostic, fingerprint): (&Diagnostic, String)| {
        let (finding, region) = (&diagnostic.finding, diagnostic.region);
        json!({
            "description": full_message(diagnostic),
            "check_name": finding.rule.name(),
            "fingerprint": fingerprint,
            "severity": match finding.severity {
                Severity::Error => "major",
                Severity::Warning => "minor",
                Severity::Info => "info",
            },
            "location": {
                "path": repository_path(diagnostic),
                "lines": {"begin": region.start.line, "end": region.end.line},
            },
        })
    };
    write_json(&Streamed(|| fingerprint::all(&outcome.diagnostics).map(issue)), out)
}
