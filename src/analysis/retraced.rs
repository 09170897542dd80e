//! Moves the findings in what Terraform declares to where each value was written.

use std::collections::HashMap;
use std::sync::Arc;

use super::input::Input;
use crate::config::Blame;
use crate::extract::{Manifest, Object};
use crate::rules::{Finding, Fix, Related, Sighting};
use crate::source::{Location, Source};
use crate::syntax::yaml::edit::{Change, Edit};

/// `findings` are in `streams`. `files` are those that a finding may stand in.
pub(super) fn retrace(findings: Vec<Finding>, streams: &[Input], files: &HashMap<&Source, &Manifest>) -> Vec<Finding> {
    let outputs: HashMap<_, _> = streams.iter().map(|stream| (&stream.manifest.source, &stream.manifest)).collect();
    let mut moved = Vec::new();
    for finding in findings {
        let Some(output) = outputs.get(&finding.place.source) else {
            moved.push(finding);
            continue;
        };
        // What is not known gives no finding. `inventory` shows it.
        if finding.rule.page().about_unknown {
            continue;
        }
        let head = finding.object.as_ref().map(|object| object.source.at(object.kind).origin());
        let Some(place) =
            [Some(finding.place.origin()), head].into_iter().flatten().find(|place| files.contains_key(&place.source))
        else {
            continue;
        };
        let related = finding.related.iter().map(|related| Related { place: related.place.origin(), ..*related });
        let related = related.filter(|related| related.place != place).collect();
        let object = written_at(&place, files[&place.source]).or(finding.object.clone());
        let sighting = Some(Sighting { output: Arc::clone(output), object: finding.object.clone() });
        let (fix, help) = (carried_fix(&finding, &place), help_at(&finding, &place));
        moved.push(Finding { place, related, object, sighting, fix, help, ..finding });
    }
    drop_risky_fixes(&mut moved, streams);
    moved
}

/// The object of a YAML file that Terraform reads, by which a baseline knows the finding.
fn written_at(place: &Location, file: &Manifest) -> Option<Arc<Object>> {
    file.objects.iter().find(|object| object.span.contains(place.span)).cloned()
}

/// A fix holds if it replaces a text that was written just so.
fn carried_fix(finding: &Finding, place: &Location) -> Option<Box<Fix>> {
    let fix = finding.fix.as_deref()?;
    let Change::Replace(Edit { span, text }) = &fix.change else { return None };
    let here = finding.place.source.at(*span);
    let there = here.origin();
    let is_literal = there.source == place.source && there.text() == here.text();
    is_literal.then(|| Box::new(Fix { change: Change::replace(there.span, text), ..fix.clone() }))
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

/// One value may go to several lists, and be right in some of them.
fn drop_risky_fixes(findings: &mut [Finding], streams: &[Input]) {
    let mut fixes: HashMap<Location, Vec<String>> = HashMap::new();
    for finding in findings.iter().filter(|finding| finding.sighting.is_some()) {
        fixes.entry(finding.place.clone()).or_default().extend(finding.edit().map(|(_, edit)| edit.text));
    }
    fixes.retain(|_, texts| !texts.is_empty());
    if fixes.is_empty() {
        return;
    }
    let mut uses: HashMap<Location, usize> = HashMap::new();
    for object in streams.iter().flat_map(|stream| &stream.manifest.objects) {
        for field in object.entries().flat_map(|(_, entry)| &entry.fields) {
            *uses.entry(object.source.at(field.value.span).origin()).or_default() += 1;
        }
    }
    for finding in findings {
        if let Some(texts) = fixes.get(&finding.place)
            && (texts.len() < uses.get(&finding.place).copied().unwrap_or(0)
                || texts.iter().any(|text| *text != texts[0]))
        {
            finding.fix = None;
        }
    }
}
