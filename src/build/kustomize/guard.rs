//! What Kustomize must not be let do: fetch something, or read outside the repository. Whatever else may be wrong with
//! a kustomization is for Kustomize to say.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::file::{FILE_NAMES, Kustomization, is_path};
use crate::build::Renderer;
use crate::source::{Failure, Files, Source, absolute, shown};
use crate::syntax::yaml::{self, Yaml};

pub(super) const FETCHES_CHARTS: &str = "helmCharts may fetch charts";
pub(super) const FETCHES_NOTHING: &str = "is remote, and taintlint fetches nothing";

/// All the files that Kustomize loads for the overlay in `top`, if it may be run there.
pub(crate) fn inputs(top: &Path, renderer: Renderer) -> Result<Vec<PathBuf>, Failure> {
    let (mut inputs, mut waiting, mut seen) = (Vec::new(), vec![top.to_owned()], HashSet::default());
    while let Some(path) = waiting.pop() {
        if renderer.files.is_file(&path) {
            inputs.push(path);
        } else if seen.insert(renderer.files.real(&path))
            && let Some(file) = FILE_NAMES.iter().map(|name| path.join(name)).find(|file| renderer.files.is_file(file))
        {
            waiting.extend(check(&Kustomization::read(&path, renderer.files.open(&file)?), &file, top, renderer)?);
            inputs.push(file);
        }
    }
    Ok(inputs)
}

/// The paths that one kustomization loads.
fn check(kustomization: &Kustomization, file: &Path, top: &Path, renderer: Renderer) -> Result<Vec<PathBuf>, Failure> {
    let (folder, body) = (&kustomization.folder, &kustomization.body);
    let refuse = |why: String| Err(Failure::at(shown(file), why));
    let piped = |flags| format!("run `kustomize build {flags}{} | taintlint check -`", shown(folder).display());
    let is_broken = |source: &Source| yaml::split(source.text()).iter().any(|document| yaml::parse(document).is_err());
    if kustomization.source.as_ref().is_some_and(is_broken) {
        return refuse("not rendered, since it cannot be read".into());
    } else if body.get("helmCharts").or(body.get("helmChartInflationGenerator")).is_some() {
        return refuse(format!("{FETCHES_CHARTS}; {}", piped("--enable-helm ")));
    }
    let mut names = loads(body);
    for plugin in kustomization.paths(&["generators", "transformers", "validators"]) {
        let documents = renderer.files.open(&plugin).map(|source| Yaml::of_file(&source).documents());
        names.extend(documents.iter().flatten().flat_map(loads));
    }
    for name in &names {
        if is_remote(name, folder, renderer.files) {
            return refuse(format!("{name} {FETCHES_NOTHING}; {}, or `kustomize localize`", piped("")));
        } else if renderer.loads_from_repository() && is_outside(&absolute(&folder.join(name)), top, renderer.files) {
            return refuse(format!("{name} is outside the repository"));
        }
    }
    Ok(names.iter().map(|name| absolute(&folder.join(name))).collect())
}

/// What a kustomization, or the configuration of a built-in plugin, has Kustomize load. Inline YAML is searched too.
fn loads(root: &Yaml) -> Vec<String> {
    const LISTS: [&str; 12] = [
        "resources",
        "bases",
        "components",
        "generators",
        "transformers",
        "validators",
        "crds",
        "configurations",
        "patchesStrategicMerge",
        "paths",
        "files",
        "envs",
    ];
    const HOLDERS: [&str; 5] = ["patches", "patchesJson6902", "replacements", "configMapGenerator", "secretGenerator"];
    let mut found = Vec::new();
    for holder in HOLDERS.iter().flat_map(|key| root.items_at(key)).chain(root.get("openapi")).chain([root]) {
        let single = ["path", "env", "targetFilePath"].into_iter().filter_map(|key| holder.get(key));
        for item in LISTS.iter().flat_map(|key| holder.items_at(key)).chain(single) {
            if is_path(item) {
                // A generator's file may be given as `key=path`.
                let name =
                    item.text().split_once('=').filter(|(key, _)| !key.contains(['/', '?'])).map(|(_, path)| path);
                found.push(name.unwrap_or(item.text()).to_owned());
            } else if !item.text().is_empty() {
                found.extend(item.documents().iter().flat_map(loads));
            }
        }
    }
    found
}

/// Kustomize takes a URL for one even if there is such a path, and tries git for a path that is not there.
fn is_remote(name: &str, folder: &Path, files: &Files) -> bool {
    let looks_like_git = name.contains([':', '?']) || name.contains("//") || name.starts_with("github.com");
    name.contains("://") || looks_like_git && !files.exists(&absolute(&folder.join(name)))
}

/// Without git, the working folder is the repository.
fn is_outside(path: &Path, top: &Path, files: &Files) -> bool {
    let repository = files.real(&absolute(files.work_tree(top).unwrap_or(Path::new("."))));
    files.real(path).is_some_and(|real| !repository.is_some_and(|repository| real.starts_with(repository)))
}
