//! A start-up taint used so that nodes never finish starting, or so that it holds nothing back. An agent is known only
//! by its name.

use super::{Finding, Subject, WorkloadContext};
use crate::config::Rule;
use crate::extract::{Duty, Role, Slot};
use crate::kube::admission::Origin;
use crate::kube::well_known::{self, Nature};
use crate::kube::{ANY_LABEL, Answer, Taint, Toleration, keys};

pub(super) fn check(context: &WorkloadContext, out: &mut Vec<Finding>) {
    if context.reach().is_some() && !context.is_of_unknown_kind() {
        out.extend(agent_kept_out(context));
        out.extend(tolerated_by_application(context));
    }
}

/// Karpenter launches no node for a pod that does not tolerate every lasting taint.
pub(super) fn check_pool(subject: Subject, out: &mut Vec<Finding>) {
    if subject.object.resource.as_ref().is_none_or(|resource| resource.group != "karpenter.sh") {
        return;
    }
    for (list, entry) in subject.object.entries().filter(|(list, _)| list.dialect.role == Role::Taints) {
        if let Some(key) = entry.field(Slot::Key).filter(|key| well_known::nature(&key.value.text) == Nature::Startup) {
            let name = &key.value.text;
            let fault = format!("lists the start-up taint {name} as lasting, so it launches no node for ordinary pods");
            let finding = subject.on_field(Rule::StartupTaint, (list, entry), key, &fault);
            out.push(finding.label("removed by an agent").help("move it to startupTaints"));
        }
    }
}

fn is_agent_of(context: &WorkloadContext, taint: &Taint) -> bool {
    let name =
        context.subject.object.resource.as_ref().and_then(|resource| resource.name.as_deref()).unwrap_or_default();
    well_known::find(&taint.key).is_some_and(|known| known.agents.iter().any(|agent| name.contains(agent.as_str())))
}

/// An agent must tolerate its own taint. The network plugin and the cloud controller come before a node is Ready, so
/// they must tolerate that too.
fn agent_kept_out(context: &WorkloadContext) -> Option<Finding> {
    let is_network = context.workload.duty == Some(Duty::Network);
    let is_own = |taint: &Taint| {
        is_agent_of(context, taint) && (context.pod().is_daemon() || taint.key.contains("cloudprovider"))
    };
    if !is_network && !context.cluster.startup_taints().iter().any(is_own) {
        return None;
    }
    let (candidate, nodes) = (context.candidate()?, context.cluster.nodes());
    nodes.groups(&candidate).iter().find_map(|group| {
        let node = nodes.sample(group);
        candidate
            .selects(node)
            .ok()
            .filter(|answer| *answer == Answer::Yes || !node.open_labels.contains_key(ANY_LABEL))?;
        let taints = || node.taints.iter().chain(&node.startup_taints);
        let starts_node = taints().any(|taint| is_own(taint) && taint.key.contains("cloudprovider"))
            || is_network && taints().any(|taint| well_known::nature(&taint.key) == Nature::Startup);
        let is_in_way = |taint: &&Taint| is_own(taint) || starts_node && taint.key == keys::NOT_READY;
        let taint = taints().filter(is_in_way).find(|taint| candidate.is_blocked_by(taint))?;
        let fault = format!("must run before {} can finish starting, but does not tolerate {taint} there", node.name);
        let finding = context.lacking(Rule::StartupTaint, vec![Toleration::exists(&taint.key, taint.effect)], &fault);
        Some(context.with_taint(finding, &nodes.pools[group.pool], taint))
    })
}

fn tolerated_by_application(context: &WorkloadContext) -> Option<Finding> {
    let pod = context.pod();
    let is_system =
        context.workload.priority_class.starts_with("system-") || pod.namespace.as_deref() == Some("kube-system");
    if pod.is_daemon() || pod.host_network || is_system {
        return None;
    }
    let declared =
        context.reach()?.iter().flat_map(|reach| reach.node.startup_taints.iter().map(|taint| (reach.pool, taint)));
    declared.filter(|(_, taint)| !is_agent_of(context, taint)).find_map(|(pool, taint)| {
        let at = pod.tolerations.iter().position(|own| !own.key.is_empty() && own.tolerates(taint))?;
        let fault = format!("tolerates the start-up taint {taint}, so it starts before the node's agent is ready");
        let finding = context
            .subject
            .on_entry(Rule::StartupTaint, context.entry(Origin::Written(at))?, &fault)
            .label("does not wait")
            .help("remove the entry: only the agent that lifts the taint needs it");
        Some(context.with_taint(finding, pool, taint))
    })
}
