//! `taintlint evict`: what becomes of each workload if its node gets some taints, or is drained.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::simulation::AdmittedWorkload;
use super::{ClusterWorkloads, Simulation};
use crate::clusters::WorkloadRef;
use crate::kube::admission::Origin;
use crate::kube::node_set::NodeSet;
use crate::kube::placement::Refusal;
use crate::kube::taint_spec::{self, TaintChange};
use crate::kube::{Controller, Effect, Node, Str, Taint, eviction, keys, well_known};
use crate::rules::listing;
use crate::source::Failure;

/// When one workload would be evicted.
pub(crate) struct EvictionResult<'s> {
    pub workload_ref: WorkloadRef<'s>,
    /// `None` if that is not known, or makes no difference.
    pub cluster: Option<Str>,
    pub after: Option<i64>,
    pub reason: String,
    /// The other nodes, or declared pools, that it fits on. `None` if no node is known, or for a pod that cannot move.
    pub moves_to: Option<MovesTo>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct MovesTo {
    pub nodes: Vec<Str>,
    pub pools: Vec<Str>,
}

impl EvictionResult<'_> {
    /// Whether it has to leave, and has no known node to go to.
    pub(crate) fn is_stranded(&self) -> bool {
        self.after.is_some() && self.moves_to.as_ref().is_some_and(|moves_to| moves_to.nodes.is_empty())
    }
}

/// With `names`, the fates of the workloads that can run on these nodes, whose own taints then count too. With no
/// `changes`, they are drained. Those that are stranded come first.
pub(crate) fn eviction_results<'s>(
    simulation: &Simulation<'s>,
    changes: &[TaintChange],
    names: &[String],
) -> Result<Vec<EvictionResult<'s>>, Failure> {
    simulation.needs_one_cluster(names)?;
    let chosen = simulation.choose(names, changes)?;
    let stages = simulation.stages.iter().zip(&chosen);
    let all = stages.flat_map(|(stage, chosen)| results_in(stage, changes, (!names.is_empty()).then_some(chosen)));
    // A workload that fares the same in several clusters is listed once.
    let (mut results, mut positions) = (Vec::<EvictionResult>::new(), HashMap::default());
    for result in all {
        let at = *positions
            .entry((std::ptr::from_ref(result.workload_ref.workload), result.reason.clone(), result.moves_to.clone()))
            .or_insert(results.len());
        match results.get_mut(at) {
            Some(earlier) => earlier.cluster = None,
            None => results.push(result),
        }
    }
    results.sort_by_key(|result| names.is_empty() || !result.is_stranded());
    Ok(results)
}

fn results_in<'s>(
    stage: &ClusterWorkloads<'s>,
    changes: &[TaintChange],
    chosen: Option<&HashSet<usize>>,
) -> Vec<EvictionResult<'s>> {
    let (nodes, title) = (stage.cluster.nodes(), stage.cluster.title());
    let result = |workload: AdmittedWorkload<'s>| {
        let under = |mut taints: Vec<Taint>| {
            taint_spec::apply(changes, &mut taints);
            let (after, reason) = if changes.is_empty() { workload.drained() } else { workload.result(&taints) };
            EvictionResult {
                workload_ref: workload.assigned.workload_ref,
                cluster: title.clone(),
                after,
                reason,
                moves_to: None,
            }
        };
        let with_moves_to =
            |result: EvictionResult<'s>| EvictionResult { moves_to: workload.moves_to(nodes, chosen), ..result };
        let Some(chosen) = chosen else { return Some(with_moves_to(under(Vec::new()))) };
        let groups = nodes.groups(&workload.candidate);
        let named = groups.iter().filter(|group| group.nodes.iter().any(|at| chosen.contains(at)));
        let hosts =
            named.map(|group| nodes.sample(group)).filter(|node| !workload.is_invalid && workload.can_be_on(node));
        hosts
            .map(|node| under(node.taints.clone()))
            .min_by_key(|result| result.after.unwrap_or(i64::MAX))
            .map(with_moves_to)
    };
    stage.admitted().into_par_iter().filter_map(result).collect()
}

impl AdmittedWorkload<'_> {
    /// Whether it could have been placed on `node`, before that was cordoned or fell ill.
    fn can_be_on(&self, node: &Node) -> bool {
        let is_kept_out =
            node.taints.iter().any(|taint| !well_known::is_passing(taint) && self.candidate.is_blocked_by(taint));
        !self.candidate.admitted.is_rejected() && self.candidate.selects(node).is_ok() && !is_kept_out
    }

    fn moves_to(&self, known: &NodeSet, leaving: Option<&HashSet<usize>>) -> Option<MovesTo> {
        let pod = self.candidate.pod;
        if pod.is_daemon() || pod.is_static || known.nodes.is_empty() {
            return None;
        }
        let (groups, mut moves_to) = (known.groups(&self.candidate), MovesTo::default());
        for group in groups.iter().filter(|group| !self.is_invalid && self.candidate.fits(known.sample(group)).is_ok())
        {
            for &at in group.nodes.iter().filter(|at| leaving.is_none_or(|leaving| !leaving.contains(at))) {
                moves_to.nodes.push(known.nodes[at].name.clone());
                moves_to.pools.push(known.pools[group.pool].name.clone());
                moves_to.pools.dedup();
            }
        }
        Some(moves_to)
    }

    /// As by `kubectl drain --ignore-daemonsets`.
    fn drained(&self) -> (Option<i64>, String) {
        let (pod, cordon) = (self.candidate.pod, Taint::new(keys::UNSCHEDULABLE, Effect::NoSchedule));
        let (after, reason) = match pod.controller {
            _ if pod.is_static => (None, "a drain leaves a static pod"),
            Controller::DaemonSet => (None, "a drain leaves the pods of a DaemonSet"),
            Controller::Pod if self.assigned.workload_ref.workload.owner.is_none() => {
                (Some(0), "drained only with --force, and nothing makes it again")
            }
            _ if !self.candidate.is_blocked_by(&cordon) => {
                (Some(0), "drained, but a cordon does not keep it from coming back")
            }
            _ => (Some(0), "drained"),
        };
        (after, reason.into())
    }

    fn result(&self, taints: &[Taint]) -> (Option<i64>, String) {
        let (pod, tolerations) = (&self.assigned.workload_ref.workload.spec, &self.candidate.admitted.tolerations);
        if self.is_invalid || self.candidate.admitted.is_rejected() {
            return (None, format!("never runs: {}", Refusal::Invalid));
        } else if pod.is_static {
            return (None, "a static pod: the kubelet keeps it running, though its mirror may be deleted".into());
        }
        let eviction = eviction::evict(&tolerations.list, taints);
        let mut reason = match eviction.map(|eviction| (eviction.taint, eviction.toleration)) {
            None if taints.is_empty() => "no taint is left".to_owned(),
            None => format!("{} does not evict: only {} does", listing(taints), Effect::NoExecute),
            Some((taint, None)) => format!("does not tolerate {taint}"),
            Some((taint, Some(at))) => {
                let toleration = &tolerations.list[at];
                let source = match tolerations.origins[at] {
                    Origin::Written(at) => match self.assigned.workload_ref.workload.entries.get(at) {
                        Some(at) => format!("tolerations[{at}]"),
                        None => "from a shared list".into(),
                    },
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
