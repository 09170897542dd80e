//! Who gains or loses which pool by a change.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use serde::Serialize;

use super::phrases::name_of;
use super::stream::Naming;
use super::{Screen, inline};
use crate::rules::{Move, Way, duration, listing};
use crate::workspace::{Moved, Outcome};

/// How many workloads the terminal shows for one move.
const SHOWN: usize = 10;

/// A move that gives no error or warning, with all the workloads that make it.
pub(super) struct Group<'o> {
    /// What it has in common with the moves beside it.
    pub title: &'static str,
    pub heading: String,
    pub workloads: Vec<&'o Moved>,
}

/// Evictions come first.
pub(super) fn groups<'o>(outcome: &'o Outcome) -> Vec<Group<'o>> {
    let mut groups: BTreeMap<_, Vec<&Moved>> = BTreeMap::new();
    for moved in outcome.moved.iter().flatten() {
        for one in moved.moves.iter().filter(|one| one.way == Way::Gained || one.is_loss() && !moved.is_harmful) {
            let heading = match one.evicted_after {
                _ if one.way == Way::Gained => format!("Gains {}", one.target()),
                Some(after) => format!("Loses {} and is evicted {}, since {}", one.target(), duration(after), one.way),
                None => format!("Loses {}, since {}", one.target(), one.way),
            };
            let title =
                if one.evicted_after.is_some() { "Evictions, with another pool to go to" } else { "Harmless moves" };
            groups.entry((title, heading)).or_default().push(moved);
        }
    }
    let has_several = outcome.counts.is_some_and(|counts| counts.clusters > 1);
    let in_clusters = |((title, heading), mut workloads): ((_, String), Vec<&'o Moved>)| {
        let clusters: BTreeSet<_> = workloads.iter().flat_map(|moved| &moved.cluster).filter(|_| has_several).collect();
        workloads.sort_by_cached_key(|moved| (moved.head.source.file().name(), moved.head.span, name(moved)));
        workloads.dedup_by_key(|moved| (moved.head.clone(), name(moved)));
        let heading = if clusters.is_empty() { heading } else { format!("{heading} (in {})", listing(clusters)) };
        Group { title, heading, workloads }
    };
    groups.into_iter().map(in_clusters).collect()
}

pub(super) fn name(moved: &Moved) -> String {
    name_of(&moved.resource, moved.component.as_deref())
}

pub(super) fn write(outcome: &Outcome, screen: Screen, out: &mut dyn Write) -> io::Result<()> {
    for Group { heading, workloads, .. } in groups(outcome) {
        writeln!(out, "{}", screen.paint("1", &screen.wrap(&inline(&heading), "")))?;
        for moved in workloads.iter().take(SHOWN) {
            writeln!(out, "  - {}  {}", name(moved), inline(&moved.head.to_string()))?;
        }
        if workloads.len() > SHOWN {
            writeln!(out, "  and {} more, which the formats json and html list", workloads.len() - SHOWN)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

#[derive(Serialize)]
pub(super) struct Entry<'a> {
    #[serde(flatten)]
    naming: Naming<'a>,
    cluster: Option<&'a str>,
    /// Nodes, or declared pools.
    gained: Vec<&'a str>,
    lost: Vec<&'a str>,
    evicted_after: Option<i64>,
    harmless: bool,
}

/// Those that gain, lose or are evicted from anything.
pub(super) fn entries(moved: &[Moved]) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    for moved in moved.iter().filter(|moved| moved.moves.iter().any(|one| !matches!(one.way, Way::Missed(_)))) {
        let nodes = |is_meant: fn(&Move) -> bool| {
            moved
                .moves
                .iter()
                .filter(|one| is_meant(one))
                .flat_map(|one| &one.nodes)
                .map(|name| name.as_str())
                .collect()
        };
        entries.push(Entry {
            naming: Naming::new(&moved.resource, moved.component.as_deref(), &moved.head),
            cluster: moved.cluster.as_deref(),
            gained: nodes(|one| one.way == Way::Gained),
            lost: nodes(Move::is_loss),
            evicted_after: moved.moves.iter().filter_map(|one| one.evicted_after).min(),
            harmless: !moved.is_harmful,
        });
    }
    entries
}
