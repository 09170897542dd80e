//! Moves a finding from the output of a build to the line to edit.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::Snapshot;
use crate::build::helm::{Chart, Locus, Release, Trace};
use crate::build::{Advice, Build, Fidelity, Output, SourceMap, Tool};
use crate::config::{Blame, Needs, Severity};
use crate::extract::Object;
use crate::rules::{Finding, Fix, Related, Safety, Sighting, daemonset_missing_tolerations};
use crate::source::{Arrival, Location, Span, line_start};
use crate::syntax::spelling::clip;
use crate::syntax::yaml::edit::{Change, Edit};

/// Where in a chart or its values a place in Helm's output comes from.
pub(super) type Tracer<'a> = &'a dyn Fn(&Locus) -> Trace;

impl Snapshot {
    /// `finding` is in `output`, or without one in a file that `build` reads. `None` if it is not the user's to fix.
    pub(crate) fn relocate(
        &self,
        finding: Finding,
        build: &Build,
        output: Option<&Output>,
        tracer: Option<Tracer>,
    ) -> Option<Finding> {
        let finding = match output {
            _ if build.tool == Tool::Plain => return Some(finding),
            None => finding,
            Some(output) if output.facts.source.file().arrival != Arrival::Rendered => {
                self.out_of_printed(finding, build, output)?
            }
            Some(output) => {
                let mut finding =
                    if let Some(tracer) = tracer { out_of_helm(finding, output, tracer) } else { finding };
                if finding.sighting.is_none() && finding.object.is_some() {
                    finding.sighting =
                        Some(Sighting { output: output.facts.clone(), object: finding.object.clone(), copy: None });
                }
                let chart = build.map.chart.as_ref()?;
                daemonset_missing_tolerations::weigh_in_chart(&mut finding, chart);
                if let Some(place) = chart.in_place_of_supplied(&finding.place) {
                    let is_relevant = finding.remedy.is_some() || finding.severity == Severity::Error;
                    finding = is_relevant.then_some(Finding { place, fix: None, ..finding })?;
                }
                if let Some(release) = &build.release { in_release(finding, release, chart)? } else { finding }
            }
        };
        Some(at_origin(finding, &build.map))
    }

    /// The text of `output` is a file itself, or taintlint has printed it and knows the origin of each piece.
    fn out_of_printed(&self, finding: Finding, build: &Build, output: &Output) -> Option<Finding> {
        // What is not known gives no finding there. `inventory` shows it.
        if finding.rule.page().about_unknown || is_of_passing_job(&finding, output) || is_of_default(&finding, output) {
            return None;
        }
        let written =
            |place: &Location| Some(build.map.origin(place)).filter(|origin| origin.source.file().is_written());
        let is_in_object = finding.object.as_ref().is_none_or(|object| object.source == finding.place.source);
        let head = finding
            .object
            .iter()
            .map(|object| object.source.at(object.kind))
            .chain([build.declared_at.clone()])
            .find_map(|place| written(&place));
        let advice = output.advice.iter().find(|advice| is_for(advice, &finding));
        let place = match written(advice.and_then(|advice| advice.place.as_ref()).unwrap_or(&finding.place)) {
            Some(place) => place,
            // A chart's own defaults are not the user's to fix, unless tolerations are to be added.
            None if build.release.is_some() && finding.remedy.is_none() => return None,
            None => {
                let mut own = finding.related.iter().filter(|related| related.place.source == finding.place.source);
                own.find_map(|related| written(&related.place)).or(head.clone())?
            }
        };
        let user = head
            .filter(|head| is_in_object && head.source != place.source)
            .map(|place| Related { place, label: "used here" });
        let related =
            finding.related.iter().filter_map(|related| Some(Related { place: written(&related.place)?, ..*related }));
        let related = related.filter(|related| related.place != place).chain(user).collect();

        let facts = self.facts_at(place.source.path()).filter(|facts| facts.source == place.source);
        let object = facts.and_then(|facts| facts.object_at(place.span));
        let (fix, copy) = match &finding.fix {
            Some(_) if place == finding.place => (finding.fix.clone(), None),
            Some(fix) if advice.is_some_and(|advice| advice.place.is_some()) => {
                (appended_at(fix, &place, object), None)
            }
            _ if place != finding.place.origin() || is_typed_by_set(&finding, &place) => (None, None),
            _ => carried_fix(&finding, &place, object.map(|object| &**object), &build.map).unzip(),
        };
        let overlays = finding.object.iter().filter_map(|object| object.overlay.clone()).collect();
        Some(Finding {
            message: finding.message.clone() + &advice.map(worded).unwrap_or_default(),
            help: help_at(&finding, &place),
            sighting: Some(Sighting {
                output: output.facts.clone(),
                object: finding.object.clone(),
                copy: copy.flatten(),
            }),
            object: object.or(finding.object.as_ref()).cloned(),
            place,
            related,
            fix,
            overlays,
            ..finding
        })
    }
}

