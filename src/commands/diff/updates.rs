//! Judges each workload that both sides have, in each cluster that it goes to.

use std::sync::{Arc, Mutex};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::pairing::ObjectAt;
use super::side::Side;
use crate::build::{Fidelity, Tool};
use crate::clusters::{Certainty, Choice, Cluster, Reason, Succession, WorkloadRef, predecessor};
use crate::config::Severity;
use crate::extract::{Facts, OBJECTS_PER_TASK, Shape};
use crate::kube::{PodSpec, Str};
use crate::rules::{self, Finding, Move, Update};
use crate::source::{Source, lock, slashed};
use crate::workspace::{BuildOutput, Moved, verdict};

#[derive(Default)]
pub(super) struct Judged {
    pub findings: Vec<Finding>,
    /// Those of the builds that a selected file has a part in. Any layer may have taken a toleration out.
    pub of_layers: Vec<Finding>,
    /// Those that a removed pool causes, each with the file that had it.
    pub of_removals: Vec<(Finding, Source)>,
    pub moved: Vec<Moved>,
}

struct Judge<'s> {
    new: &'s Side,
    destinations: HashMap<usize, &'s [Choice]>,
    /// The names of the clusters of the new side.
    present: HashSet<Str>,
    successions: Mutex<HashMap<(usize, usize), Arc<Succession>>>,
}

pub(super) fn judge(old: &Side, new: &Side, pairs: &[(ObjectAt, ObjectAt)]) -> Judged {
    let mut pairs: Vec<_> = pairs
        .iter()
        .filter(|(_, after)| {
            after.object.target.is_none()
                && after.object.deploys.is_none()
                && WorkloadRef::all_of(after.object).next().is_some()
        })
        .collect();
    pairs.sort_by_key(|(_, after)| (after.path, after.variant, &after.object.source.file().shown, after.object.span));
    let mut destinations = HashMap::default();
    for (side, one) in pairs.iter().flat_map(|(before, after)| [(old, before), (new, after)]) {
        destinations
            .entry(key(one))
            .or_insert_with(|| one.from.map(|from| side.snapshot.destination_of(from)).unwrap_or_default());
    }
    let clusters = pairs.iter().flat_map(|(_, after)| destinations[&key(after)]).flat_map(|choice| &choice.clusters);
    let discovered = new.snapshot.discovered();
    let present = clusters.chain(discovered).filter_map(|cluster| cluster.name.clone()).collect();
    let judge = Judge { new, destinations, present, successions: Mutex::default() };
    let each: Vec<_> =
        pairs.par_iter().with_min_len(OBJECTS_PER_TASK).map(|(before, after)| judge.object(before, after)).collect();
    let mut all = Judged::default();
    for mut one in each {
        all.findings.append(&mut one.findings);
        all.of_layers.append(&mut one.of_layers);
        all.of_removals.append(&mut one.of_removals);
        all.moved.append(&mut one.moved);
    }
    all
}

/// The components of values that are gone with the last tolerations of a file that is still there.
pub(super) fn emptied_values(old: &Side, new: &Side) -> Vec<Finding> {
    let emptied = |file: &Source| {
        let path = if new.snapshot.has_read(&new.top) { new.top.clone() } else { new.top.join(old.path_of(file)) };
        let has_none = |facts: &Arc<Facts>| {
            facts.unread.is_empty() && facts.objects.iter().all(|object| object.entries().next().is_none())
        };
        (new.snapshot.has_read(&path) && new.snapshot.facts_at(&path).is_none_or(has_none))
            .then(|| new.files.open(&path).ok())?
    };
    let name_of = |side: &Side, from: BuildOutput| {
        (
            side.path_of(&from.build.declared_at.source).to_owned(),
            from.build.release.as_ref().and_then(|release| release.name().map(String::from)),
        )
    };
    let mut findings = Vec::new();
    for from in
        old.snapshot.applied().filter(|from| from.build.tool == Tool::Plain || from.output.fidelity == Fidelity::Values)
    {
        for was in from.workloads().filter(|was| was.workload.shape == Shape::Values) {
            let Some(file) = was.list().and_then(|list| emptied(&was.object.source.at(list.key).written()?.source))
            else {
                continue;
            };
            let successors: Vec<_> =
                new.snapshot.applied().filter(|other| name_of(new, *other) == name_of(old, from)).collect();
            // One that is still there has been compared, and another layer may have taken the list over.
            let is_still_there = |now: WorkloadRef| {
                now.workload.path == was.workload.path || now.workload.spec.tolerations == was.workload.spec.tolerations
            };
            if successors.is_empty() && from.build.release.is_some()
                || successors.iter().flat_map(|other| other.workloads()).any(is_still_there)
            {
                continue;
            }
            findings.extend(removal(old, from, was, &file));
        }
    }
    findings
}

/// A program that has lost its last tolerations is no longer parsed. Its workload is taken to be there still if the
/// keys of its selector are, or else its name.
pub(super) fn emptied_programs(old: &Side, new: &Side) -> Vec<Finding> {
    let emptied = |was: WorkloadRef| {
        let before = was.object.source.at(was.list()?.key).written().filter(|key| key.source.file().is_program())?;
        let path =
            if new.files.is_file(&new.top) { new.top.clone() } else { new.top.join(old.path_of(&before.source)) };
        if new.snapshot.has_read(&path) {
            return None;
        }
        let file = new.files.open(&path).ok().filter(|file| !file.text().to_lowercase().contains("toleration"))?;
        let is_still_there = match &was.workload.selecting[..] {
            [] => file.text().contains(was.head().written()?.text()),
            keys => keys.iter().all(|(key, _)| file.text().contains(key.as_str())),
        };
        is_still_there.then_some(file)
    };
    let workloads = old.snapshot.applied().flat_map(|from| from.workloads().map(move |was| (from, was)));
    workloads.filter_map(|(from, was)| removal(old, from, was, &emptied(was)?)).collect()
}

