//! The JSON format, version 1.

use std::io::{self, Write};

use serde::Serialize;

use super::{Streamed, moves, write_json};
use crate::config::Severity;
use crate::kube::Resource;
use crate::rules::{Finding, Safety};
use crate::source::Region;
use crate::workspace::{Counts, Outcome};

#[derive(Serialize)]
struct Report<'a, F> {
    version: u32,
    findings: F,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<moves::Entry<'a>>>,
    summary: Summary,
    failures: Vec<&'a str>,
}

#[derive(Serialize)]
struct Summary {
    files: usize,
    documents: usize,
    skipped: usize,
    errors: usize,
    warnings: usize,
    infos: usize,
    suppressed: usize,
    baselined: usize,
    fixed: usize,
    clusters: usize,
    pools: usize,
    workloads: usize,
    unread: usize,
    judged: usize,
    unjudged: usize,
}

#[derive(Serialize)]
struct Place {
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
}

impl From<Region> for Place {
    fn from(Region { start, end }: Region) -> Self {
        Self { line: start.line, column: start.column, end_line: end.line, end_column: end.column }
    }
}

#[derive(Serialize)]
struct Entry<'a> {
    rule: &'a str,
    severity: Severity,
    message: &'a str,
    help: Option<&'a str>,
    assumes: &'a [String],
    path: String,
    #[serde(flatten)]
    place: Place,
    resource: Option<&'a Resource>,
    field: Option<&'a str>,
    template: Option<&'a str>,
    fix: Option<Fix<'a>>,
    cluster: Option<&'a str>,
    related: Vec<Related>,
}

#[derive(Serialize)]
struct Related {
    path: String,
    #[serde(flatten)]
    place: Place,
    message: &'static str,
}

#[derive(Serialize)]
struct Fix<'a> {
    safe: bool,
    title: &'a str,
    edits: [Edit; 1],
}

#[derive(Serialize)]
struct Edit {
    #[serde(flatten)]
    place: Place,
    text: String,
}

fn entry(finding: &Finding) -> Entry<'_> {
    let related = finding.related.iter().map(|related| Related {
        path: related.place.source.file().name(),
        place: related.place.region().into(),
        message: related.label,
    });
    Entry {
        rule: finding.rule.name(),
        severity: finding.severity,
        message: &finding.message,
        help: finding.help.as_deref(),
        assumes: &finding.assumes,
        path: finding.place.source.file().name(),
        place: finding.place.region().into(),
        resource: finding.resource(),
        field: finding.field.as_deref(),
        template: finding.template.as_deref(),
        fix: finding.edit().map(|(fix, edit)| Fix {
            safe: fix.safety == Safety::Safe,
            title: &fix.title,
            edits: [Edit { place: finding.place.source.at(edit.span).region().into(), text: edit.text }],
        }),
        cluster: finding.cluster.as_deref(),
        related: related.collect(),
    }
}

pub(super) fn write(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let (counts, Counts { clusters, pools, workloads }) = (&outcome.summary, outcome.counts.unwrap_or_default());
    let summary = Summary {
        files: counts.files,
        documents: counts.documents,
        skipped: counts.skipped(),
        errors: outcome.count(Severity::Error),
        warnings: outcome.count(Severity::Warning),
        infos: outcome.count(Severity::Info),
        suppressed: counts.suppressed,
        baselined: counts.baselined,
        fixed: counts.fixed,
        clusters,
        pools,
        workloads,
        unread: outcome.unread_files(),
        judged: outcome.coverage.judged,
        unjudged: outcome.coverage.unjudged.len(),
    };
    let findings = Streamed(|| outcome.findings.iter().map(entry));
    let failures = outcome.failures.iter().map(|failure| failure.0.as_str()).collect();
    write_json(
        &Report { version: 1, findings, moves: outcome.moved.as_deref().map(moves::entries), summary, failures },
        out,
    )
}
