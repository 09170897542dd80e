//! A change that evicts a workload, leaves it nowhere to run, or keeps an agent off a pool. It cannot know on which of
//! its pools a workload really runs, nor which other nodes a part of a cluster has.

use super::daemonset_misses_node::{belongs_on, is_agent};
use super::shift::{Move, Shift, Way};
use super::{Finding, WorkloadContext, duration, listing};
use crate::config::{Rule, Severity};
use crate::kube::{Taint, Toleration};
use crate::syntax::yaml::edit;

pub(super) fn check(shift: &Shift, context: &WorkloadContext) -> Vec<Finding> {
    if context.pod().is_daemon() {
        let gaps = shift.moves.iter().filter(|one| is_gap(one, context));
        gaps.map(|gap| finding(context, &[gap], &of_agent(gap))).collect()
    } else {
        Vec::from_iter(check_movable(shift, context))
    }
}

fn blockers(one: &Move) -> &[Taint] {
    if let Way::Blocked(taints) | Way::Missed(taints) = &one.way { taints } else { &[] }
}

fn is_gap(one: &Move, context: &WorkloadContext) -> bool {
    let has_lost_it = one.is_loss() || one.evicted_after.is_some();
    !matches!(one.way, Way::Gained | Way::Gone)
        && one.is_sure
        && (has_lost_it || is_agent(context) && belongs_on(context, &one.sample.node, &Vec::from_iter(blockers(one))))
}

fn of_agent(gap: &Move) -> String {
    match (gap.evicted_after, &gap.way) {
        (Some(after), way) => format!("is evicted from {} {}, since {way}", gap.target(), duration(after)),
        (None, way @ Way::Missed(_)) => format!("is absent from the new {}, since {way}", gap.target()),
        (None, way) => format!("will be absent from {}, since {way}", gap.target()),
    }
}

fn check_movable(shift: &Shift, context: &WorkloadContext) -> Option<Finding> {
    let mut harms: Vec<_> =
        shift.moves.iter().filter(|one| one.evicted_after.is_some() || shift.is_stranded && one.is_loss()).collect();
    harms.sort_by_key(|one| (one.evicted_after.unwrap_or(i64::MAX), !one.is_sure));
    let (worst, targets) = (harms.first()?, listing(harms.iter().map(|one| one.target())));
    let nowhere = if context.cluster.is_whole() { "anywhere" } else { "on any known pool" };
    let fault = match (worst.evicted_after, shift.is_stranded) {
        (Some(after), true) => {
            format!(
                "is evicted from {} {}, since {}, and can no longer run {nowhere}",
                worst.target(),
                duration(after),
                worst.way
            )
        }
        (Some(after), false) => {
            format!("is evicted from {targets} {} if it runs there, since {}", duration(after), worst.way)
        }
        (None, _) => format!("can no longer run {nowhere}: it loses {targets}, since {}", worst.way),
    };

    let is_meant_for_it =
        context.pod().is_aimed() && harms.iter().any(|one| one.is_sure) || matches!(worst.way, Way::Timed(_));
    let is_sure =
        is_meant_for_it || shift.is_stranded && (context.cluster.is_whole() || harms.iter().any(|one| one.is_sure));
    let finding = finding(context, &harms, &fault).at_most(if is_sure { Severity::Warning } else { Severity::Info });
    Some(if shift.has_doubtful_pools {
        finding
            .assuming("No pool with unknown labels has those that it selects.".into(), "give the nodes with `cluster:`")
    } else {
        finding
    })
}

/// It stands on the changed line of the first of `harms`.
fn finding(context: &WorkloadContext, harms: &[&Move], fault: &str) -> Finding {
    let (first, head) = (harms[0], context.workload_ref().head());
    let missing: Vec<_> = blockers(first).iter().map(Toleration::of).collect();
    let mut finding = Finding {
        place: first.place.clone(),
        cluster: context.cluster.name.clone(),
        ..context.finding(Rule::LostPlacement, fault)
    };
    let pools = harms
        .iter()
        .map(|one| blockers(one).first().map_or(one.sample.place.clone(), |taint| one.sample.place_of(taint)));
    let others = [(head, "the workload")]
        .into_iter()
        .chain(pools.zip(harms).filter(|(_, one)| one.way != Way::Gone).map(|(place, _)| (place, "the pool")));
    for (place, label) in others.filter(|(place, _)| *place != first.place) {
        finding = finding.related_at(place, label);
    }
    if context.subject.object.resource.is_none() {
        finding.message = format!("in {}, {}", context.subject.object.source.file().name(), finding.message);
    }
    finding = finding
        .label(if first.way == Way::Gone { "needs that pool" } else { "the change" })
        .culprit(first.pool.clone());
    if missing.is_empty() {
        return finding.help("take the change back, or give the workload another pool first");
    }
    let items: Vec<_> = missing.iter().map(super::wording::fields).collect();
    let help = format!(
        "before this change, add to the workload's tolerations:\n{}",
        edit::block_items(&items, 2, 2).join("\n")
    );
    finding.help(help).remedy(context.workload.list_path(), missing)
}
