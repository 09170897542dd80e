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

/// What is switched on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Features {
    pub gates: Vec<Gate>,
    pub plugins: Vec<Plugin>,
}

impl Features {
    pub(crate) fn gate(&self, gate: Gate) -> bool {
        self.gates.contains(&gate)
    }

    pub(crate) fn plugin(&self, plugin: Plugin) -> bool {
        self.plugins.contains(&plugin)
    }
}
