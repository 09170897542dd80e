//! Which cluster the workloads of a file go to.

use std::sync::Arc;

use super::{Atlas, Cluster, Destination};
use crate::extract::Manifest;
use crate::source::Arrival;

#[derive(Clone, Debug)]
pub(crate) enum Repository {
    /// A file goes to the cluster that the user gave for it, or else to the part of one that it declares itself.
    FileByFile,
    /// The same, but where the user gave none, a file may go to the clusters that its scope declares.
    Discovered(Arc<Atlas>),
    /// All files go to one cluster.
    OneCluster(Cluster),
}

impl Repository {
    /// The cluster that the user gave, and with it all that `manifests` declare.
    pub(crate) fn one_cluster<'m>(given: Option<&Cluster>, manifests: impl Iterator<Item = &'m Manifest>) -> Self {
        let declared: Vec<_> = manifests.flat_map(Manifest::declared).collect();
        Self::OneCluster(given.cloned().unwrap_or_default().with(&declared))
    }

    pub(crate) fn destination_of(&self, manifest: &Manifest, given: Option<&Cluster>) -> Destination {
        let own = self.cluster_of(manifest, given);
        let declares_pools = || own.has_nodes() && manifest.source.file().arrival == Arrival::Rendered;
        let discovered = match self {
            Self::Discovered(atlas) if looks_around(manifest, given) && !declares_pools() => {
                atlas.destination_of(manifest.source.path())
            }
            _ => None,
        };
        let Some(mut destination) = discovered else { return Destination::Each(vec![own]) };
        let (Destination::Each(clusters) | Destination::OneOf(clusters)) = &mut destination;
        for cluster in clusters {
            cluster.registry = own.registry.clone();
        }
        destination
    }

    /// The cluster of a file, with nothing discovered.
    pub(crate) fn cluster_of(&self, manifest: &Manifest, given: Option<&Cluster>) -> Cluster {
        let declared = || manifest.declared().collect::<Vec<_>>();
        match (self, given) {
            (Self::OneCluster(cluster), _) => cluster.clone(),
            (_, Some(given)) if given.has_nodes() => given.with_registered(&declared()),
            (_, given) => given.cloned().unwrap_or_default().into_part().with(&declared()),
        }
    }
}

/// Whether a file has to do with the pools of its scope: it is in one, and the user has not said which nodes it has.
pub(crate) fn looks_around(manifest: &Manifest, given: Option<&Cluster>) -> bool {
    manifest.settings.discovers && !manifest.source.file().is_nameless() && !given.is_some_and(Cluster::has_nodes)
}
