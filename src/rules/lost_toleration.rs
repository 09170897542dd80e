//! A workload that stops tolerating a taint. That is no loss if the taint has gone, and only advice if it is not known.

use super::shift::Shift;
use super::{Finding, WorkloadContext, listing};
use crate::clusters::Cluster;
use crate::config::{Rule, Severity};
use crate::kube::placement::Candidate;
use crate::kube::{Toleration, TolerationSet, well_known};
use crate::source::Source;

pub(super) fn check(was: &WorkloadContext, context: &WorkloadContext, shift: &Shift) -> Option<Finding> {
    let (old, workload) = (was.workload, context.workload);
    // A patch that has no list leaves that of its base as it is.
    if workload.is_patch && workload.list.is_none() {
        return None;
    }
    let pod = workload.widest_spec();
    let (before, after) =
        (Candidate::new(&old.spec, context.admit(&old.spec)), Candidate::new(&pod, context.admit(&pod)));
    let has = TolerationSet::new(&after.admitted.tolerations.list);
    let mut lost: Vec<_> = old.spec.tolerations.iter().filter(|toleration| !has.includes(toleration)).collect();
    let is_idle = |toleration: &&Toleration| matches_nothing(toleration, context.cluster);
    lost.retain(|toleration| {
        !is_idle(toleration) || !context.cluster.is_whole() && matches_nothing(toleration, was.cluster)
    });
    if lost.is_empty() {
        return None;
    }
    let known = context.cluster.nodes();
    let mut nodes = Vec::new();
    for group in known.groups(&before).iter() {
        let taints = &known.pools[group.pool].taints;
        let is_kept_out = |candidate: &Candidate| taints.iter().any(|taint| candidate.is_blocked_by(taint));
        let is_selected = [&before, &after].iter().all(|pod| pod.selects(known.sample(group)).is_ok());
        if is_selected && !is_kept_out(&before) && is_kept_out(&after) {
            nodes.extend(group.nodes.iter().map(|&at| &known.nodes[at].name));
        }
    }
    let has_moved_on = nodes.is_empty()
        && !shift.moves.is_empty()
        && !shift.is_stranded
        && old.spec.selector != workload.spec.selector;
    let harm =
        if nodes.is_empty() { String::new() } else { format!(", so it can no longer run on {}", listing(nodes)) };
    let more = if shift.is_stranded { "; it has no other known pool" } else { "" };
    let finding = context.finding(Rule::LostToleration, &format!("stops tolerating {}{harm}{more}", listing(&lost)));
    Some(
        finding
            .label("narrower than before")
            .help("keep the toleration, unless the pods are meant to leave such nodes")
            .at_most(if has_moved_on || lost.iter().all(is_idle) { Severity::Info } else { Severity::Warning })
            .remedy(workload.list_path(), lost.into_iter().cloned().collect()),
    )
}

/// The values `was` have lost their only tolerations, and with them all that made them a workload. `file` is what is left.
pub(super) fn check_removed(was: &WorkloadContext, file: &Source) -> Option<Finding> {
    let mut lost = was.pod().tolerations.clone();
    lost.retain(|toleration| !matches_nothing(toleration, was.cluster));
    let message = was.finding(Rule::LostToleration, &format!("stops tolerating {}", listing(&lost))).message;
    let finding = Finding::new(Rule::LostToleration, file.start(), message).field(was.workload.list_path());
    let help = "keep the tolerations, unless the pods are meant to leave such nodes";
    (!lost.is_empty()).then(|| finding.label("has no tolerations left").help(help))
}

/// Whether it is for no taint of the known pools, nor for one that any node may get.
fn matches_nothing(toleration: &Toleration, cluster: &Cluster) -> bool {
    let may_come = toleration.key.is_empty() || well_known::nature(&toleration.key).is_passing();
    cluster.has_nodes()
        && !cluster.has_unknown_taints()
        && !may_come
        && !cluster.taints_with(&toleration.key).iter().any(|taint| toleration.tolerates(taint))
}
