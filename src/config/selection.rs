//! How the configuration picks files and objects.

use std::path::Path;

use globset::{Glob, GlobSet};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Rule;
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

/// What a selection is tried on.
#[derive(Clone, Copy)]
pub(crate) struct Trial<'a> {
    /// Relative to the configuration file.
    pub path: &'a Path,
    /// The same for the kustomization of the overlay that builds it.
    pub overlay: Option<&'a Path>,
    pub resource: Option<&'a Resource>,
    /// Those of a workload, and those of its pods.
    pub labels: &'a [Box<[(Str, Str)]>],
}

/// Defines a struct that has the keys of a selection beside its own. With serde's `flatten`, errors would lose their
/// positions and `labels: {tier: 1}` would be refused.
macro_rules! selection {
    ($(#[$about:meta])* struct $name:ident { $($own_fields:tt)* }) => {
        $(#[$about])*
        #[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub(crate) struct $name {
            $($own_fields)*
            /// Files, relative to the configuration file.
            paths: Paths,
            /// Kinds.
            kinds: Names,
            /// Names.
            names: Names,
            /// Namespaces. An object that names none counts as in `default`.
            namespaces: Names,
            /// Labels that a workload or its pods must all have.
            #[schemars(with = "std::collections::BTreeMap<String, String>")]
            labels: Labels,
        }

        impl $name {
            pub(crate) fn matches(&self, Trial { path, overlay, resource, labels }: Trial) -> bool {
                let has_label = |wanted| labels.iter().flatten().any(|(key, value)| (key, value) == wanted);
                (self.paths.is_empty() || overlay.into_iter().chain([path]).any(|path| self.paths.matches(path, false)))
                    && self.kinds.allow(resource.map(|resource| resource.kind.as_str()))
                    && self.names.allow(resource.and_then(|resource| resource.name.as_deref()))
                    && self.namespaces.allow(resource.map(Resource::namespace_or_default))
                    && self.labels.iter().all(has_label)
            }
        }
    };
}

selection! {
    /// Picks objects. Each key that is given must match, by any one of its patterns.
    struct Selection {}
}

selection! {
    /// Findings not to report. Each key that is given must match, by any one of its patterns.
    struct Ignore {
        /// The rules; by default all.
        rules: Vec<Rule>,
        /// Why, for the next reader.
        reason: String,
    }
}

selection! {
    /// Components that run on every node. Each key that is given must match, by any one of its patterns.
    struct Agent {
        /// The path of the component within the values, or within an operator's resource. By default the top.
        pub values: String,
    }
}

impl Agent {
    /// Whether it could pick something in the file at a relative `path`.
    pub(crate) fn may_be_in(&self, path: &Path) -> bool {
        self.paths.is_empty() || self.paths.matches(path, false)
    }
}

impl Ignore {
    pub(super) fn is_for(&self, rule: Rule) -> bool {
        self.rules.is_empty() || self.rules.contains(&rule)
    }
}

impl Selection {
    /// Whether it asks for anything but the path and the namespace.
    pub(super) fn needs_identity(&self) -> bool {
        !self.kinds.0.is_empty() || !self.names.0.is_empty() || !self.labels.is_empty()
    }

    pub(super) fn needs_namespace(&self) -> bool {
        !self.namespaces.0.is_empty()
    }
}
