//! A workload that asks for nodes whose taints keep it out. Known nodes decide; where none is selected, a well-known
//! label stands for its usual taint.

use super::{Finding, Subject, listing};
use crate::config::Rule;
use crate::extract::Workload;
use crate::kube::{Effect, Relation, Requirement, Taint, Toleration, well_known};

pub(super) fn check(it: &Subject, out: &mut Vec<Finding>) {
    let Some(workload) = it.workload() else { return };
    let pod = &workload.spec;
    if !pod.selector.is_aimed() && pod.node_name.is_none() {
        return;
    }
    let (taints, fault) = match it.reach().unwrap_or_default() {
        [] => {
            let Some(taint) = usual_taint(it, workload) else { return };
            let fault = format!(
                "requires the node label {} but does not tolerate the usual taint {taint} of such nodes",
                taint.key
            );
            (vec![taint], fault)
        }
        reach => {
            let Some(nearest) = reach.iter().min_by_key(|it| it.blockers.len()).filter(|it| !it.blockers.is_empty())
            else {
                return;
            };
            let (pools, taints) = (listing(reach.iter().map(|it| it.pool)), listing(&nearest.blockers));
            let fault = format!("selects {pools} but does not tolerate {taints}, so it cannot run there");
            (nearest.blockers.iter().copied().cloned().collect(), fault)
        }
    };
    let finding = it.lacking(Rule::SelectsUntolerated, taints.iter().map(Toleration::of).collect(), &fault);
    let asking = workload.selecting.iter().min_by_key(|(key, _)| *key != taints[0].key).map(|(_, span)| *span);
    out.push(match (finding.related, asking) {
        (Some((span, label)), _) => Finding { span, ..finding }.label(label).related(asking, "selects the nodes"),
        (None, Some(span)) if workload.list.is_none() => Finding { span, ..finding }.label("selects tainted nodes"),
        _ => finding.related(asking, "selects the nodes"),
    });
}

fn usual_taint(it: &Subject, workload: &Workload) -> Option<Taint> {
    let candidate = it.candidate().filter(|_| it.cx.whole_cluster().is_none() && workload.owner.is_none())?;
    workload.selecting.iter().find_map(|(key, _)| {
        let known = well_known::find(key)?;
        let taint = Taint { value: known.labelled.clone()?, ..Taint::new(key, Effect::NoSchedule) };
        let asks = |it: &Requirement| {
            it.key == *key
                && (it.relation == Relation::In && it.values == [taint.value.clone()]
                    || it.relation == Relation::Exists && taint.value.is_empty())
        };
        // Where the label is given a value, the taint often has one too.
        let has_key = |own: &Toleration| {
            taint.value.is_empty() && own.key == *key && own.effect.is_none_or(|it| it == taint.effect)
        };
        let is_blocked = candidate.is_blocked_by(&taint) && !candidate.pod.tolerations.iter().any(has_key);
        (workload.spec.selector.always(asks) && is_blocked).then_some(taint)
    })
}
