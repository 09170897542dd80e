//! The values that decide which workloads a chart has, or what they tolerate by default.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::Value;

use super::candidates::entries;
use super::lab::{Assignment, Lab, Pod, sift};
use crate::build::helm::Chart;
use crate::syntax::yaml::{Type, Yaml};

const KINDS: [&str; 3] = ["DaemonSet", "Deployment", "StatefulSet"];
/// How many switches are flipped in one rendering. With more, one too often undoes what another does.
const SWITCHES_AT_ONCE: usize = 16;

/// Another value for a boolean, or for a string that chooses among a few.
#[derive(Clone, Debug)]
pub(super) struct Flip {
    pub path: String,
    pub usual: Value,
    pub other: Value,
    /// The paths that the templates test together with it.
    companions: BTreeSet<String>,
}

impl Flip {
    pub(super) fn assignment(&self) -> (String, Value) {
        (self.path.clone(), self.other.clone())
    }
}

pub(super) fn flips(chart: &Chart, values: &Yaml) -> Vec<Flip> {
    let mut flips = Vec::new();
    for (path, value) in entries(values, "") {
        let others = match value.ty() {
            Type::Bool(is_on) => vec![Value::from(!is_on)],
            Type::String => choices(chart, &path, value.text()).into_iter().map(Value::from).collect(),
            _ => Vec::new(),
        };
        let companions = if value.ty() == Type::Bool(true) { chart.values_tested_with(&path) } else { BTreeSet::new() };
        let flip = |other| Flip { path: path.clone(), usual: value.into(), other, companions: companions.clone() };
        flips.extend(others.into_iter().map(flip));
    }
    flips
}

/// The other kinds of workload, and the words that the templates compare it with.
fn choices(chart: &Chart, path: &str, usual: &str) -> BTreeSet<String> {
    let mut choices = BTreeSet::new();
    if KINDS.iter().any(|kind| kind.eq_ignore_ascii_case(usual)) {
        let is_lower = usual.starts_with(char::is_lowercase);
        choices.extend(KINDS.map(|kind| if is_lower { kind.to_lowercase() } else { kind.into() }));
    }
    if !choices.is_empty() || ["kind", "mode", "role"].iter().any(|ending| path.to_lowercase().ends_with(ending)) {
        choices.extend(chart.words_compared_with(&format!(".Values.{path}")).into_iter().map(String::from));
    }
    choices.retain(|word| {
        word != usual && !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    });
    choices
}

/// Those of `flips` that change the `pods` which `switches` give, each with the pods that it gives.
pub(super) fn effective(flips: &[Flip], switches: &Assignment, pods: &[Pod], lab: &Lab) -> Vec<(Flip, Vec<Pod>)> {
    let render =
        |flips: &[Flip]| lab.render(&switches.clone().into_iter().chain(flips.iter().map(Flip::assignment)).collect());
    let changes_nothing = |flips: &[Flip]| {
        let has_rivals = flips.windows(2).any(|pair| pair[0].path == pair[1].path);
        !has_rivals && render(flips).is_some_and(|sample| sample.pods == pods)
    };
    let found: Vec<_> = flips.par_chunks(SWITCHES_AT_ONCE).flat_map(|some| sift(some, &changes_nothing)).collect();
    // A chart may refuse a switch unless another is flipped too, as Loki's canary is needed by its test. What is lost
    // with both, and not with the other alone, is this one's doing.
    let with_a_companion = |flip: &Flip| {
        flips.iter().filter(|other| flip.companions.contains(&other.path)).find_map(|other| {
            let both = render(&[other.clone(), flip.clone()])?;
            let alone = render(std::slice::from_ref(other)).map_or(pods.to_vec(), |sample| sample.pods.clone());
            Some(pods.iter().filter(|pod| both.pods.contains(pod) || !alone.contains(pod)).cloned().collect())
        })
    };
    let pods_under = |flip: &Flip| match render(std::slice::from_ref(flip)) {
        Some(sample) => sample.pods.clone(),
        None => with_a_companion(flip).unwrap_or_else(|| pods.to_vec()),
    };
    found.par_iter().map(|flip| (flip.clone(), pods_under(flip))).collect()
}
