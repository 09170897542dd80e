//! What the template is given. The tables are data, which the page's script draws.

use std::cmp::Reverse;
use std::io::{self, Write};

use serde::Serialize;

use super::matrix;
use crate::commands::ClusterWorkloads;
use crate::report::{full_message, inline, moves, summary};
use crate::workspace::{Moved, Outcome};

#[derive(Serialize)]
struct Page {
    style: &'static str,
    script: &'static str,
    is_diff: bool,
    what_if: Option<String>,
    summary: Option<String>,
    /// What made the run exit with 2.
    failures: Vec<String>,
    /// The files with taints or tolerations that were not read.
    unread: Vec<String>,
    notes: Vec<String>,
    findings: Vec<Finding>,
    moves: Vec<Move>,
    /// JSON that cannot end the element which holds it.
    data: String,
}

#[derive(Serialize)]
struct Finding {
    severity: &'static str,
    rule: &'static str,
    message: String,
    place: String,
    related: Vec<(&'static str, String)>,
}

#[derive(Serialize)]
struct Move {
    title: &'static str,
    heading: String,
    workloads: Vec<(String, String)>,
}

pub(crate) fn write(
    stages: &[ClusterWorkloads],
    outcome: &Outcome,
    what_if: Option<String>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut findings = Vec::from_iter(&outcome.findings);
    findings.sort_by_key(|finding| Reverse(finding.severity));
    let named = |moved: &Moved| (moves::name(moved), inline(&moved.head.to_string()));
    let of_group = |group: moves::Group| Move {
        title: group.title,
        heading: inline(&group.heading),
        workloads: group.workloads.into_iter().map(named).collect(),
    };
    let page = Page {
        style: include_str!("page.css"),
        script: concat!(
            include_str!("dom.js"),
            include_str!("reason.js"),
            include_str!("table.js"),
            include_str!("page.js")
        ),
        is_diff: outcome.moved.is_some(),
        what_if: what_if.as_deref().map(inline),
        summary: outcome.moved.as_ref().map(|_| summary::line(outcome)),
        failures: outcome.failures.iter().map(|failure| inline(&failure.0)).collect(),
        unread: outcome.unread.iter().map(|file| inline(&format!("{}: {}", file.path, file.reason))).collect(),
        notes: outcome.notes.iter().map(|note| inline(note)).collect(),
        findings: findings.into_iter().map(finding).collect(),
        moves: moves::groups(outcome).into_iter().map(of_group).collect(),
        data: serde_json::to_string(&matrix::all(stages, outcome))?.replace('<', "\\u003c"),
    };
    // By the ending of the name, the template escapes all that it is given.
    let templates = minijinja::Environment::new();
    let text = templates.render_named_str("page.html", include_str!("page.html"), minijinja::value::Serde(&page));
    writeln!(out, "{}", text.map_err(io::Error::other)?)
}

fn finding(finding: &crate::rules::Finding) -> Finding {
    Finding {
        severity: finding.severity.name(),
        rule: finding.rule.name(),
        message: inline(&full_message(finding)),
        place: inline(&finding.place.to_string()),
        related: finding.related.iter().map(|related| (related.label, inline(&related.place.to_string()))).collect(),
    }
}
