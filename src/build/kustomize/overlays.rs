//! The overlays that are no part of another, and that Flux does not apply.

use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::file::{Kustomization, is_yaml};
use super::manifest::DataIndex;
use super::rendered::build_folder;
use super::resources::kustomization_in;
use crate::build::flux::Variables;
use crate::build::install::Installer;
use crate::build::{Build, BuildScope, Environment, SourceMap, Tool};
use crate::syntax::yaml::Yaml;

/// With fewer kustomizations than this, sharing them between threads costs more than it saves.
const FOLDERS_PER_TASK: usize = 8;

fn kustomizations(scope: &BuildScope) -> Vec<Arc<Kustomization>> {
    scope
        .all
        .kustomizations
        .par_iter()
        .with_min_len(FOLDERS_PER_TASK)
        .filter_map(|folder| kustomization_in(folder, scope))
        .collect()
}

/// Whether a kustomization may copy a value from a ConfigMap.
pub(crate) fn has_replacements(scope: &BuildScope) -> bool {
    let may_copy = |kustomization: &Arc<Kustomization>| {
        ["replacements", "transformers"].iter().any(|key| kustomization.body.get(key).is_some())
    };
    kustomizations(scope).iter().any(may_copy)
}

pub(crate) fn builds(scope: &BuildScope, earlier: &[Arc<Build>]) -> Vec<Arc<Build>> {
    let mut scope = scope.clone();
    // Rendering an overlay takes its bases, even where each file keeps to itself.
    scope.reads_others |= scope.all.render.is_some();
    let all = kustomizations(&scope);
    let others: Vec<_> =
        all.iter().flat_map(|one| one.paths(&["components", "generators", "transformers", "validators"])).collect();
    let parts =
        all.iter().flat_map(|one| &one.resources).chain(&others).chain(earlier.iter().flat_map(|build| &build.listed));
    let parts: HashSet<_> = parts.filter(|path| !is_yaml(path)).map(|path| path.as_os_str()).collect();
    let tops: Vec<_> = all.iter().filter(|one| !parts.contains(one.folder.as_os_str())).collect();
    let of_top = |top: &&Arc<Kustomization>| {
        scope.cached(
            &scope.all.caches.builds,
            (&top.folder, "overlay"),
            (Vec::from_iter(top.source.clone()), ()),
            |scope| of_overlay(top, scope).into(),
        )
    };
    tops.par_iter().flat_map_iter(|top| of_top(top).to_vec()).collect()
}

fn of_overlay(kustomization: &Kustomization, scope: &BuildScope) -> Vec<Arc<Build>> {
    let Some(source) = &kustomization.source else { return Vec::new() };
    let environment = Environment::of_overlay(&kustomization.folder, Some(source.clone()), source);
    let (all, mut build) = (
        build_folder(kustomization, &Yaml::default(), scope),
        Build::new(Tool::Kustomize, source.start(), environment),
    );
    all.fill(&mut build, scope);
    let (data, map, variables) =
        (DataIndex::of(&all.manifests), SourceMap::default(), (&[Variables::default()][..], 0));
    let mut builds = Installer {
        scope,
        manifests: &all.manifests,
        environment: &build.environment,
        map: &map,
        data: &data,
        variables,
    }
    .builds();
    builds.insert(0, Arc::new(build));
    builds
}
