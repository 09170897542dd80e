//! An Argo CD Application: the release or the folder of each of its sources.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::Glob;

use crate::build::definition::{Build, Tool};
use crate::build::environment::Environment;
use crate::build::git_source::values_source;
use crate::build::helm::{ChartName, Release, merge};
use crate::build::kustomize::{build_folder, everything_in, kustomization_in};
use crate::build::scope::BuildScope;
use crate::kube::Str;
use crate::source::{Location, absolute, slashed};
use crate::syntax::yaml::Yaml;

/// What Argo CD calls the cluster that it runs in, which says nothing of which one that is.
const OWN_CLUSTER: [&str; 2] = ["in-cluster", "kubernetes.default"];

pub(crate) struct Application<'a> {
    pub body: &'a Yaml,
    pub environment: Environment,
    pub scope: &'a BuildScope<'a>,
}

/// Set if its destination is a particular cluster.
fn cluster_of(spec: &Yaml) -> Option<Str> {
    let named =
        spec.at("destination.name").or_else(|| spec.at("destination.server")).filter(|name| !name.is_unknown())?;
    (!OWN_CLUSTER.iter().any(|own| named.text().contains(own))).then(|| named.text().into())
}

fn sources_of(spec: &Yaml) -> &[Yaml] {
    match spec.items_at("sources") {
        [] => spec.get("source").map_or(&[], std::slice::from_ref),
        sources => sources,
    }
}

