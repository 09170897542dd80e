//! The output of `taintlint evict`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use foldhash::HashSet;
use serde::Serialize;

use super::stream::Naming;
use super::{Screen, Streamed, Workloads, inline, padded, standing, width, workload_name, write_json};
use crate::commands::evict::EvictionResult;
use crate::kube::Str;
use crate::rules::{duration, listing};

fn when(result: &EvictionResult) -> String {
    result.after.map_or("never".into(), duration)
}

fn color(result: &EvictionResult) -> &'static str {
    result.after.map_or("32", |after| if after == 0 { "31" } else { "33" })
}

/// Names the cluster of a result, if there are several.
fn namer(results: &[EvictionResult]) -> impl Fn(&EvictionResult) -> String + use<> {
    let has_several = results.iter().flat_map(|result| &result.cluster).collect::<HashSet<_>>().len() > 1;
    move |result| {
        result.cluster.as_ref().filter(|_| has_several).map(|name| format!(" in {}", inline(name))).unwrap_or_default()
    }
}

/// The workloads in the order that they go.
pub(crate) fn table(results: &[EvictionResult], screen: Screen, out: &mut dyn Write) -> io::Result<()> {
    let cluster = namer(results);
    let mut rows: Vec<_> =
        results.iter().map(|result| (result, workload_name(result.workload_ref) + &cluster(result))).collect();
    rows.sort_by_key(|(result, _)| result.after.unwrap_or(i64::MAX));
    let when_width = results.iter().map(|result| when(result).len()).fold("EVICTED".len(), usize::max);
    let name_width = rows.iter().map(|(_, name)| width(name)).fold("WORKLOAD".len(), usize::max);
    writeln!(out, "{}", screen.paint("1", &format!("{:when_width$}  {:name_width$}  WHY", "EVICTED", "WORKLOAD")))?;
    for (result, name) in rows {
        let when = screen.paint(color(result), &padded(&when(result), when_width));
        writeln!(out, "{when}  {}  {}", padded(&name, name_width), inline(&result.reason))?;
    }
    Ok(())
}

/// For some nodes: the workloads that fare alike and where they can go, the stranded ones first.
pub(crate) fn plan(results: &[EvictionResult], screen: Screen, out: &mut dyn Write) -> io::Result<()> {
    let (cluster, mut groups) = (namer(results), BTreeMap::<_, Vec<_>>::new());
    for result in results {
        let heading = match &result.moves_to {
            _ if result.after.is_none() => "Is never evicted".into(),
            _ if result.is_stranded() => {
                format!("Evicted {}, with nowhere known to go", when(result))
            }
            Some(moves_to) => {
                format!("Evicted {}, and can move to {}", when(result), listing(&moves_to.pools))
            }
            None => format!("Evicted {}", when(result)),
        };
        let rank = (!result.is_stranded(), result.after.unwrap_or(i64::MAX));
        groups.entry((rank, heading + &cluster(result), &result.reason)).or_default().push(result);
    }
    if groups.is_empty() {
        writeln!(out, "No workload can run there.")?;
    }
    for (at, ((_, heading, reason), results)) in groups.into_iter().enumerate() {
        let heading = screen.paint(&format!("1;{}", color(results[0])), &screen.wrap(&inline(&heading), ""));
        writeln!(
            out,
            "{}{heading}\n{}",
            if at == 0 { "" } else { "\n" },
            screen.paint("2", &screen.wrap(&inline(reason), "  "))
        )?;
        standing::write_workloads(results.iter().map(|result| result.workload_ref), screen, out)?;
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

pub(crate) fn json(results: &[EvictionResult], out: &mut dyn Write) -> io::Result<()> {
    let workloads = || {
        results.iter().map(|result| Workload {
            naming: result.workload_ref.into(),
            cluster: result.cluster.as_deref(),
            evicted_after: result.after,
            reason: &result.reason,
            moves_to: result.moves_to.as_ref().map_or(&[], |moves_to| &moves_to.nodes),
        })
    };
    write_json(&Workloads { version: 1, workloads: Streamed(workloads) }, out)
}
