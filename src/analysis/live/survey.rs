//! The files of a scope as they are on the disk, read again when they change.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::analysis::Workspace;
use crate::analysis::haul::{Hauler, Job};
use crate::analysis::input::Input;
use crate::analysis::request::Silent;
use crate::kube::ControlPlane;
use crate::source::{self, Dropped, Files, Found, Walk};

/// When a file was last written, and its size. `None` if it is not there.
pub(crate) type Stamp = Option<(SystemTime, u64)>;

pub(crate) fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[derive(Default)]
pub(super) struct Survey {
    /// Those that have something to judge.
    pub inputs: BTreeMap<PathBuf, Input>,
    pub kustomizations: BTreeMap<PathBuf, Job>,
    pub dropped: Arc<Dropped>,
    pub signs: HashMap<PathBuf, ControlPlane>,
    /// Of all, with whether each is a chart's template.
    stamps: HashMap<PathBuf, (Stamp, bool)>,
}

impl Survey {
    /// Walks `root`, and returns the files that are new, changed or gone.
    pub(super) fn renew(&mut self, root: &Path, workspace: &mut Workspace) -> Vec<PathBuf> {
        let (mut stamps, mut changed) = (HashMap::with_capacity(self.stamps.len()), Vec::new());
        let hauler =
            Hauler { files: &Files::default(), progress: &Silent, verbose: false, wants_only_surroundings: false };
        let haul = hauler.read_all(|take| {
            Walk::default().run(&[Path::new(".").join(source::shown(root))], hauler.files, |found| {
                let Found::File(file) = found else { return };
                let own = (stamp(&file.path), file.in_templates);
                stamps.insert(file.path.clone(), own);
                if self.stamps.remove(&file.path) != Some(own) {
                    changed.push(file.path.clone());
                    let setup = workspace.of_file_or_default(&file.path);
                    if !setup.settings.excludes(&file.path, false) {
                        take(Job { file, setup });
                    }
                }
            });
        });
        changed.extend(std::mem::replace(&mut self.stamps, stamps).into_keys());
        for path in &changed {
            Arc::make_mut(&mut self.dropped).remove(path.as_os_str());
            self.inputs.remove(path);
            self.signs.remove(path);
            self.kustomizations.remove(path);
        }
        self.inputs.extend(haul.inputs.into_iter().map(|input| (input.manifest.source.path().to_owned(), input)));
        self.signs.extend(haul.signs);
        if !haul.dropped.is_empty() {
            Arc::make_mut(&mut self.dropped).extend(haul.dropped);
        }
        self.kustomizations.extend(haul.kustomizations.into_iter().map(|job| (job.file.path.clone(), job)));
        changed
    }
}
