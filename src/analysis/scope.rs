//! Reads what lies around the paths of a run: the rest of their git work tree, or of the folder with `root: true`.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::haul::{Haul, Hauler, Job};
use super::input::Input;
use super::{Request, Workspace};
use crate::extract::Object;
use crate::model::{Atlas, Repository, looks_around};
use crate::source::{self, Found};

pub(super) struct Surroundings {
    /// The folders at which scopes end.
    pub roots: HashSet<PathBuf>,
    /// The files that are not among the paths. What fails or is skipped there is not this run's business.
    pub haul: Haul,
}

/// `None` if no file of the run has anything that another file could bear on.
pub(super) fn read(request: &Request, workspace: &mut Workspace, hauler: Hauler, own: &Haul) -> Option<Surroundings> {
    let mut roots = roots_of(&own.inputs, workspace);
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
        roots.extend(roots_of(&haul.inputs, workspace));
    }
    // Outside git, the paths themselves are the scope.
    let roots = roots.into_iter().filter_map(|root| root.or_else(|| common_folder(&paths))).collect();
    Some(Surroundings { roots, haul })
}

/// The clusters that the pools of `inputs` make up.
pub(super) fn discover<'i>(roots: HashSet<PathBuf>, inputs: impl Iterator<Item = &'i Input>) -> Repository {
    let mut manifests: Vec<_> = inputs.map(|input| &*input.manifest).collect();
    manifests.retain(|manifest| looks_around(manifest, None));
    manifests.sort_by_key(|manifest| manifest.source.path());
    Repository::Discovered(Arc::new(Atlas::new(roots, manifests.into_iter())))
}

/// The scopes of those files that have a workload, tolerations or a pool. `None` stands for those that are in none.
fn roots_of(inputs: &[Input], workspace: &mut Workspace) -> BTreeSet<Option<PathBuf>> {
    let is_placed = |object: &Object| {
        object.workloads.len() + object.components.len() + object.declares.len() + object.pod_lists().count() > 0
    };
    let folders: HashSet<_> = inputs
        .iter()
        .filter(|input| looks_around(&input.manifest, input.setup.cluster.as_ref()))
        .filter(|input| input.manifest.objects.iter().any(|object| is_placed(object)))
        .filter_map(|input| input.manifest.source.path().parent())
        .collect();
    folders.into_iter().map(|folder| workspace.scope_of(folder).map(Path::to_owned)).collect()
}

fn common_folder(paths: &[PathBuf]) -> Option<PathBuf> {
    let mut folders = paths.first()?.ancestors().filter(|above| above.is_dir());
    folders.find(|above| paths.iter().all(|path| path.starts_with(above))).map(Path::to_owned)
}
