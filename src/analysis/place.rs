//! `taintlint place`: where each workload would run, and why not elsewhere.

use std::sync::Arc;

use super::Stage;
use super::simulation::Applicant;
use crate::kube::node_set::{Group, NodeSet};
use crate::kube::placement::{self, Refusal};
use crate::kube::{Node, Toleration};
use crate::model::Resident;

/// Where one workload would run.
pub(crate) struct Placement<'s> {
    applicant: Applicant<'s>,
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

pub(crate) fn placements<'s>(stage: &'s Stage) -> Vec<Placement<'s>> {
    let nodes = stage.cluster.nodes();
    let place = |applicant: Applicant<'s>| {
        let (candidate, groups) = (&applicant.candidate, nodes.groups(&applicant.candidate));
        let disliked = groups.iter().map(|group| nodes.sample(group)).filter(|node| candidate.dislikes(node) > 0);
        let fitting = disliked.filter(|node| candidate.fits(node).is_ok());
        let most_dislikes = fitting.map(|node| candidate.dislikes(node)).max().unwrap_or(0);
        Placement { applicant, nodes, groups, most_dislikes }
    };
    stage.applicants().into_iter().map(place).collect()
}

impl<'s> Placement<'s> {
    pub(crate) fn resident(&self) -> Resident<'s> {
        self.applicant.resident
    }

    /// Those of its pods, after admission.
    pub(crate) fn tolerations(&self) -> &[Toleration] {
        &self.applicant.candidate.admitted.tolerations.list
    }

    /// Its score on `node`, from 0 to 100, or why it does not run there.
    pub(crate) fn verdict(&self, node: &'s Node) -> Result<usize, Refusal<'s>> {
        if self.applicant.is_invalid {
            return Err(Refusal::Invalid);
        }
        let candidate = &self.applicant.candidate;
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
