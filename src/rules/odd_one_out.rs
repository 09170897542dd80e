//! `inconsistent-tolerations` where no pool decides: a workload that lacks what all the others like it tolerate.

use foldhash::HashSet;

use super::context::WorkloadContext;
use super::{Finding, IGNORE_IT, listing};
use crate::clusters::{Likeness, Peer};
use crate::config::Rule;
use crate::kube::{Toleration, well_known};

/// Fewer others than this set no example.
const MIN_OTHERS: usize = 3;

pub(super) fn check(context: &WorkloadContext, out: &mut Vec<Finding>) {
    let likenesses = Likeness::all_of(context.workload_ref());
    if likenesses.is_empty()
        || context.workload.has_open_selector
        || context.reach().is_some_and(|reach| !reach.is_empty())
    {
        return;
    }
    let (Some(candidate), head) = (context.placeable(), context.workload_ref().head()) else { return };
    let has =
        |list: &[Toleration], wanted: &Toleration| list.iter().any(|own| own.key.is_empty() || own.key == wanted.key);
    for likeness in
        likenesses.into_iter().filter(|_| !has(&candidate.admitted.tolerations.list, &Toleration::of_key("")))
    {
        let all = context.cluster.witnesses.peers(context.cluster.region.to_path_buf(), likeness.clone());
        let others = || all.iter().filter(|peer| peer.head != head);
        let names = |peer: &Peer, wanted: &Toleration| peer.tolerations.iter().any(|own| own.key == wanted.key);
        let Some(example) = others().find(|peer| peer.tolerations.iter().all(|own| !own.key.is_empty())) else {
            continue;
        };
        // A chart may tolerate those by default, and what an agent needs of them is for another rule to say.
        let may_have_well_known = likeness == Likeness::Agent || context.may_have_default_tolerations();
        let is_missed = |wanted: &&Toleration| {
            let is_for_a_pool = wanted.effect.is_none_or(|effect| effect.blocks_scheduling())
                && if may_have_well_known {
                    well_known::find(&wanted.key).is_none()
                } else {
                    !well_known::nature(&wanted.key).is_passing()
                };
            is_for_a_pool
                && !has(&candidate.admitted.tolerations.list, wanted)
                && others().all(|peer| has(&peer.tolerations, wanted))
                && others().filter(|peer| names(peer, wanted)).map(|peer| &peer.head).collect::<HashSet<_>>().len()
                    >= MIN_OTHERS
        };
        let missing: Vec<_> = example.tolerations.iter().filter(is_missed).cloned().collect();
        if missing.is_empty() || missing.iter().any(|wanted| context.subject.forbids(wanted)) {
            continue;
        }
        let whom = match &likeness {
            Likeness::Label(key, value) => format!("every other workload that selects {key}={value}"),
            Likeness::Agent => "every other agent".into(),
        };
        let fault = format!("lacks {}, which {whom} tolerates", listing(&missing));
        let finding = context
            .lacking(Rule::InconsistentTolerations, missing, &fault)
            .related_at(example.head.clone(), "one of the others");
        return out.push(finding.assuming("The nodes that it is for have that taint.".into(), IGNORE_IT));
    }
}
