//! A HelmRelease, with its layers in the order of the helm-controller.

use super::sources::FluxSources;
use super::variables::{Variables, is_exempt};
use crate::build::environment::Environment;
use crate::build::helm::{Layers, Release};
use crate::build::kustomize::{DataIndex, Manifest, Patch};
use crate::build::scope::BuildScope;
use crate::syntax::yaml::Yaml;

/// `data` are the ConfigMaps and Secrets that it may see. `all_variables` are those of each build that these come from,
/// and `own_build` is the position of the release's.
pub(crate) fn release(
    manifest: &Manifest,
    environment: Environment,
    data: &DataIndex,
    (all_variables, own_build): (&[Variables], usize),
    scope: &BuildScope,
) -> Release {
    let (body, file) = (&manifest.body, manifest.written.source.path());
    let (sources, variables) = (FluxSources(scope), &all_variables[own_build]);
    let (chart, chart_spec) = sources.chart_of(body, file);
    let mut release = Release::of_object(body, chart, environment);
    let target = body.text_at("spec.targetNamespace");
    release.move_to(target);
    release.helm_name = match (body.text_at("spec.releaseName"), target) {
        (Some(name), _) => name.into(),
        (None, Some(namespace)) => format!("{namespace}-{}", release.helm_name).into(),
        (None, None) => release.helm_name,
    };

    if release.chart.name.is_empty() {
        release.values.add_gap("it names no chart, so it is a patch".into());
    }
    for name in chart_spec.iter().flat_map(|spec| spec.items_at("valuesFiles")).map(Yaml::text) {
        let reference = chart_spec.as_ref().and_then(|spec| spec.get("sourceRef"));
        let found = sources.locate(name, reference, file).filter(|_| release.chart.folder.is_some());
        release.replaces_defaults = release.chart.folder.is_some();
        if found.is_some() || name != "values.yaml" {
            release.values.add_all(found.and_then(|found| scope.documents(&found)), name);
        }
    }
    // The inline values lie over all the references, but for those that set one path.
    let references = body.items_at("spec.valuesFrom");
    let add = |reference: &Yaml, release: &mut Release| {
        let holder = data.find(reference, manifest.text("metadata.namespace"), own_build);
        add_from(reference, holder.map(|(holder, build)| (holder, &all_variables[build])), release);
    };
    references.iter().for_each(|reference| add(reference, &mut release));
    release.values.add(body.at("spec.values").unwrap_or(&Yaml::default()));
    for reference in references.iter().filter(|own| own.get("targetPath").is_some()) {
        add(reference, &mut release);
    }

    for renderer in body.items_at("spec.postRenderers") {
        let items = ["patches", "patchesStrategicMerge", "patchesJson6902"]
            .into_iter()
            .filter_map(|key| renderer.get("kustomize")?.get(key));
        release.patches.extend(items.flat_map(Yaml::items).flat_map(Patch::inline));
    }
    for patch in release.patches.iter_mut().filter(|_| !is_exempt(body)) {
        variables.fill(&mut patch.body);
    }
    release
}

fn add_from(reference: &Yaml, holder: Option<(&Manifest, &Variables)>, release: &mut Release) {
    let text = holder.and_then(|(holder, _)| holder.datum(reference.text_at("valuesKey").unwrap_or("values.yaml")));
    if let Some(path) = reference.get("targetPath") {
        let value = text.unwrap_or_else(|| Yaml::unknown("its ConfigMap or Secret is not read"));
        let unquoted = ['"', '\''].into_iter().find_map(|quote| value.text().strip_prefix(quote)?.strip_suffix(quote));
        let string = unquoted.map(|text| Yaml::string(text).placed(value.place.as_ref()));
        return release.values.set(
            path.text(),
            path.place.as_ref(),
            string.as_ref().unwrap_or(&value),
            string.is_some(),
        );
    }
    release
        .values
        .files
        .extend(text.iter().filter_map(|text| text.place.as_ref()?.written()).map(|place| place.source));
    let mut documents = text.map(|text| text.documents());
    if let Some((_, variables)) = holder.filter(|(manifest, _)| !is_exempt(&manifest.body)) {
        for document in documents.iter_mut().flatten() {
            variables.fill(document);
        }
    }
    let [kind, name] = ["kind", "name"].map(|key| reference.text_at(key).unwrap_or_default());
    let add = if kind == "Secret" { Layers::add_secrets } else { Layers::add_all };
    add(&mut release.values, documents, &format!("{kind} {name}"));
}
