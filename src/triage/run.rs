//! The stages, in their order.

use foldhash::HashMap;

use super::suppress::Suppressor;
use super::{Sheet, overlap};
use crate::rules::Finding;
use crate::source::Source;

pub(crate) struct Triaged {
    /// By file, then by position.
    pub findings: Vec<Finding>,
    pub suppressed: usize,
    /// Those that a baseline accepts.
    pub accepted: Vec<Finding>,
}

/// A file that has no sheet is excluded, so a finding that was traced to it is not reported.
pub(crate) fn run(mut findings: Vec<Finding>, sheets: &[Sheet]) -> Triaged {
    let by_source: HashMap<&Source, &Sheet> = sheets.iter().map(|sheet| (&sheet.facts.source, sheet)).collect();
    let sheet_of = |finding: &Finding| by_source[&finding.place.source];
    findings.retain(|finding| by_source.contains_key(&finding.place.source));

    // What is hidden goes first, so that it cannot silence anything else.
    let mut suppressor = Suppressor::new(sheets);
    findings.retain(|finding| !suppressor.hides(finding, sheet_of(finding)));
    let suppressed = suppressor.count();
    for sheet in sheets {
        let unused = suppressor.unused(sheet);
        findings.extend(unused.into_iter().filter(|finding| !suppressor.hides(finding, sheet)));
    }

    for finding in findings.iter_mut().filter(|finding| !finding.has_own_severity) {
        finding.severity = sheet_of(finding).facts.settings.severity(finding.rule).unwrap_or(finding.severity);
    }

    overlap::drop_repeated_remedies(&mut findings);
    let mut by_file: HashMap<&Source, Vec<Finding>> = HashMap::default();
    for finding in findings {
        by_file.entry(&sheet_of(&finding).facts.source).or_default().push(finding);
    }
    let mut by_file: Vec<_> = by_file.into_iter().collect();
    by_file.sort_by_cached_key(|(source, _)| source.file().name());

    let mut triaged = Triaged { findings: Vec::new(), suppressed, accepted: Vec::new() };
    for (source, mut findings) in by_file {
        let sheet = by_source[source];
        overlap::merge_by_place(&mut findings);
        if let Some(baseline) = sheet.baseline {
            triaged.accepted.extend(baseline.take_accepted(source.path(), &mut findings));
        }
        overlap::join(&mut findings);
        triaged.findings.append(&mut findings);
    }
    triaged
}
