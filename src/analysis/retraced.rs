//! Moves the findings in what Terraform declares to where each value was written.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::input::Input;
use crate::config::Blame;
use crate::extract::{Manifest, Object};
use crate::rules::{Finding, Fix, Related, Sighting};
use crate::source::{Location, Source, Span};
use crate::syntax::yaml::edit::{Change, Edit};

/// `findings` are in `streams`. `files` are those that a finding may stand in.
pub(super) fn retrace(findings: Vec<Finding>, streams: &[Input], files: &HashMap<&Source, &Manifest>) -> Vec<Finding> {
    let outputs: HashMap<_, _> = streams.iter().map(|stream| (&stream.manifest.source, &stream.manifest)).collect();
    let (carried, mut moved) = (carried_fixes(&findings, streams), Vec::new());
    for finding in findings.iter().cloned() {
        let Some(output) = outputs.get(&finding.place.source) else {
            moved.push(finding);
            continue;
        };
        // What is not known gives no finding. `inventory` shows it.
        if finding.rule.page().about_unknown {
            continue;
        }
        let head = finding.object.as_ref().map(|object| object.source.at(object.kind).origin());
        let Some(place) = [Some(finding.place.origin()), head.clone()]
            .into_iter()
            .flatten()
            .find(|place| files.contains_key(&place.source))
        else {
            continue;
        };
        let related = finding.related.iter().map(|related| Related { place: related.place.origin(), ..*related });
        let user = head.filter(|head| head.source != place.source).map(|place| Related { place, label: "used here" });
        let related = related.filter(|related| related.place != place).chain(user).collect();
        let object = written_at(&place, files[&place.source]).or(finding.object.clone());
        let sighting = Some(Sighting { output: Arc::clone(output), object: finding.object.clone() });
        let edit = replacement(&finding).map(|(here, text)| (here.origin(), text));
        let edit = edit.filter(|edit| edit.0.source == place.source && carried.contains(edit));
        let fix = finding
            .fix
            .as_deref()
            .zip(edit)
            .map(|(fix, (there, text))| Box::new(Fix { change: Change::replace(there.span, text), ..fix.clone() }));
        let help = help_at(&finding, &place);
        moved.push(Finding { place, related, object, sighting, fix, help, ..finding });
    }
    moved
}

/// The object of a YAML file that Terraform reads, by which a baseline knows the finding.
fn written_at(place: &Location, file: &Manifest) -> Option<Arc<Object>> {
    file.objects.iter().find(|object| object.span.contains(place.span)).cloned()
}

/// A value that is in quotes and yet no string has been through Helm's `--set`.
fn help_at(finding: &Finding, place: &Location) -> Option<String> {
    let is_converted =
        finding.rule.page().blames == Blame::Type && place.text().trim_matches('"') == finding.place.text();
    if is_converted && place.text().starts_with('"') {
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
