//! A DaemonSet that lacks the tolerations that its class needs. It cannot know which taints a cluster has; the rules
//! about known nodes do.

use super::{Finding, Subject, listing, policy};
use crate::config::Rule;
use crate::extract::Duty;
use crate::kube::{Effect, Requirement, Selector, Taint, Toleration, TolerationSet, admission, keys};

pub(super) fn check(it: &Subject, out: &mut Vec<Finding>) {
    let Some(workload) = it.workload().filter(|workload| workload.spec.is_daemon()) else { return };
    let pod = &workload.spec;
    if pod.selector.is_aimed() || pod.is_bound() || workload.has_open_selector {
        return;
    }
    let essential = match workload.duty {
        Some(Duty::DevicePlugin) => return,
        Some(Duty::Network) => Some(("is a network plugin (it mounts cni/net.d)", "get no pod network")),
        Some(Duty::Storage) => Some(("is a CSI node plugin (it mounts plugins_registry)", "cannot mount its volumes")),
        None => {
            (workload.priority_class == "system-node-critical").then_some(("is system-node-critical", "run without it"))
        }
    };
    let Some(candidate) = it.candidate() else { return };
    let submitted = admission::submitted(candidate.pod).list;
    let has = TolerationSet::new(&submitted);
    let (missing, fault): (Vec<_>, _) = if let Some((class, harm)) = essential {
        let mut effects = vec![Effect::NoSchedule, Effect::NoExecute];
        effects.retain(|effect| !has.includes(&Toleration::exists("", *effect)));
        let fault =
            format!("{class} but does not tolerate every {} taint, so such tainted nodes {harm}", listing(&effects));
        (effects.into_iter().map(|effect| Toleration::exists("", effect)).collect(), fault)
    } else {
        let critical =
            it.cx.options.critical_taints.iter().filter(|taint| !policy::forbids(it, &Toleration::of(taint)));
        let taints: Vec<_> = critical.filter(|taint| !has.tolerates(taint) && !avoids(&pod.selector, taint)).collect();
        let fault = format!(
            "is meant for every node (it selects none) but does not tolerate {}, so those nodes run without it",
            listing(&taints)
        );
        (taints.into_iter().map(Toleration::of).collect(), fault)
    };
    if !missing.is_empty() {
        out.push(it.lacking(Rule::DaemonSetMissingTolerations, missing, &fault));
    }
}

/// Whether the DaemonSet keeps off the nodes with this taint by choice. No control plane runs on Windows.
fn avoids(selector: &Selector, taint: &Taint) -> bool {
    selector.always(|it: &Requirement| {
        it.key == taint.key && !it.allows(Some(&taint.value))
            || taint.key == keys::CONTROL_PLANE && it.key == keys::OS && !it.allows(Some("linux"))
    })
}
