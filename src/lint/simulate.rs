//! `taintlint place` and `taintlint evict`: the model of Kubernetes, run over all the input as one cluster.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::load::{self, Loaded};
use super::{Outcome, Settings, Source};
use crate::extract::{Datum, Workload};
use crate::kube::admission::{self, Operation, Origin};
use crate::kube::node_set::{Group, NodeSet};
use crate::kube::placement::{Candidate, Refusal};
use crate::kube::taint_spec::{self, TaintChange};
use crate::kube::{Effect, Node, Resource, Taint, Toleration, eviction, keys, well_known};
use crate::rules::{self, Known, Subject, listing};
use crate::source::Failure;
use crate::source::walk::Walk;
use crate::syntax::spelling;

/// The workloads and nodes of the input.
pub(crate) struct World {
    files: Vec<Loaded>,
    known: Arc<Known>,
    settings: Arc<Settings>,
    /// What could not be read.
    outcome: Outcome,
}

struct Member<'w> {
    resource: &'w Resource,
    workload: &'w Workload,
    candidate: Candidate<'w>,
    /// Kubernetes would not take the object at all.
    is_invalid: bool,
}

/// Where one workload would run.
pub(crate) struct Placement<'w> {
    pub resource: &'w Resource,
    candidate: Candidate<'w>,
    is_invalid: bool,
    groups: Arc<[Group]>,
}

/// When one workload would be evicted.
pub(crate) struct Fate<'w> {
    pub resource: &'w Resource,
    pub after: Option<i64>,
    pub reason: String,
}

impl World {
    pub(crate) fn load(paths: &[PathBuf], walk: &Walk, settings: Arc<Settings>) -> Self {
        let (files, mut outcome) = load::files(paths, walk, &settings);
        outcome.failures.extend(files.iter().flat_map(Loaded::unread));
        Self { known: load::known(&settings, &files), files, settings, outcome }
    }

    pub(crate) fn cluster(&self) -> &NodeSet {
        &self.known.cluster
    }

    fn members(&self) -> Vec<Member<'_>> {
        let mut members = Vec::new();
        for file in &self.files {
            let cx = self.settings.context(Source::named(&file.file.absolute, &file.text), &file.manifest);
            for (at, object) in file.manifest.objects.iter().enumerate().filter(|(_, object)| object.target.is_none()) {
                let workload = object.workload.as_deref().filter(|workload| workload.has_containers);
                let Some((resource, workload)) = object.resource.as_deref().zip(workload) else { continue };
                let admitted = admission::admit(
                    &workload.spec,
                    Operation::Create,
                    &self.settings.options.features,
                    &self.known.registry,
                );
                let (candidate, is_invalid) =
                    (Candidate::new(&workload.spec, admitted), rules::is_refused(&Subject::new(&cx, at)));
                members.push(Member { resource, workload, candidate, is_invalid });
            }
        }
        members
    }

    /// What could not be read, and what the user should know about how far the answer holds.
    pub(crate) fn take_outcome(&mut self) -> Outcome {
        let mut outcome = std::mem::take(&mut self.outcome);
        let caveats = &mut outcome.notes;
        if self.files.iter().flat_map(|file| &file.manifest.objects).all(|object| object.workload.is_none()) {
            caveats.push("the input has no workloads".into());
        }
        for object in self.files.iter().flat_map(|file| &file.manifest.objects) {
            let Some((resource, workload)) = object.resource.as_ref().zip(object.workload.as_ref()) else { continue };
            if let Some(class) =
                workload.spec.runtime_class.as_ref().filter(|it| !self.known.registry.runtime_classes.contains_key(*it))
            {
                caveats.push(format!(
                    "{resource}: its RuntimeClass {class} is not in the input, so what that adds is left out"
                ));
            }
            let mut fields = object.entries().flat_map(|(_, entry)| &entry.fields).map(|field| &field.value);
            if workload.has_open_selector || fields.any(Datum::is_placeholder) {
                caveats.push(format!("{resource}: its placeholders are taken to match nothing"));
            }
        }
        outcome
    }

    /// The nodes that `names` stand for: nodes or pools. Without names, all.
    fn chosen(&self, names: &[String]) -> Result<HashSet<usize>, Failure> {
        let cluster = self.cluster();
        let mut chosen: HashSet<_> = (0..cluster.nodes.len()).filter(|_| names.is_empty()).collect();
        for name in names {
            let node = cluster.nodes.iter().position(|node| node.name == name).map(|at| vec![at]);
            let pools =
                cluster.pools.iter().filter(|pool| pool.name == name || pool.name.split('#').next() == Some(name));
            let nodes = node.unwrap_or_else(|| pools.flat_map(|pool| pool.nodes.clone()).collect());
            if nodes.is_empty() {
                let pools: Vec<_> = cluster.pools.iter().map(|pool| pool.name.as_str()).collect();
                return Err(if pools.is_empty() {
                    no_nodes()
                } else {
                    Failure(spelling::unknown("node or pool", name, &pools))
                });
            }
            chosen.extend(nodes);
        }
        Ok(chosen)
    }

    fn check(&self, changes: &[TaintChange], chosen: &HashSet<usize>) -> Result<(), Failure> {
        let existing: Vec<_> = chosen.iter().flat_map(|&at| &self.cluster().nodes[at].taints).collect();
        taint_spec::check_changes(changes, &existing).map_err(|error| Failure(format!("--taint: {error}")))
    }

    /// Changes the taints of the named nodes, or of all.
    pub(crate) fn taint(&mut self, changes: &[TaintChange], names: &[String]) -> Result<(), Failure> {
        if self.cluster().nodes.is_empty() {
            return Err(no_nodes());
        }
        let chosen = self.chosen(names)?;
        self.check(changes, &chosen)?;
        if !changes.is_empty() {
            let mut nodes = self.cluster().nodes.clone();
            chosen.iter().for_each(|&at| taint_spec::apply(changes, &mut nodes[at].taints));
            let cluster = NodeSet::new(nodes);
            self.known = Arc::new(Known { cluster, registry: self.known.registry.clone(), ..Known::default() });
        }
        Ok(())
    }

    pub(crate) fn placements(&self) -> Vec<Placement<'_>> {
        let place = |Member { resource, candidate, is_invalid, .. }| Placement {
            resource,
            groups: self.cluster().groups(&candidate),
            candidate,
            is_invalid,
        };
        self.members().into_iter().map(place).collect()
    }

    /// What becomes of each workload if its node gets `changes`. With `names`, of those that can run on these nodes,
    /// whose own taints then count too.
    pub(crate) fn fates(&self, changes: &[TaintChange], names: &[String]) -> Result<Vec<Fate<'_>>, Failure> {
        let chosen = self.chosen(names)?;
        self.check(changes, &chosen)?;
        let fate = |member: &Member| -> Option<(Option<i64>, String)> {
            let outcome = |node: Option<&Node>| {
                let mut taints = node.map(|node| node.taints.clone()).unwrap_or_default();
                taint_spec::apply(changes, &mut taints);
                member.fate(&taints)
            };
            if names.is_empty() {
                return Some(outcome(None));
            }
            let groups = self.cluster().groups(&member.candidate);
            let hosts = groups
                .iter()
                .filter(|group| group.nodes.iter().any(|at| chosen.contains(at)))
                .map(|it| self.cluster().sample(it));
            let hosts = hosts.filter(|node| !member.is_invalid && member.can_be_on(node));
            hosts.map(|node| outcome(Some(node))).min_by_key(|(after, _)| after.unwrap_or(i64::MAX))
        };
        let members = self.members().into_par_iter();
        Ok(members
            .filter_map(|it| fate(&it).map(|(after, reason)| Fate { resource: it.resource, after, reason }))
            .collect())
    }
}

