//! A row of the kind table. The comments become the descriptions of the JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::pool::{ClusterRow, Conditions, PoolRow};
use crate::kube::{Controller, Effect, Taint};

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
    /// If there are any, the row holds only for a document that meets one of them.
    pub when: Conditions,
    /// Say nothing about these kinds, but for the entries under `tolerations`: they only look as if they held pods.
    pub ignore: bool,
    /// The path of a whole pod spec. It makes the kind a workload, which every rule and command judges.
    pub pod: Option<String>,
    /// The paths of maps that an operator makes pods of. Each is a workload, with the `tolerations` at or below it, and
    /// the `nodeSelector` and `affinity` beside those.
    pub pods: Vec<String>,
    /// If there are any, a map at `pods` counts only if it has one of these keys.
    pub pod_keys: Vec<String>,
    /// The paths of maps whose tolerations and selector hold for each of `pods` that has none of its own.
    pub shared: Vec<String>,
    /// What of `shared` a pod gets even if it has its own.
    pub joins: Vec<Joined>,
    /// The first of `pods` is made even if its map is absent, as long as there is one at this path.
    pub implied_by: Option<String>,
    /// The path of a map whose selector the pods follow, whatever their own says.
    pub goes_with: Option<String>,
    /// The taints that the pods tolerate by default, as `KEY[=VALUE]:EFFECT`. Without a value, any will do.
    #[schemars(with = "Vec<String>")]
    pub tolerates: Vec<Taint>,
    /// If one of these holds, a pod may get its placement from elsewhere. They start at the pod, or after a `/` where
    /// the other paths do.
    pub open_if: Conditions,
    /// Where the address of an API server may stand, if the pods are for another cluster. It starts as `open-if` does.
    pub server: Option<String>,
    /// The pods are for the nodes with the device that they tolerate.
    pub device_plugin: bool,
    /// What findings call the pods, in place of their paths.
    pub title: Option<String>,
    /// What creates the pods of `pod` and `pods`.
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
    /// Usual fields that an entry may not have, such as `timeAdded`.
    pub absent_fields: Vec<String>,
    /// Fields that every entry must have, besides a taint's key and effect.
    pub required_fields: Vec<String>,
    /// The only values of some extra fields.
    pub choices: BTreeMap<String, Vec<String>>,
    /// How long a key may be with its prefix, if that is less than Kubernetes allows.
    pub key_limit: Option<u8>,
    /// Whether duplicate entries are refused, across the lists that stand in one map.
    pub unique: bool,
    /// The kind has no other lists than those of its rows, so one at another path is misplaced.
    pub complete: bool,
    /// The keys under which even a complete kind may hold anything.
    pub free_keys: Vec<String>,
    /// Places where taints are accepted, and never reach a node.
    pub dead_ends: Vec<DeadEnd>,
    /// The paths of maps of AWS tags that the cluster autoscaler reads. Each stands beside the taints of its pool.
    pub autoscaler_tags: Vec<String>,
    /// The cluster autoscaler reads its `capacity.cluster-autoscaler.kubernetes.io` annotations.
    pub autoscaler_annotations: bool,
    /// The row is not confirmed, so what it finds is a warning at most.
    pub unverified: bool,
    /// The paths of maps of Helm values. In a complete kind, that is where lists belong.
    pub values_maps: Vec<String>,
    /// The paths of strings that hold Helm values as YAML.
    pub values: Vec<String>,
    /// The paths of Kustomize patches: strings, or maps with `patch` and `target`.
    pub patches: Vec<String>,
    /// The paths of strings that hold kubeadm configuration.
    pub kubeadm: Vec<String>,
    /// What it has installed or applied.
    pub deploys: Option<Deploys>,
    /// What the object adds to the known cluster.
    pub declares: Option<Declares>,
    /// The pools that it declares.
    pub pools: Vec<PoolRow>,
    /// The cluster that it declares.
    pub cluster: Option<ClusterRow>,
}

/// A part of a pod's placement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Joined {
    /// Its tolerations.
    Tolerations,
    /// The labels that it selects.
    Selector,
}

/// A place where taints never reach a node.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct DeadEnd {
    /// Where they stand.
    pub path: String,
    /// It holds only if these paths have these values.
    #[serde(default)]
    pub when: BTreeMap<String, String>,
    /// It does not hold if this path has a value.
    pub unless: Option<String>,
    /// Why they do not, after "since".
    pub why: String,
    /// What to do about it.
    pub help: String,
    /// The key that was meant, if renaming mends it.
    pub rename: Option<String>,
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
    /// A list of such strings, and never one alone.
    StringList,
    /// A map of `key: "value:Effect"`.
    Map,
    /// Either `list` or `map`.
    ListOrMap,
    /// Either `list` or `strings`, entry by entry, where the kind is not known.
    #[serde(skip)]
    Any,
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
    /// Any of the spellings of node taints, where the kind is not known.
    #[serde(skip)]
    Any,
}

