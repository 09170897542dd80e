//! The releases and Applications that stand in no kustomization. Each sees the ConfigMaps of its own folder.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::definition::{Build, Tool};
use super::environment::Environment;
use super::flux::Variables;
use super::install::Installer;
use super::kustomize::{DataIndex, Manifest, ManifestRole, manifests_in, manifests_of};
use super::scope::BuildScope;
use super::source_map::SourceMap;
use crate::config::kinds::Deploys;
use crate::extract::Facts;

pub(super) fn builds(scope: &BuildScope, earlier: &[Arc<Build>]) -> Vec<Arc<Build>> {
    let has_declarations = |facts: &Facts| facts.objects.iter().any(|object| object.deploys.is_some());
    let mut files: Vec<_> = scope.all.facts.iter().copied().filter(|facts| has_declarations(facts)).collect();
    let overlays =
        earlier.iter().filter(|build| !files.is_empty() && matches!(build.tool, Tool::Flux | Tool::Kustomize));
    let listed: HashSet<_> = overlays.flat_map(|build| &build.listed).map(|path| path.as_os_str()).collect();
    let modules = || earlier.iter().filter(|build| build.tool == Tool::Terraform);
    let filled_in: HashSet<_> = modules().flat_map(|build| &build.fills_in).map(|place| &place.source).collect();
    files.retain(|facts| !listed.contains(facts.source.path().as_os_str()) && !filled_in.contains(&facts.source));

    let kustomizations: HashSet<_> = scope.all.kustomizations.iter().map(|folder| folder.as_os_str()).collect();
    let of_file = |facts: &&Arc<Facts>| {
        let mut above = facts.source.path().ancestors().map(Path::as_os_str);
        let is_left_out = above.any(|folder| listed.contains(folder) && kustomizations.contains(folder));
        let (key, input) = ((facts.source.path(), "loose"), (vec![facts.source.clone()], is_left_out));
        let build = |scope: &BuildScope| {
            declared_in(facts, &Environment::of_facts(facts), &SourceMap::default(), is_left_out, scope).into()
        };
        scope.cached(&scope.all.caches.builds, key, input, build).to_vec()
    };
    let of_module = |module: &&Arc<Build>| {
        let outputs = module.applied().filter(|output| has_declarations(&output.facts));
        let of_output = |facts: &Arc<Facts>| {
            let key = (facts.source.path(), ("releases", &module.environment.paths));
            let environment =
                Environment { pools: facts.has_pools().then(|| facts.clone()), ..module.environment.clone() };
            let build = |scope: &BuildScope| declared_in(facts, &environment, &module.map, false, scope).into();
            scope.cached(&scope.all.caches.builds, key, (vec![facts.source.clone()], ()), build).to_vec()
        };
        outputs.flat_map(|output| of_output(&output.facts)).collect::<Vec<_>>()
    };
    let written = files.par_iter().with_min_len(8).flat_map_iter(of_file);
    written.chain(Vec::from_iter(modules()).par_iter().flat_map_iter(of_module)).collect()
}

/// The builds that one text declares. With `is_left_out`, it lies below a kustomization that does not list it.
pub(super) fn declared_in(
    facts: &Facts,
    environment: &Environment,
    map: &SourceMap,
    is_left_out: bool,
    scope: &BuildScope,
) -> Vec<Arc<Build>> {
    let mut manifests: Vec<_> = facts.objects.iter().filter_map(|object| Manifest::declared(object)).collect();
    // As a release is that is commented out. What a repository starts from often lies beside a kustomization too.
    for release in
        manifests.iter_mut().filter(|one| is_left_out && one.role == ManifestRole::Deploys(Deploys::FluxRelease))
    {
        release.doubt = Some("the kustomization above it leaves it out".into());
    }
    let wants_data = manifests.iter().any(|manifest| manifest.body.at("spec.valuesFrom").is_some());
    let data = match facts.source.path().parent().filter(|_| scope.reads_others && facts.source.file().is_written()) {
        _ if !wants_data => Arc::default(),
        Some(folder) => data_in(folder, scope),
        None => Arc::new(DataIndex::of(&manifests_in(facts, true))),
    };
    let variables = (&[Variables::default()][..], 0);
    Installer { scope, manifests: &manifests, environment, map, data: &data, variables }.builds()
}

fn data_in(folder: &Path, scope: &BuildScope) -> Arc<DataIndex> {
    scope.cached(&scope.all.caches.data, (folder, ()), (Vec::new(), ()), |scope| {
        let mut data = DataIndex::default();
        for (file, _) in scope.files.children(folder) {
            if scope.walked(&file).is_some_and(|walked| walked.has_data) {
                data.add(&manifests_of(&file, scope).unwrap_or_default(), 0);
            }
        }
        Arc::new(data)
    })
}
