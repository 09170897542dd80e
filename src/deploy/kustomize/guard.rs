//! What Kustomize must not be let do: fetch something, or read outside the repository. Whatever else may be wrong with
//! a kustomization is for Kustomize to say.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Kustomization;
use super::file::loads;
use crate::deploy::Renderer;
use crate::source::{Failure, Files, absolute, shown};
use crate::syntax::yaml;

/// All the files that Kustomize loads for the overlay in `top`, if it may be run there.
pub(super) fn inputs(top: &Path, renderer: Renderer) -> Result<Vec<PathBuf>, Failure> {
    let (mut inputs, mut waiting, mut seen) = (Vec::new(), vec![top.to_owned()], HashSet::new());
    while let Some(path) = waiting.pop() {
        if renderer.files.is_file(&path) {
            inputs.push(path);
        } else if seen.insert(renderer.files.real(&path))
            && let Some(kustomization) = Kustomization::load(&path, renderer.files)
        {
            waiting.extend(check(&kustomization, &path, top, renderer)?);
            inputs.push(kustomization.file);
        }
    }
    Ok(inputs)
}

/// The paths that one kustomization loads.
fn check(own: &Kustomization, folder: &Path, top: &Path, renderer: Renderer) -> Result<Vec<PathBuf>, Failure> {
    let refuse = |why: String| Err(Failure::at(shown(&own.file), why));
    let piped = |flags| format!("run `kustomize build {flags}{} | taintlint check -`", shown(folder).display());
    if own.is_broken {
        return refuse("not rendered, since it cannot be read".into());
    } else if own.has_charts {
        return refuse(format!("helmCharts may fetch charts; {}", piped("--enable-helm ")));
    }
    let mut names = own.loads.clone();
    for plugin in own.plugins.iter().filter_map(|path| renderer.files.open(path).ok()) {
        let trees = yaml::trees(plugin.text());
        names.extend(trees.filter_map(|tree| tree.root().map(loads)).flatten());
    }
    for name in &names {
        if is_remote(name, folder, renderer.files) {
            return refuse(format!(
                "{name} is remote, and taintlint fetches nothing; {}, or `kustomize localize`",
                piped("")
            ));
        } else if renderer.loads_from_repository() && is_outside(&absolute(&folder.join(name)), top, renderer.files) {
            return refuse(format!("{name} is outside the repository"));
        }
    }
    Ok(names.iter().map(|name| absolute(&folder.join(name))).collect())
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
