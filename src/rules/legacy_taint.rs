//! A key or an annotation that has been retired. OpenShift still sets `master`, which this can tell only from a known
//! node or the object's namespace or group.

use std::cell::LazyCell;

use super::{Finding, Fix, Subject};
use crate::config::Rule;
use crate::extract::{List, Slot, Write};
use crate::kube::{Effect, Operator, Toleration, TolerationSet, well_known};
use crate::model::Cluster;

pub(super) fn check(subject: Subject, cluster: &Cluster, out: &mut Vec<Finding>) {
    for list in subject.object.pod_lists() {
        check_keys(subject, cluster, list, out);
    }
    for key in &subject.object.alpha_annotations {
        let name = key.text.rsplit('/').next().unwrap_or_default();
        let fault = format!("has the annotation {}, which no longer does anything", key.text);
        let finding =
            subject.finding(Rule::LegacyTaint, key.span, format!("metadata.annotations.{}", key.text), &fault);
        let field = if name == "critical-pod" { "priorityClassName" } else { name };
        out.push(finding.label("ignored").help(format!("use {field} in the spec")));
    }
}

fn check_keys(subject: Subject, cluster: &Cluster, list: &List, out: &mut Vec<Finding>) {
    let on_openshift = subject.object.resource.as_ref().is_some_and(|resource| {
        resource.group.ends_with("openshift.io")
            || resource.namespace.as_ref().is_some_and(|namespace| namespace.starts_with("openshift"))
    });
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
        } else if !on_openshift
            && matches!(list.write, Write::Sets | Write::Replaces)
            && !["", entry.text(Slot::Value)].into_iter().any(|value| has.includes(&with(value)))
        {
            let change = subject.appending(list, std::slice::from_ref(&wanted));
            out.push(
                finding(&format!("tolerates {} but not {new}, which has taken its place", old.key))
                    .help(format!("tolerate {wanted} too"))
                    .fix(Fix::unsafe_edit(format!("Tolerate {wanted}"), change))
                    .remedy(&list.path, vec![wanted]),
            );
        }
    }
}