impl Application<'_> {
    /// Adds its charts to `releases`, and the folders that it applies to `builds`.
    pub(crate) fn read(mut self, releases: &mut Vec<Release>, builds: &mut Vec<Build>) {
        let Some(spec) = self.body.get("spec") else { return };
        self.environment.cluster = cluster_of(spec).or(self.environment.cluster);
        for source in sources_of(spec) {
            let (address, version) = (source.text_at("repoURL"), source.text_at("targetRevision"));
            let path = source.text_at("path").filter(|_| source.get("chart").is_none());
            let folder =
                path.and_then(|path| self.locate(address, path)).filter(|folder| self.scope.files.is_folder(folder));
            let is_helm = |folder: &Path| {
                self.scope.is_chart(folder)
                    && (source.get("helm").is_some() || kustomization_in(folder, self.scope).is_none())
            };
            let (chart, source) = match (source.text_at("chart"), folder) {
                (Some(chart), _) => {
                    (ChartName::remote(chart, address.map(with_scheme).as_deref(), version), source.clone())
                }
                _ if address.is_some_and(|address| address.starts_with("oci://")) => {
                    (ChartName::remote(address.unwrap_or_default(), None, version), source.clone())
                }
                (None, Some(folder)) if is_helm(&folder) => {
                    (ChartName::local(&folder), self.overridden(source, &folder))
                }
                _ if source.get("helm").is_some() => {
                    // Its revision is one of git, and no version of the chart.
                    let address = address.map(|address| format!("{}.git", address.trim_end_matches(".git")));
                    (ChartName::remote(path.unwrap_or_default(), address.as_deref(), None), source.clone())
                }
                (None, Some(folder)) if source.get("plugin").is_none() => {
                    builds.push(self.build(&self.overridden(source, &folder), &folder));
                    continue;
                }
                _ => continue,
            };
            releases.push(self.release(chart, &source));
        }
    }

    fn locate(&self, url: Option<&str>, path: &str) -> Option<PathBuf> {
        self.scope.locate(url, path, self.environment.home.path())
    }

    /// A source with the files in its folder that override it.
    fn overridden(&self, source: &Yaml, folder: &Path) -> Yaml {
        let (mut source, name) = (source.clone(), self.body.text_at("metadata.name").unwrap_or_default());
        for file in [".argocd-source.yaml".to_owned(), format!(".argocd-source-{name}.yaml")] {
            self.scope.documents(&folder.join(file)).iter().flatten().for_each(|more| merge(&mut source, more));
        }
        source
    }

    fn release(&self, chart: ChartName, source: &Yaml) -> Release {
        let mut release = Release::of_object(self.body, chart, self.environment.clone());
        release.namespace = self.body.text_at("spec.destination.namespace").map(Str::from);
        release.helm_name = source.text_at("helm.releaseName").map_or(release.helm_name, Str::from);
        if source.get("plugin").is_some() {
            release.values.add_gap("a plugin renders it".into());
        }
        for name in source.items_at("helm.valueFiles") {
            self.add_file(name, source, &mut release);
        }
        match (source.at("helm.valuesObject"), source.at("helm.values")) {
            (Some(map), _) => release.values.add(map),
            (None, Some(text)) if text.members().is_empty() => release.values.add_all(Some(text.documents()), ""),
            (None, map) => release.values.add(map.unwrap_or(&Yaml::default())),
        }
        for (key, is_in_file) in [("helm.parameters", false), ("helm.fileParameters", true)] {
            for parameter in source.items_at(key) {
                let Some(name) = parameter.get("name") else { continue };
                let value = if is_in_file {
                    Yaml::unknown("its file is not in the repository")
                } else {
                    parameter.get("value").cloned().unwrap_or_else(|| Yaml::string(""))
                };
                release.values.set(name.text(), name.place.as_ref(), &value, parameter.is_true_at("forceString"));
            }
        }
        release
    }

    /// The path of a values file may hold the variables that Argo CD sets for a build.
    fn with_build_variables(&self, path: &str, source: &Yaml) -> String {
        let variables = [
            ("NAMESPACE", self.body.text_at("spec.destination.namespace")),
            ("NAME", self.body.text_at("metadata.name")),
            ("PROJECT_NAME", self.body.text_at("spec.project")),
            ("SOURCE_PATH", source.text_at("path")),
            ("SOURCE_TARGET_REVISION", source.text_at("targetRevision")),
        ];
        variables.into_iter().filter_map(|(name, value)| Some((name, value?))).fold(
            path.to_owned(),
            |path, (name, value)| {
                path.replace(&format!("${{ARGOCD_APP_{name}}}"), value).replace(&format!("$ARGOCD_APP_{name}"), value)
            },
        )
    }

    fn add_file(&self, name: &Yaml, source: &Yaml, release: &mut Release) {
        let name = Yaml::string(&self.with_build_variables(name.text(), source));
        let (folder, text) = (release.chart.folder.as_deref(), name.text());
        // What it starts at is the top of a repository, or else the chart.
        let from_own_top =
            text.strip_prefix('/').filter(|_| folder.is_some()).map(|path| (source.text_at("repoURL"), path));
        let from_top = values_source(self.body.items_at("spec.sources"), text).or(from_own_top);
        let file = match (from_top, folder) {
            _ if name.is_unknown() && !text.starts_with('$')
                || text.contains("${")
                || text.contains("$(")
                || text.contains("$ARGOCD") =>
            {
                None
            }
            (Some((url, path)), _) => self.locate(url, path).or_else(|| {
                let first = path.split('/').next()?;
                Some(self.locate(url, first)?.parent()?.join(path))
            }),
            (None, Some(folder)) => Some(absolute(&folder.join(text))),
            (None, None) if text == "values.yaml" => return,
            (None, None) => None,
        };
        let files = file.as_deref().map(|file| self.scope.files.matching(file)).unwrap_or_default();
        let documents: Option<Vec<_>> = files.iter().map(|file| self.scope.documents(file)).collect();
        match documents.filter(|_| !files.is_empty()) {
            None if file.is_some() && source.is_true_at("helm.ignoreMissingValueFiles") => {}
            documents => release.values.add_all(documents.map(|all| all.concat()), text),
        }
        release.values.files.extend(files.iter().filter_map(|file| self.scope.read(file)));
        // A later file is the more particular.
        release.environment.paths.splice(1..1, files);
    }

    fn build(&self, source: &Yaml, folder: &Path) -> Build {
        let kustomization = kustomization_in(folder, self.scope).unwrap_or_else(|| {
            let depth = if source.is_true_at("directory.recurse") { usize::MAX } else { 1 };
            let [include, exclude] = ["directory.include", "directory.exclude"]
                .map(|key| Some(Glob::new(source.text_at(key)?).ok()?.compile_matcher()));
            let mut all = everything_in(folder, depth, self.scope);
            all.resources.retain(|file| {
                let path = file.strip_prefix(folder).map(slashed).unwrap_or_default();
                include.as_ref().is_none_or(|glob| glob.is_match(&path))
                    && !exclude.as_ref().is_some_and(|glob| glob.is_match(&path))
            });
            Arc::new(all)
        });
        let home = &self.environment.home;
        let mut environment = Environment::of_overlay(folder, kustomization.source.clone(), home);
        environment.paths.splice(1.., self.environment.paths.iter().cloned());
        environment.cluster.clone_from(&self.environment.cluster);
        let declared_at = self.body.place.as_ref().and_then(Location::written).unwrap_or_else(|| home.start());
        let mut build = Build::new(Tool::ArgoCd, declared_at, environment);
        build_folder(&kustomization, source.get("kustomize").unwrap_or(&Yaml::default()), self.scope)
            .fill(&mut build, self.scope);
        build
    }
}

/// Argo CD writes the address of a registry without one.
fn with_scheme(address: &str) -> String {
    if address.contains("://") { address.into() } else { format!("oci://{address}") }
}
