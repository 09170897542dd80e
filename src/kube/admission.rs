//! The tolerations that a pod ends up with: the DaemonSet controller's, then those of the admission plugins.

use foldhash::{HashMap, HashSet};

use super::{
    Effect, Features, Platform, Plugin, PodSpec, Relation, Requirement, Str, Taint, Toleration, TolerationSet, keys,
    machine,
};

/// The default of the API server's `--default-not-ready-toleration-seconds` and its twin for `unreachable`.
const DEFAULT_SECONDS: i64 = 300;

#[derive(Clone, Debug, Default)]
pub(crate) struct RuntimeClass {
    pub node_selector: Vec<Requirement>,
    pub tolerations: Vec<Toleration>,
}

/// A Namespace's annotations for PodTolerationRestriction. An empty whitelist allows everything.
#[derive(Clone, Debug, Default)]
pub(crate) struct Namespace {
    pub defaults: Vec<Toleration>,
    pub whitelist: Vec<Toleration>,
}

/// What admission knows of its cluster: the objects that it looks up by name, and who runs it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Registry {
    pub runtime_classes: HashMap<Str, RuntimeClass>,
    pub namespaces: HashMap<Str, Namespace>,
    pub platform: Option<Platform>,
}

/// Who put a toleration on a pod.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The manifest, at this position of [`PodSpec::tolerations`].
    Written(usize),
    /// The controller or plugin of this name.
    Added(&'static str),
}

const DEFAULTS: &str = "DefaultTolerationSeconds";
const GKE: &str = "GKE";
const CONTROLLER: &str = "the DaemonSet controller";

impl Origin {
    /// Whether every such pod gets it, whatever its author does.
    pub(crate) fn is_unavoidable(self) -> bool {
        matches!(self, Self::Added(DEFAULTS | CONTROLLER))
    }

    /// Whether it is added to a workload's template, so that the DaemonSet controller sees it.
    pub(super) fn is_in_template(self) -> bool {
        self == Self::Added(GKE)
    }
}

/// A list of tolerations, and beside it where each came from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tolerations {
    pub list: Vec<Toleration>,
    pub origins: Vec<Origin>,
}

impl Tolerations {
    pub(crate) fn push(&mut self, toleration: Toleration, by: &'static str) {
        self.list.push(toleration);
        self.origins.push(Origin::Added(by));
    }

    /// Mirrors `AddOrUpdateTolerationInPodSpec`: an entry that differs only in its seconds is replaced in place.
    fn add_or_update(&mut self, new: Toleration, by: &'static str) {
        let mut found = false;
        for (old, origin) in self.list.iter_mut().zip(&mut self.origins) {
            if *old == new {
                return;
            } else if old.identity() == new.identity() {
                (*old, *origin, found) = (new.clone(), Origin::Added(by), true);
            }
        }
        if !found {
            self.push(new, by);
        }
    }

    /// Mirrors `MergeTolerations`: appends, then drops each entry that another covers, the pod's own included.
    fn merge(&mut self, extra: &[Toleration], by: &'static str) {
        for toleration in extra {
            self.push(toleration.clone(), by);
        }
        let (set, mut seen) = (TolerationSet::new(&self.list), HashSet::default());
        let mut merged = Self::default();
        for (entry, origin) in self.list.iter().zip(&self.origins) {
            if seen.insert(entry) && set.position(entry, |_, other| other != entry && other.covers(entry)).is_none() {
                merged.list.push(entry.clone());
                merged.origins.push(*origin);
            }
        }
        *self = merged;
    }

    /// DefaultTolerationSeconds. It does not look at the operator or the value of an entry that stands in its way.
    fn add_defaults(&mut self) {
        for key in [keys::NOT_READY, keys::UNREACHABLE] {
            let stands_in = |entry: &Toleration| {
                (entry.key.is_empty() || entry.key == key)
                    && entry.effect.is_none_or(|effect| effect == Effect::NoExecute)
            };
            if !self.list.iter().any(stands_in) {
                let entry = Toleration { seconds: Some(DEFAULT_SECONDS), ..Toleration::exists(key, Effect::NoExecute) };
                self.push(entry, DEFAULTS);
            }
        }
    }
}

/// What the DaemonSet controller gives each of its pods.
pub(crate) fn daemon_tolerations(host_network: bool) -> impl Iterator<Item = Toleration> {
    let no_execute = [keys::NOT_READY, keys::UNREACHABLE].map(|key| Toleration::exists(key, Effect::NoExecute));
    let no_schedule = [keys::DISK_PRESSURE, keys::MEMORY_PRESSURE, keys::PID_PRESSURE, keys::UNSCHEDULABLE]
        .into_iter()
        .chain(host_network.then_some(keys::NETWORK_UNAVAILABLE));
    no_execute.into_iter().chain(no_schedule.map(|key| Toleration::exists(key, Effect::NoSchedule)))
}

