//! An Argo CD Application: the release or the folder of each of its sources.

use std::path::{Path, PathBuf};

use globset::Glob;

use super::assembly::Assembler;
use super::build::Build;
use super::ground::Ground;
use super::layers::merge;
use super::release::{ChartName, Release, Route};
use crate::kube::Str;
use crate::source::{Files, absolute, slashed};
use crate::syntax::yaml::Yaml;

/// What Argo CD calls the cluster that it runs in, which says nothing of which one that is.
const OWN_CLUSTER: [&str; 2] = ["in-cluster", "kubernetes.default"];

pub(super) struct Application<'a> {
    pub body: &'a Yaml,
    pub route: Route,
    pub ground: &'a Ground<'a>,
}

/// Set if its destination is a particular cluster.
pub(super) fn cluster_of(spec: &Yaml) -> Option<Str> {
    let named =
        spec.at("destination.name").or_else(|| spec.at("destination.server")).filter(|name| !name.is_unknown())?;
    (!OWN_CLUSTER.iter().any(|own| named.text().contains(own))).then(|| named.text().into())
}

pub(super) fn sources_of(spec: &Yaml) -> &[Yaml] {
    match spec.items_at("sources") {
        [] => spec.get("source").map_or(&[], std::slice::from_ref),
        sources => sources,
    }
}

