//! One fault gives one finding. Of those that say the same, the most severe speaks.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::kube::{Toleration, TolerationSet};
use crate::rules::{Finding, listing};
use crate::syntax::yaml::edit::Change;

fn wanted(finding: &Finding) -> &[Toleration] {
    finding.remedy.as_ref().map_or(&[], |remedy| &remedy.tolerations)
}

/// Whether `finding` would be gone if its workload had `tolerations`.
fn is_ended_by(finding: &Finding, tolerations: &TolerationSet) -> bool {
    finding.remedy.is_some() && wanted(finding).iter().all(|toleration| tolerations.includes(toleration))
}

/// Drops each finding that asks for tolerations which a stronger rule has asked of the same list already.
pub(super) fn drop_repeated_remedies(findings: &mut Vec<Finding>) {
    let mut by_list: HashMap<_, Vec<usize>> = HashMap::default();
    for (at, finding) in findings.iter().enumerate() {
        if let Some((object, remedy)) = finding.final_object().zip(finding.remedy.as_ref()) {
            by_list.entry((Arc::as_ptr(object), &remedy.list)).or_default().push(at);
        }
    }
    let strength = |at: &usize| (findings[*at].severity, Reverse(findings[*at].rule.page().precedence));
    let mut repeated = HashSet::default();
    for mut rivals in by_list.into_values().filter(|rivals| rivals.len() > 1) {
        rivals.sort_by_key(|at| Reverse(strength(at)));
        let mut asked = Vec::new();
        for equals in rivals.chunk_by(|one, other| strength(one) == strength(other)) {
            let set = TolerationSet::new(&asked);
            let (silent, speaking): (Vec<usize>, Vec<_>) =
                equals.iter().partition(|at| is_ended_by(&findings[**at], &set));
            repeated.extend(silent);
            asked.extend(speaking.into_iter().flat_map(|at| wanted(&findings[at]).iter().cloned()));
        }
    }
    if !repeated.is_empty() {
        let numbered = findings.drain(..).enumerate();
        *findings = numbered.filter(|(at, _)| !repeated.contains(at)).map(|(_, finding)| finding).collect();
    }
}

/// Sorts the findings of one file, and merges those that stand at one place.
pub(super) fn merge_by_place(findings: &mut Vec<Finding>) {
    if findings.iter().any(|finding| finding.sighting.is_some()) {
        drop_consequences(findings);
        join_twins(findings);
    }
    findings.sort_by(|one, other| by_fault(one, other).then(other.severity.cmp(&one.severity)));
    findings.chunk_by_mut(|one, other| by_fault(one, other).is_eq()).for_each(name_all_clusters);
    findings.dedup_by(|later, kept| {
        let is_same = by_fault(later, kept).is_eq();
        if is_same {
            kept.overlays.append(&mut later.overlays);
        }
        is_same
    });
}

/// Two findings of a file are equal in this order if they tell of the same fault.
fn by_fault(one: &Finding, other: &Finding) -> Ordering {
    (one.place.span, one.rule, &one.culprit).cmp(&(other.place.span, other.rule, &other.culprit))
}

/// The first of some findings that are the `same` but for their cluster is going to speak for all.
fn name_all_clusters(same: &mut [Finding]) {
    let Some(own) = same[0].cluster.clone().filter(|_| same.len() > 1) else { return };
    let all: BTreeSet<_> = same.iter().filter_map(|finding| finding.cluster.clone()).collect();
    if all.len() > 1 {
        same[0].message =
            same[0].message.replacen(&format!(" (in cluster {own})"), &format!(" (in clusters {})", listing(&all)), 1);
    }
}

/// Shows as one the findings of a rule that [joins](crate::config::Page::joins) them. They are sorted.
pub(super) fn join(findings: &mut Vec<Finding>) {
    findings.dedup_by(|later, first| {
        let alike =
            |one: &Finding| (one.rule, one.place.clone(), one.cluster.clone(), one.resource().cloned(), one.severity);
        let is_joined = first.rule.page().joins && alike(first) == alike(later);
        first.joined.extend(is_joined.then(|| later.clone()));
        is_joined
    });
    for finding in findings.iter_mut().filter(|finding| !finding.joined.is_empty()) {
        let mut more: String = finding.joined.iter().take(3).map(|other| format!("; {}", other.brief)).collect();
        more.extend(
            (finding.joined.len() > 3).then(|| format!("; nor the taints of {} more", finding.joined.len() - 3)),
        );
        let end = ["; the chart ", "; `", " (in ", " (for "].iter().filter_map(|tail| finding.message.find(tail)).min();
        finding.message.insert_str(end.unwrap_or(finding.message.len()), &more);
        for other in finding.joined.clone() {
            let lines =
                other.help.iter().flat_map(|help| help.lines().skip(1)).take_while(|line| line.starts_with(' '));
            if let Some((first, rest)) = finding.help.as_ref().and_then(|help| help.split_once('\n')) {
                finding.help = Some([first].into_iter().chain(lines).chain([rest]).collect::<Vec<_>>().join("\n"));
            }
            finding.related.extend(other.related.into_iter().filter(|related| related.label == "the taint"));
            finding
                .assumes
                .extend(other.assumes.into_iter().filter(|one| !finding.assumes.contains(one)).collect::<Vec<_>>());
            if let (
                Some(Change::Append(_, items) | Change::AddList(_, _, items)),
                Some(Change::Append(_, more) | Change::AddList(_, _, more)),
            ) = (finding.fix.as_mut().map(|fix| &mut fix.change), other.fix.map(|fix| fix.change))
            {
                items.extend(more.into_iter().filter(|one| !items.contains(one)).collect::<Vec<_>>());
            }
        }
    }
}

/// Drops what only follows from a traced finding at the same place.
fn drop_consequences(findings: &mut Vec<Finding>) {
    let mut traced: HashMap<_, Vec<Finding>> = HashMap::default();
    for finding in findings.iter().filter(|finding| finding.sighting.is_some()) {
        traced.entry(finding.place.span).or_default().push(finding.clone());
    }
    let follows = |finding: &Finding, cause: &Finding| {
        let is_explained = cause.rule.page().root_cause
            && finding.sighting.is_some()
            && is_ended_by(finding, &TolerationSet::new(wanted(cause)));
        cause.rule != finding.rule
            && cause.severity >= finding.severity
            && (is_explained || finding.rule.page().yields_to == Some(cause.rule))
    };
    findings
        .retain(|finding| !traced.get(&finding.place.span).into_iter().flatten().any(|cause| follows(finding, cause)));
}

/// Where a file's own finding was also traced to it, it keeps its fix and its identity, and takes the message, which
/// names the rendered object.
fn join_twins(findings: &mut Vec<Finding>) {
    let (traced, own): (Vec<_>, Vec<_>) = findings.drain(..).partition(|finding| finding.sighting.is_some());
    let twins: HashMap<_, _> =
        own.iter().enumerate().map(|(at, finding)| ((finding.rule, finding.place.span), at)).collect();
    *findings = own;
    for finding in traced {
        let Some(&at) = twins.get(&(finding.rule, finding.place.span)) else {
            findings.push(finding);
            continue;
        };
        let own = &mut findings[at];
        // What is wrong in a base is so whatever an overlay calls it.
        if own.sighting.is_none() && finding.overlays.is_empty() || finding.severity > own.severity {
            own.severity = own.severity.max(finding.severity);
            (own.message, own.sighting, own.template) = (finding.message, finding.sighting, finding.template);
        }
    }
}
