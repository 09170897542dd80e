//! The chart catalogue: facts about charts that are not at hand. The comments become the descriptions of the schema.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What stands for the repository of an add-on of EKS.
pub(crate) const EKS_ADD_ONS: &str = "eks-add-ons";

/// What a chart makes of its values, as `taintlint describe-chart` prints it. A path is keys joined by dots.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct KnownChart {
    /// The name of the chart.
    pub name: String,
    /// The version that was seen.
    #[serde(default)]
    pub version: String,
    /// The range of versions that it holds for. By default, those that are compatible with `version`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub versions: Option<String>,
    /// The path of a map in the values. The chart makes `workloads` for each of its keys, which `{}` stands for in them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub each: Option<String>,
    /// The address of its repository holds one of these words. Without them, any repository will do.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub from: Vec<String>,
    /// The add-on of EKS that takes the same values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub add_on: Option<String>,
    /// What it may install.
    pub workloads: Vec<KnownWorkload>,
    /// The paths of tolerations that it may read, though for none of `workloads`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_lists: Vec<String>,
    /// The paths below which it may read tolerations under any name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub open: Vec<String>,
    /// The paths below which only earlier versions read tolerations, each with the range of those versions.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub removed: BTreeMap<String, String>,
}

/// A workload of a known chart.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct KnownWorkload {
    /// Its kind.
    pub kind: String,
    /// Its name, with `*` for that of the release.
    pub name: String,
    /// It is there only if the user sets these values.
    #[serde(rename = "if", skip_serializing_if = "BTreeMap::is_empty")]
    pub switched_on: BTreeMap<String, Value>,
    /// It is there only while the user leaves these values as they are.
    #[serde(rename = "while", skip_serializing_if = "BTreeMap::is_empty")]
    pub left_alone: BTreeMap<String, Value>,
    /// What it has by default, as in a pod spec: `tolerations`, `nodeSelector` and so on.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub defaults: BTreeMap<String, Value>,
    /// The values that give it tolerations.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tolerations: Vec<ValuePath>,
    /// The values that give it a `nodeSelector`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub node_selector: Vec<ValuePath>,
    /// The values that give it an `affinity`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub affinity: Vec<ValuePath>,
}

/// A value that reaches a workload.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct ValuePath {
    /// Where it stands in the values.
    pub path: String,
    /// It counts only if none of those before it is set.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fallback: bool,
    /// The positions of the default tolerations that stay when it is set. It replaces the others.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keeps: Vec<usize>,
    /// An empty list replaces them too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub clears: bool,
}

static CHARTS: LazyLock<Vec<KnownChart>> = LazyLock::new(|| {
    let table = |text| serde_json::from_str::<Vec<KnownChart>>(text).expect("a test reads the catalogue");
    [embedded!("add-ons"), embedded!("general-charts"), embedded!("charts")].into_iter().flat_map(table).collect()
});

/// The user's `own` rows, then ours.
pub(crate) fn all(own: &[KnownChart]) -> impl Iterator<Item = &KnownChart> {
    own.iter().chain(CHARTS.iter())
}

impl KnownChart {
    /// Whether it is the chart `name` of `repository`. Several makers have charts of one name, with other values.
    pub(crate) fn is(&self, name: &str, repository: Option<&str>) -> bool {
        match repository {
            Some(EKS_ADD_ONS) => self.add_on.as_deref() == Some(name),
            _ if self.name != name || self.from == [EKS_ADD_ONS] => false,
            // A mirror has the charts of many makers, under an address of its own.
            Some(address) if address.starts_with("oci://") && address.contains("mirror") => {
                !address.contains("bitnami")
            }
            Some(address) => self.from.is_empty() || self.from.iter().any(|word| address.contains(word)),
            None => true,
        }
    }

    /// The row for values that have these `keys` in the map that `each` names.
    pub(crate) fn for_keys<'k>(&self, keys: impl Iterator<Item = &'k str>) -> Self {
        let with_key = |key: &str| {
            let path = |path: &String| path.replace("{}", key);
            let switches = |switches: &BTreeMap<String, Value>| {
                switches.iter().map(|(own, value)| (path(own), value.clone())).collect()
            };
            let paths = |paths: &[ValuePath]| {
                paths.iter().map(|own| ValuePath { path: path(&own.path), ..own.clone() }).collect()
            };
            let workload = |own: &KnownWorkload| KnownWorkload {
                name: path(&own.name),
                switched_on: switches(&own.switched_on),
                left_alone: switches(&own.left_alone),
                tolerations: paths(&own.tolerations),
                node_selector: paths(&own.node_selector),
                affinity: paths(&own.affinity),
                ..own.clone()
            };
            self.workloads.iter().map(workload).collect::<Vec<_>>()
        };
        Self { workloads: keys.flat_map(with_key).collect(), ..self.clone() }
    }

    /// The paths of the tolerations that reach its workloads, some more than once.
    pub(crate) fn lists(&self) -> impl Iterator<Item = &str> {
        self.workloads.iter().flat_map(|workload| &workload.tolerations).map(|value_path| value_path.path.as_str())
    }
}

impl KnownWorkload {
    /// The paths of all the values that switch it or place it.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        let placing =
            [&self.tolerations, &self.node_selector, &self.affinity].into_iter().flatten().map(|own| &own.path);
        placing.chain(self.switched_on.keys()).chain(self.left_alone.keys()).map(String::as_str)
    }

    /// The lists to point a user at. One that arrives only because a template pastes a map of extras is not.
    pub(crate) fn proper_lists(&self) -> impl Iterator<Item = &str> {
        let is_pasted = |path: &str| path.rsplit('.').skip(1).any(|key| key.to_lowercase().contains("extra"));
        self.tolerations.iter().map(|value_path| value_path.path.as_str()).filter(move |path| !is_pasted(path))
    }
}
