//! The output of `taintlint place`.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write as _;
use std::io::{self, Write};

use serde::Serialize;

use super::{Screen, Streamed, inline, workload_name, write_json};
use crate::kube;
use crate::kube::cluster::{Cluster, Pool};
use crate::kube::placement::{Refusal, score};
use crate::lint::simulate::Placement;
use crate::manifest::Resource;

/// Up to this many pools, the reasons stand in the cells.
const FEW_POOLS: usize = 3;

#[derive(Clone, Copy, Default)]
struct Cell<'c> {
    fitting: usize,
    /// The fewest untolerated `PreferNoSchedule` taints of a node that fits.
    dislikes: usize,
    refusal: Option<Refusal<'c>>,
}

fn cells<'c>(placement: &Placement<'c>, cluster: &'c Cluster) -> (Vec<Cell<'c>>, usize) {
    let (mut cells, mut most) = (vec![Cell::default(); cluster.pools.len()], 0);
    for (group, verdict) in placement.verdicts(cluster) {
        let cell = &mut cells[group.pool];
        match verdict {
            Ok(()) => {
                let dislikes = placement.dislikes(cluster.sample(group));
                cell.dislikes = if cell.fitting == 0 { dislikes } else { cell.dislikes.min(dislikes) };
                cell.fitting += group.nodes.len();
                most = most.max(dislikes);
            }
            // A cordon on one node says less about a pool than a reason that holds for the others.
            Err(refusal) if cell.refusal.is_none_or(|it| it == Refusal::Cordoned) => cell.refusal = Some(refusal),
            Err(_) => {}
        }
    }
    for (cell, pool) in cells.iter_mut().zip(&cluster.pools).filter(|(cell, pool)| cell.fitting < pool.nodes.len()) {
        cell.refusal =
            cell.refusal.or_else(|| pool.nodes.iter().find_map(|&at| placement.verdict(&cluster.nodes[at]).err()));
    }
    (cells, most)
}

/// A row for each workload and a column for each pool.
pub(crate) fn table<'c>(
    placements: &[Placement<'c>],
    cluster: &'c Cluster,
    screen: Screen,
    out: &mut dyn Write,
) -> io::Result<()> {
    let is_narrow = cluster.pools.len() <= FEW_POOLS;
    let heading = |pool: &Pool| match pool.nodes.len() {
        1 => inline(&cluster.nodes[pool.nodes[0]].name),
        count => format!("{} ({count})", inline(&pool.name)),
    };
    // Each distinct text is made once, and a row holds only its number.
    let mut texts: Vec<(String, &str)> = cluster.pools.iter().map(|pool| (heading(pool), "1")).collect();
    let mut rows = vec![("WORKLOAD".to_owned(), (0..texts.len()).collect::<Vec<_>>())];
    let (mut known, mut reasons, mut above) = (HashMap::new(), Vec::new(), vec![None; cluster.pools.len()]);
    for placement in placements {
        let (cells, most) = cells(placement, cluster);
        let columns = cells.iter().zip(&cluster.pools).zip(&mut above).map(|((cell, pool), above)| {
            let key = (
                cell.fitting,
                cell.refusal.map(|it| (it, if cell.fitting > 0 { pool.nodes.len() } else { 0 })),
                score(cell.dislikes, most),
            );
            let number = above.filter(|(its, _)| *its == key).map(|(_, number)| number).unwrap_or_else(|| {
                *known.entry(key).or_insert_with(|| {
                    let (mut text, color) = match (cell.fitting, cell.refusal) {
                        (0, _) => ("no".to_owned(), "31"),
                        (_, None) => ("yes".to_owned(), "32"),
                        (some, _) => (format!("{some} of {}", pool.nodes.len()), "33"),
                    };
                    if key.2 < 100 {
                        let _ = write!(text, " (score {})", key.2);
                    }
                    if let Some(refusal) = cell.refusal {
                        let at = reasons.iter().position(|it| *it == refusal).unwrap_or(reasons.len());
                        reasons.extend((at == reasons.len()).then_some(refusal));
                        let _ = if is_narrow {
                            write!(text, ": {}", inline(&refusal.to_string()))
                        } else {
                            write!(text, " [{}]", at + 1)
                        };
                    }
                    texts.push((text, color));
                    texts.len() - 1
                })
            });
            *above = Some((key, number));
            number
        });
        rows.push((workload_name(placement.resource), columns.collect()));
    }

    let lengths: Vec<_> = texts.iter().map(|(text, _)| text.chars().count()).collect();
    let painted: Vec<_> = texts.iter().map(|(text, color)| screen.paint(color, text)).collect();
    let first = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let widths: Vec<_> =
        (0..cluster.pools.len()).map(|at| rows.iter().map(|(_, row)| lengths[row[at]]).max().unwrap_or(0)).collect();
    let spaces = " ".repeat(widths.iter().max().unwrap_or(&0) + 2);
    for (name, row) in &rows {
        let mut line = format!("{name:first$}  ");
        row.iter()
            .zip(&widths)
            .for_each(|(&at, width)| line.extend([&painted[at], &spaces[..width + 2 - lengths[at]]]));
        writeln!(out, "{}", line.trim_end())?;
    }
    for (at, reason) in reasons.iter().enumerate().filter(|_| !is_narrow) {
        writeln!(out, "{}[{}] {}", if at == 0 { "\n" } else { "" }, at + 1, inline(&reason.to_string()))?;
    }
    Ok(())
}

#[derive(Serialize)]
struct Workload<'a> {
    #[serde(flatten)]
    resource: &'a Resource,
    nodes: Vec<&'a str>,
    blocked: Vec<Blocked<'a>>,
    scores: BTreeMap<&'a str, usize>,
    tolerations: Vec<Toleration<'a>>,
}

/// As the API server would store it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Toleration<'a> {
    #[serde(skip_serializing_if = "str::is_empty")]
    key: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    operator: Option<&'a str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    value: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    effect: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    toleration_seconds: Option<i64>,
}

impl<'a> From<&'a kube::Toleration> for Toleration<'a> {
    fn from(it: &'a kube::Toleration) -> Self {
        let (operator, effect) = (it.operator.name(), it.effect.map(kube::Effect::name));
        Self { key: &it.key, operator, value: &it.value, effect, toleration_seconds: it.seconds }
    }
}

#[derive(Serialize)]
struct Blocked<'a> {
    node: &'a str,
    reason: String,
}

pub(crate) fn json<'c>(placements: &'c [Placement<'c>], cluster: &'c Cluster, out: &mut dyn Write) -> io::Result<()> {
    let workload = |placement: &'c Placement<'c>| {
        let mut workload = Workload {
            resource: placement.resource,
            nodes: Vec::new(),
            blocked: Vec::new(),
            scores: BTreeMap::new(),
            tolerations: placement.tolerations().iter().map(Into::into).collect(),
        };
        for node in &cluster.nodes {
            match placement.verdict(node) {
                Ok(()) => {
                    workload.nodes.push(&node.name);
                    workload.scores.insert(&node.name, placement.dislikes(node));
                }
                Err(refusal) => workload.blocked.push(Blocked { node: &node.name, reason: refusal.to_string() }),
            }
        }
        let most = workload.scores.values().copied().max().unwrap_or(0);
        workload.scores.values_mut().for_each(|dislikes| *dislikes = score(*dislikes, most));
        workload
    };
    write_json(&super::Workloads { version: 1, workloads: Streamed(|| placements.iter().map(workload)) }, out)
}
