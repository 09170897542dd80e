//! The output of `taintlint inventory`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::phrases::workload_name;
use super::stream::{Naming, write_json};
use super::summary::{counted, counts};
use super::text::{Screen, inline};
use crate::build::Fidelity;
use crate::clusters::{Certainty, Choice, Cluster, Extent, Reason};
use crate::commands::inventory::{BuildWorkloads, Inventory};
use crate::kube::Selector;
use crate::kube::node_set::Pool;
use crate::kube::{Labels, Requirement, Str, Term};
use crate::rules::UnjudgedList;
use crate::workspace::{Outcome, Skipped};

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    clusters: Vec<ClusterEntry<'a>>,
    releases: Vec<Release<'a>>,
    workloads: Vec<Workload<'a>>,
    unread: Vec<&'a Skipped>,
    unjudged: Vec<Unjudged<'a>>,
}

#[derive(Serialize)]
struct Unjudged<'a> {
    path: String,
    line: u32,
    field: Option<&'a str>,
    reason: &'a str,
    remedy: &'a str,
}

fn unjudged(outcome: &Outcome) -> Vec<Unjudged<'_>> {
    let lists = outcome.coverage.unjudged.iter();
    lists
        .map(|UnjudgedList { place, field, reason, remedy, .. }| Unjudged {
            path: place.source.file().name(),
            line: place.region().start.line,
            field: field.as_deref(),
            reason,
            remedy,
        })
        .collect()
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
    seen: Fidelity,
    /// What of its values is not known.
    unknown: BTreeSet<String>,
    /// The command that fetches its chart, for `--chart-dir`.
    pull: Option<Vec<String>>,
    #[serde(skip)]
    whither: String,
}

#[derive(Serialize)]
struct Workload<'a> {
    #[serde(flatten)]
    naming: Naming<'a>,
    clusters: Vec<Str>,
    /// It goes to each of them, rather than to one.
    sure: bool,
    certainty: Option<Certainty>,
    reason: Option<Reason>,
    /// Those that are known and valid, before admission.
    tolerations: Vec<String>,
    /// What it requires of a node, as alternatives.
    selects: Vec<Vec<String>>,
    /// Nothing unknown has a say in these two.
    fully_known: bool,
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

/// One that goes to several clusters, or has several streams, is listed once.
fn releases<'a>(inventory: &Inventory<'a>) -> Vec<Release<'a>> {
    let mut all = BTreeMap::new();
    for file in &inventory.builds {
        // One that names no chart is a patch, which no overlay has applied.
        let Some((release, head, seen)) = file.release.filter(|(release, ..)| !release.chart.name.is_empty()) else {
            continue;
        };
        let (name, chart) = (release.name(), release.chart.name.as_str());
        let (path, line) = (head.source.file().name(), head.region().start.line);
        let new = Release {
            name,
            chart,
            path: path.clone(),
            line,
            clusters: Vec::new(),
            seen,
            unknown: BTreeSet::new(),
            pull: release.chart.pull(),
            whither: whither(file),
        };
        let own = all.entry((path, line, name, chart)).or_insert(new);
        for title in titles(file.clusters()) {
            if !own.clusters.contains(&title) {
                own.whither = if own.clusters.is_empty() || own.whither == whither(file) {
                    whither(file)
                } else {
                    "in several clusters".into()
                };
                own.clusters.push(title);
            }
        }
        own.seen = own.seen.max(seen);
        own.unknown.extend(release.values.gaps.iter().cloned());
        own.unknown.extend(
            release.values.secrets.iter().map(|layer| format!("{layer} is not read, and is taken to set no placement")),
        );
        own.pull.take_if(|_| seen == Fidelity::Rendered);
    }
    all.into_values().collect()
}

fn release_row(release: &Release) -> [String; 3] {
    let seen = match release.seen {
        Fidelity::Values => "of which only the values are known",
        Fidelity::Evaluated => "read from its templates",
        Fidelity::Catalogue => "known from the catalogue",
        Fidelity::Rendered => "rendered",
    };
    let facts = [format!("chart {}, {seen}", release.chart)].into_iter().chain(release.unknown.iter().cloned());
    [
        release.name.unwrap_or_default().into(),
        format!("{}:{}", release.path, release.line),
        facts.collect::<Vec<_>>().join("; "),
    ]
}

/// As a shell takes it.
fn command_line(words: &[String]) -> String {
    let is_plain = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./:=+".contains(&byte));
    let quoted =
        |word: &String| if is_plain(word) { word.clone() } else { format!("'{}'", word.replace('\'', r"'\''")) };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

fn titles<'c>(clusters: impl Iterator<Item = &'c Cluster>) -> Vec<Str> {
    let mut seen = HashSet::default();
    clusters.filter_map(Cluster::title).filter(|title| seen.insert(title.clone())).collect()
}

/// One for each term of its node affinity, with its `nodeSelector` in each.
fn alternatives(selector: &Selector) -> Vec<Vec<String>> {
    let worded =
        |own: &Requirement| format!("{} {:?} {}", own.key, own.relation, own.values.join(",")).trim_end().to_owned();
    let with_term = |term: &Term| {
        let all: BTreeSet<_> = selector.labels.iter().chain(&term.labels).chain(&term.names).map(worded).collect();
        Vec::from_iter(all)
    };
    selector
        .terms
        .as_ref()
        .map_or_else(|| vec![with_term(&Term::default())], |terms| terms.iter().map(with_term).collect())
}

fn unread(outcome: &Outcome) -> Vec<&Skipped> {
    outcome.unread.iter().chain(&outcome.passed).collect()
}