/// A fix that adds tolerations, made in the list of values whose key is at `place`.
fn appended_at(fix: &Fix, place: &Location, written: Option<&Arc<Object>>) -> Option<Box<Fix>> {
    let (Change::Append(_, items) | Change::AddList(_, _, items)) = &fix.change else { return None };
    let list = written?.lists.iter().find(|list| list.key == place.span)?;
    Some(Box::new(Fix { change: Change::Append(list.site?, items.clone()), ..fix.clone() }))
}

/// Its fix as a change of the `written` object at `place`, with the copy that a replacement was for.
fn carried_fix(
    finding: &Finding,
    place: &Location,
    written: Option<&Object>,
    map: &SourceMap,
) -> Option<(Box<Fix>, Option<Location>)> {
    let fix = finding.fix.as_deref()?;
    let (change, copy) = match &fix.change {
        Change::Replace(Edit { span, text }) => {
            let copy = finding.place.source.at(*span);
            let there =
                Some(copy.origin()).filter(|there| there.source == place.source && there.text() == copy.text())?;
            (Change::replace(there.span, text), Some(copy))
        }
        _ => (addition(finding, written?)?, None),
    };
    let is_in_list =
        written.iter().flat_map(|object| &object.lists).any(|list| list.key.to(list.whole.span).contains(place.span))
            && !written.is_some_and(|object| object.is_in_variable(place.span));
    let has_one_reader = is_in_list || map.terraform.as_ref().is_some_and(|code| code.has_one_reader(place));
    Some((
        Box::new(Fix { change, safety: if has_one_reader { fix.safety } else { Safety::Unsafe }, ..fix.clone() }),
        copy,
    ))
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

/// One literal may go to several places, and be right in some of them. So it is changed only if that fixes each.
pub(super) fn withdraw_partial_fixes<'o>(findings: &mut [Finding], outputs: impl Iterator<Item = &'o Output> + Clone) {
    let replacement = |finding: &Finding| {
        let (Change::Replace(edit), Some(copy)) = (&finding.fix.as_ref()?.change, &finding.sighting.as_ref()?.copy)
        else {
            return None;
        };
        Some(((finding.place.source.at(edit.span), edit.text.clone()), copy.clone()))
    };
    let mut fixed_copies: HashMap<_, Vec<Location>> = HashMap::default();
    for (edit, copy) in findings.iter().filter_map(replacement) {
        fixed_copies.entry(edit).or_default().push(copy);
    }
    fixed_copies.retain(|(literal, _), fixed| {
        let mut texts =
            outputs.clone().filter(|output| output.texts().contains(&literal.source)).flat_map(Output::sources);
        texts.all(|text| {
            let is_fixed = |copy: Span| {
                fixed.iter().any(|own| own.source == *text && own.span.start < copy.end && copy.start < own.span.end)
            };
            text.copies_of(literal).all(is_fixed)
        })
    });
    for finding in findings {
        if replacement(finding).is_some_and(|(edit, _)| !fixed_copies.contains_key(&edit)) {
            finding.fix = None;
        }
    }
}

/// The Jobs of a known chart run once, with a list that is meant for its other workloads. Only what they lack matters.
fn is_of_passing_job(finding: &Finding, output: &Output) -> bool {
    output.fidelity == Fidelity::Catalogue
        && finding.resource().is_some_and(|resource| resource.kind == "Job")
        && finding.rule.page().needs == Needs::Objects
        && !finding.is_about_placement()
        && finding.severity < Severity::Error
}

