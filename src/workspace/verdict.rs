//! The findings of what may go to several clusters.

use std::collections::HashMap;

use crate::clusters::{Choice, Cluster, Destination, Reason};
use crate::rules::Finding;

/// What `judge_in` finds in each cluster of `destination`.
pub(super) fn judge(destination: &Destination, judge_in: impl Fn(&Cluster) -> Vec<Finding>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for choice in destination {
        for mut finding in common(choice.clusters.iter().map(&judge_in)) {
            name_cluster(&mut finding, choice);
            findings.push(finding);
        }
    }
    findings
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
