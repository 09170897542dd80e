//! Judges a chart that Helm has rendered. Probes, which render it again with a marker in a value, show where each
//! value goes.

use foldhash::HashSet;
use rayon::prelude::*;

use super::check::Judgement;
use super::relocate::Tracer;
use super::{BuildOutput, Snapshot};
use crate::build::helm::{Chart, Probe};
use crate::extract::Facts;
use crate::kube::Str;
use crate::rules::{self, Finding, dropped_tolerations, inconsistent_tolerations, invalid_yaml, replaced_tolerations};
use crate::source::shown;

struct ChartJudge<'a> {
    snapshot: &'a Snapshot,
    chart: &'a Chart,
    from: BuildOutput<'a>,
    /// Runs the rules over some output.
    check: &'a dyn Fn(&Facts) -> Vec<Finding>,
    judged: Judgement,
}

impl Snapshot {
    pub(super) fn judge_chart(
        &self,
        chart: &Chart,
        from: BuildOutput,
        check: &dyn Fn(&Facts) -> Vec<Finding>,
    ) -> Judgement {
        let mut judge = ChartJudge { snapshot: self, chart, from, check, judged: Judgement::default() };
        judge.run();
        // The user can do nothing about somebody else's chart.
        judge.judged.notes.retain(|_| from.build.release.as_ref().is_none_or(|release| release.chart.folder.is_some()));
        judge.judged
    }
}

impl ChartJudge<'_> {
    fn run(&mut self) {
        let (chart, found) = (self.chart, (self.check)(self.from.facts()));
        let is_probed = chart.is_probed();
        let probes = if is_probed {
            Probe::all(chart).into_par_iter().map(|probe| probe.woken(chart)).collect()
        } else {
            needed_probes(chart, &found)
        };
        let judged = probes.iter().filter(|probe| is_probed || probe.setting.is_users_list());
        let dropped: Vec<_> = judged.filter_map(|probe| dropped_tolerations::check(chart, probe, &probes)).collect();
        let is_blamed =
            |probe: &Probe| dropped.iter().any(|finding| Some(&finding.place) == probe.setting.place().as_ref());

        for finding in &found {
            self.add(finding.clone(), Some(&|locus| chart.trace(locus, &probes)), "");
        }
        for finding in chart.replacements(&probes).iter().filter_map(replaced_tolerations::check) {
            self.add(finding, None, "");
        }
        if is_probed {
            self.judge_probes(&probes, &found);
            self.compare_probes(
                &probes,
                &Vec::from_iter(probes.iter().filter(|probe| probe.went_nowhere() && is_blamed(probe))),
                &found,
            );
            let unprobed = chart.unprobed(&probes, is_blamed);
            self.judged.notes.extend(
                (!unprobed.is_empty())
                    .then(|| format!("{}: not probed: {}", shown(&chart.release.path).display(), unprobed.join(", "))),
            );
        }
        self.judged.notes.extend(chart.note());
        dropped.into_iter().for_each(|finding| self.add(finding, None, ""));
    }

    /// With a `condition`, the finding holds only once a value is set.
    fn add(&mut self, finding: Finding, tracer: Option<Tracer>, condition: &str) {
        let Some(mut finding) = self.snapshot.relocate(finding, self.from.build, Some(self.from.output), tracer) else {
            return;
        };
        if !condition.is_empty() {
            finding = Finding {
                message: format!("{condition}: {}", finding.message),
                culprit: Str::default(),
                fix: None,
                ..finding
            };
        }
        let values = &self.chart.release.values;
        if !values.is_empty() && values.iter().all(|path| path != finding.place.source.path()) {
            finding.message += &format!(" (with {})", rules::listing(values.iter().map(|path| shown(path).display())));
        }
        self.judged.findings.push(finding);
    }

    /// What the probes show, and the plain rendering with its `known` findings does not.
    fn judge_probes(&mut self, probes: &[Probe], known: &[Finding]) {
        let key = |finding: &Finding| (finding.rule, finding.template.clone(), finding.resource().cloned());
        let (chart, seen): (_, HashSet<_>) = (self.chart, known.iter().map(key).collect());
        let showing = probes.par_iter().filter(|probe| probe.switches.is_empty() && probe.reached().next().is_some());
        let sequels: Vec<_> = showing.flat_map_iter(|probe| probe.with_other_sequels(chart)).collect();
        for probe in probes.iter().chain(&sequels).filter(|probe| !probe.went_nowhere()) {
            let switches: String = probe.switches.iter().map(|switch| format!(", with `{switch}`")).collect();
            let (name, folder) = (probe.setting.name(), shown(&chart.release.path).display());
            let condition = format!("once `{name}` is set{switches}");
            match (&probe.output, chart.breakage(probe)) {
                (Ok(output), _) => {
                    for finding in (self.check)(output)
                        .into_iter()
                        .filter(|finding| finding.rule.page().template_fault && !seen.contains(&key(finding)))
                    {
                        self.add(finding, Some(&|locus| chart.trace_probed(locus, probe)), &condition);
                    }
                }
                (Err(_), Some(breakage)) => self.add(invalid_yaml::check_template(breakage), None, &condition),
                (Err(error), None) => self.judged.notes.push(format!("{folder}: could not probe `{name}`: {error}")),
            }
        }
    }

    /// Finds the workloads that no value reaches. The `blamed` probes have been reported for going nowhere.
    fn compare_probes(&mut self, probes: &[Probe], blamed: &[&Probe], known: &[Finding]) {
        let lasting = |probe: &Probe| {
            probe.reached().flat_map(|object| &object.workloads).filter(|workload| !workload.is_hook).count()
        };
        let (chart, examples) = (self.chart, probes.iter().rev().filter(|probe| lasting(probe) > 0));
        let Some(example) = examples.max_by_key(|probe| (probe.switches.is_empty(), lasting(probe))) else { return };
        for finding in inconsistent_tolerations::check_probes(chart, probes, example, known) {
            if !blamed.iter().any(|probe| finding.object.as_ref().is_some_and(|object| probe.is_named_for(object))) {
                self.add(finding, Some(&|locus| chart.trace_probed(locus, example)), "");
            }
        }
    }
}

/// At most two renderings tell whether the user's lists arrive, and which value each of the `found` came from.
fn needed_probes<'c>(chart: &'c Chart, found: &[Finding]) -> Vec<Probe<'c>> {
    if found.is_empty() && !chart.may_lose_a_list() {
        return Vec::new();
    }
    let mut probes = Probe::together(chart, |setting| setting.is_set());
    let is_suspect = |probe: &Probe| probe.setting.is_users_list() && dropped_tolerations::is_suspect(chart, probe);
    let is_unfed = |finding: &Finding| {
        finding.object.as_ref().is_some_and(|object| !probes.iter().any(|probe| probe.reaches(object)))
    };
    if probes.iter().any(is_suspect) || found.iter().any(is_unfed) {
        probes.extend(Probe::together(chart, |setting| !setting.is_set()));
    }
    probes
}
