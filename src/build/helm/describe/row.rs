//! Puts the experiments together into a row.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::candidates::{self, ANY_KEY, Arrivals, Aspect, CandidatePath};
use super::lab::{Assignment, Lab, Pod};
use super::switches::{self, Flip};
use crate::build::Renderer;
use crate::build::helm::Chart;
use crate::build::helm::values::{Layers, merge};
use crate::config::Installation;
use crate::config::catalogue::{KnownChart, KnownWorkload, ValuePath};
use crate::extract::path::join;
use crate::source::{Failure, shown};
use crate::syntax::yaml::{self, Type, Yaml};

/// How many values may stand in for each other.
const MAX_FALLBACKS: usize = 4;

/// The options of `renderer` have the values that the chart needs to render at all.
pub(crate) fn describe(folder: &Path, renderer: Renderer) -> Result<KnownChart, Failure> {
    let documents = |file: &Path| renderer.files.open(file).map(|source| Yaml::of_file(&source).documents());
    let definition = documents(&folder.join("Chart.yaml"))?.pop().unwrap_or_default();
    let [name, version] = ["name", "version"].map(|key| definition.text_at(key).unwrap_or_default().to_owned());
    let mut given = Layers::default();
    for file in &renderer.options.values {
        given.add_all(Some(documents(file)?), "");
    }
    given.set_all(&renderer.options.set);
    let installation = Installation { path: folder.to_owned(), name: Some(name.clone()), ..Installation::default() };
    let layer = yaml::print([&given.merged], renderer.files.open(&folder.join("Chart.yaml"))?.file().clone());
    let chart = Chart::render(&installation, Some(layer), renderer)?
        .ok_or_else(|| Failure::at(shown(folder), "is a library, which has no pods"))?;

    let (defaults, lab) = (chart.defaults(), Lab::new(&chart, Value::from(&given.merged)));
    let survey = Survey::new(&chart, &defaults, &given.merged, &lab);
    let mut row = KnownChart { workloads: survey.workloads(&name), name, version, ..KnownChart::default() };
    (row.other_lists, row.open) = survey.unplaced(&row.lists().collect());
    row.open.extend(chart.family.absent().map(|member| member.mount.join(".")));
    Ok(row)
}

fn may_be_component(map: &Yaml) -> bool {
    map.any(&|inner| {
        ["image", "resources", "nodeSelector", "tolerations"].iter().any(|key| inner.member(key).is_some())
    })
}

struct Survey<'a> {
    lab: &'a Lab<'a>,
    defaults: &'a Yaml,
    given: &'a Yaml,
    named: BTreeSet<CandidatePath>,
    guessed: Vec<CandidatePath>,
    /// Of those that are guessed.
    arrivals: Arrivals,
    /// With the values that are given.
    pods: Vec<Pod>,
    /// Those that have a new name each time.
    unstable: Vec<Pod>,
    flips: Vec<Flip>,
}

impl<'a> Survey<'a> {
    fn new(chart: &Chart, defaults: &'a Yaml, given: &'a Yaml, lab: &'a Lab<'a>) -> Self {
        let named = candidates::named(chart, defaults);
        let guessed: Vec<_> = candidates::guessed(chart, defaults).difference(&named).cloned().collect();
        let (first, mut values) = (lab.read(chart.output.source.text().into()).pods, defaults.clone());
        let pods = lab.render(&Assignment::new()).map(|sample| sample.pods.clone()).unwrap_or_default();
        let unstable = pods.iter().filter(|pod| !first.contains(pod)).cloned().collect();
        if given.ty() == Type::Map {
            merge(&mut values, given);
        }
        let arrivals = Arrivals::of(&guessed, &Assignment::new(), lab);
        Self { lab, defaults, given, named, guessed, arrivals, pods, unstable, flips: switches::flips(chart, &values) }
    }

