//! The paths at which a chart may read tolerations, a selector or an affinity, and the experiment that tells.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::lab::{Assignment, Lab, Pod};
use crate::build::helm::Chart;
use crate::build::helm::catalogue::unread::KNOWN_DEPTH;
use crate::build::helm::probe::MARKER;
use crate::extract::is_list_name;
use crate::extract::path::{join, parent};
use crate::syntax::yaml::{Type, Yaml};

/// A key that no chart has, which stands for any.
pub(super) const ANY_KEY: &str = "taintlint-any";

/// The endings of the names of maps that are fields of Kubernetes, and so hold no component.
const FIELDS: [&str; 18] = [
    "annotations",
    "labels",
    "resources",
    "context",
    "probe",
    "image",
    "selector",
    "affinity",
    "strategy",
    "env",
    "service",
    "serviceaccount",
    "ingress",
    "monitor",
    "budget",
    "dnsconfig",
    "lifecycle",
    "ports",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Aspect {
    Tolerations,
    NodeSelector,
    Affinity,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CandidatePath {
    pub path: String,
    pub aspect: Aspect,
}

impl CandidatePath {
    /// `None` unless its last key is that of an aspect.
    pub(super) fn at(path: &str) -> Option<Self> {
        let aspect = match path.rsplit('.').next()? {
            name if is_list_name(name) => Aspect::Tolerations,
            name if name.ends_with("odeSelector") => Aspect::NodeSelector,
            "affinity" => Aspect::Affinity,
            _ => return None,
        };
        Some(Self { path: path.into(), aspect })
    }

    fn mark(&self) -> String {
        format!("{MARKER}.{}/", self.path)
    }

    pub(super) fn marker(&self) -> (String, Value) {
        let key = self.mark() + "one";
        let terms = json!({"nodeSelectorTerms": [{"matchExpressions": [{"key": key, "operator": "Exists"}]}]});
        let value = match self.aspect {
            Aspect::Tolerations => json!([{"key": key, "operator": "Equal", "value": "probe", "effect": "NoSchedule"}]),
            Aspect::NodeSelector => json!({key: "probe"}),
            Aspect::Affinity => json!({"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}}),
        };
        (self.path.clone(), value)
    }

    pub(super) fn reaches(&self, pod: &Pod) -> bool {
        pod.placement.values().any(|part| part.to_string().contains(&self.mark()))
    }

    pub(super) fn parent(&self) -> &str {
        parent(&self.path)
    }
}

/// Each value that only maps lead to, by its path. It does not go into the fields of Kubernetes.
pub(super) fn entries<'y>(values: &'y Yaml, above: &str) -> Vec<(String, &'y Yaml)> {
    let mut all = Vec::new();
    for member in values.members().iter().filter(|member| !member.name.contains('.')) {
        let path = join(above, &member.name);
        if CandidatePath::at(&path).is_none() && !is_field(&member.name, &member.value) {
            all.extend(entries(&member.value, &path));
        }
        all.push((path, &member.value));
    }
    all
}

fn is_field(name: &str, value: &Yaml) -> bool {
    let holds_component = value.any(&|inner| inner.members().iter().any(|member| is_list_name(&member.name)));
    FIELDS.iter().any(|ending| name.to_lowercase().ends_with(ending)) && !holds_component
}

/// Those that the chart's values or templates name.
pub(super) fn named(chart: &Chart, defaults: &Yaml) -> BTreeSet<CandidatePath> {
    let paths = entries(defaults, "").into_iter().map(|(path, _)| path).chain(chart.referred_values());
    paths.filter_map(|path| CandidatePath::at(&path)).collect()
}

/// Those that a user might try: tolerations in each map near the top, and in any map within those.
pub(super) fn guessed(chart: &Chart, defaults: &Yaml) -> BTreeSet<CandidatePath> {
    let may_be_map = |(path, value): &(String, &Yaml)| {
        let name = path.rsplit('.').next().unwrap_or(path);
        let is_near =
            path.split('.').count() < KNOWN_DEPTH || value.any(&|inner| inner.member("nodeSelector").is_some());
        value.ty() == Type::Map && is_near && CandidatePath::at(path).is_none() && !is_field(name, value)
    };
    let maps = entries(defaults, "").into_iter().filter(may_be_map).map(|(path, _)| path);
    let undocumented = chart.referred_values().filter(|path| !path.contains('.') && defaults.member(path).is_none());
    let undocumented =
        undocumented.filter(|name| CandidatePath::at(name).is_none() && !is_field(name, &Yaml::default()));
    let mut maps: BTreeSet<_> = maps.chain(undocumented).chain(["".into(), "global".into()]).collect();
    maps.extend(maps.iter().filter(|path| !path.contains('.')).map(|path| join(path, ANY_KEY)).collect::<Vec<_>>());
    maps.iter().filter_map(|map| CandidatePath::at(&join(map, "tolerations"))).collect()
}

/// What comes of setting some candidates.
#[derive(Default)]
pub(super) struct Arrivals {
    /// They show in the output.
    pub shown: BTreeSet<CandidatePath>,
    /// Helm fails on them.
    pub refused: BTreeSet<CandidatePath>,
}

impl Arrivals {
    /// Sets all at once, over `switches`. One may hide another, so those that do not show are tried again.
    pub(super) fn of(candidates: &[CandidatePath], switches: &Assignment, lab: &Lab) -> Self {
        let assignment = switches.clone().into_iter().chain(candidates.iter().map(CandidatePath::marker)).collect();
        match (candidates, if candidates.is_empty() { None } else { lab.render(&assignment) }) {
            (_, Some(sample)) => {
                let (shown, hidden): (Vec<_>, Vec<_>) =
                    candidates.iter().cloned().partition(|own| sample.marked.contains(&own.mark()));
                let mut arrivals = if shown.is_empty() { Self::default() } else { Self::of(&hidden, switches, lab) };
                arrivals.shown.extend(shown);
                arrivals
            }
            ([] | [_], None) => Self { refused: candidates.iter().cloned().collect(), ..Self::default() },
            (_, None) => {
                let (first, second) = candidates.split_at(candidates.len() / 2);
                let (mut first, second) =
                    rayon::join(|| Self::of(first, switches, lab), || Self::of(second, switches, lab));
                first.shown.extend(second.shown);
                first.refused.extend(second.refused);
                first
            }
        }
    }
}
