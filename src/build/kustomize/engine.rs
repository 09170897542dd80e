//! Builds a folder as Kustomize would, for those objects that have to do with pods, nodes and releases.

use std::path::Path;
use std::sync::Arc;

use compact_str::format_compact;

use super::file::{FILE_NAMES, Kustomization, is_path, is_yaml};
use super::generator::generate;
use super::manifest::{Accumulated, Manifest, ManifestRole};
use super::placing::mentions_placing;
use super::resources::{kustomization_in, manifests_of};
use crate::build::BuildScope;
use crate::build::helm::merge;
use crate::config::kinds::Deploys;
use crate::source::{FileKind, is_hidden};
use crate::syntax::yaml::Yaml;

/// How many files and folders one build lists, and how many objects it makes. Bases that share bases multiply.
const MAX_LISTED: usize = 20_000;
const MAX_OBJECTS: usize = 50_000;
/// How deep bases and components may nest.
const MAX_DEPTH: usize = 50;
/// Each patch is tried on each object.
const MAX_PATCHES: usize = 1000;

/// The kustomization that Flux or Argo CD makes up for a folder without one. Up to `depth`, a subfolder that has its
/// own is taken whole.
pub(crate) fn everything_in(folder: &Path, depth: usize, scope: &BuildScope) -> Kustomization {
    let is_base = |folder: &Path| FILE_NAMES.iter().any(|name| scope.files.is_file(&folder.join(name)));
    let below =
        scope.files.descendants(folder, depth, |inner| !is_hidden(inner) && !is_base(inner) && scope.holds(inner));
    let is_taken =
        |path: &Path, kind| if kind == FileKind::Folder { depth > 1 && is_base(path) } else { is_yaml(path) };
    let taken = below.into_iter().filter(|(path, kind)| !is_hidden(path) && is_taken(path, *kind));
    Kustomization::of_resources(folder, taken.map(|(path, _)| path).collect())
}

/// What a kustomization comes to. Its bases are built once for all who use them.
pub(crate) fn accumulate(kustomization: &Kustomization, scope: &BuildScope) -> Accumulated {
    // A component that nothing is known to use is for some base elsewhere.
    let mut all = Accumulated { has_gap: kustomization.is_component(), ..Accumulated::default() };
    all.apply_kustomization(kustomization, &[], scope);
    all
}

impl Accumulated {
    fn is_full(&self) -> bool {
        self.listed.len() > MAX_LISTED || self.manifests.len() > MAX_OBJECTS
    }

    /// `outer` are the folders that are being built, and that have led here.
    pub(super) fn apply_kustomization(&mut self, kustomization: &Kustomization, outer: &[&Path], scope: &BuildScope) {
        let (folder, body) = (&kustomization.folder, &kustomization.body);
        let open = [outer, &[folder]].concat();
        self.listed.push(folder.clone());
        // One that lists nothing is a fragment, which a script completes.
        self.has_gap |= body.is_unknown()
            || kustomization.resources.is_empty() && !kustomization.is_component() && outer.is_empty()
            || ["helmCharts", "helmChartInflationGenerator", "generators"].iter().any(|key| body.get(key).is_some());
        for path in &kustomization.resources {
            self.add_resource(path, &open, scope);
        }
        generate(body, folder, scope, &mut self.manifests);
        self.manifests.extend(body.items_at("helmCharts").iter().filter_map(|entry| chart_of(entry, body)));
        for path in kustomization.paths(&["components"]) {
            match kustomization_in(&path, scope).filter(|_| self.may_enter(&path, &open, scope)) {
                Some(component) => self.apply_kustomization(&component, &open, scope),
                None => {
                    self.doubt_all("a component of its kustomization is not in the repository");
                    self.has_gap = true;
                }
            }
        }
        // The order is that of Kustomize's own transformers.
        if ["patchesStrategicMerge", "patches", "patchesJson6902"]
            .iter()
            .map(|key| body.items_at(key).len())
            .sum::<usize>()
            > MAX_PATCHES
        {
            scope.note_limit(folder, &format!("{MAX_PATCHES} patches in a kustomization"));
            self.has_gap = true;
            return self.doubt_all("its kustomization has too many patches");
        }
        let patches = ["patchesStrategicMerge", "patches"].iter().flat_map(|key| body.items_at(key));
        patches.for_each(|item| self.patch(item, kustomization, scope));
        self.doubt_patched_charts(kustomization, scope);
        self.manifests.iter_mut().for_each(|manifest| set_metadata(manifest, body));
        body.items_at("patchesJson6902").iter().for_each(|item| self.patch(item, kustomization, scope));
        body.items_at("replacements").iter().for_each(|item| self.replace(item, kustomization, scope));
        body.items_at("transformers").iter().for_each(|item| self.transform(item, kustomization, scope));
        if ["patchesStrategicMerge", "patches", "patchesJson6902", "components"]
            .iter()
            .any(|key| body.get(key).is_some())
        {
            self.manifests.iter_mut().for_each(|manifest| manifest.layers.extend(kustomization.source.clone()));
        }
    }

