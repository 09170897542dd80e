//! One cluster, as far as it is known: its nodes and pools, RuntimeClasses and Namespaces.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use crate::extract::{Declared, DeclaredNode};
use crate::kube::admission::Registry;
use crate::kube::node_set::{NodeSet, Pool};
use crate::kube::taint_spec::{self, TaintChange};
use crate::kube::well_known::{self, Nature};
use crate::kube::{Node, Str, Taint};
use crate::source::Location;

/// How much of a cluster is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Extent {
    /// It may have other nodes.
    #[default]
    Part,
    Whole,
}

/// Cheap to clone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cluster {
    /// Set if it was discovered.
    pub name: Option<Str>,
    extent: Extent,
    machines: Arc<Machines>,
    pub registry: Arc<Registry>,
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
    is_managed: bool,
}

impl Machines {
    fn new(nodes: Vec<Node>, declared: Vec<Arc<DeclaredNode>>) -> Self {
        let taints: BTreeSet<_> =
            nodes.iter().flat_map(|node| node.taints.iter().chain(&node.startup_taints)).collect();
        let taints: Vec<_> = taints.into_iter().cloned().collect();
        let startup_taints =
            taints.iter().filter(|taint| well_known::nature(&taint.key) == Nature::Startup).cloned().collect();
        let is_managed = declared.iter().any(|one| one.home.is_managed);
        Self { nodes: NodeSet::new(nodes), declared, taints, startup_taints, is_managed }
    }
}

impl Cluster {
    pub(crate) fn new(extent: Extent, declared: &[&Declared]) -> Self {
        Self { extent, ..Self::default() }.with(declared)
    }

    /// This cluster and what else is `declared`. Of two nodes with one name, the later counts.
    pub(crate) fn with(&self, declared: &[&Declared]) -> Self {
        let mut cluster = self.with_registered(declared);
        let added: Vec<_> =
            declared.iter().filter_map(|one| if let Declared::Node(node) = one { Some(node) } else { None }).collect();
        if !added.is_empty() {
            let mut seen = HashSet::new();
            let latest_first = self.machines.declared.iter().chain(added).rev();
            let mut kept: Vec<_> =
                latest_first.filter(|one| seen.insert((&one.node.name, one.node.launch.is_some()))).cloned().collect();
            kept.reverse();
            cluster.machines = Arc::new(Machines::new(kept.iter().map(|one| one.node.clone()).collect(), kept));
        }
        cluster
    }

    /// This cluster with the RuntimeClasses and Namespaces among `declared`, but none of the nodes.
    pub(super) fn with_registered(&self, declared: &[&Declared]) -> Self {
        let mut cluster = self.clone();
        for one in declared {
            match one {
                Declared::RuntimeClass(name, class) => {
                    Arc::make_mut(&mut cluster.registry).runtime_classes.insert(name.clone(), class.clone());
                }
                Declared::Namespace(name, namespace) => {
                    Arc::make_mut(&mut cluster.registry).namespaces.insert(name.clone(), namespace.clone());
                }
                Declared::Node(_) => {}
            }
        }
        cluster
    }

    pub(super) fn into_part(self) -> Self {
        Self { extent: Extent::Part, ..self }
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

    /// Whether EKS, GKE or AKS runs it.
    pub(crate) fn is_managed(&self) -> bool {
        self.machines.is_managed
    }

    /// Whether it is known that none of its nodes has `taint`, which is one of a control plane.
    pub(crate) fn hides_control_plane(&self, taint: &Taint) -> bool {
        (self.is_whole() || self.is_managed()) && self.taints_with(&taint.key).is_empty()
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
