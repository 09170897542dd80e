//! What `place` and `evict` share: the workloads of a snapshot after admission, and the nodes that the user chooses.

use std::collections::HashSet;

use super::{Outcome, Snapshot, reading};
use crate::extract::Datum;
use crate::kube::Resource;
use crate::kube::admission::{self, Operation};
use crate::kube::placement::Candidate;
use crate::kube::taint_spec::{self, TaintChange};
use crate::model::{Cluster, Repository, Resident};
use crate::rules::{self, Subject};
use crate::source::Failure;
use crate::syntax::spelling;

pub(crate) struct Simulation<'s> {
    snapshot: &'s Snapshot,
    pub cluster: Cluster,
}

/// A workload whose pods have been through admission.
pub(super) struct Applicant<'s> {
    pub resident: Resident<'s>,
    pub resource: &'s Resource,
    pub candidate: Candidate<'s>,
    /// Kubernetes would not take the object at all.
    pub is_invalid: bool,
}

impl<'s> Simulation<'s> {
    pub(crate) fn new(snapshot: &'s Snapshot) -> Self {
        let cluster = if let Repository::OneCluster(cluster) = &snapshot.repository {
            cluster.clone()
        } else {
            Cluster::default()
        };
        Self { snapshot, cluster }
    }

    /// A patch is no workload.
    pub(super) fn applicants(&self) -> Vec<Applicant<'s>> {
        let mut applicants = Vec::new();
        for manifest in self.snapshot.manifests() {
            let settings = &*manifest.settings;
            for resident in Resident::all_in(manifest).filter(|resident| !resident.workload.is_patch) {
                let Some(resource) = resident.identity() else { continue };
                let pod = &resident.workload.spec;
                let admitted = admission::admit(pod, Operation::Create, &settings.features, &self.cluster.registry);
                let is_invalid = rules::is_refused(Subject { object: resident.object, settings });
                applicants.push(Applicant { resident, resource, candidate: Candidate::new(pod, admitted), is_invalid });
            }
        }
        applicants
    }

    /// What could not be read, and what the user should know about how far the answer holds.
    pub(crate) fn caveats(&self) -> Outcome {
        let mut outcome = self.snapshot.loaded.clone();
        outcome.failures.extend(self.snapshot.manifests().flat_map(reading::broken));
        let residents = self.snapshot.manifests().flat_map(Resident::all_in);
        let (patches, residents): (Vec<_>, Vec<_>) = residents.partition(|resident| resident.workload.is_patch);
        if !patches.is_empty() {
            let names = rules::listing(patches.iter().filter_map(|patch| patch.identity()));
            outcome.notes.push(format!("left out as patches, for want of a selector or an image: {names}"));
        } else if residents.is_empty() {
            outcome.notes.push("the input has no workloads".into());
        }
        for Resident { object, workload } in residents {
            let Some(resource) = &object.resource else { continue };
            if let Some(class) = &workload.spec.runtime_class
                && !self.cluster.registry.runtime_classes.contains_key(class)
            {
                outcome.notes.push(format!(
                    "{resource}: its RuntimeClass {class} is not in the input, so what that adds is left out"
                ));
            }
            let mut values = object.entries().flat_map(|(_, entry)| &entry.fields).map(|field| &field.value);
            if workload.has_open_selector || values.any(Datum::is_placeholder) {
                outcome.notes.push(format!("{resource}: its placeholders are taken to match nothing"));
            }
        }
        outcome
    }

    /// The nodes that `names` stand for, nodes or pools, or without names all. They must be able to take `changes`.
    pub(super) fn choose(&self, names: &[String], changes: &[TaintChange]) -> Result<HashSet<usize>, Failure> {
        let known = self.cluster.nodes();
        let mut chosen: HashSet<_> = if names.is_empty() { (0..known.nodes.len()).collect() } else { HashSet::new() };
        for name in names {
            self.needs_nodes()?;
            let node = known.nodes.iter().position(|node| node.name == name).map(|at| vec![at]);
            let pools =
                known.pools.iter().filter(|pool| pool.name == name || pool.name.split('#').next() == Some(name));
            let nodes = node.unwrap_or_else(|| pools.flat_map(|pool| pool.nodes.clone()).collect());
            if nodes.is_empty() {
                let pools: Vec<_> = known.pools.iter().map(|pool| pool.name.as_str()).collect();
                return Err(Failure(spelling::unknown("node or pool", name, &pools)));
            }
            chosen.extend(nodes);
        }
        let existing: Vec<_> = chosen.iter().flat_map(|&at| &known.nodes[at].taints).collect();
        taint_spec::check_changes(changes, &existing).map_err(|error| Failure(format!("--taint: {error}")))?;
        Ok(chosen)
    }

    fn needs_nodes(&self) -> Result<(), Failure> {
        if self.cluster.has_nodes() {
            return Ok(());
        }
        Err(Failure("no nodes are known; give `kubectl get nodes -o yaml` output, NodePools or an eksctl file".into()))
    }

    /// Changes the taints of the named nodes, or of all.
    pub(crate) fn taint(&mut self, changes: &[TaintChange], names: &[String]) -> Result<(), Failure> {
        self.needs_nodes()?;
        let chosen = self.choose(names, changes)?;
        if !changes.is_empty() {
            self.cluster = self.cluster.tainted(changes, &chosen);
        }
        Ok(())
    }
}
