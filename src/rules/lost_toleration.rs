//! A workload that stops tolerating a taint.

use super::{Finding, Tenant, listing};
use crate::config::Rule;
use crate::extract::Workload;
use crate::kube::TolerationSet;
use crate::kube::placement::Candidate;

pub(super) fn check(old: &Workload, tenant: &Tenant) -> Option<Finding> {
    let workload = tenant.workload;
    // A patch that has no list leaves that of its base as it is.
    if workload.is_patch && workload.list.is_none() {
        return None;
    }
    let pod = workload.widest_spec();
    let (before, after) =
        (Candidate::new(&old.spec, tenant.admit(&old.spec)), Candidate::new(&pod, tenant.admit(&pod)));
    let has = TolerationSet::new(&after.admitted.tolerations.list);
    let lost: Vec<_> = old.spec.tolerations.iter().filter(|toleration| !has.includes(toleration)).collect();
    if lost.is_empty() {
        return None;
    }
    let known = tenant.cluster.nodes();
    let mut nodes = Vec::new();
    for group in known.groups(&before).iter() {
        let taints = &known.pools[group.pool].taints;
        let is_kept_out = |candidate: &Candidate| taints.iter().any(|taint| candidate.is_blocked_by(taint));
        if before.selects(known.sample(group)).is_ok() && !is_kept_out(&before) && is_kept_out(&after) {
            nodes.extend(group.nodes.iter().map(|&at| &known.nodes[at].name));
        }
    }
    let harm =
        if nodes.is_empty() { String::new() } else { format!(", so it can no longer run on {}", listing(nodes)) };
    let finding = tenant.finding(Rule::LostToleration, &format!("stops tolerating {}{harm}", listing(&lost)));
    Some(
        finding
            .label("narrower than before")
            .help("keep the toleration, unless the pods are meant to leave such nodes"),
    )
}