/// Who replaces a chart's list has to repeat the defaults that they want to keep. Those are still the chart's choice.
fn is_of_default(finding: &Finding, output: &Output) -> bool {
    let mut restated = output.advice.iter().flat_map(|advice| &advice.restated).peekable();
    if restated.peek().is_none() || finding.remedy.is_some() || finding.severity == Severity::Error {
        return false;
    }
    let place = finding.place.origin();
    restated.any(|part| part.source == place.source && part.span.start == place.span.start)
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

/// Whether the finding is about the type that Helm gives the value in a `--set NAME=VALUE`, which no quotes change.
fn is_typed_by_set(finding: &Finding, place: &Location) -> bool {
    let before = &place.source.text()[..place.span.start as usize];
    finding.rule.page().blames == Blame::Type
        && before.ends_with('=')
        && before[line_start(before, before.len())..].contains("--set")
}

/// A value that is in quotes and yet no string has been through Helm's `--set`.
fn help_at(finding: &Finding, place: &Location) -> Option<String> {
    let is_of_type = finding.rule.page().blames == Blame::Type && *place != finding.place;
    if is_typed_by_set(finding, place) {
        Some("give it with --set-string".into())
    } else if is_of_type && place.text().starts_with("{{") {
        Some("a template prints text, which is then read as YAML: add `| quote` for a string".into())
    } else if is_of_type && place.text().starts_with('"') && place.text().trim_matches('"') == finding.place.text() {
        Some("in a `set`, add type = \"string\"".into())
    } else {
        finding.help.clone()
    }
}

/// Helm does not say where a value comes from, so `tracer` finds out.
fn out_of_helm(finding: Finding, output: &Output, tracer: Tracer) -> Finding {
    let (object, path, template) = (finding.object.as_deref(), finding.field.as_deref(), finding.template.as_deref());
    let locus = Locus::new(&finding.place, finding.rule.page().blames, object, path, template);
    let Trace { place, is_guess, is_copied_scalar, set } = tracer(&locus);
    let mut message = finding.message.clone();
    if is_guess {
        message += &format!(" (origin not certain; it renders as `{}`)", clip(locus.line(), 120));
    }
    if let Some(set) = set {
        message += &format!("; --set {set} gives that value");
    }
    let mut fix = if is_guess { None } else { shifted_fix(&finding, &place) };
    // A scalar that a template copies may be read by others too.
    if let Some(fix) = fix.as_mut().filter(|_| is_copied_scalar) {
        fix.safety = Safety::Unsafe;
    }
    let related = finding.related.into_iter().filter(|related| related.place.source != finding.place.source).collect();
    let sighting = Some(Sighting { output: output.facts.clone(), object: finding.object, copy: None });
    let label = if is_guess { "somewhere from here".into() } else { finding.label };
    Finding { place, message, label, fix, related, object: None, sighting, ..finding }
}

/// A fix holds at `place` too if it only changes text that stands there the same.
fn shifted_fix(finding: &Finding, place: &Location) -> Option<Box<Fix>> {
    let ((fix, edit), from) = (finding.edit()?, finding.place.span);
    if finding.place.text() != place.text() || !from.contains(edit.span) {
        return None;
    }
    let [start, end] = [edit.span.start, edit.span.end].map(|offset| offset - from.start + place.span.start);
    Some(Box::new(Fix { change: Change::replace(Span { start, end }, edit.text), ..fix.clone() }))
}

/// What a release can fix stands in the release. The other faults of somebody else's chart count only if they stop it.
fn in_release(finding: Finding, release: &Release, chart: &Chart) -> Option<Finding> {
    let (head, is_ours) = (release.head.clone(), release.chart.folder.is_some());
    let is_in =
        |place: &Location, folder: &Path| place.source.file().is_written() && place.source.path().starts_with(folder);
    let is_in_chart = is_in(&finding.place, &chart.release.path) || finding.place.origin().source.file().is_computed();
    if is_in_chart && (!is_ours || chart.leaves_open(&finding.place)) {
        let is_relevant = finding.remedy.is_some() || finding.severity == Severity::Error;
        let reads =
            chart.value_at(&finding.place).map(|path| format!("; the chart {} reads `{path}`", release.chart.name));
        let message = finding.message.clone() + &reads.unwrap_or_default();
        return is_relevant.then_some(Finding { place: head, message, fix: None, ..finding });
    }
    let is_apart = finding.place.origin().source != head.source;
    let related =
        finding.related.into_iter().chain(is_apart.then_some(Related { place: head, label: "used here" })).collect();
    Some(Finding { related, ..finding })
}

/// From merged values, or the output of an outer chart, to where they were written.
fn at_origin(mut finding: Finding, map: &SourceMap) -> Finding {
    finding.related.iter_mut().for_each(|related| related.place = map.origin(&related.place));
    match map.origin(&finding.place) {
        place if place == finding.place => finding,
        place => Finding { place, fix: None, object: None, ..finding },
    }
}
