//! Writes an outcome, and says what exit code it comes to.

use std::io::{self, IsTerminal, Write};

use super::args::{FailOn, Global, Reporting};
use super::console;
use crate::commands::ClusterWorkloads;
use crate::config::Severity;
use crate::report::{self, Format, summary};
use crate::source::Failure;
use crate::workspace::Outcome;

pub(super) const CLEAN: u8 = 0;
pub(super) const FINDINGS: u8 = 1;
pub(super) const FAILED: u8 = 2;

/// Writes the findings and the summary: as the results, or to standard error if `piped` is to be the result.
pub(super) fn findings(
    outcome: &Outcome,
    stages: &[ClusterWorkloads],
    piped: Option<&[u8]>,
    reporting: &Reporting,
    global: &Global,
) -> Result<u8, Failure> {
    let mut closing = Vec::new();
    if !global.quiet {
        closing.push(summary::line(outcome));
        closing.extend(summary::fixable(outcome));
    }
    let write = |screen, out: &mut dyn Write| {
        report::write(reporting.format, outcome, stages, screen, out)?;
        if reporting.format == Format::Human {
            for line in &closing {
                writeln!(out, "{line}")?;
            }
        }
        Ok(())
    };
    if let Some(piped) = piped {
        global.results(|_, out| out.write_all(piped))?;
        let _ = write(global.screen(io::stderr().is_terminal()), &mut io::stderr().lock());
    } else {
        global.results(write)?;
    }
    if matches!(reporting.format, Format::Concise | Format::Github) || global.output.is_some() {
        for line in &closing {
            global.note(line);
        }
    }
    if let Some(caveat) = reporting.format.caveat(outcome) {
        global.note(&format!("note: {caveat}"));
    }
    let lowest = match reporting.fail_on {
        FailOn::Error => Severity::Error,
        FailOn::Warning => Severity::Warning,
        FailOn::Info => Severity::Info,
        FailOn::Never => return Ok(CLEAN),
    };
    Ok(if outcome.findings.iter().any(|finding| finding.severity >= lowest) { FINDINGS } else { CLEAN })
}

/// Writes the log, the notes and the failures. A failure overrides `code`.
pub(super) fn conclude(outcome: Outcome, code: u8, global: &Global) -> u8 {
    for line in &outcome.log {
        global.note(line);
    }
    for note in &outcome.notes {
        global.note(&format!("note: {note}"));
    }
    for failure in &outcome.failures {
        console::fail(failure);
    }
    let code = if outcome.failures.is_empty() { code } else { FAILED };
    // The process is about to end, which frees many findings sooner than dropping them would.
    std::mem::forget(outcome);
    code
}
