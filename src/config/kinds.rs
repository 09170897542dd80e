//! The kind table: where each kind holds its tolerations and taints.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::kube::{Controller, Effect};

/// Where some kinds hold tolerations or taints. A path is keys joined by dots, with `[]` after a key for each item of
/// a list and `*` for each key of a map.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Row {
    /// The API group: empty for the core group, `*.example.com` for a domain and all below it. Without it, the row is
    /// for documents that have no `apiVersion` or no `kind`.
    pub group: Option<String>,
    /// The kinds. Without them, every kind of the group.
    pub kinds: Vec<String>,
    /// Say nothing about these kinds: they only look as if they held pod tolerations.
    pub ignore: bool,
    /// The path of a whole pod spec. It makes the kind a workload, which every rule and command judges.
    pub pod: Option<String>,
    /// What creates the pods of `pod`.
    pub controller: Controller,
    /// The paths of lists of tolerations.
    pub tolerations: Vec<String>,
    /// The paths of taints.
    pub taints: Vec<String>,
    /// The paths of taints that a node has only while it starts.
    pub startup_taints: Vec<String>,
    /// How the taints are written.
    pub form: Form,
    /// Which effects there are, and how they are spelt.
    pub effects: Effects,
    /// Fields that an entry may have besides the usual ones.
    pub extra_fields: Vec<String>,
    /// Whether duplicate entries are refused, across all the lists of the row.
    pub unique: bool,
    /// The row is not confirmed, so what it finds is a warning at most.
    pub unverified: bool,
    /// The paths of strings that hold Helm values as YAML.
    pub values: Vec<String>,
    /// The paths of Kustomize patches: strings, or maps with `patch` and `target`.
    pub patches: Vec<String>,
    /// The paths of strings that hold kubeadm configuration.
    pub kubeadm: Vec<String>,
    /// What the object adds to the known cluster.
    pub declares: Option<Declares>,
}

/// How taints are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Form {
    /// A list of maps with `key`, `value` and `effect`.
    #[default]
    List,
    /// One such map.
    One,
    /// `key=value:Effect` strings: a list of them, or one string with commas.
    Strings,
    /// A map of `key: "value:Effect"`.
    Map,
    /// Either `list` or `map`.
    ListOrMap,
}

/// Which effects there are, and how they are spelt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Effects {
    /// `NoSchedule`.
    #[default]
    Kubernetes,
    /// `NO_SCHEDULE`.
    Upper,
    /// `no-schedule`.
    Kebab,
    /// The effects and the rules of devices (Dynamic Resource Allocation).
    Device,
}

impl Effects {
    pub(crate) fn names(self) -> &'static [(&'static str, Effect)] {
        use Effect::{NoExecute, NoSchedule, PreferNoSchedule};
        match self {
            Self::Kubernetes => Effect::NAMES,
            Self::Device => Effect::DEVICE_NAMES,
            Self::Upper => {
                &[("NO_SCHEDULE", NoSchedule), ("PREFER_NO_SCHEDULE", PreferNoSchedule), ("NO_EXECUTE", NoExecute)]
            }
            Self::Kebab => {
                &[("no-schedule", NoSchedule), ("prefer-no-schedule", PreferNoSchedule), ("no-execute", NoExecute)]
            }
        }
    }
}

/// What an object adds to the known cluster, by the kind whose layout it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Declares {
    /// A Node.
    Node,
    /// A Karpenter NodePool or Provisioner.
    Karpenter,
    /// An eksctl ClusterConfig.
    Eksctl,
    /// A RuntimeClass.
    RuntimeClass,
    /// A Namespace.
    Namespace,
}

impl Row {
    /// The paths of its lists, but for that of its pod.
    pub(crate) fn list_paths(&self) -> impl Iterator<Item = &str> {
        self.tolerations.iter().chain(&self.taints).chain(&self.startup_taints).map(String::as_str)
    }

    /// Whether an object of its kinds counts even if it has no list.
    pub(crate) fn counts_by_kind(&self) -> bool {
        self.pod.is_some() || self.declares.is_some()
    }

    /// Whether it is for documents without a kind, and one of its paths starts with `key`.
    pub(crate) fn starts_with(&self, key: &str) -> bool {
        let strings = self.values.iter().chain(&self.patches).chain(&self.kubeadm).chain(&self.pod).map(String::as_str);
        self.group.is_none() && self.list_paths().chain(strings).any(|path| path.split(['.', '[']).next() == Some(key))
    }

    fn matches(&self, group: Option<&str>, kind: &str) -> bool {
        let in_group = match (self.group.as_deref(), group) {
            (Some(pattern), Some(group)) if pattern.starts_with("*.") => {
                group == &pattern[2..] || group.ends_with(&pattern[1..])
            }
            (own, group) => own == group,
        };
        in_group && (self.kinds.is_empty() || self.kinds.iter().any(|own| own == kind))
    }
}

fn table(text: &str) -> Vec<Row> {
    serde_json::from_str(text).expect("a test reads the kind table")
}

static BUILT_IN: LazyLock<Vec<Row>> = LazyLock::new(|| table(embedded!("built-in-kinds")));
static CUSTOM: LazyLock<Vec<Row>> = LazyLock::new(|| table(embedded!("custom-kinds")));

/// The rows for a kind, and whether it is built into Kubernetes. The user's rows take the place of ours.
pub(crate) fn rows<'a>(own: &'a [Row], group: Option<&str>, kind: &str) -> (Vec<&'a Row>, bool) {
    let matching = |table: &'a [Row]| {
        let rows: Vec<_> = table.iter().filter(|row| row.matches(group, kind)).collect();
        (!rows.is_empty()).then_some(rows)
    };
    let built_in = || matching(&BUILT_IN).map(|rows| (rows, true));
    let found = matching(own).map(|rows| (rows, false)).or_else(built_in);
    found.unwrap_or_else(|| (matching(&CUSTOM).unwrap_or_default(), false))
}

/// Our own rows.
pub(crate) fn all<'a>() -> impl Iterator<Item = &'a Row> {
    BUILT_IN.iter().chain(CUSTOM.iter())
}
