//! Moves the findings in what Terraform or a release declares to where each value was written.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::input::Input;
use crate::config::{Blame, Needs, Severity};
use crate::deploy::releases::{Advice, Seen};
use crate::extract::{Manifest, Object};
use crate::rules::{Finding, Fix, Related, Safety, Sighting};
use crate::source::{Location, Source, Span};
use crate::syntax::yaml::edit::{Change, Edit};

/// The files that a finding may stand in.
type Files<'f> = HashMap<&'f Source, &'f Manifest>;

/// Findings that are not in `streams` stay as they are.
pub(super) fn retrace(findings: Vec<Finding>, streams: &[Input], files: &Files) -> Vec<Finding> {
    let by_source: HashMap<_, _> = streams.iter().map(|stream| (&stream.manifest.source, stream)).collect();
    let carried = carried_fixes(&findings, streams);
    let retraced = |finding: &Finding| match by_source.get(&finding.place.source) {
        None => Some(finding.clone()),
        // What is not known gives no finding. `inventory` shows it.
        Some(_) if finding.rule.page().about_unknown => None,
        Some(stream) => moved(finding.clone(), stream, files, &carried),
    };
    findings.iter().filter_map(retraced).collect()
}

fn moved(finding: Finding, stream: &Input, files: &Files, carried: &HashSet<(Location, &str)>) -> Option<Finding> {
    let is_written = |place: &Location| files.contains_key(&place.source);
    let release = stream.release().map(|release| release.head.clone());
    let head =
        finding.object.iter().map(|object| object.source.at(object.kind).origin()).chain(release).find(is_written);
    let place = match finding.place.origin() {
        place if is_written(&place) => place,
        // A chart's own defaults are not the user's to mend, unless tolerations are to be added.
        _ if stream.release().is_some() && finding.remedy.is_none() => return None,
        _ => {
            let own = finding.related.iter().filter(|related| related.place.source == finding.place.source);
            own.map(|related| related.place.origin()).find(is_written).or(head.clone())?
        }
    };
    let related = finding.related.iter().map(|related| Related { place: related.place.origin(), ..*related });
    let user = head.filter(|head| head.source != place.source).map(|place| Related { place, label: "used here" });
    let related =
        related.filter(|own| own.place != place && own.place.source != finding.place.source).chain(user).collect();
    let written = written_at(&place, files[&place.source]);
    let change = match replacement(&finding).map(|(here, text)| (here.origin(), text)) {
        Some(edit) => {
            (edit.0.source == place.source && carried.contains(&edit)).then(|| Change::replace(edit.0.span, edit.1))
        }
        None => written.as_ref().and_then(|written| addition(&finding, written)),
    };
    let is_in_list =
        written.iter().flat_map(|object| &object.lists).any(|list| list.key.to(list.whole.span).contains(place.span));
    let has_one_reader = || is_in_list || stream.code.as_ref().is_some_and(|code| code.has_one_reader(&place));
    let fix = finding.fix.as_deref().zip(change).map(|(fix, change)| {
        let safety = if has_one_reader() { fix.safety } else { Safety::Unsafe };
        Box::new(Fix { change, safety, ..fix.clone() })
    });
    let advice = stream.making.iter().flat_map(|making| &making.advice).find(|advice| is_for(advice, &finding));
    if is_of_passing_job(&finding, stream) {
        return None;
    }
    let message = finding.message.clone() + &advice.map(worded).unwrap_or_default();
    let sighting = Some(Sighting { output: stream.manifest.clone(), object: finding.object.clone() });
    let (help, object) = (help_at(&finding, &place), written.or(finding.object.clone()));
    Some(Finding { place, message, related, object, sighting, fix, help, ..finding })
}

/// The Jobs of a known chart run once, with a list that is meant for its other workloads. Only what they lack matters.
fn is_of_passing_job(finding: &Finding, stream: &Input) -> bool {
    stream.seen() == Some(Seen::Catalogue)
        && finding.resource().is_some_and(|resource| resource.kind == "Job")
        && finding.rule.page().needs == Needs::Objects
        && !finding.is_about_placement()
        && finding.severity < Severity::Error
}

fn is_for(advice: &Advice, finding: &Finding) -> bool {
    finding.remedy.is_some()
        && finding.resource().is_some_and(|own| own.kind == advice.kind && own.name.as_ref() == Some(&advice.name))
}

fn worded(Advice { chart, list, replaces_default, .. }: &Advice) -> String {
    match list {
        Some(list) if *replaces_default => format!("; `{list}` replaces the default of the chart {chart}"),
        Some(list) => format!("; the chart {chart} reads `{list}`"),
        None => format!("; the chart {chart} has no value for its tolerations"),
    }
}

/// A fix that adds tolerations, made in the `written` object if that is where the list or the pod comes from.
fn addition(finding: &Finding, written: &Object) -> Option<Change> {
    let (path, object) = (&finding.remedy.as_ref()?.list, finding.object.as_ref()?);
    match &finding.fix.as_ref()?.change {
        Change::Append(_, items) => {
            let key = object.source.at(object.lists.iter().find(|list| list.path == *path)?.key).origin();
            let list = written.lists.iter().find(|list| written.source.at(list.key) == key)?;
            Some(Change::Append(list.site?, items.clone()))
        }
        Change::AddList(_, key, items) => {
            let workload = written.workloads.iter().find(|own| own.list.is_none() && own.list_path() == *path)?;
            Some(Change::AddList(workload.site?, key, items.clone()))
        }
        _ => None,
    }
}

/// The object of a YAML file that Terraform reads, by which a baseline knows the finding.
fn written_at(place: &Location, file: &Manifest) -> Option<Arc<Object>> {
    file.objects.iter().find(|object| object.span.contains(place.span)).cloned()
}

/// A value that is in quotes and yet no string has been through Helm's `--set`.
fn help_at(finding: &Finding, place: &Location) -> Option<String> {
    let is_converted =
        finding.rule.page().blames == Blame::Type && place.text().trim_matches('"') == finding.place.text();
    if finding.rule.page().blames == Blame::Type && place.text().starts_with("{{") {
        Some("a template prints text, which is then read as YAML: add `| quote` for a string".into())
    } else if is_converted && place.text().starts_with('"') {
        Some("in a `set`, add type = \"string\"".into())
    } else {
        finding.help.clone()
    }
}

/// The replacements that fixes make in the streams, by the place that they would be made at.
type Replacements<'f> = HashMap<(Location, &'f str), Vec<Location>>;

/// One literal may go to several places, and be right in some of them. So it is changed only if that mends each.
fn carried_fixes<'f>(findings: &'f [Finding], streams: &[Input]) -> HashSet<(Location, &'f str)> {
    let mut replacements = Replacements::new();
    for (here, text) in findings.iter().filter_map(replacement) {
        let there = here.origin();
        if there != here && there.text() == here.text() {
            replacements.entry((there, text)).or_default().push(here);
        }
    }
    let mends_each = |((there, _), mended): &((Location, &str), Vec<Location>)| {
        streams.iter().map(|stream| &stream.manifest.source).all(|stream| {
            let is_mended = |copy: Span| {
                mended
                    .iter()
                    .any(|here| here.source == *stream && here.span.start < copy.end && copy.start < here.span.end)
            };
            stream.copies_of(there).all(is_mended)
        })
    };
    replacements.into_iter().filter(mends_each).map(|(key, _)| key).collect()
}

fn replacement(finding: &Finding) -> Option<(Location, &str)> {
    let Change::Replace(Edit { span, text }) = &finding.fix.as_ref()?.change else { return None };
    Some((finding.place.source.at(*span), text))
}
