//! Runs the rules over a snapshot, and says which findings the selected files have.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::outcome::Coverage;
use super::relocate::withdraw_partial_fixes;
use super::{BuildOutput, Outcome, PathSelection, Snapshot, verdict};
use crate::build::{Build, Fidelity, Issue, Output, Tool};
use crate::config::{Blame, Judges, Rule, Severity};
use crate::extract::{Facts, Object};
use crate::rules::{self, Evidence, Finding, Subject, UnjudgedList, dropped_tolerations};
use crate::source::{Arrival, Source};
use crate::triage::{self, Sheet, Triaged};

/// With fewer files or outputs than this, sharing them between threads costs more than it saves.
const ITEMS_PER_TASK: usize = 16;

/// What the rules say, before triage.
#[derive(Default)]
pub(crate) struct Judgement {
    /// Each at the place to edit.
    pub findings: Vec<Finding>,
    pub(super) notes: Vec<String>,
    /// What the rules had to go by in each file.
    evidence: HashMap<Source, Evidence>,
}

impl Snapshot {
    /// What is to be reported of the selected files.
    pub(crate) fn check(&self, selection: &PathSelection) -> Outcome {
        let (Judgement { mut findings, mut notes, evidence }, coverage) =
            (self.judge(selection), self.coverage(selection));
        findings.extend(self.unjudged(&coverage));
        let mut outcome = self.outcome(self.triage(findings, selection, Some(&evidence)), selection);
        outcome.coverage = coverage;
        outcome.notes.append(&mut notes);
        outcome.sorted()
    }

    /// The same findings, with nothing else.
    pub(crate) fn findings(&self, selection: &PathSelection) -> Vec<Finding> {
        let Judgement { mut findings, evidence, .. } = self.judge(selection);
        let mut selected = self.all_facts().filter(|facts| selection.has(facts.source.path()));
        if selected.any(|facts| facts.settings.is_enabled(Rule::Unjudged)) {
            findings.extend(self.unjudged(&self.coverage(selection)));
        }
        self.triage(findings, selection, Some(&evidence)).findings
    }

    fn unjudged(&self, coverage: &Coverage) -> Vec<Finding> {
        let is_wanted = |list: &&UnjudgedList| self.settings_of(&list.place.source).is_enabled(Rule::Unjudged);
        coverage.unjudged.iter().filter(is_wanted).map(rules::unjudged::check).collect()
    }

    /// Whether a selected file has a part in a pool, so that a finding in any other file may lead to it.
    pub(crate) fn declares_pools(&self, selection: &PathSelection) -> bool {
        self.applied().any(|one| one.facts().declared().next().is_some() && one.is_selected(selection))
    }