pub(crate) fn json(inventory: &Inventory, outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let (mut workloads, mut of_overlays) = (Vec::<Workload>::new(), HashMap::default());
    for file in &inventory.builds {
        let (clusters, sure) =
            (titles(file.clusters()), file.destination.iter().all(|choice| choice.certainty() != Certainty::Shared));
        let reason = file.destination.first().map(|choice| choice.reason);
        for &workload_ref in &file.workloads {
            let tolerations: Vec<_> = workload_ref.workload.spec.tolerations.iter().map(ToString::to_string).collect();
            // What several overlays leave the same is listed once, with all their clusters.
            if sure && !clusters.is_empty() && file.is_overlay {
                let key = (workload_ref.head(), workload_ref.identity(), workload_ref.component(), tolerations.clone());
                let at = *of_overlays.entry(key).or_insert(workloads.len());
                if let Some(same) = workloads.get_mut(at) {
                    let others: Vec<_> =
                        clusters.iter().filter(|name| !same.clusters.contains(name)).cloned().collect();
                    same.clusters.extend(others);
                    continue;
                }
            }
            workloads.push(Workload {
                naming: workload_ref.into(),
                clusters: clusters.clone(),
                sure,
                certainty: file.destination.first().map(Choice::certainty),
                reason,
                tolerations,
                selects: alternatives(&workload_ref.workload.spec.selector),
                fully_known: workload_ref.workload.is_fully_known(),
            });
        }
    }
    let clusters = inventory.clusters.iter().map(cluster_entry).collect();
    let releases = releases(inventory);
    write_json(
        &Report { version: 1, clusters, releases, workloads, unread: unread(outcome), unjudged: unjudged(outcome) },
        out,
    )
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
        let extent = cluster
            .doubt
            .map_or("all its pools are known".into(), |doubt| format!("may have more nodes, since {doubt}"));
        let heading = format!("Cluster {}: {extent}", cluster.name.unwrap_or_default());
        section(heading, cluster.pools.iter().map(pool_row).collect())?;
    }
    let mut by_destination: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for file in &inventory.builds {
        let rows = file.workloads.iter().map(|one| [workload_name(*one), one.head().to_string(), String::new()]);
        by_destination.entry(format!("Workloads {}", whither(file))).or_default().extend(rows);
    }
    let releases = releases(inventory);
    for release in &releases {
        by_destination.entry(format!("Releases {}", release.whither)).or_default().push(release_row(release));
    }
    for (heading, rows) in by_destination.into_iter().filter(|(_, rows)| !rows.is_empty()) {
        section(heading, rows)?;
    }
    let pulls: BTreeSet<_> = releases.iter().filter_map(|release| release.pull.as_deref()).map(command_line).collect();
    if !pulls.is_empty() {
        let rows = pulls.into_iter().map(|line| [line, String::new(), String::new()]);
        section(
            "To render the remote charts, run these in a folder, and give that as --chart-dir".into(),
            rows.collect(),
        )?;
    }
    let mut by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for Unjudged { path, line, field, reason, remedy } in unjudged(outcome) {
        by_reason.entry((reason, remedy)).or_default().push([
            format!("{path}:{line}"),
            field.unwrap_or_default().into(),
            String::new(),
        ]);
    }
    for ((reason, remedy), rows) in by_reason {
        section(format!("Not judged, since {reason}: {remedy}"), rows)?;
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
        counts(outcome.counts.unwrap_or_default())
    )
}

fn pool_row(pool: &PoolEntry) -> [String; 3] {
    let mut facts = pool.taints.clone();
    facts.extend(pool.startup_taints.iter().map(|taint| format!("{taint} (start-up)")));
    facts.extend(pool.unknown.iter().map(|unknown| format!("unknown {unknown}")));
    let facts = if facts.is_empty() { "no taints".into() } else { facts.join(", ") };
    [pool.name.into(), format!("{}:{}", pool.path, pool.line), facts]
}

fn whither(file: &BuildWorkloads) -> String {
    let phrase = |choice: &Choice| {
        let names = titles(choice.clusters.iter()).join(", ");
        let place = if choice.clusters.len() > 1 { format!("in one of {names}") } else { format!("in {names}") };
        match choice.reason {
            Reason::Listed => format!("{place}, by `clusters:`"),
            Reason::Given => format!("{place}, the only cluster that is given"),
            Reason::Reference => format!("{place}, which their destination or context names"),
            Reason::SameStream => format!("{place}, which is declared with them"),
            Reason::FluxEntry => format!("{place}, whose Flux entry folder leads to them"),
            Reason::Name => format!("{place}, by the name in their path"),
            Reason::Nearness if choice.clusters.len() > 1 => format!("shared by {names}, as far as can be told"),
            Reason::Beside => format!("{place}, or in another beside them"),
            Reason::Unclaimed => {
                format!("probably {place}, the only one on their platform that nothing beside them is named after")
            }
            Reason::Tolerations => format!("probably {place}, which has the taints that they tolerate"),
            Reason::OnlyKnown => format!("probably {place}, the only one near them whose nodes are known"),
            Reason::TestData => "in no cluster, since they are test data".into(),
            Reason::OtherDestination => "in no known cluster, since their destination names another".into(),
            Reason::Sibling => {
                "in no known cluster, since the files or folders beside them are named after clusters and they are not"
                    .into()
            }
            Reason::OtherEnvironment => {
                "in no known cluster, since another environment of the Terraform is chosen".into()
            }
            Reason::OtherPlatform => "in no known cluster, since they select nodes of another platform".into(),
            Reason::Nearness => format!("{place}, whose pools are in the nearest folder"),
            Reason::NoPools => "in no known cluster".into(),
        }
    };
    file.destination.iter().map(phrase).collect::<Vec<_>>().join("; and ")
}
