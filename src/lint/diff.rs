//! `taintlint diff`: whether Kubernetes takes an update, and what the change loses.

use std::collections::HashMap;
use std::path::PathBuf;

use super::baseline::Identity;
use super::load::{self, Loaded};
use super::{Diagnostic, Outcome, Settings, Source};
use crate::config::{Rule, Severity};
use crate::extract::Object;
use crate::kube::Resource;
use crate::rules::{self, Finding, Subject, forbidden_update, lost_toleration};
use crate::source::walk::Walk;

/// Objects are paired by group, kind, namespace and name.
fn pairing(object: &Object) -> Option<Resource> {
    let resource = object.resource.as_deref().filter(|it| it.name.is_some() && object.target.is_none())?;
    Some(Resource { namespace: resource.namespace.clone().filter(|it| it != "default"), ..resource.clone() })
}

fn source(file: &Loaded) -> Source<'_> {
    Source { is_named: file.file.is_named, ..Source::named(&file.file.absolute, &file.text) }
}

/// What Kubernetes refuses, and what cannot be read.
fn errors(settings: &Settings, file: &Loaded) -> Vec<Finding> {
    let mut findings = rules::check(&settings.context(source(file), &file.manifest));
    findings.retain(|finding| finding.severity == Severity::Error);
    findings
}

pub(crate) fn diff(old: PathBuf, new: PathBuf, walk: &Walk, settings: &Settings, with_excerpts: bool) -> Outcome {
    let (old, Outcome { failures, .. }) = load::files(&[old], walk, settings);
    let (new, mut outcome) = load::files(&[new], walk, settings);
    outcome.failures.extend(failures.into_iter().chain(old.iter().flat_map(Loaded::unread)));

    let mut had: HashMap<_, usize> = HashMap::new();
    old.iter()
        .flat_map(|file| errors(settings, file))
        .for_each(|error| *had.entry(Identity::of(&error)).or_default() += 1);
    // A tree may hold one object several times, as for several clusters: those are paired in order.
    let mut before: HashMap<_, Vec<_>> = HashMap::new();
    for object in old.iter().flat_map(|file| &file.manifest.objects).rev() {
        if let Some((resource, workload)) = pairing(object).zip(object.workload.as_deref()) {
            before.entry(resource).or_default().push(workload);
        }
    }
    let known = load::known(settings, old.iter().chain(&new));

    for file in &new {
        let mut findings = errors(settings, file);
        findings.retain(|error| {
            had.get_mut(&Identity::of(error)).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
        });
        let mut cx = settings.context(source(file), &file.manifest);
        cx.whole = Some(known.clone());
        for (at, object) in file.manifest.objects.iter().enumerate() {
            let Some(old) = pairing(object).and_then(|resource| before.get_mut(&resource)?.pop()) else { continue };
            let it = Subject::new(&cx, at);
            let refused =
                forbidden_update::check(old, &it).filter(|_| settings.options.is_enabled(Rule::ForbiddenUpdate));
            findings.extend(refused.or_else(|| lost_toleration::check(old, &it)));
        }
        outcome.summary.files += 1;
        outcome.summary.documents += file.manifest.documents;
        outcome.summary.definitions += file.manifest.definitions;
        let findings = settings.sift(source(file), &file.manifest, findings, None, &mut outcome.summary);
        outcome.diagnostics.extend(Diagnostic::all(findings, &file.file.name(), &file.text, with_excerpts));
    }
    outcome.sorted()
}
