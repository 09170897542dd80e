//! The tables of the page as data. What a row or a column says stands once, so a cell is one number. `dom.js` has the
//! same types.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::verdict::{Line, Verdict, Verdicts, line};
use crate::clusters::{Cluster, Extent};
use crate::commands::place::{Placement, PlacementRow, PlacementStatus};
use crate::commands::{ClusterWorkloads, doubts};
use crate::kube::admission::Origin;
use crate::kube::node_set::Pool;
use crate::kube::{Str, Taint};
use crate::report::{inline, standing, workload_name};
use crate::rules::{Move, Way, toleration_yaml};
use crate::workspace::Outcome;

#[derive(Serialize)]
pub(super) struct Matrices {
    clusters: Vec<Matrix>,
    verdicts: Vec<Verdict>,
}

#[derive(Serialize)]
struct Matrix {
    title: String,
    /// Why it may have other pools.
    doubt: Option<String>,
    pools: Vec<Column>,
    /// Each distinct taint of its pools, and the toleration for it as YAML.
    taints: Vec<(String, String)>,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Column {
    name: String,
    place: String,
    /// The position of each among the cluster's, and where it is written. One that `--taint` adds has no place.
    taints: Vec<(usize, Option<String>)>,
    /// Those that some workload asks for.
    labels: BTreeMap<String, String>,
    unknown: Vec<String>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    place: String,
    problem: Option<&'static str>,
    guess: bool,
    changed: bool,
    /// The pools that a change has removed from under it.
    removed: Vec<String>,
    /// Where a toleration is to be added.
    list: Line,
    assumes: Vec<String>,
    /// Each toleration, with the positions of the cluster's taints that it lets the workload past.
    tolerations: Vec<(Line, Vec<usize>)>,
    /// For each pool, a position in the verdicts.
    cells: Vec<usize>,
}

pub(super) fn all(stages: &[ClusterWorkloads], outcome: &Outcome) -> Matrices {
    let mut verdicts = Verdicts::default();
    let mut clusters: Vec<_> =
        standing::in_use(stages).map(|(cluster, rows)| matrix(cluster, &rows, outcome, &mut verdicts)).collect();
    clusters.sort_by_key(|matrix| !matrix.rows.iter().any(|row| row.changed));
    Matrices { clusters, verdicts: verdicts.into_list() }
}

fn matrix(cluster: &Cluster, rows: &[PlacementRow], outcome: &Outcome, verdicts: &mut Verdicts) -> Matrix {
    let here = outcome.moved.iter().flatten().filter(|moved| moved.cluster == cluster.title());
    let moved: HashMap<_, _> =
        here.map(|moved| ((&moved.head, &moved.resource, moved.component.as_deref()), &moved.moves[..])).collect();
    let mut of_row = |placed: &PlacementRow| {
        let workload_ref = placed.placement.workload_ref();
        let moves = moved.get(&(&workload_ref.head(), &*workload_ref.identity(), workload_ref.component())).copied();
        row(placed, cluster, moves.unwrap_or_default(), verdicts)
    };
    let mut all: Vec<_> = rows.iter().map(&mut of_row).collect();
    all.sort_by_key(|row| !row.changed);
    let pods = rows.iter().map(|row| &row.placement.workload_ref().workload.spec);
    let asked: HashSet<_> = pods.flat_map(|pod| pod.selector.requirements()).map(|label| &label.key).collect();
    Matrix {
        title: inline(&standing::title(cluster)),
        doubt: if let Extent::Part(doubt) = &cluster.extent { Some(inline(doubt)) } else { None },
        pools: cluster.nodes().pools.iter().map(|pool| column(pool, cluster, &asked)).collect(),
        taints: cluster.taints().iter().map(|taint| (inline(&taint.to_string()), toleration_yaml(taint))).collect(),
        rows: all,
    }
}

fn column(pool: &Pool, cluster: &Cluster, asked: &HashSet<&Str>) -> Column {
    let declared = &cluster.declared()[pool.nodes[0]];
    let taint = |taint: &Taint| {
        // A cloud may taint a pool without being told, and then the pool is the place.
        let place = declared.node.taints.contains(taint).then(|| inline(&declared.place_of(taint).to_string()));
        Some((cluster.taints().binary_search(taint).ok()?, place))
    };
    let labels = declared.node.labels.iter().filter(|(key, _)| asked.contains(key));
    Column {
        name: inline(&standing::pool_name(pool, cluster.nodes())),
        place: inline(&declared.place.to_string()),
        taints: pool.taints.iter().filter_map(taint).collect(),
        labels: labels.map(|(key, value)| (inline(key), inline(value))).collect(),
        unknown: declared.unknown.iter().map(|unknown| inline(unknown)).collect(),
    }
}

fn row(row: &PlacementRow, cluster: &Cluster, moves: &[Move], verdicts: &mut Verdicts) -> Row {
    let (placement, nodes) = (&row.placement, cluster.nodes());
    let (workload_ref, assigned) = (placement.workload_ref(), placement.assigned());
    let cells = row.fits.iter().zip(&nodes.pools).map(|(fit, pool)| {
        let is_here = |one: &&Move| {
            one.way != Way::Gone && pool.nodes.iter().any(|&at| one.nodes.contains(&nodes.nodes[at].name))
        };
        verdicts.position(Verdict::of(placement, fit, (pool, &nodes.nodes[pool.nodes[0]]), moves.iter().find(is_here)))
    });
    let removed: Vec<_> = moves.iter().filter(|one| one.way == Way::Gone).map(|one| inline(&one.target())).collect();
    // What a change leaves with no known pool is a problem, even where the cluster may have others.
    let is_stranded = !removed.is_empty() && row.status == PlacementStatus::Elsewhere && !assigned.is_guess;
    let status = if is_stranded { PlacementStatus::Stranded } else { row.status };
    let doubts = doubts(workload_ref, cluster).into_iter().map(|doubt| format!("Not known: {doubt}."));
    let of_chart =
        assigned.output.and_then(|output| output.assumes.as_ref()).map(|sentence| format!("Assumed: {sentence}"));
    Row {
        name: workload_name(workload_ref),
        place: inline(&workload_ref.head().to_string()),
        problem: (row.is_problem() || is_stranded).then(|| standing::status(status, cluster)),
        guess: assigned.is_guess,
        changed: !moves.is_empty(),
        removed,
        list: list_to_edit(placement),
        assumes: doubts.chain(of_chart).map(|sentence| inline(&sentence)).collect(),
        tolerations: tolerations(placement, cluster),
        cells: cells.collect(),
    }
}

fn list_to_edit(placement: &Placement) -> Line {
    let workload_ref = placement.workload_ref();
    let (resource, all) =
        (workload_ref.identity(), placement.assigned().output.map_or(&[][..], |output| &output.advice));
    let advice = all.iter().find(|advice| advice.kind == resource.kind && Some(&advice.name) == resource.name.as_ref());
    let place = advice.and_then(|advice| advice.place.as_ref()?.written()).or_else(|| workload_ref.place().written());
    let list = match advice.map(|advice| (&advice.list, &advice.chart)) {
        Some((Some(list), _)) => format!("the value {list}"),
        Some((None, chart)) => format!("its pod spec, for which the chart {chart} has no value"),
        None => workload_ref.workload.list_path(),
    };
    line(&list, Some(&place.unwrap_or_else(|| workload_ref.head())))
}

fn tolerations(placement: &Placement, cluster: &Cluster) -> Vec<(Line, Vec<usize>)> {
    let mut all = Vec::<(_, Line, Vec<usize>)>::new();
    for (at, taint) in cluster.taints().iter().enumerate() {
        let Some((toleration, origin)) = placement.toleration_for(taint) else { continue };
        if let Some((.., taints)) = all.iter_mut().find(|(known, ..)| *known == toleration) {
            taints.push(at);
            continue;
        }
        let line = match origin {
            Err(Origin::Added(by)) => line(&format!("Tolerated by {toleration}, which {by} adds"), None),
            origin => line(&format!("Tolerated by {toleration}"), origin.ok().as_ref()),
        };
        all.push((toleration, line, vec![at]));
    }
    all.into_iter().map(|(_, line, taints)| (line, taints)).collect()
}