    /// It judges only what could give a finding that is selected.
    pub(crate) fn judge(&self, selection: &PathSelection) -> Judgement {
        let judges_all = !selection.is_local && self.declares_pools(selection);
        let outputs: Vec<_> = self.outputs().map(|one| (one, one.is_selected(selection))).collect();
        // A finding says which of the overlays of a base have it.
        let of_overlays = outputs.iter().filter(|(one, is_selected)| *is_selected && one.build.is_overlay());
        let bases: HashSet<_> = of_overlays.map(|(one, _)| &one.facts().source).collect();
        let is_due = |(one, is_selected): &(BuildOutput, bool)| {
            judges_all || *is_selected || one.build.is_overlay() && bases.contains(&one.facts().source)
        };
        let outputs: Vec<_> = outputs.iter().copied().filter(is_due).collect();
        let files: Vec<_> = self.all_facts().filter(|facts| judges_all || selection.has(facts.source.path())).collect();

        let mut all = Judgement {
            findings: map(&files, ITEMS_PER_TASK, |facts| self.judge_written(facts, selection)).concat(),
            ..Judgement::default()
        };
        // Probing a chart runs Helm.
        let least = if outputs.iter().any(|(one, _)| one.build.map.chart.is_some()) { 2 } else { ITEMS_PER_TASK };
        let judged = map(&outputs, least, |(one, _)| self.judge_output(*one));
        // In whichever file they stand: all of what was rendered, and what any layer may have taken out.
        let (mut rendered, mut layered) = (HashSet::default(), HashSet::default());
        for (&(one, is_selected), (mut judged, evidence)) in outputs.iter().zip(judged) {
            if is_selected && one.build.tool != Tool::Plain {
                let places = |is_wanted: fn(&Finding) -> bool| {
                    judged.findings.iter().filter(move |own| is_wanted(own)).map(|own| (own.place.clone(), own.rule))
                };
                layered.extend(places(|finding| finding.remedy.is_some()));
                rendered.extend(
                    places(|_| true).filter(|_| {
                        one.output.fidelity == Fidelity::Rendered || !one.build.map.outer_charts.is_empty()
                    }),
                );
            }
            all.findings.append(&mut judged.findings);
            all.notes.append(&mut judged.notes);
            for source in [&one.facts().source]
                .into_iter()
                .chain(one.build.release.as_ref().map(|_| &one.build.declared_at.source))
            {
                let known = all.evidence.entry(source.clone()).or_insert(evidence);
                *known = Evidence {
                    has_objects: known.has_objects || evidence.has_objects,
                    has_nodes: known.has_nodes || evidence.has_nodes,
                };
            }
        }
        for (finding, build) in self.judge_issues() {
            if build.outputs.iter().any(|output| build.has_input(output, |path| selection.has(path))) {
                layered.extend(finding.remedy.is_some().then(|| (finding.place.clone(), finding.rule)));
                let is_rendered = build.outputs.iter().any(|output| output.fidelity == Fidelity::Rendered);
                rendered.extend(is_rendered.then(|| (finding.place.clone(), finding.rule)));
            }
            all.findings.push(finding);
        }
        withdraw_partial_fixes(&mut all.findings, outputs.iter().map(|(one, _)| one.output));
        self.drop_what_charts_read(&mut all.findings);

        layered.extend(
            all.findings
                .iter()
                .filter(|finding| leads_to(finding, selection))
                .map(|finding| (finding.place.clone(), finding.rule)),
        );
        all.findings.retain_mut(|finding| {
            if selection.has(finding.place.source.path()) {
                return true;
            }
            let key = (finding.place.clone(), finding.rule);
            // Other files are not ours to fix, unless the user has had them rendered.
            finding.fix.take_if(|_| !rendered.contains(&key));
            !selection.is_local && (rendered.contains(&key) || layered.contains(&key))
        });
        all
    }

