//! A DaemonSet that gets onto a known virtual node, where its pod can never start.

use super::{Finding, Subject, listing};
use crate::config::Rule;
use crate::kube::admission::Origin;
use crate::kube::well_known::{self, Nature};

pub(super) fn check(it: &Subject, out: &mut Vec<Finding>) {
    let Some(pod) = it.workload().map(|workload| &workload.spec).filter(|pod| pod.is_daemon()) else { return };
    let open = it.reach().into_iter().flatten().filter(|reach| reach.blockers.is_empty());
    let reached: Vec<_> = open
        .filter_map(|reach| {
            Some((reach.pool, reach.pool.taints.iter().find(|it| well_known::nature(&it.key) == Nature::Virtual)?))
        })
        .collect();
    let Some((_, taint)) = reached.first() else { return };
    let at = pod.tolerations.iter().position(|toleration| toleration.tolerates(taint));
    if let Some(entry) = at.and_then(|at| it.entry(Origin::Written(at))) {
        let pools = listing(reached.iter().map(|(pool, _)| pool));
        let fault = format!(
            "tolerates {taint}, so it gets pods on the virtual {pools} that never start and hold up every rollout"
        );
        out.push(
            it.on_entry(Rule::DaemonSetOnVirtualNode, entry, &fault)
                .label("opens virtual nodes")
                .help("exclude them by required node affinity, such as eks.amazonaws.com/compute-type NotIn [fargate]"),
        );
    }
}
