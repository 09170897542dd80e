//! The installers that only name a chart and its values: Fleet, Cluster API's HelmChartProxy, Kustomize's `helmCharts`
//! eksctl's `addons`, and the libraries of programs.

use std::path::Path;
use std::sync::Arc;

use super::definition::Build;
use super::environment::Environment;
use super::helm::{ChartName, Release, merge, predict};
use super::scope::BuildScope;
use crate::config::catalogue::EKS_ADD_ONS;
use crate::extract::{Facts, Plan};
use crate::kube::Str;
use crate::source::absolute;
use crate::syntax::template::{Reader, Syntax};
use crate::syntax::yaml::{Type, Yaml};

/// Where an installer has each part of a release.
pub(super) struct Fields {
    chart: &'static str,
    repository: &'static str,
    name: &'static str,
    namespace: &'static str,
    /// The lowest first.
    layers: &'static [(&'static str, Layer)],
}

enum Layer {
    /// A map, or YAML in a string.
    Inline,
    /// The same, in which a template sees the cluster.
    Templated,
    /// A path, or a list of them.
    Files,
    /// ConfigMaps and Secrets in the cluster.
    References,
}

pub(super) const KUSTOMIZE: Fields = Fields {
    chart: "name",
    repository: "repo",
    name: "releaseName",
    namespace: "namespace",
    layers: &[("valuesFile", Layer::Files), ("valuesInline", Layer::Inline), ("additionalValuesFiles", Layer::Files)],
};

pub(super) const HELM_CHART_PROXY: Fields = Fields {
    chart: "chartName",
    repository: "repoURL",
    name: "releaseName",
    namespace: "namespace",
    layers: &[("valuesTemplate", Layer::Templated)],
};

pub(super) const PROGRAM: Fields = Fields {
    chart: "chart",
    repository: "repo",
    name: "releaseName",
    namespace: "namespace",
    layers: &[("valueYamlFiles", Layer::Inline), ("helmFlags", Layer::Inline), ("values", Layer::Inline)],
};
const FLEET: Fields = Fields {
    chart: "chart",
    repository: "repo",
    name: "releaseName",
    namespace: "namespace",
    layers: &[("values", Layer::Inline), ("valuesFiles", Layer::Files), ("valuesFrom", Layer::References)],
};

const EKSCTL: Fields = Fields {
    chart: "name",
    repository: "",
    name: "name",
    namespace: "",
    layers: &[("configurationValues", Layer::Inline)],
};

impl Fields {
    /// The release that `spec` describes, with paths from `folder`. Without an `object`, it starts at its chart's name.
    pub(super) fn release(
        &self,
        (object, spec): (Option<&Yaml>, &Yaml),
        folder: &Path,
        environment: Environment,
        scope: &BuildScope,
    ) -> Option<Release> {
        let (name, repository) = (spec.get(self.chart)?, spec.text_at(self.repository));
        let local = absolute(&folder.join(spec.text_at("chartHome").unwrap_or_default()).join(name.text()));
        let chart = match repository {
            None if scope.is_chart(&local) => ChartName::local(&local),
            _ => ChartName::remote(name.text(), repository, spec.text_at("version")),
        };
        let own_name =
            spec.get(self.name).cloned().unwrap_or_else(|| Yaml::string(&chart.name).placed(name.place.as_ref()));
        let mut release = match object {
            Some(object) => Release::of_object(object, chart, environment),
            None => Release::of_entry("Release", &own_name, chart, environment),
        };
        release.helm_name = own_name.text().into();
        release.move_to(spec.text_at(self.namespace));
        for (value, layer) in self.layers.iter().filter_map(|(key, layer)| Some((spec.get(key)?, layer))) {
            layer.add(value, folder, &mut release, scope);
        }
        Some(release)
    }
}

