//! `taintlint place`: where each workload would run, and why not elsewhere.

use std::sync::Arc;

use super::ClusterWorkloads;
use super::simulation::{AdmittedWorkload, AssignedWorkload};
use crate::clusters::WorkloadRef;
use crate::kube::admission::Origin;
use crate::kube::node_set::{Group, NodeSet};
use crate::kube::placement::{self, Refusal};
use crate::kube::{Answer, Node, Requirement, Taint, Toleration, eviction, well_known};
use crate::source::Location;

/// Where one workload would run.
pub(crate) struct Placement<'s> {
    workload: AdmittedWorkload<'s>,
    nodes: &'s NodeSet,
    /// A node in no group is one that the workload does not name.
    groups: Arc<[Group]>,
    /// Of any node that it fits, which scores are measured against.
    most_dislikes: usize,
}

/// How one workload fits one pool.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Fit<'s> {
    pub fitting: usize,
    pub total: usize,
    /// The best of the nodes that fit.
    pub score: usize,
    /// Why the others do not.
    pub refusal: Option<Refusal<'s>>,
}

/// What is the matter with a workload, the worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum PlacementStatus {
    /// It fits on no node, and it is known that there is no other that it asks for.
    Stranded,
    /// It is a DaemonSet that a taint keeps off a pool.
    Gap,
    /// It asks for none of the known nodes, in a cluster that may have others.
    Elsewhere,
    Placed,
}

impl PlacementRow<'_> {
    /// What is only guessed into a cluster is no problem of that cluster.
    pub(crate) fn is_problem(&self) -> bool {
        self.status <= PlacementStatus::Gap && !self.placement.assigned().is_guess
    }
}

/// A workload, and how it fits each pool.
pub(crate) struct PlacementRow<'s> {
    pub placement: Placement<'s>,
    pub fits: Vec<Fit<'s>>,
    pub status: PlacementStatus,
}

/// Those with problems come first, and guesses last.
pub(crate) fn rows<'s>(stage: &'s ClusterWorkloads) -> Vec<PlacementRow<'s>> {
    let row = |placement: Placement<'s>| {
        let fits = placement.fits();
        let refusals = || fits.iter().filter_map(|fit| fit.refusal);
        let is_lasting = |refusal: Refusal| matches!(refusal, Refusal::Taint(taint) if !well_known::is_passing(taint));
        let status = if fits.iter().any(|fit| fit.fitting > 0) {
            let has_gap = placement.workload_ref().workload.spec.is_daemon() && refusals().any(is_lasting);
            if has_gap { PlacementStatus::Gap } else { PlacementStatus::Placed }
        } else if stage.cluster.is_whole() || !refusals().all(Refusal::is_by_selector) {
            PlacementStatus::Stranded
        } else {
            PlacementStatus::Elsewhere
        };
        PlacementRow { placement, fits, status }
    };
    let mut rows: Vec<_> = placements(stage).into_iter().map(row).collect();
    rows.sort_by_key(|row| (row.placement.assigned().is_guess, row.status));
    rows
}

pub(crate) fn placements<'s>(stage: &'s ClusterWorkloads) -> Vec<Placement<'s>> {
    let nodes = stage.cluster.nodes();
    let place = |workload: AdmittedWorkload<'s>| {
        let (candidate, groups) = (&workload.candidate, nodes.groups(&workload.candidate));
        let disliked = groups.iter().map(|group| nodes.sample(group)).filter(|node| candidate.dislikes(node) > 0);
        let fitting = disliked.filter(|node| candidate.fits(node).is_ok());
        let most_dislikes = fitting.map(|node| candidate.dislikes(node)).max().unwrap_or(0);
        Placement { workload, nodes, groups, most_dislikes }
    };
    stage.admitted().into_iter().map(place).collect()
}

impl<'s> Placement<'s> {
    pub(crate) fn workload_ref(&self) -> WorkloadRef<'s> {
        self.workload.assigned.workload_ref
    }

    pub(crate) fn assigned(&self) -> AssignedWorkload<'s> {
        self.workload.assigned
    }

    /// The first label that it asks for and that `node` does not have so.
    pub(crate) fn unmet_label(&self, node: &Node) -> Option<&Requirement> {
        let candidate = &self.workload.candidate;
        let mut asked = candidate.pod.selector.requirements().chain(&candidate.admitted.class_selector);
        asked.find(|label| label.key != "metadata.name" && node.meets([*label].into_iter()) == Answer::No)
    }

    /// How long it stays on a node with `taints`, if not for ever.
    pub(crate) fn stay(&self, taints: &[Taint]) -> Option<i64> {
        eviction::evict(self.tolerations(), taints)?.after
    }

    /// Those of its pods, after admission.
    pub(crate) fn tolerations(&self) -> &[Toleration] {
        &self.workload.candidate.admitted.tolerations.list
    }

    /// The toleration that lets it past `taint`, and where that is written, if it is.
    pub(crate) fn toleration_for(&self, taint: &Taint) -> Option<(&Toleration, Result<Location, Origin>)> {
        let (all, workload_ref) = (&self.workload.candidate.admitted.tolerations, self.workload_ref());
        let at = all.list.iter().position(|toleration| toleration.tolerates(taint))?;
        let place = match all.origins[at] {
            Origin::Written(written) => {
                let entry = workload_ref
                    .list()
                    .zip(workload_ref.workload.entries.get(written))
                    .map(|(list, at)| &list.entries[*at]);
                let place = entry.and_then(|entry| workload_ref.object.source.at(entry.head()).written());
                Ok(place.unwrap_or_else(|| workload_ref.head()))
            }
            added => Err(added),
        };
        Some((&all.list[at], place))
    }

    /// Its score on `node`, from 0 to 100, or why it does not run there.
    pub(crate) fn verdict(&self, node: &'s Node) -> Result<usize, Refusal<'s>> {
        if self.workload.is_invalid {
            return Err(Refusal::Invalid);
        }
        let candidate = &self.workload.candidate;
        candidate.fits(node).map(|()| placement::score(candidate.dislikes(node), self.most_dislikes))
    }

    /// One for each pool.
    pub(crate) fn fits(&self) -> Vec<Fit<'s>> {
        let mut fits: Vec<_> =
            self.nodes.pools.iter().map(|pool| Fit { total: pool.nodes.len(), ..Fit::default() }).collect();
        for group in self.groups.iter() {
            let fit = &mut fits[group.pool];
            match self.verdict(self.nodes.sample(group)) {
                Ok(score) => (fit.fitting, fit.score) = (fit.fitting + group.nodes.len(), fit.score.max(score)),
                // A cordon on one node says less about a pool than a reason that holds for the others.
                Err(refusal) if matches!(fit.refusal, None | Some(Refusal::Cordoned)) => fit.refusal = Some(refusal),
                Err(_) => {}
            }
        }
        for (fit, pool) in fits.iter_mut().zip(&self.nodes.pools) {
            if fit.fitting < fit.total && fit.refusal.is_none() {
                fit.refusal = pool.nodes.iter().find_map(|&at| self.verdict(&self.nodes.nodes[at]).err());
            }
        }
        fits
    }
}
