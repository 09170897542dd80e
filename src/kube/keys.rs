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
pub(crate) const HOSTNAME: &str = "kubernetes.io/hostname";
pub(crate) const OS: &str = "kubernetes.io/os";

/// Whether a node label names only the operating system or the architecture.
pub(crate) fn is_platform_label(key: &str) -> bool {
    matches!(key.strip_prefix("beta.").unwrap_or(key), OS | "kubernetes.io/arch")
}
