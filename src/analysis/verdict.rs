//! The findings of a file that may go to several clusters.

use std::collections::HashSet;

use crate::extract::Manifest;
use crate::model::Destination;
use crate::rules::{self, Completeness, Finding};

/// Where it goes to each cluster, the findings in any. Where it goes to one of them, those that hold in all.
pub(super) fn judge(manifest: &Manifest, destination: &Destination, completeness: Completeness) -> Vec<Finding> {
    let judge_in = |cluster| rules::check(manifest, cluster, completeness);
    let clusters = match destination {
        Destination::Each(clusters) => return clusters.iter().flat_map(judge_in).collect(),
        Destination::OneOf(clusters) => clusters,
    };
    let identity = |finding: &Finding| (finding.rule, finding.place.span, finding.culprit.clone());
    let mut findings = clusters.first().map(judge_in).unwrap_or_default();
    for cluster in clusters.iter().skip(1) {
        if findings.is_empty() {
            break;
        }
        let there = judge_in(cluster);
        let holding: HashSet<_> = there.iter().map(identity).collect();
        findings.retain(|finding| holding.contains(&identity(finding)));
        for finding in &mut findings {
            finding.cluster = None;
        }
    }
    findings
}
