//! A tag or an annotation that misleads the cluster autoscaler about a pool with no nodes. It cannot know the taints
//! that a bootstrap script gives, so there it goes only by those of the same key.

use std::sync::Arc;

use super::{Finding, Subject, listing, quote};
use crate::clusters::Cluster;
use crate::config::Rule;
use crate::extract::{Claim, Declared, DeclaredNode, Entry, Hint, Role};
use crate::kube::Taint;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    for hint in &subject.object.hints {
        let finding = |fault: &str| subject.finding(Rule::AutoscalerHint, hint.span, hint.path.clone(), fault);
        match &hint.claim {
            Claim::Unreadable(form) => {
                let fault = format!("gives the autoscaler the hint {}, which it skips in silence", quote(&hint.text));
                out.push(
                    finding(&fault).label("cannot be parsed").help(format!("write {form}")).culprit(hint.text.clone()),
                );
            }
            Claim::Label { key, own: Some((own, span)) } if *own != hint.text => {
                let fault = format!(
                    "tells the autoscaler that its nodes have the label {key}={}, but they get {key}={own}",
                    hint.text
                );
                out.push(
                    finding(&fault)
                        .label("disagrees")
                        .related(Some(*span), "the label")
                        .help(HARM)
                        .culprit(key.clone()),
                );
            }
            Claim::Label { .. } => {}
            Claim::Taint { taint, pool, has_other_source } => {
                out.extend(disagreement(subject, hint, taint, pool, *has_other_source))
            }
        }
    }
}

const HARM: &str = "make the two agree, or the pool scales up from zero for the wrong pods, or for none";

fn disagreement(subject: Subject, hint: &Hint, claimed: &Taint, pool: &str, has_other_source: bool) -> Option<Finding> {
    let lists = subject.object.lists.iter().filter(|list| list.dialect.role == Role::Taints && list.parent() == pool);
    let mut own: Vec<(&Entry, Taint)> = Vec::new();
    for list in lists {
        // A faulty or unknown entry may be the one that is claimed.
        if !list.has_right_type {
            return None;
        }
        own.extend(list.entries.iter().map(|entry| Some((entry, entry.draft.taint()?))).collect::<Option<Vec<_>>>()?);
    }
    let namesake = own.iter().find(|(_, taint)| taint.key == claimed.key);
    if own.iter().any(|(_, taint)| taint == claimed) || has_other_source && namesake.is_none() {
        return None;
    }
    let truth = if own.is_empty() { "none".to_owned() } else { listing(own.iter().map(|(_, taint)| taint)) };
    let fault = format!("tells the autoscaler that its nodes have the taint {claimed}, but they get {truth}");
    let finding = subject.finding(Rule::AutoscalerHint, hint.span, hint.path.clone(), &fault).label("disagrees");
    Some(finding.related(namesake.map(|(entry, _)| entry.head()), "the taint").help(HARM).culprit(claimed.to_string()))
}

/// A machine pool of Cluster API gets its taints from its bootstrap template too, so only its cluster knows them all.
pub(super) fn check_bootstrap(subject: Subject, cluster: &Cluster, out: &mut Vec<Finding>) {
    let Some(own) = subject.object.declares.iter().filter_map(Declared::node).find(|pool| !pool.parts.is_empty())
    else {
        return;
    };
    let is_it = |pool: &&Arc<DeclaredNode>| pool.place == own.place && !pool.has_unknown_taints;
    let Some(pool) = cluster.declared().iter().find(is_it) else { return };
    for hint in &subject.object.hints {
        if let Claim::Taint { taint, .. } = &hint.claim
            && !pool.node.taints.contains(taint)
            && own.node.taints.iter().all(|namesake| namesake.key != taint.key)
        {
            let fault = format!(
                "tells the autoscaler that its nodes have the taint {taint}, but its bootstrap template does not register that"
            );
            let finding = subject.finding(Rule::AutoscalerHint, hint.span, hint.path.clone(), &fault);
            out.push(finding.label("never registered").help(HARM).culprit(taint.to_string()));
        }
    }
}
