//! Applies one patch to all that a kustomization has so far, and notes what it replaces or misses.

use std::sync::Arc;

use super::file::{Kustomization, is_path};
use super::manifest::{Accumulated, Manifest, ManifestRole};
use super::patch::Patch;
use super::target::Selector;
use crate::build::{BuildScope, Issue, ReplacedList, UnappliedPatch};
use crate::config::kinds;
use crate::extract::{self, Facts, Object, Write};
use crate::kube::{Effect, Operator, Resource, Toleration};
use crate::source::{Location, shown};
use crate::syntax::yaml::template::has_placeholder;
use crate::syntax::yaml::{Type, Yaml};

/// The groups of the kinds whose every object is followed here, so that a target that matches none is sure to be wrong.
const FOLLOWED_KINDS: [(&str, &str); 9] = [
    ("Application", "argoproj.io"),
    ("CronJob", "batch"),
    ("DaemonSet", "apps"),
    ("Deployment", "apps"),
    ("HelmRelease", "helm.toolkit.fluxcd.io"),
    ("Job", "batch"),
    ("Pod", ""),
    ("ReplicaSet", "apps"),
    ("StatefulSet", "apps"),
];

impl Accumulated {
    /// `item` is one of a list of patches in `kustomization`, or the configuration of a patch transformer.
    pub(super) fn patch(&mut self, item: &Yaml, kustomization: &Kustomization, scope: &BuildScope) {
        let Some(name) = item.text_at("path").or(is_path(item).then(|| item.text())) else {
            return Patch::inline(item).iter().for_each(|patch| self.apply(patch, kustomization, scope));
        };
        let file = kustomization.path(name);
        match scope.documents(&file) {
            Some(bodies) => Patch::all(bodies, item).iter().for_each(|patch| self.apply(patch, kustomization, scope)),
            None => self.doubt_selected(item, &format!("the patch {name} is not in the repository")),
        }
        self.listed.push(file);
    }

    /// For what an item with a `target`, or else any, does in a way that is not followed here.
    fn doubt_selected(&mut self, item: &Yaml, why: &str) {
        let selector = item.get("target").map(Selector::of_target).unwrap_or_default();
        self.manifests
            .iter_mut()
            .filter(|manifest| selector.selects(manifest))
            .for_each(|manifest| manifest.doubt = Some(why.into()));
    }

    fn apply(&mut self, patch: &Patch, kustomization: &Kustomization, scope: &BuildScope) {
        let place = patch.body.place.as_ref().filter(|place| place.source.file().is_written());
        let facts_at = |place: &Location| {
            let (own, settings) =
                (scope.facts_of(&place.source), scope.settings(&kustomization.folder.join("kustomization.yaml")));
            // A configuration beside the patch may hide its kind, and it is applied all the same.
            let is_hidden = own.objects.is_empty() && !Arc::ptr_eq(&own.settings, &settings);
            if is_hidden { Arc::new(extract::read(&place.source, &settings)) } else { own }
        };
        let facts = place.map(facts_at);
        let written = facts
            .as_ref()
            .zip(place)
            .and_then(|(facts, place)| Some((facts, facts.objects.iter().find(|object| object.span == place.span)?)));
        let is_in_kustomization =
            place.is_some_and(|place| !facts.iter().any(|facts| facts.deploys() && facts.source == place.source));
        let unapplied =
            patch.as_unapplied().map(|unapplied| at_its_list(unapplied, written.filter(|_| is_in_kustomization)));

        let may_be_meant = |manifest: &Manifest| {
            let is_unsure = manifest.doubt.is_some() || has_placeholder(manifest.text("metadata.name"));
            patch.selector.names(manifest) || is_unsure && patch.selector.is_for_kind_of(manifest)
        };
        if !self.manifests.iter().any(may_be_meant) && patch.moves_pods() {
            if self.has_gap || self.may_have_other_objects(patch, scope) {
                self.manifests.extend(unknown_base(patch));
            } else if let Some(unapplied) = unapplied.clone().filter(|_| !kustomization.is_component()) {
                self.consumed.extend(written.map(|(_, object)| object.place()));
                return self.issues.push(Issue::UnappliedPatch(unapplied));
            }
        }
        self.applied.extend(unapplied.map(|unapplied| unapplied.place));
        if patch.deletes() {
            let deleted = self.manifests.extract_if(.., |manifest| patch.selector.selects(manifest));
            return self.consumed.extend(deleted.map(|manifest| manifest.written));
        }
        let mut is_applied = false;
        for manifest in self.manifests.iter_mut().filter(|manifest| patch.selector.selects(manifest)) {
            manifest.load();
            self.issues.extend(written.into_iter().flat_map(|(facts, object)| replaced_lists(facts, object, manifest)));
            let object = format!("{}/{}", manifest.text("kind"), manifest.text("metadata.name"));
            self.issues.extend(patch.apply(manifest).map(|path| Issue::MissingPath(path, object)));
            is_applied = true;
        }
        // The lists of a patch for an object that is not followed are judged as they are written.
        self.consumed.extend(
            written.filter(|(_, object)| is_applied || !object.components.is_empty()).map(|(_, object)| object.place()),
        );
    }