impl Application<'_> {
    /// With `builds_folders`, also what it applies that is no chart.
    pub(super) fn read(mut self, builds_folders: bool, assembler: &mut Assembler) -> (Vec<Release>, Vec<Build>) {
        let (mut releases, mut builds) = (Vec::new(), Vec::new());
        let Some(spec) = self.body.get("spec") else { return (releases, builds) };
        self.route.cluster = cluster_of(spec).or(self.route.cluster);
        for source in sources_of(spec) {
            let (address, version) = (source.text_at("repoURL"), source.text_at("targetRevision"));
            let path = source.text_at("path").filter(|_| source.get("chart").is_none());
            let folder = path.and_then(|path| self.locate(path)).filter(|folder| self.ground.files().is_folder(folder));
            let is_helm = |folder: &Path, assembler: &Assembler| {
                self.ground.is_chart(folder)
                    && (source.get("helm").is_some() || assembler.kustomization(folder).is_none())
            };
            let (chart, source) = match (source.text_at("chart"), folder) {
                (Some(chart), _) => {
                    (ChartName::remote(chart, address.map(with_scheme).as_deref(), version), source.clone())
                }
                _ if address.is_some_and(|address| address.starts_with("oci://")) => {
                    (ChartName::remote(address.unwrap_or_default(), None, version), source.clone())
                }
                (None, Some(folder)) if is_helm(&folder, assembler) => {
                    (ChartName::local(&folder), self.overridden(source, &folder))
                }
                _ if source.get("helm").is_some() => {
                    // Its revision is one of git, and no version of the chart.
                    let address = address.map(|address| format!("{}.git", address.trim_end_matches(".git")));
                    (ChartName::remote(path.unwrap_or_default(), address.as_deref(), None), source.clone())
                }
                (None, Some(folder)) if builds_folders && source.get("plugin").is_none() => {
                    builds.push(self.build(&self.overridden(source, &folder), &folder, assembler));
                    continue;
                }
                _ => continue,
            };
            releases.push(self.release(chart, &source));
        }
        (releases, builds)
    }

    fn locate(&self, path: &str) -> Option<PathBuf> {
        self.ground.locate(path, self.route.home.path())
    }

    /// A source with the files in its folder that override it.
    fn overridden(&self, source: &Yaml, folder: &Path) -> Yaml {
        let (mut source, name) = (source.clone(), self.body.text_at("metadata.name").unwrap_or_default());
        for file in [".argocd-source.yaml".to_owned(), format!(".argocd-source-{name}.yaml")] {
            self.ground.documents(&folder.join(file)).iter().flatten().for_each(|more| merge(&mut source, more));
        }
        source
    }

    fn release(&self, chart: ChartName, source: &Yaml) -> Release {
        let mut release = Release::of_object(self.body, chart, self.route.clone());
        release.namespace = self.body.text_at("spec.destination.namespace").map(Str::from);
        release.helm_name = source.text_at("helm.releaseName").map_or(release.helm_name, Str::from);
        if source.get("plugin").is_some() {
            release.values.add_gap("a plugin renders it".into());
        }
        for name in source.items_at("helm.valueFiles") {
            self.add_file(name, source.is_true_at("helm.ignoreMissingValueFiles"), &mut release);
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
                    Yaml::unknown()
                } else {
                    parameter.get("value").cloned().unwrap_or_else(|| Yaml::string(""))
                };
                release.values.set(name.text(), name.place.as_ref(), &value, parameter.is_true_at("forceString"));
            }
        }
        release
    }

    fn add_file(&self, name: &Yaml, may_be_missing: bool, release: &mut Release) {
        let (folder, text) = (release.chart.folder.as_deref(), name.text());
        // What it starts at is the top of a repository, or else the chart.
        let from_top = text.strip_prefix('$').and_then(|rest| rest.split_once('/')).map(|(_, path)| path);
        let from_top = from_top.or(text.strip_prefix('/').filter(|_| folder.is_some()));
        let file = match (from_top, folder) {
            _ if name.is_unknown() && !text.starts_with('$') || text.contains("${") => None,
            (Some(path), _) => self.locate(path).or_else(|| {
                let first = path.split('/').next()?;
                Some(self.locate(first)?.parent()?.join(path))
            }),
            (None, Some(folder)) => Some(absolute(&folder.join(text))),
            (None, None) if text == "values.yaml" => return,
            (None, None) => None,
        };
        let files = file.as_deref().map(|file| matching(file, self.ground.files())).unwrap_or_default();
        let documents: Option<Vec<_>> = files.iter().map(|file| self.ground.documents(file)).collect();
        match documents.filter(|_| !files.is_empty()) {
            None if file.is_some() && may_be_missing => {}
            documents => release.values.add_all(documents.map(|all| all.concat()), text),
        }
        // A later file is the more particular.
        release.route.paths.splice(1..1, files);
    }

    fn build(&self, source: &Yaml, folder: &Path, assembler: &mut Assembler) -> Build {
        let mut build = Build::new(folder, source.get("kustomize").unwrap_or(&Yaml::default()), assembler);
        if assembler.kustomization(folder).is_none() {
            let fits =
                |key: &str, path: &str| Some(Glob::new(source.text_at(key)?).ok()?.compile_matcher().is_match(path));
            build.units.retain(|unit| {
                let path = unit.written.source.path().strip_prefix(folder).map(slashed).unwrap_or_default();
                (source.is_true_at("directory.recurse") || !path.contains('/'))
                    && fits("directory.include", &path) != Some(false)
                    && fits("directory.exclude", &path) != Some(true)
            });
        }
        build.paths.extend(self.route.paths.iter().cloned());
        build.cluster.clone_from(&self.route.cluster);
        build
    }
}

/// Argo CD writes the address of a registry without one.
fn with_scheme(address: &str) -> String {
    if address.contains("://") { address.into() } else { format!("oci://{address}") }
}

/// `file` itself, or the files in its folder that its name is a pattern for, in their order.
fn matching(file: &Path, files: &Files) -> Vec<PathBuf> {
    let pattern = file.file_name().and_then(|name| name.to_str()).filter(|name| name.contains(['*', '?']));
    let (Some(Ok(pattern)), Some(folder)) = (pattern.map(Glob::new), file.parent()) else {
        return vec![file.to_owned()];
    };
    let (pattern, paths) = (pattern.compile_matcher(), files.children(folder).into_iter().map(|(path, _)| path));
    paths.filter(|path| path.file_name().is_some_and(|name| pattern.is_match(name))).collect()
}
