//! The entry folders of Flux, one for each cluster.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::sources::FluxSources;
use crate::build::kustomize::{Kustomization, is_yaml, kustomization_in};
use crate::build::scope::BuildScope;
use crate::config::kinds::Deploys;
use crate::extract::{Facts, Object};
use crate::source;

/// An entry folder is one that a Kustomization within it applies, as after `flux bootstrap`, or one whose
/// Kustomizations nothing applies.
pub(crate) fn entries(scope: &BuildScope) -> Arc<[PathBuf]> {
    let is_kustomization =
        |object: &Arc<Object>| matches!(object.deploys.as_deref(), Some((Deploys::FluxKustomization, _)));
    let files: Vec<_> =
        scope.all.facts.iter().copied().filter(|facts| facts.objects.iter().any(is_kustomization)).collect();
    let texts = files.iter().map(|facts| facts.source.clone()).collect();
    scope.cached(&scope.all.caches.folders, (Path::new(""), ()), (texts, ()), |scope| find(&files, scope).into())
}

/// `files` are those that have a Kustomization.
fn find(files: &[&Arc<Facts>], scope: &BuildScope) -> Vec<PathBuf> {
    let targets_of = |facts: &Facts| {
        let declared = facts.objects.iter().filter_map(|object| object.deploys.as_deref());
        let kustomizations = declared.filter(|(how, _)| *how == Deploys::FluxKustomization);
        kustomizations.filter_map(|(_, body)| FluxSources(scope).folder_of(body, facts.source.path())).collect()
    };
    let targets = files.iter().map(|facts| (facts.source.path(), targets_of(facts))).collect();
    let mut tree = Tree { targets, scope, contents: HashMap::default() };
    let links: Vec<(&Path, PathBuf)> =
        tree.targets.iter().flat_map(|(file, folders)| folders.iter().map(|folder| (*file, folder.clone()))).collect();

    let applied: HashSet<_> = links.iter().flat_map(|(_, folder)| tree.contents_of(folder).to_vec()).collect();
    let mut folders = BTreeSet::new();
    for (file, folder) in &links {
        if file.starts_with(folder) && tree.contents_of(folder).contains(file) {
            folders.insert(folder.as_path());
        } else if !applied.contains(file) {
            folders.extend(file.parent());
        }
    }
    let is_outermost = |folder: &&&Path| !folder.ancestors().skip(1).any(|above| folders.contains(above));
    folders.iter().filter(is_outermost).map(|folder| folder.to_path_buf()).collect()
}

struct Tree<'a, 'b> {
    /// For each file that has any, the folders that its Kustomizations apply.
    targets: BTreeMap<&'a Path, Vec<PathBuf>>,
    scope: &'b BuildScope<'b>,
    contents: HashMap<OsString, Vec<&'a Path>>,
}

impl<'a> Tree<'a, '_> {
    /// Those of the files with Kustomizations that one for `folder` applies.
    fn contents_of(&mut self, folder: &Path) -> &[&'a Path] {
        let key = folder.as_os_str();
        if !self.contents.contains_key(key) {
            // A kustomization that includes itself adds nothing the second time.
            self.contents.insert(key.to_owned(), Vec::new());
            let contents = self.list(folder);
            self.contents.insert(key.to_owned(), contents);
        }
        &self.contents[key]
    }

    /// What the kustomization at `path` loads. Without one, Flux takes all that is below it.
    fn list(&mut self, path: &Path) -> Vec<&'a Path> {
        let from_here = self.targets.range::<Path, _>((Bound::Included(path), Bound::Unbounded)).map(|(file, _)| *file);
        let below: Vec<_> = from_here.take_while(|file| source::below(file, path).is_some()).collect();
        if below == [path] || below.is_empty() && is_yaml(path) {
            return below;
        }
        let parts: BTreeSet<_> = match kustomization_in(path, self.scope) {
            Some(kustomization) => loads(&kustomization).collect(),
            None => {
                below.iter().filter_map(|file| Some(path.join(file.strip_prefix(path).ok()?.iter().next()?))).collect()
            }
        };
        let files: BTreeSet<_> = parts.iter().flat_map(|part| self.contents_of(part).to_vec()).collect();
        files.into_iter().collect()
    }
}

/// What a kustomization is made of, with its patches, which may be written as Kustomizations too.
fn loads(kustomization: &Kustomization) -> impl Iterator<Item = PathBuf> {
    let patches = ["patches", "patchesJson6902"].into_iter().flat_map(|key| kustomization.body.items_at(key));
    let patches = patches.filter_map(|patch| Some(kustomization.path(patch.text_at("path")?)));
    kustomization.paths(&["resources", "bases", "components", "patchesStrategicMerge"]).into_iter().chain(patches)
}
