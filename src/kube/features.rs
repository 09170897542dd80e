//! The switches of a control plane that change what it does with tolerations.

/// A feature gate of the API server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gate {
    /// Allows the operators `Gt` and `Lt`.
    ComparisonOperators,
    /// Allows a Job that ran and was suspended again to change its tolerations.
    MutableSuspendedJobs,
    /// Accepted for completeness: device taints are validated whether or not their gates are on.
    DeviceTaints,
}

impl Gate {
    pub(crate) const NAMES: &[(&str, Self)] = &[
        ("TaintTolerationComparisonOperators", Self::ComparisonOperators),
        ("MutableSchedulingDirectivesForSuspendedJobs", Self::MutableSuspendedJobs),
        ("DRADeviceTaints", Self::DeviceTaints),
        ("DRADeviceTaintRules", Self::DeviceTaints),
    ];

    /// The minor version from which it is on by default.
    fn on_from(self) -> Option<u32> {
        match self {
            Self::ComparisonOperators => None,
            Self::MutableSuspendedJobs | Self::DeviceTaints => Some(36),
        }
    }
}

/// An admission plugin that is off by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Plugin {
    ExtendedResourceToleration,
    PodTolerationRestriction,
}

impl Plugin {
    pub(crate) const NAMES: &[(&str, Self)] = &[
        ("ExtendedResourceToleration", Self::ExtendedResourceToleration),
        ("PodTolerationRestriction", Self::PodTolerationRestriction),
    ];
}

/// What keeps pods off the control plane of a cluster. Of two signs that are as near, the later counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ControlPlane {
    /// `node-role.kubernetes.io/control-plane`, as kubeadm sets it.
    #[default]
    Tainted,
    /// That or `master`; it is not known which.
    Either,
    /// `node-role.kubernetes.io/master`, as on OpenShift.
    Master,
    /// Nothing: a provider runs it, or it takes pods.
    Untainted,
}

/// A service that runs the control plane, out of the reach of any pod.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Platform {
    Eks,
    Gke,
    Aks,
    /// One of which nothing else is known.
    Other,
}

/// A release of Kubernetes, such as `1.34`, `v1.34.3` or `1.34.3-eks-5e0fdde`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Version {
    pub major: u32,
    pub minor: u32,
    /// As the user wrote it.
    pub text: String,
}

impl std::str::FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut numbers = text.trim_start_matches('v').split('.').map(|part| part.parse().ok());
        match (numbers.next().flatten(), numbers.next().flatten()) {
            (Some(major), Some(minor)) => Ok(Self { major, minor, text: text.to_owned() }),
            _ => Err(format!("`{text}` is no version of Kubernetes; write one such as 1.34 or 1.34.3")),
        }
    }
}

/// What is switched on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Features {
    pub gates: Vec<Gate>,
    pub plugins: Vec<Plugin>,
    /// It decides which gates are on by default.
    pub version: Option<Version>,
}

impl Features {
    pub(crate) fn gate(&self, gate: Gate) -> bool {
        let is_default =
            |version: &Version| gate.on_from().is_some_and(|minor| (version.major, version.minor) >= (1, minor));
        self.gates.contains(&gate) || self.version.as_ref().is_some_and(is_default)
    }

    pub(crate) fn plugin(&self, plugin: Plugin) -> bool {
        self.plugins.contains(&plugin)
    }
}
