//! The JSON of `taintlint place`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::stream::{Naming, Workloads};
use super::{Streamed, write_json};
use crate::clusters::Cluster;
use crate::commands::ClusterWorkloads;
use crate::commands::place::Placement;
use crate::commands::place::placements;
use crate::kube::{self, Str};

#[derive(Serialize)]
struct Workload<'a> {
    #[serde(flatten)]
    naming: Naming<'a>,
    cluster: Option<Str>,
    /// Nothing says that it goes to this cluster, and not to another.
    guess: bool,
    nodes: Vec<&'a str>,
    blocked: Vec<Blocked<'a>>,
    scores: BTreeMap<&'a str, usize>,
    tolerations: Vec<Toleration<'a>>,
}

/// As the API server would store it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Toleration<'a> {
    #[serde(skip_serializing_if = "str::is_empty")]
    key: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    operator: Option<&'a str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    value: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    effect: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    toleration_seconds: Option<i64>,
}

impl<'a> From<&'a kube::Toleration> for Toleration<'a> {
    fn from(own: &'a kube::Toleration) -> Self {
        let (operator, effect) = (own.operator.name(), own.effect.map(kube::Effect::name));
        Self { key: &own.key, operator, value: &own.value, effect, toleration_seconds: own.seconds }
    }
}

#[derive(Serialize)]
struct Blocked<'a> {
    node: &'a str,
    reason: String,
}

pub(crate) fn write(stages: &[ClusterWorkloads], out: &mut dyn Write) -> io::Result<()> {
    let all: Vec<_> = stages.iter().map(|stage| (&stage.cluster, placements(stage))).collect();
    let workloads =
        || all.iter().flat_map(|(cluster, placements)| placements.iter().map(|placement| workload(placement, cluster)));
    write_json(&Workloads { version: 1, workloads: Streamed(workloads) }, out)
}

fn workload<'c>(placement: &'c Placement<'c>, cluster: &'c Cluster) -> Workload<'c> {
    let mut workload = Workload {
        naming: placement.workload_ref().into(),
        cluster: cluster.title(),
        guess: placement.assigned().is_guess,
        nodes: Vec::new(),
        blocked: Vec::new(),
        scores: BTreeMap::new(),
        tolerations: placement.tolerations().iter().map(Into::into).collect(),
    };
    for node in &cluster.nodes().nodes {
        match placement.verdict(node) {
            Ok(score) => {
                workload.nodes.push(&node.name);
                workload.scores.insert(&node.name, score);
            }
            Err(refusal) => workload.blocked.push(Blocked { node: &node.name, reason: refusal.to_string() }),
        }
    }
    workload
}
