//! What `place` and `evict` share: the workloads of a snapshot in their clusters, and the nodes that the user chooses.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::inventory::Inventory;
use crate::build::Output;
use crate::clusters::{Certainty, Cluster, WorkloadRef, assumed_tolerations};
use crate::config::Settings;
use crate::extract::{Datum, Shape};
use crate::kube::Resource;
use crate::kube::admission::{self, Operation};
use crate::kube::placement::Candidate;
use crate::kube::taint_spec::{self, TaintChange};
use crate::rules::{self, Subject};
use crate::source::{Failure, File};
use crate::syntax::spelling;
use crate::workspace::{Outcome, PathSelection, Setup, Snapshot};

/// Lets each workload see the RuntimeClasses and Namespaces of all the paths. The nodes in files that the user names, or
/// among several paths, are the ones that are meant.
pub(crate) fn together(
    snapshot: Snapshot,
    selection: &PathSelection,
    setup: &Setup,
    has_several_paths: bool,
) -> Snapshot {
    let (given, mut assigner) = (&setup.givens.general, snapshot.assigner().clone());
    // Several repositories are sorted into clusters as for `check`.
    let is_one_repository = assigner.roots.0.len() <= 1;
    let takes_all = given.clusters.is_empty() && (has_several_paths && is_one_repository || !setup.settings.discovers);
    let all_facts: Vec<_> = snapshot.selected(selection).map(|one| one.facts()).collect();
    let is_named = |file: &File| file.is_written() && selection.names(&file.path);
    let meant = all_facts.iter().filter(|facts| takes_all || is_named(facts.source.file()));
    assigner.impose(given, &meant.flat_map(|facts| facts.declared()).cloned().collect::<Vec<_>>());
    assigner.share_registry(given, all_facts.iter().flat_map(|facts| facts.declared()));
    snapshot.with_assigner(assigner)
}

pub(crate) struct Simulation<'s> {
    snapshot: &'s Snapshot,
    selection: &'s PathSelection,
    /// Those with nodes come first.
    pub stages: Vec<ClusterWorkloads<'s>>,
    caveats: Outcome,
}

/// A cluster, and the workloads that may go to it.
pub(crate) struct ClusterWorkloads<'s> {
    pub cluster: Cluster,
    workloads: Vec<AssignedWorkload<'s>>,
}

#[derive(Clone, Copy)]
pub(crate) struct AssignedWorkload<'s> {
    pub workload_ref: WorkloadRef<'s>,
    settings: &'s Settings,
    /// What it is a part of, if that is known.
    pub output: Option<&'s Output>,
    /// Nothing says that it goes to this cluster, and not to another.
    pub is_guess: bool,
}

/// A workload whose pods have been through admission.
pub(crate) struct AdmittedWorkload<'s> {
    pub assigned: AssignedWorkload<'s>,
    pub candidate: Candidate<'s>,
    /// Kubernetes would not take the object at all.
    pub is_invalid: bool,
}

impl<'s> ClusterWorkloads<'s> {
    pub(crate) fn of_one(cluster: Cluster, workload_ref: WorkloadRef<'s>, settings: &'s Settings) -> Self {
        Self { cluster, workloads: vec![AssignedWorkload { workload_ref, settings, output: None, is_guess: false }] }
    }

    pub(crate) fn admitted(&self) -> Vec<AdmittedWorkload<'s>> {
        let admit = |&assigned: &AssignedWorkload<'s>| {
            let AssignedWorkload { workload_ref, settings, .. } = assigned;
            // A fault in one component of values says nothing about the others.
            let is_refused = || rules::is_refused(Subject { object: workload_ref.object, settings });
            let is_invalid = (workload_ref.workload.shape != Shape::Values || workload_ref.workload.widest.is_some())
                && is_refused();
            AdmittedWorkload { assigned, candidate: self.candidate(workload_ref, settings), is_invalid }
        };
        self.workloads.iter().map(admit).collect()
    }

    /// A pod gets an assumed toleration only if it needs one to run anywhere. So a notebook that selects the GPU pool
    /// runs there, as `check` takes it to, and one that selects nothing does not.
    fn candidate(&self, workload_ref: WorkloadRef<'s>, settings: &Settings) -> Candidate<'s> {
        let (pod, nodes) = (&workload_ref.workload.spec, self.cluster.nodes());
        let admit = || admission::admit(pod, Operation::Create, &settings.features, &self.cluster.registry);
        let runs = |pod: &Candidate| nodes.groups(pod).iter().any(|group| pod.fits(nodes.sample(group)).is_ok());
        let (as_written, assumed) = (Candidate::new(pod, admit()), assumed_tolerations(workload_ref, &self.cluster));
        if assumed.is_empty() || runs(&as_written) {
            return as_written;
        }
        let mut admitted = admit();
        assumed.into_iter().for_each(|(toleration, by)| admitted.tolerations.push(toleration, by));
        Some(Candidate::new(pod, admitted)).filter(runs).unwrap_or(as_written)
    }

    /// The nodes that `name` stands for: a node, or the pools of that name.
    fn nodes_called(&self, name: &str) -> Vec<usize> {
        let known = self.cluster.nodes();
        let pools = known.pools.iter().filter(|pool| pool.name == name || pool.name.split('#').next() == Some(name));
        match known.nodes.iter().position(|node| node.name == name && node.launch.is_none()) {
            Some(at) => vec![at],
            None => pools.flat_map(|pool| pool.nodes.clone()).collect(),
        }
    }
}