    /// A patch may be for what a chart of `helmCharts` renders, whose names are not known.
    fn doubt_patched_charts(&mut self, kustomization: &Kustomization, scope: &BuildScope) {
        let places = |value: &Yaml| {
            let file = || scope.read(&kustomization.path(value.text())).filter(|file| mentions_placing(file.text()));
            mentions_placing(value.text()) || is_path(value) && file().is_some()
        };
        let is_patched = || {
            ["patchesStrategicMerge", "patches", "patchesJson6902"]
                .iter()
                .filter_map(|key| kustomization.body.get(key))
                .any(|items| items.any(&places))
        };
        for chart in self
            .manifests
            .iter_mut()
            .filter(|manifest| manifest.role == ManifestRole::Deploys(Deploys::KustomizeChart) && is_patched())
        {
            chart.doubt = Some("a patch may move its pods".into());
        }
    }

    fn may_enter(&self, folder: &Path, open: &[&Path], scope: &BuildScope) -> bool {
        let is_past_limit = self.is_full() || open.len() > MAX_DEPTH;
        if is_past_limit {
            let limit =
                format!("{MAX_LISTED} resources, {MAX_OBJECTS} objects or {MAX_DEPTH} levels in a Kustomize build");
            scope.note_limit(open[open.len() - 1], &limit);
        }
        !is_past_limit && !open.contains(&folder)
    }

    fn add_resource(&mut self, path: &Path, open: &[&Path], scope: &BuildScope) {
        if !self.may_enter(path, open, scope) {
            self.has_gap = true;
        } else if let Some(base) = (!is_yaml(path)).then(|| kustomization_in(path, scope)).flatten() {
            let base = scope.cached(&scope.all.caches.accumulated, (path, ()), (Vec::new(), ()), |scope| {
                let mut all = Self::default();
                all.apply_kustomization(&base, open, scope);
                Arc::new(all)
            });
            self.append(&base);
        } else {
            let manifests = manifests_of(path, scope);
            let is_read_in_part =
                scope.walked(path).and_then(|walked| walked.facts).is_some_and(|facts| !facts.unread.is_empty());
            self.has_gap |= manifests.is_none() || is_read_in_part;
            self.manifests.extend_from_slice(&manifests.unwrap_or_default());
            self.listed.push(path.to_owned());
        }
    }

