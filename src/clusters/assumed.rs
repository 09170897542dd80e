//! The tolerations that a pod is assumed to get in a cluster, though nothing shows them on it.

use super::cluster::Cluster;
use super::workload_ref::WorkloadRef;
use crate::extract::Shape;
use crate::kube::well_known::{self, Nature};
use crate::kube::{Effect, Toleration};

/// Each with who would add it, as words that follow "added by".
pub(crate) fn assumed_tolerations(one: WorkloadRef, cluster: &Cluster) -> Vec<(Toleration, &'static str)> {
    let (WorkloadRef { object, workload }, witnesses) = (one, &cluster.witnesses);
    let mut assumed = Vec::new();
    if !workload.spec.is_daemon() {
        // Whether it requests one is up to a chart or an operator.
        if workload.shape != Shape::Pod && cluster.is_managed() {
            for taint in cluster.taints().iter().filter(|taint| well_known::nature(&taint.key) == Nature::Device) {
                let toleration = Toleration::exists(&taint.key, Effect::NoSchedule);
                assumed.push((toleration, "the platform, assuming that the pod requests the device"));
            }
        }
        let by_policy = witnesses.granted.iter();
        assumed.extend(by_policy.map(|granted| (granted.clone(), "a policy, assuming that it reaches the pod")));
        let defaults = witnesses.namespace_defaults.get(workload.spec.namespace.as_deref().unwrap_or("default"));
        let by_namespace = defaults.into_iter().flatten();
        assumed.extend(by_namespace.map(|default| (default.clone(), "its Namespace, assuming that the plugin is on")));
    }
    if object.resource.as_ref().is_some_and(|resource| resource.kind.contains("Workflow")) {
        let by_argo = witnesses.workflow_defaults.iter();
        assumed.extend(by_argo.map(|default| (default.clone(), "Argo's workflowDefaults, assuming that they apply")));
    }
    // Somebody else's manifest cannot know the taints of this workspace, but may know the well-known ones.
    if workload.has_unknown_defaults {
        for taint in cluster.taints().iter().filter(|taint| well_known::find(&taint.key).is_some()) {
            assumed.push((Toleration::exists(&taint.key, taint.effect), "its defaults, assuming that they have it"));
        }
    }
    assumed
}
