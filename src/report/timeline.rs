//! The output of `taintlint evict`.

use std::collections::HashSet;
use std::io::{self, Write};

use serde::Serialize;

use super::stream::Naming;
use super::{Screen, Streamed, Workloads, inline, workload_name, write_json};
use crate::analysis::evict::Fate;
use crate::rules::duration;

/// The workloads in the order that they go.
pub(crate) fn table(fates: &[Fate], screen: Screen, out: &mut dyn Write) -> io::Result<()> {
    let has_several = fates.iter().flat_map(|fate| &fate.cluster).collect::<HashSet<_>>().len() > 1;
    let row = |fate: &Fate| {
        let mut name = workload_name(fate.resident);
        if has_several && let Some(cluster) = &fate.cluster {
            name += &format!(" in {}", inline(cluster));
        }
        (fate.after, fate.after.map_or("never".into(), duration), name, inline(&fate.reason))
    };
    let mut rows: Vec<_> = fates.iter().map(row).collect();
    rows.sort_by_key(|(after, ..)| after.unwrap_or(i64::MAX));
    let when_width = rows.iter().map(|row| row.1.len()).fold("EVICTED".len(), usize::max);
    let name_width = rows.iter().map(|row| row.2.chars().count()).fold("WORKLOAD".len(), usize::max);
    writeln!(out, "{}", screen.paint("1", &format!("{:when_width$}  {:name_width$}  WHY", "EVICTED", "WORKLOAD")))?;
    for (after, when, name, reason) in rows {
        let color = after.map_or("32", |after| if after == 0 { "31" } else { "33" });
        writeln!(out, "{}  {name:name_width$}  {reason}", screen.paint(color, &format!("{when:when_width$}")))?;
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
}

pub(crate) fn json(fates: &[Fate], out: &mut dyn Write) -> io::Result<()> {
    let workloads = || {
        fates.iter().map(|fate| Workload {
            naming: fate.resident.into(),
            cluster: fate.cluster.as_deref(),
            evicted_after: fate.after,
            reason: &fate.reason,
        })
    };
    write_json(&Workloads { version: 1, workloads: Streamed(workloads) }, out)
}