impl<'s> Simulation<'s> {
    pub(crate) fn new(snapshot: &'s Snapshot, selection: &'s PathSelection) -> Self {
        Self::of(snapshot, selection, &Inventory::of(snapshot, selection))
    }

    /// With the workloads around the paths too.
    pub(crate) fn of_scope(snapshot: &'s Snapshot, selection: &'s PathSelection) -> Self {
        Self::of(snapshot, selection, &Inventory::of_scope(snapshot, selection))
    }

    fn of(snapshot: &'s Snapshot, selection: &'s PathSelection, inventory: &Inventory<'s>) -> Self {
        let mut stages: Vec<_> = inventory
            .clusters
            .iter()
            .map(|cluster| ClusterWorkloads { cluster: cluster.clone(), workloads: Vec::new() })
            .collect();
        let key = |cluster: &Cluster| (cluster.has_nodes().then(|| cluster.identity()), cluster.name.clone());
        let mut positions: HashMap<_, _> =
            stages.iter().enumerate().map(|(at, stage)| (key(&stage.cluster), at)).collect();
        for file in &inventory.builds {
            let mut seen = HashSet::default();
            let clusters =
                file.destination.iter().flat_map(|choice| choice.clusters.iter().map(move |cluster| (choice, cluster)));
            for (choice, cluster) in clusters.filter(|(_, cluster)| seen.insert(key(cluster))) {
                let at = *positions.entry(key(cluster)).or_insert(stages.len());
                if at == stages.len() {
                    stages.push(ClusterWorkloads { cluster: cluster.clone(), workloads: Vec::new() });
                }
                stages[at].cluster.registry = cluster.registry.clone();
                let (settings, output, is_guess) =
                    (file.settings, Some(file.output), choice.certainty() == Certainty::Shared);
                let assigned = |&workload_ref| AssignedWorkload { workload_ref, settings, output, is_guess };
                stages[at].workloads.extend(file.workloads.iter().map(assigned));
            }
        }
        Self { snapshot, selection, stages, caveats: inventory.outcome() }
    }

    /// Leaves out the workloads that are not `wanted`, and says how many are left.
    pub(crate) fn narrow(&mut self, wanted: impl Fn(&Resource) -> bool) -> usize {
        for stage in &mut self.stages {
            stage.workloads.retain(|AssignedWorkload { workload_ref, .. }| {
                let identity = workload_ref.identity().into_owned();
                wanted(&Resource {
                    namespace: identity.namespace.or_else(|| workload_ref.workload.spec.namespace.clone()),
                    ..identity
                })
            });
        }
        self.stages.iter().map(|stage| stage.workloads.len()).sum()
    }

    /// What could not be read, and what the user should know about how far the answer holds.
    pub(crate) fn caveats(&self, is_emptied_by_filter: bool) -> Outcome {
        let mut outcome = self.caveats.clone();
        outcome.failures.extend(self.snapshot.broken(self.selection));
        let all = self.snapshot.selected(self.selection).flat_map(|one| WorkloadRef::all_in(one.facts()));
        let patches = all.filter(|one| one.workload.is_patch && one.object.deploys.is_none());
        let patches = rules::listing(patches.map(|patch| format!("{} at {}", patch.identity(), patch.head())));
        if is_emptied_by_filter {
            outcome.notes.push("no workload has that kind, name and namespace".into());
        } else if !patches.is_empty() {
            outcome.notes.push(format!("left out as patches that no overlay applies: {patches}"));
        } else if self.stages.iter().all(|stage| stage.workloads.is_empty()) {
            outcome.notes.push("the input has no workloads".into());
        }
        for ClusterWorkloads { cluster, workloads } in &self.stages {
            for pool in cluster.declared().iter().filter(|pool| !pool.unknown.is_empty()) {
                outcome.notes.push(format!("pool {}: not known: {}", pool.node.name, pool.unknown.join("; ")));
            }
            for AssignedWorkload { workload_ref, .. } in workloads {
                let notes = doubts(*workload_ref, cluster).into_iter();
                outcome.notes.extend(notes.map(|note| format!("{}: {note}", workload_ref.identity())));
            }
        }
        outcome.sorted()
    }

