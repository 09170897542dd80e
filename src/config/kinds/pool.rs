//! The columns of the kind table that make pools and clusters. The comments become the descriptions of the JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::kube::{Platform, Taint};

/// Paths, each with what must stand there: `**` for anything, `*` for anything but `false` or an empty value, or texts
/// with `|` between them, in any letter case, which may start or end with `*`.
pub(crate) type Conditions = BTreeMap<String, String>;

/// Where some kinds declare pools. A pool has the taints that the rows of its kind find below it. Its paths start at
/// the pool, or after a `/` at the object.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct PoolRow {
    /// The path of the pools; by default the object itself is one.
    pub at: String,
    /// It is no pool if one of these holds.
    pub unless: Conditions,
    /// Where its name may stand. Without one, it has that of the object.
    pub name: Vec<String>,
    /// The node labels that hold its name.
    pub named_by: Vec<String>,
    /// Where the name of its cluster may stand.
    pub cluster: Vec<String>,
    /// The label of the object that names its cluster.
    pub cluster_label: Option<String>,
    /// Who runs the control plane, if no node does.
    pub platform: Option<Platform>,
    /// An autoprovisioner makes it, so its cluster has other nodes too.
    pub autoprovisioned: bool,
    /// It says nothing of its cluster, and joins the nearest.
    pub joins_cluster: bool,
    /// Its node labels: maps, or `key=value` strings with commas.
    pub labels: Vec<String>,
    /// Maps of the node labels of which only the start is known.
    pub label_prefixes: Vec<String>,
    /// Its instance types, or lists of them.
    pub types: Vec<String>,
    /// The names of its image or its operating system.
    pub images: Vec<String>,
    /// What its nodes get without being told.
    pub adds: Vec<Addition>,
    /// References, with `kind` and `name`, to the objects that hold the rest of it.
    pub parts: Vec<String>,
    /// If one of these holds, its nodes may have labels and taints that cannot be seen.
    pub obscured_by: Conditions,
}

/// Labels and taints that a platform gives some nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Addition {
    /// All of these must hold.
    pub when: Conditions,
    /// None of these may hold.
    pub unless: Conditions,
    /// The architecture that the nodes must have.
    pub arch: Option<String>,
    /// The labels.
    pub labels: BTreeMap<String, String>,
    /// The taints, as `KEY[=VALUE]:EFFECT`.
    #[schemars(with = "Vec<String>")]
    pub taints: Vec<Taint>,
}

/// Where some kinds declare a cluster, all of whose pools name it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct ClusterRow {
    /// Where its name may stand. Without one, it has that of the object.
    pub name: Vec<String>,
    /// Who runs the control plane, if no node does.
    pub platform: Option<Platform>,
    /// Where another name of it may stand.
    pub alias: Option<String>,
    /// Where a text may stand that says why it has nodes that are not declared.
    pub doubt: Option<String>,
    /// If one of these holds, it has nodes that are not declared.
    pub open_if: Conditions,
}
