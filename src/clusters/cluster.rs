//! One cluster, as far as it is known: its nodes and pools, RuntimeClasses and Namespaces.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::parts;
use super::witnesses::Witnesses;
use crate::extract::{Declared, DeclaredNode};
use crate::kube::admission::Registry;
use crate::kube::node_set::{NodeSet, Pool};
use crate::kube::taint_spec::{self, TaintChange};
use crate::kube::well_known::{self, Nature};
use crate::kube::{ControlPlane, Node, Platform, Str, Taint};
use crate::source::Location;

/// How much of a cluster is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    /// It may have other nodes, for this reason.
    Part(Arc<str>),
    Whole,
}

impl Default for Extent {
    fn default() -> Self {
        Self::Part("nothing declares the cluster itself".into())
    }
}

/// Cheap to clone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cluster {
    /// `None` for the only cluster that the user gives, if its pools do not name it, and for the pools of a lone file.
    pub name: Option<Str>,
    pub extent: Extent,
    machines: Arc<Machines>,
    pub registry: Arc<Registry>,
    /// What the files around the workload show. Its known nodes say more.
    pub control_plane: ControlPlane,
    /// What the other files of the workload's scope say of taints.
    pub witnesses: Arc<Witnesses>,
    /// The sample or scope that the workload lies in.
    pub region: Arc<PathBuf>,
}

#[derive(Debug, Default)]
struct Machines {
    nodes: NodeSet,
    /// One for each of the nodes.
    declared: Vec<Arc<DeclaredNode>>,
    /// Each distinct taint, start-up taints included, in order.
    taints: Vec<Taint>,
    /// Those of `taints` that are well known as start-up taints.
    startup_taints: Vec<Taint>,
    has_unknown_taints: bool,
    /// The modules that are not read, and are taken to add no pool.
    unread_modules: Vec<String>,
}

impl Machines {
    fn new(nodes: Vec<Node>, declared: Vec<Arc<DeclaredNode>>) -> Self {
        let taints: BTreeSet<_> =
            nodes.iter().flat_map(|node| node.taints.iter().chain(&node.startup_taints)).collect();
        let taints: Vec<_> = taints.into_iter().cloned().collect();
        let startup_taints =
            taints.iter().filter(|taint| well_known::nature(&taint.key) == Nature::Startup).cloned().collect();
        let has_unknown_taints = declared.iter().any(|one| one.has_unknown_taints);
        Self {
            nodes: NodeSet::new(nodes),
            declared,
            taints,
            startup_taints,
            has_unknown_taints,
            unread_modules: Vec::new(),
        }
    }
}

impl Cluster {
    /// Of two readings of one node, the later counts. Pools of one name are kept side by side, unless they are alike.
    pub(super) fn new(name: Option<Str>, extent: Extent, declared: &[&Declared]) -> Self {
        let mut seen: HashMap<_, Vec<&Node>> = HashMap::default();
        let mut kept = Vec::new();
        for one in declared.iter().rev().filter_map(|one| one.node()) {
            let later = seen.entry((&one.node.name, one.node.launch.is_some())).or_default();
            if later.is_empty() || one.node.launch.is_some() && !later.contains(&&one.node) {
                later.push(&one.node);
                kept.push(one.clone());
            }
        }
        kept.reverse();
        parts::taint_gpus(&mut kept);
        let machines = Machines::new(kept.iter().map(|one| one.node.clone()).collect(), kept);
        let unread_modules = declared.iter().filter_map(|one| one.cluster()?.unread_modules.clone()).collect();
        let machines = Arc::new(Machines { unread_modules, ..machines });
        let platform = declared.iter().find_map(|one| one.home()?.platform);
        Self { name, extent, machines, ..Self::unseen(platform) }
    }

    /// One of which no node is known.
    pub(super) fn unseen(platform: Option<Platform>) -> Self {
        Self { registry: Arc::new(Registry { platform, ..Registry::default() }), ..Self::default() }
    }

