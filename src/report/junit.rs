//! JUnit XML: a suite for each file with findings, and a failed case for each finding.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Screen, concise, inline, multiline};
use crate::rules::Finding;
use crate::workspace::Outcome;

pub(super) fn write(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let mut report = Report::new("taintlint");
    for findings in outcome.findings.chunk_by(|one, other| one.place.source == other.place.source) {
        let mut suite = TestSuite::new(inline(&findings[0].place.source.file().name()));
        suite.add_test_cases(findings.iter().map(case));
        report.add_test_suite(suite);
    }
    // The run itself is a case when it failed, and when it is clean: some readers refuse a report with none.
    let mut run = TestSuite::new("taintlint");
    for failure in &outcome.failures {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(inline(&failure.0));
        run.add_test_case(TestCase::new(inline(&failure.0), status));
    }
    if outcome.failures.is_empty() && outcome.findings.is_empty() {
        run.add_test_case(TestCase::new("no findings", TestCaseStatus::success()));
    }
    if !run.test_cases.is_empty() {
        report.add_test_suite(run);
    }
    out.write_all(report.to_string().map_err(io::Error::other)?.as_bytes())
}

fn case(finding: &Finding) -> TestCase {
    let start = finding.place.region().start;
    let help = finding.help.as_ref().map(|help| format!("\nhelp: {}", multiline(help))).unwrap_or_default();
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_message(inline(&finding.statement())).set_type(finding.severity.name());
    status.set_description(concise::line(finding, Screen::default()) + &help);
    let mut case = TestCase::new(format!("{} at {}:{}", finding.rule, start.line, start.column), status);
    case.set_classname(inline(&finding.place.source.file().name()));
    case.extra.insert("file".into(), inline(&finding.place.source.file().name()).into());
    case.extra.insert("line".into(), start.line.to_string().into());
    case
}
