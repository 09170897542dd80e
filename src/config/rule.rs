//! The rules by name, and what their files in `rules/` say about them.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use serde::Deserialize;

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
    IgnoredTaints = "ignored-taints",
    AutoscalerHint = "autoscaler-hint",
    RepeatedToleration = "repeated-toleration",
    UnmatchedToleration = "unmatched-toleration",
    UnappliedPatch = "unapplied-patch",
    LostPlacement = "lost-placement",
    Unjudged = "unjudged",
    RefusedTaint = "refused-taint",
    ImplicitTaint = "implicit-taint",
}

/// How much a finding matters.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize, serde::Serialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    /// Advice.
    Info,
    /// Kubernetes accepts it, and it will hurt.
    Warning,
    /// Kubernetes refuses it.
    Error,
}

impl Severity {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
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

/// What a rule has an opinion on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Judges {
    /// How something is written, which is as wrong in a base or a patch as anywhere.
    #[default]
    Writing,
    /// What a workload ends up with, which an overlay may still change.
    Outcome,
}

/// What is at fault in rendered output, which decides whether the values or the template wrote it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Blame {
    /// What a list holds or lacks.
    #[default]
    Content,
    /// A key, which is the template's to write.
    Key,
    /// The type of a value. Quotes are the template's to add.
    Type,
}

/// A file in `rules/`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Page {
    pub severity: Severity,
    pub summary: String,
    pub explanation: String,
    #[serde(default)]
    pub needs: Needs,
    #[serde(default)]
    pub judges: Judges,
    #[serde(default)]
    pub blames: Blame,
    /// Of rules that ask for the same tolerations with the same severity, the one with the lowest number speaks.
    pub precedence: Option<u8>,
    /// It names the cause of what other rules miss at the same place, in whichever workloads.
    #[serde(default)]
    pub root_cause: bool,
    /// The rule whose finding at the same place says it better.
    pub yields_to: Option<Rule>,
    /// If it appears once a probe has put valid entries in a value, the template is at fault. A faulty key or effect
    /// may only mean that the entries are not in the chart's own shape.
    #[serde(default)]
    pub template_fault: bool,
    /// It stands on a changed line, which is often not the workload's.
    #[serde(default)]
    pub stands_on_change: bool,
    /// Its findings about one list in one cluster are shown as one.
    #[serde(default)]
    pub joins: bool,
    /// It says only that something is not known.
    #[serde(default)]
    pub about_unknown: bool,
    /// An ignore comment is no way to deal with it, so an editor offers none.
    #[serde(default)]
    pub no_comment: bool,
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

    pub(crate) fn is_on_by_default(self) -> bool {
        self != Self::Unjudged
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

/// Has room for every rule, however many there are.
#[derive(Clone, Copy, Debug)]
pub(super) struct RuleSet([bool; Rule::ALL.len()]);

impl RuleSet {
    pub(super) fn of(is_member: impl Fn(Rule) -> bool) -> Self {
        Self(std::array::from_fn(|at| is_member(Rule::ALL[at])))
    }

    pub(super) fn contains(&self, rule: Rule) -> bool {
        self.0[rule as usize]
    }
}