    /// This cluster with the RuntimeClasses and Namespaces of `registry`.
    pub(super) fn with_registry(&self, registry: &Arc<Registry>) -> Self {
        let platform = self.registry.platform;
        let registry = if registry.runtime_classes.is_empty() && registry.namespaces.is_empty() {
            self.registry.clone()
        } else if platform == registry.platform {
            registry.clone()
        } else {
            Arc::new(Registry { platform, ..Registry::clone(registry) })
        };
        Self { registry, ..self.clone() }
    }

    /// Its name, or else the file of its first node; `None` if nothing is known of it.
    pub(crate) fn title(&self) -> Option<Str> {
        self.name.clone().or_else(|| Some(self.declared().first()?.home.stream.file().name().into()))
    }

    pub(super) fn renamed(&self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self.clone() }
    }

    /// What tells it from other clusters, whatever they are called.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.machines).addr()
    }

    /// Its nodes and pools, as they are written.
    pub(crate) fn declared(&self) -> &[Arc<DeclaredNode>] {
        &self.machines.declared
    }

    /// Whether one of its pools may have taints besides those that are known.
    pub(crate) fn has_unknown_taints(&self) -> bool {
        self.machines.has_unknown_taints
    }

    pub(crate) fn unread_modules(&self) -> &[String] {
        &self.machines.unread_modules
    }

    /// This cluster after `kubectl taint` on the nodes at the positions `chosen`.
    pub(crate) fn tainted(&self, changes: &[TaintChange], chosen: &HashSet<usize>) -> Self {
        let mut nodes = self.nodes().nodes.clone();
        for &at in chosen {
            taint_spec::apply(changes, &mut nodes[at].taints);
        }
        Self { machines: Arc::new(Machines::new(nodes, self.machines.declared.clone())), ..self.clone() }
    }

    pub(crate) fn has_nodes(&self) -> bool {
        !self.machines.declared.is_empty()
    }

    /// Whether all its nodes are known. Only then can a workload be said to fit nowhere.
    pub(crate) fn is_whole(&self) -> bool {
        self.extent == Extent::Whole && self.has_nodes()
    }

    /// Whether a provider runs its control plane.
    pub(crate) fn is_managed(&self) -> bool {
        self.registry.platform.is_some()
    }

    /// Whether it is known that none of its nodes has `taint`, which is one of a control plane.
    pub(crate) fn hides_control_plane(&self, taint: &Taint) -> bool {
        (self.is_whole() || self.is_managed() || self.control_plane == ControlPlane::Untainted)
            && self.taints_with(&taint.key).is_empty()
    }

    /// The first place where one of its nodes gets `taint`.
    pub(crate) fn first_place_of(&self, taint: &Taint) -> Option<Location> {
        let has_it =
            |one: &&Arc<DeclaredNode>| one.node.taints.contains(taint) || one.node.startup_taints.contains(taint);
        self.machines.declared.iter().find(has_it).map(|one| one.place_of(taint))
    }

    pub(crate) fn nodes(&self) -> &NodeSet {
        &self.machines.nodes
    }

    /// Each distinct taint of its nodes, start-up taints included.
    pub(crate) fn taints(&self) -> &[Taint] {
        &self.machines.taints
    }

    pub(crate) fn taints_with(&self, key: &str) -> &[Taint] {
        let rest = &self.taints()[self.taints().partition_point(|taint| taint.key.as_str() < key)..];
        &rest[..rest.partition_point(|taint| taint.key == key)]
    }

    /// Those of its taints that are well known as start-up taints.
    pub(crate) fn startup_taints(&self) -> &[Taint] {
        &self.machines.startup_taints
    }

    /// Where one of its pools gets `taint`.
    pub(crate) fn place_of(&self, pool: &Pool, taint: &Taint) -> Location {
        self.machines.declared[pool.nodes[0]].place_of(taint)
    }
}
