//! The files of one scope, in which releases and their layers are looked for.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::config::kinds::Deploys;
use crate::extract::{Manifest, Object};
use crate::source::{Files, Shelf, Source, absolute, below, lock};
use crate::syntax::yaml::{self, Yaml};

pub(crate) struct Ground<'a> {
    /// In the order of their paths.
    pub(super) manifests: Vec<&'a Manifest>,
    /// The folders that have a kustomization.
    pub(super) kustomizations: HashSet<&'a Path>,
    pub(super) shelf: Shelf<'a>,
    /// Nothing outside these is read.
    bounds: &'a [PathBuf],
    by_source: HashMap<&'a Source, &'a Manifest>,
    limits: Mutex<Vec<String>>,
}

impl<'a> Ground<'a> {
    pub(crate) fn new(
        mut manifests: Vec<&'a Manifest>,
        kustomizations: &'a [PathBuf],
        bounds: &'a [PathBuf],
        shelf: Shelf<'a>,
    ) -> Self {
        manifests.sort_by_key(|manifest| manifest.source.path());
        let written = manifests.iter().map(|manifest| &manifest.source).filter(|source| source.file().is_written());
        written.for_each(|source| shelf.files.keep(source));
        let is_within = |folder: &&Path| bounds.iter().any(|bound| below(folder, bound).is_some());
        Self {
            shelf,
            kustomizations: kustomizations.iter().map(PathBuf::as_path).filter(is_within).collect(),
            by_source: manifests.iter().map(|manifest| (&manifest.source, *manifest)).collect(),
            bounds,
            manifests,
            limits: Mutex::default(),
        }
    }

    /// Has the user told that `what` was cut off.
    pub(super) fn note_limit(&self, what: impl std::fmt::Display, limit: &str) {
        lock(&self.limits).push(format!("{what}: what is past the limit of {limit} was not checked"));
    }

    pub(crate) fn limits(&self) -> Vec<String> {
        lock(&self.limits).clone()
    }

    pub(super) fn files(&self) -> &'a Files {
        self.shelf.files
    }

    /// The names in a folder.
    pub(super) fn names_in(&self, folder: &Path) -> Vec<String> {
        let name = |(path, _): (PathBuf, _)| Some(path.file_name()?.to_string_lossy().into_owned());
        self.files().children(folder).into_iter().filter_map(name).collect()
    }

    pub(super) fn is_chart(&self, folder: &Path) -> bool {
        self.shelf.holds(&folder.join("Chart.yaml"))
    }

    pub(super) fn manifest_of(&self, source: &Source) -> Option<&'a Manifest> {
        self.by_source.get(source).copied()
    }

    /// The objects that have something installed or applied.
    pub(super) fn declarations(&self) -> impl Iterator<Item = (&'a Object, Deploys, &'a Yaml)> + use<'a, '_> {
        let objects = self.manifests.iter().flat_map(|manifest| &manifest.objects);
        objects.filter_map(|object| object.deploys.as_deref().map(|(how, body)| (&**object, *how, body)))
    }

    /// The top of the repository that `file` is in.
    pub(super) fn top_of<'f>(&self, file: &'f Path) -> Option<&'f Path> {
        file.ancestors().skip(1).find(|folder| self.bounds.iter().any(|bound| bound.as_os_str() == folder.as_os_str()))
    }

    /// Where a path from the top of a repository leads, if that exists. `file` names it. Where a scope holds several
    /// repositories, their top is a folder further down.
    pub(super) fn locate(&self, path: &str, file: &Path) -> Option<PathBuf> {
        let (path, top) = (path_clean::clean(path.trim_start_matches('/')), self.top_of(file)?);
        let mut tops: Vec<_> = file.ancestors().skip(1).take_while(|folder| below(folder, top).is_some()).collect();
        tops.reverse();
        // A single name fits too many folders.
        tops.truncate(if path.components().count() > 1 { tops.len() } else { 1 });
        tops.into_iter()
            .map(|top| absolute(&top.join(&path)))
            .find(|found| self.kustomizations.contains(found.as_path()) || self.shelf.holds(found))
    }

    /// `None` if it is no file of the scope.
    pub(super) fn documents(&self, file: &Path) -> Option<Vec<Yaml>> {
        let source = self.shelf.read(&absolute(file))?;
        if source.is_binary() {
            return Some(vec![Yaml::unknown()]);
        }
        Some(yaml::split(source.text()).iter().filter_map(|document| Yaml::of_document(document, &source)).collect())
    }
}
