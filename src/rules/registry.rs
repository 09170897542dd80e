//! The rules by name, and what their files in `rules/` say about them.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use serde::Deserialize;

use super::Severity;
use crate::syntax::spelling;

macro_rules! rules {
    ($($rule:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) enum Rule { $($rule),* }

        impl Rule {
            pub(crate) const ALL: &[Self] = &[$(Self::$rule),*];
            pub(crate) const NAMES: &[&str] = &[$($name),*];
            const FILES: &[&str] = &[$(embedded!($name)),*];
        }
    };
}

rules! {
    InvalidEffect = "invalid-effect",
    SecondsWithoutNoExecute = "seconds-without-noexecute",
    DaemonSetMissingTolerations = "daemonset-missing-tolerations",
    InvalidOperator = "invalid-operator",
    InvalidKey = "invalid-key",
    InvalidValue = "invalid-value",
    EmptyKeyNeedsExists = "empty-key-needs-exists",
    ExistsWithValue = "exists-with-value",
    WrongType = "wrong-type",
    UnknownField = "unknown-field",
    MisplacedTolerations = "misplaced-tolerations",
    DuplicateEntry = "duplicate-entry",
    InvalidYaml = "invalid-yaml",
    UnresolvedPlaceholder = "unresolved-placeholder",
    RepeatedKey = "repeated-key",
    BlanketToleration = "blanket-toleration",
    LegacyTaint = "legacy-taint",
    MisspeltKey = "misspelt-key",
    NeverMatches = "never-matches",
    IneffectiveSeconds = "ineffective-seconds",
    SelectsUntolerated = "selects-untolerated",
    InconsistentTolerations = "inconsistent-tolerations",
    ReplacedTolerations = "replaced-tolerations",
    DroppedTolerations = "dropped-tolerations",
    ValuesShape = "values-shape",
    DaemonSetMissesNode = "daemonset-misses-node",
    DaemonSetOnVirtualNode = "daemonset-on-virtual-node",
    Unschedulable = "unschedulable",
    EvictionLoop = "eviction-loop",
    StartupTaint = "startup-taint",
    TolerationWithoutSelector = "toleration-without-selector",
    NotWhitelisted = "not-whitelisted",
    ForbiddenUpdate = "forbidden-update",
    LostToleration = "lost-toleration",
    Policy = "policy",
    UnusedSuppression = "unused-suppression",
}

/// What a rule must be given before its silence means anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Needs {
    #[default]
    Nothing,
    /// Kubernetes objects, which a values file does not have.
    Objects,
    /// Known nodes or namespaces.
    Cluster,
    /// `--render`.
    Render,
    /// `--probe`.
    Probe,
    /// `taintlint diff`.
    Diff,
}

/// A file in `rules/`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Page {
    pub severity: Severity,
    pub summary: String,
    pub explanation: String,
    #[serde(default)]
    pub needs: Needs,
    /// The configuration that the examples assume.
    pub config: Option<String>,
    /// What the examples are an update of.
    pub before: Option<String>,
    pub bad: String,
    pub good: String,
}

impl Rule {
    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Read on first use, so that a clean run reads none.
    pub(crate) fn page(self) -> &'static Page {
        static PAGES: [OnceLock<Page>; Rule::ALL.len()] = [const { OnceLock::new() }; Rule::ALL.len()];
        PAGES[self as usize]
            .get_or_init(|| serde_json::from_str(Self::FILES[self as usize]).expect("a test reads every rule"))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Rule {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL
            .iter()
            .copied()
            .find(|rule| rule.name() == name)
            .ok_or_else(|| spelling::unknown("rule", name, Self::NAMES))
    }
}

impl schemars::JsonSchema for Rule {
    fn schema_name() -> Cow<'static, str> {
        "Rule".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string", "enum": Self::NAMES})
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RuleSet(u64);

impl RuleSet {
    pub(crate) fn contains(self, rule: Rule) -> bool {
        self.0 >> rule as u32 & 1 == 1
    }
}

impl FromIterator<Rule> for RuleSet {
    fn from_iter<I: IntoIterator<Item = Rule>>(rules: I) -> Self {
        Self(rules.into_iter().fold(0, |set, rule| set | 1 << rule as u32))
    }
}
