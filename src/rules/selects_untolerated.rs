//! A workload that asks for nodes whose taints keep it out. Known nodes decide; where none is selected, a well-known
//! label stands for its usual taint.

use super::tenant::{NEARLY, Reach};
use super::{Finding, Tenant, listing};
use crate::config::Rule;
use crate::kube::{ControlPlane, Effect, Relation, Requirement, Str, Taint, Toleration, keys, well_known};

pub(super) fn check(tenant: &Tenant, out: &mut Vec<Finding>) {
    check_known(tenant, out);
    if tenant.pod().is_aimed()
        && tenant.open_pools().next().is_none()
        && selected(tenant).is_empty()
        && let Some((label, taint)) = usual_taint(tenant)
    {
        let fault =
            format!("requires the node label {label} but does not tolerate the usual taint {taint} of such nodes");
        out.push(kept_out(tenant, &[&taint], &fault));
    }
}

fn check_known(tenant: &Tenant, out: &mut Vec<Finding>) {
    if !tenant.pod().is_aimed() || tenant.open_pools().next().is_some() {
        return;
    }
    let selected = selected(tenant);
    let Some(nearest) = selected.iter().min_by_key(|reach| reach.blockers.len()) else { return };
    let (pools, taints) = (listing(selected.iter().map(|reach| reach.pool)), listing(&nearest.blockers));
    let fault = format!("selects {pools} but does not tolerate {taints}, so it cannot run there");
    out.push(tenant.with_taints(kept_out(tenant, &nearest.blockers, &fault), selected));
}

/// In a part of a cluster, a pool that it only may select says nothing: it may as well be meant for another.
fn selected<'t, 'a>(tenant: &'t Tenant<'a>) -> Vec<&'t Reach<'a>> {
    tenant.reach().into_iter().flatten().filter(|reach| reach.is_sure || tenant.cluster.is_whole()).collect()
}

/// It stands on the entry that nearly matches, or else on the list, or else on the selector.
fn kept_out(tenant: &Tenant, taints: &[&Taint], fault: &str) -> Finding {
    let missing: Vec<_> = taints.iter().map(|taint| Toleration::of(taint)).collect();
    let near = tenant.entry_with_key_of(&missing);
    let mut finding = tenant.lacking(Rule::SelectsUntolerated, missing, fault);
    finding.related.clear();
    if let Some(entry) = tenant.entry_one_slip_from(&taints[0].key).filter(|_| near.is_none()) {
        finding = finding.related(Some(entry.head()), "one slip from the key of the taint");
    }
    let asking = tenant.workload.selecting.iter().min_by_key(|(key, _)| *key != taints[0].key).map(|(_, span)| *span);
    match (near, asking) {
        (Some(entry), _) => finding.at(entry.head()).label(NEARLY).related(asking, "selects the nodes"),
        (None, Some(span)) if tenant.workload.list.is_none() => finding.at(span).label("selects tainted nodes"),
        _ => finding.related(asking, "selects the nodes"),
    }
}

/// A well-known label that it requires, and the taint that goes with it.
fn usual_taint<'a>(tenant: &Tenant<'a>) -> Option<(&'a Str, Taint)> {
    // A chart that is meant for such nodes tolerates them by default.
    let has_defaults = tenant.is_of_unknown_kind() && tenant.pod().tolerations.is_empty();
    if tenant.cluster.is_whole() || tenant.workload.owner.is_some() || has_defaults {
        return None;
    }
    let candidate = tenant.candidate()?;
    tenant.workload.selecting.iter().find_map(|(key, _)| {
        let known = well_known::find(key)?;
        let taint = tenant.subject.localised(
            &Taint { value: known.labelled.clone()?, ..Taint::new(key, Effect::NoSchedule) },
            tenant.cluster,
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
        let is_untainted = key == keys::CONTROL_PLANE && tenant.cluster.control_plane == ControlPlane::Untainted;
        let is_blocked =
            !is_untainted && candidate.is_blocked_by(&taint) && !candidate.pod.tolerations.iter().any(has_key);
        (tenant.pod().selector.always(asks) && is_blocked).then_some((key, taint))
    })
}