    /// Whether a listed file has an object of the patch's kind that is not followed, since it says nothing of placement.
    fn may_have_other_objects(&self, patch: &Patch, scope: &BuildScope) -> bool {
        let Some(kind) = patch.wanted("kind").map(Yaml::text).or(patch.body.text_at("kind")) else { return true };
        let own_file = patch.body.place.as_ref().map(|place| &place.source);
        let is_followed = FOLLOWED_KINDS.iter().any(|(followed, _)| *followed == kind);
        let mut files = self.listed.iter().filter_map(|file| scope.read(file)).filter(|file| Some(file) != own_file);
        !is_followed && (!kind.chars().all(char::is_alphanumeric) || files.any(|file| file.text().contains(kind)))
    }
}

/// In a kustomization, the finding stands on the list that reaches no pod.
fn at_its_list(unapplied: UnappliedPatch, written: Option<(&Arc<Facts>, &Arc<Object>)>) -> UnappliedPatch {
    match written.and_then(|(_, object)| Some((object, object.pod_lists().next()?))) {
        Some((object, list)) => {
            UnappliedPatch { place: object.source.at(list.key), field: Some(list.path.clone()), ..unapplied }
        }
        None => unapplied,
    }
}

/// An object with only the kind and the name that `patch` asks for, to which it can then be applied.
fn unknown_base(patch: &Patch) -> Option<Manifest> {
    let (kind, place) = (patch.wanted("kind")?, patch.body.place.clone()?);
    let followed = FOLLOWED_KINDS.iter().find(|(followed, _)| *followed == kind.text()).map(|(_, group)| *group);
    let of_body = patch.body.text_at("apiVersion").filter(|_| patch.body.text_at("kind") == Some(kind.text()));
    let group = followed.or(patch.wanted("group").map(Yaml::text)).or(of_body.map(crate::extract::group_of))?;
    let rows = kinds::rows(&[], Some(group), kind.text()).0;
    if rows
        .iter()
        .any(|row| row.deploys.is_some() || row.counts_by_kind() && row.pod.is_none() && row.tolerations.is_empty())
    {
        return None;
    }
    let version = patch.wanted("version").map_or("v1", Yaml::text);
    let version = if group.is_empty() { version.into() } else { format!("{group}/{version}") };
    let metadata = Yaml::fields(["name", "namespace"].map(|key| (key, patch.wanted(key).cloned().unwrap_or_default())));
    let mut body =
        Yaml::fields([("apiVersion", Yaml::string(&version)), ("kind", kind.clone()), ("metadata", metadata)]);
    body.member_mut("kind").key = patch.body.member("kind").map_or(kind.place.clone(), |member| member.key.clone());
    if let Some(pod) = rows.iter().find_map(|row| row.pod.as_deref()) {
        *body.at_mut(pod).at_mut("containers") =
            [Yaml::fields([("image", Yaml::unknown("the base is not in the repository"))])].into_iter().collect();
    }
    if group == "apps" {
        *body.at_mut("spec.selector") = Yaml::fields([]);
    }
    Some(Manifest { has_unknown_base: true, ..Manifest::new(body, ManifestRole::Workload, place) })
}

/// For each list of a `patch` that is about to be applied, what it takes the place of in `manifest`.
fn replaced_lists(facts: &Arc<Facts>, patch: &Arc<Object>, manifest: &Manifest) -> Vec<Issue> {
    let mut issues = Vec::new();
    for (position, list) in
        patch.lists.iter().enumerate().filter(|(_, list)| list.dialect.is_for_pods() && list.write == Write::Sets)
    {
        let entries = manifest.body.items_at(&list.path);
        let Some(first) = entries.first().and_then(|entry| entry.place.as_ref()) else { continue };
        let [name, namespace] = manifest.name_and_namespace().map(|text| Some(text).filter(|text| !text.is_empty()));
        let resource = Resource { kind: manifest.text("kind").into(), name, namespace, ..Resource::default() };
        let whose = match first.source == patch.source {
            true => "an earlier patch".to_owned(),
            false => format!("{resource} in {}", shown(first.source.path()).display()),
        };
        let rendered = Some(Arc::new(Object { resource: Some(resource), ..Object::new(&manifest.written.source) }));
        let old = entries.iter().filter_map(toleration).collect();
        issues.push(Issue::ReplacedList(ReplacedList {
            facts: facts.clone(),
            object: patch.clone(),
            list: position,
            old,
            whose,
            rendered,
        }));
    }
    issues
}

/// `None` unless it is known and well written.
fn toleration(entry: &Yaml) -> Option<Toleration> {
    fn named<T: Copy>(names: &[(&str, T)], text: &str) -> Option<T> {
        names.iter().find(|(name, _)| *name == text).map(|(_, value)| *value)
    }
    let text = |key| entry.text_at(key).unwrap_or_default();
    let seconds = entry
        .get("tolerationSeconds")
        .and_then(|seconds| if let Type::Integer(count) = seconds.ty() { Some(count) } else { None });
    (entry.ty() == Type::Map && !entry.any(&Yaml::is_open)).then_some(Toleration {
        key: text("key").into(),
        operator: if text("operator").is_empty() {
            Operator::Omitted
        } else {
            named(Operator::NAMES, text("operator"))?
        },
        value: text("value").into(),
        effect: if text("effect").is_empty() { None } else { Some(named(Effect::NAMES, text("effect"))?) },
        seconds,
    })
}
