//! The closing lines: what was found, checked and skipped.

use crate::config::Severity;
use crate::rules::Safety;
use crate::workspace::{Counts, Outcome};

pub(crate) fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 {
        ""
    } else if noun.ends_with('x') {
        "es"
    } else {
        "s"
    };
    format!("{count} {noun}{ending}")
}

fn non_zero(counts: &[(usize, &str)], word: impl Fn(usize, &str) -> String) -> Option<String> {
    let parts: Vec<_> = counts.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| word(*count, noun)).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

pub(super) fn counts(Counts { clusters, pools, workloads }: Counts) -> String {
    let nodes = match pools {
        0 => "no pools".into(),
        _ => format!("{} in {}", counted(pools, "pool"), counted(clusters, "cluster")),
    };
    format!("{} and {nodes}", counted(workloads, "workload"))
}

pub(crate) fn line(outcome: &Outcome) -> String {
    let summary = &outcome.summary;
    let severities =
        [Severity::Error, Severity::Warning, Severity::Info].map(|severity| (outcome.count(severity), severity.name()));
    let found = match (non_zero(&severities, counted), outcome.failures.is_empty()) {
        (Some(found), true) => format!("Found {found}"),
        (None, true) => "No findings".to_owned(),
        (Some(found), false) => format!("The run failed in part. It found {found}"),
        (None, false) => "The run failed. It found nothing".to_owned(),
    };
    let skipped =
        [(summary.definitions, "CRD"), (summary.dangling, "broken link"), (summary.foreign, "unrelated file")];
    let others = [
        (summary.rendered, "rendered"),
        (summary.fixed, "fixed"),
        (summary.suppressed, "suppressed"),
        (summary.baselined, "in the baseline"),
        (summary.excluded, "excluded"),
        (outcome.failures.len(), "failed"),
    ];
    let parts = [
        Some(format!("{found} in {} ({})", counted(summary.files, "file"), counted(summary.documents, "document"))),
        outcome.counts.map(|judged| format!("judged {}", counts(judged))),
        coverage(outcome),
        non_zero(&skipped, counted).map(|skipped| format!("skipped {skipped}")),
        non_zero(&others, |count, what| format!("{count} {what}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ") + "."
}

/// A list of tolerations is judged if it has met a pool, and one of taints if it has met a workload.
fn coverage(outcome: &Outcome) -> Option<String> {
    let (judged, unjudged) = (outcome.coverage.judged, outcome.coverage.unjudged.len());
    let unread = non_zero(&[(outcome.unread_files(), "file")], counted)
        .map(|files| format!("could not read {files} with taints or tolerations"));
    let lists = (unjudged > 0).then(|| format!("{unjudged} of {} not judged", counted(judged + unjudged, "list")));
    let gaps: Vec<_> = lists.into_iter().chain(unread).collect();
    match gaps.is_empty() {
        true => (judged > 0).then(|| format!("{judged} of {} judged", counted(judged, "list"))),
        false => Some(format!("{} (see `taintlint inventory`)", gaps.join("; "))),
    }
}

/// What `--fix` would do about the findings.
pub(crate) fn fixable(outcome: &Outcome) -> Option<String> {
    let fixes: Vec<_> = outcome.findings.iter().filter_map(|finding| Some(finding.edit()?.0.safety)).collect();
    let safe = fixes.iter().filter(|safety| **safety == Safety::Safe).count();
    let counts = [(safe, "--fix"), (fixes.len() - safe, "--fix --unsafe-fixes")];
    non_zero(&counts, |count, flags| format!("{count} with {flags}")).map(|counts| format!("Fixable: {counts}."))
}
