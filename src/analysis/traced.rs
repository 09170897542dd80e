//! Runs the rules over what was rendered, and moves each finding to the line to edit.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use crate::config::Blame;
use crate::deploy::helm::{Chart, Probe};
use crate::deploy::{Locus, Rendering, Replacement, Trace};
use crate::extract::Manifest;
use crate::kube::Str;
use crate::model::Resident;
use crate::rules::{
    self, Finding, Fix, Safety, Sighting, daemonset_missing_tolerations, dropped_tolerations, inconsistent_tolerations,
    invalid_yaml, replaced_tolerations, unapplied_patch,
};
use crate::source::{Location, Span, shown};
use crate::syntax::spelling::clip;
use crate::syntax::yaml::edit::Change;

#[derive(Default)]
pub(super) struct Traced {
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
}

/// Runs the rules over some output.
type Check<'a> = &'a dyn Fn(&Arc<Manifest>) -> Vec<Finding>;

pub(super) fn judge(rendering: &Rendering, check: Check) -> Traced {
    let output = rendering.output();
    let found = check(output);
    match rendering {
        Rendering::Chart(chart) => {
            let traced = judge_chart(chart, found, check);
            note_origins(output, None, |locus| chart.trace_copy(locus));
            traced
        }
        Rendering::Overlay(overlay) => {
            let mut findings = losses(&overlay.replacements, output);
            findings.extend(found.into_iter().map(|finding| moved(finding, output, |locus| overlay.trace(locus))));
            findings
                .extend(overlay.unapplied.iter().filter_map(|(patch, target)| unapplied_patch::check(patch, target)));
            note_origins(output, None, |locus| overlay.trace(locus).place);
            Traced { findings, notes: Vec::new() }
        }
    }
}

/// Notes where the objects of `output` and their tolerations were written, for the commands that list workloads.
pub(super) fn note_origins(output: &Manifest, head: Option<&Location>, trace: impl Fn(&Locus) -> Location) {
    let mut places = HashMap::new();
    for object in &output.objects {
        let traced = |span: Span, path: &str| {
            let place = output.source.at(span);
            (span, trace(&Locus::new(&place, Blame::default(), Some(object), Some(path), object.template.as_deref())))
        };
        let head = head.cloned().unwrap_or_else(|| traced(object.kind, "kind").1);
        places.extend(
            Resident::all_of(object).map(Resident::head_span).chain([object.kind]).map(|span| (span, head.clone())),
        );
        for list in object.pod_lists() {
            places.extend([traced(list.key, &list.path)]);
            places.extend(
                list.entries.iter().map(|entry| traced(entry.head(), &format!("{}[{}]", list.path, entry.index))),
            );
        }
    }
    output.source.note_traced(places);
}

