//! Taint and label keys that Kubernetes itself gives a meaning.

pub(crate) const NOT_READY: &str = "node.kubernetes.io/not-ready";
pub(crate) const UNREACHABLE: &str = "node.kubernetes.io/unreachable";
pub(crate) const UNSCHEDULABLE: &str = "node.kubernetes.io/unschedulable";
pub(crate) const MEMORY_PRESSURE: &str = "node.kubernetes.io/memory-pressure";
pub(crate) const DISK_PRESSURE: &str = "node.kubernetes.io/disk-pressure";
pub(crate) const PID_PRESSURE: &str = "node.kubernetes.io/pid-pressure";
pub(crate) const NETWORK_UNAVAILABLE: &str = "node.kubernetes.io/network-unavailable";
pub(crate) const OUT_OF_SERVICE: &str = "node.kubernetes.io/out-of-service";
pub(crate) const CONTROL_PLANE: &str = "node-role.kubernetes.io/control-plane";
pub(crate) const MASTER: &str = "node-role.kubernetes.io/master";
pub(crate) const HOSTNAME: &str = "kubernetes.io/hostname";
pub(crate) const GKE_ACCELERATOR: &str = "cloud.google.com/gke-accelerator";
pub(crate) const NVIDIA_GPU: &str = "nvidia.com/gpu";
pub(crate) const ARCH: &str = "kubernetes.io/arch";
pub(crate) const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";
pub(crate) const OS: &str = "kubernetes.io/os";
/// The key with which GKE taints its Windows nodes.
pub(crate) const GKE_WINDOWS: &str = "node.kubernetes.io/os";

/// Whether a node label names only the operating system or the architecture.
pub(crate) fn is_platform_label(key: &str) -> bool {
    matches!(key.strip_prefix("beta.").unwrap_or(key), OS | ARCH)
}

/// Whether a node label names a zone or a region.
pub(crate) fn is_topology_label(key: &str) -> bool {
    key.starts_with("topology.") || key.starts_with("failure-domain.beta.kubernetes.io/")
}

/// Labels by which a platform names a node's pool, most telling first.
pub(super) const POOL_LABELS: [&str; 11] = [
    "karpenter.sh/nodepool",
    "eks.amazonaws.com/nodegroup",
    "alpha.eksctl.io/nodegroup-name",
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/agentpool",
    "agentpool",
    "kops.k8s.io/instancegroup",
    "doks.digitalocean.com/node-pool",
    "nodepool",
    "node-pool",
    "pool",
];

/// Whether a provider, an autoprovisioner or one of their agents may put this label on a node, though its pool does not
/// mention it.
pub(crate) fn is_set_by_provider(key: &str) -> bool {
    const DOMAINS: [&str; 19] = [
        "oraclecloud.com",
        "linode.com",
        "scaleway.com",
        "amazonaws.com",
        "k8s.aws",
        "aws.com",
        "eksctl.io",
        "azure.com",
        "google.com",
        "gke.io",
        "k8s.gcp",
        "digitalocean.com",
        "karpenter.sh",
        "kops.k8s.io",
        "cluster.x-k8s.io",
        "openshift.io",
        "nvidia.com",
        "node.kubernetes.io",
        "beta.kubernetes.io",
    ];
    let domain = key.split_once('/').map_or("", |(domain, _)| domain);
    matches!(key, HOSTNAME | ARCH | "agentpool")
        || domain.starts_with("topology.")
        || DOMAINS.iter().any(|own| domain.strip_suffix(own).is_some_and(|rest| rest.is_empty() || rest.ends_with('.')))
}
