//! A key or an annotation that has been retired. OpenShift still sets `master`, which this can tell only from a known
//! node, the object's namespace or group, or a sign in the workspace.

use std::cell::LazyCell;

use super::{Finding, Fix, Subject};
use crate::clusters::Cluster;
use crate::config::{Rule, Severity};
use crate::extract::{List, Role, Slot, Write};
use crate::kube::{ControlPlane, Effect, Operator, Taint, Toleration, TolerationSet, keys, well_known};

pub(super) fn check(subject: Subject, cluster: &Cluster, out: &mut Vec<Finding>) {
    for list in subject.object.pod_lists() {
        check_keys(subject, cluster, list, out);
    }
    // A Node's taints are a fact, and so are those of OpenShift's machines.
    if !subject.is_on_openshift(cluster)
        && subject.object.resource.as_ref().is_none_or(|resource| resource.kind != "Node")
    {
        for list in subject.object.lists.iter().filter(|list| list.dialect.role != Role::Tolerations) {
            check_taints(subject, list, out);
        }
    }
    for key in &subject.object.alpha_annotations {
        let name = key.text.rsplit('/').next().unwrap_or_default();
        let fault = format!("has the annotation {}, which no longer does anything", key.text);
        let finding =
            subject.finding(Rule::LegacyTaint, key.span, format!("metadata.annotations.{}", key.text), &fault);
        let field = if name == "critical-pod" { "priorityClassName" } else { name };
        let is_replaced =
            name == "critical-pod" && subject.object.workloads.iter().any(|pod| !pod.priority_class.is_empty());
        out.push(if is_replaced {
            finding.label("ignored").help("remove it: priorityClassName has taken its place").at_most(Severity::Info)
        } else {
            finding.label("ignored").help(format!("use {field} in the spec"))
        });
    }
}

fn check_keys(subject: Subject, cluster: &Cluster, list: &List, out: &mut Vec<Finding>) {
    let widest = LazyCell::new(|| list.widest());
    let has = LazyCell::new(|| TolerationSet::new(&widest));
    for entry in &list.entries {
        let Some(field) = entry.field(Slot::Key) else { continue };
        let Some(old) = well_known::find(&field.value.text) else { continue };
        let Some(new) = &old.successor else { continue };
        if !cluster.taints_with(&old.key).is_empty() {
            continue;
        }
        let finding = |fault: &str| subject.on_field(Rule::LegacyTaint, (list, entry), field, fault).label("retired");
        let wanted = Toleration::exists(new, Effect::NoSchedule);
        let with = |value: &str| Toleration { operator: Operator::Equal, value: value.into(), ..wanted.clone() };
        if old.gone {
            let finding = finding(&format!("tolerates {}, which Kubernetes no longer sets", old.key));
            out.push(finding.help(format!("remove the entry, or use {new}")));
        } else if !subject.is_on_openshift(cluster)
            && matches!(list.write, Write::Sets | Write::Replaces)
            && !["", entry.text(Slot::Value)].into_iter().any(|value| has.includes(&with(value)))
        {
            let change = subject.appending(list, std::slice::from_ref(&wanted));
            let is_harmless = new == keys::CONTROL_PLANE
                && (subject.is_on_eks()
                    || cluster.control_plane == ControlPlane::Either
                    || cluster.hides_control_plane(&Taint::new(new, Effect::NoSchedule)));
            out.push(
                finding(&format!("tolerates {} but not {new}, which has taken its place", old.key))
                    .at_most(if is_harmless { Severity::Info } else { Severity::Warning })
                    .help(format!("tolerate {wanted} too"))
                    .fix(Fix::unsafe_edit(format!("Tolerate {wanted}"), change))
                    .remedy(&list.path, vec![wanted]),
            );
        }
    }
}

/// Pods tolerate the successor of a retired key, and need not tolerate that key any more.
fn check_taints(subject: Subject, list: &List, out: &mut Vec<Finding>) {
    for entry in &list.entries {
        let Some(field) = entry.field(Slot::Key) else { continue };
        let Some(new) = well_known::find(&field.value.text).and_then(|old| old.successor.as_ref()) else { continue };
        let fault =
            format!("sets the retired taint {}, which keeps off the pods that tolerate only {new}", field.value.text);
        let finding = subject.on_field(Rule::LegacyTaint, (list, entry), field, &fault).label("retired");
        out.push(finding.help(format!("use {new}")));
    }
}
