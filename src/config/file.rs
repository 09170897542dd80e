//! The format of `.taintlint.yaml`. The comments on these types become the descriptions of its JSON Schema.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::{Deserialize, Deserializer, de};

use super::catalogue::KnownChart;
use super::kinds::Row;
use super::selection::{Agent, Ignore};
use super::{Installation, Policy, Rule, Severity, parse};
use crate::kube::{Gate, Labels, Plugin, Taint, Version};
use crate::source::Paths;
use crate::syntax::yaml::{self, Cause};

pub(crate) const FILE_NAME: &str = ".taintlint.yaml";

/// Configuration for taintlint. Paths are relative to the folder of this file.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "taintlint configuration")]
pub(crate) struct Config {
    /// A severity for a rule, or `off`.
    pub rules: BTreeMap<Rule, Level>,
    /// Files not to check, even when they are named, in `.gitignore` syntax.
    pub exclude: Paths,
    /// Findings not to report.
    pub(super) ignore: Vec<Ignore>,
    /// The taints, as `KEY[=VALUE]:EFFECT`, that an ordinary DaemonSet must tolerate.
    #[schemars(with = "Option<Vec<String>>")]
    pub critical_taints: Option<Vec<Taint>>,
    /// Feature gates that the cluster has switched on.
    #[schemars(with = "Vec<String>")]
    pub feature_gates: Vec<Gate>,
    /// Optional admission plugins that the cluster has switched on.
    #[schemars(with = "Vec<String>")]
    pub admission_plugins: Vec<Plugin>,
    /// The cluster's version of Kubernetes, such as "1.34". It sets the gates that are on by default, and goes to Helm.
    #[schemars(with = "Option<String>")]
    pub kube_version: Option<Version>,
    /// APIs that the cluster has, for Helm's `.Capabilities.APIVersions`.
    pub api_versions: Vec<String>,
    /// From where Kustomize may load files.
    pub load_restrictor: LoadRestrictor,
    /// The team's own rules.
    pub policies: Vec<Policy>,
    /// A file of accepted findings, written by `--write-baseline`.
    pub baseline: Option<PathBuf>,
    /// The whole cluster.
    pub cluster: Option<ClusterSource>,
    /// Which files go to which cluster.
    pub clusters: Vec<WrittenCluster>,
    /// The only cluster to judge by. What goes to another is left out.
    pub cluster_name: Option<String>,
    /// The files of values to evaluate Terraform with, in place of one instance for each that is found.
    pub var_files: Vec<PathBuf>,
    /// Values for the variables of Terraform's root modules. They count for more than any file.
    pub vars: BTreeMap<String, serde_json::Value>,
    /// Other clones, or folders of generated files, to read too.
    pub with: Vec<PathBuf>,
    /// The components of values that run on every node, as DaemonSets do.
    pub agents: Vec<Agent>,
    /// The files below this folder see no pools or overlays outside it.
    pub root: bool,
    /// `false` keeps each file to itself: no pools or overlays are looked for in other files.
    pub discover: Option<bool>,
    /// More rows for the kind table. They take the place of the built-in rows for their kinds.
    pub kinds: Vec<Row>,
    /// How `--render` renders a chart. A chart may be listed once for each of its sets of values.
    pub charts: Vec<Installation>,
    /// More rows for the chart catalogue, from `taintlint describe-chart`. They come before the built-in rows.
    pub known_charts: Vec<KnownChart>,
    /// Folders in which `--render` looks for the charts of releases, as folders or archives.
    pub chart_dirs: Vec<PathBuf>,
    /// Whether an editor renders charts and overlays on save. By default it does if `charts` or `chart-dirs` has an
    /// entry.
    pub render_on_save: Option<bool>,
}

/// From where Kustomize may load files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum LoadRestrictor {
    /// From the folder of each kustomization, as Kustomize does by default
    #[default]
    RootOnly,
    /// From anywhere in the repository
    Repository,
}

/// A severity, or `off`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    Error,
    Warning,
    Info,
    Off,
}

impl Level {
    pub(crate) fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Info => Some(Severity::Info),
            Self::Off => None,
        }
    }
}

/// Known nodes: a file or folder of manifests, a pool, or a list of those.
#[derive(Debug, JsonSchema)]
#[schemars(untagged)]
pub(crate) enum ClusterSource {
    Path(PathBuf),
    Pool(WrittenPool),
    Many(Vec<ClusterSource>),
}

/// A cluster, and the files that go to it.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Cluster")]
pub(crate) struct WrittenCluster {
    /// What findings call it. Without `nodes`, it has the pools that name it and those under its `paths`.
    pub name: String,
    /// The files, in `.gitignore` syntax.
    pub paths: Paths,
    /// All its nodes, as for `cluster`.
    pub nodes: Option<ClusterSource>,
}

/// Like nodes.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Pool")]
pub(crate) struct WrittenPool {
    /// What findings and tables call it.
    pub name: String,
    /// The labels of its nodes.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, String>")]
    pub labels: Labels,
    /// Their taints, as `KEY[=VALUE]:EFFECT`.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub taints: Vec<Taint>,
    /// The taints that they have only while they start.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub startup_taints: Vec<Taint>,
}

impl Config {
    /// An error starts with its line and column.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        // serde_yaml takes long to find that a text is past its limits.
        for error in yaml::split(text).iter().filter_map(|document| yaml::parse(document).err()) {
            if !matches!(error.cause, Cause::Syntax(_)) {
                let line = text[..error.span.start as usize].matches('\n').count() + 1;
                return Err(format!("{line}:1: {}", error.cause));
            }
        }
        parse::from_yaml::<Option<Self>>(text).map(Option::unwrap_or_default)
    }

    pub(crate) fn schema() -> String {
        format!(
            "{:#}\n",
            schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<Self>().as_value()
        )
    }
}

/// Written out, since a derived untagged enum reports neither what is wrong nor where.
impl<'de> Deserialize<'de> for ClusterSource {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = ClusterSource;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a path, a pool or a list of those")
            }

            fn visit_str<E: de::Error>(self, path: &str) -> Result<ClusterSource, E> {
                Ok(ClusterSource::Path(path.into()))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<ClusterSource, A::Error> {
                WrittenPool::deserialize(MapAccessDeserializer::new(map)).map(ClusterSource::Pool)
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<ClusterSource, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(ClusterSource::Many)
            }
        }
        deserializer.deserialize_any(Visitor)
    }
}