/// The finding in `file`, which has lost the tolerations of `was`, for the first cluster in which that matters.
fn removal(old: &Side, from: BuildOutput, was: WorkloadRef, file: &Source) -> Option<Finding> {
    let mut clusters = old.snapshot.destination_of(from).iter().flat_map(|choice| &choice.clusters);
    clusters.find_map(|cluster| rules::check_removal(was, cluster, &from.facts().settings, file))
}

/// What the objects with one destination have in common.
fn key(one: &ObjectAt) -> usize {
    one.from.map_or(0, |from| std::ptr::from_ref(from.output).addr())
}

impl Judge<'_> {
    fn object(&self, before: &ObjectAt, after: &ObjectAt) -> Judged {
        let earlier: HashMap<_, _> = WorkloadRef::all_of(before.object).map(|was| (&was.workload.path, was)).collect();
        let mut judged = Judged::default();
        for workload_ref in WorkloadRef::all_of(after.object) {
            let Some(was) = earlier.get(&workload_ref.workload.path) else { continue };
            for choice in self.destinations[&key(after)] {
                self.workload((before, *was), (after, workload_ref), choice, &mut judged);
            }
        }
        judged
    }

    fn workload(
        &self,
        (before, was): (&ObjectAt, WorkloadRef),
        (after, workload_ref): (&ObjectAt, WorkloadRef),
        choice: &Choice,
        judged: &mut Judged,
    ) {
        let is_whole = |one: &ObjectAt, workload_ref: WorkloadRef| {
            one.from.is_some_and(|from| from.output.is_applied) && !workload_ref.workload.is_patch
        };
        let is_placed = is_whole(before, was) && is_whole(after, workload_ref);
        let Some(from) = after.from else { return };
        let earlier: Vec<_> = self.destinations[&key(before)].iter().flat_map(|own| &own.clusters).collect();
        let (mut in_each, mut moved) = (Vec::new(), Vec::new());
        for cluster in &choice.clusters {
            let old = predecessor(cluster, &earlier, &self.present);
            let succession = old.filter(|_| is_placed).map(|old| self.succession(old, cluster));
            let (findings, shift) = rules::check_update(Update {
                old: (was, old.unwrap_or(cluster)),
                new: (workload_ref, cluster),
                succession: succession.as_deref(),
                settings: &from.facts().settings,
            });
            in_each.push(verdict::with_assumptions(findings, cluster, choice));
            moved.extend((!shift.moves.is_empty()).then(|| Moved::new(workload_ref, cluster, shift.moves)));
        }
        // A change to one of the clusters that it could be for is enough. What it could be for is told by the old side.
        let could_be_for = |_: &PodSpec, cluster: &Cluster| {
            let old = predecessor(cluster, &earlier, &self.present).map(Cluster::identity);
            let mut candidates =
                self.destinations[&key(before)].iter().flat_map(|own| own.candidates_for(&was.workload.spec));
            candidates.any(|candidate| Some(candidate.identity()) == old)
        };
        let is_shared = choice.certainty() == Certainty::Shared && choice.reason != Reason::OnlyKnown;
        let mut findings =
            if is_shared { verdict::take_shared(&mut in_each, choice, could_be_for) } else { Vec::new() };
        findings.extend(verdict::common(in_each));
        let is_harmful = findings.iter().any(|finding| finding.severity > Severity::Info);
        let removed_from = moved.iter().flat_map(|one| &one.moves).find_map(Move::removed_from).cloned();
        judged.moved.extend(moved.into_iter().map(|one| Moved { is_harmful, ..one }));
        // One that stands on a pool is in its file already.
        let relocate = |finding: Finding| match finding.place.source.file().is_written()
            && finding.place.source != after.object.source
        {
            true => Some(finding),
            false => self.new.snapshot.relocate(finding, from.build, Some(from.output), None),
        };
        for mut finding in findings.into_iter().filter_map(relocate) {
            if finding.rule.page().stands_on_change {
                // Many workloads may have a finding on the same line.
                let (file, component) = (
                    slashed(self.new.path_of(&workload_ref.head().source)),
                    workload_ref.component().unwrap_or_default(),
                );
                finding.culprit =
                    format!("{} {file} {} {component}", finding.culprit, workload_ref.identity()).trim_end().into();
                verdict::name_cluster(&mut finding, choice);
                if let Some(file) = removed_from.clone().filter(|_| finding.remedy.is_none()) {
                    judged.of_removals.push((finding, file));
                    continue;
                }
            }
            let is_of_layer = from.build.tool != Tool::Plain && from.is_selected(&self.new.selection);
            if is_of_layer { &mut judged.of_layers } else { &mut judged.findings }.push(finding);
        }
    }

    fn succession(&self, old: &Cluster, new: &Cluster) -> Arc<Succession> {
        let mut known = lock(&self.successions);
        known.entry((old.identity(), new.identity())).or_insert_with(|| Arc::new(Succession::of(old, new))).clone()
    }
}
