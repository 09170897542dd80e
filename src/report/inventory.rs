//! The output of `taintlint inventory`.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

use serde::Serialize;

use super::phrases::workload_name;
use super::stream::{Naming, write_json};
use super::summary::{census, counted};
use super::text::{Screen, inline};
use crate::analysis::inventory::{Household, Inventory};
use crate::analysis::{Outcome, Passed};
use crate::kube::node_set::Pool;
use crate::kube::{Labels, Str};
use crate::model::{Choice, Cluster, Extent, Reason};

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    clusters: Vec<ClusterEntry<'a>>,
    releases: Vec<Release<'a>>,
    workloads: Vec<Workload<'a>>,
    unread: Vec<&'a Passed>,
}

#[derive(Serialize)]
struct ClusterEntry<'a> {
    name: Option<Str>,
    whole: bool,
    /// Why it is not whole.
    doubt: Option<&'a str>,
    pools: Vec<PoolEntry<'a>>,
}

#[derive(Serialize)]
struct PoolEntry<'a> {
    name: &'a str,
    path: String,
    line: u32,
    /// Those that all its nodes have.
    labels: Labels,
    taints: Vec<String>,
    startup_taints: Vec<String>,
    unknown: &'a [String],
}

#[derive(Serialize)]
struct Release<'a> {
    name: Option<&'a str>,
    chart: &'a str,
    path: String,
    line: u32,
    clusters: Vec<Str>,
    /// What its workloads are known from.
    seen: &'static str,
}

#[derive(Serialize)]
struct Workload<'a> {
    #[serde(flatten)]
    naming: Naming<'a>,
    clusters: Vec<Str>,
    /// It goes to each of them, rather than to one.
    sure: bool,
    reason: Option<Reason>,
}

fn cluster_entry(cluster: &Cluster) -> ClusterEntry<'_> {
    let doubt = if let Extent::Part(doubt) = &cluster.extent { Some(&**doubt) } else { None };
    let pools = cluster.nodes().pools.iter().map(|pool| pool_entry(pool, cluster)).collect();
    ClusterEntry { name: cluster.title(), whole: cluster.is_whole(), doubt, pools }
}

fn pool_entry<'a>(pool: &'a Pool, cluster: &'a Cluster) -> PoolEntry<'a> {
    let first = &cluster.declared()[pool.nodes[0]];
    let mut labels = first.node.labels.clone();
    labels.retain(|key, value| pool.nodes.iter().all(|&at| cluster.nodes().nodes[at].labels.get(key) == Some(value)));
    let is_pool = first.node.launch.is_some();
    let taints = if is_pool { &first.node.taints } else { &pool.taints };
    PoolEntry {
        name: &pool.name,
        path: first.place.source.file().name(),
        line: first.place.region().start.line,
        labels,
        taints: taints.iter().map(ToString::to_string).collect(),
        startup_taints: first.node.startup_taints.iter().map(ToString::to_string).collect(),
        unknown: &first.unknown,
    }
}

fn releases<'a>(file: &Household<'a>) -> Vec<Release<'a>> {
    let mut releases = Vec::new();
    for object in &file.releases {
        let (name, place) =
            (object.resource.as_ref().and_then(|own| own.name.as_deref()), object.source.at(object.kind).origin());
        let (path, line, clusters) = (place.source.file().name(), place.region().start.line, titles(file.clusters()));
        let release = |chart: &'a Str| Release {
            name,
            chart,
            path: path.clone(),
            line,
            clusters: clusters.clone(),
            seen: "values",
        };
        releases.extend(object.charts.iter().map(release));
    }
    releases
}

fn titles<'c>(clusters: impl Iterator<Item = &'c Cluster>) -> Vec<Str> {
    let mut seen = HashSet::new();
    clusters.filter_map(Cluster::title).filter(|title| seen.insert(title.clone())).collect()
}

fn unread(outcome: &Outcome) -> Vec<&Passed> {
    outcome.unread.iter().chain(&outcome.passed).collect()
}

