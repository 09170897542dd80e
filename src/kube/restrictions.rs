//! The taints that Kubernetes takes, and a managed platform does not.

use super::{Effect, Node, Platform, Taint};

/// Those of its own domain that AKS lets a pool have.
const AKS_ALLOWS: [&str; 2] = ["kubernetes.azure.com/scalesetpriority", "kubernetes.azure.com/mode"];

/// Why a platform refuses a taint, after "which", and what to do about it.
pub(crate) type Refusal = (&'static str, &'static str);

/// The rule for system pools is that of AKS's error `SystemPoolHasRestrictedTaint`.
pub(crate) fn refusal(platform: Platform, pool: &Node, taint: &Taint) -> Option<Refusal> {
    let is_system_pool = pool.labels.get("kubernetes.azure.com/mode").is_some_and(|mode| mode == "system");
    if platform != Platform::Aks {
        None
    } else if is_system_pool && taint.key != "CriticalAddonsOnly" && taint.effect != Effect::PreferNoSchedule {
        Some((
            "AKS refuses on a system pool",
            "use CriticalAddonsOnly or the effect PreferNoSchedule, or make it a user pool",
        ))
    } else if taint.key.starts_with("kubernetes.azure.com/") && !AKS_ALLOWS.contains(&taint.key.as_str()) {
        Some(("is in a domain that AKS keeps for itself", "use a domain of your own"))
    } else {
        None
    }
}
