//! What says which cluster a build goes to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::extract::Facts;
use crate::kube::Str;
use crate::source::Source;

#[derive(Clone, Debug)]
pub(crate) struct Environment {
    /// The text that declares the objects. Pools in the same text are those of their cluster.
    pub home: Source,
    /// The facts of that text, if it has pools.
    pub pools: Option<Arc<Facts>>,
    /// The folder that is built: an overlay, or a root module of Terraform.
    pub folder: Option<PathBuf>,
    /// The kustomization of that folder, if it has one.
    pub kustomization: Option<Source>,
    /// The files that have a part in the build, the most telling first. `folder` stands for itself if it has no
    /// kustomization.
    pub paths: Vec<PathBuf>,
    /// The Flux entry folder that leads to it.
    pub entry: Option<PathBuf>,
    /// What Argo CD's destination or Helmfile's context calls the cluster.
    pub cluster: Option<Str>,
    /// The user has chosen another environment of its Terraform module.
    pub is_left_out: bool,
}

impl Environment {
    /// One of which only the declaring file is known.
    pub(crate) fn of(home: &Source) -> Self {
        let (pools, folder, kustomization, entry, cluster) = Default::default();
        Self {
            home: home.clone(),
            paths: vec![home.path().to_owned()],
            pools,
            folder,
            kustomization,
            entry,
            cluster,
            is_left_out: false,
        }
    }

    pub(crate) fn of_facts(facts: &Arc<Facts>) -> Self {
        Self { pools: facts.has_pools().then(|| facts.clone()), ..Self::of(&facts.source) }
    }

    /// That of the overlay in `folder`, which the file `declaring` applies or is the `kustomization` of.
    pub(super) fn of_overlay(folder: &Path, kustomization: Option<Source>, declaring: &Source) -> Self {
        let mut paths =
            vec![kustomization.as_ref().map_or(folder, Source::path).to_owned(), declaring.path().to_owned()];
        paths.dedup();
        Self { folder: Some(folder.to_owned()), kustomization, paths, ..Self::of(declaring) }
    }

    /// That of the objects which its overlay takes from `file`.
    pub(crate) fn of_file(&self, file: &Source) -> Self {
        let mut environment = Self { home: file.clone(), ..self.clone() };
        environment.paths.push(file.path().to_owned());
        environment
    }

    /// Whether one of its `paths` is a folder.
    pub(crate) fn is_folder(&self, path: &Path) -> bool {
        self.kustomization.is_none() && self.folder.as_deref() == Some(path)
    }
}
