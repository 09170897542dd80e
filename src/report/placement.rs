//! The output of `taintlint place`.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use serde::Serialize;

use super::stream::{Naming, Workloads};
use super::{Screen, Streamed, inline, workload_name, write_json};
use crate::analysis::Stage;
use crate::analysis::place::{Fit, Placement, placements};
use crate::kube::node_set::{NodeSet, Pool};
use crate::kube::placement::Refusal;
use crate::kube::{self, Str};
use crate::model::Cluster;

/// Up to this many pools, the reasons stand in the cells.
const FEW_POOLS: usize = 3;

/// The distinct texts of a table. Thousands of rows have few, so a row holds only their positions.
#[derive(Default)]
struct Texts<'c> {
    /// Each as it is printed, with its width.
    all: Vec<(String, usize)>,
    by_cell: HashMap<Fit<'c>, usize>,
    /// The numbered reasons; `None` if reasons stand in the cells.
    notes: Option<Vec<Refusal<'c>>>,
    screen: Screen,
}

impl<'c> Texts<'c> {
    fn add(&mut self, color: &str, text: &str) -> usize {
        self.all.push((self.screen.paint(color, text), text.chars().count()));
        self.all.len() - 1
    }

    fn heading(&mut self, pool: &Pool, cluster: &NodeSet) -> usize {
        let text = match pool.nodes[..] {
            [only] if cluster.nodes[only].launch.is_none() => cluster.nodes[only].name.to_string(),
            [_] => pool.name.to_string(),
            _ => format!("{} ({})", pool.name, pool.nodes.len()),
        };
        self.add("1", &inline(&text))
    }

    fn cell(&mut self, cell: Fit<'c>) -> usize {
        if let Some(&known) = self.by_cell.get(&cell) {
            return known;
        }
        let (color, mut text) = match cell.fitting {
            0 => ("31", "no".to_owned()),
            all if all == cell.total => ("32", "yes".to_owned()),
            some => ("33", format!("{some} of {}", cell.total)),
        };
        if cell.fitting > 0 && cell.score < 100 {
            text += &format!(" (score {})", cell.score);
        }
        match (cell.refusal, &mut self.notes) {
            (None, _) => {}
            (Some(refusal), None) => text += &format!(": {}", inline(&refusal.to_string())),
            (Some(refusal), Some(notes)) => {
                let at = notes.iter().position(|note| *note == refusal).unwrap_or(notes.len());
                if at == notes.len() {
                    notes.push(refusal);
                }
                text += &format!(" [{}]", at + 1);
            }
        }
        let at = self.add(color, &text);
        self.by_cell.insert(cell, at);
        at
    }
}

/// A table for each cluster, under its name if there are several.
pub(crate) fn tables(stages: &[Stage], screen: Screen, out: &mut dyn Write) -> io::Result<()> {
    let in_use = stages
        .iter()
        .map(|stage| (&stage.cluster, placements(stage)))
        .filter(|(_, all)| !all.is_empty() || stages.len() == 1);
    for (at, (cluster, placements)) in in_use.enumerate() {
        if stages.len() > 1 {
            let title =
                cluster.title().map_or("In no known cluster".into(), |name| format!("Cluster {}", inline(&name)));
            writeln!(out, "{}{}", if at == 0 { "" } else { "\n" }, screen.paint("1", &title))?;
        }
        table(&placements, cluster.nodes(), screen, out)?;
    }
    Ok(())
}

/// A row for each workload and a column for each pool.
fn table<'c>(
    placements: &[Placement<'c>],
    cluster: &'c NodeSet,
    screen: Screen,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut texts = Texts { notes: (cluster.pools.len() > FEW_POOLS).then(Vec::new), screen, ..Texts::default() };
    let headings: Vec<_> = cluster.pools.iter().map(|pool| texts.heading(pool, cluster)).collect();
    let mut rows = vec![("WORKLOAD".to_owned(), headings)];
    for placement in placements {
        let row = placement.fits().into_iter().map(|cell| texts.cell(cell));
        rows.push((workload_name(placement.resident()), row.collect()));
    }

    let first = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let width = |column: usize| rows.iter().map(|(_, row)| texts.all[row[column]].1 + 2).max().unwrap_or(0);
    let widths: Vec<_> = (0..cluster.pools.len()).map(width).collect();
    let spaces = " ".repeat(widths.iter().copied().max().unwrap_or(0));
    for (name, row) in &rows {
        let mut line = format!("{name:first$}  ");
        for ((text, length), width) in row.iter().map(|&at| &texts.all[at]).zip(&widths) {
            line.extend([text, &spaces[..width - length]]);
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    for (at, reason) in texts.notes.iter().flatten().enumerate() {
        writeln!(out, "{}[{}] {}", if at == 0 { "\n" } else { "" }, at + 1, inline(&reason.to_string()))?;
    }
    Ok(())
}

#[derive(Serialize)]
struct Workload<'a> {
    #[serde(flatten)]
    naming: Naming<'a>,
    cluster: Option<Str>,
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
    fn from(own: &'a kube::Toleration) -> Self {
        let (operator, effect) = (own.operator.name(), own.effect.map(kube::Effect::name));
        Self { key: &own.key, operator, value: &own.value, effect, toleration_seconds: own.seconds }
    }
}

#[derive(Serialize)]
struct Blocked<'a> {
    node: &'a str,
    reason: String,
}

pub(crate) fn json(stages: &[Stage], out: &mut dyn Write) -> io::Result<()> {
    let all: Vec<_> = stages.iter().map(|stage| (&stage.cluster, placements(stage))).collect();
    let workloads =
        || all.iter().flat_map(|(cluster, placements)| placements.iter().map(|placement| workload(placement, cluster)));
    write_json(&Workloads { version: 1, workloads: Streamed(workloads) }, out)
}

fn workload<'c>(placement: &'c Placement<'c>, cluster: &'c Cluster) -> Workload<'c> {
    let mut workload = Workload {
        naming: placement.resident().into(),
        cluster: cluster.title(),
        nodes: Vec::new(),
        blocked: Vec::new(),
        scores: BTreeMap::new(),
        tolerations: placement.tolerations().iter().map(Into::into).collect(),
    };
    for node in &cluster.nodes().nodes {
        match placement.verdict(node) {
            Ok(score) => {
                workload.nodes.push(&node.name);
                workload.scores.insert(&node.name, score);
            }
            Err(refusal) => workload.blocked.push(Blocked { node: &node.name, reason: refusal.to_string() }),
        }
    }
    workload
}
