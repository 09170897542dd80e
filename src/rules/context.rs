//! What a rule is given: its options, the file and the known cluster.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::inconsistent_tolerations::Releases;
use crate::config::Settings;
use crate::extract::{Declared, Manifest};
use crate::kube::admission::{self, Admitted, Operation, Registry};
use crate::kube::node_set::NodeSet;
use crate::kube::{Node, PodSpec, Taint, well_known};

/// Nodes, RuntimeClasses and Namespaces.
#[derive(Debug, Default)]
pub(crate) struct Known {
    pub cluster: NodeSet,
    pub registry: Registry,
    /// Each distinct taint of the nodes, start-up taints included.
    pub taints: Vec<Taint>,
    /// Those of `taints` that are well known as start-up taints.
    pub startup_taints: Vec<Taint>,
}

impl Known {
    /// Of two nodes with one name, the later counts.
    pub(crate) fn new(
        mut nodes: Vec<Node>,
        mut registry: Registry,
        declared: impl IntoIterator<Item = Declared>,
    ) -> Self {
        for declared in declared {
            match declared {
                Declared::Node(node) => nodes.push(node),
                other => other.register(&mut registry),
            }
        }
        let mut seen = HashSet::new();
        nodes.reverse();
        nodes.retain(|node| seen.insert((node.name.clone(), node.launch.is_some())));
        nodes.reverse();
        let taints: HashSet<_> = nodes.iter().flat_map(|it| it.taints.iter().chain(&it.startup_taints)).collect();
        let mut taints: Vec<_> = taints.into_iter().cloned().collect();
        taints.sort();
        let startup = taints.iter().filter(|taint| well_known::nature(&taint.key) == well_known::Nature::Startup);
        Self { cluster: NodeSet::new(nodes), registry, startup_taints: startup.cloned().collect(), taints }
    }

    /// The taints with this key.
    pub(crate) fn taints_with(&self, key: &str) -> &[Taint] {
        let rest = &self.taints[self.taints.partition_point(|taint| taint.key.as_str() < key)..];
        &rest[..rest.partition_point(|taint| taint.key == key)]
    }
}

/// One file or stream.
pub(crate) struct Context<'a> {
    pub text: &'a str,
    pub manifest: &'a Manifest,
    pub options: &'a Settings,
    /// Relative to the configuration file.
    pub path: &'a Path,
    /// The user named or piped it; the walk did not just meet it.
    pub is_named: bool,
    /// The whole cluster, if the user gave one.
    pub whole: Option<Arc<Known>>,
    local: OnceLock<Known>,
    registry: OnceLock<Registry>,
    pub(super) releases: OnceLock<Releases>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(text: &'a str, manifest: &'a Manifest, options: &'a Settings, path: &'a Path) -> Self {
        let (local, registry, releases) = Default::default();
        Self { text, manifest, options, path, is_named: true, whole: None, local, registry, releases }
    }

    fn declared(&self) -> impl Iterator<Item = &Declared> {
        self.manifest.objects.iter().flat_map(|object| &object.declares)
    }

    /// The whole cluster, if it has nodes: only then can a rule say that a workload fits nowhere.
    pub(crate) fn whole_cluster(&self) -> Option<&Known> {
        self.whole.as_deref().filter(|known| !known.cluster.nodes.is_empty())
    }

    /// The whole cluster, or else the part of one that the file declares.
    pub(crate) fn known(&self) -> &Known {
        self.whole_cluster().unwrap_or_else(|| {
            self.local.get_or_init(|| Known::new(Vec::new(), Registry::default(), self.declared().cloned()))
        })
    }

    /// The cluster's RuntimeClasses and Namespaces, and over them the file's.
    pub(crate) fn registry(&self) -> &Registry {
        self.registry.get_or_init(|| {
            let mut registry = self.whole.as_ref().map(|known| known.registry.clone()).unwrap_or_default();
            self.declared().for_each(|declared| declared.register(&mut registry));
            registry
        })
    }

    pub(crate) fn admit(&self, pod: &PodSpec) -> Admitted {
        admission::admit(pod, Operation::Create, &self.options.features, self.registry())
    }
}
