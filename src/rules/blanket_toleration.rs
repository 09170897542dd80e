//! A pod that can move, yet tolerates the taints that are there to move it. Naming such a taint shows intent, so that
//! is only advice.

use super::{Finding, WorkloadContext};
use crate::config::{Rule, Severity};
use crate::kube::admission::Origin;
use crate::kube::{Controller, Effect, Taint, eviction, keys};

pub(super) fn check(context: &WorkloadContext, out: &mut Vec<Finding>) {
    let (workload, pod) = (context.workload, context.pod());
    // This is what kubeadm's static pods look like before a kubelet reads them.
    let looks_static =
        pod.controller == Controller::Pod && pod.host_network && workload.priority_class == "system-node-critical";
    let can_move = !pod.is_daemon() && !pod.is_bound() && !looks_static && !workload.has_open_selector;
    if !can_move || context.is_of_unknown_kind() || workload.owner.is_some() || pod.tolerations.is_empty() {
        return;
    }
    let cordon = Taint::new(keys::UNSCHEDULABLE, Effect::NoSchedule);
    let returns = pod.tolerations.iter().position(|toleration| toleration.tolerates(&cordon));
    let dead = Taint::new(keys::UNREACHABLE, Effect::NoExecute);
    let stays = eviction::evict(&pod.tolerations, [&dead]).and_then(|eviction| eviction.toleration);
    let stays = stays.filter(|&at| pod.tolerations[at].seconds.is_none());
    let (fault, help) = match (returns, stays) {
        (Some(_), Some(_)) => (
            "tolerates cordons and dead nodes, so its pods return to a node that is being drained and never fail over",
            "name the keys that it needs",
        ),
        (Some(_), None) => {
            ("tolerates cordons, so its pods return to a node that is being drained", "name the keys that it needs")
        }
        (None, Some(_)) => (
            "tolerates an unreachable node for ever, so its pods never fail over",
            "name the keys that it needs, or limit the stay with tolerationSeconds",
        ),
        (None, None) => return,
    };
    let is_named = |at: &usize| !pod.tolerations[*at].key.is_empty();
    let Some(at) = returns.into_iter().chain(stays).min_by_key(is_named) else { return };
    if let Some(entry) = context.entry(Origin::Written(at)) {
        let finding = context.subject.on_entry(Rule::BlanketToleration, entry, fault).help(help);
        out.push(if is_named(&at) {
            finding.label("tolerated by name").help("remove the entry unless this is intended").at_most(Severity::Info)
        } else if pod.host_network && workload.priority_class.starts_with("system-") {
            // Such a pod brings up the network, so it has to start on a node in any state.
            finding.label("matches every key").at_most(Severity::Info)
        } else {
            finding.label("matches every key")
        });
    }
}
