//! The clusters that the workloads of a file go to.

use super::Cluster;
use crate::kube::{Answer, Node, PodSpec, Taint, Toleration, well_known};

/// They go to each of these. There is none if they go elsewhere than to the cluster that the user has picked.
pub(crate) type Destination = Vec<Choice>;

/// One cluster; or several, if it is not known which of them.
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
    /// It lies in the folder of one cluster, or as near to several.
    Nearness,
    /// It lies among the folders of several clusters. A finding must hold in each.
    Beside,
    /// Its siblings are called after the other clusters of its platform.
    Unclaimed,
    /// It lies as near to several clusters, and nothing is known of the nodes of the others, as on GKE Autopilot.
    OnlyKnown,
    /// It is started in another cluster than that of its file, and this one has the most of the taints that it tolerates.
    Tolerations,
    TestData,
    /// Other destinations name the known clusters, and its own does not.
    OtherDestination,
    /// Its siblings are called after clusters, and it is not.
    Sibling,
    OtherPlatform,
    /// It is for an instance of a Terraform module that `--var-file` leaves out.
    OtherEnvironment,
    /// There is no pool that it could go to.
    NoPools,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Certainty {
    /// It is judged there by every rule.
    Certain,
    /// It is judged in each cluster that it could be for.
    Shared,
    /// It is judged against no pools.
    Elsewhere,
}

impl Choice {
    pub(crate) fn certainty(&self) -> Certainty {
        match &self.clusters[..] {
            [only] if !only.has_nodes() && only.name.is_none() => Certainty::Elsewhere,
            [_] if !matches!(self.reason, Reason::Unclaimed | Reason::OnlyKnown | Reason::Tolerations) => {
                Certainty::Certain
            }
            _ => Certainty::Shared,
        }
    }

    /// Those of its clusters that a workload could be for, by what it tolerates and selects.
    pub(crate) fn candidates_for(&self, pod: &PodSpec) -> Vec<&Cluster> {
        let with_taint = |toleration: &Toleration| -> Vec<_> {
            self.clusters
                .iter()
                .filter(|cluster| cluster.taints_with(&toleration.key).iter().any(|taint| toleration.tolerates(taint)))
                .collect()
        };
        let own = pod.tolerations.iter().filter(|toleration| well_known::find(&toleration.key).is_none());
        let tied: Vec<_> = own.map(with_taint).filter(|clusters| clusters.len() == 1).flatten().collect();
        let has_its_nodes = |cluster: &&Cluster| {
            let needs_label = pod.selector.always(|label| label.needs_label());
            !needs_label || cluster.nodes().nodes.iter().any(|node| pod.selector.matches(node, &[]) == Answer::Yes)
        };
        let all = if tied.is_empty() { self.clusters.iter().collect() } else { tied };
        let mut candidates: Vec<_> = all.into_iter().filter(has_its_nodes).collect();
        // A cluster that is all reserved is not meant, if it is an exception among many.
        let is_reserved = |cluster: &&Cluster| {
            let lets_in = |taint: &Taint| {
                !taint.effect.blocks_scheduling() || pod.tolerations.iter().any(|own| own.tolerates(taint))
            };
            let takes_it = |node: &Node| node.taints.iter().all(lets_in);
            !pod.is_aimed() && cluster.is_whole() && !cluster.nodes().nodes.iter().any(takes_it)
        };
        if candidates.iter().copied().filter(is_reserved).count() * 4 <= candidates.len() {
            candidates.retain(|cluster| !is_reserved(cluster));
        }
        candidates
    }

    pub(super) fn of(cluster: Cluster, reason: Reason) -> Self {
        Self { clusters: vec![cluster], reason }
    }
}
