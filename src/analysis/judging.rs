//! Runs the rules over a snapshot, and says which findings concern its inputs.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use super::input::Input;
use super::retraced::retrace;
use super::snapshot::map;
use super::{Outcome, Snapshot, reading, verdict};
use crate::config::{Blame, Judges, Needs};
use crate::extract::Manifest;
use crate::model::Destination;
use crate::rules::{self, Completeness, Evidence, Finding};
use crate::source::Source;
use crate::triage::{self, Sheet, Triaged};

impl Snapshot {
    /// What is to be reported. If an input declares a pool, that includes the findings elsewhere that lead to it.
    pub(crate) fn check(&self) -> Outcome {
        if !self.declares_pools() {
            return self.check_inputs();
        }
        let around = map(&self.neighbours, |input| self.judge(input).0).into_iter().flatten();
        self.check_with(self.concerning_inputs(around), &Vec::from_iter(&self.evaluated))
    }

    /// Only the inputs, and the streams that they have a part in.
    pub(crate) fn check_inputs(&self) -> Outcome {
        self.check_with(Vec::new(), &Vec::from_iter(self.own_streams()))
    }

    pub(crate) fn declares_pools(&self) -> bool {
        self.scope_of_paths().any(|input| input.manifest.declared().next().is_some())
    }

    fn check_with(&self, others: Vec<Finding>, streams: &[&Input]) -> Outcome {
        let (own, evidence): (Vec<_>, Vec<_>) = map(&self.inputs, |input| self.judge(input)).into_iter().unzip();
        let findings = own
            .into_iter()
            .flatten()
            .chain(others)
            .chain(self.judge_streams(streams))
            .chain(self.traced.iter().cloned());
        let is_read_by_chart =
            |finding: &Finding| finding.rule.page().blames == Blame::Key && self.filled.contains(&finding.place);
        self.outcome(self.triage(findings.filter(|finding| !is_read_by_chart(finding)).collect(), &evidence))
    }

    fn judge(&self, input: &Input) -> (Vec<Finding>, Option<Evidence>) {
        let destination = if input.manifest.objects.is_empty() { Vec::new() } else { self.destination_of(input) };
        let mut findings = verdict::judge(input, &destination);
        if input.completeness == Completeness::Complete && input.setup.settings.discovers {
            findings.retain(|finding| !self.is_mended_by_an_overlay(finding));
        }
        let is_filled_in = |finding: &Finding| input.is_filled_in || self.filled.contains(&finding.place);
        findings.retain(|finding| !(finding.rule.page().about_unknown && is_filled_in(finding)));
        (findings, evidence(input, &destination))
    }

    fn is_mended_by_an_overlay(&self, finding: &Finding) -> bool {
        let Some(object) = &finding.object else { return false };
        let (page, is_of_outcome) = (finding.rule.page(), finding.judges == Judges::Outcome);
        if finding.remedy.is_some() {
            // Unlike a pod spec, values and an operator's resource do not show that they are a patch.
            let is_patch = || !object.components.is_empty() && lacks_list(finding) && self.overlays.is_patch(object);
            (is_of_outcome || page.needs != Needs::Nothing) && (self.overlays.amend(object) || is_patch())
        } else {
            // A fault of writing that depends on the reader, such as `yes`, which Kustomize puts in quotes.
            is_of_outcome && page.judges == Judges::Writing && self.overlays.read(object)
        }
    }

    fn judge_streams(&self, streams: &[&Input]) -> Vec<Finding> {
        let judge = |stream: &&Input| match stream.completeness {
            _ if stream.manifest.objects.is_empty() && stream.making.is_some() => Vec::new(),
            Completeness::Complete => verdict::judge(stream, &self.destination_of(stream)),
            _ => rules::check_written(&stream.manifest),
        };
        let lost = self.lost_lists.iter().map(|lost| lost.finding.clone()).collect();
        match [map(streams, judge).concat(), self.side_findings.clone(), lost].concat() {
            findings if findings.is_empty() => findings,
            findings => self.concerning_inputs(self.retraced(findings).into_iter()),
        }
    }

    /// Moves those that are in an evaluated stream to where their values were written.
    pub(super) fn retraced(&self, findings: Vec<Finding>) -> Vec<Finding> {
        retrace(findings, &self.evaluated, &self.files())
    }

    /// Those that a finding may stand in.
    pub(super) fn files(&self) -> HashMap<&Source, &Manifest> {
        self.inputs.iter().chain(&self.neighbours).map(|input| (&input.manifest.source, &*input.manifest)).collect()
    }

    /// Those that stand in an input or lead to one. Other files are not ours to fix.
    pub(super) fn concerning_inputs(&self, findings: impl Iterator<Item = Finding>) -> Vec<Finding> {
        let own: HashSet<_> = self.manifests().map(|manifest| manifest.source.path()).collect();
        let layered = LazyCell::new(|| -> HashSet<_> {
            self.evaluated
                .iter()
                .filter(|stream| self.rests_on_paths(stream))
                .map(|stream| &stream.manifest.source)
                .collect()
        });
        // What a release lacks stands on the release, and may have been taken out of any of its layers.
        let may_be_due_here = |finding: &Finding| {
            finding.remedy.is_some()
                && finding.sighting.as_ref().is_some_and(|own| layered.contains(&own.output.source))
        };
        let concerning = findings.filter_map(|finding| {
            if own.contains(finding.place.source.path()) {
                return Some(finding);
            }
            let leads_here = finding.related.iter().any(|related| own.contains(related.place.source.path()));
            (leads_here || may_be_due_here(&finding)).then_some(Finding { fix: None, ..finding })
        });
        concerning.collect()
    }

    /// `evidence` is that of each input, where there is any.
    pub(super) fn triage(&self, findings: Vec<Finding>, evidence: &[Option<Evidence>]) -> Triaged {
        let sheets = self.inputs.iter().chain(&self.neighbours).enumerate().map(|(at, input)| Sheet {
            manifest: &input.manifest,
            completeness: input.completeness,
            baseline: input.setup.baseline.as_deref(),
            evidence: evidence.get(at).copied().flatten(),
        });
        triage::run(findings, &sheets.collect::<Vec<_>>())
    }

    pub(super) fn outcome(&self, triaged: Triaged) -> Outcome {
        let mut outcome = Outcome { findings: triaged.findings, ..self.loaded.clone() };
        (outcome.summary.suppressed, outcome.summary.baselined) = (triaged.suppressed, triaged.accepted.len());
        outcome
    }
}

/// Whether a finding asks for tolerations of a list that is not written.
fn lacks_list(finding: &Finding) -> bool {
    let (Some(object), Some(remedy)) = (&finding.object, &finding.remedy) else { return false };
    object.lists.iter().all(|list| list.path != remedy.list)
}

fn evidence(input: &Input, destination: &Destination) -> Option<Evidence> {
    // Where the cluster is not sure, a rule may be silent for that reason alone.
    let has_nodes = destination.iter().any(|choice| matches!(&choice.clusters[..], [only] if only.has_nodes()));
    let has_objects = input.completeness == Completeness::Complete
        && !destination.is_empty()
        && input.manifest.objects.iter().any(|object| object.resource.is_some());
    (!reading::is_left_to_helm(&input.manifest.source)).then_some(Evidence { has_objects, has_nodes })
}