    /// How a file is written. What its objects come to is judged in their builds.
    fn judge_written(&self, facts: &Facts, selection: &PathSelection) -> Vec<Finding> {
        let mut findings = rules::check_written(facts, selection.names(facts.source.path()));
        // A build may leave a list out, and it should still be spelt right.
        for object in
            facts.objects.iter().filter(|object| !object.lists.is_empty() || !object.alpha_annotations.is_empty())
        {
            let plain =
                || object.deploys.as_ref().and_then(|_| self.outputs().find(|one| one.facts().source == facts.source));
            let first = |build: &'_ Build| {
                build.outputs.first().map(|output| self.destination_of(BuildOutput { build, output }))
            };
            let destination = self
                .consumers_of(&object.place())
                .find_map(first)
                .or_else(|| plain().map(|one| self.destination_of(one)));
            // An overlay of a remote base may have no output at all.
            let as_written = |build| {
                let output = Output::new(Arc::new(facts.with_objects(vec![object.clone()])), Fidelity::Evaluated);
                Cow::Owned(self.assign(BuildOutput { build, output: &output }))
            };
            let destination =
                destination.map(Cow::Borrowed).or_else(|| self.consumers_of(&object.place()).next().map(as_written));
            let subject = Subject { object, settings: &facts.settings };
            findings.extend(verdict::judge(&destination.unwrap_or_default(), |cluster| {
                rules::check_keys(subject, cluster)
            }));
        }
        let is_consumed = |object: &Arc<Object>| self.consumers_of(&object.place()).next().is_some();
        findings
            .retain(|finding| finding.judges != Judges::Outcome || !finding.object.as_ref().is_some_and(is_consumed));
        findings
    }

    fn judge_output(&self, one: BuildOutput) -> (Judgement, Evidence) {
        let BuildOutput { build, output } = one;
        let chart = build.map.chart.as_ref().filter(|_| output.facts.source.file().arrival == Arrival::Rendered);
        let is_placed = output.is_applied && (chart.is_some() || !output.facts.objects.is_empty());
        let destination = if is_placed { self.destination_of(one) } else { &[] };
        let release = build.release.as_ref().filter(|_| output.fidelity == Fidelity::Rendered);
        let is_in_doubt = release.is_some_and(|release| release.may_be_placed_otherwise());
        let check = |facts: &Facts| {
            let mut findings = if build.tool == Tool::Plain { Vec::new() } else { rules::check_written(facts, true) };
            findings.extend(verdict::judge(destination, |cluster| rules::check_in(facts, cluster)));
            // What Terraform has switched off should still be spelt right.
            for object in facts.objects.iter().filter(|object| !output.is_applied && !object.lists.is_empty()) {
                let subject = Subject { object, settings: &facts.settings };
                let found = verdict::judge(self.destination_of(one), |cluster| rules::check_keys(subject, cluster));
                findings.extend(found.into_iter().filter(|finding| finding.judges == Judges::Writing));
            }
            findings = findings.into_iter().map(|finding| in_environment(finding, one)).collect();
            // Helm has been given a placeholder for each value that is not known.
            let is_placeholder =
                |finding: &Finding| finding.rule.page().about_unknown && finding.severity == Severity::Info;
            findings.retain(|finding| {
                !(release.is_some() && is_placeholder(finding) || is_in_doubt && finding.is_about_placement())
            });
            findings
        };
        let judged = match chart {
            Some(chart) => self.judge_chart(chart, one, &check),
            None => {
                let findings = check(&output.facts)
                    .into_iter()
                    .filter_map(|finding| self.relocate(finding, build, Some(output), None));
                Judgement { findings: findings.collect(), ..Judgement::default() }
            }
        };
        // Where the cluster is not sure, a rule may be silent for that reason alone.
        let has_nodes = destination.iter().any(|choice| matches!(&choice.clusters[..], [only] if only.has_nodes()));
        (judged, Evidence { has_objects: !destination.is_empty(), has_nodes })
    }

    /// A list or a patch that several builds share is unused only if it is so in each.
    fn judge_issues(&self) -> Vec<(Finding, &Build)> {
        let issues: Vec<_> =
            self.builds().iter().flat_map(|build| build.issues.iter().map(move |issue| (issue, &**build))).collect();
        let used: HashSet<_> =
            self.builds().iter().filter(|_| !issues.is_empty()).flat_map(|build| &build.uses).collect();
        let unused = issues.into_iter().filter(|(issue, _)| !issue.key().is_some_and(|key| used.contains(key)));
        unused
            .filter_map(|(issue, build)| Some((self.relocate(rules::check_issue(issue)?, build, None, None)?, build)))
            .collect()
    }

    /// A placeholder that a build fills in is no fault, and neither is a field or a list that some chart reads.
    fn drop_what_charts_read(&self, findings: &mut Vec<Finding>) {
        let fields: HashSet<_> = self.builds().iter().flat_map(|build| &build.chart_fields).collect();
        let issues = self.builds().iter().flat_map(|build| &build.issues);
        let overwritten: HashSet<_> =
            issues.filter_map(|issue| if let Issue::Overwritten(place) = issue { Some(place) } else { None }).collect();
        findings.retain(|finding| finding.sighting.is_some() || !overwritten.contains(&finding.place));
        findings.retain(|finding| {
            let page = finding.rule.page();
            !(page.about_unknown && self.is_filled_in(&finding.place)
                || page.blames == Blame::Key && fields.contains(&finding.place))
        });
        // A chart without pods, such as an app of apps, has no say in whether a list arrives.
        let charts = self.builds().iter().filter_map(|build| build.map.chart.as_ref()).filter(|chart| chart.has_pods());
        let given: Vec<_> = charts.flat_map(|chart| chart.given_files()).cloned().collect();
        dropped_tolerations::keep_unanimous(findings, &given);
    }

    /// Without `evidence`, no suppression is called unused.
    pub(crate) fn triage(
        &self,
        findings: Vec<Finding>,
        selection: &PathSelection,
        evidence: Option<&HashMap<Source, Evidence>>,
    ) -> Triaged {
        let with_suppressions = self
            .all_facts()
            .filter(|facts| selection.has(facts.source.path()) && facts.suppressions().next().is_some());
        let mut seen = HashSet::default();
        let sources =
            findings.iter().map(|finding| &finding.place.source).chain(with_suppressions.map(|facts| &facts.source));
        let mut files: Vec<_> = sources
            .filter(|source| source.file().is_written() && seen.insert(*source))
            .map(|source| self.facts_of(source))
            .collect();
        files.retain(|facts| {
            facts.source.file().is_nameless()
                || !facts.settings.excludes(facts.source.path(), false) && !selection.excludes(facts.source.path())
        });
        let setups: Vec<_> = files.iter().map(|facts| self.setup_of(&facts.settings)).collect();
        let evidence_in = |facts: &Facts| {
            let known =
                evidence.filter(|_| selection.has(facts.source.path()) && self.has_read(facts.source.path()))?;
            let Evidence { has_objects, has_nodes } = known.get(&facts.source).copied().unwrap_or_default();
            Some(Evidence {
                has_objects: has_objects && facts.objects.iter().any(|object| object.resource.is_some()),
                has_nodes,
            })
        };
        let sheets = files.iter().zip(&setups).map(|(facts, setup)| Sheet {
            facts,
            baseline: setup.baseline.as_deref(),
            evidence: evidence_in(facts),
        });
        let mut triaged = triage::run(findings, &sheets.collect::<Vec<_>>());
        triaged.findings.iter_mut().for_each(|finding| self.name_overlays(finding));
        triaged
    }

    pub(crate) fn outcome(&self, triaged: Triaged, selection: &PathSelection) -> Outcome {
        let mut outcome = Outcome { findings: triaged.findings, ..self.summary(selection) };
        (outcome.summary.suppressed, outcome.summary.baselined) = (triaged.suppressed, triaged.accepted.len());
        outcome
    }
}

