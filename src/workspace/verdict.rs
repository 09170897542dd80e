//! The findings of what may go to several clusters.

use std::collections::HashMap;

use compact_str::CompactString as Str;

use crate::clusters::{Certainty, Choice, Cluster, Destination, Reason};
use crate::extract::Workload;
use crate::rules::{Finding, listing};

/// What `judge_in` finds in each cluster of `destination`.
pub(super) fn judge(destination: &Destination, judge_in: impl Fn(&Cluster) -> Vec<Finding>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for choice in destination {
        let mut in_each: Vec<_> = choice.clusters.iter().map(&judge_in).collect();
        if matches!(choice.reason, Reason::Nearness | Reason::Beside | Reason::Unclaimed)
            && choice.certainty() == Certainty::Shared
        {
            findings.extend(take_shared(&mut in_each, choice));
        }
        for mut finding in common(in_each) {
            name_cluster(&mut finding, choice);
            findings.push(finding);
        }
    }
    findings
}

/// Takes out the findings about a workload and a pool, and keeps those in a cluster that the workload could be for.
fn take_shared(in_each: &mut [Vec<Finding>], choice: &Choice) -> Vec<Finding> {
    fn workload_of(finding: &Finding) -> Option<&Workload> {
        let object = finding.object.as_ref().filter(|_| finding.cluster.is_some())?;
        object.workloads.iter().chain(&object.components).find(|one| finding.field.as_ref() == Some(&one.list_path()))
    }
    let (mut kept, mut positions) = (Vec::<(Finding, Vec<Str>)>::new(), HashMap::new());
    for (findings, cluster) in in_each.iter_mut().zip(&choice.clusters) {
        for finding in findings.extract_if(.., |finding| workload_of(finding).is_some()) {
            let candidates =
                workload_of(&finding).map(|workload| choice.candidates_for(&workload.spec)).unwrap_or_default();
            if candidates.iter().any(|candidate| candidate.identity() == cluster.identity()) {
                let at = *positions
                    .entry((finding.rule, finding.place.clone(), finding.culprit.clone()))
                    .or_insert(kept.len());
                let name = finding.cluster.clone();
                kept.extend((at == kept.len()).then(|| (finding, Vec::new())));
                kept[at].1.extend(name);
            }
        }
    }
    kept.retain(|(_, names)| choice.reason != Reason::Beside || names.len() == choice.clusters.len());
    let named = |(mut finding, names): (Finding, Vec<Str>)| {
        finding.cluster.take_if(|_| names.len() > 1);
        if names.len() == choice.clusters.len() && choice.reason != Reason::Unclaimed {
            return finding;
        }
        let clusters = format!("cluster{} {}", if names.len() > 1 { "s" } else { "" }, listing(&names));
        finding.message += &format!(" (in {clusters})");
        finding.assuming(format!("It goes to {clusters}."), "say where it goes under `clusters:`")
    };
    kept.into_iter().map(named).collect()
}

/// Says which cluster is meant, where something has chosen among several.
pub(crate) fn name_cluster(finding: &mut Finding, choice: &Choice) {
    if let (Some(name), Reason::Listed | Reason::Reference | Reason::FluxEntry | Reason::Name) =
        (&finding.cluster, choice.reason)
    {
        finding.message += &format!(" (in cluster {name})");
    }
}

/// The findings that hold whichever cluster of a choice is the one. `in_each` has those of each cluster.
pub(crate) fn common(in_each: impl IntoIterator<Item = Vec<Finding>>) -> Vec<Finding> {
    let identity = |finding: &Finding| {
        let place = (!finding.rule.page().stands_on_change).then(|| finding.place.clone());
        (finding.rule, place, finding.culprit.clone())
    };
    let mut in_each = in_each.into_iter();
    let mut findings = in_each.next().unwrap_or_default();
    while !findings.is_empty()
        && let Some(others) = in_each.next()
    {
        let holding: HashMap<_, _> = others.iter().map(|finding| (identity(finding), finding.severity)).collect();
        findings.retain(|finding| holding.contains_key(&identity(finding)));
        for finding in &mut findings {
            finding.severity = finding.severity.min(holding[&identity(finding)]);
            finding.cluster = None;
        }
    }
    findings
}
