//! The output of `taintlint evict`.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

use serde::Serialize;

use super::stream::Naming;
use super::{Screen, Streamed, Workloads, inline, padded, standing, width, workload_name, write_json};
use crate::commands::evict::EvictionResult;
use crate::kube::Str;
use crate::rules::{duration, listing};

fn when(eviction_result: &EvictionResult) -> String {
    eviction_result.after.map_or("never".into(), duration)
}

fn color(eviction_result: &EvictionResult) -> &'static str {
    eviction_result.after.map_or("32", |after| if after == 0 { "31" } else { "33" })
}

/// Names the cluster of a fate, if there are several.
fn namer(eviction_results: &[EvictionResult]) -> impl Fn(&EvictionResult) -> String + use<> {
    let has_several =
        eviction_results.iter().flat_map(|eviction_result| &eviction_result.cluster).collect::<HashSet<_>>().len() > 1;
    move |eviction_result| {
        eviction_result
            .cluster
            .as_ref()
            .filter(|_| has_several)
            .map(|name| format!(" in {}", inline(name)))
            .unwrap_or_default()
    }
}

/// The workloads in the order that they go.
pub(crate) fn table(eviction_results: &[EvictionResult], screen: Screen, out: &mut dyn Write) -> io::Result<()> {
    let cluster = namer(eviction_results);
    let mut rows: Vec<_> = eviction_results
        .iter()
        .map(|eviction_result| {
            (eviction_result, workload_name(eviction_result.workload_ref) + &cluster(eviction_result))
        })
        .collect();
    rows.sort_by_key(|(eviction_result, _)| eviction_result.after.unwrap_or(i64::MAX));
    let when_width =
        eviction_results.iter().map(|eviction_result| when(eviction_result).len()).fold("EVICTED".len(), usize::max);
    let name_width = rows.iter().map(|(_, name)| width(name)).fold("WORKLOAD".len(), usize::max);
    writeln!(out, "{}", screen.paint("1", &format!("{:when_width$}  {:name_width$}  WHY", "EVICTED", "WORKLOAD")))?;
    for (eviction_result, name) in rows {
        let when = screen.paint(color(eviction_result), &padded(&when(eviction_result), when_width));
        writeln!(out, "{when}  {}  {}", padded(&name, name_width), inline(&eviction_result.reason))?;
    }
    Ok(())
}

/// For some nodes: the workloads that fare alike and where they can go, the stranded ones first.
pub(crate) fn plan(eviction_results: &[EvictionResult], screen: Screen, out: &mut dyn Write) -> io::Result<()> {
    let (cluster, mut groups) = (namer(eviction_results), BTreeMap::<_, Vec<_>>::new());
    for eviction_result in eviction_results {
        let heading = match &eviction_result.moves_to {
            _ if eviction_result.after.is_none() => "Is never evicted".into(),
            _ if eviction_result.is_stranded() => {
                format!("Evicted {}, with nowhere known to go", when(eviction_result))
            }
            Some(moves_to) => {
                format!("Evicted {}, and can move to {}", when(eviction_result), listing(&moves_to.pools))
            }
            None => format!("Evicted {}", when(eviction_result)),
        };
        let rank = (!eviction_result.is_stranded(), eviction_result.after.unwrap_or(i64::MAX));
        groups
            .entry((rank, heading + &cluster(eviction_result), &eviction_result.reason))
            .or_default()
            .push(eviction_result);
    }
    if groups.is_empty() {
        writeln!(out, "No workload can run there.")?;
    }
    for (at, ((_, heading, reason), eviction_results)) in groups.into_iter().enumerate() {
        let heading = screen.paint(&format!("1;{}", color(eviction_results[0])), &screen.wrap(&inline(&heading), ""));
        writeln!(
            out,
            "{}{heading}\n{}",
            if at == 0 { "" } else { "\n" },
            screen.paint("2", &screen.wrap(&inline(reason), "  "))
        )?;
        standing::write_workloads(
            eviction_results.iter().map(|eviction_result| eviction_result.workload_ref),
            screen,
            out,
        )?;
    }
    Ok(())
}

#[derive(Serialize)]
struct Workload<'a> {
    #[serde(flatten)]
    naming: Naming<'a>,
    cluster: Option<&'a str>,
    evicted_after: Option<i64>,
    reason: &'a str,
    moves_to: &'a [Str],
}

pub(crate) fn json(eviction_results: &[EvictionResult], out: &mut dyn Write) -> io::Result<()> {
    let workloads = || {
        eviction_results.iter().map(|eviction_result| Workload {
            naming: eviction_result.workload_ref.into(),
            cluster: eviction_result.cluster.as_deref(),
            evicted_after: eviction_result.after,
            reason: &eviction_result.reason,
            moves_to: eviction_result.moves_to.as_ref().map_or(&[], |moves_to| &moves_to.nodes),
        })
    };
    write_json(&Workloads { version: 1, workloads: Streamed(workloads) }, out)
}
