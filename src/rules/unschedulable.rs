//! A workload that fits on no node of the whole cluster, passing states aside.

use super::{Finding, WorkloadContext, listing, wording};
use crate::config::Rule;
use crate::kube::Toleration;

pub(super) fn check(context: &WorkloadContext, out: &mut Vec<Finding>) {
    if !context.cluster.is_whole() {
        return;
    }
    let Some(reach) = context.reach() else { return };
    let Some(nearest) = reach.iter().min_by_key(|reach| reach.blockers.len()) else {
        let asking = context.workload.selecting.first().map_or(context.head(), |(_, span)| *span);
        let fault = format!(
            "selects {}, which no node of the cluster has, so it never runs",
            wording::asked(&context.pod().selector, context.cluster)
        );
        let finding = context.finding(Rule::Unschedulable, &fault).at(asking);
        let finding = finding.label("matches no node").help("`taintlint place` gives the reason for each pool");
        return out.push(assuming_no_other_pool(context.with_pools(finding), context));
    };
    if !nearest.blockers.is_empty() {
        let (pool, taints) = (nearest.pool, listing(&nearest.blockers));
        let fault = format!("is kept off every node of the cluster by a taint; {pool}, for one, has {taints}");
        let missing = nearest.blockers.iter().map(|taint| Toleration::of(taint)).collect();
        // Which pool it belongs on is not ours to choose.
        let finding = context.lacking(Rule::Unschedulable, missing, &fault).fix(None);
        out.push(assuming_no_other_pool(
            context.with_taints(finding, [nearest].into_iter().chain(reach).collect()),
            context,
        ));
    }
}

fn assuming_no_other_pool(finding: Finding, context: &WorkloadContext) -> Finding {
    let assume = |finding: Finding, modules| {
        finding.assuming(
            format!("No pool comes from {modules}, whose source is not read."),
            "give the nodes with `cluster:`",
        )
    };
    context.cluster.unread_modules().iter().fold(finding, assume)
}
