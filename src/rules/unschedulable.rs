//! A workload that fits on no node of the whole cluster, passing states aside.

use super::{Finding, Subject, listing};
use crate::config::Rule;
use crate::kube::Toleration;

pub(super) fn check(it: &Subject, out: &mut Vec<Finding>) {
    let Some(reach) = it.cx.whole_cluster().and_then(|_| it.reach()) else { return };
    let Some(nearest) = reach.iter().min_by_key(|reach| reach.blockers.len()) else {
        let finding = it.on_workload(Rule::Unschedulable, "selects no node of the cluster, so it never runs");
        let asking = it.workload().and_then(|workload| workload.selecting.first());
        let finding = Finding { span: asking.map_or(it.object.kind, |(_, span)| *span), ..finding };
        return out.push(finding.label("matches no node").help("`taintlint place` gives the reason for each pool"));
    };
    if !nearest.blockers.is_empty() {
        let (pool, taints) = (nearest.pool, listing(&nearest.blockers));
        let fault = format!("is kept off every node of the cluster by a taint; {pool}, for one, has {taints}");
        let finding =
            it.lacking(Rule::Unschedulable, nearest.blockers.iter().map(|it| Toleration::of(it)).collect(), &fault);
        // Which pool it belongs on is not ours to choose.
        out.push(Finding { fix: None, ..finding });
    }
}
