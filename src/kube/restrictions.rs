//! The taints that Kubernetes takes, and a managed platform does not.

use super::{Effect, Node, Platform, Taint};

/// Why `platform` refuses `taint` on `pool`, if it does. The rule of AKS is that of its error `SystemPoolHasRestrictedTaint`.
pub(crate) fn refusal(platform: Platform, pool: &Node, taint: &Taint) -> Option<&'static str> {
    let is_system_pool = pool.labels.get("kubernetes.azure.com/mode").is_some_and(|mode| mode == "system");
    let is_allowed = taint.key == "CriticalAddonsOnly" || taint.effect == Effect::PreferNoSchedule;
    (platform == Platform::Aks && is_system_pool && !is_allowed).then_some("AKS refuses on a system pool")
}
