//! What the template is given.

use std::collections::HashMap;
use std::io::{self, Write};

use serde::Serialize;

use super::reason::{self, Line};
use crate::clusters::{Cluster, Extent};
use crate::commands::ClusterWorkloads;
use crate::commands::place::PlacementRow;
use crate::kube::node_set::Pool;
use crate::kube::placement::Refusal;
use crate::report::{full_message, inline, moves, standing, summary, workload_name};
use crate::rules::{Move, Way};
use crate::workspace::{Moved, Outcome};

#[derive(Serialize)]
struct Page {
    style: &'static str,
    script: &'static str,
    is_diff: bool,
    summary: Option<String>,
    /// What failed, and what the answer rests on.
    notes: Vec<String>,
    findings: Vec<Finding>,
    moves: Vec<(String, Vec<(String, String)>)>,
    clusters: Vec<Matrix>,
    /// Many cells share one.
    reasons: Vec<Vec<Line>>,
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
struct Matrix {
    title: String,
    /// Why it may have other pools.
    doubt: Option<String>,
    pools: Vec<Column>,
    rows: Vec<Workload>,
}

#[derive(Serialize)]
struct Column {
    name: String,
    taints: Vec<String>,
    place: String,
}

#[derive(Serialize)]
struct Workload {
    name: String,
    place: String,
    problem: Option<&'static str>,
    is_changed: bool,
    cells: Vec<Cell>,
}

#[derive(Serialize)]
struct Cell {
    /// The class that gives it its look.
    state: &'static str,
    text: String,
    change: Option<&'static str>,
    /// A position in the page's reasons.
    reason: usize,
}

type Reasons = HashMap<Vec<Line>, usize>;

pub(crate) fn write(stages: &[ClusterWorkloads], outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let mut reasons = Reasons::new();
    let mut clusters: Vec<_> =
        standing::in_use(stages).map(|(cluster, rows)| matrix(cluster, &rows, outcome, &mut reasons)).collect();
    clusters.sort_by_key(|matrix| !matrix.rows.iter().any(|row| row.is_changed));
    let mut reasons = Vec::from_iter(reasons);
    reasons.sort_by_key(|(_, at)| *at);
    let named = |moved: &Moved| (moves::name(moved), inline(&moved.head.to_string()));
    let page = Page {
        style: include_str!("page.css"),
        script: include_str!("page.js"),
        is_diff: outcome.moved.is_some(),
        summary: outcome.moved.as_ref().map(|_| summary::line(outcome)),
        notes: outcome
            .failures
            .iter()
            .map(|failure| &failure.0)
            .chain(&outcome.notes)
            .map(|note| inline(note))
            .collect(),
        findings: outcome.findings.iter().map(finding).collect(),
        moves: moves::harmless(outcome)
            .into_iter()
            .map(|(heading, all)| (inline(&heading), all.into_iter().map(named).collect()))
            .collect(),
        clusters,
        reasons: reasons.into_iter().map(|(lines, _)| lines).collect(),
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

fn matrix(cluster: &Cluster, rows: &[PlacementRow], outcome: &Outcome, reasons: &mut Reasons) -> Matrix {
    let column = |pool: &Pool| Column {
        name: inline(&standing::pool_name(pool, cluster.nodes())),
        taints: pool.taints.iter().map(|taint| inline(&taint.to_string())).collect(),
        place: inline(&cluster.declared()[pool.nodes[0]].place.to_string()),
    };
    let here = outcome.moved.iter().flatten().filter(|moved| moved.cluster == cluster.title());
    let moved: HashMap<_, _> =
        here.map(|moved| ((&moved.head, &moved.resource, moved.component.as_deref()), &moved.moves[..])).collect();
    let mut workloads = Vec::new();
    for row in rows {
        let workload_ref = row.placement.workload_ref();
        let moves = moved
            .get(&(&workload_ref.head(), &*workload_ref.identity(), workload_ref.component()))
            .copied()
            .unwrap_or_default();
        workloads.push(workload(row, cluster, moves, reasons));
    }
    workloads.sort_by_key(|workload| !workload.is_changed);
    Matrix {
        title: inline(&standing::title(cluster)),
        doubt: if let Extent::Part(doubt) = &cluster.extent { Some(inline(doubt)) } else { None },
        pools: cluster.nodes().pools.iter().map(column).collect(),
        rows: workloads,
    }
}

fn workload(row: &PlacementRow, cluster: &Cluster, moves: &[Move], reasons: &mut Reasons) -> Workload {
    let mut cells = Vec::new();
    for (fit, pool) in row.fits.iter().zip(&cluster.nodes().pools) {
        let is_here = |one: &&Move| {
            one.way != Way::Gone && pool.nodes.iter().any(|&at| one.nodes.contains(&cluster.nodes().nodes[at].name))
        };
        let (change, next) = (moves.iter().find(is_here), reasons.len());
        let (state, text) = match fit.refusal {
            _ if fit.fitting > 0 => (if fit.fitting == fit.total { "runs" } else { "partly" }, standing::answer(fit)),
            Some(refusal) if refusal.is_by_selector() => ("unselected", "not selected".into()),
            Some(Refusal::Taint(_)) => ("blocked", "taint".into()),
            _ => ("blocked", "no".into()),
        };
        let reason = *reasons.entry(reason::of(row, (fit, pool), cluster, change)).or_insert(next);
        cells.push(Cell { state, text, change: change.map(word_for), reason });
    }
    let workload_ref = row.placement.workload_ref();
    Workload {
        name: workload_name(workload_ref),
        place: inline(&workload_ref.head().to_string()),
        problem: row.status.is_problem().then(|| standing::status(row.status, cluster)),
        is_changed: !moves.is_empty(),
        cells,
    }
}

fn word_for(change: &Move) -> &'static str {
    match change.way {
        _ if change.evicted_after.is_some() => "evicted",
        Way::Gained => "gained",
        Way::Missed(_) => "new gap",
        _ => "lost",
    }
}
