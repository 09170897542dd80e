//! Reads what lies around the paths of a run: the rest of their git work tree, or of the folder with `root: true`.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::haul::{Haul, Hauler, Job};
use super::input::Input;
use super::{Outlook, Request, Setup, Workspace};
use crate::config::RenderMode;
use crate::deploy::releases::PatchedPools;
use crate::deploy::{FluxEntry, is_kustomization_name, terraform};
use crate::extract::{Manifest, Object, Unread};
use crate::kube::Str;
use crate::model::{Atlas, Repository, Resident, Roots, is_in_scope};
use crate::source::{self, Arrival, Failure, File, Files, Found, below};
use crate::syntax::spelling;

pub(super) struct Neighbourhood {
    /// Empty if no file of the run has anything that another file could bear on.
    pub roots: Roots,
    /// The folders that Terraform may read files from, where it is in no scope.
    pub bounds: Vec<PathBuf>,
    /// The files that are not among the paths. What fails or is skipped there is not this run's business.
    pub haul: Haul,
}

pub(super) fn read(request: &Request, workspace: &mut Workspace, hauler: Hauler, own: &Haul) -> Neighbourhood {
    let looks_around = !matches!(request.outlook, Outlook::Side(_));
    let mut roots = if looks_around { roots_of(&own.inputs, workspace) } else { BTreeSet::new() };
    roots.extend(request.scopes.iter().cloned().map(Some));
    let paths: Vec<_> = request.paths.iter().map(|path| source::absolute(path)).collect();
    // It shows only later whether a chart or an overlay has workloads, and whether something is a layer.
    let renders = workspace.flags.render_mode != RenderMode::Off;
    let open: Vec<_> = paths.iter().filter(|path| looks_around && (renders || may_be_layer(path))).collect();
    roots.extend(open.iter().filter_map(|path| workspace.discovered_scope_of(path)).map(Some));
    let scopes: Vec<_> = roots.iter().flatten().cloned().collect();
    // A file of Terraform means nothing without the rest of its module.
    let named = own
        .inputs
        .iter()
        .map(|input| &input.manifest)
        .filter(|own| is_placing_terraform(own) && own.source.file().is_asked_for());
    let modules: BTreeSet<_> = named.filter_map(|own| own.source.path().parent().map(Path::to_owned)).collect();
    let unread = scopes
        .iter()
        .chain(&modules)
        .filter(|folder| !paths.iter().any(|path| folder.starts_with(path)) && hauler.files.is_folder(folder));
    let unread: Vec<_> = unread.map(|folder| Path::new(".").join(source::shown(folder))).collect();
    let is_wanted = |file: &File| file.is_terraform() || scopes.iter().any(|scope| below(&file.path, scope).is_some());

    let known: HashSet<_> = own.inputs.iter().map(|input| input.manifest.source.path().as_os_str()).collect();
    let stdin = request.walk.stdin_name.as_deref().map(source::absolute);
    let named: HashSet<_> = paths.iter().chain(&stdin).map(|path| path.as_os_str()).collect();
    let folders: Vec<_> = paths.iter().filter(|path| hauler.files.is_folder(path)).collect();
    let is_own = |file: &Path| {
        known.contains(file.as_os_str())
            || named.contains(file.as_os_str())
            || folders.iter().any(|folder| below(file, folder).is_some())
    };
    let mut haul = Haul::default();
    if !unread.is_empty() {
        let wants_only_surroundings = looks_around
            && request.scopes.is_empty()
            && open.is_empty()
            && own.inputs.iter().all(|input| keeps_to_itself(&input.manifest));
        haul = Hauler { verbose: false, wants_only_surroundings, ..hauler }.read_all(|take| {
            request.walk.run(&unread, hauler.files, |found| {
                if let Found::File(file) = found
                    && !is_own(&file.path)
                    && is_wanted(&file)
                    && let Ok(setup) = workspace.of_file(&file.path)
                    && !setup.settings.excludes(&file.path, false)
                {
                    take(Job { file: File { shown: source::shown(&file.path).to_owned(), ..file }, setup });
                }
            });
        });
        if looks_around {
            roots.extend(roots_of(&haul.inputs, workspace));
        }
    }
    if !looks_around {
        roots.insert(None);
    }
    // Outside git, the paths themselves are the scope.
    let roots =
        Roots(roots.into_iter().filter_map(|root| root.or_else(|| common_folder(&paths, hauler.files))).collect());
    let bounds = modules.into_iter().chain(paths.iter().cloned()).collect();
    Neighbourhood { roots, bounds, haul }
}