fn no_nodes() -> Failure {
    Failure("no nodes are known; give `kubectl get nodes -o yaml` output, NodePools or an eksctl file".into())
}

impl Member<'_> {
    /// Whether it could have been placed on `node`, before that was cordoned or fell ill.
    fn can_be_on(&self, node: &Node) -> bool {
        let is_kept_out =
            node.taints.iter().any(|taint| !well_known::is_passing(taint) && self.candidate.is_blocked_by(taint));
        !self.candidate.admitted.is_rejected() && self.candidate.selects(node).is_ok() && !is_kept_out
    }

    fn fate(&self, taints: &[Taint]) -> (Option<i64>, String) {
        let (pod, tolerations) = (&self.workload.spec, &self.candidate.admitted.tolerations);
        if self.is_invalid || self.candidate.admitted.is_rejected() {
            return (None, format!("never runs: {}", Refusal::Invalid));
        } else if pod.is_static {
            return (None, "a static pod: the kubelet keeps it running, though its mirror may be deleted".into());
        }
        let eviction = eviction::evict(&tolerations.list, taints);
        let mut reason = match eviction.map(|it| (it.taint, it.toleration)) {
            None if taints.is_empty() => "no taint is left".to_owned(),
            None => format!("{} does not evict: only {} does", listing(taints), Effect::NoExecute),
            Some((taint, None)) => format!("does not tolerate {taint}"),
            Some((taint, Some(at))) => {
                let toleration = &tolerations.list[at];
                let source = match tolerations.origins[at] {
                    Origin::Written(at) => format!("tolerations[{}]", self.workload.entries[at]),
                    Origin::Added(by) => format!("added by {by}"),
                };
                let time = toleration.seconds.map_or("without a limit".into(), |seconds| format!("for {seconds} s"));
                let overflow =
                    if toleration.seconds > Some(eviction::MAX_SECONDS) { ", which overflows the timer" } else { "" };
                format!("tolerates {taint} {time}{overflow}, by {toleration} ({source})")
            }
        };
        let after = eviction.and_then(|eviction| eviction.after);
        if pod.has_volumes && taints.iter().any(|taint| taint.key == keys::OUT_OF_SERVICE) {
            reason += match after {
                Some(_) => "; on a node that is not Ready it is then force-deleted and its volumes detach at once",
                None => "; until something else deletes the pod, its volumes stay attached and it does not fail over",
            };
        }
        (after, reason)
    }
}

impl<'w> Placement<'w> {
    /// The verdict for each group of like nodes. A node in no group is one that the workload does not name.
    pub(crate) fn verdicts(&self, cluster: &'w NodeSet) -> impl Iterator<Item = (&Group, Result<(), Refusal<'w>>)> {
        self.groups.iter().map(move |group| (group, self.verdict(cluster.sample(group))))
    }

    pub(crate) fn verdict(&self, node: &'w Node) -> Result<(), Refusal<'w>> {
        if self.is_invalid { Err(Refusal::Invalid) } else { self.candidate.fits(node) }
    }

    /// Those of its pods, after admission.
    pub(crate) fn tolerations(&self) -> &[Toleration] {
        &self.candidate.admitted.tolerations.list
    }

    pub(crate) fn dislikes(&self, node: &Node) -> usize {
        self.candidate.dislikes(node)
    }
}