impl Layer {
    fn add(&self, value: &Yaml, folder: &Path, release: &mut Release, scope: &BuildScope) {
        match self {
            Self::Inline if value.ty() == Type::String => release.values.add_all(Some(value.documents()), ""),
            Self::Inline => release.values.add(value),
            Self::Templated => {
                let mut value = value.clone();
                Reader::strict().fill(&mut value, &Yaml::fields([]), Syntax::Go);
                Self::Inline.add(&value, folder, release, scope);
            }
            Self::Files => {
                for name in value.items().iter().chain([value]).filter(|name| !name.text().is_empty()) {
                    let file = absolute(&folder.join(name.text()));
                    release.values.add_all(scope.documents(&file), name.text());
                    release.values.files.extend(scope.read(&file));
                }
            }
            Self::References => {
                for reference in value.items().iter().flat_map(Yaml::members) {
                    let kind = if reference.name == "secretKeyRef" { "Secret" } else { "ConfigMap" };
                    release
                        .values
                        .add_all(None, &format!("{kind} {}", reference.value.text_at("name").unwrap_or_default()));
                }
            }
        }
    }
}

/// A bundle of Fleet has a release for each of its `targetCustomizations`, or else one for any cluster.
pub(super) fn fleet_releases(
    (object, bundle): (Option<&Yaml>, &Yaml),
    environment: &Environment,
    scope: &BuildScope,
) -> Vec<Release> {
    let (nothing, home) = ([Yaml::default()], &environment.home);
    let folder = home.path().parent().unwrap_or(Path::new(""));
    let of_target = |target: &Yaml| {
        let mut helm = Yaml::fields([(
            "namespace",
            bundle.get("namespace").or(bundle.get("defaultNamespace")).cloned().unwrap_or_default(),
        )]);
        bundle.get("helm").into_iter().chain(target.get("helm")).for_each(|layer| merge(&mut helm, layer));
        if helm.get("chart").is_none() && scope.is_chart(folder) {
            *helm.at_mut("chart") = Yaml::string(".").placed(Some(&home.start()));
        }
        let cluster = target.text_at("clusterName").or(target.text_at("name")).map(Str::from);
        FLEET.release((object, &helm), folder, Environment { cluster, ..environment.clone() }, scope)
    };
    let targets =
        Some(bundle.items_at("targetCustomizations")).filter(|targets| !targets.is_empty()).unwrap_or(&nothing);
    targets.iter().filter(|target| !target.is_true_at("doNotDeploy")).filter_map(of_target).collect()
}

fn eksctl_add_ons(facts: &Arc<Facts>, scope: &BuildScope) -> Vec<Release> {
    let clusters = Yaml::of_file(&facts.source).documents();
    let add_ons = clusters
        .iter()
        .filter(|cluster| cluster.text_at("kind") == Some("ClusterConfig"))
        .flat_map(|cluster| cluster.items_at("addons"));
    let release = |add_on: &Yaml| {
        let mut release = EKSCTL.release((None, add_on), facts.source.path(), Environment::of_facts(facts), scope)?;
        (release.chart.repository, release.chart.version) = (Some(EKS_ADD_ONS.into()), None);
        release.move_to(Some("kube-system"));
        Some(release)
    };
    add_ons.filter_map(release).collect()
}

/// The releases that a `fleet.yaml` or an eksctl cluster declares.
pub(super) fn builds(scope: &BuildScope, earlier: &[Arc<Build>]) -> Vec<Arc<Build>> {
    let has_add_ons = |facts: &Facts| {
        let mut resources = facts.objects.iter().filter_map(|object| object.resource.as_ref());
        let is_filled_in =
            || earlier.iter().flat_map(|build| &build.fills_in).any(|place| place.source == facts.source);
        resources.any(|resource| resource.kind == "ClusterConfig")
            && facts.source.text().contains("addons")
            && !is_filled_in()
    };
    let of_file = |facts: &&Arc<Facts>| {
        let build = |scope: &BuildScope| {
            let releases = match facts.plan {
                Some(Plan::Fleet) => fleet_releases(
                    (None, &Yaml::read(&facts.source).unwrap_or_default()),
                    &Environment::of(&facts.source),
                    scope,
                ),
                _ => eksctl_add_ons(facts, scope),
            };
            releases.into_iter().map(|release| Arc::new(predict::build(release, scope))).collect()
        };
        scope
            .cached(
                &scope.all.caches.builds,
                (facts.source.path(), "installer"),
                (vec![facts.source.clone()], ()),
                build,
            )
            .to_vec()
    };
    scope
        .all
        .facts
        .iter()
        .filter(|facts| facts.plan == Some(Plan::Fleet) || has_add_ons(facts))
        .flat_map(of_file)
        .collect()
}