    /// Those of the given values, then those that one switch brings.
    fn workloads(&self, chart: &str) -> Vec<KnownWorkload> {
        let flipped = switches::effective(&self.flips, &Assignment::new(), &self.pods, self.lab);
        let removing = flipped.iter().filter(|(_, pods)| self.pods.iter().any(|pod| !pods.contains(pod)));
        let removing: BTreeSet<_> = removing.map(|(flip, _)| &flip.path).collect();
        let of_flip = |(flip, pods): &(Flip, Vec<Pod>)| {
            let is_new =
                |pod: &&Pod| !self.pods.contains(pod) && self.unstable.iter().all(|other| other.kind != pod.kind);
            let new: Vec<_> = pods.iter().filter(is_new).collect();
            if new.is_empty() {
                return Vec::new();
            }
            let beside = flip.path.rsplit_once('.').map(|(parent, _)| format!("{parent}."));
            let is_near = |other: &Flip| {
                beside.as_ref().is_some_and(|start| {
                    other.path.strip_prefix(start).is_some_and(|rest| rest.matches('.').count() < 2)
                })
            };
            let others = self
                .flips
                .iter()
                .filter(|other| other.path != flip.path && (removing.contains(&other.path) || is_near(other)));
            let on = Assignment::from([flip.assignment()]);
            self.describe(&new, &on, &switches::effective(&Vec::from_iter(others.cloned()), &on, pods, self.lab))
        };
        let usual: Vec<_> = self.pods.iter().filter(|pod| !self.unstable.contains(pod)).collect();
        let mut all = self.describe(&usual, &Assignment::new(), &flipped);
        all.extend(flipped.par_iter().flat_map(of_flip).collect::<Vec<_>>());
        for workload in &mut all {
            workload.name = workload.name.replacen(chart, "*", 1);
        }
        all
    }

    /// `pods` are there under the switches `on`, where each of `flipped` gives other pods.
    fn describe(&self, pods: &[&Pod], on: &Assignment, flipped: &[(Flip, Vec<Pod>)]) -> Vec<KnownWorkload> {
        let has_usual_shape = |candidate: &&CandidatePath| {
            self.defaults.at(&candidate.path).is_none_or(|value| match candidate.aspect {
                Aspect::Tolerations => {
                    value.members().is_empty()
                        && value.text().is_empty()
                        && value.items().iter().all(|item| item.ty() == Type::Map)
                }
                _ => value.ty() == Type::Map,
            })
        };
        let found = self.arrivals.shown.iter().filter(|own| !own.path.contains(ANY_KEY));
        let beside = found
            .clone()
            .chain(&self.named)
            .flat_map(|list| ["nodeSelector", "affinity"].map(|key| CandidatePath::at(&join(list.parent(), key))));
        let all: BTreeSet<_> = found.chain(&self.named).cloned().chain(beside.flatten()).collect();
        let live = Arrivals::of(&Vec::from_iter(all.iter().filter(has_usual_shape).cloned()), on, self.lab).shown;
        let workload = |pod: &&Pod| {
            let mut workload = KnownWorkload {
                kind: pod.kind.clone(),
                name: pod.name.clone(),
                switched_on: on.clone(),
                ..KnownWorkload::default()
            };
            workload.defaults = pod.placement.clone().into_iter().chain(pod.nature.clone()).collect();
            for (Flip { path, usual, .. }, _) in flipped.iter().filter(|(_, pods)| !pods.contains(pod)) {
                let conditions =
                    if self.given.at(path).is_some() { &mut workload.switched_on } else { &mut workload.left_alone };
                conditions.insert(path.clone(), usual.clone());
            }
            self.add_value_paths(pod, on, live.clone(), &mut workload)?;
            // What an operator adds is not known, so only what the user gives it can be judged.
            (!pod.is_operated || !workload.tolerations.is_empty()).then_some(workload)
        };
        pods.par_iter().filter_map(workload).collect()
    }

    /// What `pod` becomes with some values more.
    fn pod_with(&self, pod: &Pod, on: &Assignment, values: impl Iterator<Item = (String, Value)>) -> Option<Pod> {
        let sample = self.lab.render(&on.clone().into_iter().chain(values).collect())?;
        sample.pods.iter().find(|other| other.is_namesake(pod)).cloned()
    }

