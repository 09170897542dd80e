//! A DaemonSet that gets onto a known virtual node, where its pod can never start.

use super::{Finding, WorkloadContext, listing};
use crate::config::Rule;
use crate::kube::Taint;
use crate::kube::admission::Origin;
use crate::kube::well_known::{self, Nature};

pub(super) fn check(context: &WorkloadContext, out: &mut Vec<Finding>) {
    if !context.pod().is_daemon() {
        return;
    }
    let is_virtual = |taint: &&Taint| well_known::nature(&taint.key) == Nature::Virtual;
    let reached: Vec<_> = context
        .open_pools()
        .filter_map(|reach| Some((reach.pool, reach.pool.taints.iter().find(is_virtual)?)))
        .collect();
    let Some((pool, taint)) = reached.first() else { return };
    let at = context.pod().tolerations.iter().position(|toleration| toleration.tolerates(taint));
    let Some(entry) = at.and_then(|at| context.entry(Origin::Written(at))) else { return };
    let pools = listing(reached.iter().map(|(pool, _)| pool));
    let fault =
        format!("tolerates {taint}, so it gets pods on the virtual {pools} that never start and hold up every rollout");
    let finding = context
        .subject
        .on_entry(Rule::DaemonSetOnVirtualNode, entry, &fault)
        .label("opens virtual nodes")
        .help("exclude them by required node affinity, such as eks.amazonaws.com/compute-type NotIn [fargate]");
    out.push(context.with_taint(finding, pool, taint));
}
