//! Which cluster the workloads of a file go to.

use super::Cluster;
use crate::extract::Manifest;

#[derive(Clone, Debug)]
pub(crate) enum Repository {
    /// A file goes to the cluster that the user gave for it, or else to the part of one that it declares itself.
    FileByFile,
    /// All files go to one cluster.
    OneCluster(Cluster),
}

impl Repository {
    /// The cluster that the user gave, and with it all that `manifests` declare.
    pub(crate) fn one_cluster<'m>(given: Option<&Cluster>, manifests: impl Iterator<Item = &'m Manifest>) -> Self {
        let declared: Vec<_> = manifests.flat_map(Manifest::declared).collect();
        Self::OneCluster(given.cloned().unwrap_or_default().with(&declared))
    }

    pub(crate) fn cluster_of(&self, manifest: &Manifest, given: Option<&Cluster>) -> Cluster {
        let declared = || manifest.declared().collect::<Vec<_>>();
        match (self, given) {
            (Self::OneCluster(cluster), _) => cluster.clone(),
            (Self::FileByFile, Some(given)) if given.has_nodes() => given.with_registered(&declared()),
            (Self::FileByFile, given) => given.cloned().unwrap_or_default().into_part().with(&declared()),
        }
    }
}