    /// `item` is the configuration of a transformer, or names a file or a folder of them.
    fn transform(&mut self, item: &Yaml, kustomization: &Kustomization, scope: &BuildScope) {
        let file = kustomization.path(item.text());
        let Some(configurations) = (if is_path(item) { scope.documents(&file) } else { Some(item.documents()) }) else {
            return self.doubt_all("its kustomization has transformers that only Kustomize follows");
        };
        self.listed.extend(is_path(item).then_some(file));
        for configuration in &configurations {
            let with = |key, theirs| Yaml::fields([(key, configuration.get(theirs).cloned().unwrap_or_default())]);
            let mut set_all =
                |settings: Yaml| self.manifests.iter_mut().for_each(|manifest| set_metadata(manifest, &settings));
            match configuration.text_at("kind").unwrap_or_default() {
                "PatchTransformer" => self.patch(configuration, kustomization, scope),
                "PatchStrategicMergeTransformer" => {
                    let items = configuration.items_at("paths").iter().chain(configuration.get("patches"));
                    items.for_each(|item| self.patch(item, kustomization, scope));
                }
                "PatchJson6902Transformer" => {
                    let mut item = configuration.clone();
                    *item.at_mut("patch") = configuration.get("jsonOp").cloned().unwrap_or_default();
                    self.patch(&item, kustomization, scope);
                }
                "ReplacementTransformer" => {
                    configuration
                        .items_at("replacements")
                        .iter()
                        .for_each(|item| self.replace(item, kustomization, scope));
                }
                "LabelTransformer" => set_all(with("commonLabels", "labels")),
                "AnnotationsTransformer" => set_all(with("commonAnnotations", "annotations")),
                _ if configuration
                    .any(&|value| mentions_placing(value.text()) || value.get("tolerations").is_some()) =>
                {
                    self.doubt_all("its kustomization has transformers that only Kustomize follows");
                }
                // It may rename objects.
                _ => self.has_gap = true,
            }
        }
    }
}

/// An entry of `helmCharts` as an object, so that an overlay takes it along with the others.
fn chart_of(entry: &Yaml, kustomization: &Yaml) -> Option<Manifest> {
    let (name, mut spec) = (entry.get("name")?, entry.clone());
    *spec.at_mut("chartHome") =
        kustomization.at("helmGlobals.chartHome").cloned().unwrap_or_else(|| Yaml::string("charts"));
    if entry.text_at("valuesMerge") == Some("replace") {
        spec.members_mut().retain(|member| member.name != "valuesFile");
    } else if entry.text_at("valuesMerge") == Some("merge") {
        // The file then wins over the inline values.
        let file = std::mem::take(spec.at_mut("valuesFile"));
        spec.at_mut("additionalValuesFiles").items_mut().insert(0, file);
    }
    let body = Yaml::fields([
        ("kind", Yaml::string("helmCharts")),
        ("metadata", Yaml::fields([("name", name.clone())])),
        ("spec", spec),
    ]);
    Some(Manifest::new(body, ManifestRole::Deploys(Deploys::KustomizeChart), name.place.clone()?))
}

/// Gives an object the namespace, the prefix, the suffix, the labels and the annotations of a kustomization.
fn set_metadata(manifest: &mut Manifest, kustomization: &Yaml) {
    let pairs = kustomization.items_at("labels").iter().filter_map(|item| item.get("pairs"));
    for labels in pairs.chain(kustomization.get("commonLabels")) {
        merge(manifest.body.at_mut("metadata.labels"), labels);
    }
    if let Some(annotations) = kustomization.get("commonAnnotations") {
        merge(manifest.body.at_mut("metadata.annotations"), annotations);
    }
    let [prefix, suffix, namespace] = ["namePrefix", "nameSuffix", "namespace"].map(|key| kustomization.text_at(key));
    if prefix.or(suffix).or(namespace).is_none() || manifest.text("kind") == "Namespace" {
        return;
    }
    let old = manifest.name_and_namespace();
    let name = format_compact!("{}{}{}", prefix.unwrap_or_default(), old[0], suffix.unwrap_or_default());
    let new = [name, namespace.unwrap_or(&old[1]).into()];
    for (path, (old, new)) in ["metadata.name", "metadata.namespace"].iter().zip(old.iter().zip(&new)) {
        if old != new {
            let slot = manifest.body.at_mut(path);
            *slot = Yaml::string(new).placed(slot.place.as_ref());
        }
    }
    if old != new {
        manifest.former.push(old);
    }
}
