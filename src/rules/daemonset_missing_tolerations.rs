//! A DaemonSet that lacks the tolerations that its class needs. It cannot know which taints a cluster has; the rules
//! about known nodes do.

use super::{Finding, WorkloadContext, listing};
use crate::build::helm::Chart;
use crate::config::{Rule, Severity};
use crate::extract::{Duty, Shape};
use crate::kube::{ControlPlane, Effect, Requirement, Selector, Taint, Toleration, TolerationSet, admission, keys};
use crate::source::Arrival;

pub(super) fn check(context: &WorkloadContext, out: &mut Vec<Finding>) {
    let (workload, pod) = (context.workload, context.pod());
    if !pod.is_daemon() || pod.selector.is_aimed() || pod.is_bound() || workload.has_open_selector {
        return;
    }
    // What Rook's operator starts serves the pods with volumes, and those hardly ever run on the control plane.
    if workload.title.is_some() && !context.subject.settings.has_own_critical_taints {
        return;
    }
    // Charts bring a twin for Windows, whether or not a cluster has such nodes.
    let is_for_windows =
        pod.selector.always(|wanted: &Requirement| wanted.key == keys::OS && !wanted.allows(Some("linux")));
    if is_for_windows
        && context.subject.object.source.file().is_computed()
        && context.workload_ref().place().written().is_none()
    {
        return;
    }
    let essential = match workload.duty {
        Some(Duty::DevicePlugin) => return,
        Some(Duty::Network) => Some(("is a network plugin (it mounts cni/net.d)", "get no pod network")),
        Some(Duty::Storage) => Some(("is a CSI node plugin (it mounts plugins_registry)", "cannot mount its volumes")),
        None => {
            // The maker of a chart or an operator knows best which nodes its own defaults are for.
            let object = context.subject.object;
            let is_default = object.source.file().arrival == Arrival::Assembled
                && object.overlay.is_none()
                && context.workload_ref().place().written().filter(|_| workload.list.is_some()).is_none();
            let is_users = workload.shape == Shape::Pod && !is_default;
            (workload.priority_class == "system-node-critical" && is_users)
                .then_some(("is system-node-critical", "run without it"))
        }
    };
    let Some(candidate) = context.candidate() else { return };
    let submitted = admission::submitted(candidate.pod).list;
    let has = TolerationSet::new(&submitted);
    let (missing, fault): (Vec<_>, _) = if let Some((class, harm)) = essential {
        let mut effects = vec![Effect::NoSchedule, Effect::NoExecute];
        effects.retain(|effect| !has.includes(&Toleration::exists("", *effect)));
        let fault =
            format!("{class} but does not tolerate every {} taint, so such tainted nodes {harm}", listing(&effects));
        (effects.into_iter().map(|effect| Toleration::exists("", effect)).collect(), fault)
    } else {
        let critical = context
            .subject
            .settings
            .critical_taints
            .iter()
            .filter(|taint| !has.tolerates(taint) && !avoids(&pod.selector, taint));
        let mut taints: Vec<_> = critical.map(|taint| context.subject.localised(taint, context.cluster)).collect();
        if !context.subject.settings.has_own_critical_taints {
            let may_be_master = context.cluster.control_plane == ControlPlane::Either;
            let has_master = may_be_master && has.tolerates(&Taint::new(keys::MASTER, Effect::NoSchedule));
            taints.retain(|taint| !has_master && !context.cluster.hides_control_plane(taint));
        }
        taints.retain(|taint| {
            !has.tolerates(taint) && !avoids(&pod.selector, taint) && !context.subject.forbids(&Toleration::of(taint))
        });
        let fault = format!(
            "is meant for every node (no selector narrows it) but does not tolerate {}, so those nodes run without it",
            listing(&taints)
        );
        (taints.iter().map(Toleration::of).collect(), fault)
    };
    if !missing.is_empty() {
        out.push(context.lacking(Rule::DaemonSetMissingTolerations, missing, &fault));
    }
}

/// Whether the DaemonSet keeps off the nodes with this taint by choice. No control plane runs on Windows.
fn avoids(selector: &Selector, taint: &Taint) -> bool {
    selector.always(|wanted: &Requirement| {
        wanted.key == taint.key && !wanted.allows(Some(&taint.value))
            || taint.key == keys::CONTROL_PLANE && wanted.key == keys::OS && !wanted.allows(Some("linux"))
    })
}

/// A chart's own empty default is there for its user to fill in, so a finding that was traced to it is only advice.
pub(crate) fn weigh_in_chart(finding: &mut Finding, chart: &Chart) {
    if finding.rule == Rule::DaemonSetMissingTolerations
        && !chart.has_users_values()
        && chart.leaves_open(&finding.place)
    {
        finding.severity = Severity::Info;
    }
}
