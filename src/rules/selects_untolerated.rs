//! A workload that asks for nodes whose taints keep it out. Known nodes decide; where none is selected, a well-known
//! label stands for its usual taint, and any other for the taint of the workspace that has its key and value.

use super::context::{NEARLY, Reach};
use super::finding::IGNORE_IT;
use super::{Finding, WorkloadContext, listing};
use crate::config::Rule;
use crate::kube::{ControlPlane, Effect, Relation, Requirement, Str, Taint, Toleration, keys, well_known};
use crate::source::Location;

pub(super) fn check(context: &WorkloadContext, out: &mut Vec<Finding>) {
    check_known(context, out);
    if context.pod().is_aimed()
        && context.open_pools().next().is_none()
        && selected(context).is_empty()
        && let Some((label, taint)) = usual_taint(context)
    {
        let fault =
            format!("requires the node label {label} but does not tolerate the usual taint {taint} of such nodes");
        out.push(kept_out(context, &[&taint], &fault));
    } else if context.pod().is_aimed()
        && selected(context).is_empty()
        && let Some((taint, place)) = taint_like_its_label(context)
    {
        let fault = format!("selects {}={} but does not tolerate {taint}", taint.key, taint.value);
        let finding = kept_out(context, &[taint], &fault).related_at(place.clone(), "the taint");
        out.push(finding.assuming("The nodes with that label have that taint.".into(), IGNORE_IT));
    }
}

fn check_known(context: &WorkloadContext, out: &mut Vec<Finding>) {
    // Most nodes are Linux on x86, so a pod that asks for others asks for a pool.
    let is_unusual = |label: &Requirement| {
        keys::is_platform_label(&label.key)
            && label.needs_label()
            && !["linux", "amd64"].iter().any(|usual| label.allows(Some(usual)))
    };
    let wants_a_pool =
        !context.cluster.is_whole() && !context.pod().is_daemon() && context.pod().selector.always(is_unusual);
    if !context.pod().is_aimed() && !wants_a_pool || context.open_pools().next().is_some() {
        return;
    }
    let selected = selected(context);
    let Some(nearest) = selected.iter().min_by_key(|reach| reach.blockers.len()) else { return };
    let (pools, taints) = (listing(selected.iter().map(|reach| reach.pool)), listing(&nearest.blockers));
    let fault = format!("selects {pools} but does not tolerate {taints}, so it cannot run there");
    out.push(context.with_taints(kept_out(context, &nearest.blockers, &fault), selected));
}

/// In a part of a cluster, a pool that it only may select says nothing unless it names that pool: it may as well be meant
/// for another.
fn selected<'t, 'a>(context: &'t WorkloadContext<'a>) -> Vec<&'t Reach<'a>> {
    let is_meant = |reach: &&Reach| {
        reach.is_sure || context.cluster.is_whole() || context.pod().selector.names_pool_of(reach.node)
    };
    context.reach().into_iter().flatten().filter(is_meant).collect()
}

/// It stands on the entry that nearly matches, or else on the list, or else on the selector.
fn kept_out(context: &WorkloadContext, taints: &[&Taint], fault: &str) -> Finding {
    let missing: Vec<_> = taints.iter().map(|taint| Toleration::of(taint)).collect();
    let near = context.entry_with_key_of(&missing);
    let mut finding = context.lacking(Rule::SelectsUntolerated, missing, fault);
    finding.related.clear();
    if let Some(entry) = context.entry_one_slip_from(&taints[0].key).filter(|_| near.is_none()) {
        finding = finding.related(Some(entry.head()), "one slip from the key of the taint");
    }
    let asking = context.workload.selecting.iter().min_by_key(|(key, _)| *key != taints[0].key).map(|(_, span)| *span);
    match (near, asking) {
        (Some(entry), _) => finding.at(entry.head()).label(NEARLY).related(asking, "selects the nodes"),
        (None, Some(span)) if context.workload.list.is_none() => finding.at(span).label("selects tainted nodes"),
        _ => finding.related(asking, "selects the nodes"),
    }
}

/// A taint of the workspace, on no known pool that it selects, with the key and the value of a label that it requires.
/// That is how a pool is kept for some pods.
fn taint_like_its_label<'a>(context: &WorkloadContext<'a>) -> Option<&'a (Taint, Location)> {
    let candidate =
        context.placeable().filter(|_| !context.cluster.is_whole() && !context.workload.has_open_selector)?;
    let labels = context.pod().selector.labels.iter().filter(|label| well_known::find(&label.key).is_none());
    let mut labels = labels.filter(|label| label.relation == Relation::In && !keys::is_set_by_provider(&label.key));
    labels.find_map(|label| {
        let mut taints = context.cluster.witnesses.taints_with(&label.key);
        taints.find(|(taint, _)| label.values == [taint.value.clone()] && candidate.is_blocked_by(taint))
    })
}

/// A well-known label that it requires, and the taint that goes with it.
fn usual_taint<'a>(context: &WorkloadContext<'a>) -> Option<(&'a Str, Taint)> {
    // A chart that is meant for such nodes tolerates them by default.
    if context.cluster.is_whole() || context.workload.owner.is_some() || context.may_have_default_tolerations() {
        return None;
    }
    let candidate = context.candidate()?;
    context.workload.selecting.iter().find_map(|(key, _)| {
        let known = well_known::find(key)?;
        let taint = context.subject.localised(
            &Taint { value: known.labelled.clone()?, ..Taint::new(key, Effect::NoSchedule) },
            context.cluster,
        );
        let asks = |wanted: &Requirement| {
            wanted.key == *key
                && (wanted.relation == Relation::In && wanted.values == [taint.value.clone()]
                    || wanted.relation == Relation::Exists && taint.value.is_empty())
        };
        // Where the label is given a value, the taint often has one too.
        let has_key = |own: &Toleration| {
            taint.value.is_empty() && own.key == taint.key && own.effect.is_none_or(|effect| effect == taint.effect)
        };
        let is_untainted = key == keys::CONTROL_PLANE && context.cluster.control_plane == ControlPlane::Untainted;
        let is_blocked =
            !is_untainted && candidate.is_blocked_by(&taint) && !candidate.pod.tolerations.iter().any(has_key);
        (context.pod().selector.always(asks) && is_blocked).then_some((key, taint))
    })
}