impl Effects {
    pub(crate) fn names(self) -> &'static [(&'static str, Effect)] {
        use Effect::{NoExecute, NoSchedule, PreferNoSchedule};
        const ALL: &[(&str, Effect)] = &[
            ("NoSchedule", NoSchedule),
            ("PreferNoSchedule", PreferNoSchedule),
            ("NoExecute", NoExecute),
            ("NO_SCHEDULE", NoSchedule),
            ("PREFER_NO_SCHEDULE", PreferNoSchedule),
            ("NO_EXECUTE", NoExecute),
            ("no-schedule", NoSchedule),
            ("prefer-no-schedule", PreferNoSchedule),
            ("no-execute", NoExecute),
        ];
        match self {
            Self::Kubernetes => Effect::NAMES,
            Self::Device => Effect::DEVICE_NAMES,
            Self::Upper => &ALL[3..6],
            Self::Kebab => &ALL[6..],
            Self::Any => ALL,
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

/// How an object has something installed or applied, by the kind whose layout it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Deploys {
    /// A Flux HelmRelease.
    FluxRelease,
    /// A Flux Kustomization, or a FluxInstance.
    FluxKustomization,
    /// A source of Flux that others refer to.
    FluxSource,
    /// An Argo CD Application.
    ArgoApplication,
    /// An Argo CD ApplicationSet.
    ArgoSet,
    /// A k3s HelmChart.
    K3sChart,
    /// A k3s HelmChartConfig.
    K3sConfig,
    /// A HelmChartProxy of Cluster API.
    HelmChartProxy,
    /// A HelmOp of Fleet.
    Fleet,
    /// An entry of a kustomization's `helmCharts`.
    KustomizeChart,
    /// A release that a program declares, with cdk8s, CDK or Pulumi.
    Program,
    /// A `helm install` or `helm upgrade` in a script.
    Command,
    /// A release that Terraform declares.
    Terraform,
}

impl Row {
    /// The paths of its lists, but for that of its pod.
    pub(crate) fn list_paths(&self) -> impl Iterator<Item = &str> {
        let dead_ends = self.dead_ends.iter().map(|dead_end| &dead_end.path);
        self.tolerations.iter().chain(&self.taints).chain(&self.startup_taints).chain(dead_ends).map(String::as_str)
    }

    /// The paths of its strings that hold YAML.
    pub(crate) fn string_paths(&self) -> impl Iterator<Item = &str> {
        self.values.iter().chain(&self.patches).chain(&self.kubeadm).map(String::as_str)
    }

    /// Whether an object of its kinds counts even if it has no list.
    pub(crate) fn counts_by_kind(&self) -> bool {
        let has_pods = self.pod.is_some() || !self.pods.is_empty();
        has_pods
            || self.makes_surroundings() && self.when.is_empty()
            || self.autoscaler_annotations
            || !self.autoscaler_tags.is_empty()
    }

    pub(crate) fn is_about_pods(&self) -> bool {
        self.effects != Effects::Device && !self.tolerations.is_empty()
    }

    /// Whether an object of its kinds bears on the workloads of other files.
    pub(crate) fn makes_surroundings(&self) -> bool {
        self.declares.is_some() || self.cluster.is_some() || !self.pools.is_empty() || self.deploys.is_some()
    }

    /// Whether it is for documents without a kind, and one of its paths starts with `key`.
    pub(crate) fn starts_with(&self, key: &str) -> bool {
        let mut paths = self.list_paths().chain(self.string_paths()).chain(self.pod.as_deref());
        self.group.is_none() && paths.any(|path| path.split(['.', '[']).next() == Some(key))
    }

    pub(super) fn matches(&self, group: Option<&str>, kind: &str) -> bool {
        let is_in_group = || match (self.group.as_deref(), group) {
            (Some(pattern), Some(group)) if pattern.starts_with("*.") => {
                group == &pattern[2..] || group.ends_with(&pattern[1..])
            }
            (own, group) => own == group,
        };
        (self.kinds.is_empty() || self.kinds.iter().any(|own| own == kind)) && is_in_group()
    }
}
