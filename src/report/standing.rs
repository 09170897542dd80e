//! How the formats of `place` and `evict` speak of clusters, pools and workloads.

use std::io::{self, Write};

use foldhash::HashMap;

use super::summary::counted;
use super::{Screen, inline, padded, width, workload_name};
use crate::clusters::{Cluster, WorkloadRef};
use crate::commands::ClusterWorkloads;
use crate::commands::place::rows;
use crate::commands::place::{Fit, PlacementRow, PlacementStatus};
use crate::kube::node_set::{NodeSet, Pool};
use crate::kube::placement::Refusal;
use crate::rules::listing;

/// How many reasons are given for the pools that a workload without problems does not run on.
const FEW_REASONS: usize = 3;

/// The clusters that have workloads, or the only one.
pub(super) fn in_use<'s>(stages: &'s [ClusterWorkloads]) -> impl Iterator<Item = (&'s Cluster, Vec<PlacementRow<'s>>)> {
    stages.iter().map(|stage| (&stage.cluster, rows(stage))).filter(|(_, rows)| !rows.is_empty() || stages.len() == 1)
}

pub(super) fn title(cluster: &Cluster) -> String {
    cluster.title().map_or("In no known cluster".into(), |name| format!("Cluster {name}"))
}

pub(super) fn pool_name(pool: &Pool, known: &NodeSet) -> String {
    match pool.nodes[..] {
        [only] if known.nodes[only].launch.is_none() => known.nodes[only].name.to_string(),
        [_] => pool.name.to_string(),
        _ => format!("{} ({})", pool.name, pool.nodes.len()),
    }
}

pub(super) fn status(status: PlacementStatus, cluster: &Cluster) -> &'static str {
    match status {
        PlacementStatus::Stranded if cluster.is_whole() => "Can run nowhere",
        PlacementStatus::Stranded => "Can run on no known pool",
        PlacementStatus::Gap => "Misses a pool",
        PlacementStatus::Elsewhere if cluster.has_nodes() => "Selects no known pool",
        PlacementStatus::Elsewhere => "No pool is known",
        PlacementStatus::Placed => "Runs",
    }
}

/// `yes`, `no` or `3 of 5`, with a score that is not the best.
pub(super) fn answer(fit: &Fit) -> String {
    let answer = match fit.fitting {
        0 => return "no".into(),
        all if all == fit.total => "yes".to_owned(),
        some => format!("{some} of {}", fit.total),
    };
    if fit.score < 100 { format!("{answer} (score {})", fit.score) } else { answer }
}

/// The rows that fare just alike, in the order of the first of each.
pub(super) fn alike<'r, 's>(rows: &'r [PlacementRow<'s>]) -> Vec<Vec<&'r PlacementRow<'s>>> {
    let (mut groups, mut positions) = (Vec::new(), HashMap::default());
    for row in rows {
        let at = *positions.entry((row.status, row.placement.assigned().is_guess, &row.fits)).or_insert(groups.len());
        groups.resize_with(groups.len().max(at + 1), Vec::new);
        groups[at].push(row);
    }
    groups
}

/// Where it runs, then one line for each reason why not elsewhere.
pub(super) fn account(row: &PlacementRow, cluster: &Cluster) -> Vec<String> {
    let (known, mut open, mut closed) = (cluster.nodes(), Vec::new(), Vec::<(Refusal, Vec<_>)>::new());
    for (fit, pool) in row.fits.iter().zip(&known.pools) {
        let name = pool_name(pool, known);
        match answer(fit).as_str() {
            "no" => {}
            "yes" => open.push(name.clone()),
            partly => open.push(format!("{name}: {}", partly.trim_start_matches("yes "))),
        }
        let Some(refusal) = fit.refusal else { continue };
        match closed.iter_mut().find(|(other, _)| *other == refusal) {
            Some((_, pools)) => pools.push(name),
            None => closed.push((refusal, vec![name])),
        }
    }
    closed.sort_by_key(|(refusal, _)| refusal.is_by_selector());
    let mut lines = vec![match row.status {
        PlacementStatus::Placed if closed.is_empty() && open.len() > FEW_REASONS => {
            format!("Runs on all {} pools", open.len())
        }
        PlacementStatus::Placed => format!("Runs on {}", open.join(", ")),
        PlacementStatus::Gap => format!("{}; runs on {}", status(row.status, cluster), listing(open)),
        other => status(other, cluster).into(),
    }];
    if row.placement.assigned().is_guess {
        lines[0] += ", if it goes to this cluster";
    }
    let shown = if row.status == PlacementStatus::Placed && closed.len() > FEW_REASONS + 1 {
        FEW_REASONS
    } else {
        closed.len()
    };
    lines.extend(closed[..shown].iter().map(|(refusal, pools)| format!("not on {}: {refusal}", listing(pools))));
    let others: usize = closed[shown..].iter().map(|(_, pools)| pools.len()).sum();
    lines.extend((others > 0).then(|| format!("not on {}, for other reasons", counted(others, "more pool"))));
    lines
}

/// One line each, with its file. Where that is too long the file has the next line, and may lose its first folders.
pub(super) fn write_workloads<'r>(
    workloads: impl Iterator<Item = WorkloadRef<'r>>,
    screen: Screen,
    out: &mut dyn Write,
) -> io::Result<()> {
    let workloads: Vec<_> = workloads.map(|one| (workload_name(one), inline(&one.head().to_string()))).collect();
    let longest = workloads.iter().map(|(name, _)| width(name)).max().unwrap_or(0);
    for (name, file) in workloads {
        let lines = [format!("  - {}  {file}", padded(&name, longest)), format!("  - {name}  {file}")];
        match lines.iter().find(|line| width(line) <= screen.width) {
            Some(line) => writeln!(out, "{line}")?,
            None => {
                let shorter = file.match_indices('/').map(|(at, _)| format!("…{}", &file[at..]));
                let fitting = [file.clone()].into_iter().chain(shorter).find(|own| width(own) + 6 <= screen.width);
                writeln!(
                    out,
                    "{}\n{}",
                    screen.wrap(&format!("- {name}"), "  "),
                    screen.wrap(&fitting.unwrap_or(file), "      ")
                )?;
            }
        }
    }
    Ok(())
}
