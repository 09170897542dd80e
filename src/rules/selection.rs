//! How the configuration picks files and objects.

use std::path::Path;

use globset::{Glob, GlobSet};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::kube::{Labels, Resource, Str};
use crate::source::Paths;

/// Patterns for names, with `*` and `?`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<String>")]
#[schemars(with = "Vec<String>")]
pub(crate) struct Names(GlobSet);

impl TryFrom<Vec<String>> for Names {
    type Error = globset::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, globset::Error> {
        GlobSet::new(patterns.iter().map(|pattern| Glob::new(pattern)).collect::<Result<Vec<_>, _>>()?).map(Self)
    }
}

impl Names {
    fn allow(&self, name: Option<&str>) -> bool {
        self.0.is_empty() || name.is_some_and(|name| self.0.is_match(name))
    }
}

/// Picks objects. Each key that is given must match, by any one of its patterns.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Selection {
    /// Files, relative to the configuration file.
    pub paths: Paths,
    /// Kinds.
    pub kinds: Names,
    /// Names.
    pub names: Names,
    /// Namespaces. An object that names none counts as in `default`.
    pub namespaces: Names,
    /// Labels that a workload or its pods must all have.
    #[schemars(with = "std::collections::BTreeMap<String, String>")]
    pub labels: Labels,
}

impl Selection {
    pub(crate) fn matches(&self, path: &Path, resource: Option<&Resource>, labels: &[Box<[(Str, Str)]>]) -> bool {
        (self.paths.is_empty() || self.paths.matches(path, false))
            && self.kinds.allow(resource.map(|it| it.kind.as_str()))
            && self.names.allow(resource.and_then(|it| it.name.as_deref()))
            && self.namespaces.allow(resource.map(|it| it.namespace.as_deref().unwrap_or("default")))
            && self.labels.iter().all(|(key, value)| labels.iter().flatten().any(|(its, is)| (its, is) == (key, value)))
    }
}