/// The clusters that the pools of `inputs` make up.
pub(super) fn discover(
    roots: Roots,
    entries: Arc<[FluxEntry]>,
    inputs: &[&Input],
    patched: &[PatchedPools],
) -> Arc<Atlas> {
    let mut manifests: Vec<_> = inputs.iter().map(|input| &*input.manifest).collect();
    manifests.retain(|manifest| manifest.declared().next().is_some() && is_in_scope(manifest));
    manifests.sort_by_key(|manifest| manifest.source.path());
    let releases =
        inputs.iter().filter_map(|input| input.release()).filter(|release| release.route.home.file().is_written());
    let with_karpenter: Vec<_> =
        releases.filter(|release| release.chart.name == "karpenter").map(|release| release.route.home.path()).collect();
    Arc::new(Atlas::discovered(roots, entries, &manifests, &with_karpenter, patched))
}

/// For [`Outlook::Together`](super::Outlook::Together).
pub(super) fn together(inputs: &[&Input], setup: &Setup, has_several_paths: bool) -> Repository {
    let given = &setup.givens.general;
    let takes_all = given.atlas.is_empty() && (has_several_paths || !setup.settings.discovers);
    let manifests = || inputs.iter().map(|input| &*input.manifest);
    let meant = manifests()
        .filter(|manifest| takes_all || matches!(manifest.source.file().arrival, Arrival::Named | Arrival::Piped));
    let declared: Vec<_> = meant.flat_map(Manifest::declared).cloned().collect();
    let mut repository = Repository::default();
    repository.share_registry(given, manifests().flat_map(Manifest::declared));
    repository.impose(given, &declared);
    repository
}

/// Set if `--cluster-name` names no cluster that a workload could go to.
pub(super) fn unknown_cluster_name(inputs: &[&Input], repository: &Repository) -> Option<Failure> {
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
pub(super) fn roots_of(inputs: &[Input], workspace: &mut Workspace) -> BTreeSet<Option<PathBuf>> {
    let is_placed = |object: &Arc<Object>| {
        Resident::all_of(object).count() + object.declares.len() + object.pod_lists().count() > 0
    };
    // Even where the user has given the nodes, a file of them is to hear of the workloads that it strands.
    let has_neighbours = |Input { manifest, setup, .. }: &&Input| {
        let has_pools = manifest.has_pools();
        let goes_somewhere = setup.givens.general.atlas.is_empty() && manifest.objects.iter().any(is_placed);
        let may_be_filled_in = manifest.relevant_unread().any(Unread::is_template);
        let is_values = |object: &Arc<Object>| object.resource.is_none() && is_placed(object);
        let is_of_release = manifest.deploys() || manifest.objects.iter().any(is_values);
        is_in_scope(manifest)
            && (may_be_filled_in || is_of_release || has_pools || goes_somewhere || is_placing_terraform(manifest))
    };
    let (mut roots, mut seen) = (BTreeSet::new(), HashSet::new());
    'inputs: for input in inputs.iter().filter(has_neighbours) {
        for above in input.manifest.source.path().ancestors().skip(1) {
            if !seen.insert(above.as_os_str()) {
                continue 'inputs;
            } else if workspace.ends_scope(above) {
                roots.insert(Some(above.to_owned()));
                continue 'inputs;
            }
        }
        roots.insert(None);
    }
    roots
}

/// Whether it has only plain objects, which can give no finding in another file and are judged without other workloads.
fn keeps_to_itself(manifest: &Manifest) -> bool {
    let is_plain = |object: &Arc<Object>| {
        let is_whole = object.workloads.first().map_or(object.lists.is_empty(), |workload| !workload.is_patch);
        is_whole
            && object.components.is_empty()
            && object.resource.is_some()
            && object.declares.is_empty()
            && object.deploys.is_none()
            && object.target.is_none()
    };
    manifest.objects.iter().all(is_plain)
        && manifest.unread.is_empty()
        && manifest.hcl.is_none()
        && manifest.plan.is_none()
}

/// By its name. It may have no tolerations just because they have been taken out.
fn may_be_layer(path: &Path) -> bool {
    let mut names = source::shown(path).iter().rev().take(3).filter_map(|name| name.to_str());
    is_kustomization_name(path) || names.any(|name| name.contains("values") || name == "overrides")
}

fn is_placing_terraform(manifest: &Manifest) -> bool {
    manifest.hcl.as_deref().is_some_and(terraform::may_bear_on_placement)
}

fn common_folder(paths: &[PathBuf], files: &Files) -> Option<PathBuf> {
    let mut folders = paths.first()?.ancestors().filter(|above| files.is_folder(above));
    folders.find(|above| paths.iter().all(|path| path.starts_with(above))).map(Path::to_owned)
}