pub(crate) fn json(inventory: &Inventory, outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let mut workloads = Vec::new();
    for file in &inventory.files {
        let (clusters, sure) =
            (titles(file.clusters()), file.destination.iter().all(|choice| choice.clusters.len() == 1));
        let reason = file.destination.first().map(|choice| choice.reason);
        let workload = |naming| Workload { naming, clusters: clusters.clone(), sure, reason };
        workloads.extend(file.residents.iter().map(|resident| workload((*resident).into())));
    }
    let clusters = inventory.clusters.iter().map(cluster_entry).collect();
    let releases = inventory.files.iter().flat_map(releases).collect();
    write_json(&Report { version: 1, clusters, releases, workloads, unread: unread(outcome) }, out)
}

pub(crate) fn text(inventory: &Inventory, outcome: &Outcome, screen: Screen, out: &mut dyn Write) -> io::Result<()> {
    let mut section = |heading: String, rows: Vec<[String; 3]>| {
        writeln!(out, "{}", screen.paint("1", &inline(&heading)))?;
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let (first, second) = (width(0), width(1));
        for [name, place, rest] in &rows {
            writeln!(out, "{}", inline(format!("  {name:first$}  {place:second$}  {rest}").trim_end()))?;
        }
        writeln!(out)
    };
    for cluster in inventory.clusters.iter().map(cluster_entry) {
        let extent = cluster.doubt.map_or("whole".into(), |doubt| format!("a part, since {doubt}"));
        let heading = format!("Cluster {}: {extent}", cluster.name.unwrap_or_default());
        section(heading, cluster.pools.iter().map(pool_row).collect())?;
    }
    let mut by_destination: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for file in &inventory.files {
        let rows = file.residents.iter().map(|one| [workload_name(*one), one.head().to_string(), String::new()]);
        by_destination.entry(format!("Workloads {}", whither(file))).or_default().extend(rows);
        let row = |one: Release| {
            [one.name.unwrap_or_default().into(), format!("{}:{}", one.path, one.line), format!("chart {}", one.chart)]
        };
        by_destination
            .entry(format!("Releases {}", whither(file)))
            .or_default()
            .extend(releases(file).into_iter().map(row));
    }
    for (heading, rows) in by_destination.into_iter().filter(|(_, rows)| !rows.is_empty()) {
        section(heading, rows)?;
    }
    let passed: Vec<_> =
        unread(outcome).iter().map(|one| [one.path.clone(), one.reason.clone(), String::new()]).collect();
    if !passed.is_empty() {
        section("Not read".into(), passed)?;
    }
    writeln!(
        out,
        "Read {}; found {}.",
        counted(outcome.summary.files, "file"),
        census(outcome.census.unwrap_or_default())
    )
}

fn pool_row(pool: &PoolEntry) -> [String; 3] {
    let mut facts = pool.taints.clone();
    facts.extend(pool.startup_taints.iter().map(|taint| format!("{taint} (start-up)")));
    facts.extend(pool.unknown.iter().map(|unknown| format!("unknown {unknown}")));
    let facts = if facts.is_empty() { "no taints".into() } else { facts.join(", ") };
    [pool.name.into(), format!("{}:{}", pool.path, pool.line), facts]
}

fn whither(file: &Household) -> String {
    let phrase = |choice: &Choice| {
        let names = titles(choice.clusters.iter()).join(", ");
        let place = if choice.clusters.len() > 1 { format!("in one of {names}") } else { format!("in {names}") };
        match choice.reason {
            Reason::Listed => format!("{place}, by `clusters:`"),
            Reason::Given => format!("{place}, the only cluster that is given"),
            Reason::SameStream => format!("{place}, which is declared with them"),
            Reason::FluxEntry => format!("{place}, whose Flux entry folder leads to them"),
            Reason::Name => format!("{place}, by the name in their path"),
            Reason::Nearness => format!("{place}, by nearness"),
            Reason::NoPools => "in no known cluster".into(),
        }
    };
    file.destination.iter().map(phrase).collect::<Vec<_>>().join("; and ")
}
