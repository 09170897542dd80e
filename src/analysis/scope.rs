//! Reads what lies around the paths of a run: the rest of their git work tree, or of the folder with `root: true`.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::haul::{Haul, Hauler, Job};
use super::input::Input;
use super::{Request, Setup, Workspace};
use crate::deploy::{FluxEntry, flux};
use crate::extract::{Manifest, Object};
use crate::kube::Str;
use crate::model::{Atlas, Repository, Resident, Roots, is_in_scope};
use crate::source::{self, Failure, Found, Sources};
use crate::syntax::spelling;

pub(super) struct Surroundings {
    pub roots: Roots,
    /// The files that are not among the paths. What fails or is skipped there is not this run's business.
    pub haul: Haul,
}

/// `None` if no file of the run has anything that another file could bear on.
pub(super) fn read(request: &Request, workspace: &mut Workspace, hauler: Hauler, own: &Haul) -> Option<Surroundings> {
    let mut roots = roots_of(&own.inputs, request.lists_releases, workspace);
    if roots.is_empty() {
        return None;
    }
    let paths: Vec<_> = request.paths.iter().map(|path| source::absolute(path)).collect();
    let unread: Vec<_> = roots
        .iter()
        .flatten()
        .filter(|root| !paths.iter().any(|path| root.starts_with(path)))
        .map(|root| Path::new(".").join(source::shown(root)))
        .collect();

    let known: HashSet<_> = own.inputs.iter().map(|input| input.manifest.source.path()).collect();
    let stdin = request.walk.stdin_name.as_deref().map(source::absolute);
    let named: HashSet<_> = paths.iter().chain(&stdin).map(PathBuf::as_path).collect();
    let is_own = |file: &Path| known.contains(file) || file.ancestors().any(|above| named.contains(above));
    let mut haul = Haul::default();
    if !unread.is_empty() {
        haul = Hauler { verbose: false, ..hauler }.read_all(|take| {
            request.walk.run(&unread, |found| {
                if let Found::File(file) = found
                    && !is_own(&file.path)
                    && let Ok(setup) = workspace.of_file(&file.path)
                    && !setup.settings.excludes(&file.path, false)
                {
                    take(Job { file, setup });
                }
            });
        });
        roots.extend(roots_of(&haul.inputs, request.lists_releases, workspace));
    }
    // Outside git, the paths themselves are the scope.
    let roots = Roots(roots.into_iter().filter_map(|root| root.or_else(|| common_folder(&paths))).collect());
    Some(Surroundings { roots, haul })
}

/// The clusters that the pools of `inputs` make up.
pub(super) fn discover(roots: Roots, entries: Arc<[FluxEntry]>, inputs: &[&Input]) -> Arc<Atlas> {
    let mut manifests: Vec<_> = inputs.iter().map(|input| &*input.manifest).collect();
    manifests.retain(|manifest| manifest.declared().next().is_some() && is_in_scope(manifest));
    manifests.sort_by_key(|manifest| manifest.source.path());
    Arc::new(Atlas::discovered(roots, entries, &manifests))
}

/// They are followed only if there is a pool, since that takes reading every kustomization again.
pub(super) fn flux_entries(roots: &Roots, inputs: &[&Input], sources: &Sources) -> Arc<[FluxEntry]> {
    let manifests: Vec<_> = inputs.iter().map(|input| &*input.manifest).collect();
    if manifests.iter().flat_map(|manifest| manifest.declared()).all(|declared| declared.node().is_none()) {
        return Arc::default();
    }
    flux::entries(&manifests, |file| roots.split(file).0, sources).into()
}

/// For [`Outlook::Together`](super::Outlook::Together).
pub(super) fn together(inputs: &[Input], setup: &Setup, has_several_paths: bool) -> Repository {
    let given = &setup.givens.general;
    let takes_all = given.atlas.is_empty() && (has_several_paths || !setup.settings.discovers);
    let manifests = || inputs.iter().map(|input| &*input.manifest);
    let meant = manifests().filter(|manifest| takes_all || manifest.source.file().is_asked_for());
    let declared: Vec<_> = meant.flat_map(Manifest::declared).cloned().collect();
    let mut repository = Repository::default();
    repository.share_registry(given, manifests().flat_map(Manifest::declared));
    repository.impose(given, &declared);
    repository
}

/// Set if `--cluster-name` names no cluster that a workload could go to.
pub(super) fn unknown_cluster_name(inputs: &[Input], repository: &Repository) -> Option<Failure> {
    let mut asked = HashSet::new();
    let with_workloads = inputs.iter().filter(|input| Resident::all_in(&input.manifest).next().is_some());
    with_workloads.filter(|input| asked.insert(Arc::as_ptr(&input.setup))).find_map(|Input { setup, .. }| {
        let name = setup.settings.cluster_name.as_ref()?;
        let found =
            repository.atlas(&setup.givens).into_iter().flat_map(Atlas::clusters).flat_map(|cluster| &cluster.name);
        let names: Vec<_> =
            setup.settings.clusters.iter().map(|entry| &entry.name).chain(found).map(Str::as_str).collect();
        let is_known = names.contains(&name.as_str()) || !repository.called(name, &setup.givens).is_empty();
        if names.is_empty() && !is_known {
            return Some(Failure(format!("unknown cluster `{name}`: no cluster with a name is known here")));
        }
        (!is_known).then(|| {
            Failure(format!("{}; `taintlint inventory` lists the clusters", spelling::unknown("cluster", name, &names)))
        })
    })
}

/// The scopes of those files that have a workload, tolerations or a pool. `None` stands for those that are in none.
fn roots_of(inputs: &[Input], lists_releases: bool, workspace: &mut Workspace) -> BTreeSet<Option<PathBuf>> {
    let is_placed = |object: &Arc<Object>| {
        Resident::all_of(object).count() + object.declares.len() + object.pod_lists().count() > 0
            || lists_releases && !object.charts.is_empty()
    };
    // Even where the user has given the nodes, a file of them is to hear of the workloads that it strands.
    let has_neighbours = |input: &&Input| {
        let has_pools = input.manifest.declared().any(|declared| declared.node().is_some());
        is_in_scope(&input.manifest) && (has_pools || input.setup.givens.general.atlas.is_empty())
    };
    let folders: HashSet<_> = inputs
        .iter()
        .filter(has_neighbours)
        .filter(|input| input.manifest.objects.iter().any(is_placed))
        .filter_map(|input| input.manifest.source.path().parent())
        .collect();
    folders.into_iter().map(|folder| workspace.scope_of(folder).map(Path::to_owned)).collect()
}

fn common_folder(paths: &[PathBuf]) -> Option<PathBuf> {
    let mut folders = paths.first()?.ancestors().filter(|above| above.is_dir());
    folders.find(|above| paths.iter().all(|path| path.starts_with(above))).map(Path::to_owned)
}
