//! The format of `.taintlint.yaml`. The comments on these types become the descriptions of its JSON Schema.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::{Deserialize, Deserializer, de};

use crate::deploy::helm::Release;
use crate::extract::kinds::Row;
use crate::kube::{Gate, Labels, Plugin, Taint};
use crate::rules::policy::Policy;
use crate::rules::selection::{Names, Selection};
use crate::rules::{Rule, Severity};
use crate::source::{Failure, Paths, text};
use crate::syntax::spelling;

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
    pub ignore: Vec<Ignore>,
    /// The taints, as `KEY[=VALUE]:EFFECT`, that an ordinary DaemonSet must tolerate.
    #[schemars(with = "Option<Vec<String>>")]
    pub critical_taints: Option<Vec<Taint>>,
    /// Feature gates that the cluster has switched on.
    #[schemars(with = "Vec<String>")]
    pub feature_gates: Vec<Gate>,
    /// Optional admission plugins that the cluster has switched on.
    #[schemars(with = "Vec<String>")]
    pub admission_plugins: Vec<Plugin>,
    /// The team's own rules.
    pub policies: Vec<Policy>,
    /// A file of accepted findings, written by `--write-baseline`.
    pub baseline: Option<PathBuf>,
    /// The whole cluster.
    pub cluster: Option<ClusterSource>,
    /// More rows for the kind table. They take the place of the built-in rows for their kinds.
    pub kinds: Vec<Row>,
    /// How `--render` renders a chart. A chart may be listed once for each of its sets of values.
    pub charts: Vec<Release>,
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

/// Findings not to report. Each key that is given must match, by any one of its patterns.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Ignore {
    /// The rules; by default all.
    pub rules: Vec<Rule>,
    /// Why, for the next reader.
    reason: String,
    /// Files, relative to the configuration file.
    paths: Paths,
    /// Kinds.
    kinds: Names,
    /// Names.
    names: Names,
    /// Namespaces. An object that names none counts as in `default`.
    namespaces: Names,
    /// Labels that a workload or its pods must all have.
    #[schemars(with = "BTreeMap<String, String>")]
    labels: Labels,
}

impl Ignore {
    pub(crate) fn into_parts(self) -> (Vec<Rule>, Selection) {
        let Self { rules, reason: _, paths, kinds, names, namespaces, labels } = self;
        (rules, Selection { paths, kinds, names, namespaces, labels })
    }
}

/// Known nodes: a file or folder of manifests, a pool, or a list of those.
#[derive(Debug, JsonSchema)]
#[schemars(untagged)]
pub(crate) enum ClusterSource {
    Path(PathBuf),
    Pool(Pool),
    Many(Vec<ClusterSource>),
}

/// Like nodes.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Pool {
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
    pub(crate) fn load(path: &Path) -> Result<Self, Failure> {
        Self::parse(&text::read(path)?).map_err(|error| Failure(format!("{}:{error}", path.display())))
    }

    /// An error starts with its line and column.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        serde_yaml::from_str::<Option<Self>>(text).map(Option::unwrap_or_default).map_err(|error| {
            let (line, column) = error.location().map_or((1, 1), |at| (at.line(), at.column()));
            let message = error.to_string().replacen(&format!(" at line {line} column {column}"), "", 1);
            format!("{line}:{column}: {}", with_nearest(&message).unwrap_or(message))
        })
    }

    pub(crate) fn schema() -> String {
        format!(
            "{:#}\n",
            schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<Self>().as_value()
        )
    }
}

/// Turns serde's "unknown field `x`, expected one of `a`, `b`" into a message with the nearest name.
fn with_nearest(message: &str) -> Option<String> {
    let nouns = [("unknown field `", "key"), ("unknown variant `", "value")];
    let (place, rest, noun) =
        nouns.iter().find_map(|(start, noun)| message.split_once(start).map(|it| (it.0, it.1, noun)))?;
    let (written, expected) = rest.rsplit_once("`, expected")?;
    let names: Vec<_> = expected.split('`').skip(1).step_by(2).collect();
    Some(format!("{place}{}", spelling::unknown(noun, written, &names)))
}

/// Parses a string while the deserializer stands on it, so that an error has that string's position.
struct Parsed<T>(fn(&str) -> Result<T, String>);

impl<T> de::Visitor<'_> for Parsed<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        self.0(text).map_err(E::custom)
    }
}

macro_rules! deserialize_by {
    ($($type:ty => $parse:expr,)*) => {$(
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str(Parsed($parse))
            }
        }
    )*};
}

deserialize_by! {
    Rule => str::parse,
    Taint => |text| text.parse::<Taint>().map_err(|error| error.to_string()),
    Gate => gate,
    Plugin => plugin,
}

/// `NAME`, or `NAME=true` as the API server takes it.
pub(crate) fn gate(text: &str) -> Result<Gate, String> {
    spelling::look_up("feature gate", text.strip_suffix("=true").unwrap_or(text), Gate::NAMES)
}

pub(crate) fn plugin(text: &str) -> Result<Plugin, String> {
    spelling::look_up("admission plugin", text, Plugin::NAMES)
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
                Pool::deserialize(MapAccessDeserializer::new(map)).map(ClusterSource::Pool)
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<ClusterSource, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(ClusterSource::Many)
            }
        }
        deserializer.deserialize_any(Visitor)
    }
}