    /// For each stage, the nodes that `names` stand for, or without names all. They must be able to take `changes`.
    pub(crate) fn choose(&self, names: &[String], changes: &[TaintChange]) -> Result<Vec<HashSet<usize>>, Failure> {
        if let Some(name) =
            names.iter().find(|name| self.stages.iter().all(|stage| stage.nodes_called(name).is_empty()))
        {
            self.needs_nodes()?;
            let pools = self.stages.iter().flat_map(|stage| &stage.cluster.nodes().pools);
            let pools: BTreeSet<_> = pools.map(|pool| pool.name.as_str()).collect();
            return Err(Failure(spelling::unknown("node or pool", name, &Vec::from_iter(pools))));
        }
        let of_stage = |stage: &ClusterWorkloads| -> HashSet<_> {
            match names {
                [] => (0..stage.cluster.nodes().nodes.len()).collect(),
                names => names.iter().flat_map(|name| stage.nodes_called(name)).collect(),
            }
        };
        let chosen: Vec<_> = self.stages.iter().map(of_stage).collect();
        let mut existing = Vec::new();
        for (stage, chosen) in self.stages.iter().zip(&chosen) {
            existing.extend(chosen.iter().flat_map(|&at| &stage.cluster.nodes().nodes[at].taints));
        }
        taint_spec::check_changes(changes, &existing).map_err(|error| Failure(format!("--taint: {error}")))?;
        Ok(chosen)
    }

    /// Fails if several clusters have a pool or a node of one of `names`.
    pub(crate) fn needs_one_cluster(&self, names: &[String]) -> Result<(), Failure> {
        for name in names {
            let having = self.stages.iter().filter(|stage| !stage.nodes_called(name).is_empty());
            let clusters: Vec<_> = having.filter_map(|stage| stage.cluster.title()).collect();
            if clusters.len() > 1 {
                let clusters = clusters.join(", ");
                return Err(Failure(format!(
                    "several clusters have {name}; say which with --cluster-name: {clusters}"
                )));
            }
        }
        Ok(())
    }

    fn needs_nodes(&self) -> Result<(), Failure> {
        if self.stages.iter().any(|stage| stage.cluster.has_nodes()) {
            return Ok(());
        }
        Err(Failure(
            "no nodes are known for these paths; give `kubectl get nodes -o yaml` output, NodePools or an eksctl file"
                .into(),
        ))
    }

    /// Changes the taints of the named nodes, or of all.
    pub(crate) fn taint(&mut self, changes: &[TaintChange], names: &[String]) -> Result<(), Failure> {
        self.needs_nodes()?;
        let chosen = self.choose(names, changes)?;
        if !changes.is_empty() {
            for (stage, chosen) in self.stages.iter_mut().zip(chosen) {
                stage.cluster = stage.cluster.tainted(changes, &chosen);
            }
        }
        Ok(())
    }
}

/// What is not known of a workload, each as a clause about "it".
pub(crate) fn doubts(workload_ref: WorkloadRef, cluster: &Cluster) -> Vec<String> {
    let (workload, mut notes) = (workload_ref.workload, Vec::new());
    if let Some(class) = &workload.spec.runtime_class
        && !cluster.registry.runtime_classes.contains_key(class)
    {
        notes.push(format!("its RuntimeClass {class} is not in the input, so what that adds is left out"));
    }
    let mut values = workload_ref.object.entries().flat_map(|(_, entry)| &entry.fields).map(|field| &field.value);
    if workload.has_open_selector || values.any(Datum::is_placeholder) {
        notes.push("its placeholders are taken to match nothing".into());
    } else if workload.shape != Shape::Pod && workload.widest.is_some() {
        notes.push("it may have tolerations that are not known".into());
    }
    notes
}