pub(super) fn judge_chart(chart: &Chart, found: Vec<Finding>, check: Check) -> Traced {
    let output = &chart.output;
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
    let blamed: Vec<_> = probes.iter().filter(|probe| probe.went_nowhere() && is_blamed(probe)).collect();
    let mut traced = if is_probed { judge_probes(chart, &probes, &blamed, &found, check) } else { Traced::default() };
    traced.notes.extend(chart.note());
    let unprobed = chart.unprobed(&probes, is_blamed);
    if is_probed && !unprobed.is_empty() {
        traced.notes.push(format!("{}: not probed: {}", shown(&chart.release.path).display(), unprobed.join(", ")));
    }
    traced.findings.extend(dropped);
    let plain = found.into_iter().map(|finding| moved(finding, output, |locus| chart.trace(locus, &probes)));
    let replaced = losses(&chart.replacements(&probes), output);
    traced.findings.splice(..0, plain.chain(replaced));

    let values = &chart.release.values;
    for finding in &mut traced.findings {
        daemonset_missing_tolerations::weigh_in_chart(finding, chart);
    }
    if !values.is_empty() {
        let with = rules::listing(values.iter().map(|path| shown(path).display()));
        for finding in
            traced.findings.iter_mut().filter(|finding| values.iter().all(|path| path != finding.place.source.path()))
        {
            finding.message += &format!(" (with {with})");
        }
    }
    traced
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

/// What the probes show, and the plain rendering with its `known` findings does not. The `blamed` ones have been
/// reported for going nowhere.
fn judge_probes(chart: &Chart, probes: &[Probe], blamed: &[&Probe], known: &[Finding], check: Check) -> Traced {
    let key = |finding: &Finding| (finding.rule, finding.template.clone(), finding.resource().cloned());
    let seen: HashSet<_> = known.iter().map(key).collect();
    let mut traced = Traced::default();
    let showing = probes.par_iter().filter(|probe| probe.switches.is_empty() && probe.reached().next().is_some());
    let sequels: Vec<_> = showing.flat_map_iter(|probe| probe.with_other_sequels(chart)).collect();
    for probe in probes.iter().chain(&sequels) {
        let name = probe.setting.name();
        let faults = match (&probe.output, chart.breakage(probe)) {
            _ if probe.went_nowhere() => continue,
            (Ok(output), _) => {
                let found = check(output).into_iter();
                let new = found.filter(|finding| finding.rule.page().template_fault && !seen.contains(&key(finding)));
                new.map(|finding| moved(finding, output, |locus| chart.trace_probed(locus, probe))).collect()
            }
            (Err(_), Some(breakage)) => vec![invalid_yaml::check_template(breakage)],
            (Err(error), None) => {
                traced
                    .notes
                    .push(format!("{}: could not probe `{name}`: {error}", shown(&chart.release.path).display()));
                continue;
            }
        };
        for finding in faults {
            let switches: String = probe.switches.iter().map(|switch| format!(", with `{switch}`")).collect();
            let message = format!("once `{name}` is set{switches}: {}", finding.message);
            traced.findings.push(Finding { message, culprit: Str::default(), fix: None, ..finding });
        }
    }
    let lasting = |probe: &Probe| {
        probe.reached().flat_map(|object| &object.workloads).filter(|workload| !workload.is_hook).count()
    };
    let examples = probes.iter().rev().filter(|probe| lasting(probe) > 0);
    if let Some(example) = examples.max_by_key(|probe| (probe.switches.is_empty(), lasting(probe))) {
        for finding in inconsistent_tolerations::check_probes(chart, probes, example, known) {
            if !blamed.iter().any(|probe| finding.object.as_ref().is_some_and(|object| probe.is_named_for(object))) {
                traced.findings.push(moved(finding, &chart.output, |locus| chart.trace_probed(locus, example)));
            }
        }
    }
    traced
}

fn losses(replacements: &[Replacement], output: &Arc<Manifest>) -> Vec<Finding> {
    let loss = |replacement: &Replacement| {
        let sighting = Some(Sighting { output: output.clone(), object: replacement.rendered.clone() });
        Some(Finding { sighting, ..replaced_tolerations::check(replacement, &output.settings)? })
    };
    replacements.iter().filter_map(loss).collect()
}

/// A finding in `output`, at the place that `trace` gives.
fn moved(finding: Finding, output: &Arc<Manifest>, trace: impl FnOnce(&Locus) -> Trace) -> Finding {
    let (object, path, template) = (finding.object.as_deref(), finding.field.as_deref(), finding.template.as_deref());
    let locus = Locus::new(&finding.place, finding.rule.page().blames, object, path, template);
    let Trace { place, is_guess, is_copied_scalar, object, set } = trace(&locus);
    let mut message = finding.message.clone();
    if is_guess {
        message += &format!(" (origin not certain; it renders as `{}`)", clip(locus.line(), 120));
    }
    if let Some(set) = set {
        message += &format!("; --set {set} gives that value");
    }
    let mut fix = if is_guess { None } else { carried_fix(&finding, &place) };
    // A scalar that a template or a replacement copies may be read by others too.
    if let Some(fix) = fix.as_mut().filter(|_| is_copied_scalar) {
        fix.safety = Safety::Unsafe;
    }
    let related = finding.related.into_iter().filter(|related| related.place.source != output.source).collect();
    let sighting = Some(Sighting { output: output.clone(), object: finding.object });
    let label = if is_guess { "somewhere from here".into() } else { finding.label };
    Finding { place, message, label, fix, related, object, sighting, ..finding }
}

/// A fix holds at `place` too if it only changes text that stands there the same.
fn carried_fix(finding: &Finding, place: &Location) -> Option<Box<Fix>> {
    let ((fix, edit), from) = (finding.edit()?, finding.place.span);
    if finding.place.text() != place.text() || !from.contains(edit.span) {
        return None;
    }
    let [start, end] = [edit.span.start, edit.span.end].map(|offset| offset - from.start + place.span.start);
    Some(Box::new(Fix { change: Change::replace(Span { start, end }, edit.text), ..fix.clone() }))
}
