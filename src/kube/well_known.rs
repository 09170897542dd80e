//! The well-known taints of `rules/data/taints.yaml`.

use std::sync::LazyLock;

use foldhash::HashMap;
use serde::Deserialize;

use super::{Effect, Str, Taint};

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

impl Nature {
    pub(crate) fn is_passing(self) -> bool {
        matches!(self, Self::Passing | Self::Startup)
    }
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
    nature(&taint.key).is_passing()
}
