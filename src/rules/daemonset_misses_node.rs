//! A DaemonSet that a lasting taint keeps off a known pool that it selects. Pools with the same taints share a finding.
//! Virtual and Windows nodes are no loss, and a device plugin belongs only on the nodes that have its device.

use std::collections::BTreeMap;

use super::{Finding, Subject, listing, policy};
use crate::config::Rule;
use crate::extract::Duty;
use crate::kube::well_known::{self, Nature};
use crate::kube::{Toleration, keys};

pub(super) fn check(it: &Subject, out: &mut Vec<Finding>) {
    let Some(workload) = it.workload().filter(|it| it.spec.is_daemon()) else { return };
    let Some(reach) =
        it.reach().filter(|_| workload.duty != Some(Duty::DevicePlugin) || workload.spec.selector.is_aimed())
    else {
        return;
    };
    let speaks_elsewhere = workload.spec.selector.is_aimed() || it.cx.whole_cluster().is_some();
    if speaks_elsewhere && reach.iter().all(|reach| !reach.blockers.is_empty()) {
        return;
    }
    let mut missed: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for reach in reach.iter().filter(|reach| !reach.blockers.is_empty()) {
        let is_foreign = reach.node.labels.get(keys::OS).is_some_and(|os| os == "windows")
            || reach.blockers.iter().any(|it| matches!(well_known::nature(&it.key), Nature::Virtual | Nature::Windows));
        if !is_foreign && !reach.blockers.iter().any(|taint| policy::forbids(it, &Toleration::of(taint))) {
            missed.entry(&reach.blockers).or_default().push(reach.pool);
        }
    }
    for (blockers, pools) in missed {
        let (taints, pools) = (listing(blockers), listing(pools));
        let fault = format!("does not tolerate {taints}, so it is absent from {pools}");
        let missing = blockers.iter().map(|taint| Toleration::of(taint)).collect();
        let subject = blockers.iter().map(ToString::to_string).collect::<Vec<_>>().join(",");
        out.push(it.lacking(Rule::DaemonSetMissesNode, missing, &fault).subject(subject));
    }
}
