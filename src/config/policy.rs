//! A team's own rule.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Selection, Severity, Trial};
use crate::kube::Taint;

/// Workloads that must, or must not, tolerate some taints.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Policy {
    /// Shown in each finding.
    pub name: Option<String>,
    /// The workloads that it holds for; by default all.
    #[serde(default, rename = "match")]
    pub chosen: Selection,
    /// The workloads that are exempt.
    pub except: Option<Selection>,
    /// Taints, as `KEY[=VALUE]:EFFECT`.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub must_tolerate: Vec<Taint>,
    /// Taints, as `KEY[=VALUE]:EFFECT`.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub must_not_tolerate: Vec<Taint>,
    /// The team's own words, added to each finding.
    pub message: Option<String>,
    /// By default that of the rule `policy`.
    pub severity: Option<Severity>,
}

impl Policy {
    /// Whether a workload of which only the path is known, and perhaps the namespace, may be exempt all the same.
    pub(crate) fn may_exempt_unknown(&self, knows_namespace: bool) -> bool {
        self.except
            .as_ref()
            .is_some_and(|except| except.needs_identity() || except.needs_namespace() && !knows_namespace)
    }

    pub(crate) fn holds_for(&self, workload: Trial) -> bool {
        self.chosen.matches(workload) && !self.except.as_ref().is_some_and(|except| except.matches(workload))
    }
}
