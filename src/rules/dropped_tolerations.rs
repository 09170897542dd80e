//! A chart's tolerations value that reaches no pod or loses fields, or a global one that skips a workload. A value
//! whose component is merely switched off is not blamed.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::{Finding, listing};
use crate::build::UnreadList;
use crate::build::helm::{Chart, Probe};
use crate::config::{Rule, Severity};
use crate::extract::Object;
use crate::kube::TolerationSet;
use crate::source::Source;

/// Whether `probe` may give a finding, which takes the probes of all the other values to tell.
pub(crate) fn is_suspect(chart: &Chart, probe: &Probe) -> bool {
    chart.output.settings.is_enabled(Rule::DroppedTolerations)
        && chart.has_pods()
        && (probe.went_nowhere() || !skipped(chart, probe).is_empty())
}

pub(crate) fn check(chart: &Chart, probe: &Probe, all: &[Probe]) -> Option<Finding> {
    let (place, list) = (probe.setting.place()?, probe.setting.list()?);
    let (fault, label, help) = match is_suspect(chart, probe) {
        true if probe.went_nowhere() => lost(chart, probe, all)?,
        true => partly_lost(chart, probe, all).or_else(|| mangled(chart, probe))?,
        false => mangled(chart, probe)?,
    };
    let message = format!("`{}` {fault}", probe.setting.name());
    Some(Finding::new(Rule::DroppedTolerations, place, message).field(&list.path).label(label).help(help))
}

/// The same by the chart catalogue.
pub(crate) fn check_known(lost: &UnreadList) -> Finding {
    if lost.is_dotted {
        let message = format!("`{}` reaches no pod, since a key with dots is one key in a values file", lost.path);
        return Finding::new(Rule::DroppedTolerations, lost.key.clone(), message)
            .field(&lost.path)
            .label("not a path")
            .help("nest the keys");
    }
    let reads = match &lost.meant[..] {
        [] => "reads no tolerations".into(),
        meant => format!("reads {}", listing(meant.iter().map(|path| format!("`{path}`")))),
    };
    let version =
        lost.other_version.as_ref().map(|version| format!(", at least in version {version}")).unwrap_or_default();
    let message = format!("`{}` reaches no pod; the chart {} {reads}{version}", lost.path, lost.chart);
    let is_sure = lost.other_version.is_none() && !lost.is_harmless;
    Finding::new(Rule::DroppedTolerations, lost.key.clone(), message)
        .field(&lost.path)
        .label("not a value of the chart")
        .help("move the list to a path that the chart reads")
        .at_most(if is_sure { Severity::Warning } else { Severity::Info })
}

/// A list in a file that several releases share is lost only if it is lost in each. `values` has each file once for
/// each release that is given it.
pub(crate) fn keep_unanimous(findings: &mut Vec<Finding>, values: &[Source]) {
    let is_ours = |finding: &Finding| finding.rule == Rule::DroppedTolerations;
    let mut votes: HashMap<_, usize> = HashMap::default();
    for finding in findings.iter().filter(|finding| is_ours(finding)) {
        *votes.entry(finding.place.clone()).or_default() += 1;
    }
    let releases = |finding: &Finding| values.iter().filter(|file| **file == finding.place.source).count();
    findings.retain(|finding| !is_ours(finding) || votes[&finding.place] >= releases(finding));
}

/// The fault, its label and the help.
type Words = (String, &'static str, String);

fn lost(chart: &Chart, probe: &Probe, all: &[Probe]) -> Option<Words> {
    // This renders the chart many times, so it is asked last.
    if probe.is_switched_off(chart) {
        return None;
    }
    let mut working: Vec<_> = all.iter().filter(|other| other.reached().next().is_some()).collect();
    working.sort_by_cached_key(|other| Reverse(likeness(&other.setting.name(), &probe.setting.name())));
    let working = names(working.into_iter());
    Some(match working.filter(|_| probe.setting.is_users_list()) {
        Some(working) => (
            format!("reaches no pod; the chart reads {working}"),
            "never rendered",
            "move the list to a path that the chart reads".into(),
        ),
        None => (
            "reaches no pod, so setting it does nothing".into(),
            "never rendered",
            "put it on the pod in a template, or remove the value".into(),
        ),
    })
}

/// How many of the keys that lead to a list the keys of the `other` path hold, however they are spelt.
fn likeness(other: &str, path: &str) -> usize {
    let plain = |path: &str| path.to_lowercase().replace(['-', '_'], "");
    let (other, path) = (plain(other), plain(path));
    path.rsplit('.')
        .skip(1)
        .map(|key| usize::from(other.contains(key)) + usize::from(other.split('.').any(|own| own == key)))
        .sum()
}

/// Without `--probe`, only the fields count that the user's entries need.
fn mangled(chart: &Chart, probe: &Probe) -> Option<Words> {
    let fields = || probe.setting.list().into_iter().flat_map(|list| &list.entries).flat_map(|entry| &entry.fields);
    let is_needed =
        |name: &&str| chart.is_probed() || fields().any(|field| field.name.text == name && field.value.text != "Equal");
    let lost: Vec<_> = probe.lost_fields().into_iter().filter(is_needed).map(|name| format!("`{name}`")).collect();
    let fault = format!("reaches its pods without {}", listing(&lost));
    (!lost.is_empty())
        .then(|| (fault, "fields are lost", "write the list out whole in the template, with `toYaml`".into()))
}

fn partly_lost(chart: &Chart, probe: &Probe, all: &[Probe]) -> Option<Words> {
    let own_values = |object| all.iter().filter(move |other: &&Probe| other.reaches(object));
    // A list of its own takes precedence.
    let mut skipped = skipped(chart, probe);
    skipped.retain(|object| !own_values(object).any(|other| other.setting.has_entries()));
    let workloads = listing(skipped.iter().filter_map(|object| object.resource.as_ref()));
    let help = match names(all.iter().filter(|other| skipped.iter().any(|object| other.reaches(object)))) {
        Some(own) => format!("set {own} too"),
        None => "put it on their pods in the templates".into(),
    };
    (!skipped.is_empty()).then(|| (format!("does not reach {workloads}"), "not for all", help))
}

/// The lasting workloads that a global value leaves out. Those of other charts count once the user has set it.
fn skipped<'a>(chart: &'a Chart, probe: &Probe) -> Vec<&'a Object> {
    let Some(list) = probe.setting.list().filter(|_| probe.setting.is_global()) else { return Vec::new() };
    let is_meant = |object: &Object| {
        probe
            .reached()
            .any(|reached| probe.setting.is_users_list() || reached.template_chart() == object.template_chart())
    };
    let lacks_it = |object: &Object| {
        object.workloads.iter().filter(|workload| !workload.is_hook && !workload.is_test).any(|workload| {
            let has = TolerationSet::new(&workload.spec.tolerations);
            workload.spec.tolerations.is_empty() || list.tolerations().any(|(_, wanted)| !has.includes(&wanted))
        })
    };
    let objects = chart.output.objects.iter().map(|object| &**object);
    objects.filter(|object| lacks_it(object) && is_meant(object) && !probe.reaches(object)).collect()
}

fn names<'a>(probes: impl Iterator<Item = &'a Probe<'a>>) -> Option<String> {
    let names: Vec<_> = probes.map(|probe| format!("`{}`", probe.setting.name())).collect();
    (!names.is_empty()).then(|| listing(names))
}