/// Says which environment of a release is meant, and what is assumed of its layers.
fn in_environment(mut finding: Finding, BuildOutput { build, output }: BuildOutput) -> Finding {
    let Some(release) = build.release.as_ref().filter(|_| finding.is_about_placement()) else { return finding };
    if let Some(name) = build
        .environment
        .cluster
        .as_ref()
        .filter(|name| finding.cluster.is_some() && !finding.message.contains(name.as_str()))
    {
        finding.message += &format!(" (for {name})");
    }
    if let Some(sentence) = &output.assumes {
        finding = finding.assuming(sentence.clone(), "describe the chart under `known-charts:`, or use --chart-dir");
    }
    let assume = |finding: Finding, layer: &String| {
        finding.assuming(format!("The secrets in {layer} set no placement."), rules::IGNORE_IT)
    };
    release.values.secrets.iter().fold(finding, assume)
}

/// Whether the other end of a finding is in a selected file.
pub(crate) fn leads_to(finding: &Finding, selection: &PathSelection) -> bool {
    finding.related.iter().any(|related| selection.has(related.place.source.path()))
}

/// On other threads, if there are at `least` so many items.
fn map<T: Sync, U: Send>(items: &[T], least: usize, work: impl Fn(&T) -> U + Sync + Send) -> Vec<U> {
    if items.len() < least { items.iter().map(work).collect() } else { items.par_iter().map(work).collect() }
}
