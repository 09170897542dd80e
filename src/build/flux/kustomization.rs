//! Follows the Kustomizations of one entry folder, parents first, since they may change their children.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::budget::Budget;
use super::entries::entries;
use super::sources::FluxSources;
use super::variables::Variables;
use crate::build::definition::{Build, Tool};
use crate::build::environment::Environment;
use crate::build::install::Installer;
use crate::build::kustomize::{
    Accumulated, DataIndex, Manifest, ManifestRole, accumulate, build_folder, everything_in, kustomization_in,
};
use crate::build::scope::BuildScope;
use crate::build::source_map::SourceMap;
use crate::config::kinds::Deploys;
use crate::source::Location;
use crate::syntax::yaml::Yaml;

/// How many Kustomizations one entry folder may lead to. One that renames its children can make new ones for ever.
const MAX_BUILDS: usize = 5000;

pub(crate) fn builds(scope: &BuildScope, _: &[Arc<Build>]) -> Vec<Arc<Build>> {
    if !scope.index.has_flux {
        return Vec::new();
    }
    let of_entry = |entry: &PathBuf| {
        scope.cached(&scope.all.caches.builds, (entry, "flux"), (Vec::new(), ()), |scope| of_entry(entry, scope).into())
    };
    entries(scope).par_iter().flat_map_iter(|entry| of_entry(entry).to_vec()).collect()
}

/// A Kustomization, and what it builds before its variables are filled in.
struct Applied {
    declaration: Manifest,
    environment: Environment,
    all: Accumulated,
}

fn of_entry(entry: &Path, scope: &BuildScope) -> Vec<Arc<Build>> {
    let budget = Arc::<Budget>::default();
    let (mut applied, data) = follow(entry, &budget, scope);
    // A ConfigMap may come from a Kustomization that was followed later.
    let variables: Vec<_> = applied.iter().map(|one| Variables::of(&one.declaration.body, &data, &budget)).collect();
    let (mut data, mut builds) = (DataIndex::default(), Vec::new());
    for (at, Applied { declaration, environment, all }) in applied.iter_mut().enumerate() {
        let mut build = Build::new(Tool::Flux, declaration.written.clone(), environment.clone());
        for manifest in all.manifests.iter_mut().filter(|manifest| variables[at].may_fill() && manifest.mentions("${"))
        {
            manifest.load();
            build.fills_in.extend(variables[at].fill_object(&mut manifest.body).iter().map(Location::origin));
        }
        data.add(&all.manifests, at);
        all.fill(&mut build, scope);
        builds.push(Arc::new(build));
    }
    for (at, Applied { environment, all, .. }) in applied.iter().enumerate() {
        let (map, variables) = (&SourceMap::default(), (&variables[..], at));
        builds
            .extend(Installer { scope, manifests: &all.manifests, environment, map, data: &data, variables }.builds());
    }
    budget.report(entry, scope);
    builds
}

fn follow(entry: &Path, budget: &Arc<Budget>, scope: &BuildScope) -> (Vec<Applied>, DataIndex) {
    let is_kustomization = |manifest: &&Manifest| manifest.role == ManifestRole::Deploys(Deploys::FluxKustomization);
    let folder_of = |manifest: &Manifest| FluxSources(scope).folder_of(&manifest.body, manifest.written.source.path());
    let kustomization_of = |folder: &Path| {
        kustomization_in(folder, scope).unwrap_or_else(|| Arc::new(everything_in(folder, usize::MAX, scope)))
    };
    let first = accumulate(&kustomization_of(entry), scope).manifests;
    let mut waiting: VecDeque<_> = first.iter().filter(is_kustomization).cloned().collect();
    // After `flux bootstrap`, one applies the entry folder itself, and all others come through that.
    if waiting.iter().any(|manifest| folder_of(manifest).as_deref() == Some(entry)) {
        waiting.retain(|manifest| folder_of(manifest).as_deref() == Some(entry));
    }
    let (mut data, mut seen, mut applied) = (DataIndex::of(&first), HashSet::default(), Vec::new());
    while let Some(declaration) = waiting.pop_front() {
        if applied.len() == MAX_BUILDS {
            scope.note_limit(entry, &format!("{MAX_BUILDS} Flux Kustomizations"));
            break;
        }
        let Some(folder) = folder_of(&declaration) else { continue };
        if !seen.insert((declaration.name_and_namespace(), folder.clone())) {
            continue;
        }
        let kustomization = kustomization_of(&folder);
        let all = build_folder(&kustomization, declaration.body.get("spec").unwrap_or(&Yaml::default()), scope);
        data.add(&all.manifests, 0);
        let mut children = all.manifests.iter().filter(is_kustomization).cloned().peekable();
        if children.peek().is_some() {
            let variables = Variables::of(&declaration.body, &data, budget);
            for mut child in children {
                variables.fill_object(&mut child.body);
                waiting.push_back(child);
            }
        }
        let environment = Environment::of_overlay(&folder, kustomization.source.clone(), &declaration.written.source);
        applied.push(Applied {
            declaration,
            environment: Environment { entry: Some(entry.to_owned()), ..environment },
            all,
        });
    }
    (applied, data)
}
