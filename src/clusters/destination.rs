//! The clusters that the workloads of a file go to.

use super::Cluster;

/// They go to each of these. There is none if they go elsewhere than to the cluster that the user has picked.
pub(crate) type Destination = Vec<Choice>;

/// One cluster; or several, if it is not known which.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub clusters: Vec<Cluster>,
    pub reason: Reason,
}

/// What says that a workload goes to a cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Reason {
    /// An entry of `clusters:`.
    Listed,
    /// The user has given no other.
    Given,
    /// The destination of Argo CD or the context of Helmfile names it.
    Reference,
    SameStream,
    FluxEntry,
    /// The name of the cluster is in its path.
    Name,
    Nearness,
    /// There is no pool that it could go to.
    NoPools,
}

impl Choice {
    pub(super) fn of(cluster: Cluster, reason: Reason) -> Self {
        Self { clusters: vec![cluster], reason }
    }
}
