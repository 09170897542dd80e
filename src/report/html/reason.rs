//! Why a workload does or does not run on a pool, with the places to look at.

use serde::Serialize;

use crate::clusters::Cluster;
use crate::commands::place::{Fit, PlacementRow};
use crate::kube::admission::Origin;
use crate::kube::node_set::Pool;
use crate::kube::placement::Refusal;
use crate::report::inline;
use crate::rules::{Move, Way, duration};
use crate::source::Location;

/// A sentence, and where what it speaks of is written.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Line {
    text: String,
    place: Option<String>,
}

fn line(text: &str, place: Option<&Location>) -> Line {
    let place = place.filter(|place| place.source.file().is_written());
    Line { text: inline(text), place: place.map(|place| inline(&place.to_string())) }
}

/// `change` is what a `diff` has found for this cell.
pub(super) fn of(
    row: &PlacementRow,
    (fit, pool): (&Fit, &Pool),
    cluster: &Cluster,
    change: Option<&Move>,
) -> Vec<Line> {
    let mut lines = Vec::from_iter(change.map(|change| line(&changed(change), Some(&change.place))));
    lines.push(match fit.refusal {
        None if pool.taints.is_empty() => line("It runs here: the pool has no taint.", None),
        None => line("It runs here.", None),
        Some(refusal) if fit.fitting > 0 => {
            line(&format!("It runs on {} of {} nodes. On the others: {refusal}.", fit.fitting, fit.total), None)
        }
        Some(refusal) => line(&format!("It does not run here: {refusal}."), None),
    });
    if fit.fitting == 0 && fit.refusal.is_some_and(Refusal::is_by_selector) {
        return lines;
    }
    for taint in &pool.taints {
        lines.push(line(&format!("Taint {taint}"), Some(&cluster.place_of(pool, taint))));
        lines.push(match row.placement.toleration_for(taint) {
            Some((toleration, Ok(place))) => line(&format!("Tolerated by {toleration}"), Some(&place)),
            Some((toleration, Err(Origin::Added(by)))) => {
                line(&format!("Tolerated by {toleration}, which {by} adds"), None)
            }
            _ => {
                let workload_ref = row.placement.workload_ref();
                let place = workload_ref.place().written();
                line("No toleration matches it; one would go here", Some(&place.unwrap_or_else(|| workload_ref.head())))
            }
        });
    }
    lines
}

fn changed(change: &Move) -> String {
    match (&change.way, change.evicted_after) {
        (Way::Gained, _) => "With this change it gains the pool".into(),
        (way @ Way::Missed(_), _) => format!("It is absent from this new pool, since {way}"),
        (way, Some(after)) => format!("This change evicts it {}, since {way}", duration(after)),
        (way, None) => format!("With this change it loses the pool, since {way}"),
    }
}
