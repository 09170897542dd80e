//! A DaemonSet that a lasting taint keeps off a known pool that it selects. Pools with the same taints share a finding.
//! Virtual and Windows nodes are no loss, and a device plugin belongs only on the nodes that have its device.

use std::collections::BTreeMap;

use super::{Finding, WorkloadContext, listing};
use crate::config::Rule;
use crate::extract::Duty;
use crate::kube::well_known::{self, Nature};
use crate::kube::{Node, Taint, Toleration, keys, machine};

pub(super) fn check(context: &WorkloadContext, out: &mut Vec<Finding>) {
    let is_aimed = context.pod().selector.is_aimed();
    // It only saves time, and only on the nodes that the pods with those images may use.
    let name = context.subject.object.resource.as_ref().and_then(|resource| resource.name.as_deref());
    if !context.pod().is_daemon() || name.is_some_and(|name| name.ends_with("image-puller")) {
        return;
    }
    let Some(reach) = context.reach() else { return };
    // That it runs nowhere is for `selects-untolerated` or `unschedulable` to say.
    if (is_aimed || context.cluster.is_whole()) && context.open_pools().next().is_none() {
        return;
    }
    let mut missed: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for reach in reach.iter().filter(|reach| reach.is_sure && !reach.blockers.is_empty()) {
        if belongs_on(context, reach.node, &reach.blockers)
            && (is_agent(context) || has_its_device(context, reach.node))
        {
            missed.entry(&reach.blockers).or_default().push(reach);
        }
    }
    for (blockers, reaches) in missed {
        let pools = listing(reaches.iter().map(|reach| reach.pool));
        let fault = format!("does not tolerate {}, so it is absent from {pools}", listing(blockers));
        let missing = blockers.iter().map(|taint| Toleration::of(taint)).collect();
        let culprit = blockers.iter().map(ToString::to_string).collect::<Vec<_>>().join(",");
        let finding = context.lacking(Rule::DaemonSetMissesNode, missing, &fault).culprit(culprit);
        let brief = format!("nor {}, on {pools}", listing(blockers));
        out.push(context.with_taints(Finding { brief, ..finding }, reaches));
    }
}

/// Whether it is meant for every node that it selects.
pub(super) fn is_agent(context: &WorkloadContext) -> bool {
    context.pod().is_daemon()
        && (context.workload.duty != Some(Duty::DevicePlugin) || context.pod().selector.is_aimed())
}

/// Whether a device plugin is meant for `node`: it names a device's taint, and the node has that taint or that device.
fn has_its_device(context: &WorkloadContext, node: &Node) -> bool {
    context.pod().tolerations.iter().any(|own| {
        let is_of_device = well_known::nature(&own.key) == Nature::Device || own.value.eq_ignore_ascii_case("gpu");
        is_of_device && node.taints.iter().any(|taint| own.tolerates(taint))
            || own.key == keys::NVIDIA_GPU && machine::has_nvidia_gpu(node)
    })
}

/// Whether an agent is missed on `node`, which `blockers` keep it off.
pub(super) fn belongs_on(context: &WorkloadContext, node: &Node, blockers: &[&Taint]) -> bool {
    let is_meant = |taint: &&Taint| {
        matches!(well_known::nature(&taint.key), Nature::Virtual | Nature::Windows)
            || context.subject.forbids(&Toleration::of(taint))
    };
    node.labels.get(keys::OS).is_none_or(|os| os != "windows") && !blockers.iter().any(is_meant)
}
