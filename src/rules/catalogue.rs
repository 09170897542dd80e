//! The well-known taints of `rules/data/taints.yaml`.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::kube::{Effect, Str, Taint};
use crate::syntax::spelling::distance;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Nature {
    /// Keeps a pool for the pods that are meant for it.
    #[default]
    Dedicated,
    /// The same, for pods that a resource request steers there.
    Device,
    /// Marks nodes that any pod may agree to use.
    Optional,
    /// Keeps nodes for the cluster's own pods.
    System,
    /// A state that comes and goes.
    Passing,
    /// On a new node until an agent removes it.
    Startup,
    /// A node that is no machine.
    Virtual,
    Windows,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WellKnown {
    /// With a final `/`, every key of that prefix.
    pub key: Str,
    pub about: String,
    #[serde(default)]
    pub nature: Nature,
    /// The only effects that it has.
    pub effects: Option<Vec<Effect>>,
    /// The only values that it has. Empty if the value cannot be foretold.
    pub values: Option<Vec<Str>>,
    /// The key that took its place.
    pub successor: Option<Str>,
    /// No supported version of anything sets it.
    #[serde(default)]
    pub gone: bool,
    /// A node that has a label of the same key with this value has the taint too, as `NoSchedule`.
    pub labelled: Option<Str>,
    /// Parts of the names of the workloads that remove it.
    #[serde(default)]
    pub agents: Vec<Str>,
}

pub(crate) static ALL: LazyLock<Vec<WellKnown>> =
    LazyLock::new(|| serde_json::from_str(embedded!("taints")).expect("a test reads the catalogue"));

pub(crate) fn find(key: &str) -> Option<&'static WellKnown> {
    static BY_KEY: LazyLock<HashMap<&str, &WellKnown>> =
        LazyLock::new(|| ALL.iter().map(|known| (known.key.as_str(), known)).collect());
    BY_KEY.get(key).or_else(|| BY_KEY.get(&key[..=key.find('/')?])).copied()
}

pub(crate) fn nature(key: &str) -> Nature {
    find(key).map_or(Nature::Dedicated, |known| known.nature)
}

/// Whether a node has `taint` only for a while, so that it says nothing about where a pod belongs.
pub(crate) fn is_passing(taint: &Taint) -> bool {
    matches!(nature(&taint.key), Nature::Passing | Nature::Startup)
}

/// The well-known key that `key` is a slip for. People invent keys under the same prefixes, so the prefix or the name
/// must be right, and the shorter the other is, the less it may differ.
pub(super) fn near(key: &str) -> Option<&'static WellKnown> {
    fn parts(key: &str) -> (&str, &str) {
        key.split_once(['/']).unwrap_or(("", key))
    }
    let (prefix, name) = parts(key);
    let slips = |known: &WellKnown| {
        let (its_prefix, its_name) = parts(&known.key);
        let is_numbered = key.strip_prefix(known.key.as_str()).is_some_and(|rest| rest.ends_with(char::is_numeric));
        let within = |one: &str, other: &str, lengths: [usize; 2]| {
            let allowed = lengths.iter().filter(|length| other.len() >= **length).count();
            (one.len().abs_diff(other.len()) <= 3).then(|| distance(one, other)).filter(|slips| *slips <= allowed)
        };
        if its_name.len() < 3 || is_numbered {
            None
        } else if prefix.eq_ignore_ascii_case(its_prefix) {
            within(name, its_name, [6, 10])
        } else if name.eq_ignore_ascii_case(its_name) {
            let is_reserved = |prefix: &str| prefix.ends_with("kubernetes.io") || prefix.ends_with(".k8s.io");
            let has_wrong_prefix = is_reserved(prefix) && is_reserved(its_prefix) && name.len() >= 9;
            within(prefix, its_prefix, [10, 16]).or(has_wrong_prefix.then_some(3))
        } else {
            None
        }
    };
    let candidates = ALL.iter().filter_map(|known| Some((slips(known)?, known)));
    find(key).is_none().then(|| candidates.min_by_key(|(slips, _)| *slips)).flatten().map(|(_, known)| known)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_told_from_inventions() {
        for (key, meant) in [
            ("noderole.kubernetes.io/control-plane", "node-role.kubernetes.io/control-plane"),
            ("node.kubernetes.io/control-plane", "node-role.kubernetes.io/control-plane"),
            ("node.kubernetes.io/notready", "node.kubernetes.io/not-ready"),
            ("node.kubernetes.io/unreachabel", "node.kubernetes.io/unreachable"),
            ("CriticalAddonOnly", "CriticalAddonsOnly"),
            ("criticaladdonsonly", "CriticalAddonsOnly"),
            ("nvida.com/gpu", "nvidia.com/gpu"),
        ] {
            assert_eq!(near(key).map(|known| known.key.as_str()), Some(meant), "{key}");
        }
        for key in [
            "node-role.kubernetes.io/controlplane",
            "node-role.kubernetes.io/postgres",
            "node-role.kubernetes.io/edge",
            "node-role.kubernetes.io/master-2",
            "fsx.csi.aws.com/agent-not-ready",
            "nvidia.com/vgpu",
            "google.com/gpu",
            "OS",
        ] {
            assert!(near(key).is_none(), "{key}");
        }
    }
}
