//! A workload that tolerates a known dedicated pool, yet can run outside it. Its intent cannot be proved, so this is
//! advice.

use super::{Finding, WorkloadContext};
use crate::config::Rule;
use crate::kube::Taint;
use crate::kube::well_known::{self, Nature};

pub(super) fn check(context: &WorkloadContext, out: &mut Vec<Finding>) {
    let pod = context.pod();
    let is_steered = context.workload.prefers_nodes || pod.is_aimed() || !pod.extended_resources.is_empty();
    if pod.is_daemon() || context.is_of_unknown_kind() || is_steered {
        return;
    }
    let is_wanted = |taint: &&Taint| {
        taint.effect.blocks_scheduling()
            && pod.tolerations.iter().any(|own| !own.key.is_empty() && own.tolerates(taint))
            && matches!(well_known::nature(&taint.key), Nature::Dedicated | Nature::Device)
    };
    let dedicated =
        context.open_pools().find_map(|reach| Some((reach.pool, reach.pool.taints.iter().find(is_wanted)?)));
    let Some((pool, taint)) = dedicated else { return };
    if let Some(other) = context.open_pools().find(|reach| !reach.pool.taints.iter().any(|taint| is_wanted(&taint))) {
        let fault =
            format!("tolerates {taint} of {pool}, but nothing steers it there: it can as well land on {}", other.pool);
        let finding = context.finding(Rule::TolerationWithoutSelector, &fault).label("allows, but does not attract");
        out.push(context.with_taint(
            finding.help("if it belongs there, add a nodeSelector or node affinity"),
            pool,
            taint,
        ));
    }
}
