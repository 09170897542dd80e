//! A start-up taint used so that nodes never finish starting, or so that it holds nothing back. An agent is known only
//! by its name.

use super::{Finding, Subject};
use crate::config::Rule;
use crate::extract::{Duty, Role, Slot};
use crate::kube::admission::Origin;
use crate::kube::well_known::{self, Nature};
use crate::kube::{Taint, Toleration, keys};

pub(super) fn check(it: &Subject, out: &mut Vec<Finding>) {
    listed_as_lasting(it, out);
    if it.reach().is_some() {
        out.extend(agent_kept_out(it));
        out.extend(tolerated_by_application(it));
    }
}

fn listed_as_lasting(it: &Subject, out: &mut Vec<Finding>) {
    if it.object.resource.as_ref().is_none_or(|resource| resource.group != "karpenter.sh") {
        return;
    }
    for (list, entry) in it.object.entries().filter(|(list, _)| list.dialect.role == Role::Taints) {
        if let Some(key) = entry.field(Slot::Key).filter(|key| well_known::nature(&key.value.text) == Nature::Startup) {
            let fault = format!(
                "lists the start-up taint {} as lasting, so it launches no node for ordinary pods",
                key.value.text
            );
            let finding = it.on_field(Rule::StartupTaint, (list, entry), key, &fault);
            out.push(finding.label("removed by an agent").help("move it to startupTaints"));
        }
    }
}

fn is_agent_of(it: &Subject, taint: &Taint) -> bool {
    let name = it.object.resource.as_ref().and_then(|resource| resource.name.as_deref()).unwrap_or_default();
    well_known::find(&taint.key).is_some_and(|known| known.agents.iter().any(|agent| name.contains(agent.as_str())))
}

/// An agent must tolerate its own taint. The network plugin and the cloud controller come before a node is Ready, so
/// they must tolerate that too.
fn agent_kept_out(it: &Subject) -> Option<Finding> {
    let (workload, cluster) = (it.workload()?, &it.cx.known().cluster);
    let is_network = workload.duty == Some(Duty::Network);
    let is_own =
        |taint: &Taint| is_agent_of(it, taint) && (workload.spec.is_daemon() || taint.key.contains("cloudprovider"));
    if !is_network && !it.cx.known().startup_taints.iter().any(is_own) {
        return None;
    }
    let candidate = it.candidate()?;
    cluster.groups(&candidate).iter().find_map(|group| {
        let node = Some(cluster.sample(group)).filter(|node| candidate.selects(node).is_ok())?;
        let taints = || node.taints.iter().chain(&node.startup_taints);
        let starts_node = taints().any(|taint| is_own(taint) && taint.key.contains("cloudprovider"))
            || is_network && taints().any(|taint| well_known::nature(&taint.key) == Nature::Startup);
        let is_in_way = |taint: &&Taint| is_own(taint) || starts_node && taint.key == keys::NOT_READY;
        let taint = taints().filter(is_in_way).find(|taint| candidate.is_blocked_by(taint))?;
        let fault = format!("must run before {} can finish starting, but does not tolerate {taint} there", node.name);
        Some(it.lacking(Rule::StartupTaint, vec![Toleration::exists(&taint.key, taint.effect)], &fault))
    })
}

fn tolerated_by_application(it: &Subject) -> Option<Finding> {
    let workload = it.workload().filter(|it| !it.spec.is_daemon() && !it.priority_class.starts_with("system-"))?;
    let pod =
        Some(&workload.spec).filter(|pod| !pod.host_network && pod.namespace.as_deref() != Some("kube-system"))?;
    let declared = it.reach()?.iter().flat_map(|reach| &reach.node.startup_taints);
    declared.filter(|taint| !is_agent_of(it, taint)).find_map(|taint| {
        let at = pod.tolerations.iter().position(|own| !own.key.is_empty() && own.tolerates(taint))?;
        let fault = format!("tolerates the start-up taint {taint}, so it starts before the node's agent is ready");
        let finding = it.on_entry(Rule::StartupTaint, it.entry(Origin::Written(at))?, &fault);
        Some(finding.label("does not wait").help("remove the entry: only the agent that lifts the taint needs it"))
    })
}