/// The tolerations of the pod that a controller sends to the API server.
pub(crate) fn submitted(pod: &PodSpec) -> Tolerations {
    let origins = (0..pod.tolerations.len()).map(Origin::Written).collect();
    let mut tolerations = Tolerations { list: pod.tolerations.clone(), origins };
    if pod.is_daemon() {
        for added in daemon_tolerations(pod.host_network) {
            tolerations.add_or_update(added, CONTROLLER);
        }
    }
    tolerations
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Create,
    Update,
}

/// A pod as the API server would store it, unless it [is rejected](Self::is_rejected).
#[derive(Clone, Debug, Default)]
pub(crate) struct Admitted {
    pub tolerations: Tolerations,
    /// The `nodeSelector` that its RuntimeClass adds.
    pub class_selector: Vec<Requirement>,
    /// The pod's `nodeSelector` wants another value for one of those labels.
    pub selector_conflict: bool,
    /// Positions in `tolerations` that the Namespace's whitelist does not cover.
    pub not_whitelisted: Vec<usize>,
}

impl Admitted {
    pub(crate) fn is_rejected(&self) -> bool {
        self.selector_conflict || !self.not_whitelisted.is_empty()
    }
}

/// GKE adds a toleration to a pod that selects one of these labels: each with its value, and the key of the taint that
/// has the same value.
const TOLERATED_ON_GKE: [(&str, &str, &str); 2] =
    [(keys::ARCH, machine::ARM, keys::ARCH), (keys::OS, "windows", keys::GKE_WINDOWS)];

/// Runs the plugins in the API server's order. A RuntimeClass or Namespace that `registry` lacks adds nothing.
pub(crate) fn admit(pod: &PodSpec, operation: Operation, features: &Features, registry: &Registry) -> Admitted {
    let creating = operation == Operation::Create;
    let mut admitted = Admitted { tolerations: submitted(pod), ..Admitted::default() };
    let tolerations = &mut admitted.tolerations;
    tolerations.add_defaults();

    let mut whitelist: &[Toleration] = &[];
    if features.plugin(Plugin::PodTolerationRestriction) {
        let mut extra = Vec::new();
        if let Some(namespace) = registry.namespaces.get(pod.namespace.as_deref().unwrap_or("default")) {
            whitelist = &namespace.whitelist;
            if creating {
                extra.clone_from(&namespace.defaults);
            }
        }
        if pod.reserves_compute {
            extra.push(Toleration::exists(keys::MEMORY_PRESSURE, Effect::NoSchedule));
        }
        if !extra.is_empty() {
            tolerations.merge(&extra, "PodTolerationRestriction");
        }
    }

    let is_on_by_default = registry.platform.is_some_and(|platform| platform != Platform::Other);
    if features.plugin(Plugin::ExtendedResourceToleration) || is_on_by_default {
        for resource in &pod.extended_resources {
            tolerations.add_or_update(Toleration::exists(resource, Effect::NoSchedule), "ExtendedResourceToleration");
        }
    }

    for (label, value, key) in TOLERATED_ON_GKE {
        let asks_for_it =
            |wanted: &Requirement| wanted.key == label && wanted.relation == Relation::In && wanted.allows(Some(value));
        if registry.platform == Some(Platform::Gke) && pod.selector.requirements().any(asks_for_it) {
            let taint = Taint { value: value.into(), ..Taint::new(key, Effect::NoSchedule) };
            tolerations.add_or_update(Toleration::of(&taint), GKE);
        }
    }
    let class = pod.runtime_class.as_ref().and_then(|name| registry.runtime_classes.get(name));
    if creating && let Some(class) = class {
        tolerations.merge(&class.tolerations, "the RuntimeClass");
        admitted.class_selector = class.node_selector.clone();
        let conflicts = |own: &Requirement| class.node_selector.iter().any(|its| its.key == own.key && its != own);
        admitted.selector_conflict = pod.selector.labels.iter().any(conflicts);
    }

    if !whitelist.is_empty() {
        let whitelist = TolerationSet::new(whitelist);
        let refused = |entry: &Toleration| whitelist.position(entry, |_, allowed| allowed.covers(entry)).is_none();
        admitted.not_whitelisted = (0..tolerations.list.len()).filter(|&at| refused(&tolerations.list[at])).collect();
    }
    admitted
}
