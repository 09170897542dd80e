//! `taintlint inventory`: the clusters, pools and workloads of a snapshot, and which belong together.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::build::helm::Release;
use crate::build::{Build, Fidelity, Output};
use crate::clusters::{Choice, Cluster, WorkloadRef};
use crate::config::{Rule, Settings};
use crate::extract::{Facts, Object, Workload};
use crate::kube::{PodSpec, Resource, Str};
use crate::rules::Subject;
use crate::source::{Arrival, Location};
use crate::workspace::{BuildOutput, Counts, Outcome, PathSelection, Snapshot};

pub(crate) struct Inventory<'s> {
    /// Those that the user gives, that the files declare, or that their workloads may go to.
    pub clusters: Vec<Cluster>,
    pub builds: Vec<BuildWorkloads<'s>>,
    /// How many workloads go to other clusters than the one that the user has picked.
    left_out: usize,
    snapshot: &'s Snapshot,
    selection: &'s PathSelection,
}

/// The workloads of one output of a build, and where they go.
pub(crate) struct BuildWorkloads<'s> {
    /// Set if the build is that of a release, with where it starts.
    pub release: Option<(&'s Release, &'s Location, Fidelity)>,
    pub is_overlay: bool,
    pub workloads: Vec<WorkloadRef<'s>>,
    pub output: &'s Output,
    pub destination: &'s [Choice],
    pub(crate) settings: &'s Settings,
}

impl BuildWorkloads<'_> {
    /// All that they may go to.
    pub(crate) fn clusters(&self) -> impl Iterator<Item = &Cluster> {
        self.destination.iter().flat_map(|choice| &choice.clusters)
    }
}

/// The environments of a release, and the overlays of a base, often come to the very same workload in the same cluster.
#[derive(Default)]
struct Twins<'s>(HashMap<TwinKey<'s>, Vec<&'s PodSpec>>);

/// Where it starts, its name and component, and the names of its clusters.
type TwinKey<'s> = (Location, Cow<'s, Resource>, Option<&'s str>, Vec<Option<Str>>);

impl<'s> Twins<'s> {
    fn is_first(&mut self, workload_ref: WorkloadRef<'s>, build: &Build, destination: &[Choice]) -> bool {
        let clusters = destination.iter().flat_map(|choice| &choice.clusters).map(Cluster::title).collect();
        let head = if build.release.is_some() { build.declared_at.clone() } else { workload_ref.head() };
        let earlier = self.0.entry((head, workload_ref.identity(), workload_ref.component(), clusters)).or_default();
        let pod = &workload_ref.workload.spec;
        let is_first =
            !earlier.iter().any(|other| other.tolerations == pod.tolerations && other.selector == pod.selector);
        earlier.extend(is_first.then_some(pod));
        is_first
    }
}

impl<'s> Inventory<'s> {
    /// Of the builds that the selected files have a part in, and those of `--with` that go to the selected pools.
    pub(crate) fn of(snapshot: &'s Snapshot, selection: &'s PathSelection) -> Self {
        let mut clusters = HashSet::default();
        if selection.has_others() {
            let has_selected_pool = |cluster: &&Cluster| {
                cluster
                    .declared()
                    .iter()
                    .any(|pool| selection.has(pool.home.stream.path()) || selection.has(pool.place.source.path()))
            };
            clusters.extend(snapshot.discovered().filter(has_selected_pool).map(Cluster::identity));
        }
        let goes_there = |one: &BuildOutput| {
            let all = || snapshot.destination_of(*one).iter().flat_map(|choice| &choice.clusters);
            !clusters.is_empty()
                && selection.is_other(one.build.declared_at.source.path())
                && all().any(|cluster| clusters.contains(&cluster.identity()))
        };
        Self::of_outputs(
            snapshot,
            selection,
            snapshot.applied().filter(|one| one.is_selected(selection) || goes_there(one)),
        )
    }

    /// The same, with all the clusters that `--with` adds.
    pub(crate) fn with_others(snapshot: &'s Snapshot, selection: &'s PathSelection) -> Self {
        let mut inventory = Self::of(snapshot, selection);
        let known: HashSet<_> = inventory.clusters.iter().map(Cluster::identity).collect();
        let is_added = |cluster: &&Cluster| {
            let is_picks = |facts: &Arc<Facts>| facts.settings.cluster_name.is_some();
            !known.contains(&cluster.identity())
                && cluster.declared().iter().any(|pool| selection.is_other(pool.home.stream.path()))
                && !snapshot.selected(selection).any(|one| is_picks(one.facts()))
        };
        inventory.clusters.extend(snapshot.discovered().filter(is_added).cloned());
        inventory.clusters.sort_by_cached_key(Cluster::title);
        inventory
    }

    /// With the workloads around the paths too.
    pub(crate) fn of_scope(snapshot: &'s Snapshot, selection: &'s PathSelection) -> Self {
        Self::of_outputs(snapshot, selection, snapshot.applied())
    }

