//! A workload that stops tolerating a taint.

use super::{Finding, Subject, listing};
use crate::config::Rule;
use crate::extract::Workload;
use crate::kube::TolerationSet;
use crate::kube::placement::Candidate;

pub(crate) fn check(old: &Workload, it: &Subject) -> Option<Finding> {
    let workload = it.object.workload.as_deref().filter(|new| new.has_containers || new.list.is_some())?;
    let pod = workload.widest_spec();
    let (before, after) = (Candidate::new(&old.spec, it.cx.admit(&old.spec)), Candidate::new(&pod, it.cx.admit(&pod)));
    let has = TolerationSet::new(&after.admitted.tolerations.list);
    let lost: Vec<_> = old.spec.tolerations.iter().filter(|toleration| !has.includes(toleration)).collect();
    if lost.is_empty() {
        return None;
    }
    let cluster = &it.cx.known().cluster;
    let mut nodes = Vec::new();
    for group in cluster.groups(&before).iter() {
        let taints = &cluster.pools[group.pool].taints;
        let is_kept_out = |candidate: &Candidate| taints.iter().any(|taint| candidate.is_blocked_by(taint));
        if before.selects(cluster.sample(group)).is_ok() && !is_kept_out(&before) && is_kept_out(&after) {
            nodes.extend(group.nodes.iter().map(|&at| &cluster.nodes[at].name));
        }
    }
    let harm =
        if nodes.is_empty() { String::new() } else { format!(", so it can no longer run on {}", listing(nodes)) };
    let finding = it.on_workload(Rule::LostToleration, &format!("stops tolerating {}{harm}", listing(&lost)));
    Some(
        finding
            .label("narrower than before")
            .help("keep the toleration, unless the pods are meant to leave such nodes"),
    )
}