    /// Those that reach it when all are set come first. Those that reach it once these are not stand in for them.
    fn add_value_paths(
        &self,
        pod: &Pod,
        on: &Assignment,
        mut live: BTreeSet<CandidatePath>,
        workload: &mut KnownWorkload,
    ) -> Option<()> {
        for round in 0..MAX_FALLBACKS {
            let marked = self.pod_with(pod, on, live.iter().map(CandidatePath::marker))?;
            let reaching: Vec<_> = live.extract_if(.., |candidate| candidate.reaches(&marked)).collect();
            // A template that merges into a shared map carries one component's value to the next, once that map is set.
            let reaches_alone = |candidate: &&CandidatePath| {
                reaching.iter().filter(|other| other.aspect == candidate.aspect).count() == 1
                    || self
                        .pod_with(pod, on, [candidate.marker()].into_iter())
                        .is_none_or(|own| candidate.reaches(&own))
            };
            for candidate in reaching.iter().filter(reaches_alone) {
                let value_path =
                    ValuePath { path: candidate.path.clone(), fallback: round > 0, ..ValuePath::default() };
                match candidate.aspect {
                    Aspect::Tolerations => workload.tolerations.push(self.with_effect(value_path, candidate, pod, on)?),
                    Aspect::NodeSelector => workload.node_selector.push(value_path),
                    Aspect::Affinity => workload.affinity.push(value_path),
                }
            }
            if reaching.is_empty() {
                break;
            }
        }
        Some(())
    }

    /// Adds what setting a list does to the default tolerations.
    fn with_effect(
        &self,
        mut value_path: ValuePath,
        list: &CandidatePath,
        pod: &Pod,
        on: &Assignment,
    ) -> Option<ValuePath> {
        let defaults = pod.tolerations();
        if !defaults.is_empty() {
            let marked = self.pod_with(pod, on, [list.marker()].into_iter())?;
            value_path.keeps = (0..defaults.len()).filter(|at| marked.tolerations().contains(&defaults[*at])).collect();
            let emptied = || self.pod_with(pod, on, [(list.path.clone(), json!([]))].into_iter());
            value_path.clears = value_path.keeps.len() < defaults.len()
                && emptied().is_some_and(|emptied| emptied.tolerations() != defaults);
        }
        Some(value_path)
    }

    /// The lists that the chart may read besides those that are `placed`, and the maps below which it may read any.
    fn unplaced(&self, placed: &BTreeSet<&str>) -> (Vec<String>, Vec<String>) {
        let is_off = |guess: &&CandidatePath| {
            let mut above = guess.path.match_indices('.').filter_map(|(end, _)| self.defaults.at(&guess.path[..end]));
            let is_free = self.defaults.at(guess.parent()).is_some_and(|map| map.members().is_empty());
            let is_for_pods =
                ["spec", "template", "override"].iter().any(|word| guess.parent().to_lowercase().contains(word));
            is_free && is_for_pods || above.any(|map| map.is_false_at("enabled") && may_be_component(map))
        };
        let untested = self.guessed.iter().filter(is_off).filter(|guess| !guess.path.contains(ANY_KEY));
        let possible = self.named.iter().chain(&self.arrivals.shown).chain(&self.arrivals.refused).chain(untested);
        let paths: BTreeSet<_> =
            possible.filter(|own| own.aspect == Aspect::Tolerations).map(|own| own.path.as_str()).collect();
        let open: Vec<_> = paths.iter().filter_map(|path| path.split_once(ANY_KEY)).map(|(above, _)| above).collect();
        // A chart that hands all of `global` on, as to a ConfigMap, makes no pods of its keys.
        let open: Vec<_> = open.into_iter().filter(|above| *above != "global.").collect();
        let others = paths
            .difference(placed)
            .filter(|path| !path.contains(ANY_KEY) && !open.iter().any(|above| path.starts_with(above)));
        (
            others.map(|path| path.to_string()).collect(),
            open.iter().map(|above| above.trim_end_matches('.').into()).collect(),
        )
    }
}