    fn of_outputs(
        snapshot: &'s Snapshot,
        selection: &'s PathSelection,
        outputs: impl Iterator<Item = BuildOutput<'s>>,
    ) -> Self {
        let mut inventory = Self { clusters: Vec::new(), builds: Vec::new(), left_out: 0, snapshot, selection };
        let (mut clusters, mut all_settings, mut twins) = (Vec::new(), HashSet::default(), Twins::default());
        let mut outputs: Vec<_> = outputs.collect();
        outputs.sort_by_key(|one| (!one.facts().source.file().is_written(), one.facts().source.path().as_os_str()));
        for one in outputs {
            let (build, facts) = (one.build, one.facts());
            if facts.settings.cluster_name.is_none() && all_settings.insert(Arc::as_ptr(&facts.settings)) {
                clusters.extend(snapshot.assigner().given(&snapshot.setup_of(&facts.settings).givens));
            }
            let mut workloads: Vec<_> = one.workloads().collect();
            let release = build.release.as_deref().map(|release| (release, &build.declared_at, one.output.fidelity));
            let is_empty = workloads.is_empty() && release.is_none();
            if is_empty && facts.declared().all(|declared| declared.home().is_none()) {
                continue;
            }
            let destination = snapshot.destination_of(one);
            if release.is_some() || build.is_overlay() {
                workloads.retain(|workload_ref| twins.is_first(*workload_ref, build, destination));
            }
            // The pools that Helm renders, and those beside a release, have been counted in their files.
            let is_rendered = facts.source.file().arrival == Arrival::Rendered;
            let all = destination.iter().flat_map(|choice| &choice.clusters);
            if release.is_none() || build.environment.pools.is_none() {
                clusters.extend(all.filter(|cluster| !is_rendered || cluster.name.is_some()).cloned());
            }
            if destination.is_empty() {
                inventory.left_out += workloads.len();
            } else if !is_empty {
                inventory.builds.push(BuildWorkloads {
                    release,
                    is_overlay: build.is_overlay(),
                    workloads,
                    output: one.output,
                    destination,
                    settings: &facts.settings,
                });
            }
        }
        let mut seen = HashSet::default();
        clusters.retain(|cluster| cluster.has_nodes() && seen.insert(cluster.identity()));
        clusters.sort_by_cached_key(Cluster::title);
        Self { clusters, ..inventory }
    }

    /// What was read and what was not, with nothing judged.
    pub(crate) fn outcome(&self) -> Outcome {
        let mut outcome = self.snapshot.summary(self.selection);
        outcome.add(self.description());
        outcome.coverage = self.snapshot.coverage(self.selection);
        outcome
    }

    /// One that several overlays, instances of a Terraform module or environments of a release share counts once.
    fn count_workloads(&self) -> usize {
        let workloads = self.builds.iter().flat_map(|build| &build.workloads);
        let (shared, single): (Vec<&WorkloadRef>, Vec<_>) =
            workloads.partition(|one| one.object.source.file().is_computed() || one.object.overlay.is_some());
        single.len()
            + shared.iter().map(|one| (one.head(), one.identity(), one.component())).collect::<HashSet<_>>().len()
    }

    /// How much there is, and what the user's own words have come to nothing on.
    pub(crate) fn description(&self) -> Outcome {
        let counts = Counts {
            clusters: self.clusters.len(),
            pools: self.clusters.iter().map(|cluster| cluster.nodes().pools.len()).sum(),
            workloads: self.count_workloads(),
        };
        let mut outcome = Outcome { counts: Some(counts), ..Outcome::default() };
        if self.left_out > 0 {
            outcome.notes.push(format!("left out workloads that go to other clusters: {}", self.left_out));
        }
        let destinations = self.builds.iter().flat_map(BuildWorkloads::clusters);
        let empty: BTreeSet<_> =
            destinations.filter(|cluster| !cluster.has_nodes()).flat_map(|cluster| &cluster.name).collect();
        outcome
            .notes
            .extend(empty.into_iter().map(|name| format!("the cluster {name} of `clusters:` has no known pool")));
        let all_facts = || self.snapshot.all_facts().chain(self.snapshot.outputs().map(BuildOutput::facts));
        let (all_settings, mut seen) = (all_facts().map(|facts| &facts.settings), HashSet::default());
        let with_entries = all_settings.filter(|settings| {
            settings.policies.len() + settings.agents.len() > 0 && seen.insert(Arc::as_ptr(settings))
        });
        for settings in with_entries.filter(|settings| self.selection.has_all_below(settings.folder())) {
            let own =
                all_facts().filter(|facts| Arc::ptr_eq(&facts.settings, settings)).collect::<Vec<_>>().into_iter();
            outcome.notes.extend(idle_entries(settings, own.flat_map(|facts| &facts.objects)));
        }
        outcome
    }
}

/// A note for each policy and each of `agents:` that matches none of `objects`, which are all that `settings` are for.
fn idle_entries<'o>(settings: &Settings, objects: impl Iterator<Item = &'o Arc<Object>> + Clone) -> Vec<String> {
    let mut notes = Vec::new();
    for (policy, number) in settings.policies.iter().zip(1..) {
        if settings.is_enabled(Rule::Policy)
            && !objects.clone().any(|object| Subject { object, settings }.is_under(policy))
        {
            let name = policy.name.clone().unwrap_or_else(|| format!("number {number}"));
            notes.push(format!("policy {name} matches no workload"));
        }
    }
    for (agent, number) in settings.agents.iter().zip(1..) {
        let is_marked = |component: &Workload| component.spec.is_daemon() && component.path.contains(&agent.values);
        let mut chosen = objects.clone().filter(|object| agent.matches(object.trial(settings)));
        if !chosen.any(|object| object.components.iter().any(is_marked)) {
            notes.push(format!("entry {number} of `agents:` matches no block of values"));
        }
    }
    notes
}
