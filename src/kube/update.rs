//! Which changes to the tolerations of an existing Pod or Job the API server takes.

use foldhash::HashSet;

use super::admission::{Operation, Origin, Registry, admit};
use super::{Features, Gate, PodSpec, Toleration};

/// The stored tolerations that applying `new` over `old` would remove or edit. The server refuses any: a Pod's
/// tolerations may only be added to, reordered or given other seconds.
pub(crate) fn dropped_from_pod(
    old: &PodSpec,
    new: &PodSpec,
    features: &Features,
    registry: &Registry,
) -> Vec<(Toleration, Origin)> {
    // `kubectl apply` sends the list only if it changed, and then it replaces what admission had added too.
    if old.tolerations == new.tolerations {
        return Vec::new();
    }
    let stored = admit(old, Operation::Create, features, registry).tolerations;
    let updated = admit(new, Operation::Update, features, registry).tolerations;
    let kept: HashSet<_> = updated.list.iter().map(Toleration::identity).collect();
    stored.list.into_iter().zip(stored.origins).filter(|(entry, _)| !kept.contains(&entry.identity())).collect()
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JobState {
    pub suspended: bool,
    pub started: bool,
    pub has_active_pods: bool,
}

impl JobState {
    /// Whether a Job stored in this state may have its tolerations changed.
    pub(crate) fn is_mutable(self, features: &Features) -> bool {
        self.suspended && (!self.started || features.gate(Gate::MutableSuspendedJobs) && !self.has_active_pods)
    }
}
